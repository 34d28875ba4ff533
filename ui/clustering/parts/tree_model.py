"""The clusters as a Qt model. An index carries its node's number, so nothing is built ahead."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor

from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT

from ...views.legend import pie, swatch
from ...widgets.plain import tooltip
from ...widgets.table import Index
from ...widgets.theme import colours
from ..colouring import Colouring
from .item_text import size_of

_TOP = QModelIndex()
_FLAGS = (
    Qt.ItemFlag.ItemIsEnabled
    | Qt.ItemFlag.ItemIsSelectable
    | Qt.ItemFlag.ItemIsDragEnabled
    | Qt.ItemFlag.ItemIsDropEnabled
)
# Qt asks for many roles per cell, and comparing plain numbers is several times quicker.
_DISPLAY, _ICON, _TOOLTIP, _ALIGNMENT, _INK = (
    Qt.ItemDataRole.DisplayRole.value,
    Qt.ItemDataRole.DecorationRole.value,
    Qt.ItemDataRole.ToolTipRole.value,
    Qt.ItemDataRole.TextAlignmentRole.value,
    Qt.ItemDataRole.ForegroundRole.value,
)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ClusterModel(QAbstractItemModel):
    """One top row, for the root; the columns are the name and the number of items."""

    result: Clustering
    colouring: Colouring

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._is_filled = False

    def show(self, result: Clustering, colouring: Colouring) -> None:
        self.beginResetModel()
        self.result, self.colouring, self._is_filled = result, colouring, True
        self.endResetModel()

    def index_of(self, node: int) -> QModelIndex:
        return self.createIndex(int(self.result.tree.rank[node]), 0, int(node))

    def index(self, row: int, column: int, parent: Index = _TOP) -> QModelIndex:
        if not 0 <= row < self.rowCount(parent):
            return _TOP
        node = self.result.tree.children(parent.internalId())[row] if parent.isValid() else ROOT
        return self.createIndex(row, column, int(node))

    def parent(self, index: Index = _TOP) -> QModelIndex:  # type: ignore[override]
        if not index.isValid() or index.internalId() == ROOT:
            return _TOP
        return self.index_of(self.result.tree.parent[index.internalId()])

    def rowCount(self, parent: Index = _TOP) -> int:
        if not parent.isValid():
            return int(self._is_filled)
        return 0 if parent.column() else len(self.result.tree.children(parent.internalId()))

    def columnCount(self, parent: Index = _TOP) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ICON, _TOOLTIP, _ALIGNMENT, _INK):
            return None
        node, result, colouring = index.internalId(), self.result, self.colouring
        size = colouring.tree.sizes[node]
        if role == _INK:
            return None if size else QColor(colours().disabled)
        if role == _TOOLTIP:
            lines = result.titles[node], size_of(result, colouring.tree, node)
            return tooltip("\n".join([*lines, result.notes.get(node, "")]).strip())
        if index.column():
            return {_DISPLAY: f"{size:,}", _ALIGNMENT: _RIGHT}.get(role)
        if role == _ICON and colouring.bands is not None:
            return pie(colouring.shares(node))
        if role == _ICON and node != ROOT:
            return swatch(colouring.of_node[node])
        return "✎ " * (node in result.notes) + result.titles[node] if role == _DISPLAY else None
