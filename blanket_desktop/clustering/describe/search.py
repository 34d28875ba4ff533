"""Finding items by the words in them, or by what they mean."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...arrays import Ints
from ...text.scripts import plain
from ..embedding import Embedding
from ..items.dataset import Dataset
from ..result import Clustering
from .explore import items_near

_ACCENTS = re.compile("[\u0300-\u036f]")


class Search:
    """No edit changes what it finds, so one serves a run for good."""

    def __init__(self, dataset: Dataset, embedding: Embedding) -> None:
        self._dataset = dataset
        self._embedding = embedding

    @property
    def has_meaning(self) -> bool:
        """Whether a query can be embedded, which takes a project made from texts."""
        return self._embedding.embedder is not None

    def prepare(self) -> None:
        """Do now what would slow the first search."""
        _ = self._lines

    def containing(self, query: str) -> Ints:
        """The items whose key or text holds every word of the query, ignoring case and accents."""
        return _matches(self._lines, query)

    def by_meaning(self, query: str, count: int = 200) -> Ints:
        """The nearest items to the query, best first; none if the embedding cannot read it."""
        if not self.has_meaning or not query.strip():
            return np.empty(0, dtype=np.intp)
        vectors = self._embedding.embed_texts([query])
        point = self._embedding.to_points(vectors)[0]
        return items_near(self._embedding, point, count if vectors.any() else 0)[0]

    @cached_property
    def _lines(self) -> list[str]:
        pairs = zip(self._dataset.keys.tolist(), self._dataset.texts.tolist(), strict=True)
        if not self._dataset.has_keys:  # Row numbers would answer to the 2 of "type 2".
            return [_folded(text or key) for key, text in pairs]
        return [_folded(f"{key} {text}") for key, text in pairs]


def clusters_named(result: Clustering, query: str) -> Ints:
    """The nodes whose title holds every word of the query."""
    return _matches([_folded(title) for title in result.titles[1:]], query) + 1


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", plain(text).casefold()))


def _matches(lines: Sequence[str], query: str) -> Ints:
    # The longest word is likely the rarest, and leaves least for the others to check.
    words = sorted(set(_folded(query).split()), key=len, reverse=True)
    found: Sequence[int] = range(len(lines) if words else 0)
    for word in words:
        found = [row for row in found if word in lines[row]]
    return np.array(found, dtype=np.intp)
