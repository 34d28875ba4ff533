"""Silhouettes (Rousseeuw, 1987). Rows labelled -1 take no part; a row alone scores 0."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, Floats, Ints, Matrix
from ..parallel import blocks, map_threads
from .rows import label_sums, row_blocks, squared_norms

_BLOCK_SCORES = 1 << 21


def cosine_silhouettes(units: Matrix, labels: Ints, rows: Ints) -> Floats:
    """The silhouettes of `rows`, for unit vectors and labels that run from 0 with no gap.

    The mean cosine distance to a cluster is one product with its mean, so no pairs are needed.
    """
    sizes = np.bincount(labels[labels >= 0])
    # Distances are taken from offsets, which float32 resolves even if all rows point one way.
    origin = units[rows[:: max(1, len(rows) // 256)]].mean(axis=0)
    sums = np.zeros((len(sizes), units.shape[1] + 1), dtype=np.float32)
    for part in blocks(len(units), max(1 << 16, 4 * len(sizes))):
        offsets = np.empty((part.stop - part.start, sums.shape[1]), dtype=np.float32)
        np.subtract(units[part], origin, out=offsets[:, :-1])
        offsets[:, -1] = squared_norms(offsets[:, :-1])
        sums += label_sums(offsets, labels[part], len(sizes))
    means = sums / sizes[:, None].astype(np.float32)
    centres, spreads = means[:, :-1] * -2, means[:, -1].copy()

    def measure(part: slice) -> Floats:
        offsets = units[rows[part]]
        offsets -= origin
        squares = offsets @ centres.T
        squares += spreads
        return _silhouettes(squares, labels[rows[part]], sizes, squared_norms(offsets))

    height = min(row_blocks(units)[0].stop, max(32, _BLOCK_SCORES // len(sizes)))
    return np.concatenate(map_threads(measure, blocks(len(rows), height)))


def euclidean_silhouettes(
    points: Matrix, order: Ints, cuts: Sequence[Ints], places: Ints
) -> Floats:
    """Levels by `places`: the silhouettes of the rows `order[places]` under nested clusterings.

    Each of `cuts` gives the places in `order` at which a level's clusters start, coarsest first.
    One pass over the pairs serves all levels.
    """
    # float32 blurs very close pairs, which only a sampled score in many dimensions can afford.
    precision = np.float32 if len(places) < len(order) and points.shape[1] > 32 else np.float64
    targets: Array = points[order].astype(precision, copy=False)
    targets -= targets.mean(axis=0, dtype=np.float64).astype(precision)
    norms = squared_norms(targets)
    sizes = [np.diff(starts, append=len(order)) for starts in cuts]
    finest = cuts[-1]

    def measure(part: slice) -> Floats:
        here = places[part]
        distances = (targets[here] * -2) @ targets.T
        distances += norms
        distances += norms[here, None]
        distances = np.abs(distances, out=distances).astype(np.float32, copy=False)
        np.sqrt(distances, out=distances)
        distances[np.arange(len(here)), here] = 0
        sums = np.add.reduceat(distances, finest, axis=1)
        return np.array(
            [
                _silhouettes(
                    np.add.reduceat(sums, np.searchsorted(finest, starts), axis=1) / counts,
                    np.searchsorted(starts, here, side="right") - 1,
                    counts,
                )
                for starts, counts in zip(cuts, sizes, strict=True)
            ]
        )

    parts = blocks(len(places), max(16, _BLOCK_SCORES // len(order)))
    return np.hstack(map_threads(measure, parts))


def _silhouettes(means: Array, own: Ints, sizes: Ints, shift: Array | float = 0.0) -> Floats:
    """From each row's mean distance to every cluster, less `shift`; overwrites `means`."""
    row = np.arange(len(own))
    inside = np.maximum(means[row, own] + shift, 0) * sizes[own] / np.maximum(sizes[own] - 1, 1)
    means[row, own] = np.inf
    outside = np.maximum(means.min(axis=1) + shift, 0)
    larger = np.maximum(inside, outside)
    is_defined = (sizes[own] > 1) & (larger > 0) & np.isfinite(larger)
    return np.asarray(np.divide(outside - inside, larger, out=np.zeros(len(own)), where=is_defined))
