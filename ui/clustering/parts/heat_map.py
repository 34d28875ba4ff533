"""How the groups are spread over the top-level clusters."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from blanket_desktop.arrays import Ints
from blanket_desktop.messages import counted

from ...widgets.plain import tooltip
from ...widgets.theme import colours

_MOST_GROUPS = 200
_LEAST_ROW, _MOST_ROW = 10, 30
_CHIPS = 10
_NAMES = 110


class HeatMap(QWidget):
    """A row per group and a column per cluster, ordered so that matches lie on the diagonal."""

    cell_clicked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Heat map of groups by clusters")
        self.set_counts(np.zeros((0, 0), dtype=np.intp), (), (), ())

    def set_counts(
        self, counts: Ints, clusters: Sequence[str], shades: Sequence[str], groups: Sequence[str]
    ) -> None:
        """`counts` is clusters by groups; of very many groups, the largest are shown."""
        self._counts, self._clusters, self._shades, self._groups = counts, clusters, shades, groups
        totals = counts.sum(axis=0)
        largest = np.argsort(-totals, kind="stable")[:_MOST_GROUPS]
        self.rows = np.sort(largest[totals[largest] > 0])
        shown = counts[:, self.rows]
        self.columns = np.argsort(shown.argmax(axis=1), kind="stable") if shown.size else self.rows
        self._shares = (shown / totals[self.rows])[self.columns].T
        self.setMinimumHeight(_CHIPS + _LEAST_ROW * len(self.rows))
        self.update()

    def cell_box(self, row: int, column: int) -> QRectF:
        grid = self._grid()
        width, height = grid.width() / len(self.columns), grid.height() / len(self.rows)
        return QRectF(grid.left() + column * width, grid.top() + row * height, width, height)

    def _grid(self) -> QRectF:
        left = min(0.42 * self.width(), 300)
        has_names = self.height() >= self.minimumHeight() * 1.3 + _NAMES
        top = _CHIPS + _NAMES * (has_names and self.width() - left >= 12 * len(self.columns))
        height = min(self.height() - top, _MOST_ROW * len(self.rows))
        return QRectF(left, top, self.width() - left - 4, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().surface)
            if self._shares.size:
                font = painter.font()
                font.setPixelSize(int(np.clip(self.cell_box(0, 0).height() - 1, 9, 12)))
                painter.setFont(font)
                self._paint_cells(painter)
                self._paint_names(painter)

    def _paint_cells(self, painter: QPainter) -> None:
        low, high = (
            np.array(QColor(name).getRgb()) for name in (colours().stripe, colours().accent)
        )
        pixels = np.ascontiguousarray(low + (high - low) * self._shares[..., None] ** 0.7, np.uint8)
        size = len(self.columns), len(self.rows)
        painter.drawImage(self._grid(), QImage(pixels.data, *size, QImage.Format.Format_RGBA8888))
        if self.cell_box(0, 0).width() >= 30 and self.cell_box(0, 0).height() >= 13:
            for row, column in np.argwhere(self._shares >= 0.05).tolist():
                share = self._shares[row, column]
                painter.setPen(colours().on_accent if share > 0.55 else colours().text)
                box = self.cell_box(row, column)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{share:.0%}")

    def _paint_names(self, painter: QPainter) -> None:
        def write(box: QRectF, side: Qt.AlignmentFlag, text: str) -> None:
            fitted = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, int(box.width())
            )
            flags = side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
            painter.drawText(box, flags, fitted)

        painter.setPen(colours().text)
        for row, group in enumerate(self.rows.tolist()):
            cell = self.cell_box(row, 0)
            box = QRectF(4, cell.top(), cell.left() - 10, cell.height())
            write(box, Qt.AlignmentFlag.AlignRight, self._groups[group])
        for column, cluster in enumerate(self.columns.tolist()):
            cell = self.cell_box(0, column)
            chip = QRectF(cell.left(), cell.top() - _CHIPS + 2, cell.width() * 0.92, _CHIPS - 4)
            painter.fillRect(chip, self._shades[cluster])
            if cell.top() > _CHIPS:
                painter.save()
                painter.translate(cell.left(), _NAMES)
                painter.rotate(-90)
                box = QRectF(0, 0, _NAMES - 2, cell.width())
                write(box, Qt.AlignmentFlag.AlignLeft, self._clusters[cluster])
                painter.restore()

    def _cell_at(self, place: QPointF) -> tuple[int, int] | None:
        """The cluster and the group under the pointer."""
        grid = self._grid()
        if not self._shares.size or not grid.adjusted(0, 0, -1, -1).contains(place):
            return None
        column = (place.x() - grid.left()) / grid.width() * len(self.columns)
        row = (place.y() - grid.top()) / grid.height() * len(self.rows)
        return int(self.columns[int(column)]), int(self.rows[int(row)])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self.cell_clicked.emit(*cell)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or not (cell := self._cell_at(QPointF(event.pos()))):
            return super().event(event)
        cluster, group = cell
        count = int(self._counts[cell])
        text = (
            f"Cluster: {self._clusters[cluster]}\nGroup: {self._groups[group]}\n"
            f"{counted(count, 'item')}, {count / self._counts[:, group].sum():.0%} of the group"
        )
        QToolTip.showText(event.globalPos(), tooltip(text), self)
        return True
