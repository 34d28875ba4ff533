"""The treemap, kept at the place where the selection is."""

from dataclasses import replace

from PySide6.QtCore import Signal

from blanket_desktop.clustering.charts import treemap_chart
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.figures.figure import Figure
from blanket_desktop.figures.marks import Tiles as TileMarks
from blanket_desktop.figures.palette import GREY

from ...views.figure_menu import SIDE, FigureButton
from ...views.legend import Entry, Legend
from ...views.treemap import TreemapView
from ...widgets.layouts import column, row
from ..parts.tiles import Place, Tiles
from ..session import Change, Session
from .panel import Panel


class TreemapPanel(Panel):
    menu_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.SELECTION | Change.COLOURS)
        self.place = Place(ROOT)
        self.view = TreemapView()
        self.view.cell_opened.connect(self._open)
        self.view.cell_clicked.connect(self._select)
        self.view.menu_requested.connect(self._offer_menu)
        self.legend = Legend()
        self.legend.clicked.connect(lambda line: session.select_band(line.row(), self))
        self.legend.hide()
        self._is_alone = False
        sides = row((self.view, 1), self.legend)
        sides.setSpacing(0)
        self.legend.setViewportMargins(6, SIDE + 8, 0, 0)
        self.setLayout(column(sides))
        self.button = FigureButton(self, self._figure)
        self.setMinimumSize(200, 140)

    def set_alone(self, is_alone: bool) -> None:
        """Beside the map, the map's legend serves both."""
        self._is_alone = is_alone
        if self.session.has_result:
            self._show_legend()

    def _show_legend(self) -> None:
        colouring = self.session.colouring
        is_needed = self._is_alone and colouring.bands is not None
        if is_needed:
            self.legend.set_entries(list(map(Entry, colouring.names, colouring.colours)))
            self.legend.setFixedWidth(self.legend.full_width() + SIDE)
        self.legend.setVisible(is_needed)

    def refresh(self, change: Change) -> None:
        session = self.session
        tree, selection = session.tree, session.selection
        tiles = Tiles(session.result, session.colouring)
        if Change.TREE in change:
            self.place = Place(ROOT if Change.RESULT in change else session.follow(self.place.node))
        if Change.FILTER in change:
            self.place = Place(self.place.node if tree.sizes[self.place.node] else ROOT)
        self._show_legend()
        marked = chosen = None
        if selection.is_everything and session.chooser is not self:
            self.place = Place(ROOT)
        elif (node := selection.node) is not None and not tree.sizes[node]:
            self.place, chosen = Place(ROOT), selection.members(tree)
        elif node is not None and node != self.place.node:
            self.place, marked = tiles.place_showing(int(tree.parent[node]), node), f"n{node}"
        elif (item := selection.item) is not None and tree.leaf_of[item] >= 0:
            self.place, marked = tiles.place_showing(int(tree.leaf_of[item]), item), f"i{item}"
        elif selection.node is None and not selection.is_everything:
            chosen = selection.members(tree)
            self.place = Place(ROOT if selection.caption else selection.enclosing(tree))
        self.view.show_view(tiles.view(self.place, chosen), marked)

    def _figure(self) -> Figure:
        result, colouring = self.session.result, self.session.colouring
        title, opened = result.titles.__getitem__, self.place.node

        def mix(node: int) -> TileMarks:
            counts, colours = zip(*colouring.shares(node), strict=True)
            return TileMarks(list(counts), [""] * len(counts), list(colours))

        if colouring.bands is None:
            chart = treemap_chart(colouring.tree, title, colouring.of_node, opened)
        else:
            chart = treemap_chart(colouring.tree, title, [GREY] * len(result.tree), opened, mix)
            chart = replace(
                chart, legend=list(zip(colouring.names, colouring.colours, strict=True))
            )
        return replace(chart, title=self.session.filter.titled(chart.title))

    def _open(self, cell: str) -> None:
        self.place = Place.from_id(cell)
        self.session.select_node(self.place.node, self)

    def _select(self, cell: str) -> None:
        if cell.startswith("i"):
            self.session.select_item(int(cell[1:]), self)
        else:
            self.session.select_node(Place.from_id(cell).node, self)

    def _offer_menu(self, cell: str) -> None:
        self._select(cell)
        self.menu_requested.emit()
