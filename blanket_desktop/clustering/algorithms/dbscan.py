"""DBSCAN with a radius chosen anew for every node, which is what makes it a hierarchy.

Noise becomes an "Unclustered" child. Its rows lie further apart, so its own radius is wider.
"""

import numpy as np

from ...arrays import Floats, Ints, Matrix
from ...numerics.dbscan import NOISE, dbscan, join_components, label_by_links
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
        # A small node may have no two dense places, so there a pair is enough.
        for min_weight in dict.fromkeys((self.settings.min_neighbours, 2)):
            radius = _best_radius(found, distances, weights, min_weight)
            if radius is not None:
                break
        else:
            return np.zeros(len(rows), dtype=np.intp)

        if len(rows) <= EXACT_GRAPH_ROWS:
            labels = dbscan(points, weights, radius, min_weight)
        else:
            self.notices.add(
                f"Approximation: in clusters of more than {EXACT_GRAPH_ROWS:,} distinct items, "
                f"DBSCAN looked only at each item's {found.shape[1]} nearest neighbours."
            )
            labels = label_by_links([_links(found, distances <= radius)], weights, min_weight)
        return group_surplus(points, weights, labels, count - int((labels == NOISE).any()))


def _best_radius(found: Ints, distances: Matrix, weights: Floats, min_weight: int) -> float | None:
    """The radius that puts the most pairs of items into different clusters, if any does.

    Noise and one giant cluster both score nothing. It is judged on the neighbour graph alone.
    """
    gaps = np.column_stack([np.zeros(len(found)), distances, np.full(len(found), np.inf)])
    density = np.cumsum(np.column_stack([weights, weights[found]]), axis=1)
    row = np.arange(len(found))
    core_radius = gaps[row, np.count_nonzero(density < min_weight, axis=1)]
    reach = np.maximum(distances, core_radius[found])
    owner, joins_at = found[row, reach.argmin(axis=1)], reach.min(axis=1)
    link_at = np.maximum(reach, core_radius[:, None]).ravel()
    order = np.argsort(link_at)
    left, right, link_at = order // found.shape[1], found.ravel()[order], link_at[order]

    offered = np.sort(joins_at[np.isfinite(joins_at)])
    radii = np.unique(offered[:: -max(1, len(offered) // _RADII)]) * _MARGIN
    best, most_pairs, root, linked = None, 0.0, row, 0
    for radius, links in zip(radii, np.searchsorted(link_at, radii, side="right"), strict=True):
        root = join_components(root, left[linked:links], right[linked:links])
        linked = links
        is_core = core_radius <= radius
        sizes = np.bincount(
            np.where(is_core, root, root[owner]), weights * (is_core | (joins_at <= radius))
        )
        pairs = sizes.sum() ** 2 - sizes @ sizes
        if np.count_nonzero(sizes) > 1 and pairs >= most_pairs:
            best, most_pairs = float(radius), pairs
    return best


def _links(found: Ints, is_near: np.ndarray) -> tuple[Ints, Ints]:
    left, right = np.nonzero(is_near)[0], found[is_near]
    return np.divmod(
        np.unique(np.minimum(left, right) * len(found) + np.maximum(left, right)), len(found)
    )
