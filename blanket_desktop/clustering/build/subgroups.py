"""Choosing the algorithm and the count for measurements: few subgroups, which come back."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from ...arrays import Ints, Matrix
from ...numerics.kmeans import kmeans
from ...numerics.rows import renumbered, rows_by_label
from ...numerics.silhouette import euclidean_silhouettes
from ...parallel import one_blas_thread
from ...settings import AUTO
from ..algorithms.mixture import FITTED_ROWS, MOST_DIMENSIONS, Mixture, fit_mixture, tied_shares
from ..evidence import DOUBTFUL, STABLE, Structure
from ..result import CountChoice
from ..settings import ClusterSettings
from .resampling import resample
from .space import Prepared

_MOST = 10
_MOST_BANDS = 4
_LEAST_SHARE = 0.02
_NEARLY = 0.8
_VERY_STABLE = 0.85
_FEWEST_FOR_MIXTURE = 60
_UNEQUAL_SPREAD = 2.0
_LEAST_DISTANCE = 2.0
# In standard deviations; the two halves of one normal cloud are 2.65 apart.
_CLEAR_DISTANCE = 2.8


@one_blas_thread
def choose_subgroups(
    prepared: Prepared, settings: ClusterSettings, structure: Structure | None
) -> tuple[str, CountChoice | None]:
    """The top level's algorithm, and its count unless that was given."""
    space, point_of = prepared.part(prepared.sample(FITTED_ROWS))
    sample, points = Prepared(space, space, point_of), space.points[point_of]
    most = max(2, min(_MOST, len(space.points), len(points) // 8))
    given = settings.clusters if isinstance(settings.clusters, int) else None
    algorithm = settings.splitter
    if given and (settings.algorithm != AUTO or given > most):
        return algorithm, None
    if structure and structure.verdict != "subgroups":
        most = min(most, _MOST_BANDS)
    counts = [given] if given else list(range(2, most + 1))
    splits = {k: kmeans(points, k, seed=settings.seed, starts=6) for k in counts}
    choice = None if given else _by_silhouette(sample, splits, settings)
    on_sample = f" This used a sample of {len(points):,} rows." * (
        len(points) < len(prepared.point_of)
    )
    choice = choice and replace(choice, reason=choice.reason + on_sample)

    if settings.algorithm == AUTO:
        likely = [choice.chosen, min(choice.chosen + 1, most)] if choice else counts
        if not any(_may_need_mixture(points, splits[count]) for count in likely):
            return algorithm, choice
    elif algorithm != "mixture" or points.shape[1] > MOST_DIMENSIONS:
        return algorithm, choice
    found = _by_mixture(sample, counts, settings)
    if found is None:
        return algorithm, choice
    return "mixture", choice and replace(found, reason=found.reason + on_sample)


def _by_silhouette(
    sample: Prepared, splits: dict[int, Ints], settings: ClusterSettings
) -> CountChoice:
    points = sample.broad.points[sample.point_of]
    scores = {count: _silhouette(points, labels) for count, labels in splits.items()}
    ranked = sorted(scores, key=lambda count: -scores[count])
    sizeable = [count for count in ranked if _are_sizeable(splits[count])]

    def weakest(count: int) -> float:
        return _weakest(sample, splits[count], replace(settings, algorithm="kmeans"))

    best = next((count for count in sizeable if weakest(count) >= STABLE), None)
    tried = f"K-Means was tried with 2 to {max(splits)} clusters."
    sound = f"all came back in resampling and each held at least {_LEAST_SHARE:.0%} of the rows"
    # The silhouette favours two clusters even where one of them plainly has parts.
    near = [k for k in sizeable if k - 1 == best and scores[k] >= _NEARLY * scores[k - 1]]
    finer = next((k for k in near if weakest(k) >= _VERY_STABLE), None)
    chosen = finer or best or min(sizeable, default=2)
    if best is None:
        reason = f"{tried} No number gave clusters that {sound}, so few were made: {chosen}."
    else:
        reason = f"{tried} Of the numbers whose clusters {sound}, {best} had the best silhouette."
        reason += f" {finer} was chosen, as nearly as good and highly stable." if finer else ""
    return CountChoice(tuple(scores), tuple(scores.values()), chosen, reason)


def _by_mixture(
    sample: Prepared, counts: list[int], settings: ClusterSettings
) -> CountChoice | None:
    points = sample.broad.points[sample.point_of]
    fits: dict[int, Mixture] = {}
    for count in counts:
        fits[count] = fit_mixture(points, count, settings.seed)
        ranked = sorted(fits, key=lambda each: fits[each].cost)
        if count >= ranked[0] + 2:
            break

    def is_sound(count: int, stability: float, distance: float) -> bool:
        labels = fits[count].labels(points)
        return (
            len(np.unique(labels)) == count
            and _are_sizeable(labels)
            and _are_distinct(points, labels, distance)
            and _weakest(sample, labels, replace(settings, algorithm="mixture")) >= stability
        )

    best = next((count for count in ranked if is_sound(count, DOUBTFUL, _LEAST_DISTANCE)), None)
    if best is None:
        return None
    reason = (
        f"Gaussian mixtures of 2 to {max(fits)} clusters were tried. Of those whose clusters were "
        f"distinct, came back in resampling and each held at least {_LEAST_SHARE:.0%} of the rows, "
        f"{best} fitted best by the integrated completed likelihood."
    )
    # In a small table the BIC charges so much for a cluster that it merges real ones.
    finer = fits.get(best + 1)
    if (
        finer
        and finer.lenient_cost < fits[best].lenient_cost
        and is_sound(best + 1, STABLE, _CLEAR_DISTANCE)
    ):
        best += 1
        reason += f" {best} was chosen, as stable and better with the AIC in the BIC's place."
    return CountChoice((), (), best, reason)


def _may_need_mixture(points: Matrix, labels: Ints) -> bool:
    """K-Means takes all clusters to be equally spread. Only if they are not is more time spent."""
    is_smooth = tied_shares(points) == 0
    if len(points) < _FEWEST_FOR_MIXTURE or points.shape[1] > MOST_DIMENSIONS:
        return False
    spreads = [points[rows].std(axis=0) for rows in rows_by_label(labels) if len(rows) >= 5]
    if not spreads or is_smooth.mean() < 0.5:
        return False
    return bool((np.max(spreads, 0) > _UNEQUAL_SPREAD * np.min(spreads, 0))[is_smooth].any())


def _are_sizeable(labels: Ints) -> bool:
    return bool(np.bincount(labels).min() >= max(2, _LEAST_SHARE * len(labels)))


def _are_distinct(points: Matrix, labels: Ints, distance: float) -> bool:
    """A mixture also describes one group with long tails, as a core inside a halo."""
    for first, second in combinations([points[rows] for rows in rows_by_label(labels)], 2):
        gap = first.mean(axis=0) - second.mean(axis=0)
        spread = (np.cov(first.T) + np.cov(second.T)) / 2 + 1e-6 * points.var() * np.eye(len(gap))
        if gap @ np.linalg.solve(spread, gap) < distance**2:
            return False
    return True


def _weakest(sample: Prepared, labels: Ints, settings: ClusterSettings) -> float:
    count = int(labels.max()) + 1
    rounds = resample(sample, settings, count)
    return float(np.nanmin(rounds.stability(labels[rounds.items], count)))


def _silhouette(points: Matrix, labels: Ints) -> float:
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(renumbered(labels)[order], prepend=-1))
    return float(euclidean_silhouettes(points, order, [starts], np.arange(len(points))).mean())
