"""Undo and redo: results are frozen values, so a history is a list of them."""

from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar


class _Labelled(Protocol):
    @property
    def label(self) -> str: ...


class _Edited(Protocol):
    @property
    def edits(self) -> Sequence[_Labelled]: ...


T = TypeVar("T", bound=_Edited)


class Steps(Generic[T]):
    """The results before and after each edit, of which one is `current`."""

    def __init__(self, result: T, saved: bool = False) -> None:
        self._steps = [result]
        self._at = 0
        # A fresh run has no edits to lose; a recovered one has.
        self._saved_at = 0 if saved or not result.edits else None

    @property
    def current(self) -> T:
        return self._steps[self._at]

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at + 1 < len(self._steps)

    @property
    def undo_label(self) -> str:
        return self.current.edits[-1].label if self.can_undo else ""

    @property
    def redo_label(self) -> str:
        return self._steps[self._at + 1].edits[-1].label if self.can_redo else ""

    @property
    def modified(self) -> bool:
        """Whether closing now would lose an edit."""
        return self._at != self._saved_at

    def mark_saved(self) -> None:
        self._saved_at = self._at

    def push(self, result: T) -> T:
        """Make an edit of `current` the current result; one that changed nothing is no step."""
        if result.edits == self.current.edits:
            return self.current
        if self._saved_at is not None and self._saved_at > self._at:
            self._saved_at = None
        self._at += 1
        self._steps[self._at :] = [result]
        return result

    def undo(self) -> T:
        self._at -= self.can_undo
        return self.current

    def redo(self) -> T:
        self._at += self.can_redo
        return self.current
