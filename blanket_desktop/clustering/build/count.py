"""Choosing the top level's number of clusters from the data."""

import numpy as np

from ...arrays import Floats, Ints, Matrix
from ...numerics.dendrogram import Dendrogram
from ...numerics.linkage import linkage
from ...numerics.silhouette import euclidean_silhouettes
from ..result import CountChoice
from .space import Prepared

FEWEST_THEMES = 5
MOST_THEMES = 25

_SAMPLE = 2_000
_MOST = 60
_CLEAR_SILHOUETTE = 0.5
_CLEAR_LEAD = 1.2
_TIE = 0.01
_MOST_TO_BROWSE = 20
_TEXTS_PER_THEME, _FEWEST_PER_THEME = 8, 6


def choose_themes(prepared: Prepared) -> CountChoice:
    """Enough themes to tell a reader something, and few enough to take in."""
    fewest = int(np.clip(len(prepared.point_of) // _TEXTS_PER_THEME, 2, FEWEST_THEMES))
    most = int(np.clip(len(prepared.broad.points) // _FEWEST_PER_THEME, fewest, MOST_THEMES))
    return choose_count(prepared, fewest, most, _TIE)


def choose_count(
    prepared: Prepared, fewest: int = 2, most: int = _MOST, tie: float = 0
) -> CountChoice:
    """The count with the best silhouette, if that stands out; else the best that is easy to browse.

    Texts have topics within topics, so their silhouette creeps up with the count and has no peak.
    Of counts within `tie` of the best, the smallest wins.
    """
    # Copies count once, since a cluster of nothing but copies has a perfect silhouette.
    points = prepared.broad.points[:_SAMPLE]
    if len(points) < 2:
        return CountChoice((), (), 2, "The items are all alike, so there is nothing to split.")
    fewest = min(fewest, len(points))
    counts = np.arange(fewest, max(fewest, min(_MOST, len(points) // 3)) + 1)
    scores, most = _silhouettes(points, counts), min(most, int(counts[-1]))

    best = int((scores >= scores.max() - tie).argmax())
    with_many_more = scores[min(2 * best + fewest, len(scores) - 1) :].max()
    stands_out = scores[best] >= min(_CLEAR_SILHOUETTE, _CLEAR_LEAD * with_many_more)
    tried = f"Ward's method cut {len(points):,} different items into {fewest} to {most} clusters"
    if fewest == most:
        reason = f"With only {len(points)} different items, {fewest} clusters were made."
    elif stands_out and counts[best] <= most:
        near = "" if scores[best] == scores.max() else f", to within {tie}"
        reason = f"{tried}, and {counts[best]} had the best silhouette{near}."
    else:
        high = int(
            np.clip(np.sqrt(len(prepared.broad.points) / 2), fewest, min(most, _MOST_TO_BROWSE))
        )
        low = max(fewest, round(0.75 * high))
        best = int(np.where((counts >= low) & (counts <= high), scores, -np.inf).argmax())
        why = (
            f"had the best silhouette from {low} to {high}, a range"
            if low < high
            else "is a number"
        )
        reason = (
            f"{tried}, and no number stood out. {counts[best]} {why} that suits this many items."
        )
    shown = counts <= most
    return CountChoice(
        tuple(counts[shown].tolist()), tuple(scores[shown].tolist()), int(counts[best]), reason
    )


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
