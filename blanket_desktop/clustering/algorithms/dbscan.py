"""DBSCAN with a radius chosen anew for every node, which is what makes it a hierarchy.

Noise becomes an "Unclustered" child. Its rows lie further apart, so its own radius is wider.
"""

import numpy as np

from ...arrays import Array, Bools, Floats, Ints, Matrix
from ...numerics.dbscan import Links, dbscan, join_components, label_by_links
from ...numerics.neighbours import EXACT_GRAPH_ROWS, neighbour_graph
from .base import BaseSplitter, group_surplus

_NEIGHBOURS = 15
_RADII = 24
# Wide enough that rounding never decides whether the pair that set the radius is within it.
_MARGIN = 1.0001


class Splitter(BaseSplitter):
    def split(self, rows: Ints, count: int) -> Ints:
        points, weights = self.space.points[rows], self.space.weights[rows]
        found, distances = neighbour_graph(points, max(_NEIGHBOURS, self.settings.min_neighbours))

        def labels_at(radius: float, min_weight: int) -> Ints:
            if len(rows) <= EXACT_GRAPH_ROWS:
                return dbscan(points, weights, radius, min_weight)
            self.notices.add(
                f"Approximation: in clusters of more than {EXACT_GRAPH_ROWS:,} distinct items, "
                f"DBSCAN looked only at each item's {found.shape[1]} nearest neighbours."
            )
            return label_by_links([_links(found, distances <= radius)], weights, min_weight)

        best, most = np.zeros(len(rows), dtype=np.intp), 0.0
        # A small node may have no two dense places, so there a pair is enough.
        for min_weight in dict.fromkeys((self.settings.min_neighbours, 2)):
            promises = _promises(found, distances, weights, min_weight, count)
            while promises and max(promises)[0] > 1.05 * most:
                radius = max(promises)[1]
                labels = labels_at(radius, min_weight)
                achieved = _separation(np.bincount(labels + 1, weights)[1:], count)
                if achieved > most:
                    best, most = labels, achieved
                # The graph misses links between dense clusters, which a wide radius may join.
                promises = [promise for promise in promises if promise[1] < 0.9 * radius]
            if most:
                break
        return group_surplus(points, weights, best, count)


def _separation(sizes: Array, count: int) -> float:
    """How many pairs of items are in different clusters, once there are at most `count`.

    Noise and one giant cluster both score nothing.
    """
    if np.count_nonzero(sizes) < 2:
        return 0.0
    pairs = sizes.sum() ** 2
    return float(pairs - max(sizes @ sizes, pairs / count))


def _promises(
    found: Ints, distances: Matrix, weights: Floats, min_weight: int, count: int
) -> list[tuple[float, float]]:
    """The separation at a range of radii, with the radius, judged on the neighbour graph alone."""
    gaps = np.column_stack([np.zeros(len(found)), distances, np.full(len(found), np.inf)])
    density = np.cumsum(np.column_stack([weights, weights[found]]), axis=1)
    row = np.arange(len(found))
    core_radius = gaps[row, np.count_nonzero(density < min_weight, axis=1)]
    reach = np.maximum(distances, core_radius[found])
    owner, joins_at = found[row, reach.argmin(axis=1)], np.minimum(reach.min(axis=1), core_radius)
    link_at = np.maximum(reach, core_radius[:, None]).ravel()
    order = np.argsort(link_at)
    left, right, link_at = order // found.shape[1], found.ravel()[order], link_at[order]

    offered = np.sort(joins_at[np.isfinite(joins_at)])
    radii = np.unique(offered[:: -max(1, len(offered) // _RADII)]) * _MARGIN
    promises, root, linked = [], row, 0
    for radius, links in zip(radii, np.searchsorted(link_at, radii, side="right"), strict=True):
        root, linked = join_components(root, left[linked:links], right[linked:links]), links
        clusters = np.where(core_radius <= radius, root, root[owner])
        sizes = np.bincount(clusters, weights * (joins_at <= radius))
        promises.append((_separation(sizes, count), float(radius)))
    return promises


def _links(found: Ints, is_near: Bools) -> Links:
    left, right = np.nonzero(is_near)[0], found[is_near]
    pairs = np.unique(np.minimum(left, right) * len(found) + np.maximum(left, right))
    return np.divmod(pairs, len(found))
