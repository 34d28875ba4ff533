"""Drawing items toward their neighbours, so that broad topics stand out from wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ...arrays import Floats, Matrix
from ...numerics.neighbours import EXACT_GRAPH_ROWS, nearest_in_cells, neighbour_graph
from ...numerics.pca import pca
from ...numerics.rows import centred, unit_rows
from ...text.counting import count_table, number_tokens, numbering
from ...text.scripts import plain, words

FEWEST_ROWS = 30

_DIMENSIONS = 96
_NEIGHBOURS = 9
_MOST_ROUNDS = 10
_WORD_SHARE = 0.55
_ANCHORS = 4


@dataclass(frozen=True, eq=False)
class Smoothed:
    """`broad` shows the large topics and `fine` keeps detail. `influence` has the mean 1."""

    broad: Matrix
    fine: Matrix
    influence: Floats
    notices: tuple[str, ...]


def smooth(points: Matrix, cosine: bool, texts: Sequence[str] | None) -> Smoothed:
    """For rows in random order. Past `EXACT_GRAPH_ROWS`, rows follow their nearest among those."""

    def rescaled(rows: Matrix) -> Matrix:
        return unit_rows(rows) if cosine else rows

    if texts is not None:
        points = unit_rows(centred(points))
        points += _WORD_SHARE * _word_contexts(points, texts)
    reduced = rescaled(pca(points, _DIMENSIONS))
    sample, rest = reduced[:EXACT_GRAPH_ROWS], reduced[EXACT_GRAPH_ROWS:]
    found, distances = neighbour_graph(sample, min(_NEIGHBOURS, round(len(sample) ** 0.5 / 2)))
    itself = np.arange(len(sample))
    links = count_table(np.repeat(itself, found.shape[1]), found.ravel(), (len(sample),) * 2)
    links = links + links.T + count_table(itself, itself, links.shape)
    averaging = links / links.sum(axis=1)[:, None]

    # In a small set, ten rounds would reach across whole topics.
    broad = sample
    for _ in range(min(_MOST_ROUNDS, round(len(sample) ** 0.5 / 5))):
        broad = rescaled(averaging @ broad)
    # A family of near copies would otherwise claim a top-level cluster by its numbers alone.
    sparseness = distances.mean(axis=1, dtype=np.float64)
    sparseness += 0.03 * sparseness.mean() + 1e-30
    if len(rest):
        anchors = nearest_in_cells(rest, sample, _ANCHORS)[0].T
        broad, sparseness = (
            np.concatenate([known, sum(known[rows] for rows in anchors) / _ANCHORS])
            for known in (broad, sparseness)
        )
    notice = f"Approximation: smoothing used the neighbours of a sample of {len(sample):,} items."
    return Smoothed(
        rescaled(broad), reduced, sparseness / sparseness.mean(), (notice,) if len(rest) else ()
    )


def _word_contexts(points: Matrix, texts: Sequence[str]) -> Matrix:
    """For each text, where the texts that share its words lie; rare words count for more."""
    word_lists = [words(plain(text)) for text in texts]
    numbers = numbering(sorted(set(chain.from_iterable(word_lists))))
    has_word = count_table(*number_tokens(word_lists, numbers), (len(texts), len(numbers)))
    has_word.data[:] = 1
    text_counts = has_word.sum(axis=0)
    weights = (np.log(len(texts) / text_counts) / (text_counts + 1)).astype(np.float32)
    return unit_rows(centred(has_word @ ((has_word.T @ points) * weights[:, None])))
