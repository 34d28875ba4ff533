"""Finding items by the words in them, or by what they mean."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Ints, Matrix
from ...models.registry import Likeness
from ...text.scripts import plain, words
from ..embedding import Embedding
from ..items.dataset import Dataset
from ..result import Clustering

_ACCENTS = re.compile("[\u0300-\u036f]")
# A hit lies at least this far along from the typical text to the best one. A copy of the query
# counts as no better than a rewording, or it would push the other hits out.
_TOWARD_BEST, _BEST = 0.45, 0.8
_ALWAYS_A_HIT = 0.6


class Hits(NamedTuple):
    """Best first. `similarity` is each item's cosine similarity to the query, at most 1."""

    items: Ints
    similarity: Matrix


class Search:
    """One serves a run and all its edits."""

    def __init__(self, dataset: Dataset, embedding: Embedding) -> None:
        self._dataset = dataset
        self._embedding = embedding

    @property
    def has_meaning(self) -> bool:
        """Whether a query can be embedded, which takes a project made from texts."""
        return self._embedding.embedder is not None

    def follow(self, result: Clustering) -> None:
        """Items that are set aside are not found by meaning."""
        self._embedding = result.embedding

    def prepare(self) -> None:
        """Do now what would slow the first search."""
        _ = self._lines

    def containing(self, query: str) -> Ints:
        """The items whose key or text holds every word of the query, ignoring case and accents."""
        return _matches(self._lines, query)

    def by_meaning(self, query: str) -> Hits:
        """The items that are related to the query, and stand out from the rest; perhaps none."""
        embedder, placed = self._embedding.embedder, self._embedding.placed
        if embedder is None or not words(plain(query)):
            return Hits(np.empty(0, dtype=np.intp), np.empty(0, dtype=np.float32))
        similarity = (self._embedding.vectors @ embedder.embed_query(plain(query))[0])[placed]
        typical = np.median(similarity[:: len(placed) // 20_000 + 1])
        outstanding = typical + _TOWARD_BEST * (min(similarity.max(), _BEST) - typical)
        least = np.clip(outstanding, (embedder.likeness or Likeness()).related, _ALWAYS_A_HIT)
        rows = np.flatnonzero(similarity >= least)
        rows = rows[np.argsort(-similarity[rows], kind="stable")]
        return Hits(placed[rows], np.minimum(similarity[rows], 1))

    @cached_property
    def _lines(self) -> list[str]:
        pairs = zip(self._dataset.keys.tolist(), self._dataset.texts.tolist(), strict=True)
        if not self._dataset.has_keys:  # Row numbers would answer to the 2 of "type 2".
            return [_folded(text or key) for key, text in pairs]
        return [_folded(f"{key} {text}") for key, text in pairs]


def clusters_named(result: Clustering, query: str) -> Ints:
    """The nodes whose title holds every word of the query."""
    return _matches([_folded(title) for title in result.titles[1:]], query) + 1


def spans_found(text: str, query: str) -> list[tuple[int, int]]:
    """Where the words of the query stand in a text, as `Search.containing` finds them."""
    letters = [_folded(letter) for letter in text]
    places = [place for place, folded in enumerate(letters) for _ in folded]
    line = "".join(letters)
    return sorted(
        (places[found.start()], places[found.end() - 1] + 1)
        for word in set(_folded(query).split())
        for found in re.finditer(re.escape(word), line)
    )


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", plain(text).casefold()))


def _matches(lines: Sequence[str], query: str) -> Ints:
    # The longest word is likely the rarest, and leaves least for the others to check.
    wanted = sorted(set(_folded(query).split()), key=len, reverse=True)
    found: Sequence[int] = range(len(lines) if wanted else 0)
    for word in wanted:
        found = [row for row in found if word in lines[row]]
    return np.array(found, dtype=np.intp)
