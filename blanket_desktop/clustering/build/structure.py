"""Testing whether rows fall into subgroups at all: any algorithm cuts even noise into clusters."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints, Matrix
from ...numerics.kmeans import kmeans_each, scatter
from ...numerics.pca import pca
from ...numerics.rows import centred, unit_rows
from ...parallel import one_blas_thread
from ..evidence import Structure

TESTED_ROWS = 1_000
FEWEST_ROWS = 30

_MOST_VALUES = 100_000
_STAND_INS = 8
_COUNTS = (3, 6)
_STARTS = 3
_CLEAR_DEVIATIONS = 3.5
_LEAST_GAIN = 0.02
_CORRECTIONS = 5
_FEWEST_DISTINCT = 20


@one_blas_thread
def find_structure(
    points: Matrix, widths: Sequence[int], cosine: bool, seed: int
) -> Structure | None:
    """`widths` has each variable's number of columns. None if there are too few rows to tell."""
    if len(points) < FEWEST_ROWS or not np.ptp(points, axis=0).any():
        return None
    points = points[:: -(-points.size // max(_MOST_VALUES, 250 * points.shape[1]))]
    random = np.random.default_rng(seed)
    keys = _keys(centred(points), widths)
    order, owner = np.argsort(keys, axis=0), np.repeat(np.arange(len(widths)), widths)

    def dealt(draws: Floats) -> Matrix:
        """The data's own values, each variable's in the order of its draws."""
        return np.take_along_axis(points, _ranked_like(order, draws)[:, owner], axis=0)

    mixing = _mixing(keys, order, random)
    own = _left_over([points], cosine, seed)[0]
    shuffled = _left_over(
        [dealt(random.random(keys.shape)) for _ in range(_STAND_INS)], cosine, seed
    )
    draws = (_draws(len(keys), len(mixing), random) @ mixing for _ in range(_STAND_INS))
    cloud = _left_over(list(map(dealt, draws)), cosine, seed)

    def lead(stand_ins: Floats) -> Floats:
        """Per count, above 1 if the data's clusters are clearly the tighter."""
        usual = stand_ins.mean(axis=0)
        needed = _CLEAR_DEVIATIONS * stand_ins.std(axis=0, ddof=1) + _LEAST_GAIN * usual
        return np.asarray((usual - own) / (needed + 1e-6))

    # Few values are always apart, so only the other columns can show a gap.
    smooth = keys[:, [len(np.unique(key)) >= _FEWEST_DISTINCT for key in keys.T]]
    axes = [*smooth.T, *pca(smooth.astype(np.float32), 1).T] if smooth.size else []
    peaked = any(map(_has_peaks, axes))
    has_pattern = lead(shuffled).max() > 1
    has_groups = has_pattern and lead(cloud).max() > 1
    shown = lead(cloud if has_groups else shuffled).argmax()
    return Structure(
        "subgroups" if has_groups or peaked else "continuum" if has_pattern else "none",
        float(1 - own[shown]),
        float(1 - shuffled[:, shown].mean()),
        float(1 - cloud[:, shown].mean()),
        peaked,
    )


def _keys(points: Matrix, widths: Sequence[int]) -> Floats:
    """A number per row and variable. A category's levels are placed along the data's main axis."""
    main = pca(points, 1)[:, 0]
    blocks = np.split(points.astype(np.float64), np.cumsum(widths)[:-1], axis=1)
    keys = np.column_stack(
        [each[:, 0] if each.shape[1] == 1 else each @ (main @ each) for each in blocks]
    )
    return np.asarray(keys / np.maximum(keys.std(axis=0), 1e-30))


def _ranked_like(order: Ints, draws: Floats) -> Ints:
    rows = np.empty_like(order)
    np.put_along_axis(rows, np.argsort(draws, axis=0), order, axis=0)
    return rows


def _mixing(keys: Floats, order: Ints, random: np.random.Generator) -> Floats:
    """Turns independent normal draws into ones whose dealt values have the data's correlations.

    Skew and ties weaken a correlation, so it is raised to make up (Ruscio and Kaczetow, 2008).
    """
    if keys.shape[1] > len(keys) // 2:
        return np.asarray(keys / np.sqrt(len(keys)))
    wanted = latent = keys.T @ keys / len(keys)
    normal = _draws(len(keys), len(wanted), random)
    for _ in range(_CORRECTIONS):
        sizes, axes = np.linalg.eigh(latent)
        mixing = (axes * np.sqrt(np.maximum(sizes, 1e-9))) @ axes.T
        made = np.take_along_axis(keys, _ranked_like(order, normal @ mixing), axis=0)
        latent = latent + wanted - made.T @ made / len(keys)
    return np.asarray(mixing)


def _draws(rows: int, columns: int, random: np.random.Generator) -> Floats:
    """Normal, and without the chance correlations that would make each cloud a different one."""
    normal = random.normal(size=(rows, columns))
    return np.asarray(np.linalg.qr(normal - normal.mean(axis=0))[0])


def _left_over(tables: list[Matrix], cosine: bool, seed: int) -> Floats:
    """Tables by counts: the share of the variation that K-Means leaves inside its clusters."""
    tables = [centred(unit_rows(each) if cosine else each) for each in tables]
    size, ones = len(tables[0]), np.ones(len(tables[0]))
    tries = [(at, k) for at in range(len(tables)) for k in _COUNTS for _ in range(_STARTS)]
    subsets, counts = [at * size + np.arange(size) for at, _ in tries], [k for _, k in tries]
    found = kmeans_each(
        np.vstack(tables), np.tile(ones, len(tables)), subsets, counts, False, seed, 0.005
    )
    left = [scatter(tables[at], each, ones) for (at, _), each in zip(tries, found, strict=True)]
    best = np.reshape(left, (len(tables), len(_COUNTS), _STARTS)).min(axis=2)
    return np.asarray(
        best / (np.square(tables, dtype=np.float64).sum(axis=(1, 2))[:, None] + 1e-30)
    )


def _has_peaks(values: Floats) -> bool:
    """Whether some stretch of a column is far emptier than one on either side of it."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < _FEWEST_DISTINCT:
        return False
    # Capped values, filled blanks and round numbers make heaps, which are not subgroups.
    counts = np.minimum(counts, 3 * np.quantile(counts, 0.75))
    bins = np.histogram(distinct[1:-1], 28, weights=counts[1:-1])[0]
    stretches = np.convolve(bins, np.ones(4), "valid")
    rising, falling = (np.maximum.accumulate(each) for each in (stretches, stretches[::-1]))
    peaks = np.minimum(rising, falling[::-1])
    is_clear = peaks - stretches > _CLEAR_DEVIATIONS * np.sqrt(peaks + stretches)
    return bool((is_clear & (2 * stretches < peaks)).any())
