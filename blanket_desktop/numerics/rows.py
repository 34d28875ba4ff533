"""Row-wise operations on matrices that may be too large to copy twice."""

import numpy as np

from ..arrays import Array, Floats, Ints, Matrix
from ..parallel import blocks, map_threads

_BLOCK_VALUES = 1 << 19


def row_blocks(matrix: Array) -> list[slice]:
    """Slices of rows small enough to stay in the processor's cache."""
    return blocks(len(matrix), _BLOCK_VALUES // max(1, matrix.shape[1]))


def squared_norms(vectors: Array) -> Array:
    return np.asarray(np.vecdot(vectors, vectors))


def unit_rows(vectors: Matrix) -> Matrix:
    """Rows scaled to length 1, without a copy if they already are; zero rows stay zero."""
    with np.errstate(over="ignore"):
        squares = squared_norms(vectors)
    extreme = np.flatnonzero((squares < 1e-30) | (squares > 1e30))
    squares[extreme] = 1
    if np.abs(squares - 1).max(initial=0) < 1e-6 and not vectors[extreme].any():
        return vectors
    unit: Array = vectors / np.sqrt(squares)[:, None]
    # The squares of these rows do not fit in float32.
    wide = vectors[extreme].astype(np.float64)
    unit[extreme] = wide / np.maximum(np.sqrt(squared_norms(wide)), 1e-300)[:, None]
    return unit


def centred(points: Matrix) -> Matrix:
    """Moved to the origin, near which float32 keeps small distances."""
    return np.asarray(points - points.mean(axis=0, dtype=np.float64).astype(np.float32))


def sample_rows(points: Array, size: int, seed: int) -> Array:
    """At most `size` of the rows, drawn at random but left in order."""
    if len(points) <= size:
        return points
    return points[np.sort(np.random.default_rng(seed).choice(len(points), size, replace=False))]


def evenly_spaced(count: int, most: int) -> Ints:
    """At most `most` places among `count`, each in the middle of an equal stretch."""
    size = min(count, most)
    return (2 * np.arange(size) + 1) * count // (2 * size)


def distinct_rows(matrix: Matrix) -> tuple[Ints, Ints]:
    """One row number per distinct row, and each row's place in that list.

    The list is ordered by a hash of the values: shuffled, yet the same for any order of the rows.
    """
    factors = np.random.default_rng(0).integers(0, 2**64, matrix.shape[1], dtype=np.uint64)

    def hash_rows(rows: slice) -> Array:
        bits = (matrix[rows] + np.float32(0)).view(np.uint32)  # Adding zero turns -0.0 into 0.0.
        return np.asarray(np.einsum("ij,j->i", bits, factors))

    hashes = np.concatenate(map_threads(hash_rows, row_blocks(matrix)))
    order = np.argsort(hashes)
    is_first = np.ones(len(order), dtype=bool)
    twins = np.flatnonzero(np.diff(hashes[order]) == 0)
    for part in blocks(len(twins), 4096):
        before = twins[part]
        is_first[before + 1] = (matrix[order[before]] != matrix[order[before + 1]]).any(axis=1)
    place = np.empty(len(order), dtype=np.intp)
    place[order] = np.cumsum(is_first) - 1
    return order[is_first], place


def label_sums(points: Array, labels: Ints, count: int, weights: Array | None = None) -> Array:
    """The weighted sum of the rows with each label; rows labelled -1 are left out."""
    from scipy.sparse import csc_array

    shares = (labels >= 0) if weights is None else weights * (labels >= 0)
    membership = csc_array(
        (shares.astype(points.dtype), np.maximum(labels, 0), np.arange(len(labels) + 1)),
        shape=(count, len(labels)),
    )
    return np.asarray(membership @ points)


def label_means(points: Matrix, labels: Ints, weights: Floats) -> tuple[Matrix, Floats]:
    """Each label's mean and total weight, for labels that run from 0 with no gap."""
    totals = np.bincount(labels, weights).astype(np.float64)
    return label_sums(points, labels, len(totals), weights / totals[labels]), totals


def rows_by_label(labels: Ints) -> list[Ints]:
    """The rows of each label that occurs, lowest label first, each in ascending order."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def renumbered(labels: Ints) -> Ints:
    """The same grouping with labels that run from 0 with no gap."""
    return np.unique(labels, return_inverse=True)[1]
