"""The views of a result, side by side around one session."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from ..widgets.banner import Banner
from ..widgets.enlarging import Enlarger
from ..widgets.layouts import column, row, split
from ..widgets.plain import label, menu_button, tool_button
from ..widgets.tab_pages import TabPages
from ..widgets.web import shared_profile
from ..workers.turns import Steps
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
from .parts.colour_choice import ColourChoice
from .parts.filter_bar import FilterBar
from .remarks import Remarks
from .session import Change, Session

_NARROWEST_DETAILS = 280


def _holder(layout: QBoxLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


class Workspace(QWidget):
    """The tab places `corner` and `pages`, as the filter and the exports are for those too."""

    failed = Signal(object)

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session

    def build(self) -> Steps:
        """It is empty until all of these steps have been taken."""
        session = self.session
        shared_profile()
        yield None
        self.corrections = Corrections(session, self)
        self.filter_bar, self.colour_by = FilterBar(session), ColourChoice(session)
        self.export_menu = QMenu(self)
        export = menu_button("Export", self.export_menu)
        self.corner = _holder(row(self.filter_bar, export, margin=2))
        self.corner.setParent(self)
        self.corner.hide()
        self.enlarger = Enlarger(self)
        self.treemap = TreemapPanel(session)
        self.map = MapPanel(session)
        yield None
        self.tree = ClusterTree(session)
        self.remarks = Remarks(session, self.corrections, self.tree)
        self.items = ItemsPanel(session)
        self.details = DetailsPanel(session)
        self.breakdown = BreakdownPanel(session, self.corrections)
        self.table_one = TableOnePanel(session)
        # These need the window's whole height, so the tab shows them beside the workspace.
        self.pages = {"Breakdown": self.breakdown, "Table 1": self.table_one}
        yield None
        self.quality = QualityPanel(session)
        self.compare = ComparePanel()
        self.review = ReviewPanel(session, self.corrections)
        self.new_items = AssignPanel(session)
        yield None

        self.explore = self._lists()
        self.panels = TabPages()
        self.panels.addTab(self.explore, "Clusters and items")
        self.panels.addTab(self.quality, "Quality")
        self.panels.addTab(self.compare, "Compare")
        self.panels.addTab(self.review, "Review")
        self.panels.addTab(self.new_items, "New items")
        self.unfiltered = label("Not filtered", "muted", wrap=False)
        self.unfiltered.hide()
        commands = row(
            self.unfiltered,
            menu_button("Correct", self.corrections.menu),
            self.enlarger.button(self.panels, "these tabs"),
            margin=2,
        )
        self.panels.setCornerWidget(_holder(commands))
        yield None
        self.setLayout(column(split("workspace", {self._pictures(): 30, self.panels: 70})))
        self.news = Banner()
        self.news.float_over(self)
        session.subscribe(Change.NEWS, lambda _: self.news.show_success(session.news))

        self.treemap.menu_requested.connect(self.corrections.offer_menu)
        self.corrections.offer_menu_in(self.tree)
        self.corrections.offer_menu_in(self.items.table)
        self.tree.dropped_on.connect(self.corrections.drop_on)
        self.details.title_chosen.connect(self.corrections.choose_title)
        self.corrections.failed.connect(self.failed)
        self.items.failed.connect(self.failed)
        self.items.star_clicked.connect(self.remarks.toggle_stars)
        self.colour_by.failed.connect(self.failed)
        self.breakdown.list_requested.connect(self.show_items)
        self.panels.currentChanged.connect(self._follow_panel)
        session.subscribe(Change.FILTER, lambda _: self._say_if_unfiltered())
        self.enlarger.changed.connect(
            lambda: self.treemap.set_alone(self.enlarger.panel is self.treemap)
        )
        session.subscribe(Change.RESULT, lambda _: self.enlarger.restore())

    def _pictures(self) -> QWidget:
        self.map.header.addWidget(self.enlarger.button(self.map, "the map"))
        enlarge = self.enlarger.button(self.treemap, "the treemap")
        header = row(label("Colour by", "muted", wrap=False), self.colour_by)
        header.addStretch()
        header.addWidget(enlarge)
        header.setContentsMargins(8, 3, 2, 3)
        self.enlarger.changed.connect(lambda: enlarge.setVisible(self.treemap.isVisibleTo(self)))
        both = split("pictures", {self.treemap: 54, self.map: 46}, stacked=True)
        layout = column(header, (both, 1))
        layout.setSpacing(0)
        return _holder(layout)

    def _lists(self) -> QWidget:
        clusters, about = QWidget(), QWidget()
        note = self.note_button = tool_button("", "Write a note", "link")
        note.setDefaultAction(self.remarks.note)
        for holder, title, content, extras in (
            (clusters, "Clusters", self.tree, ()),
            (about, "Details", self.details, (note,)),
        ):
            enlarge = self.enlarger.button(holder, f"the {title.lower()}")
            header = row((label(title, "muted", wrap=False), 1), *extras, enlarge)
            holder.setLayout(layout := column(header, (content, 1)))
            layout.setSpacing(2)
        self.items.header.addWidget(self.enlarger.button(self.items, "the list of items"))
        left = split("clusters", {clusters: 52, about: 48}, stacked=True)
        left.setMinimumWidth(_NARROWEST_DETAILS)
        return _holder(column(split("reading", {left: 30, self.items: 70}), margin=6))

    def _follow_panel(self) -> None:
        """No tab is left with a part enlarged and its way back out of sight."""
        if self.enlarger.panel is not self.panels:
            self.enlarger.restore()
        self._say_if_unfiltered()

    def _say_if_unfiltered(self) -> None:
        is_whole = self.panels.currentWidget() is not self.explore
        self.unfiltered.setVisible(is_whole and bool(self.session.filter))

    def warm_up(self) -> Steps:
        """Do the slow parts of the first paint ahead."""
        for step in (self.ensurePolished, self.explore.grab, self.map.scatter.warm_up, self.grab):
            step()
            yield None

    def show_items(self) -> None:
        self.enlarger.reveal(self.items)
        self.panels.setCurrentWidget(self.explore)

    def focus_search(self) -> None:
        self.show_items()
        self.items.query.setFocus()
        self.items.query.selectAll()
