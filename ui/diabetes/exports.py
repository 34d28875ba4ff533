"""Everything that the Diabetes tab can write, apart from its project."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from blanket_desktop.errors import BlanketError

from ..widgets import dialogs
from ..workers.waiting import wait_for

if TYPE_CHECKING:
    from .tab import DiabetesTab

_TABLES = "Excel workbook (*.xlsx);;CSV (*.csv)"


class Exports(QObject):
    def __init__(self, tab: "DiabetesTab") -> None:
        super().__init__(tab)
        self._tab = tab
        self.actions = {
            "pdf": self._action("Report as &PDF…", self._write_pdf),
            "html": self._action("Report as &HTML…", self._write_html),
            "patients": self._action("Patients &Table…", self._write_patients),
            "model": self._action("Risk &Model…", self._write_model),
        }

    def follow(self) -> None:
        for action in self.actions.values():
            action.setEnabled(self._tab.analysis is not None)

    def write_risks(self) -> None:
        from blanket_desktop.outputs.diabetes_results import write_risks

        scoring = self._tab.pages.built["file"].scoring
        self._write("risks.xlsx", _TABLES, lambda path, inputs: write_risks(scoring, path, inputs))

    def _action(self, text: str, write: Callable[[], None]) -> QAction:
        action = QAction(text, self)
        action.triggered.connect(lambda: write())
        return action

    def _write_pdf(self) -> None:
        from blanket_desktop.outputs.files import write_bytes

        from ..widgets.pdf import html_to_pdf

        def write(path: Path, inputs: list[Path]) -> None:
            page = wait_for(self._tab, "Writing the report…", self._report)
            write_bytes(path, html_to_pdf(page), inputs)

        self._write("report.pdf", "PDF (*.pdf)", write, in_thread=False)

    def _write_html(self) -> None:
        from blanket_desktop.outputs.files import write_bytes

        def write(path: Path, inputs: list[Path]) -> None:
            write_bytes(path, self._report().encode(), inputs)

        self._write("report.html", "Web page (*.html)", write)

    def _write_patients(self) -> None:
        from blanket_desktop.outputs.diabetes_results import write_patients

        if analysis := self._tab.analysis:
            self._write(
                "patients.xlsx",
                _TABLES,
                lambda path, inputs: write_patients(analysis, path, inputs),
            )

    def _write_model(self) -> None:
        from blanket_desktop.outputs.diabetes_results import save_risk_model

        if analysis := self._tab.analysis:
            self._write(
                "model.json",
                "Risk model (*.json)",
                lambda path, inputs: save_risk_model(analysis.model, path, inputs),
            )

    def _report(self) -> str:
        from blanket_desktop.outputs.diabetes_report import diabetes_report_html

        assert self._tab.analysis is not None
        return diabetes_report_html(self._tab.analysis)

    def _write(
        self,
        name: str,
        filters: str,
        write: Callable[[Path, list[Path]], None],
        in_thread: bool = True,
    ) -> None:
        tab = self._tab
        path = dialogs.choose_save_path(tab, "Export", f"{tab.suggested_name()}-{name}", filters)
        if path is None:
            return
        inputs = [*tab.input_paths(), *filter(None, [tab.project_path])]
        try:
            if in_thread:
                wait_for(tab, f"Writing “{path.name}”…", lambda: write(path, inputs))
            else:
                write(path, inputs)
        except BlanketError as error:
            tab.banner.show_error(str(error))
        else:
            tab.banner.show_success(f"Saved “{path.name}”.")
