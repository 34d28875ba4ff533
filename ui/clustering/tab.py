"""The Clustering tab: data and settings on the left, and the views of the result on the right."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.errors import BlanketError
from blanket_desktop.locations import resource
from blanket_desktop.origin import Origin
from blanket_desktop.storage.recovery import Abandoned, Recovery

from ..inputs.picker import DATA_FILTERS, DataPicker
from ..shell.tab import PROJECT_SUFFIX, CheckStep, Tab
from ..widgets import dialogs
from ..widgets.run_bar import RunBar
from ..widgets.sections import Section, side_panel
from ..widgets.settings_form import SettingsForm
from ..workers.process import Worker
from ..workers.task import Task
from ..workers.waiting import wait_for
from .parts.layouts import column, split
from .start_page import StartPage

if TYPE_CHECKING:
    from blanket_desktop.clustering.edit.history import History
    from blanket_desktop.clustering.items.dataset import Dataset
    from blanket_desktop.clustering.result import Clustering

    from ..shell.exporting import Exporter
    from .runs import Runs
    from .workspace import Workspace

_EXAMPLE = resource("samples", "icd9_diagnoses.csv")
# The example is clustered as in the paper: as many clusters as ICD-9 has chapters.
_EXAMPLE_SETTINGS = ClusterSettings(clusters=19)
_REGROUPED = (
    "The colours and scores now use the new groups. The clusters and your corrections are kept."
)


def _import_ahead() -> None:
    """The slowest imports of the views that touch no Qt, and so are safe in a thread."""
    for module in ("numpy.ma", f"{__package__}.jobs", "OpenGL.GL"):
        import_module(module)


class ClusteringTab(Tab):
    """`workspace`, `runs` and `exports` exist once there is data: they would slow the start."""

    workspace: "Workspace"
    runs: "Runs"
    exports: "Exporter"
    _recovery_failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._has_views = self._has_result = self._has_example = False
        self._being_saved: History | None = None
        self._read_paths: set[Path] = set()
        self.recovery = Recovery(self._recovery_failed.emit)
        self.worker = Worker(self, preload=(f"{__package__}.jobs",))
        self.picker = DataPicker()
        self.form = SettingsForm(ClusterSettings)
        self.run_bar = RunBar(self.worker)
        self.start_page = StartPage(self.open_example, self.picker.browse, self.compare)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._lay_out()

        self._recovery_failed.connect(self.banner.show_error)
        self.run_bar.run_requested.connect(self.run)
        self.picker.loaded.connect(self._take_dataset)
        self.picker.file_used.connect(self.file_used)
        self.picker.busy_changed.connect(self.changed)
        # The views take a moment to build, which passes unnoticed while the first file is read.
        self.picker.busy_changed.connect(self._build_views, Qt.ConnectionType.QueuedConnection)
        Task(self).start(_import_ahead)
        self.changed.connect(lambda: self.run_bar.set_can_run(self.can_run()))
        self.run_bar.set_can_run(False)

    def _lay_out(self) -> None:
        data, settings = Section("Data"), Section("Settings")
        data.body.addWidget(self.picker)
        settings.body.addWidget(self.form)
        right = QWidget()
        right.setLayout(column(self.banner, (self._pages, 1)))
        sides = split("sides", {side_panel(data, settings, footer=self.run_bar): 20, right: 80})
        sides.setStretchFactor(1, 1)
        sides.setSizes([290, 1000])
        self.setLayout(column(sides))

    def open_file(self, path: Path) -> None:
        """New data leaves the result in the views until Run, so only a project needs asking."""
        if path.suffix.lower() != PROJECT_SUFFIX:
            self.picker.open(path)
            return
        from blanket_desktop.storage.project import open_project

        if self._reopen(partial(open_project, path), saved=True):
            self.file_used.emit(path)

    def open_example(self) -> None:
        self.form.set_settings(_EXAMPLE_SETTINGS)
        self._has_example = True
        self.picker.open(_EXAMPLE, groups=resource("samples", "icd9_chapters.csv"))

    def paste_table(self) -> None:
        self.picker.paste()

    def restore(self, abandoned: Abandoned) -> None:
        if self._reopen(abandoned.open, saved=False):
            wait_for(self, "Restoring your corrections…", self.recovery.flush)
            abandoned.discard()

    def can_run(self) -> bool:
        return self.picker.dataset is not None and not self.picker.busy

    def run(self) -> None:
        if (dataset := self._dataset_to_run()) is None:
            return
        if self._needs_only_groups(dataset):
            self.banner.show_notice(_REGROUPED)
        elif self.confirm_discard():
            self.runs.cluster(dataset, self.form.settings())
            self.changed.emit()

    def compare(self) -> None:
        dataset = self._dataset_to_run()
        if dataset is not None and (self.runs.shows(dataset) or self.confirm_discard()):
            self.runs.compare(dataset, self.form.settings())
            self.changed.emit()

    def assign_new_items(self) -> None:
        if path := dialogs.choose_file(self, "Choose the new items", DATA_FILTERS):
            self.banner.clear()
            self._read_paths.add(path)
            self.runs.assign(path)

    def can_save(self) -> bool:
        return self._has_result

    can_search = can_save

    def is_modified(self) -> bool:
        return self._has_result and self.workspace.session.history.modified

    def input_paths(self) -> list[Path]:
        """Every file that was read in this window; no output may take the place of one."""
        word_vectors = self.form.settings().word_vectors
        return [*self._read_paths, *([Path(word_vectors)] if word_vectors else [])]

    def origins(self) -> tuple[Origin, ...]:
        return self.workspace.session.result.dataset.origins if self._has_result else ()

    def project_writer(self) -> Callable[[Path], object]:
        from blanket_desktop.storage.project import save_project

        history = self._being_saved = self.workspace.session.history
        return partial(save_project, history.current)

    def mark_saved(self) -> None:
        saved, self._being_saved = self._being_saved, None
        if saved is self.workspace.session.history:
            saved.mark_saved()
        else:  # A run ended during the save, and its result must not inherit the file.
            self.project_path = None
        self.recovery.clear()

    def discard_edits(self) -> None:
        self.recovery.clear()

    def suggested_name(self) -> str:
        return Path(self.workspace.session.result.dataset.source).stem

    def export_actions(self) -> list[QAction]:
        return self.workspace.export_menu.actions() if self._has_result else []

    def edit_actions(self) -> list[QAction]:
        return self.workspace.corrections.menu.actions() if self._has_result else []

    def undo_label(self) -> str | None:
        return self.workspace.session.history.undo_label or None if self._can_step() else None

    def redo_label(self) -> str | None:
        return self.workspace.session.history.redo_label or None if self._can_step() else None

    def undo(self) -> None:
        self.workspace.session.undo()

    def redo(self) -> None:
        self.workspace.session.redo()

    def focus_search(self) -> None:
        self.workspace.focus_search()

    def assets_changed(self) -> None:
        if self._has_views and not self.workspace.treemap.view.has_foamtree:
            self.workspace.treemap.view.load_page()

    def self_check(self) -> Iterator[CheckStep]:
        from .self_check import check_example

        return check_example(self)

    def _can_step(self) -> bool:
        return self._has_result and not self.workspace.corrections.locked

    def _dataset_to_run(self) -> "Dataset | None":
        if not self.can_run() or self.worker.busy:
            return None
        self.banner.clear()
        dataset = self.picker.dataset
        return dataset if dataset is not None and self.confirm_inputs(dataset.origins) else None

    def _needs_only_groups(self, dataset: "Dataset") -> bool:
        """Run after a change of groups would only make the same tree, without its edits."""
        if not self._has_result or self.form.settings() != self.workspace.session.result.settings:
            return False
        if self.runs.regroup(dataset, has_file=bool(self.project_file)):
            return True
        result = self.workspace.session.result
        is_regrouped = bool(result.edits) and result.edits[-1].action == "regroup"
        return is_regrouped and result.dataset.keys is dataset.keys

    def _build_views(self) -> None:
        if self._has_views:
            return
        from .exports import connect_exports
        from .runs import Runs
        from .session import Change
        from .workspace import Workspace

        workspace = self.workspace = Workspace()
        self._pages.addWidget(workspace)
        self.runs, self.exports = Runs(self.worker, workspace), connect_exports(self, workspace)
        self._has_views = True
        workspace.warm_up()
        workspace.failed.connect(self.banner.show_error)
        workspace.session.subscribe(Change.TREE, lambda _: self._follow_edit())
        workspace.compare.requested.connect(self.compare)
        workspace.compare.chosen.connect(self._open_contender)
        workspace.new_items.file_requested.connect(self.assign_new_items)
        self.runs.failed.connect(self.banner.show_error)
        self.runs.finished.connect(self._show_new)

    def _take_dataset(self, dataset: "Dataset") -> None:
        self._read_paths.update(self.picker.inputs)
        self._offer_settings_for(dataset)
        if self._has_example and self.picker.path != _EXAMPLE:
            self._has_example = False
            if self.form.settings() == _EXAMPLE_SETTINGS:
                self.form.set_settings(ClusterSettings())
        if self._has_result and self.runs.regroup(dataset, has_file=bool(self.project_file)):
            self.banner.show_notice(_REGROUPED)
        elif self._has_result:
            self.banner.show_notice("The views still show the last result. Run to replace it.")
        else:
            self.start_page.show_dataset(dataset)
        self._build_views()
        self.changed.emit()

    def _offer_settings_for(self, dataset: "Dataset") -> None:
        for name in ("embedding", "word_vectors"):
            self.form.set_field_visible(name, dataset.kind == "texts")
        self.form.set_field_visible("naming", bool(dataset.group_names))

    def _reopen(self, read: Callable[[], "Clustering"], saved: bool) -> bool:
        if not self.confirm_discard():
            return False
        try:
            result = wait_for(self, "Opening the project…", read)
        except BlanketError as error:
            self.banner.show_error(str(error))
            return False
        self.cancel()
        self._build_views()
        self.picker.show_dataset(result.dataset)
        self._offer_settings_for(result.dataset)
        self.form.set_settings(result.settings)
        self.banner.clear()
        project = next(
            (each for each in result.dataset.origins if each.path and not each.digest), None
        )
        self._show(result, project, saved)
        return True

    def _open_contender(self, result: "Clustering") -> None:
        if not self.workspace.corrections.locked and self.confirm_discard():
            self.form.set_settings(result.settings)
            self._show(result, None, saved=False)

    def _show_new(self, result: "Clustering") -> None:
        if notices := result.embedding.notices:
            self.banner.show_notice("\n".join(notices))
        self._show(result, None, saved=False)

    def _show(self, result: "Clustering", project: Origin | None, saved: bool) -> None:
        """A new result has no file, so that Save cannot put it in the place of a corrected one."""
        self.recovery.clear()
        self.project_file, self._has_result = project, True
        self.runs.show(result, saved=saved)
        self._pages.setCurrentWidget(self.workspace)
        self.start_page.forget_dataset()

    def _follow_edit(self) -> None:
        if self.banner.has_error:
            self.banner.clear()
        if self.is_modified():
            self.recovery.keep(self.workspace.session.result, self.project_file)
        else:
            self.recovery.clear()
        self.changed.emit()
