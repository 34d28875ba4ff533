"""The points that the algorithms see: distinct, weighted, and in an order of their own."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints, Strings
from ...numerics.pca import pca
from ...numerics.rows import distinct_rows, evenly_spaced, unit_rows
from ...settings import AUTO
from ..algorithms.base import Space
from ..embedding import Embedding
from ..settings import ClusterSettings
from .smoothing import FEWEST_ROWS, smooth

_FEWEST_STARTS, _MOST_STARTS = 12, 32
_STARTS_TIMES_ROWS = 200_000


@dataclass(frozen=True, eq=False)
class Prepared:
    """`broad` serves the top two levels and `fine` the rest; they differ only with smoothing."""

    broad: Space
    fine: Space
    point_of: Ints
    notices: tuple[str, ...] = ()

    @property
    def smoothed(self) -> bool:
        return self.broad is not self.fine

    def sample(self, size: int) -> Ints:
        """At most `size` items, as good as random, yet the same for any order of the rows."""
        return np.argsort(self.point_of, kind="stable")[evenly_spaced(len(self.point_of), size)]

    def part(self, items: Ints) -> tuple[Space, Ints]:
        """The broad space of some items, and each one's row in it."""
        rows, point_of, counts = np.unique(
            self.point_of[items], return_inverse=True, return_counts=True
        )
        weights = self.broad.weights[rows] * counts / np.bincount(self.point_of)[rows]
        return Space(self.broad.points[rows], weights, self.broad.cosine), point_of


def prepare(
    embedding: Embedding, items: Ints, settings: ClusterSettings, texts: Strings | None = None
) -> Prepared:
    """The space of some items; `point_of` gives each one's row in it.

    `texts` are those that were embedded, for all items; their words help the smoothing.
    """
    is_all = len(items) == len(embedding.vectors) and bool((np.diff(items) > 0).all())
    points = embedding.points if is_all else embedding.points[items]
    distinct, point_of = distinct_rows(points)
    points = points.take(distinct, axis=0)
    weights = np.bincount(point_of).astype(np.float64)
    cosine = embedding.metric == "cosine"
    if 0 < settings.pca < points.shape[1] and len(points) > 1:
        points = pca(points, settings.pca)
        points = unit_rows(points) if cosine else points
    if not is_smoothed(embedding, settings, len(points)):
        plain = Space(points, weights, cosine)
        return Prepared(plain, plain, point_of)

    point_texts = None
    if texts is not None:
        # Of the texts that share a point, the first in the alphabet speaks for it.
        point_texts = texts[items[distinct]].tolist()
        copies = np.flatnonzero(weights[point_of] > 1)
        for point, text in zip(point_of[copies].tolist(), texts[items[copies]], strict=True):
            point_texts[point] = min(point_texts[point], text)
    smoothed = smooth(points, cosine, point_texts)
    starts = int(np.clip(_STARTS_TIMES_ROWS // len(points), _FEWEST_STARTS, _MOST_STARTS))
    return Prepared(
        Space(smoothed.broad, weights * smoothed.influence, cosine, starts),
        Space(smoothed.fine, weights, cosine),
        point_of,
        smoothed.notices,
    )


def is_smoothed(embedding: Embedding, settings: ClusterSettings, rows: int) -> bool:
    """Supplied vectors and measurements are left as they are, unless the user asks."""
    is_text = embedding.embedder is not None
    return rows >= FEWEST_ROWS and (
        is_text if settings.smoothing == AUTO else settings.smoothing == "on"
    )
