"""A row for each variable. One delegate paints them all, so 2,000 cost no more than 20."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPointF,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from blanket_desktop.data.summary import Glance
from blanket_desktop.data.variable import Variable
from blanket_desktop.messages import counted, listed, percent, printable

from ..inputs.reading import Reading
from ..inputs.source import Source
from ..widgets.plain import tooltip
from ..widgets.table import Index
from ..widgets.theme import colours
from .offers import KINDS, Offer, kind_offer, role_offer

NAME, KIND, ROLE, UNIT, BLANKS, VALUES = range(6)
_SHARES = {"Column": 25, "Kind": 14, "Role": 18, "Unit": 10, "Blanks": 8, "Values": 25}
_TOP = QModelIndex()
_PAD = 6
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_UNKNOWN = Glance(0)


def assumptions(reading: Reading, variable: Variable) -> list[str]:
    notices = reading.assumed.get(variable.name, ())
    texts = [notice.text for notice in notices]
    glance = reading.glances.get(variable.name, _UNKNOWN)
    is_said = any(notice.option == "numbers" for notice in notices)
    if glance.zeros and not (reading.follows or is_said):
        texts.append(f"0 is read as “not measured”, in {counted(glance.zeros, 'cell')}.")
    if glance.strays:
        texts.append(f"Not a number: {listed(glance.strays)}.")
    return texts


class VariableModel(QAbstractTableModel):
    reading: Reading

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.variables: list[Variable] = []

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.variables)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(_SHARES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            return list(_SHARES)[section]
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.lines(index)[0]
        if role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            notes = assumptions(self.reading, self.variables[index.row()])
            text = "\n".join(filter(None, [*self.lines(index), *notes]))
            return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text
        return None

    def glance(self, index: Index) -> Glance:
        return self.reading.glances.get(self.variables[index.row()].name, _UNKNOWN)

    def lines(self, index: Index) -> tuple[str, str]:
        """A cell's text, and the small print below it."""
        reading, variable, glance = self.reading, self.variables[index.row()], self.glance(index)
        if index.column() == NAME:
            if variable.source and variable.kind == "ticks":
                return variable.part, f"ticked in {variable.source}"
            return variable.name, variable.label * (variable.label != variable.name)
        if index.column() == KIND:
            detail = counted(len(variable.levels), "level") * (variable.kind == "category")
            detail = counted(len(variable.parts), "part") if variable.parts else detail
            return KINDS[variable.kind], "in order" if variable.ordered else detail
        if index.column() == ROLE:
            role, roles = reading.roles.of(variable), reading.roles
            if role == "unused" and reading.problem and variable.name not in roles.left_out:
                return "–", ""
            detail = f"positive: {roles.positive}" * bool(role == "outcome" and roles.positive)
            # Where one text is all that is used, the other columns need no reason.
            reasons = roles.left_out if "input" in reading.uses else {}
            return reading.uses.get(role, ""), reasons.get(variable.name, detail)
        if index.column() == UNIT:
            return variable.unit, ""
        if index.column() == BLANKS:
            share = glance.blanks / max(reading.rows, 1)
            return (f"{glance.blanks:,}", percent(share)) if share else ("–", "")
        if glance.bars or not glance.counts:
            return " to ".join(dict.fromkeys(glance.span)), ""
        if variable.is_measurable:
            counts = sorted(glance.counts, key=lambda each: -each[1])[:4]
            filled = max(reading.rows - glance.blanks, 1)
            return ", ".join(f"{level} ({percent(n / filled)})" for level, n in counts), ""
        return glance.counts[0][0][:300], f"{glance.distinct:,} different"


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "VariableList") -> None:
        super().__init__(view)
        self._view, self._model = view, view.variables

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, theme, cell = self._model, colours(), option.rect
        variable, glance, column = model.variables[index.row()], model.glance(index), index.column()
        is_used = model.reading.roles.of(variable) != "unused" or model.reading.problem
        ink, line = theme.text if is_used else theme.muted, self._view.line
        painter.save()
        painter.setClipRect(cell)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, QColor(theme.selection))
        painter.fillRect(QRect(cell.left(), cell.bottom(), cell.width(), 1), QColor(theme.hover))
        box = QRect(cell.left() + _PAD, cell.top() + 4, cell.width() - 2 * _PAD, 2 * line)
        if notes := assumptions(model.reading, variable):
            # Each cell paints its own stretch of a line that runs the row's whole width.
            across = QRect(_PAD, box.bottom(), self._view.viewport().width() - 2 * _PAD, line)
            self._write(painter, across, " ".join(notes), theme.warning, small=True)
        if option.state & QStyle.StateFlag.State_HasFocus and column in (KIND, ROLE):
            painter.setPen(QColor(theme.accent))
            painter.drawRoundedRect(box.adjusted(-4, -2, 3, 0), 4, 4)
        first, second = model.lines(index)
        top, bottom = box.adjusted(0, 0, 0, -line), box.adjusted(0, line, 0, 0)
        shade = theme.accent if is_used else theme.disabled
        if column == VALUES and len(glance.bars) > 1:
            self._histogram(painter, box.adjusted(0, 1, 0, 3 - line), glance.bars, shade)
            for end, side in zip(glance.span, (_LEFT, _RIGHT), strict=True):
                self._write(painter, bottom.translated(0, 2), end, theme.muted, True, side)
        elif column == VALUES and variable.is_measurable and glance.counts:
            self._shares(painter, top.adjusted(0, 5, 0, -3), glance, shade)
            self._write(painter, bottom, first, theme.muted, small=True)
        else:
            top = top if second else box
            if column in (KIND, ROLE) and self._view.offer_at(index, [variable.name]).values:
                self._arrow(painter, QPointF(top.right() - 8, box.center().y() + 1), theme.muted)
                top, bottom = top.adjusted(0, 0, -14, 0), bottom.adjusted(0, 0, -14, 0)
            self._write(painter, top, first, ink, bold=column == NAME)
            self._write(painter, bottom, second, theme.muted, small=True)
        painter.restore()

    def _write(
        self,
        painter: QPainter,
        box: QRect,
        text: str,
        colour: str,
        small: bool = False,
        side: Qt.AlignmentFlag = _LEFT,
        bold: bool = False,
    ) -> None:
        font = QFont(self._view.font())
        font.setPointSizeF(font.pointSizeF() * (0.9 if small else 1))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        # A survey's questions often differ only in their last words.
        cut = Qt.TextElideMode.ElideMiddle if bold else Qt.TextElideMode.ElideRight
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(
            box, side, QFontMetrics(font).elidedText(printable(text), cut, box.width())
        )

    def _histogram(self, painter: QPainter, box: QRect, bars: tuple[int, ...], colour: str) -> None:
        step = box.width() / len(bars)
        for place, count in enumerate(bars):
            height = max(box.height() * count / max(bars), 1.0) * bool(count)
            bar = QRectF(box.left() + place * step, box.bottom() - height, step - 1, height)
            painter.fillRect(bar, QColor(colour))

    def _shares(self, painter: QPainter, box: QRect, glance: Glance, colour: str) -> None:
        """Commonest first, as the line below names them."""
        sizes = sorted((count for _, count in glance.counts), reverse=True)
        left, total, shade = float(box.left()), max(sum(sizes), 1), QColor(colour)
        for place, size in enumerate(sizes[:50]):
            width = box.width() * size / total
            shade.setAlphaF(max(1 - 0.3 * place, 0.25))
            painter.fillRect(QRectF(left, box.top(), max(width - 1, 0.5), box.height()), shade)
            left += width

    def _arrow(self, painter: QPainter, at: QPointF, colour: str) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colour))
        painter.drawPolyline([at + QPointF(-3.5, -2), at + QPointF(0, 2), at + QPointF(3.5, -2)])


class VariableList(QTableView):
    """A click, Space or Enter on a kind or a role changes it for all the selected rows."""

    selection_changed = Signal()

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source, self._wanted = source, ""
        self.variables = VariableModel(self)
        self.menu = QMenu(self)
        self.setModel(self.variables)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName("Columns")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(_LEFT)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setStretchLastSection(True)
        self.clicked.connect(self._open_menu)
        self.selectionModel().selectionChanged.connect(self.selection_changed)

    @property
    def line(self) -> int:
        return self.fontMetrics().height() + 1

    def selected(self) -> list[str]:
        ranges = self.selectionModel().selection()
        spans = map(ranges.at, range(ranges.count()))
        rows = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
        return [self.variables.variables[row].name for row in rows]

    def select(self, name: str) -> None:
        for row, variable in enumerate(self.variables.variables):
            if variable.name == name:
                self.setCurrentIndex(self.variables.index(row, NAME))
                self.selectRow(row)

    def show_reading(self, reading: Reading) -> None:
        """The selection and the place in the list stay with their columns."""
        model, chosen, current = self.variables, set(self.selected()), self.currentIndex()
        every = reading.table.variables.values() if reading.table else ()
        shown = [each for each in every if self._wanted in f"{each.name} {each.label}".casefold()]
        if shown and [each.name for each in shown] == [each.name for each in model.variables]:
            model.reading, model.variables = reading, shown
            model.dataChanged.emit(model.index(0, 0), model.index(len(shown) - 1, VALUES))
        else:
            model.beginResetModel()
            model.reading, model.variables = reading, shown
            model.endResetModel()
            rows = [row for row, each in enumerate(shown) if each.name in chosen] or [0]
            selection = QItemSelection()
            for row in rows:
                selection.select(model.index(row, 0), model.index(row, VALUES))
            self.setCurrentIndex(model.index(rows[0], max(current.column(), 0)))
            self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
        for row, variable in enumerate(shown):
            self.setRowHeight(row, (2 + bool(assumptions(reading, variable))) * self.line + 9)
        self.selection_changed.emit()

    def narrow_to(self, text: str) -> None:
        self._wanted = text.strip().casefold()
        if self._source.reading:
            self.show_reading(self._source.reading)

    def offer_at(self, index: Index, names: list[str]) -> Offer:
        return (kind_offer if index.column() == KIND else role_offer)(self.variables.reading, names)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            index = self.currentIndex()
            self._open_menu(index if index.column() == KIND else index.siblingAtColumn(ROLE))
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for place, share in enumerate(_SHARES.values()):
            self.setColumnWidth(place, self.viewport().width() * share // 100)

    def _open_menu(self, index: QModelIndex) -> None:
        if index.column() not in (KIND, ROLE) or not (names := self.selected()):
            return
        offer, source = self.offer_at(index, names), self._source
        self.menu.clear()
        for value, text in offer.values.items():
            action = self.menu.addAction(text)
            action.setCheckable(True)
            action.setChecked(value == offer.current)
            action.triggered.connect(
                lambda _=False, it=value: source.correct(offer.answer(source.request, it))
            )
        if offer.values:
            self.menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
