"""A project's items with their codebooks."""

from dataclasses import dataclass, field
from typing import Any

from ..clustering.embedding import Embedding
from ..clustering.items.codes import Codebook, CodeEdit, code_key
from ..clustering.items.dataset import Dataset
from ..clustering.result import Clustering
from ..clustering.settings import ClusterSettings
from ..errors import BlanketError
from ..messages import listed, quoted


@dataclass(frozen=True, eq=False)
class Coding:
    """`clustering` is the tree of the same items, if the project has one; it is saved along.

    Of the `settings`, those that shape the vectors and the seed count.
    """

    dataset: Dataset
    settings: ClusterSettings
    embedding: Embedding
    codebooks: tuple[Codebook, ...] = ()
    edits: tuple[CodeEdit, ...] = ()
    clustering: Clustering | None = None
    _cache: dict[str, Any] = field(default_factory=dict, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_cache": {}}

    def place(self, book: int | str) -> int:
        """Of a codebook that is given by its name or its place."""
        names = [each.name for each in self.codebooks]
        for place, name in enumerate(names):
            if code_key(book) == code_key(name) if isinstance(book, str) else book == place:
                return place
        known = f"It has {listed(names)}." if names else "Add one first."
        raise BlanketError(f"The project has no codebook {quoted(book)}. {known}")

    def codebook(self, book: int | str = 0) -> Codebook:
        return self.codebooks[self.place(book)]

    def cached(self) -> dict[str, Any]:
        """For what depends on the items alone: every edit of this value shares it."""
        return self._cache
