"""A sortable table over arrays: only the cells in sight are ever looked at."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from blanket_desktop.arrays import Floats, Ints, Strings
from blanket_desktop.exports.sheets.spreadsheets import defused

from ..workers.task import Task
from .plain import tooltip

Index = QModelIndex | QPersistentModelIndex

_TOP = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LONGEST_CELL = 300
_WIDEST_COLUMN = 380
_MEASURED_ROWS = 25
_MEASURED_COLUMNS = 30
_MOST_SORTED_AT_ONCE = 2_500
_SORTED_BYTES = 64
_MOST_SELECTED_RUNS = 500


def text_ranks(texts: Strings) -> Floats:
    """Numbers that sort as the texts begin, whatever their case, or as their value if all have one.

    Blanks are NaN. Python's own sort would hold up the window even from another thread.
    """
    try:
        return np.fromiter((float(text or "nan") for text in texts), np.float64, len(texts))
    except ValueError:
        folded = (text[:_SORTED_BYTES].casefold().encode(errors="replace") for text in texts)
        starts = np.fromiter(folded, f"S{_SORTED_BYTES}", len(texts))
        return np.where(starts == b"", np.nan, np.unique(starts, return_inverse=True)[1])


@dataclass(frozen=True, eq=False)
class TableColumn:
    """`values` is indexed by row, or is a function of the row.

    `format` is a format spec such as ".1%", or a function of the value. NaN and None are blank.
    `keys` gives a number for every row to sort by, in place of the values.
    """

    title: str
    values: Any
    format: str | Callable[[Any], str] | None = None
    help: str = ""
    keys: Callable[[], Floats] | None = None

    def value(self, row: int) -> Any:
        return self.values(row) if callable(self.values) else self.values[row]

    def text(self, row: int) -> str:
        value = self.value(row)
        if value is None or value != value:
            return ""
        if callable(self.format):
            return self.format(value)
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        if self.format is None and isinstance(value, Real):
            return format(value, "," if isinstance(value, Integral) else ".6g")
        return format(value, self.format or "")

    def order(self, rows: Ints, descending: bool) -> Ints:
        """`rows` by this column's values, with blanks last either way."""
        keys = self.keys() if self.keys else self.values
        if isinstance(keys, np.ndarray) and keys.dtype.kind in "biuf":
            numbers = keys[rows].astype(np.float64)
            return rows[np.argsort(-numbers if descending else numbers, kind="stable")]
        values = [self.value(row) for row in rows.tolist()]
        blank = np.array([each is None or each != each or each == "" for each in values], bool)
        pairs = [(1, each.casefold()) if isinstance(each, str) else (0, each) for each in values]
        filled = sorted(np.flatnonzero(~blank).tolist(), key=pairs.__getitem__, reverse=descending)
        return np.concatenate([rows[filled], rows[blank]])


class ArrayTableModel(QAbstractTableModel):
    """`rows` holds the caller's row numbers in the order shown."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.columns: Sequence[TableColumn] = ()
        self.rows: Ints = np.empty(0, np.int64)
        self.aligns_numbers = True
        self.column_length = 0
        """How many rows a column's `keys` cover, however few are shown."""
        self.sorting = Task(self)
        self._unsorted = self.rows

    def set_columns(self, columns: Sequence[TableColumn], rows: Ints | None = None) -> None:
        """`rows` picks and orders the rows; it is needed if every column is a function."""
        if rows is None:
            lengths = (len(column.values) for column in columns if not callable(column.values))
            rows = np.arange(next(lengths, 0))
        self.sorting.cancel()
        self.beginResetModel()
        self.columns = columns
        self.rows = self._unsorted = np.asarray(rows, np.int64)
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._text(index)[:_LONGEST_CELL]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self._text(index))
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(index.column())
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Qt.ItemDataRole.DisplayRole:
            return column.title
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(column.help or column.title)
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(section)
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.sorting.cancel()
        rows, descending = self._unsorted, order == Qt.SortOrder.DescendingOrder
        if not 0 <= column < len(self.columns):
            self._reorder(rows)
        elif max(len(rows), self.column_length) <= _MOST_SORTED_AT_ONCE:
            self._reorder(self.columns[column].order(rows, descending))
        else:
            self.sorting.start(self.columns[column].order, rows, descending, on_done=self._reorder)

    def _reorder(self, rows: Ints) -> None:
        if rows is not self.rows:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()

    def _text(self, index: Index) -> str:
        return self.columns[index.column()].text(int(self.rows[index.row()]))

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        first = self.columns[column].value(int(self._unsorted[0])) if len(self.rows) else None
        return (
            _RIGHT
            if self.aligns_numbers and isinstance(first, Real) and not isinstance(first, bool)
            else _LEFT
        )


class ArrayTable(QTableView):
    """Its signals and methods speak of the caller's row numbers, however the table is sorted."""

    row_selected = Signal(int)
    row_activated = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.source = ArrayTableModel(self)
        self._selecting = False
        self.setModel(self.source)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        rows = self.verticalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.selectionModel().currentRowChanged.connect(self._announce_selection)
        self.activated.connect(self._announce_activation)
        self.source.sorting.busy_changed.connect(self._show_sorting)

    def set_columns(self, columns: Sequence[TableColumn], rows: Ints | None = None) -> None:
        """Show these in the given order; any sorting by the user is dropped."""
        self.source.set_columns(columns, rows)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        measure = self.fontMetrics().horizontalAdvance
        sample = self.source.rows[:_MEASURED_ROWS].tolist()
        for place, column in enumerate(columns[:_MEASURED_COLUMNS]):
            cells = [measure(column.text(row)[:_LONGEST_CELL]) + 20 for row in sample]
            widest = max([round(measure(column.title) * 1.12) + 30, *cells])
            self.setColumnWidth(place, min(widest, _WIDEST_COLUMN))

    def selected_rows(self) -> Ints:
        ranges = self.selectionModel().selection()
        chosen = np.zeros(len(self.source.rows), bool)
        for place in range(ranges.count()):
            chosen[ranges.at(place).top() : ranges.at(place).bottom() + 1] = True
        return self.source.rows[chosen]

    def select_row(self, row: int) -> None:
        """Select it and scroll to it without a signal; a row that is not shown selects nothing."""
        self._selecting = True
        self.clearSelection()
        for place in np.flatnonzero(self.source.rows == row)[:1].tolist():
            self.setCurrentIndex(self.source.index(place, 0))
            self.selectRow(place)
        self._selecting = False

    def select_rows(self, rows: Ints) -> None:
        """Without scrolling. Too many scattered rows would stall Qt, and then none is selected."""
        chosen = np.isin(self.source.rows, rows).astype(np.int8)
        runs = np.flatnonzero(np.diff(chosen, prepend=0, append=0)).reshape(-1, 2)
        ranges, last = QItemSelection(), len(self.source.columns) - 1
        for start, end in runs.tolist() if len(runs) <= _MOST_SELECTED_RUNS else ():
            ranges.select(self.source.index(start, 0), self.source.index(end - 1, last))
        self.selectionModel().select(ranges, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        """The selected rows, under their titles, as a spreadsheet pastes them."""
        columns = self.source.columns
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        writer.writerow(defused([column.title.replace("\n", " ") for column in columns]))
        for row in self.selected_rows().tolist():
            writer.writerow(defused([column.text(row) for column in columns]))
        QGuiApplication.clipboard().setText(text.getvalue())

    def _show_sorting(self, busy: bool) -> None:
        self.setCursor(Qt.CursorShape.BusyCursor if busy else Qt.CursorShape.ArrowCursor)

    def _announce_selection(self, index: QModelIndex) -> None:
        if index.isValid() and not self._selecting:
            self.row_selected.emit(int(self.source.rows[index.row()]))

    def _announce_activation(self, index: QModelIndex) -> None:
        self.row_activated.emit(int(self.source.rows[index.row()]))
