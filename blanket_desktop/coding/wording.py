"""TF-IDF of the pieces of words, which tells apart what a sentence model blurs: terse notes,
abbreviations and misspellings.

A row has many more pieces than words, so only its words are kept, with each word's pieces.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Ints, Matrix
from ..parallel import blocks
from ..text.counting import word_counts
from ..text.scripts import plain, words

_PIECE_LENGTHS = (3, 4, 5)
_BLOCK_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class WordPieces:
    """Two sparse tables, rows by words and words by pieces, whose product has rows of length 1."""

    words: Any
    pieces: Any

    @property
    def width(self) -> int:
        return int(self.pieces.shape[1])

    def of(self, rows: Ints) -> Any:
        return self.words[rows] @ self.pieces

    def times(self, rows: Ints, pieces: Ints, weights: Matrix) -> Matrix:
        """`of(rows)[:, pieces] @ weights`, at the cost of the rows' words."""
        own = self.words[rows]
        used = np.flatnonzero(np.bincount(own.indices))
        return np.asarray(own[:, used] @ (self.pieces[used][:, pieces] @ weights))


def wording_of(texts: Sequence[str]) -> WordPieces:
    from scipy.sparse import csr_array, diags_array

    counts, vocabulary = word_counts(texts, lambda text: words(plain(text)))
    if not counts.nnz:
        return WordPieces(
            csr_array((len(texts), 1), dtype=np.float32), csr_array((1, 1), dtype="f4")
        )
    counts.data[:] = 1
    pieces = word_counts(list(vocabulary), _pieces)[0]
    rarity = np.log(len(texts) / np.minimum(counts.sum(axis=0) @ pieces, len(texts))) + 1
    pieces = csr_array(pieces @ diags_array(rarity.astype(np.float32)))
    squares = [
        ((counts[part] @ pieces) ** 2).sum(axis=1) for part in blocks(len(texts), _BLOCK_ROWS)
    ]
    scale = np.maximum(np.concatenate(squares), 1e-12).astype(np.float32) ** -0.5
    return WordPieces(csr_array(diags_array(scale) @ counts), pieces)


def _pieces(word: str) -> list[str]:
    marked = f" {word} "
    return [
        marked[start : start + length]
        for length in _PIECE_LENGTHS
        for start in range(len(marked) - length + 1)
    ]
