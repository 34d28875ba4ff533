"""The pages of the Diabetes tab. Each is built, and brought up to date, only when in sight."""

from importlib import import_module
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from .session import Session
from .status import Status


class _Page(NamedTuple):
    """`subject` is what it shows; its class has a method `show_<subject>`."""

    title: str
    subject: str
    module: str = ""
    widget: str = ""


_PAGES = {
    "columns": _Page("Columns", "table"),
    "check": _Page("Data check", "data", "check_page", "CheckPage"),
    "results": _Page("Results", "analysis", "result_pages", "ResultsPage"),
    "filters": _Page("Filters", "analysis", "filters_page", "FiltersPage"),
    "comparison": _Page("Other methods", "analysis", "result_pages", "ComparisonPage"),
    "risk": _Page("Risk model", "analysis", "risk_page", "RiskPage"),
    "patient": _Page("One patient", "model", "patient_page", "PatientPage"),
    "file": _Page("Score a file", "model", "file_page", "FilePage"),
}


class Pages(QTabWidget):
    page_built = Signal(str)

    def __init__(self, session: Session, columns: QWidget) -> None:
        super().__init__()
        self.built: dict[str, Any] = {"columns": columns}
        self.status = Status(session)
        self._session = session
        self._shown: dict[str, object] = {}
        self._columns: dict[str, QVBoxLayout] = {}
        for name, page in _PAGES.items():
            column = self._columns[name] = QVBoxLayout(holder := QWidget())
            column.setContentsMargins(0, 0, 0, 0)
            column.setSpacing(0)
            column.addStretch()
            self.addTab(holder, page.title)
        self._columns["columns"].addWidget(columns, 1)
        self.currentChanged.connect(self._refresh)
        session.subscribe(self._follow)

    @property
    def current_name(self) -> str:
        return list(_PAGES)[self.currentIndex()]

    @property
    def shows_analysis(self) -> bool:
        return _PAGES[self.current_name].subject == "analysis"

    def open_page(self, name: str) -> Any:
        """None for a page that an out-of-date model has kept from being built."""
        self.setCurrentIndex(list(_PAGES).index(name))
        return self.built.get(name)

    def _subject(self, page: _Page) -> object:
        session = self._session
        subjects = {
            "table": session.reading,
            "data": session.reading and session.reading.result,
            "analysis": session.analysis,
            "model": session.model,
        }
        return subjects[page.subject]

    def _follow(self) -> None:
        # The pages of an out-of-date model stay within reach, to say why they give no risks.
        usable = [
            bool(self._subject(page) or (page.subject == "model" and self._session.analysis))
            for page in _PAGES.values()
        ]
        if not any(usable):
            return
        for place, is_usable in enumerate(usable):
            if is_usable:
                self.setTabEnabled(place, True)
        if not usable[self.currentIndex()]:
            self.setCurrentIndex(usable.index(True))
        for place, is_usable in enumerate(usable):
            self.setTabEnabled(place, is_usable)
        self._refresh()

    def _refresh(self) -> None:
        name = self.current_name
        page, column = _PAGES[name], self._columns[name]
        subject = self._subject(page)
        if column.indexOf(self.status) < 0:
            column.insertWidget(0, self.status)
        self.status.show_for(page.subject)
        if name in self.built:
            self.built[name].setVisible(subject is not None)
        if subject is None or not page.module or subject is self._shown.get(name):
            return
        if name not in self.built:
            self.built[name] = getattr(import_module(f".{page.module}", __package__), page.widget)()
            column.addWidget(self.built[name], 1)
            self.page_built.emit(name)
        self._shown[name] = subject
        getattr(self.built[name], f"show_{page.subject}")(subject)
