"""The treemap, kept at the place where the selection is."""

from dataclasses import replace

from PySide6.QtCore import Signal

from blanket_desktop.clustering.describe.charts import treemap_chart
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.figures.figure import Figure

from ...views.figure_menu import FigureButton
from ...views.treemap import TreemapView
from ...widgets.layouts import column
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
        self.setLayout(column(self.view))
        self.button = FigureButton(self, self._figure)
        self.setMinimumSize(200, 140)

    def refresh(self, change: Change) -> None:
        session = self.session
        tree, selection = session.result.tree, session.selection
        tiles = Tiles(session.result, session.colouring)
        if Change.TREE in change:
            self.place = Place(ROOT if Change.RESULT in change else session.follow(self.place.node))
        marked = chosen = None
        if selection.is_everything and session.chooser is not self:
            self.place = Place(ROOT)
        elif (node := selection.node) is not None and node != self.place.node:
            self.place, marked = tiles.place_showing(int(tree.parent[node]), node), f"n{node}"
        elif (item := selection.item) is not None and tree.leaf_of[item] >= 0:
            self.place, marked = tiles.place_showing(int(tree.leaf_of[item]), item), f"i{item}"
        elif selection.node is None and not selection.is_everything:
            chosen = selection.members(tree)
            self.place = Place(ROOT if selection.caption else selection.enclosing(tree))
        self.view.show_view(tiles.view(self.place, chosen), marked)

    def _figure(self) -> Figure:
        result, colouring = self.session.result, self.session.colouring
        chart = treemap_chart(
            result.tree, result.titles.__getitem__, colouring.of_node, self.place.node
        )
        groups = list(zip(colouring.names, colouring.colours, strict=True))
        return replace(chart, legend=groups * colouring.by_group)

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
