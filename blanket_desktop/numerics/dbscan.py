"""DBSCAN (Ester et al., 1996) for weighted points, in memory that grows only with their number."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import Floats, Ints, Matrix
from ..parallel import blocks, core_count, map_threads
from .neighbours import as_queries, as_targets
from .rows import renumbered, squared_norms

NOISE = -1

Links = tuple[Ints, Ints]

_BLOCK_SCORES = 1 << 22


def dbscan(points: Matrix, weights: Floats, radius: float, min_weight: float) -> Ints:
    """Each row's cluster or NOISE, with scikit-learn's numbering and border rule."""
    return label_by_links(_links_within(points, radius), weights, min_weight)


def label_by_links(batches: Iterable[Links], weights: Floats, min_weight: float) -> Ints:
    """DBSCAN's labels from the pairs of rows within the radius, each pair given once.

    A link is kept only while one of its ends is not yet core, and such rows have few links.
    """
    count = len(weights)
    density, root = weights.copy(), np.arange(count)
    waiting_left = waiting_right = np.empty(0, dtype=np.intp)
    for left, right in batches:
        density += np.bincount(left, weights[right], count)
        density += np.bincount(right, weights[left], count)
        left, right = np.concatenate([waiting_left, left]), np.concatenate([waiting_right, right])
        is_core = density >= min_weight
        joins = is_core[left] & is_core[right]
        root = join_components(root, left[joins], right[joins])
        waiting_left, waiting_right = left[~joins], right[~joins]

    core_root = np.where(density >= min_weight, root, count)
    owner = core_root.copy()
    np.minimum.at(owner, waiting_left, core_root[waiting_right])
    np.minimum.at(owner, waiting_right, core_root[waiting_left])
    return np.where(owner == count, NOISE, renumbered(owner))


def join_components(root: Ints, left: Ints, right: Ints) -> Ints:
    """Each row's lowest connected row, once the given links are added to those behind `root`."""
    root = root.copy()
    while True:
        left, right = root[left], root[right]
        apart = left != right
        if not apart.any():
            return root
        left, right = left[apart], right[apart]
        np.minimum.at(root, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(root, higher := root[root]):
            root = higher


def _links_within(points: Matrix, radius: float) -> Iterator[Links]:
    origin = points.mean(axis=0, dtype=np.float64).astype(np.float32)
    targets = as_targets(points, origin)

    def find(rows: slice) -> Links:
        queries = as_queries(points[rows], origin)
        least = squared_norms(queries[:, :-1]) - np.float32(radius**2)
        is_near = queries @ targets[rows.start :].T >= least[:, None]
        left, right = np.divmod(np.flatnonzero(is_near), is_near.shape[1])
        once = left < right
        return left[once] + rows.start, right[once] + rows.start

    parts = blocks(len(points), max(32, _BLOCK_SCORES // len(points)))
    for wave in blocks(len(parts), 2 * core_count()):
        yield from map_threads(find, parts[wave])
