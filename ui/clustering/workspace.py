"""The views of a result, side by side around one session."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QTabWidget, QWidget

from ..widgets.banner import Banner
from ..widgets.layouts import column, row, split
from .corrections import Corrections
from .panels.assign_panel import AssignPanel
from .panels.breakdown_panel import BreakdownPanel
from .panels.compare_panel import ComparePanel
from .panels.details_panel import DetailsPanel
from .panels.items_panel import ItemsPanel
from .panels.map_panel import MapPanel
from .panels.quality import QualityPanel
from .panels.review_panel import ReviewPanel
from .panels.table_one_panel import TableOnePanel
from .panels.treemap_panel import TreemapPanel
from .parts.cluster_tree import ClusterTree
from .session import Change, Session

_NEWS_WIDTH, _NEWS_GAP = 490, 8
_WARMING_MILLISECONDS = 100


def _menu_button(text: str, menu: QMenu) -> QPushButton:
    made = QPushButton(text)
    made.setStyleSheet("QPushButton { padding: 3px 20px 3px 10px; }")
    made.setMenu(menu)
    return made


class Workspace(QWidget):
    failed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.corrections = Corrections(session, self)
        self.treemap = TreemapPanel(session)
        self.map = MapPanel(session)
        self.tree = ClusterTree(session)
        self.items = ItemsPanel(session)
        self.details = DetailsPanel(session)
        self.breakdown = BreakdownPanel(session, self.corrections)
        self.table_one = TableOnePanel(session)
        # These need the window's whole height, so the tab shows them beside the workspace.
        self.pages = {"Breakdown": self.breakdown, "Table 1": self.table_one}
        self.quality = QualityPanel(session)
        self.compare = ComparePanel()
        self.review = ReviewPanel(session, self.corrections)
        self.new_items = AssignPanel(session)

        self.explore = QWidget()
        lists = split("explore", {self.tree: 29, self.items: 43, self.details: 28})
        self.explore.setLayout(column(lists, margin=6))
        self.panels = QTabWidget()
        self.panels.addTab(self.explore, "Clusters and items")
        self.panels.addTab(self.quality, "Quality")
        self.panels.addTab(self.compare, "Compare")
        self.panels.addTab(self.review, "Review")
        self.panels.addTab(self.new_items, "New items")
        self.export_menu = QMenu(self)
        commands = QWidget()
        commands.setLayout(
            row(
                _menu_button("Correct", self.corrections.menu),
                _menu_button("Export", self.export_menu),
                margin=2,
            )
        )
        self.panels.setCornerWidget(commands)
        views = split("views", {self.treemap: 52, self.map: 48})
        self.setLayout(column(split("rows", {views: 56, self.panels: 44}, stacked=True)))
        # It floats over the map, as a banner in the layout would resize every view.
        self.news = Banner(self)
        session.subscribe(Change.NEWS, lambda _: self._show_news())

        self.treemap.menu_requested.connect(self.corrections.offer_menu)
        self.corrections.offer_menu_in(self.tree)
        self.corrections.offer_menu_in(self.items.table)
        self.tree.dropped_on.connect(self.corrections.drop_on)
        self.details.title_chosen.connect(self.corrections.choose_title)
        self.corrections.failed.connect(self.failed)
        self.items.failed.connect(self.failed)
        self.breakdown.list_requested.connect(lambda: self.panels.setCurrentWidget(self.explore))

    def warm_up(self) -> None:
        """Do the slow parts of the first paint ahead, each in its own turn of the event loop."""
        steps: tuple[Callable[[], object], ...] = (
            self.ensurePolished,
            self.explore.grab,
            self.map.scatter.warm_up,
        )
        for turn, step in enumerate(steps, 1):
            QTimer.singleShot(turn * _WARMING_MILLISECONDS, self, step)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_news()

    def _show_news(self) -> None:
        self.news.show_success(self.session.news)
        self.news.raise_()
        self._place_news()

    def _place_news(self) -> None:
        width = min(_NEWS_WIDTH, self.width() - 2 * _NEWS_GAP)
        height = self.news.heightForWidth(width)
        top = max(self.panels.y() - height - _NEWS_GAP, 0)
        self.news.setGeometry(self.width() - width - _NEWS_GAP, top, width, height)

    def focus_search(self) -> None:
        self.panels.setCurrentWidget(self.explore)
        self.items.query.setFocus()
        self.items.query.selectAll()
