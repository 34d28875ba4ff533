"""The Diabetes tab: a table of patients in; an honest evaluation and a risk model out."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton

from blanket_desktop.diabetes.settings import DiabetesSettings
from blanket_desktop.errors import BlanketError
from blanket_desktop.locations import resource
from blanket_desktop.origin import Origin
from blanket_desktop.settings import AUTO

from ..frame.data_tab import DataTab
from ..frame.tab import PROJECT_SUFFIX, CheckStep
from ..inputs.reading import Reading
from ..widgets import dialogs
from ..widgets.empty_state import EmptyState
from ..workers.task import Task
from ..workers.turns import Turns
from .exports import Exports
from .pages import Pages, modules_of_pages
from .session import OPENED, OWN, RECALIBRATED, Basis, Session

if TYPE_CHECKING:
    from blanket_desktop.diabetes.analysis import Analysis
    from blanket_desktop.diabetes.risk.model import RiskModel

# Named as text, so that the window does not import the engine before it has data.
_JOBS = f"{__package__}.jobs"


class DiabetesTab(DataTab):
    """It starts the jobs, and hands their answers and the user's choices to the session."""

    # Beside the risk model's own settings, the filters would seem to remove its patients too.
    inner_settings = ("hardness_filter", "For the paper's pipeline only")

    def __init__(self) -> None:
        super().__init__(
            f"{_JOBS}:read_patients",
            DiabetesSettings,
            "Patients",
            preload=("sklearn.tree", "sklearn.svm"),
        )
        self.session = Session()
        self._saving = self.session.work
        self._task, self._model_task = Task(self), Task(self)
        arguments = {"study": (self.session, self.source), "file": (self.session,)}
        self.pages = Pages(self.session, lambda: self.columns, arguments)
        self.exports = Exports(self, self.session)
        self.welcome = EmptyState(
            "Test diabetes prediction honestly",
            "Open a table of patients with a column for the diagnosis, and click Run. You get a "
            "risk model, how good it is on new patients, a calculator and a report. Nothing "
            "leaves this computer.",
            [
                ("Open the Pima example", self.open_example),
                ("Open your table…", self.picker.browse),
                ("Open a risk model…", self._choose_model),
            ],
        )
        self._export_button = QPushButton("Export")
        self._export_menu = QMenu(self._export_button)
        self._export_button.setMenu(self._export_menu)
        self.pages.setCornerWidget(self._export_button)
        self.views.setContentsMargins(0, 4, 6, 0)
        self.views.addWidget(self.welcome)
        self.views.addWidget(self.pages)

        self.session.subscribe(self._refresh)
        self.source.may_replace = self.confirm_discard
        self.source.opened.connect(self._take_table)
        self.source.changed.connect(self._follow_source)
        self.source.changed.connect(Turns(self, self.pages.build_ahead()).begin)
        self.form.changed.connect(lambda: self.session.choose_settings(self.form.settings()))
        self.pages.status.run_requested.connect(self.run)
        self.pages.status.revert_requested.connect(self._revert)
        self.worker.busy_changed.connect(self._refresh)
        self.pages.page_built.connect(self._connect_page)
        self._task.busy_changed.connect(self._refresh)
        self._refresh()

    @property
    def analysis(self) -> "Analysis | None":
        return self.session.analysis

    def modules_ahead(self) -> list[str]:
        return [_JOBS, *modules_of_pages()]

    def input_paths(self) -> list[Path]:
        opened = (each.path for each in self.session.others.values() if each.path)
        return [*super().input_paths(), *opened]

    def origins(self) -> tuple[Origin, ...]:
        reading = self.session.reading
        return reading.table.origins if reading and reading.table else ()

    def open_file(self, path: Path) -> None:
        self.banner.clear()
        if path.suffix.lower() == PROJECT_SUFFIX:
            # Asked before reading, since the answer may be to save into this very file.
            if self.confirm_discard():
                self._task.start(
                    f"{_JOBS}:reopen",
                    path,
                    on_done=partial(self._take_project, path),
                    on_failed=self.banner.show_error,
                )
        elif path.suffix.lower() == ".json":
            if not self._may_drop_recalibration(OPENED):
                return
            self._model_task.start(
                "blanket_desktop.storage.model:load_risk_model",
                path,
                on_done=partial(self._take_model, path),
                on_failed=self.banner.show_error,
            )
        else:
            self.picker.open(path)

    def open_example(self) -> None:
        self.open_file(resource("samples", "pima_diabetes.arff"))

    def can_run(self) -> bool:
        return super().can_run() and not self._task.busy

    def run(self) -> None:
        if (
            (reading := self.source.reading)
            and self.can_run()
            and self.confirm_inputs(self.origins())
            and self._may_drop_recalibration(OWN)
        ):
            self.banner.clear()
            basis = Basis(reading, self.session.settings)
            self.worker.start(
                f"{_JOBS}:run",
                reading.result.cohort,
                basis.settings,
                on_partial=partial(self._take_analysis, basis),
                on_done=self.session.take_extras,
                on_failed=self.banner.show_error,
            )

    def can_save(self) -> bool:
        return self.session.current is not None

    def is_modified(self) -> bool:
        return self.session.is_modified or self.session.unsaved_model is not None

    def confirm_discard(self) -> bool:
        if not self._may_drop_recalibration(OWN, OPENED):
            return False
        if not self.session.is_modified:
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
        reading = self.session.reading
        return Path(reading.name).stem if reading else "patients"

    def export_actions(self) -> list[QAction]:
        return self.exports.actions()

    def self_check(self) -> Iterator[CheckStep]:
        self.open_example()
        yield self.can_run
        self.run()
        yield lambda: not self.is_running()
        if self.analysis is None or not self.analysis.comparison:
            raise BlanketError(self.banner.text() or "The Pima example gave no result.")
        page = self.pages.open_page("risk")
        yield lambda: all(card.view.laid_out() for card in page.charts)
        yield f"Pima: {page.tiles[0].detail.text().partition(':')[0]}, and its curves are drawn"
        honest, paper, _ = (tile.figure.text() for tile in self.pages.open_page("results").tiles)
        yield f"Pima: {honest} on all patients, {paper} under the paper's protocol"
        scatter = self.pages.open_page("filters").scatter
        yield lambda: scatter.isVisible() and scatter.layers
        yield "Pima: the scatter is drawn"
        form = self.pages.open_page("patient")
        form.choose_two_hour_glucose()
        form.fields["plas"].setText("150")
        yield lambda: form.figure.text().endswith("%")
        yield f"Pima: a two-hour glucose of 150 mg/dL gives a risk of {form.figure.text()}"

    def _may_drop_recalibration(self, *parents: str) -> bool:
        if (other := self.session.unsaved_model) is None or other.parent not in parents:
            return True
        answer = dialogs.ask(
            self,
            "Export the recalibrated model first?",
            "It is no part of the saved analysis, and will be lost otherwise.",
            ["Export", "Discard", "Cancel"],
        )
        if answer == "Export":
            self.session.use(RECALIBRATED)
            self.exports.other.actions["model"].trigger()
        return answer == "Discard" or self.session.unsaved_model is None

    def _connect_page(self, name: str) -> None:
        page = self.pages.built[name]
        if name == "risk":
            page.threshold_chosen.connect(self._set_threshold)
        elif name == "validation":
            page.threshold_chosen.connect(self._set_threshold_in_use)
            page.recalibration_requested.connect(self._recalibrate)
            page.export_requested.connect(self._export_button.showMenu)
        elif name == "file":
            page.validation_requested.connect(lambda: self.pages.open_page("validation"))
            page.export_requested.connect(self.exports.risks.actions["table"].trigger)

    def _refresh(self) -> None:
        session = self.session
        is_empty = session.reading is None and not session.others
        self.views.setCurrentWidget(self.welcome if is_empty else self.pages)
        self.pages.status.run_button.setEnabled(self.can_run() and not self.worker.busy)
        if (actions := self.export_actions()) != self._export_menu.actions():
            self._export_menu.clear()
            self._export_menu.addActions(actions)
        self._export_button.setEnabled(bool(session.current or session.model))
        if session.analysis and session.settings.threshold == AUTO:
            # Unticking Auto takes effect at once, so it starts from the threshold in force.
            with QSignalBlocker(editor := self.form.editor("threshold")):
                editor.set_value(session.analysis.model.threshold)
                editor.set_value(AUTO)
        self.changed.emit()

    def _choose_model(self) -> None:
        if path := dialogs.choose_file(self, "Open a risk model", "Risk models (*.json)"):
            self.open_file(path)

    def _take_table(self, reading: Reading) -> None:
        settings = self.session.settings
        if self.session.reading:
            # These two describe the last table, and would mislead about this one.
            settings = replace(settings, population="", threshold=AUTO)
        self._open(None, Basis(reading, settings), None)

    def _take_project(self, path: Path, saved: tuple[Reading, "Analysis"]) -> None:
        reading, analysis = saved
        self._open(path, Basis(reading, analysis.settings), analysis)
        self.source.adopt(reading)
        self.file_used.emit(path)

    def _open(self, path: Path | None, basis: Basis, analysis: "Analysis | None") -> None:
        self.worker.cancel()
        self.project_path = path
        with QSignalBlocker(self.form):
            self.form.set_settings(basis.settings)
            self._offer_attributes(basis.reading)
        # The form rounds numbers and orders names, which must not count as a change.
        self.session.open(replace(basis, settings=self.form.settings()), analysis)
        self.pages.open_page("risk" if analysis else "columns")

    def _follow_source(self) -> None:
        if reading := self.source.reading:
            if reading is not self.session.reading:
                self._offer_attributes(reading)
            self.session.follow(reading, self.source.request)

    def _offer_attributes(self, reading: Reading) -> None:
        if reading.result:
            self.form.offer_names("attributes", reading.result.cohort.roles.inputs)

    def _revert(self) -> None:
        if basis := self.session.basis:
            self.source.adopt(basis.reading)
            self.form.set_settings(basis.settings)

    def _take_model(self, path: Path, model: "RiskModel") -> None:
        self.session.open_model(path, model)
        if self.pages.current_name != "file" and self.pages.subject != "external":
            self.pages.open_page("patient")
        self.file_used.emit(path)

    def _take_analysis(self, basis: Basis, analysis: "Analysis") -> None:
        self.session.take_analysis(basis, analysis)
        if self.pages.subject in ("table", "data") and not self.session.is_stale:
            self.pages.open_page("risk")

    def _set_threshold(self, threshold: float) -> None:
        self.form.set_settings(replace(self.session.settings, threshold=threshold))

    def _set_threshold_in_use(self, threshold: float) -> None:
        if self.session.in_use == OWN:
            self._set_threshold(threshold)
        else:
            self.session.set_other_threshold(threshold)

    def _recalibrate(self, population: str) -> None:
        self.banner.clear()
        try:
            self.session.recalibrate(population)
        except BlanketError as error:
            self.banner.show_error(error)
