"""The Diabetes tab: a table of patients in; an honest evaluation and a risk model out."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QPushButton,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from blanket_desktop.diabetes.settings import DiabetesSettings
from blanket_desktop.errors import BlanketError
from blanket_desktop.locations import resource
from blanket_desktop.origin import Origin
from blanket_desktop.settings import AUTO

from ..inputs.picker import TablePicker
from ..inputs.wording import for_the_window
from ..shell.exporting import Exporter
from ..shell.tab import PROJECT_SUFFIX, CheckStep, Tab
from ..widgets import dialogs
from ..widgets.empty_state import EmptyState
from ..widgets.run_bar import RunBar
from ..widgets.sections import Section, side_panel
from ..widgets.settings_form import SettingsForm
from ..workers.process import Worker
from ..workers.task import Task
from .exports import analysis_to_export
from .outcome_form import OutcomeForm
from .pages import Pages
from .session import Basis, Session

if TYPE_CHECKING:
    from blanket_desktop.data.roles import Roles
    from blanket_desktop.diabetes.analysis import Analysis
    from blanket_desktop.diabetes.risk.model import RiskModel

    from .jobs import Prepared

# Named as text, so that the window does not import the engine before it has data.
_JOBS = f"{__package__}.jobs"


class DiabetesTab(Tab):
    """It starts the jobs, and hands their answers and the user's choices to the session."""

    def __init__(self) -> None:
        super().__init__()
        self.session = Session()
        self._saving = self.session.work
        self._worker = Worker(self, preload=(_JOBS, "sklearn.tree", "sklearn.svm"))
        self._task, self._model_task = Task(self), Task(self)
        self.picker = TablePicker()
        self.outcome_form = OutcomeForm()
        self.form = SettingsForm(DiabetesSettings)
        self.run_bar = RunBar(self._worker)
        self.pages = Pages(self.session)
        self.exports = Exporter(
            self, "Analysis", lambda: analysis_to_export(self, self.session, self.pages)
        )
        self.welcome = EmptyState(
            "Test diabetes prediction honestly",
            "Open a table with one row per patient and a column for the diagnosis. You get the "
            "accuracy to expect on new patients, a risk for each patient, and a report. Nothing "
            "leaves this computer.",
            [
                ("Open the Pima example", self.open_example),
                ("Open your table…", self.picker.browse),
                ("Open a risk model…", self._choose_model),
            ],
        )
        self._views = QStackedWidget()
        self._lay_out()

        self.session.subscribe(self._refresh)
        self.picker.may_replace = self.confirm_discard
        self.picker.loaded.connect(self._take_table)
        self.picker.file_used.connect(self.file_used)
        self.outcome_form.roles_chosen.connect(self._correct_roles)
        self.run_bar.run_requested.connect(self.run)
        self.form.changed.connect(lambda: self.session.choose_settings(self.form.settings()))
        self.pages.status.run_requested.connect(self.run)
        self.pages.status.revert_requested.connect(self._revert)
        self._worker.busy_changed.connect(self._refresh)
        self.pages.page_built.connect(self._connect_page)
        self._task.busy_changed.connect(self._refresh)
        self.picker.busy_changed.connect(self._refresh)
        self._refresh()

    @property
    def analysis(self) -> "Analysis | None":
        return self.session.analysis

    def input_paths(self) -> list[Path]:
        scored = self.pages.built["file"].picker.inputs if "file" in self.pages.built else ()
        opened = self.session.opened
        return [*self.picker.inputs, *scored, *([opened.path] if opened else [])]

    def origins(self) -> tuple[Origin, ...]:
        return self.session.prepared.table.origins if self.session.prepared else ()

    def open_file(self, path: Path) -> None:
        self.banner.clear()
        if path.suffix.lower() == PROJECT_SUFFIX:
            # Asked before reading, since the answer may be to save into this very file.
            if self.confirm_discard():
                self._start("reopen", path, then=lambda saved: self._take_project(path, *saved))
        elif path.suffix.lower() == ".json":
            self._model_task.start(
                "blanket_desktop.storage.model:load_risk_model",
                path,
                on_done=partial(self._take_model, path),
                on_failed=self._show_problem,
            )
        else:
            self.picker.open(path)

    def open_example(self) -> None:
        self.open_file(resource("samples", "pima_diabetes.arff"))

    def paste_table(self) -> None:
        self.picker.paste()

    def can_run(self) -> bool:
        is_reading = self.picker.busy or self._task.busy
        return bool(self.session.prepared and self.session.prepared.cohort) and not is_reading

    def run(self) -> None:
        if (
            (prepared := self.session.prepared)
            and self.can_run()
            and self.confirm_inputs(self.origins())
        ):
            self.banner.clear()
            basis = Basis(prepared, self.session.settings)
            self._worker.start(
                f"{_JOBS}:run",
                prepared.cohort,
                basis.settings,
                on_partial=partial(self._take_analysis, basis),
                on_done=self.session.take_extras,
                on_failed=self._show_problem,
            )

    def can_save(self) -> bool:
        return self.session.current is not None

    def is_modified(self) -> bool:
        return self.session.is_modified

    def confirm_discard(self) -> bool:
        if not self.is_modified():
            return True
        if self.can_save():
            question, buttons = "Save this analysis first?", ["Save", "Discard", "Cancel"]
            detail = "The results and choices that you have not saved will be lost otherwise."
        else:
            question, buttons = "Discard your changes?", ["Cancel", "Discard"]
            detail = "They can be saved only with up-to-date results. To keep them, run, then save."
        answer = dialogs.ask(self, question, detail, buttons)
        return self.save() if answer == "Save" else answer == "Discard"

    def project_writer(self) -> Callable[[Path], object]:
        from blanket_desktop.storage.analysis import save_diabetes_analysis

        analysis, self._saving = self.session.current, self.session.work
        assert analysis is not None
        return partial(save_diabetes_analysis, analysis)

    def mark_saved(self) -> None:
        self.session.mark_saved(self._saving)

    def suggested_name(self) -> str:
        prepared = self.session.prepared
        return Path(prepared.table.source).stem if prepared else "patients"

    def export_actions(self) -> list[QAction]:
        return list(self.exports.actions.values())

    def self_check(self) -> Iterator[CheckStep]:
        self.open_example()
        yield self.can_run
        self.run()
        yield lambda: not self.is_running()
        if self.analysis is None or not self.analysis.comparison:
            raise BlanketError(self.banner.text() or "The Pima example gave no result.")
        honest, paper, _ = (tile.figure.text() for tile in self.pages.open_page("results").tiles)
        yield f"Pima: {honest} on all patients, {paper} under the paper's protocol"
        scatter = self.pages.open_page("filters").scatter
        yield lambda: scatter.isVisible() and scatter.layers
        yield f"Pima: the scatter and {len(self.pages.open_page('risk').charts)} curves are drawn"
        form = self.pages.open_page("patient")
        form.choose_two_hour_glucose()
        form.fields["plas"].setText("150")
        yield lambda: form.figure.text().endswith("%")
        yield f"Pima: a two-hour glucose of 150 mg/dL gives a risk of {form.figure.text()}"

    def _lay_out(self) -> None:
        data, settings = Section("Patients"), Section("Settings")
        data.body.addWidget(self.picker)
        settings.body.addWidget(self.form)
        self._export_button = QPushButton("Export")
        menu = QMenu(self._export_button)
        menu.addActions(self.export_actions())
        self._export_button.setMenu(menu)
        self.pages.setCornerWidget(self._export_button)
        self._views.addWidget(self.welcome)
        self._views.addWidget(self.pages)
        column = QVBoxLayout(right := QWidget())
        column.setContentsMargins(0, 4, 6, 0)
        column.addWidget(self.banner)
        column.addWidget(self._views, 1)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.setObjectName("columns")
        splitter.addWidget(side_panel(data, self.outcome_form, settings, footer=self.run_bar))
        splitter.addWidget(right)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([310, 1050])
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(splitter)

    def _connect_page(self, name: str) -> None:
        page = self.pages.built[name]
        if name == "check":
            page.roles_chosen.connect(self._correct_roles)
        elif name == "risk":
            page.threshold_chosen.connect(self._set_threshold)
        elif name == "file":
            page.export_requested.connect(
                lambda: self.exports.offer("Scoring", page.scoring, page.scoring.table.origins)
            )

    def _start(self, job: str, *arguments: object, then: Callable[..., object]) -> None:
        def fail(message: str) -> None:
            if prepared := self.session.prepared:
                self._take_prepared(prepared)  # Drops a choice of roles that never took effect.
            self._show_problem(message)

        self._task.start(f"{_JOBS}:{job}", *arguments, on_done=then, on_failed=fail)

    def _show_problem(self, message: str) -> None:
        self.banner.show_error(for_the_window(message))

    def _refresh(self) -> None:
        session = self.session
        is_empty = session.prepared is None and session.opened is None
        self._views.setCurrentWidget(self.welcome if is_empty else self.pages)
        self.outcome_form.setVisible(session.prepared is not None)
        self.run_bar.set_can_run(self.can_run())
        self.pages.status.run_button.setEnabled(self.run_bar.run_button.isEnabled())
        self._export_button.setEnabled(self.can_save())
        for action in self.export_actions():
            action.setEnabled(self.session.current is not None)
        if session.analysis and session.settings.threshold == AUTO:
            # Unticking Auto takes effect at once, so it starts from the threshold in force.
            with QSignalBlocker(editor := self.form.editor("threshold")):
                editor.set_value(session.analysis.model.threshold)
                editor.set_value(AUTO)
        self.changed.emit()

    def _choose_model(self) -> None:
        if path := dialogs.choose_file(self, "Open a risk model", "Risk models (*.json)"):
            self.open_file(path)

    def _take_table(self, table: object) -> None:
        def take(prepared: "Prepared") -> None:
            settings = self.session.settings
            if self.session.prepared:
                # These two describe the last table, and would mislead about this one.
                settings = replace(settings, population="", threshold=AUTO)
            self._open(None, Basis(prepared, settings), None)

        self._start("prepare", table, then=take)

    def _take_project(self, path: Path, prepared: "Prepared", analysis: "Analysis") -> None:
        self.picker.show_table(prepared.table)
        self._open(path, Basis(prepared, analysis.settings), analysis)
        self.file_used.emit(path)

    def _open(self, path: Path | None, basis: Basis, analysis: "Analysis | None") -> None:
        self._worker.cancel()
        self.project_path = path
        with QSignalBlocker(self.form):
            self.form.set_settings(basis.settings)
            self._show_prepared(basis.prepared)
        # The form rounds numbers and orders names, which must not count as a change.
        self.session.open(replace(basis, settings=self.form.settings()), analysis)
        self.pages.open_page("results" if analysis else "check")

    def _correct_roles(self, roles: "Roles") -> None:
        prepared = self.session.prepared
        # The picker is ahead of the session while a new table is being prepared.
        if prepared and prepared.table is self.picker.table and roles != self.session.roles:
            self._start("prepare", prepared.table, roles, then=self._take_prepared)
            self.session.choose_roles(roles)

    def _take_prepared(self, prepared: "Prepared") -> None:
        self._show_prepared(prepared)
        self.session.take_prepared(prepared)

    def _show_prepared(self, prepared: "Prepared") -> None:
        self.outcome_form.show_data(prepared)
        if prepared.cohort:
            self.form.offer_names("attributes", [each.name for each in prepared.cohort.predictors])
        self.banner.clear()
        if prepared.problem:
            self._show_problem(prepared.problem)

    def _revert(self) -> None:
        if (basis := self.session.basis) and basis.prepared.table is self.picker.table:
            self._task.cancel()
            self._take_prepared(basis.prepared)
            self.form.set_settings(basis.settings)

    def _take_model(self, path: Path, model: "RiskModel") -> None:
        self.session.open_model(path, model)
        if self.pages.current_name != "file":
            self.pages.open_page("patient")
        self.file_used.emit(path)

    def _take_analysis(self, basis: Basis, analysis: "Analysis") -> None:
        self.session.take_analysis(basis, analysis)
        if self.pages.current_name == "check" and not self.session.is_stale:
            self.pages.open_page("results")

    def _set_threshold(self, threshold: float) -> None:
        self.form.set_settings(replace(self.session.settings, threshold=threshold))
