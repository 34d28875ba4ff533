"""K-Means, spherical under cosine distance."""

from collections.abc import Sequence

from ...arrays import Ints
from ...numerics.kmeans import kmeans, kmeans_each
from ...progress import Progress
from .base import BaseSplitter

# Starts are compared by their scatter, so each must settle further.
_COMPARED_TOLERANCE = 0.003
_TOLERANCE = 0.01
_CHEAP_VALUES = 1 << 20


class Splitter(BaseSplitter):
    def split(self, rows: Ints, count: int) -> Ints:
        space = self.space
        points = space.points if len(rows) == len(space.points) else space.points[rows]
        # On a small table more starts cost no time that anyone would notice.
        starts = max(space.starts, min(10, _CHEAP_VALUES // points.size))
        return kmeans(
            points,
            count,
            weights=space.weights[rows],
            spherical=space.cosine,
            seed=self.settings.seed,
            starts=starts,
            tolerance=_COMPARED_TOLERANCE if starts > 1 else _TOLERANCE,
        )

    def split_level(
        self, nodes: Sequence[Ints], counts: Sequence[int], stage: str, progress: Progress
    ) -> list[Ints]:
        if len(nodes) == 1:
            return [self.split(nodes[0], counts[0])]
        space = self.space
        return kmeans_each(
            space.points, space.weights, nodes, counts, space.cosine, self.settings.seed, _TOLERANCE
        )
