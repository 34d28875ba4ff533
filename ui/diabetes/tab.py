"""The Diabetes tab: a table of patients in; an honest evaluation and a risk model out."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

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
from blanket_desktop.settings import AUTO

from ..inputs.picker import TablePicker
from ..inputs.wording import for_the_window
from ..shell.tab import PROJECT_SUFFIX, CheckStep, Tab
from ..widgets import dialogs
from ..widgets.empty_state import EmptyState
from ..widgets.run_bar import RunBar
from ..widgets.sections import Section, side_panel
from ..widgets.settings_form import SettingsForm
from ..workers.process import Worker
from ..workers.task import Task
from .exports import Exports
from .outcome_form import OutcomeForm
from .pages import Pages

if TYPE_CHECKING:
    from blanket_desktop.diabetes.analysis import Analysis
    from blanket_desktop.diabetes.risk import RiskModel
    from blanket_desktop.diabetes.roles import Roles

    from .jobs import Prepared

# Named as text, so that the window does not import the engine before it has data.
_JOBS = f"{__package__}.jobs"


class DiabetesTab(Tab):
    """A model opened from a file answers for new patients until the next analysis arrives."""

    def __init__(self) -> None:
        super().__init__()
        self.prepared: Prepared | None = None
        self.analysis: Analysis | None = None
        self._opened_model: RiskModel | None = None
        self._model_path: Path | None = None
        self._worker = Worker(self, preload=(_JOBS, "sklearn.tree", "sklearn.svm"))
        self._task = Task(self)
        self.picker = TablePicker()
        self.outcome_form = OutcomeForm()
        self.form = SettingsForm(DiabetesSettings)
        self.run_bar = RunBar(self._worker)
        self.pages = Pages()
        self.exports = Exports(self)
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

        self.picker.loaded.connect(self._take_table)
        self.picker.file_used.connect(self.file_used)
        self.outcome_form.roles_chosen.connect(self._correct_roles)
        self.run_bar.run_requested.connect(self.run)
        self.pages.page_built.connect(self._connect_page)
        self._task.busy_changed.connect(self._refresh)
        self.picker.busy_changed.connect(self._refresh)
        self._refresh()

    @property
    def model(self) -> "RiskModel | None":
        return self._opened_model or (self.analysis.model if self.analysis else None)

    def input_paths(self) -> list[Path]:
        scored = self.pages.built["file"].picker.inputs if "file" in self.pages.built else ()
        return [*self.picker.inputs, *scored, *filter(None, [self._model_path])]

    def open_file(self, path: Path) -> None:
        self.banner.clear()
        if path.suffix.lower() == PROJECT_SUFFIX:
            self._start(
                f"{_JOBS}:reopen", path, then=lambda saved: self._take_project(path, *saved)
            )
        elif path.suffix.lower() == ".json":
            load = "blanket_desktop.diabetes.model_file:load_risk_model"
            self._start(load, path, then=lambda model: self._take_model(path, model))
        else:
            self.picker.open(path)

    def open_example(self) -> None:
        self.open_file(resource("samples", "pima_diabetes.arff"))

    def paste_table(self) -> None:
        self.picker.paste()

    def can_run(self) -> bool:
        is_reading = self.picker.busy or self._task.busy
        return bool(self.prepared and self.prepared.cohort) and not is_reading

    def run(self) -> None:
        if self.prepared and self.can_run():
            self.banner.clear()
            self._worker.start(
                f"{_JOBS}:run",
                self.prepared.cohort,
                self.form.settings(),
                on_partial=self._take_analysis,
                on_done=self._take_extras,
                on_failed=self._show_problem,
            )

    def can_save(self) -> bool:
        return self.analysis is not None

    def project_writer(self) -> Callable[[Path], object]:
        from blanket_desktop.outputs.diabetes_project import save_diabetes_analysis

        analysis, inputs = self.analysis, self.input_paths()
        assert analysis is not None
        return lambda path: save_diabetes_analysis(analysis, path, inputs)

    def suggested_name(self) -> str:
        return Path(self.prepared.table.source).stem if self.prepared else "patients"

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
            page.export_requested.connect(self.exports.write_risks)

    def _start(self, job: str, *arguments: object, then: Callable[..., object]) -> None:
        self._task.start(job, *arguments, on_done=then, on_failed=self._show_problem)

    def _show_problem(self, message: str) -> None:
        self.banner.show_error(for_the_window(message))

    def _refresh(self) -> None:
        self.pages.set_subjects(data=self.prepared, analysis=self.analysis, model=self.model)
        self._views.setCurrentWidget(self.pages if self.prepared or self.model else self.welcome)
        self.outcome_form.setVisible(self.prepared is not None)
        self.run_bar.set_can_run(self.can_run())
        self._export_button.setEnabled(self.can_save())
        self.exports.follow()
        self.changed.emit()

    def _choose_model(self) -> None:
        if path := dialogs.choose_file(self, "Open a risk model", "Risk models (*.json)"):
            self.open_file(path)

    def _take_table(self, table: object) -> None:
        def take(prepared: "Prepared") -> None:
            self._worker.cancel()
            self.analysis = self.project_path = None
            # These two describe the last table, and would mislead about this one.
            self.form.set_settings(replace(self.form.settings(), population="", threshold=AUTO))
            self._take_prepared(prepared)
            self.pages.open_page("check")

        self._start(f"{_JOBS}:prepare", table, then=take)

    def _correct_roles(self, roles: "Roles") -> None:
        if self.prepared and roles != self.prepared.roles:
            self._worker.cancel()
            self._start(f"{_JOBS}:prepare", self.prepared.table, roles, then=self._take_prepared)

    def _take_prepared(self, prepared: "Prepared") -> None:
        self.prepared = prepared
        self.outcome_form.show_data(prepared)
        if prepared.cohort:
            self.form.offer_names("attributes", [each.name for each in prepared.cohort.predictors])
        self.banner.clear()
        if prepared.problem:
            self._show_problem(prepared.problem)
        elif self.analysis and self.analysis.cohort is not prepared.cohort:
            self.banner.show_notice("The results are from before this change.", ("Run", self.run))
        self._refresh()

    def _take_project(self, path: Path, prepared: "Prepared", analysis: "Analysis") -> None:
        self._worker.cancel()
        self.picker.show_table(prepared.table)
        self.project_path, self.analysis = path, analysis
        self._take_prepared(prepared)
        self.form.set_settings(analysis.settings)
        self._take_analysis(analysis)
        self.pages.open_page("results")
        self.file_used.emit(path)

    def _take_model(self, path: Path, model: "RiskModel") -> None:
        self._opened_model, self._model_path = model, path
        self._refresh()
        self.pages.open_page("patient")
        self.banner.show_success(f"New patients now get their risk from “{path.name}”.")
        self.file_used.emit(path)

    def _take_analysis(self, analysis: "Analysis") -> None:
        self.analysis, self._opened_model = analysis, None
        self._refresh()
        if self.pages.current_name == "check":
            self.pages.open_page("results")

    def _take_extras(self, finished: "Analysis") -> None:
        # The threshold may have been moved while the extras were being computed.
        if self.analysis:
            self.analysis = replace(
                finished, settings=self.analysis.settings, model=self.analysis.model
            )
            self._refresh()

    def _set_threshold(self, threshold: float) -> None:
        if self.analysis:
            self.analysis = self.analysis.with_threshold(threshold)
            self.form.editor("threshold").set_value(threshold)
            self._refresh()
