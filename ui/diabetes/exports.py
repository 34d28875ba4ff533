"""Everything that the Diabetes tab can write, apart from its project."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from blanket_desktop.origin import Origin

from ..shell.tab import Tab
from ..widgets import dialogs
from ..workers.waiting import wait_for
from .pages import Pages
from .session import Session

if TYPE_CHECKING:
    from blanket_desktop.diabetes.analysis import Analysis

_SWITCH = "Export your model"
_TABLES = "Excel workbook (*.xlsx);;CSV (*.csv)"


class Exports(QObject):
    def __init__(self, tab: Tab, session: Session, pages: Pages) -> None:
        super().__init__(tab)
        self._tab, self._session, self._pages = tab, session, pages
        self.actions = {
            "pdf": self._action("Report as &PDF…", self._write_pdf),
            "html": self._action("Report as &HTML…", self._write_html),
            "patients": self._action("Patients &Table…", self._write_patients),
            "model": self._action("Risk &Model…", self._write_model),
        }

    def follow(self) -> None:
        for action in self.actions.values():
            action.setEnabled(self._session.current is not None)

    def write_risks(self) -> None:
        from blanket_desktop.exports.diabetes_results import write_risks

        scoring = self._pages.built["file"].scoring
        self._write("risks.xlsx", _TABLES, partial(write_risks, scoring), scoring.table.origins)

    def _action(self, text: str, write: Callable[["Analysis"], None]) -> QAction:
        action = QAction(text, self)
        action.triggered.connect(lambda: self._export(write))
        return action

    def _export(self, write: Callable[["Analysis"], None]) -> None:
        session = self._session
        if (analysis := session.current) is None:
            return
        if session.opened and session.uses_opened and not self._pages.shows_analysis:
            answer = dialogs.ask(
                self._tab,
                "Switch to your model, and export that?",
                f"The opened model “{session.opened.path.name}” is in use. Export writes your own "
                f"model and its results, from “{analysis.cohort.table.source}”.",
                [_SWITCH, "Cancel"],
            )
            if answer != _SWITCH:
                return
            session.use_opened(False)
        write(analysis)

    def _write_pdf(self, analysis: "Analysis") -> None:
        from blanket_desktop.writing.files import write_bytes

        from ..widgets.pdf import html_to_pdf

        def write(path: Path) -> None:
            html = wait_for(self._tab, "Writing the report…", partial(_report, analysis))
            write_bytes(path, html_to_pdf(html))

        self._tab.export("report.pdf", "PDF (*.pdf)", write)

    def _write_html(self, analysis: "Analysis") -> None:
        from blanket_desktop.writing.files import write_bytes

        self._write(
            "report.html",
            "Web page (*.html)",
            lambda path: write_bytes(path, _report(analysis).encode()),
        )

    def _write_patients(self, analysis: "Analysis") -> None:
        from blanket_desktop.exports.diabetes_results import write_patients

        self._write("patients.xlsx", _TABLES, partial(write_patients, analysis))

    def _write_model(self, analysis: "Analysis") -> None:
        from blanket_desktop.storage.model import save_risk_model

        self._write("model.json", "Risk model (*.json)", partial(save_risk_model, analysis.model))

    def _write(
        self,
        ending: str,
        filters: str,
        write: Callable[[Path], None],
        origins: Sequence[Origin] = (),
    ) -> None:
        def in_thread(path: Path) -> None:
            wait_for(self._tab, f"Writing “{path.name}”…", partial(write, path))

        self._tab.export(ending, filters, in_thread, origins)


def _report(analysis: "Analysis") -> str:
    from blanket_desktop.exports.diabetes_report import diabetes_report_html

    return diabetes_report_html(analysis)
