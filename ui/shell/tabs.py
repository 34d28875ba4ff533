"""The window's tabs. Each is built when first shown, so that the window itself appears at once."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import resolve_name

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QSplitter, QVBoxLayout, QWidget

from ..frame.tab import Tab
from ..preferences import preferences
from ..widgets.plain import label
from ..widgets.tab_pages import TabPages
from ..workers.turns import Steps, Turns


@dataclass(frozen=True)
class Page:
    """`name` is also the tab's folder, and the kind of the projects that it saves."""

    name: str
    title: str
    example: str
    build: Callable[[], Tab]
    samples: tuple[tuple[str, str], ...] = ()
    """Further examples that need no settings: the menu's label, and the file."""


def _clustering_tab() -> Tab:
    from ..clustering.tab import ClusteringTab

    return ClusteringTab()


def _coding_tab() -> Tab:
    from ..coding.tab import CodingTab

    return CodingTab()


def _diabetes_tab() -> Tab:
    from ..diabetes.tab import DiabetesTab

    return DiabetesTab()


PAGES = (
    Page(
        "clustering",
        "Clustering",
        "ICD-9 Diagnoses",
        _clustering_tab,
        (
            ("Made-up Patient Comments", "made_up_comments.csv"),
            ("Pima Measurements", "pima_diabetes.arff"),
        ),
    ),
    Page("coding", "Coding", "Comments to Code", _coding_tab),
    Page("diabetes", "Diabetes", "Pima Diabetes", _diabetes_tab),
)


def tab_module(name: str) -> str:
    return resolve_name(f"..{name}.tab", __package__)


class Pages(TabPages):
    built = Signal(str)

    def __init__(self, pages: tuple[Page, ...]) -> None:
        super().__init__()
        self.pages = pages
        self.tabs: dict[str, Tab] = {}
        self._building: list[Turns] = []
        self.tabBar().setObjectName("jobs")
        for page in pages:
            holder = QWidget()
            layout = QVBoxLayout(holder)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.addWidget(label("Starting…", "muted"), 0, Qt.AlignmentFlag.AlignCenter)
            self.addTab(holder, page.title)
            self._building.append(Turns(self, self._build(page, holder)))
        self.currentChanged.connect(self._begin_current)

    @property
    def current_name(self) -> str:
        return self.pages[self.currentIndex()].name

    @property
    def tab(self) -> Tab | None:
        """The tab in sight, once it is built."""
        return self.tabs.get(self.current_name)

    def turn_to(self, name: str | None) -> None:
        """The tab is built meanwhile. With no tab of that name, the one in sight stays."""
        if name in (names := [page.name for page in self.pages]):
            self.setCurrentIndex(names.index(name))
        self._begin_current()

    def show_tab(self, name: str | None) -> Tab:
        self.turn_to(name)
        if self.tab is None:
            self._building[self.currentIndex()].finish()
        return self.tabs[self.current_name]

    def remember_layout(self) -> None:
        saved = preferences()
        saved.setValue("tab", self.current_name)
        for name, tab in self.tabs.items():
            for key, splitter in _splitters(name, tab).items():
                if splitter.property("moved"):
                    saved.setValue(key, splitter.saveState())

    def _begin_current(self) -> None:
        self._building[self.currentIndex()].begin()

    def _build(self, page: Page, holder: QWidget) -> Steps:
        yield tab_module(page.name)
        placeholder, layout = holder.findChild(QLabel), holder.layout()
        assert placeholder and layout
        tab = page.build()
        tab.hide()
        yield None
        layout.addWidget(tab)
        yield None
        tab.ensurePolished()
        yield None
        self.tabs[page.name], tab.neighbours = tab, self.tabs
        tab.handed_over.connect(lambda name: self.show_tab(name).take_over())
        placeholder.hide()
        tab.show()
        _restore_splitters(page.name, tab)
        # A tab builds most of its views later, when it gets data.
        tab.changed.connect(lambda: _restore_splitters(page.name, tab))
        Turns(self, tab.modules_ahead()).begin()
        self.built.emit(page.name)


def _splitters(name: str, tab: Tab) -> dict[str, QSplitter]:
    named = (splitter for splitter in tab.findChildren(QSplitter) if splitter.objectName())
    return {f"splitters/{name}/{splitter.objectName()}": splitter for splitter in named}


def _restore_splitters(name: str, tab: Tab) -> None:
    for key, splitter in _splitters(name, tab).items():
        if splitter.property("moved") is None:
            splitter.setProperty("moved", False)
            # Only what the user dragged is kept: a splitter that was never shown has no real sizes.
            splitter.splitterMoved.connect(lambda *_, it=splitter: it.setProperty("moved", True))
            if state := preferences().value(key):
                splitter.restoreState(state)
