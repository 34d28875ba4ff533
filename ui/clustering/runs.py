"""Starts the long jobs, and brings what they yield into the views."""

import ctypes
import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from blanket_desktop.clustering.build.compare import Comparison
from blanket_desktop.clustering.describe.explore import keywords
from blanket_desktop.clustering.edit.assign import Assignment, assign
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.clustering.tree import ROOT

from ..widgets.run_bar import progress_of
from ..workers.process import Worker
from ..workers.task import Task
from . import jobs
from .known import Known
from .panels.assign_panel import Placed
from .session import Change
from .workspace import Workspace

_PAINTING_MILLISECONDS = 800


def _make_room(shown: Clustering) -> None:
    """The child is about to need as much memory as the window has."""
    shown.embedding.free_points()
    if sys.platform == "linux":  # Its allocator keeps what edits have freed.
        ctypes.CDLL(None).malloc_trim(0)


class Runs(QObject):
    """Until a job has something to show, the previous result stays as it is."""

    failed = Signal(object)
    finished = Signal(object)
    """A new result is ready to take the place of the one in the views."""

    def __init__(self, worker: Worker, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._worker, self._workspace, self._session = worker, workspace, workspace.session
        self._warming, self._tidying = Task(self), Task(self)
        # The views' first paint should not have to share the GIL with it.
        self._pause = QTimer(self, singleShot=True, interval=_PAINTING_MILLISECONDS)
        self._pause.timeout.connect(self._warm)
        worker.busy_changed.connect(self._follow_worker)
        for panel in (workspace.compare, workspace.new_items):
            panel.column.addWidget(progress_of(worker))
        workspace.map.map_requested.connect(self.draw_map)
        self._session.subscribe(Change.TREE, self._follow_result)
        self._follow_worker(worker.busy)

    def cluster(self, dataset: Dataset, settings: ClusterSettings) -> None:
        self._start(jobs.cluster, dataset, settings, self._session.known_of(dataset))
        self._workspace.corrections.lock(True)

    def compare(self, dataset: Dataset, settings: ClusterSettings) -> None:
        """The best result goes into the views only if they do not show these items already."""
        self._start(jobs.compare, dataset, settings, self._session.known_of(dataset))
        self._workspace.corrections.lock(not self._session.shows(dataset))

    def assign(self, dataset: Dataset | None) -> None:
        result, panel = self._session.result, self._workspace.new_items

        def show(assignment: Assignment) -> None:
            panel.show_placed(Placed(result, assignment))
            self._workspace.panels.setCurrentWidget(panel)

        if dataset and not self._worker.busy:
            self._worker.start(assign, result, dataset, on_done=show, on_failed=self.failed.emit)

    def _follow_result(self, change: Change) -> None:
        result, compare = self._session.result, self._workspace.compare
        is_regrouped = bool(result.edits) and result.edits[-1].action == "regroup"
        ranked = compare.comparison if Change.RESULT in change or is_regrouped else None
        if ranked and ranked.best.dataset.groups is not result.dataset.groups:
            compare.comparison = None
        compare.show_ranking(result.ranking)
        if Change.RESULT in change:
            # The first edit would otherwise wait for the index of words that names are made from.
            self._pause.start()
            self.draw_map()

    def _warm(self) -> None:
        self._workspace.items.warm_up()
        self._warming.start(keywords, self._session.result, ROOT)

    def draw_map(self) -> None:
        result = self._session.result
        if result.positions is None and not self._worker.busy:
            self._start(jobs.draw_map, self._session.known_for(result), result.settings.seed)

    def _start(self, job: Callable[..., object], *arguments: object) -> None:
        if self._session.has_result:
            self._tidying.start(_make_room, self._session.result)
        self._worker.start(job, *arguments, on_partial=self._take, on_failed=self.failed.emit)

    def _take(self, ready: Known | Clustering | Comparison) -> None:
        workspace = self._workspace
        if isinstance(ready, Known):
            self._session.learn(ready)
            return
        if workspace.corrections.locked:
            workspace.corrections.lock(False)
            self.finished.emit(ready.best if isinstance(ready, Comparison) else ready)
        if isinstance(ready, Comparison):
            workspace.compare.comparison = ready
            self._session.history.add_ranking(ready.best.ranking)
            workspace.compare.show_ranking(ready.best.ranking)
            workspace.panels.setCurrentWidget(workspace.compare)

    def _follow_worker(self, busy: bool) -> None:
        workspace = self._workspace
        workspace.corrections.lock(workspace.corrections.locked and busy)
        workspace.map.set_working(busy)
        for button in (*workspace.compare.job_buttons, *workspace.new_items.job_buttons):
            button.setEnabled(not busy)
