"""The clusters as a Qt model. An index carries its node's number, so nothing is built ahead."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QObject, Qt

from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT

from ...views.legend import swatch
from ...widgets.plain import tooltip
from ...widgets.table import Index

_TOP = QModelIndex()
_FLAGS = (
    Qt.ItemFlag.ItemIsEnabled
    | Qt.ItemFlag.ItemIsSelectable
    | Qt.ItemFlag.ItemIsDragEnabled
    | Qt.ItemFlag.ItemIsDropEnabled
)
# Qt asks for many roles per cell, and comparing plain numbers is several times quicker.
_DISPLAY, _ICON, _TOOLTIP, _ALIGNMENT = (
    Qt.ItemDataRole.DisplayRole.value,
    Qt.ItemDataRole.DecorationRole.value,
    Qt.ItemDataRole.ToolTipRole.value,
    Qt.ItemDataRole.TextAlignmentRole.value,
)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ClusterModel(QAbstractItemModel):
    """One top row, for the root; the columns are the name and the number of items."""

    result: Clustering

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.colours: list[str] = []

    def show(self, result: Clustering, colours: list[str]) -> None:
        self.beginResetModel()
        self.result, self.colours = result, colours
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
            return 1 if self.colours else 0
        return 0 if parent.column() else len(self.result.tree.children(parent.internalId()))

    def columnCount(self, parent: Index = _TOP) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ICON, _TOOLTIP, _ALIGNMENT):
            return None
        node = index.internalId()
        if role == _TOOLTIP:
            return tooltip(self.result.titles[node])
        if index.column():
            return {_DISPLAY: f"{self.result.tree.sizes[node]:,}", _ALIGNMENT: _RIGHT}.get(role)
        if role == _ICON and node != ROOT:
            return swatch(self.colours[node])
        return self.result.titles[node] if role == _DISPLAY else None
