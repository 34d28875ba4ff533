"""Mean shift, on the first principal components: in many dimensions it finds a single mode."""

import numpy as np

from ...arrays import Ints
from ...numerics.mean_shift import mean_shift
from ...numerics.pca import pca
from .base import BaseSplitter, group_surplus

_DIMENSIONS = 12
EXACT_ROWS = 4_000


class Splitter(BaseSplitter):
    def split(self, rows: Ints, count: int) -> Ints:
        points = self.space.points[rows]
        reduced = pca(points, _DIMENSIONS) if points.shape[1] > _DIMENSIONS else points
        window = max(1, round(np.sqrt(min(len(rows), EXACT_ROWS))))
        while True:
            modes = mean_shift(
                reduced, neighbours=window, exact_rows=EXACT_ROWS, seed=self.settings.seed
            )
            if len(modes.centres) > 1 or window == 1:
                break
            window //= 2  # One mode is no split; a narrower window sees finer ones.
        if len(modes.centres) == 1 and len(rows) <= count:
            return np.arange(len(rows))  # Too few distinct rows for a window: each is a mode.
        if modes.sampled:
            self.notices.add(
                f"Approximation: in clusters of more than {EXACT_ROWS:,} distinct items, mean "
                "shift found its modes on a sample."
            )
        return group_surplus(points, self.space.weights[rows], modes.labels, count)
