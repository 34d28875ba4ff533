"""Texts as weighted means of word vectors: trained by Word2Vec, pretrained, or from word pieces."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from ..arrays import Array, Floats, Matrix, State, Strings
from ..numerics.rows import unit_rows
from ..parallel import blocks
from ..progress import Progress, silent
from .base import Embedder
from .counting import count_table, number_tokens, numbering
from .scripts import pieces, words

_SPLITTERS = {"words": words, "pieces": pieces}
_DIMENSIONS = 100
_EPOCHS = 20
_TRAINING_TOKENS = 20_000_000
_RARE_SHARE = 3e-3
_MOST_PIECES = 100_000
_MOST_TEXTS = 20_000
_SPARE_WORDS = 20_000


@dataclass(frozen=True, eq=False)
class TokenVectors(Embedder):
    """`vectors` has a row per token, already scaled by the token's weight."""

    method: str
    splitter: str
    tokens: Strings
    vectors: Matrix
    centre: Matrix

    @property
    def description(self) -> str:
        return self.method

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return numbering(self.tokens.tolist())

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        vectors = np.empty((len(texts), len(self.centre)), dtype=np.float32)
        for rows in blocks(len(texts), _MOST_TEXTS):
            token_lists = [_SPLITTERS[self.splitter](text) for text in texts[rows]]
            sums = unit_rows(_counts(token_lists, self._numbers) @ self.vectors)
            vectors[rows] = unit_rows((sums - self.centre) * sums.any(axis=1, keepdims=True))
        return vectors

    def unreadable(self, texts: Sequence[str]) -> Floats:
        def unknown_share(tokens: list[str]) -> float:
            unknown = sum(len(token) for token in tokens if token not in self._numbers)
            return unknown / max(sum(map(len, tokens)), 1)

        return np.array([unknown_share(_SPLITTERS[self.splitter](text)) for text in texts])

    def state(self) -> State:
        facts = {
            "method": "token_vectors",
            "description": self.description,
            "splitter": self.splitter,
        }
        return facts, {"tokens": self.tokens, "vectors": self.vectors, "centre": self.centre}

    @classmethod
    def restore(cls, facts: Mapping[str, Any], arrays: Mapping[str, Array]) -> Self:
        tokens, vectors, centre = arrays["tokens"], arrays["vectors"], arrays["centre"]
        if facts["splitter"] not in _SPLITTERS or vectors.shape != (len(tokens), len(centre)):
            raise ValueError("the word vectors do not fit together")
        return cls(str(facts["description"]), facts["splitter"], tokens, vectors, centre)


def train_word2vec(texts: Sequence[str], seed: int, progress: Progress) -> TokenVectors:
    """Skip-gram with a wide window, which on short texts learns topics rather than grammar."""
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    sentences = [words(text) for text in texts]
    size = sum(map(len, sentences))
    epochs = int(np.clip(_TRAINING_TOKENS // size, 3, _EPOCHS))
    finished = iter(range(1, epochs + 1))
    report = CallbackAny2Vec()
    report.on_epoch_end = lambda _: progress("Learning word vectors", next(finished) / epochs)
    progress("Learning word vectors", 0.0)
    shuffled = [sentences[row] for row in np.random.default_rng(seed).permutation(len(sentences))]
    # With several workers, the same seed gives different vectors each time.
    model = Word2Vec(
        shuffled, vector_size=_DIMENSIONS, sg=1, window=10, min_count=1, epochs=epochs,
        seed=seed, workers=1, callbacks=[report],
    )  # fmt: skip
    vectors = model.wv.vectors - model.wv.vectors.sum(axis=0) / (len(model.wv) + 1)
    return _weighted("Word2Vec, trained on these texts", sentences, model.wv.index_to_key, vectors)


def adopt_word_vectors(
    texts: Sequence[str], tokens: Sequence[str], vectors: Matrix, source: str
) -> TokenVectors:
    """Keeps the words of `texts`, and for later texts the file's first, which are its commonest."""
    sentences = [words(text) for text in texts]
    used = set(chain.from_iterable(sentences))
    row_of: dict[str, int] = {}
    for row, token in enumerate(tokens):
        word = token.lower()
        if (row < _SPARE_WORDS or word in used) and (word == token or word not in row_of):
            row_of[word] = row
    kept = vectors[list(row_of.values())]
    return _weighted(f"word vectors from {source}", sentences, list(row_of), kept)


def fit_pieces(
    texts: Sequence[str], progress: Progress, dimensions: int = 2 * _DIMENSIONS
) -> TokenVectors:
    """Latent semantic analysis of word pieces, which works in any script and on few texts."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    progress("Learning word pieces", 0.0)
    texts = texts[:: len(texts) // _MOST_TEXTS + 1]
    piece_lists = [pieces(text) for text in texts]
    frequent = Counter(chain.from_iterable(piece_lists)).most_common(_MOST_PIECES)
    tokens = [token for token, _ in frequent]
    counts = _counts(piece_lists, numbering(tokens))
    rarity = np.log1p(len(texts) / np.bincount(counts.indices)).astype(np.float32)
    rank = min(dimensions, *counts.shape)
    axes = randomized_svd(normalize(counts * rarity), rank, n_iter=3, random_state=0)[2]
    vectors = (axes.T * rarity[:, None]).astype(np.float32)
    return _centred("latent semantic analysis of word pieces", "pieces", tokens, vectors, counts)


def _weighted(
    description: str, sentences: list[list[str]], tokens: Sequence[str], vectors: Matrix
) -> TokenVectors:
    """Common words count for less (Arora et al., 2017)."""
    counts = _counts(sentences, numbering(tokens))
    shares = counts.sum(axis=0) / max(counts.sum(), 1)
    scaled = (vectors * (_RARE_SHARE / (_RARE_SHARE + shares))[:, None]).astype(np.float32)
    return _centred(description, "words", tokens, scaled, counts)


def _centred(
    description: str, splitter: str, tokens: Sequence[str], vectors: Matrix, counts: Any
) -> TokenVectors:
    sums = unit_rows(counts @ vectors)
    # One more in the divisor, so that a lone text does not vanish.
    centre = (sums.sum(axis=0, dtype=np.float64) / (sums.any(axis=1).sum() + 1)).astype(np.float32)
    return TokenVectors(description, splitter, np.array(tokens, dtype=object), vectors, centre)


def _counts(token_lists: Sequence[Sequence[str]], numbers: Mapping[str, int]) -> Any:
    return count_table(*number_tokens(token_lists, numbers), (len(token_lists), len(numbers)))
