"""Agglomerative clustering. One linkage serves a whole branch, whose nodes are its subtrees."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...numerics.dendrogram import Dendrogram
from ...numerics.linkage import linkage
from ...numerics.neighbours import cells
from ...numerics.rows import label_means
from ..settings import ClusterSettings
from .base import BaseSplitter, Space

EXACT_ROWS = 24_000

MICRO_CLUSTERS = 6_000
_UNITS_PER_PART = 8


@dataclass(frozen=True)
class _Branch:
    """A node as one cluster of a dendrogram. `units` is each row's place among what was linked."""

    dendrogram: Dendrogram
    cluster: int
    units: Ints


class Splitter(BaseSplitter):
    def __init__(self, space: Space, settings: ClusterSettings) -> None:
        super().__init__(space, settings)
        self._branch_by_first_row: dict[int, _Branch] = {}

    @property
    def method(self) -> str:
        return self.settings.linkage

    def summarise(self, rows: Ints, count: int) -> Ints | None:
        """Each row's micro-cluster, if those are to be linked in place of the rows."""
        if len(rows) <= EXACT_ROWS:
            return None
        self.notices.add(
            f"Approximation: clusters of more than {EXACT_ROWS:,} distinct items were split by "
            f"linking about {MICRO_CLUSTERS:,} small groups of them."
        )
        return cells(self.space.points[rows], -(-len(rows) // MICRO_CLUSTERS))

    def split(self, rows: Ints, count: int) -> Ints:
        branch = self._branch_by_first_row.pop(int(rows[0]), None)
        if branch is not None:
            units = branch.dendrogram.sizes[branch.cluster]
            if units < min(len(rows), _UNITS_PER_PART * count):
                branch = None  # Too few micro-clusters are left in it to draw its borders well.
        branch = branch or self._link(rows, count)
        parts, labels = branch.dendrogram.cut(branch.cluster, count, branch.units)
        for label, cluster in enumerate(parts):
            inside = labels == label
            part = _Branch(branch.dendrogram, cluster, branch.units[inside])
            self._branch_by_first_row[int(rows[inside.argmax()])] = part
        return labels

    def _link(self, rows: Ints, count: int) -> _Branch:
        points, weights = self.space.points[rows], self.space.weights[rows]
        units = self.summarise(rows, count)
        if units is None:
            units = np.arange(len(rows))
        else:
            points, weights = label_means(points, units, weights)
        dendrogram = Dendrogram(linkage(points, weights, self.method, self.space.cosine))
        return _Branch(dendrogram, dendrogram.top, units)
