"""Undo and redo for a tree, whose scores and map arrive after its edits."""

from dataclasses import replace

from ...arrays import Matrix
from ...history import Steps
from ..ranking import Ranking
from ..result import Clustering
from .edits import is_same_grouping

_STEPS_WITH_SCORES = 8


class History(Steps[Clustering]):
    def push(self, result: Clustering) -> Clustering:
        if result.positions is None and self.current.positions is not None:
            result = result.completed(positions=self.current.positions)
        result = super().push(result)
        if (old := self._at - _STEPS_WITH_SCORES) > 0:
            # Scores and a tree's cached arrays take most of a step's memory, and can be made again.
            step = self._steps[old]
            self._steps[old] = replace(step, tree=replace(step.tree), scores=None)
        return result

    def add_scores(self, scored: Clustering) -> None:
        """Take the scores, unless an edit has changed what they measure in the meantime."""
        if is_same_grouping(scored, self.current):
            self._steps[self._at] = self.current.completed(scores=scored.scores)

    def add_ranking(self, ranking: Ranking | None) -> None:
        """It holds for every step that has today's groups."""
        groups = self.current.dataset.group_names
        self._steps = [
            step.completed(ranking=ranking) if step.dataset.group_names == groups else step
            for step in self._steps
        ]

    def add_positions(self, positions: Matrix) -> None:
        """No edit moves a point, so the map serves every step."""
        self._steps = [step.completed(positions=positions) for step in self._steps]
