"""K-Means for many problems at once.

A tree asks for thousands of small problems, where NumPy's call overhead would dominate. So
problems of like size are padded into one (problems, rows, dimensions) array and solved together.
Starts are greedy k-means++ (Arthur and Vassilvitskii, 2007).
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, Floats, Ints, Matrix
from ..parallel import blocks, map_threads, one_blas_thread
from .rows import squared_norms

_BATCH_VALUES = 1 << 19
_FITTED_PER_CLUSTER = 1024
_SEEDING_PER_CLUSTER = 48
_MAX_STEPS = 100


@one_blas_thread
def kmeans(
    points: Matrix,
    count: int,
    *,
    weights: Floats | None = None,
    spherical: bool = False,
    seed: int = 0,
    starts: int = 1,
    tolerance: float = 0.0,
) -> Ints:
    """Each row's cluster, from the start with the least scatter.

    It stops once at most the share `tolerance` of the rows move. `spherical` keeps the centres at
    length 1, for unit rows.
    """
    weights = np.ones(len(points)) if weights is None else weights
    rows = np.arange(len(points))
    tries = kmeans_each(
        points, weights, [rows] * starts, [count] * starts, spherical, seed, tolerance
    )
    return (
        min(tries, key=lambda labels: scatter(points, labels, weights)) if tries[1:] else tries[0]
    )


def scatter(points: Matrix, labels: Ints, weights: Floats) -> float:
    """The weighted sum of squared distances to the cluster means."""
    offsets = points - points[0]
    shares = (labels == np.arange(labels.max() + 1)[:, None]) * weights.astype(np.float32)
    between = squared_norms(shares @ offsets) / np.maximum(shares.sum(axis=1), 1e-30)
    return float(weights @ squared_norms(offsets) - between.sum(dtype=np.float64))


def kmeans_each(
    points: Matrix,
    weights: Floats,
    subsets: Sequence[Ints],
    counts: Sequence[int],
    spherical: bool,
    seed: int,
    tolerance: float,
) -> list[Ints]:
    """Cluster each subset of the rows into its own count; returns labels per subset."""
    sizes = np.array([len(rows) for rows in subsets])
    wanted = np.minimum(counts, sizes)

    def solve(batch: Ints) -> list[Ints]:
        random = np.random.default_rng([seed, int(batch[0])])
        chosen = [subsets[problem] for problem in batch]
        count = int(wanted[batch[0]])
        return _solve_batch(points, weights, chosen, count, spherical, random, tolerance)

    batches = _batches(sizes, wanted, points.shape[1])
    solved = [labels for answers in map_threads(solve, batches) for labels in answers]
    return [solved[place] for place in np.argsort(np.concatenate(batches))]


def _batches(sizes: Ints, counts: Ints, dimensions: int) -> list[Ints]:
    """Problems with one count and like sizes, largest first, in groups that fit the cache."""
    order = np.lexsort((-sizes, -counts))
    batches = []
    for same_count in np.split(order, np.flatnonzero(np.diff(counts[order])) + 1):
        while len(same_count):
            room = max(1, _BATCH_VALUES // (sizes[same_count[0]] * max(dimensions, 32)))
            batches.append(same_count[:room])
            same_count = same_count[room:]
    return batches


def _solve_batch(
    points: Matrix,
    weights: Floats,
    subsets: list[Ints],
    count: int,
    spherical: bool,
    random: np.random.Generator,
    tolerance: float,
) -> list[Ints]:
    first = subsets[0]
    fitted = _FITTED_PER_CLUSTER * count
    is_sampled = len(subsets) == 1 and len(first) > 1.5 * fitted
    used = [first[random.choice(len(first), fitted, replace=False)]] if is_sampled else subsets
    sizes = np.array([len(rows) for rows in used])
    is_real = np.arange(sizes[0]) < sizes[:, None]
    padded = np.repeat([[rows[0]] for rows in used], sizes[0], axis=1)
    padded[is_real] = np.concatenate(used)
    values = points.take(padded, axis=0)
    mass = (weights[padded] * is_real).astype(np.float32)
    # Measuring from a member keeps small distances exact far from the origin.
    origin = values[:, :1].copy()
    if not spherical:
        values -= origin

    seeding = random.permutation(sizes[0])[: _SEEDING_PER_CLUSTER * count]
    if sizes[-1] > 2 * len(seeding):
        centres = _seed(values[:, seeding], mass[:, seeding], count, random)
    else:
        centres = _seed(values, mass, count, random)
    labels, centres = _refine(values, mass, centres, spherical, tolerance)
    if not is_sampled:
        return [found[:size] for found, size in zip(labels, sizes.tolist(), strict=True)]

    def assign(rows: slice) -> Ints:
        block = points.take(first[None, rows], axis=0)
        scores = _closeness(block if spherical else block - origin, centres, spherical)
        return np.asarray(scores[0].argmax(axis=0))

    return [np.concatenate(map_threads(assign, blocks(len(first), 4096)))]


def _seed(values: Matrix, mass: Matrix, count: int, random: np.random.Generator) -> Matrix:
    problems = len(mass)
    problem = np.arange(problems)
    norms = squared_norms(values)
    trials = 2 + int(np.log(count))
    draws = random.random((count, problems, trials, 1), dtype=np.float32)
    chosen = np.empty((problems, count), dtype=np.intp)
    gaps = np.full_like(mass, np.inf)
    for step in range(count):
        odds = np.cumsum(mass * gaps if step else mass, axis=1)[:, None]
        marks = draws[step, :, : trials if step else 1] * odds[:, :, -1:]
        offered = (odds > marks).argmax(axis=2)
        squares = _products(values, values[problem[:, None], offered] * -2)
        squares += norms[:, None]
        squares += norms[problem[:, None], offered, None]
        np.minimum(squares, gaps[:, None], out=squares)
        best = np.vecdot(squares, mass[:, None]).argmin(axis=1)
        chosen[:, step] = offered[problem, best]
        gaps = np.maximum(squares[problem, best], 0)
    return values[problem[:, None], chosen]


def _refine(
    values: Matrix, mass: Matrix, centres: Matrix, spherical: bool, tolerance: float
) -> tuple[Ints, Matrix]:
    """Lloyd's steps; after the first, the sums change only by the rows that moved."""
    problems, size = mass.shape
    count = centres.shape[1]
    problem, cluster = np.arange(problems)[:, None], np.arange(count)[:, None]
    is_real = mass > 0
    settled = tolerance * np.count_nonzero(is_real)
    own_score = problem * (count * size) + np.arange(size)

    labels = _closeness(values, centres, spherical).argmax(axis=1)
    shares = (labels[:, None] == cluster) * mass[:, None]
    sums, totals = shares @ values, shares.sum(axis=2)
    for _ in range(_MAX_STEPS):
        scale = np.sqrt(squared_norms(sums)) if spherical else totals
        np.divide(
            sums, scale[..., None], out=centres, where=(np.minimum(scale, totals) > 1e-4)[..., None]
        )
        scores = _closeness(values, centres, spherical)
        moved = (scores.max(axis=1) > scores.take(own_score + labels * size)) & is_real
        moves = np.count_nonzero(moved, axis=1)
        rows = np.argsort(~moved, axis=1, kind="stable")[:, : moves.max()]
        before, after = labels[problem, rows], scores[problem, :, rows].argmax(axis=2)
        labels[problem, rows] = after
        if moves.sum() <= settled:
            break
        change = (after[:, None] == cluster).astype(np.float32) - (before[:, None] == cluster)
        change *= mass[problem, rows][:, None]
        sums += change @ values[problem, rows]
        totals += change.sum(axis=2)
    return labels, centres


def _closeness(values: Matrix, centres: Matrix, spherical: bool) -> Matrix:
    """Problems by centres by rows; largest at each row's nearest centre."""
    scores = _products(values, centres)
    if not spherical:
        scores -= 0.5 * squared_norms(centres)[..., None]
    return scores


def _products(values: Matrix, centres: Array) -> Matrix:
    return np.asarray(centres @ values.mT)
