"""The window's tabs. Each is built when first shown, so that the window itself appears at once."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QTabWidget, QVBoxLayout, QWidget

from ..frame.tab import Tab
from ..preferences import preferences
from ..widgets.plain import label


@dataclass(frozen=True)
class Page:
    """`name` is also the kind of the projects that the tab saves."""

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


class Pages(QTabWidget):
    built = Signal(str)

    def __init__(self, pages: tuple[Page, ...]) -> None:
        super().__init__()
        self.pages = pages
        self.tabs: dict[str, Tab] = {}
        self.tabBar().setObjectName("jobs")
        for page in pages:
            holder = QWidget()
            layout = QVBoxLayout(holder)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.addWidget(label("Starting…", "muted"), 0, Qt.AlignmentFlag.AlignCenter)
            self.addTab(holder, page.title)
        self.currentChanged.connect(self._build_current)

    @property
    def current_name(self) -> str:
        return self.pages[self.currentIndex()].name

    @property
    def tab(self) -> Tab | None:
        """The tab in sight, once it is built."""
        return self.tabs.get(self.current_name)

    def show_tab(self, name: str | None) -> Tab:
        """With no tab of that name, the one in sight stays."""
        if name in (names := [page.name for page in self.pages]):
            self.setCurrentIndex(names.index(name))
        self._build_current()
        return self.tabs[self.current_name]

    def remember_layout(self) -> None:
        saved = preferences()
        saved.setValue("tab", self.current_name)
        for name, tab in self.tabs.items():
            for key, splitter in _splitters(name, tab).items():
                if splitter.property("moved"):
                    saved.setValue(key, splitter.saveState())

    def _build_current(self) -> None:
        page = self.pages[self.currentIndex()]
        if page.name in self.tabs:
            return
        tab = self.tabs[page.name] = page.build()
        tab.neighbours = self.tabs
        tab.handed_over.connect(lambda name: self.show_tab(name).take_over())
        holder = self.currentWidget()
        for placeholder in holder.findChildren(QWidget):
            placeholder.hide()
        layout = holder.layout()
        assert layout is not None
        layout.addWidget(tab)
        tab.show()
        _restore_splitters(page.name, tab)
        # A tab builds most of its views later, when it gets data.
        tab.changed.connect(lambda: _restore_splitters(page.name, tab))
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
