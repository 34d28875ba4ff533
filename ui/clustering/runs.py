"""Starts the long jobs, and brings what they yield into the views."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from blanket_desktop.clustering.build.compare import Comparison
from blanket_desktop.clustering.describe.explore import keywords
from blanket_desktop.clustering.edit.assign import Assignment
from blanket_desktop.clustering.edit.edits import regroup
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.clustering.tree import ROOT

from ..workers.process import Worker
from ..workers.task import Task
from . import jobs
from .known import Known, differs_only_in_groups, same_items
from .panels.assign_panel import Placed
from .session import Selection
from .workspace import Workspace


class Runs(QObject):
    """Until a job has something to show, the previous result stays as it is."""

    failed = Signal(str)
    finished = Signal(object)
    """A new result is ready to take the place of the one in the views."""

    def __init__(self, worker: Worker, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._worker, self._workspace, self._session = worker, workspace, workspace.session
        self._known: Known | None = None
        self._warming = Task(self)
        worker.busy_changed.connect(self._follow_worker)
        workspace.map.map_requested.connect(self.draw_map)
        workspace.new_items.again_requested.connect(self.assign)
        self._follow_worker(worker.busy)

    def shows(self, dataset: Dataset) -> bool:
        return self._session.has_result and same_items(self._session.result.dataset, dataset)

    def cluster(self, dataset: Dataset, settings: ClusterSettings) -> None:
        self._start(jobs.cluster, dataset, settings, self._known_of(dataset))
        self._workspace.corrections.lock(True)

    def regroup(self, dataset: Dataset, *, has_file: bool) -> bool:
        """If only the groups have changed, give them to the result in the views, and say so."""
        session, workspace = self._session, self._workspace
        result = session.result
        if workspace.corrections.locked or not differs_only_in_groups(result.dataset, dataset):
            return False
        if (regrouped := regroup(result, dataset)) is result:
            return False
        workspace.compare.show_comparison(None)
        if result.edits or has_file or session.history.can_redo:
            session.select(Selection())
            session.apply(regrouped)
            session.tell(regrouped.edits[-1].done)
        else:  # With no work in it, the result gains nothing that must be saved.
            self.show(replace(regrouped, edits=()))
        return True

    def compare(self, dataset: Dataset, settings: ClusterSettings) -> None:
        """The best result goes into the views only if they do not show these items already."""
        self._start(jobs.compare, dataset, settings, self._known_of(dataset))
        self._workspace.corrections.lock(not self.shows(dataset))

    def assign(self, path: Path) -> None:
        result, panel = self._session.result, self._workspace.new_items

        def show(assignment: Assignment) -> None:
            panel.show_placed(Placed(path, result, assignment))
            self._workspace.panels.setCurrentWidget(panel)

        if not self._worker.busy:
            self._worker.start(
                jobs.assign_file, result, path, on_done=show, on_failed=self.failed.emit
            )

    def show(self, result: Clustering, *, saved: bool = False) -> None:
        """Put a result into the views, with whatever is known of its map."""
        known = self._known_for(result)
        if result.positions is None:
            result = replace(result, positions=known.positions)
        comparison = self._workspace.compare.comparison
        if comparison and comparison.best.dataset.groups is not result.dataset.groups:
            self._workspace.compare.show_comparison(None)
        self._session.open(result, known.outline, saved=saved)
        # The first edit would otherwise wait for the index of words that names are made from.
        self._warming.start(keywords, result, ROOT)
        self.draw_map()

    def draw_map(self) -> None:
        result = self._session.result
        if result.positions is None and not self._worker.busy:
            self._start(jobs.draw_map, self._known_for(result), result.settings.seed)

    def _known_of(self, dataset: Dataset) -> Known | None:
        return self._known if self._known and same_items(self._known.dataset, dataset) else None

    def _known_for(self, result: Clustering) -> Known:
        if self._known is None or not self._known.fits(result.embedding):
            self._known = Known(result.dataset, result.embedding, positions=result.positions)
        return self._known

    def _start(self, job: Callable[..., object], *arguments: object) -> None:
        self._worker.start(job, *arguments, on_partial=self._take, on_failed=self.failed.emit)

    def _take(self, ready: Known | Clustering | Comparison) -> None:
        session, workspace = self._session, self._workspace
        if isinstance(ready, Known):
            self._known = ready
            if session.has_result and ready.fits(session.result.embedding):
                session.add_places(ready.outline, ready.positions)
            return
        if workspace.corrections.locked:
            workspace.corrections.lock(False)
            self.finished.emit(ready.best if isinstance(ready, Comparison) else ready)
        if isinstance(ready, Comparison):
            workspace.compare.show_comparison(ready)
            workspace.panels.setCurrentWidget(workspace.compare)

    def _follow_worker(self, busy: bool) -> None:
        workspace = self._workspace
        workspace.corrections.lock(workspace.corrections.locked and busy)
        workspace.map.set_working(busy)
        for button in (*workspace.compare.job_buttons, *workspace.new_items.job_buttons):
            button.setEnabled(not busy)
