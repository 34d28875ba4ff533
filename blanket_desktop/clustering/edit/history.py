"""Undo and redo: results are frozen values, so a history is a list of them."""

from dataclasses import replace

from ...arrays import Matrix
from ..result import Clustering
from .edits import is_same_grouping

_STEPS_WITH_SCORES = 8


class History:
    """The results before and after each edit, of which one is `current`."""

    def __init__(self, result: Clustering, saved: bool = False) -> None:
        self._steps = [result]
        self._at = 0
        # A fresh run has no edits to lose; a recovered one has.
        self._saved_at = 0 if saved or not result.edits else None

    @property
    def current(self) -> Clustering:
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

    def push(self, result: Clustering) -> Clustering:
        """Make an edit of `current` the current result; one that changed nothing is no step."""
        if result.edits == self.current.edits:
            return self.current
        if self._saved_at is not None and self._saved_at > self._at:
            self._saved_at = None
        if result.positions is None and self.current.positions is not None:
            result = replace(result, positions=self.current.positions)
        self._at += 1
        self._steps[self._at :] = [result]
        if (old := self._at - _STEPS_WITH_SCORES) > 0:
            # Scores and a tree's cached arrays take most of a step's memory, and can be made again.
            step = self._steps[old]
            self._steps[old] = replace(step, tree=replace(step.tree), scores=None)
        return result

    def undo(self) -> Clustering:
        self._at -= self.can_undo
        return self.current

    def redo(self) -> Clustering:
        self._at += self.can_redo
        return self.current

    def add_scores(self, scored: Clustering) -> None:
        """Take the scores, unless an edit has changed what they measure in the meantime."""
        if is_same_grouping(scored, self.current):
            self._steps[self._at] = replace(self.current, scores=scored.scores)

    def add_positions(self, positions: Matrix) -> None:
        """No edit moves a point, so the map serves every step."""
        self._steps = [replace(step, positions=positions) for step in self._steps]
