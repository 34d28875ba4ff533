"""Everything that the Diabetes tab can write, apart from its project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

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
        self._write("risks.xlsx", _TABLES, partial(write_risks, scoring))

    def _action(self, text: str, write: Callable[[], None]) -> QAction:
        action = QAction(text, self)
        action.triggered.connect(lambda: write())
        return action

    def _write_pdf(self) -> None:
        from blanket_desktop.outputs.files import write_bytes

        from ..widgets.pdf import html_to_pdf

        def write(path: Path) -> None:
            write_bytes(path, html_to_pdf(wait_for(self._tab, "Writing the report…", self._report)))

        self._tab.export("report.pdf", "PDF (*.pdf)", write)

    def _write_html(self) -> None:
        from blanket_desktop.outputs.files import write_bytes

        self._write(
            "report.html",
            "Web page (*.html)",
            lambda path: write_bytes(path, self._report().encode()),
        )

    def _write_patients(self) -> None:
        from blanket_desktop.outputs.diabetes_results import write_patients

        if analysis := self._tab.analysis:
            self._write("patients.xlsx", _TABLES, partial(write_patients, analysis))

    def _write_model(self) -> None:
        from blanket_desktop.outputs.diabetes_results import save_risk_model

        if analysis := self._tab.analysis:
            self._write(
                "model.json", "Risk model (*.json)", partial(save_risk_model, analysis.model)
            )

    def _report(self) -> str:
        from blanket_desktop.outputs.diabetes_report import diabetes_report_html

        assert self._tab.analysis is not None
        return diabetes_report_html(self._tab.analysis)

    def _write(self, ending: str, filters: str, write: Callable[[Path], None]) -> None:
        def in_thread(path: Path) -> None:
            wait_for(self._tab, f"Writing “{path.name}”…", partial(write, path))

        self._tab.export(ending, filters, in_thread)
