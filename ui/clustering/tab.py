"""The Clustering tab: data and settings on the left, and the views of the result on the right."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.errors import BlanketError
from blanket_desktop.locations import resource
from blanket_desktop.origin import Origin
from blanket_desktop.storage.recovery import Abandoned

from ..frame.items_tab import ItemsTab, project_origin, tree_of
from ..frame.tab import PROJECT_SUFFIX, CheckStep
from ..frame.waiting import wait_for
from ..inputs.items import read_items, reading_of
from ..inputs.picker import ItemsPicker
from ..inputs.reading import Reading, Request
from ..widgets.empty_state import EmptyState
from ..widgets.graphics import drawing_modules
from ..widgets.plain import tool_button
from ..widgets.tab_pages import TabPages
from ..workers.turns import Steps, Turns
from .known import ready_to_show
from .session import Change, Session

if TYPE_CHECKING:
    from ..frame.exporting import Exporter
    from .runs import Runs
    from .workspace import Workspace

_PURPOSE = (
    "Open a spreadsheet of texts, measurements or embeddings, or drop it here. Blanket Desktop "
    "sorts its rows into named clusters that you can explore, correct and take back to Excel. "
    "Your data never leaves this computer."
)
_EXAMPLE = resource("samples", "icd9_diagnoses.csv")
_COMMENTS = resource("samples", "made_up_comments.csv")
# The example is clustered as in the paper: as many clusters as ICD-9 has chapters.
_EXAMPLE_SETTINGS = ClusterSettings(clusters=19)
_RESULT, _EARLIER = "Clusters", "Clusters of the last run"
_REGROUPED = (
    "The colours and scores now use the new groups. The clusters and your corrections are kept."
)


class ClusteringTab(ItemsTab):
    """`workspace`, `runs` and `exports` exist once there is data: they would slow the start."""

    workspace: "Workspace"
    runs: "Runs"
    exports: "Exporter"

    def __init__(self) -> None:
        job, preload = f"{read_items.__module__}:read_items", (f"{__package__}.jobs",)
        super().__init__(job, ItemsPicker, preload)
        self.session = Session()
        self.pages = TabPages()
        self.side_button = tool_button("Data and settings", "Show the data and settings", "side")
        self.side_button.setCheckable(True)
        self.side_button.setChecked(True)
        self.side_button.toggled.connect(self.side.setVisible)
        self.pages.setCornerWidget(self.side_button, Qt.Corner.TopLeftCorner)
        self.pages.currentChanged.connect(self._follow_page)
        self.welcome = EmptyState(
            "Find the clusters in your data",
            _PURPOSE,
            [
                ("Open made-up comments", lambda: self.open_file(_COMMENTS)),
                ("Open the ICD-9 example", self.open_example),
                ("Open your own file…", self.picker.browse),
            ],
        )
        self.views.addWidget(self.welcome)
        self.views.addWidget(self.pages)
        self._last_path: Path | None = None
        self._folds_again = False

        self.source.opened.connect(self._take_file)
        self.source.corrected.connect(self._take_items)
        # The views take a moment to build, which passes unnoticed while the first file is read.
        self._building = Turns(self, self._build_views())
        self.source.changed.connect(self._building.begin)
        self.session.subscribe(Change.TREE | Change.REMARKS, lambda _: self._follow_edit())
        self.session.subscribe(Change.RESULT, lambda _: self._forget_new_items())

    def modules_ahead(self) -> list[str]:
        own = (f"{__package__}.{name}" for name in ("workspace", "exports", "runs"))
        return [*drawing_modules(), *own]

    def open_file(self, path: Path) -> None:
        """New data leaves the result in the views until Run, so only a project needs asking."""
        if path.suffix.lower() != PROJECT_SUFFIX:
            self.side_button.setChecked(True)
            self.picker.open(path)
            return
        from blanket_desktop.storage.project import open_project

        if self._reopen(partial(open_project, path), saved=True):
            self.file_used.emit(path)

    def open_example(self) -> None:
        self.form.set_settings(_EXAMPLE_SETTINGS)
        self.source.open(Request(_EXAMPLE, groups=resource("samples", "icd9_chapters.csv")))

    def restore(self, abandoned: Abandoned) -> None:
        if self._reopen(abandoned.open, saved=False):
            wait_for(self, "Restoring your corrections…", self.recovery.flush)
            abandoned.discard()

    def run(self) -> None:
        if (dataset := self._dataset_to_run()) is None:
            return
        self.side_button.setChecked(True)  # Progress and Cancel are there.
        if self._needs_only_groups(dataset):
            self.banner.show_notice(_REGROUPED)
        elif self.confirm_discard():
            self.runs.cluster(dataset, self.form.settings())
            self.changed.emit()

    def compare(self) -> None:
        dataset = self._dataset_to_run()
        if dataset is not None and (self.session.shows(dataset) or self.confirm_discard()):
            if self.session.has_result:  # That page shows the progress, and needs the width.
                self.pages.setCurrentWidget(self.workspace)
                self.workspace.panels.setCurrentWidget(self.workspace.compare)
                self.side_button.setChecked(False)
            self.runs.compare(dataset, self.form.settings())
            self.changed.emit()

    def work(self) -> Clustering | None:
        return self.session.result if self.session.has_result else None

    can_search = ItemsTab.can_save

    def is_modified(self) -> bool:
        return self.session.is_modified

    def project_writer(self) -> Callable[[Path], object]:
        self.session.begin_save()
        return super().project_writer()

    def mark_saved(self) -> None:
        if not self.session.end_save():
            self.project_path = None
        self.recovery.clear()

    def export_actions(self) -> list[QAction]:
        return self.workspace.export_menu.actions() if self.session.has_result else []

    def edit_actions(self) -> list[QAction]:
        return self.workspace.corrections.menu.actions() if self.session.has_result else []

    def undo_label(self) -> str | None:
        return self.session.history.undo_label or None if self._can_step() else None

    def redo_label(self) -> str | None:
        return self.session.history.redo_label or None if self._can_step() else None

    def undo(self) -> None:
        self.session.undo()

    def redo(self) -> None:
        self.session.redo()

    def focus_search(self) -> None:
        self.pages.setCurrentWidget(self.workspace)
        self.workspace.focus_search()

    def assets_changed(self) -> None:
        if self._has_views and not self.workspace.treemap.view.has_foamtree:
            self.workspace.treemap.view.load_page()

    def self_check(self) -> Iterator[CheckStep]:
        from .self_check import check_views

        self.open_example()
        yield self.can_run
        self.run()
        yield lambda: self.can_save() and not self.is_running()
        yield from check_views(self.workspace)

    @property
    def _has_views(self) -> bool:
        return self.pages.count() > 0

    def _can_step(self) -> bool:
        return self.session.has_result and not self.workspace.corrections.locked

    def _dataset_to_run(self) -> Dataset | None:
        if not self.can_run() or self.worker.busy:
            return None
        self.banner.clear()
        dataset: Dataset | None = self.source.result
        return dataset if dataset is not None and self.confirm_inputs(dataset.origins) else None

    def _needs_only_groups(self, dataset: Dataset) -> bool:
        """Run after a change of groups would only make the same tree, without its edits."""
        if not self.session.has_result or self.form.settings() != self.session.result.settings:
            return False
        return self._regroup(dataset) or self.session.was_regrouped_as(dataset)

    def _regroup(self, dataset: Dataset) -> bool:
        return self._can_step() and self.session.regroup(dataset, has_file=bool(self.project_file))

    def _assign(self) -> None:
        self.workspace.panels.setCurrentWidget(self.workspace.new_items)
        self.runs.assign(self.new_items.result)

    def _build_views(self) -> Steps:
        yield from self.modules_ahead()
        from .exports import connect_exports
        from .runs import Runs
        from .workspace import Workspace

        columns = self.columns
        yield None
        columns.setParent(self.pages)
        yield None
        workspace = self.workspace = Workspace(self.session, self.pages)
        yield from workspace.build()
        yield None
        self.pages.addTab(columns, "Columns")
        yield None
        self.pages.addTab(workspace, _RESULT)
        for title, page in workspace.pages.items():
            self.pages.addTab(page, title)
        for place in range(1, self.pages.count()):
            self.pages.setTabEnabled(place, False)
        yield None
        workspace.breakdown.list_requested.connect(lambda: self.pages.setCurrentWidget(workspace))
        compare = tool_button("Compare the algorithms", "Compare the algorithms", "link")
        compare.clicked.connect(self.compare)
        columns.heading.addWidget(compare)
        self.changed.connect(lambda: compare.setEnabled(self.can_run()))
        workspace.corrections.menu.addSeparator()
        self.code_action = workspace.corrections.menu.addAction("&Code Rows with These Clusters")
        self.code_action.triggered.connect(lambda: self.handed_over.emit("coding"))
        self.runs, self.exports = Runs(self.worker, workspace), connect_exports(self, workspace)
        self.pages.setCornerWidget(workspace.corner)
        self._follow_page()
        Turns(self, workspace.warm_up()).begin()
        workspace.failed.connect(self.banner.show_error)
        workspace.compare.requested.connect(self.compare)
        workspace.compare.chosen.connect(self._open_contender)
        workspace.compare.run_requested.connect(self._run_with)
        workspace.new_items.file_requested.connect(self.assign_new_items)
        workspace.new_items.again_requested.connect(self._assign)
        workspace.new_items.columns_requested.connect(lambda: self.new_items_dialog.show())
        self.runs.failed.connect(self.banner.show_error)
        self.runs.finished.connect(self._show_new)

    def _follow_page(self) -> None:
        is_columns = self.pages.currentIndex() == 0
        if corner := self.pages.cornerWidget():
            corner.setVisible(not is_columns)
        if is_columns:
            self._folds_again = not self.side_button.isChecked()
            self.side_button.setChecked(True)
        elif self._folds_again:  # After a mere look at the columns, with nothing to run.
            self._folds_again, dataset = False, self.source.result
            if dataset and self.session.shows(dataset) and not self.worker.busy:
                self.side_button.setChecked(False)

    def _run_with(self, settings: ClusterSettings) -> None:
        self.form.set_settings(settings)
        self.run()

    def _take_file(self, reading: Reading) -> None:
        has_left_example = self._last_path == _EXAMPLE != self.source.path
        if has_left_example and self.form.settings() == _EXAMPLE_SETTINGS:
            self.form.set_settings(ClusterSettings())
        self._last_path = self.source.path
        self._building.finish()
        self._take_items(reading)
        self.workspace.show_items()
        self.views.setCurrentWidget(self.pages)
        self.pages.setCurrentWidget(self.columns)

    def _take_items(self, reading: Reading) -> None:
        if (dataset := reading.result) is not None:
            self._offer_settings_for(dataset)
            if self._regroup(dataset):
                self.banner.show_notice(_REGROUPED)
        self._name_result()

    def _name_result(self) -> None:
        dataset, session = self.source.result, self.session
        is_earlier = session.has_result and not (dataset and session.shows(dataset))
        self.pages.setTabText(1, _EARLIER if is_earlier else _RESULT)

    def _offer_settings_for(self, dataset: Dataset) -> None:
        for name in ("embedding", "word_vectors"):
            self.form.set_field_visible(name, dataset.kind == "texts")
        self.form.set_field_visible("naming", bool(dataset.group_names))

    def _join(self, other: ItemsTab) -> None:
        if tree := tree_of(other.whole()):
            self._reopen(lambda: tree, other.is_saved(), other.project_file)

    def _reopen(
        self, read: Callable[[], Clustering], saved: bool, file: Origin | None = None
    ) -> bool:
        if not self.confirm_discard():
            return False
        self._building.begin()
        try:
            result = wait_for(self, "Opening the project…", lambda: ready_to_show(read()))
        except BlanketError as error:
            self.banner.show_error(error)
            return False
        self.cancel()
        self._building.finish()
        self._last_path = None
        self.source.context = replace(result.dataset, vectors=None, table=None)
        self.source.adopt(reading_of(result.dataset))
        self._offer_settings_for(result.dataset)
        self.form.set_settings(result.settings)
        self.banner.clear()
        self.kept = result
        self._show(result, file or project_origin(result.dataset), saved)
        return True

    def _open_contender(self, result: Clustering) -> None:
        if not self.workspace.corrections.locked and self.confirm_discard():
            self.form.set_settings(result.settings)
            self._show(result, None, saved=False)

    def _show_new(self, result: Clustering) -> None:
        if notices := result.embedding.notices:
            self.banner.show_notice("\n".join(notice.text for notice in notices))
        self._show(result, None, saved=False)

    def _show(self, result: Clustering, project: Origin | None, saved: bool) -> None:
        """A new result has no file, so that Save cannot put it in the place of a corrected one."""
        self.recovery.clear()
        self.project_file = project
        if not self.workspace.isVisible():
            self.side_button.setChecked(False)
        self.session.open(result, saved=saved)
        self._name_result()
        for place in range(1, self.pages.count()):
            self.pages.setTabEnabled(place, True)
        self.pages.setCurrentWidget(self.workspace)
        self.views.setCurrentWidget(self.pages)

    def _follow_edit(self) -> None:
        if self.banner.has_error:
            self.banner.clear()
        if self.is_modified():
            self._keep_for_recovery(self.whole())
        else:
            self.recovery.clear()
        self.changed.emit()
