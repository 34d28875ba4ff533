"""Drawing items toward their neighbours, so that broad topics stand out from wording."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Matrix
from ...numerics.neighbours import EXACT_GRAPH_ROWS, nearest_in_cells, neighbour_graph
from ...numerics.pca import pca
from ...numerics.rows import row_blocks, unit_rows
from ...parallel import map_threads
from ...text.counting import count_table, word_counts
from ...text.scripts import plain, words

FEWEST_ROWS = 30

_DIMENSIONS = 128
_NEIGHBOURS = 14
_MOST_ROUNDS = 7
_WORD_SHARE = 0.85
_LENGTH_SPREADS, _LENGTH_SHARE = (0.6, 0.8), 0.7
_ANCHORS, _CANDIDATES = 4, 2_000


@dataclass(frozen=True, eq=False)
class Smoothed:
    """`broad` shows the large topics and `fine` keeps detail. `influence` has the mean 1."""

    broad: Matrix
    fine: Matrix
    influence: Floats
    notices: tuple[str, ...]


def smooth(points: Matrix, cosine: bool, texts: Sequence[str] | None) -> Smoothed:
    """For rows in random order, which it may overwrite: a copy of a million would take a gigabyte.

    Past `EXACT_GRAPH_ROWS`, rows follow their nearest among those.
    """

    def rescaled(rows: Matrix) -> Matrix:
        return _to_unit_length(rows) if cosine else rows

    if texts is not None:
        _add_word_contexts(points, texts)
    reduced = rescaled(pca(points, _DIMENSIONS))
    sample, rest = reduced[:EXACT_GRAPH_ROWS], reduced[EXACT_GRAPH_ROWS:]
    found, distances = neighbour_graph(sample, min(_NEIGHBOURS, round(len(sample) ** 0.5 / 2)))
    itself = np.arange(len(sample))
    links = count_table(np.repeat(itself, found.shape[1]), found.ravel(), (len(sample),) * 2)
    links = links + links.T + count_table(itself, itself, links.shape)
    averaging = links / links.sum(axis=1)[:, None]

    # In a small set, seven rounds would reach across whole topics.
    broad = sample
    for _ in range(min(_MOST_ROUNDS, round(len(sample) ** 0.5 / 5))):
        broad = rescaled(averaging @ broad)
    # A family of near copies would otherwise claim a top-level cluster by its numbers alone.
    sparseness = distances.mean(axis=1, dtype=np.float64)
    sparseness += 0.03 * sparseness.mean() + 1e-30
    if len(rest):
        anchors = nearest_in_cells(rest, sample, _ANCHORS, _CANDIDATES)[0]
        own = np.repeat(itself[:, None], _ANCHORS, axis=1)
        rows = np.repeat(np.arange(len(reduced)), _ANCHORS)
        following = count_table(
            rows, np.vstack([own, anchors]).ravel(), (len(reduced), len(sample))
        )
        broad, sparseness = following @ (broad / _ANCHORS), following @ sparseness
    notice = f"Approximation: smoothing used the neighbours of a sample of {len(sample):,} items."
    return Smoothed(
        rescaled(broad), reduced, sparseness / sparseness.mean(), (notice,) if len(rest) else ()
    )


def _add_word_contexts(points: Matrix, texts: Sequence[str]) -> None:
    """Each text is drawn to where the texts that share its words lie; rare words count for more."""
    has_word = word_counts(texts, lambda text: words(plain(text)))[0]
    lengths = np.log1p(has_word.sum(axis=1), dtype=np.float32)
    has_word.data[:] = 1
    text_counts = has_word.sum(axis=0)
    weights = (np.log(len(texts) / text_counts) / (text_counts + 1)).astype(np.float32)
    points -= points.mean(axis=0, dtype=np.float64).astype(np.float32)
    _discount_length(points, lengths - lengths.mean())
    places = (has_word.T @ _to_unit_length(points)) * weights[:, None]
    centre = (text_counts / len(texts)).astype(np.float32) @ places

    def draw(rows: slice) -> None:
        points[rows] += _WORD_SHARE * unit_rows(has_word[rows] @ places - centre)

    map_threads(draw, row_blocks(points))


def _discount_length(points: Matrix, lengths: Matrix) -> None:
    """Where texts run from a word to a story, a model finds the short ones alike, and the long.

    Where they vary less, as in a list of terms, length goes with the subject and is left alone.
    """
    if share := float(np.interp(lengths.std(), _LENGTH_SPREADS, (0, _LENGTH_SHARE))):
        trend = share * (lengths @ points) / (lengths @ lengths)
        for rows in row_blocks(points):
            points[rows] -= np.outer(lengths[rows], trend)


def _to_unit_length(points: Matrix) -> Matrix:
    for rows in row_blocks(points):
        points[rows] = unit_rows(points[rows])
    return points
