"""Nearest neighbours under Euclidean distance, from blocked float32 matrix products."""

import numpy as np

from ..arrays import Array, Ints, Matrix
from ..parallel import blocks, map_threads
from .kmeans import kmeans
from .rows import label_means, renumbered, rows_by_label, squared_norms

EXACT_GRAPH_ROWS = 30_000
"""Above this many rows, `neighbour_graph` looks only in nearby cells."""

_BLOCK_SCORES = 1 << 22
_CELL_ROWS = 400
_PASS_ROWS = 8192


def nearest(queries: Array, points: Array, k: int) -> tuple[Ints, Matrix]:
    """For each query, its `k` nearest rows of `points` and their distances, nearest first."""
    k = min(k, len(points))
    origin = points[:: max(1, len(points) // 256)].mean(axis=0, dtype=np.float64)
    origin = origin.astype(points.dtype)
    targets = as_targets(points, origin)
    found = np.empty((len(queries), k), dtype=np.intp)
    distances = np.empty((len(queries), k), dtype=np.float32)

    def search(rows: slice) -> None:
        block = as_queries(queries[rows], origin)
        found[rows], scores = largest_columns(block @ targets.T, k)
        distances[rows] = np.sqrt(np.maximum(squared_norms(block[:, :-1])[:, None] - scores, 0))

    map_threads(search, blocks(len(queries), min(2048, max(32, _BLOCK_SCORES // len(points)))))
    return found, distances


def nearest_for_few(queries: Matrix, points: Matrix, k: int) -> Ints:
    """Like `nearest`, in one pass over `points` and without a copy of them."""
    origin = queries.mean(axis=0)
    asking = as_queries(queries, origin)

    def search(rows: slice) -> tuple[Ints, Matrix]:
        scores = asking @ as_targets(points[rows], origin).T
        found, best = largest_columns(scores, min(k, scores.shape[1]))
        return found + rows.start, best

    parts = map_threads(search, blocks(len(points), _PASS_ROWS))
    found, scores = (np.hstack(each) for each in zip(*parts, strict=True))
    return np.take_along_axis(found, largest_columns(scores, min(k, len(points)))[0], axis=1)


def as_targets(points: Array, origin: Array) -> Matrix:
    """Rows that, times `as_queries`, give the query's squared norm minus the squared distance."""
    targets = as_queries(points, origin)
    targets[:, -1] = -squared_norms(targets[:, :-1])
    targets[:, :-1] *= 2
    return targets


def as_queries(points: Array, origin: Array) -> Matrix:
    queries = np.ones((len(points), points.shape[1] + 1), dtype=np.float32)
    np.subtract(points, origin, out=queries[:, :-1], casting="same_kind")
    return queries


def largest_columns(scores: Matrix, k: int) -> tuple[Ints, Matrix]:
    """The columns of each row's `k` largest scores, and those scores, largest first."""
    height, width = scores.shape
    row = np.arange(height)[:, None]
    fold = int(np.sqrt(width / k)) if k else 0
    if k == 1:
        columns = scores.argmax(axis=1)[:, None]
    elif fold < 4:
        columns = np.argpartition(scores, width - k, axis=1)[:, width - k :]
    else:
        # The k largest lie in the k stripes with the largest maxima, which one fast pass finds.
        stripes = width // fold
        peaks = scores[:, : stripes * fold].reshape(height, fold, stripes).max(axis=1)
        best = np.argpartition(peaks, stripes - k, axis=1)[:, stripes - k :]
        striped = (best[:, None] + stripes * np.arange(fold)[:, None]).reshape(height, -1)
        rest = np.broadcast_to(np.arange(stripes * fold, width), (height, width % fold))
        offered = np.hstack([striped, rest])
        columns = offered[row, np.argpartition(scores.take(offered + row * width), -k)[:, -k:]]
    columns = columns[row, np.argsort(-scores[row, columns], axis=1)]
    return columns, scores[row, columns]


def nearest_in_cells(
    queries: Matrix, points: Matrix, k: int, candidates: int = 6_000
) -> tuple[Ints, Matrix]:
    """Like `nearest`, in about linear time: each query sees only the cells of points near it."""
    k = min(k, len(points))
    cell_of = cells(points, _CELL_ROWS)
    members = rows_by_label(cell_of)
    centres, sizes = label_means(points, cell_of, np.ones(len(points)))
    near_cells = nearest(queries, centres, 8)[0]
    found = np.empty((len(queries), k), dtype=np.intp)
    distances = np.empty((len(queries), k), dtype=np.float32)

    def search(asking: Ints) -> None:
        wanted = near_cells[asking]
        votes = np.broadcast_to(1 / np.arange(1, wanted.shape[1] + 1), wanted.shape)
        ranked = np.argsort(-np.bincount(wanted.ravel(), votes.ravel(), len(centres)) / sizes)
        ranked = np.concatenate([wanted[0, :1], ranked[ranked != wanted[0, 0]]])
        enough = np.searchsorted(np.cumsum(sizes[ranked]), max(candidates, k)) + 1
        offered = np.concatenate([members[cell] for cell in ranked[:enough]])
        places, distances[asking] = nearest(queries[asking], points[offered], k)
        found[asking] = offered[places]

    map_threads(search, rows_by_label(near_cells[:, 0]))
    return found, distances


def neighbour_graph(points: Matrix, k: int) -> tuple[Ints, Matrix]:
    """Each row's `k` nearest other rows and their distances, nearest first."""
    search = nearest if len(points) <= EXACT_GRAPH_ROWS else nearest_in_cells
    found, distances = search(points, points, k + 1)
    is_self = found == np.arange(len(points))[:, None]
    # Among more than k equal rows, a row may not find itself.
    is_self[~is_self.any(axis=1), -1] = True
    shape = len(points), found.shape[1] - 1
    return found[~is_self].reshape(shape), distances[~is_self].reshape(shape)


def cells(points: Matrix, size: int) -> Ints:
    """Each row's cell, for compact cells of about `size` rows, by two rounds of K-Means."""
    regions = rows_by_label(kmeans(points, int(np.sqrt(len(points) / size)) + 1, tolerance=0.05))
    counts = [-(-len(rows) // size) for rows in regions]
    inner = map_threads(
        lambda region: kmeans(points[regions[region]], counts[region], tolerance=0.05),
        range(len(regions)),
    )
    cell_of = np.empty(len(points), dtype=np.intp)
    for rows, labels, first in zip(regions, inner, np.cumsum([0, *counts]), strict=False):
        cell_of[rows] = labels + first
    return renumbered(cell_of)
