"""The list of clusters, which is also where dragged clusters and items are dropped."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeView, QWidget

from blanket_desktop.clustering.tree import ROOT

from ...widgets.theme import colours
from ..selection import Selection
from ..session import Change, Session
from .tree_model import ClusterModel

# A drag carries no data, as other programs could read it: what moves is the selection.
SELECTION_FORMAT = "application/x-blanket-selection"
# Set on the source of a drag by the drop, as the action that a drag returns is not reliable.
_LANDED = "landed"
_MOST_KEPT_OPEN = 60


def drag_selection(source: QWidget, session: Session) -> None:
    carried = QMimeData()
    carried.setData(SELECTION_FORMAT, b"selection")
    drag = QDrag(source)
    drag.setMimeData(carried)
    source.setProperty(_LANDED, False)
    drag.exec(Qt.DropAction.MoveAction)
    if not source.property(_LANDED):
        session.tell("Nothing moved. Drop onto another cluster in the list of clusters.")


class ClusterList(QTreeView):
    """The clusters with their sizes, tied to no selection but its own."""

    def __init__(self) -> None:
        super().__init__()
        self.clusters = ClusterModel(self)
        self.setModel(self.clusters)
        self.setAccessibleName("Clusters")
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setRootIsDecorated(False)
        self.setIndentation(14)
        self.setIconSize(QSize(13, 13))
        self.setStyleSheet("QTreeView::item { padding: 2px 0; }")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def show_session(self, session: Session) -> None:
        self.clusters.show(session.result, session.colouring)
        widest = self.fontMetrics().horizontalAdvance(f"{len(session.result.dataset):,}")
        self.setColumnWidth(1, widest + 16)
        self.expand(self.clusters.index_of(ROOT))

    def selected_nodes(self) -> tuple[int, ...]:
        return tuple(index.internalId() for index in self.selectionModel().selectedRows())


class ClusterTree(ClusterList):
    dropped_on = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._following = False
        self._opened: list[int] = []
        self._target: int | None = None
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragDrop)
        self.setDropIndicatorShown(False)
        self.setAutoExpandDelay(1200)
        self.selectionModel().selectionChanged.connect(self._announce)
        self.pressed.connect(self._announce)
        self.expanded.connect(lambda index: self._opened.append(index.internalId()))
        self.collapsed.connect(self._forget)
        session.subscribe(Change.SELECTION | Change.COLOURS | Change.REMARKS, self._follow)

    def _forget(self) -> None:
        opened = dict.fromkeys(self._opened)
        self._opened = [node for node in opened if self.isExpanded(self.clusters.index_of(node))]

    def _follow(self, change: Change) -> None:
        self._following = True
        if Change.TREE in change:
            self._reload(keep_place=Change.RESULT not in change)
        elif change & (Change.COLOURS | Change.REMARKS):
            self.clusters.result = self._session.result
            self.clusters.colouring = self._session.colouring
            self.viewport().update()
        if Change.SELECTION in change and self._session.chooser is not self:
            self._show_selection()
        self._following = False

    def _reload(self, keep_place: bool) -> None:
        opened = self._opened[-_MOST_KEPT_OPEN:] if keep_place else []
        scrolled, self._opened = self.verticalScrollBar().value() * keep_place, []
        self.show_session(self._session)
        for node in set(map(self._session.follow, opened)):
            self.expand(self.clusters.index_of(node))
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _show_selection(self) -> None:
        selection, tree = self._session.selection, self._session.result.tree
        nodes = (ROOT,) if selection.is_everything else selection.nodes
        if selection.item is not None and tree.leaf_of[selection.item] >= 0:
            nodes = (int(tree.leaf_of[selection.item]),)
        # A press in a table may start a drag, whose target must stay where the user saw it.
        stays_still = isinstance(self._session.chooser, QAbstractItemView)
        if stays_still:
            nodes = tuple(map(self._listed_ancestor, nodes))
        rows = QItemSelection()
        for index in map(self.clusters.index_of, nodes):
            rows.select(index, index.siblingAtColumn(1))
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().select(rows, flags.ClearAndSelect)
        if nodes and not stays_still:
            first = self.clusters.index_of(nodes[0])
            self.selectionModel().setCurrentIndex(first, flags.NoUpdate)
            self.scrollTo(first)

    def _listed_ancestor(self, node: int) -> int:
        """The node, or the closed cluster that hides it."""
        line = self._session.result.tree.lineage(node)
        return next((at for at in line if not self.isExpanded(self.clusters.index_of(at))), node)

    def _announce(self) -> None:
        nodes = self.selected_nodes()
        if not self._following and nodes != self._session.selection.nodes:
            self._session.select(Selection(nodes=nodes), self)

    def startDrag(self, actions: Qt.DropAction) -> None:
        self._announce()
        drag_selection(self, self._session)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        is_ours = event.source() is not None and event.mimeData().hasFormat(SELECTION_FORMAT)
        event.setAccepted(is_ours)
        if is_ours:
            self.setState(QAbstractItemView.State.DraggingState)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # Scrolls at the edges, and opens a cluster under the pointer.
        self._target = self._target_of(event)
        event.setAccepted(self._target is not None)
        self.viewport().update()

    def dropEvent(self, event: QDropEvent) -> None:
        self.stopAutoScroll()
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()
        if (target := self._target_of(event)) is not None:
            event.accept()
            event.source().setProperty(_LANDED, True)
            self.dropped_on.emit(target)

    def _target_of(self, event: QDropEvent) -> int | None:
        index = self.indexAt(event.position().toPoint())
        if not index.isValid():
            return None
        line = self._session.result.tree.lineage(index.internalId())
        return line[-1] if set(line).isdisjoint(self._session.selection.nodes) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.state() == QAbstractItemView.State.DraggingState and self._target is not None:
            box = self.visualRect(self.clusters.index_of(self._target))
            box.setRight(self.viewport().width())
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours().accent)
                painter.drawRoundedRect(box.adjusted(0, 0, -2, -1), 3, 3)
