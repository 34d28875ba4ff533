"""Birch: gather the rows into subclusters in one scan, then link those by Ward's method."""

import numpy as np

from ...arrays import Ints
from ...numerics.birch import birch_subclusters
from ...numerics.neighbours import nearest
from . import agglomerative

_SUBCLUSTERS = 1_000
_ROWS_PER_SUBCLUSTER = 4
_PROBES = 500


class Splitter(agglomerative.Splitter):
    @property
    def method(self) -> str:
        return "ward"

    def summarise(self, rows: Ints, count: int) -> Ints | None:
        wanted = min(_SUBCLUSTERS, len(rows) // _ROWS_PER_SUBCLUSTER)
        if wanted < 8 * count and len(rows) <= agglomerative.EXACT_ROWS:
            return None
        points = self.space.points[rows]
        # The threshold follows the data's scale: the usual gap to the nearest of `wanted` rows.
        gaps = nearest(points[wanted : wanted + _PROBES], points[:wanted], 1)[1]
        threshold = 0.65 * float(np.median(gaps))
        labels = birch_subclusters(points, self.space.weights[rows], threshold, 2 * wanted)
        return labels if labels.max() >= count else super().summarise(rows, count)
