"""Places for the items on a map. In 3D they are centred, and about 1 from the middle at most."""

import numpy as np

from ...arrays import Ints, Matrix
from ...numerics.graph_layout import graph_layout
from ...numerics.neighbours import EXACT_GRAPH_ROWS, nearest_in_cells, neighbour_graph
from ...numerics.pca import pca
from ...numerics.rows import distinct_rows
from ...parallel import blocks
from ...progress import Progress, silent
from ..embedding import Embedding

_SEARCH_DIMENSIONS = 96
_LARGE_SEARCH_DIMENSIONS = 48
_NEIGHBOURS = 12
_ANCHORS = 3
_MOST_ON_PAPER = 3_000


def pca_positions(embedding: Embedding) -> Matrix:
    """The first three principal components, which take a moment at any size."""
    return _fitted(pca(embedding.points, 3))


def flat_positions(embedding: Embedding, is_linear: bool) -> tuple[Ints, Matrix]:
    """The items of a sample, and their places in two dimensions: principal components, or a map."""
    items = np.random.default_rng(0).permutation(embedding.placed)[:_MOST_ON_PAPER]
    points = embedding.points[items]
    distinct, place = distinct_rows(points)
    if is_linear or points.shape[1] <= 2 or len(distinct) <= 2 * _NEIGHBOURS:
        return items, _fitted(pca(points, 2))[:, :2]
    sample = pca(points[distinct], _LARGE_SEARCH_DIMENSIONS)
    return items, graph_layout(sample[:, :2], neighbour_graph(sample, _NEIGHBOURS)[0], 0)[place]


def map_positions(points: Matrix, seed: int = 0, progress: Progress = silent) -> Matrix:
    """A large set is laid out through a sample; each other item sits by its nearest in that."""
    progress("Drawing the map", 0.0)
    distinct, place = distinct_rows(points)
    if points.shape[1] <= 3 or len(distinct) <= 2 * _NEIGHBOURS:
        return _fitted(pca(points, 3))
    is_large = len(distinct) > EXACT_GRAPH_ROWS
    reduced = pca(points, _LARGE_SEARCH_DIMENSIONS if is_large else _SEARCH_DIMENSIONS)
    sample = reduced[distinct[:EXACT_GRAPH_ROWS]]
    laid_out = graph_layout(sample[:, :3], neighbour_graph(sample, _NEIGHBOURS)[0], seed, progress)
    if not is_large:
        return _fitted(laid_out[place])

    positions = np.empty((len(points), 3), dtype=np.float32)
    for rows in blocks(len(points), 250_000):
        progress("Placing all items on the map", rows.start / len(points))
        found, distances = nearest_in_cells(reduced[rows], sample, _ANCHORS, candidates=2_000)
        anchors = laid_out[found]
        # An anchor on another island would leave the item adrift between the two.
        apart = np.linalg.norm(anchors - anchors[:, :1], axis=2)
        pull = 1 / ((distances + 1e-12) * (1 + apart**2))
        positions[rows] = np.einsum("ij,ijk->ik", pull / pull.sum(axis=1, keepdims=True), anchors)
    return _fitted(positions)


def _fitted(positions: Matrix) -> Matrix:
    positions = np.pad(positions - positions.mean(axis=0), ((0, 0), (0, 3 - positions.shape[1])))
    reach = np.quantile(np.linalg.norm(positions, axis=1), 0.99, method="higher")
    return np.asarray(positions / max(reach, 1e-30), dtype=np.float32)
