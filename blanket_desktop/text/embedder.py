"""What every way of turning texts into vectors offers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ..arrays import Array, Matrix, State
from ..progress import Progress, silent
from .minilm import MiniLM
from .scripts import is_latin
from .token_vectors import TokenVectors


@runtime_checkable
class Embedder(Protocol):
    @property
    def description(self) -> str:
        """The method, as a phrase for reports."""

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        """A row per text, of length 1, or zero where it knows nothing in the text."""

    def state(self) -> State:
        """JSON-able facts and plain arrays, from which `restore_embedder` makes it again."""


@dataclass(frozen=True, eq=False)
class ByScript:
    """For a file in which only some texts are in Latin letters: each kind gets its own columns."""

    latin: Embedder
    other: Embedder

    @property
    def description(self) -> str:
        return f"{self.latin.description}, and for other scripts {self.other.description}"

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        readable = [is_latin(text) for text in texts]
        pairs = list(zip(texts, readable, strict=True))
        latin = self.latin.embed([text if flag else "" for text, flag in pairs], progress)
        other = self.other.embed(["" if flag else text for text, flag in pairs], progress)
        return np.hstack([latin, other])

    def state(self) -> State:
        facts: dict[str, Any] = {"method": "by_script"}
        arrays: dict[str, Array] = {}
        for part, embedder in (("latin", self.latin), ("other", self.other)):
            facts[part], own = embedder.state()
            arrays |= {f"{part}.{name}": array for name, array in own.items()}
        return facts, arrays


def restore_embedder(facts: Mapping[str, Any], arrays: Mapping[str, Array]) -> Embedder:
    """The inverse of `Embedder.state`; damaged input raises KeyError, TypeError or ValueError."""

    def part(name: str) -> Embedder:
        own = {
            key.removeprefix(f"{name}."): array
            for key, array in arrays.items()
            if key.startswith(f"{name}.")
        }
        return restore_embedder(facts[name], own)

    match facts["method"]:
        case "by_script":
            return ByScript(part("latin"), part("other"))
        case "minilm":
            return MiniLM()
        case "token_vectors":
            return TokenVectors.restore(facts, arrays)
    raise ValueError("unknown embedding method")
