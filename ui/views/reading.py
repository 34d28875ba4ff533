"""A table for reading: whole wrapped texts with hits marked, beside any other columns.

Only the rows near the screen are ever measured, so a million cost no more than a hundred.
"""

from collections.abc import Callable, Iterable, Sequence
from math import ceil

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem

from blanket_desktop.arrays import Ints
from blanket_desktop.figures.palette import INK

from ..widgets.table import ArrayTable, Index, TableColumn
from ..widgets.theme import colours

Spans = Iterable[tuple[int, int]]

_ACROSS, _ABOVE = 6, 5
_MARK = "#ffe58a"
_LONGEST_TEXT = 50_000
_WIDEST_OTHER, _WIDEST_TEXT, _NARROWEST_TEXT = 130, 760, 160
_TEXT_SHARE, _GIVE = 0.56, 0.8
_SAMPLE = 40


class _Cells(QStyledItemDelegate):
    def __init__(self, table: "ReadingTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, box, shades = self._table, option.rect, colours()
        column = table.source.columns[index.column()]
        if table.selectionModel().isSelected(index):
            painter.fillRect(box, QColor(shades.selection))
        row = int(table.source.rows[index.row()])
        is_quiet = table.wrapped is not None and column is not table.wrapped
        is_quiet &= column.title not in table.main_titles
        painter.save()
        painter.setClipRect(box)
        painter.setPen(
            QColor(table.ink(column, row) or (shades.muted if is_quiet else shades.text))
        )
        corner = QPointF(box.left() + _ACROSS, box.top() + _ABOVE)
        if column is table.wrapped:
            table.laid_out(column.text(row), box.width(), table.hits).draw(painter, corner)
        elif table.wrapped and column.title in table.main_titles:
            table.laid_out(column.text(row), box.width()).draw(painter, corner)
        else:
            self._paint_short(painter, column.text(row), corner, box.width(), box.height())
        painter.restore()

    def _paint_short(
        self, painter: QPainter, text: str, corner: QPointF, width: int, height: int
    ) -> None:
        """On as many lines as the row has anyway, the last of which may be cut."""
        metrics, room = self._table.fontMetrics(), width - 2 * _ACROSS
        lines = max(1, (height - 2 * _ABOVE) // metrics.height())
        words = text[:400].split()
        for line in range(lines):
            count = len(words) if line == lines - 1 else 1
            while count < len(words) and (
                metrics.horizontalAdvance(" ".join(words[: count + 1])) <= room
            ):
                count += 1
            shown = metrics.elidedText(" ".join(words[:count]), Qt.TextElideMode.ElideRight, room)
            painter.drawText(corner + QPointF(0, metrics.ascent() + line * metrics.height()), shown)
            if not (words := words[count:]):
                break


class ReadingTable(ArrayTable):
    """`hits` gives the spans to mark in a text, and `ink` a cell's own colour, if it has one.

    Columns with `main_titles` matter as much as the text: they are whole, and not greyed.
    """

    def __init__(self) -> None:
        super().__init__()
        self.wrapped: TableColumn | None = None
        self.hits: Callable[[str], Spans] = lambda _: ()
        self.ink: Callable[[TableColumn, int], str] = lambda *_: ""
        self.main_titles: set[str] = set()
        self._widths: dict[str, int] = {}
        self._dragged: set[str] = set()
        self._heights: dict[int, int] = {}
        self._is_fitting = False
        self.setItemDelegate(_Cells(self))
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(self.fontMetrics().height())
        # A bar that came and went would change the width, and so the heights that called for it.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 2 * _ABOVE)
        self.horizontalHeader().setMinimumSectionSize(24)
        self.horizontalHeader().sectionResized.connect(self._note_width)
        self.verticalScrollBar().valueChanged.connect(lambda: self._fit_rows())
        self.source.modelReset.connect(self._fit_afresh)
        self.source.aligns_numbers = False

    def show_rows(
        self, columns: Sequence[TableColumn], rows: Ints, wrapped: TableColumn | None = None
    ) -> None:
        """A column keeps its width, and its say in the order, for as long as its title stays."""
        header, titles = self.horizontalHeader(), [column.title for column in columns]
        before, place = self.source.columns, header.sortIndicatorSection()
        sorted_by = before[place].title if 0 <= place < len(before) else None
        self.wrapped, self._is_fitting = wrapped, True
        header.setSortIndicator(-1, order := header.sortIndicatorOrder())
        self.source.set_columns(columns, rows)
        if sorted_by in titles:
            self.sortByColumn(titles.index(sorted_by), order)
        self._is_fitting = False
        self.verticalScrollBar().setValue(0)
        self._fit_columns()

    def scroll_to_place(self, place: int) -> None:
        place = max(min(place, len(self.source.rows) - 1), 0)
        self.scrollTo(self.source.index(place, 0), QAbstractItemView.ScrollHint.PositionAtTop)

    def cells_changed(self) -> None:
        """The columns now give other texts for the same rows. One that needs more room gets it."""
        for each in self.source.columns:
            if each is not self.wrapped and each.title not in self._dragged:
                before = self._widths.pop(each.title, 0)
                self._widths[each.title] = max(before, self._natural_width(each))
        self._fit_columns()
        self.viewport().update()

    def forget(self) -> None:
        self._widths, self._dragged = {}, set()
        self.wrapped = None
        self.set_columns([])

    def laid_out(
        self, text: str, width: int, hits: Callable[[str], Spans] = lambda _: ()
    ) -> QTextLayout:
        if len(text) > _LONGEST_TEXT:
            text = text[:_LONGEST_TEXT] + "…"
        text = "\u2028".join(text.replace("\t", " ").splitlines())
        layout, option, marks = QTextLayout(text, self.font()), QTextOption(), []
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        marked = QTextCharFormat()
        marked.setBackground(QColor(_MARK))
        marked.setForeground(QColor(INK))
        for start, end in hits(text):
            mark = QTextLayout.FormatRange()
            mark.start, mark.length = _units(text[:start]), _units(text[start:end])
            mark.format = marked
            marks.append(mark)
        layout.setFormats(marks)
        layout.beginLayout()
        top = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width - 2 * _ACROSS)
            line.setPosition(QPointF(0, top))
            top += line.height() + 1
        layout.endLayout()
        return layout

    def scrollTo(
        self,
        index: Index,
        hint: QAbstractItemView.ScrollHint = QAbstractItemView.ScrollHint.EnsureVisible,
    ) -> None:
        across = self.horizontalScrollBar().value()
        self._fit_rows(around=index.row())
        super().scrollTo(index, hint)
        self.horizontalScrollBar().setValue(across)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _note_width(self, place: int, _: int, width: int) -> None:
        columns = self.source.columns
        if not self._is_fitting and place < len(columns) - 1:
            self._widths[columns[place].title] = width
            self._dragged.add(columns[place].title)
            self._fit_afresh()

    def _natural_width(self, column: TableColumn) -> int:
        if column.title not in self._widths:
            rows, measure = self.source.rows, self.fontMetrics().horizontalAdvance
            sample = rows[:: len(rows) // _SAMPLE + 1].tolist()
            cells = (measure(column.text(row)[:200]) + 2 * _ACROSS + 2 for row in sample)
            heading = round(measure(column.title) * 1.12) + (26 if len(column.title) > 1 else 12)
            self._widths[column.title] = max([heading, *cells])
        return self._widths[column.title]

    def _fit_columns(self) -> None:
        """The text gets what the others leave, and about half in any case if it needs it."""
        columns, room = self.source.columns, self.viewport().width()
        widths = {each: self._natural_width(each) for each in columns}
        free = [each for each in columns if each.title not in self._dragged]
        others = [each for each in free if each is not self.wrapped]
        for each in others:
            part = 4 if each.title in self.main_titles else 7
            widths[each] = min(widths[each], max(_WIDEST_OTHER, room // part))
        if (text := self.wrapped) and text in free:
            left = room - sum(widths.values()) + widths[text]
            least = min(widths[text], max(int(room * _TEXT_SHARE), _NARROWEST_TEXT))
            if left >= _GIVE * least:  # A little less text is better than a scroll bar.
                least = 0
            widths[text] = min(max(left, least), _WIDEST_TEXT)
        self._is_fitting = True
        self.horizontalHeader().setStretchLastSection(False)
        for place, each in enumerate(columns):
            self.setColumnWidth(place, widths[each])
        self.horizontalHeader().setStretchLastSection(True)
        self._is_fitting = False
        self._fit_afresh()

    def _fit_afresh(self) -> None:
        self._heights.clear()
        self._fit_rows()

    def _fit_rows(self, around: int = -1) -> None:
        """Those in sight and a screen above, so that none grows under the eye on the way back."""
        count, bar = len(self.source.rows), self.verticalScrollBar()
        if self._is_fitting or not count or self.wrapped not in self.source.columns:
            return
        self._is_fitting = True
        header, room = self.verticalHeader(), self.viewport().height()
        top = max(self.rowAt(0), 0)
        within = bar.value() - header.sectionPosition(top)
        is_at_end = 0 < bar.value() == bar.maximum()
        for first in {top, around} - {-1}:
            for places in (range(first, count), range(first - 1, -1, -1)):
                wanted = room + within
                for place in places:
                    header.resizeSection(place, height := self._height(place))
                    if (wanted := wanted - height) < 0:
                        break
        self.updateGeometries()
        within = min(within, header.sectionSize(top))
        bar.setValue(bar.maximum() if is_at_end else header.sectionPosition(top) + within)
        self._is_fitting = False

    def _height(self, place: int) -> int:
        if place not in self._heights:
            row = int(self.source.rows[place])
            tallest = max(
                self.laid_out(each.text(row), self.columnWidth(at)).boundingRect().height()
                for at, each in enumerate(self.source.columns)
                if each is self.wrapped or each.title in self.main_titles
            )
            self._heights[place] = ceil(tallest) + 2 * _ABOVE
        return max(self._heights[place], self.verticalHeader().defaultSectionSize())


def _units(text: str) -> int:
    """Qt counts in UTF-16, where an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
