"""Embedders made of two others, and any embedder from its saved state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, Floats, Matrix, State
from ..models.registry import Likeness
from ..numerics.rows import unit_rows
from ..progress import Progress, silent
from .base import Embedder
from .learnt import Estimated, Guided
from .scripts import is_latin
from .sentences import SentenceModel
from .token_vectors import TokenVectors

_PIECES_WEIGHT = 0.75
# Word pieces add little to the likeness of two texts, but do add to their vectors' lengths.
_JOINED_LIKENESS = 0.85


@dataclass(frozen=True, eq=False)
class Joined(Embedder):
    """For a file in one language, whose own terms the multilingual model knows only roughly."""

    meaning: Embedder
    pieces: Embedder

    @property
    def description(self) -> str:
        return f"{self.meaning.description}, joined with {self.pieces.description}"

    @property
    def likeness(self) -> Likeness | None:
        own = self.meaning.likeness
        return own and Likeness(*(_JOINED_LIKENESS * similarity for similarity in own))

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        meanings = self.meaning.embed(texts, progress)
        return unit_rows(np.hstack([meanings, _PIECES_WEIGHT * self.pieces.embed(texts)]))

    def embed_query(self, query: str) -> Matrix:
        parts = self.meaning.embed_query(query), _PIECES_WEIGHT * self.pieces.embed([query])
        return unit_rows(np.hstack(parts))

    def unreadable(self, texts: Sequence[str]) -> Floats:
        return self.meaning.unreadable(texts)

    def state(self) -> State:
        return _state_of("joined", meaning=self.meaning, pieces=self.pieces)


@dataclass(frozen=True, eq=False)
class ByScript(Embedder):
    """For a file in which only some texts are in Latin letters: each kind gets its own columns."""

    latin: Embedder
    other: Embedder

    @property
    def description(self) -> str:
        return f"{self.latin.description}, and for other scripts {self.other.description}"

    @property
    def likeness(self) -> Likeness | None:
        return self.latin.likeness

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        latin, other = _by_script(texts)
        return np.hstack([self.latin.embed(latin, progress), self.other.embed(other, progress)])

    def embed_quickly(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        latin, other = _by_script(texts)
        return np.hstack([self.latin.embed_quickly(latin, progress), self.other.embed(other)])

    def unreadable(self, texts: Sequence[str]) -> Floats:
        latin, other = _by_script(texts)
        return self.latin.unreadable(latin) + self.other.unreadable(other)

    def state(self) -> State:
        return _state_of("by_script", latin=self.latin, other=self.other)


def _by_script(texts: Sequence[str]) -> tuple[list[str], list[str]]:
    latin = [text if is_latin(text) else "" for text in texts]
    return latin, ["" if kept else text for text, kept in zip(texts, latin, strict=True)]


def _state_of(method: str, **parts: Embedder) -> State:
    facts: dict[str, Any] = {"method": method}
    arrays: dict[str, Array] = {}
    for part, embedder in parts.items():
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
        case "joined":
            return Joined(part("meaning"), part("pieces"))
        case "learnt":
            return Estimated.restore(facts, arrays)
        case "guided":
            return Guided.restore(facts, arrays)
        case "token_vectors":
            return TokenVectors.restore(facts, arrays)
    return SentenceModel.restore(facts)
