"""Choosing the top level's number of clusters from the data."""

import numpy as np

from ...arrays import Floats, Ints, Matrix
from ...numerics.dendrogram import Dendrogram
from ...numerics.linkage import linkage
from ...numerics.silhouette import euclidean_silhouettes
from ..result import CountChoice
from .space import Prepared

_SAMPLE = 2_000
_MOST = 60
_CLEAR_SILHOUETTE = 0.5
_CLEAR_LEAD = 1.2
_MOST_TO_BROWSE = 20


def choose_count(prepared: Prepared) -> CountChoice:
    """The count with the best silhouette, if that stands out; else the best that is easy to browse.

    Texts have topics within topics, so their silhouette creeps up with the count and has no peak.
    """
    size = min(len(prepared.point_of), _SAMPLE)
    rows = np.sort(prepared.point_of)[np.arange(size) * len(prepared.point_of) // size]
    counts = np.arange(2, min(_MOST, len(np.unique(rows)), max(2, size // 3)) + 1)
    if not len(counts):
        return CountChoice((), (), 2, "The items are all alike, so there is nothing to split.")
    scores = _silhouettes(prepared.broad.points[rows], counts)

    best = int(scores.argmax())
    with_many_more = scores[min(2 * best + 2, len(scores) - 1) :].max()
    if scores[best] >= min(_CLEAR_SILHOUETTE, _CLEAR_LEAD * with_many_more):
        reason = f"{counts[best]} clusters separate the items better than any other number."
    else:
        most = int(np.clip(np.sqrt(len(prepared.broad.points) / 2), 2, _MOST_TO_BROWSE))
        fewest = max(2, round(0.75 * most))
        best = int(
            np.where(
                (counts >= min(fewest, counts[-1])) & (counts <= most), scores, -np.inf
            ).argmax()
        )
        reason = (
            f"No number of clusters stands out; {counts[best]} is the best of those that are easy "
            f"to browse at this size ({fewest} to {most})."
        )
    return CountChoice(tuple(counts.tolist()), tuple(scores.tolist()), int(counts[best]), reason)


def _silhouettes(points: Matrix, counts: Ints) -> Floats:
    """Ward's cuts are nested, so one linkage and one pass over the pairs score every count."""
    dendrogram = Dendrogram(linkage(points, np.ones(len(points)), "ward"))
    order = np.argsort(dendrogram.places)
    cuts = [
        np.flatnonzero(np.diff(dendrogram.labels(count)[order], prepend=-1)) for count in counts
    ]
    return np.asarray(
        euclidean_silhouettes(points, order, cuts, np.arange(len(points))).mean(axis=1)
    )
