"""The pages of the Diabetes tab. Each is brought up to date only when in sight."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabBar, QWidget

from ..widgets.graphics import drawing_modules
from ..widgets.layouts import column
from ..widgets.tab_pages import TabPages
from ..workers.turns import Steps
from .session import Session
from .status import Status


class _Page(NamedTuple):
    """`subject` is what it shows; its class has a method `show_<subject>`."""

    tab: str
    title: str
    subject: str
    widget: str = ""


_OWN, _NEW, _PAPER = "Your model", "New patients", "The paper's pipeline"
_SUBGROUPS, _RIVALS = "model.group_pages:SubgroupsPage", "model.group_pages:RivalsPage"
_PAGES = {
    "columns": _Page("Columns", "", "table"),
    "study": _Page("Study", "", "table", "define.study_page:StudyPage"),
    "check": _Page("Data check", "", "data", "define.check_page:CheckPage"),
    "risk": _Page(_OWN, "How good it is", "analysis", "model.performance_page:PerformancePage"),
    "effects": _Page(_OWN, "Odds ratios and curves", "analysis", "model.effects_page:EffectsPage"),
    "subgroups": _Page(_OWN, "Subgroups and sites", "analysis", _SUBGROUPS),
    "rivals": _Page(_OWN, "Comparisons", "analysis", _RIVALS),
    "patient": _Page("One patient", "", "model", "model.patient_page:PatientPage"),
    "file": _Page(_NEW, "File and risks", "model", "model.file_page:FilePage"),
    "validation": _Page(_NEW, "Validation", "external", "model.performance_page:ValidationPage"),
    "new_subgroups": _Page(_NEW, "Subgroups", "external", _SUBGROUPS),
    "new_rivals": _Page(_NEW, "Comparisons", "external", _RIVALS),
    "results": _Page(_PAPER, "Results", "analysis", "paper.result_pages:ResultsPage"),
    "filters": _Page(_PAPER, "Filters", "analysis", "paper.filters_page:FiltersPage"),
    "comparison": _Page(_PAPER, "Other methods", "analysis", "paper.result_pages:ComparisonPage"),
}


def modules_of_pages() -> list[str]:
    names = (page.widget.partition(":")[0] for page in _PAGES.values() if page.widget)
    return [*drawing_modules(), *(f"{__package__}.{name}" for name in dict.fromkeys(names))]


class _Group(QWidget):
    """The pages under one tab, of which one at most is visible."""

    def __init__(self, names: list[str]) -> None:
        super().__init__()
        self.names, self.bar = names, QTabBar(expanding=False)
        self.bar.setObjectName("parts")
        for name in names:
            self.bar.addTab(_PAGES[name].title)
        self.column = column(self.bar)
        self.column.setSpacing(0)
        self.column.addStretch()
        self.setLayout(self.column)
        self.bar.setVisible(len(names) > 1)


class Pages(TabPages):
    """`arguments` are for the classes of those pages that need any."""

    page_built = Signal(str)

    def __init__(
        self,
        session: Session,
        columns: Callable[[], QWidget],
        arguments: Mapping[str, tuple[object, ...]],
    ) -> None:
        super().__init__()
        self.built: dict[str, Any] = {}
        self._columns = columns
        self.status = Status(session)
        self._session, self._arguments = session, arguments
        self._shown: dict[str, object] = {}
        self._groups: dict[str, _Group] = {}
        for tab in dict.fromkeys(page.tab for page in _PAGES.values()):
            group = self._groups[tab] = _Group([n for n, it in _PAGES.items() if it.tab == tab])
            group.bar.currentChanged.connect(self._refresh)
            self.addTab(group, tab)
        self.currentChanged.connect(self._refresh)
        session.subscribe(self._follow)

    @property
    def current_name(self) -> str:
        group = list(self._groups.values())[self.currentIndex()]
        return group.names[group.bar.currentIndex()]

    @property
    def subject(self) -> str:
        return _PAGES[self.current_name].subject

    def open_page(self, name: str) -> Any:
        """None for a page that has had nothing to show yet."""
        group = self._groups[_PAGES[name].tab]
        group.bar.setCurrentIndex(group.names.index(name))
        self.setCurrentWidget(group)
        return self.built.get(name) if name in self._shown or name == "columns" else None

    def build_ahead(self) -> Steps:
        """The slowest pages, while the first table is read."""
        self._build("columns")
        yield from modules_of_pages()
        for name in ("risk", "filters"):
            self._build(name)
            yield None
        self.built["filters"].scatter.warm_up()

    def _subject(self, page: _Page) -> object:
        session = self._session
        subjects = {
            "table": session.reading,
            "data": session.reading and session.reading.result,
            "analysis": session.analysis,
            "model": session.model,
            "external": session.external,
        }
        return subjects[page.subject]

    def _follow(self) -> None:
        # The pages of an out-of-date model stay within reach, to say why they give no risks.
        usable = [
            bool(self._subject(page) or (page.subject == "model" and self._session.analysis))
            for page in (_PAGES[group.names[0]] for group in self._groups.values())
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
        page = _PAGES[name]
        group = self._groups[page.tab]
        if page.subject == "external":  # That page scores the file with the model in use.
            self._update("file")
        if group.column.indexOf(self.status) < 0:
            group.column.insertWidget(1, self.status)
        self.status.show_for(page.subject)
        self._update(name)
        for each in self.built.keys() & set(group.names):
            self.built[each].setVisible(each == name and self._subject(page) is not None)

    def _update(self, name: str) -> None:
        page = _PAGES[name]
        subject = self._subject(page)
        if subject is None or subject == self._shown.get(name):
            return
        self._build(name)
        if page.widget:
            self._shown[name] = subject
            getattr(self.built[name], f"show_{page.subject}")(subject)

    def _build(self, name: str) -> None:
        if name not in self.built:
            page = _PAGES[name]
            build = resolve_name(f"{__package__}.{page.widget}") if page.widget else self._columns
            widget = self.built[name] = build(*self._arguments.get(name, ()))
            widget.hide()
            self._groups[page.tab].column.addWidget(widget, 1)
            self.page_built.emit(name)
