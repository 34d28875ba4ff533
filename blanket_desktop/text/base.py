"""What every way of turning texts into vectors offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..arrays import Floats, Matrix, State
from ..models.registry import Likeness
from ..progress import Progress, silent


class Embedder(ABC):
    """Texts are given in their plain form. A text's vector never depends on the others given."""

    @property
    @abstractmethod
    def description(self) -> str:
        """The method, as a phrase for reports."""

    @property
    def likeness(self) -> Likeness | None:
        """What its cosine similarities mean, if they mean the same in every project."""
        return None

    @abstractmethod
    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        """A row per text, of length 1, or zero where it knows nothing in the text."""

    def embed_quickly(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        """Like `embed`, but a slow model's vectors are estimated."""
        return self.embed(texts, progress)

    def embed_query(self, query: str) -> Matrix:
        """One row, whose product with a text's vector is their likeness."""
        return self.embed([query])

    @abstractmethod
    def unreadable(self, texts: Sequence[str]) -> Floats:
        """The share of each text that it cannot read."""

    @abstractmethod
    def state(self) -> State:
        """JSON-able facts and plain arrays, from which `restore_embedder` makes it again."""
