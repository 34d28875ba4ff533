"""The points that the algorithms see: distinct, weighted, and in an order of their own."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Matrix
from ..numerics.pca import pca
from ..numerics.rows import distinct_rows, unit_rows
from .embedding import Embedding
from .settings import ClusterSettings
from .smoothing import smoothed


@dataclass(frozen=True, eq=False)
class Space:
    """Rows come in an order that looks random but depends only on their values.

    So the first rows of any subset are a fair sample, and the order of the user's rows has no
    effect. Under `cosine` the rows have length 1. `starts` is how many tries a top level is worth.
    """

    points: Matrix
    weights: Floats
    cosine: bool
    starts: int = 1


@dataclass(frozen=True, eq=False)
class Prepared:
    """`broad` serves the top level and `fine` the rest; they differ only with smoothing."""

    broad: Space
    fine: Space
    point_of: Ints
    notices: tuple[str, ...] = ()


def prepare(embedding: Embedding, items: Ints, settings: ClusterSettings) -> Prepared:
    """The space of some items; `point_of` gives each one's row in it."""
    is_all = len(items) == len(embedding.vectors) and bool((np.diff(items) > 0).all())
    points = embedding.points if is_all else embedding.points[items]
    distinct, point_of = distinct_rows(points)
    points = points.take(distinct, axis=0)
    weights = np.bincount(point_of).astype(np.float64)
    cosine = embedding.metric == "cosine"
    if 0 < settings.pca < points.shape[1] and len(points) > 1:
        points = pca(points, settings.pca)
        points = unit_rows(points) if cosine else points
    plain = Space(points, weights, cosine)
    if settings.smoothing == "off" or (settings.smoothing != "on" and embedding.embedder is None):
        return Prepared(plain, plain, point_of)
    broad, fine, influence, notices = smoothed(points, cosine)
    return Prepared(
        Space(broad, weights * influence, cosine, 10),
        Space(fine, weights, cosine),
        point_of,
        notices,
    )
