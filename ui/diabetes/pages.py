"""The pages of the Diabetes tab. Each is built, and brought up to date, only when in sight."""

from importlib import import_module
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget


class _Page(NamedTuple):
    """`subject` is what it shows; its class has a method `show_<subject>`."""

    title: str
    subject: str
    module: str
    widget: str


_PAGES = {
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

    def __init__(self) -> None:
        super().__init__()
        self.built: dict[str, Any] = {}
        self._subjects: dict[str, object] = {}
        self._shown: dict[str, object] = {}
        for page in _PAGES.values():
            holder = QWidget()
            QVBoxLayout(holder).setContentsMargins(0, 0, 0, 0)
            self.addTab(holder, page.title)
        self.currentChanged.connect(self._refresh)

    @property
    def current_name(self) -> str:
        return list(_PAGES)[self.currentIndex()]

    def set_subjects(self, *, data: object, analysis: object, model: object) -> None:
        """A page whose subject is None cannot be opened."""
        self._subjects = {"data": data, "analysis": analysis, "model": model}
        usable = [self._subjects[page.subject] is not None for page in _PAGES.values()]
        for place, is_usable in enumerate(usable):
            if is_usable:
                self.setTabEnabled(place, True)
        if any(usable) and not usable[self.currentIndex()]:
            self.setCurrentIndex(usable.index(True))
        for place, is_usable in enumerate(usable):
            self.setTabEnabled(place, is_usable)
        self._refresh()

    def open_page(self, name: str) -> Any:
        self.setCurrentIndex(list(_PAGES).index(name))
        return self.built[name]

    def _refresh(self) -> None:
        name = self.current_name
        page = _PAGES[name]
        subject = self._subjects.get(page.subject)
        if subject is None or subject is self._shown.get(name):
            return
        if name not in self.built:
            self.built[name] = getattr(import_module(f".{page.module}", __package__), page.widget)()
            layout = self.currentWidget().layout()
            assert layout is not None
            layout.addWidget(self.built[name])
            self.page_built.emit(name)
        self._shown[name] = subject
        getattr(self.built[name], f"show_{page.subject}")(subject)
