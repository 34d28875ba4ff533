"""Three small bar pictures, painted directly: a page may hold two hundred of them."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from blanket_desktop.diabetes.cohort.check import Summary

from ..widgets.theme import colours

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CENTRE = Qt.AlignmentFlag.AlignCenter


class _Picture(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    @property
    def line(self) -> int:
        return self.fontMetrics().height() + 2

    def write(
        self, painter: QPainter, box: QRectF, text: str, side: Qt.AlignmentFlag, colour: str
    ) -> None:
        painter.setPen(QColor(colour))
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        painter.drawText(box, side, shown)


class Histogram(_Picture):
    """Each class as shares of itself, so that a rare class can still be seen."""

    def __init__(self, summary: Summary) -> None:
        super().__init__()
        self.summary = summary
        self.setFixedHeight(112)
        self.setAccessibleName(f"Histogram of {summary.predictor.label} by class")

    def paint(self, painter: QPainter) -> None:
        counts, levels, theme = self.summary.counts, self.summary.predictor.levels, colours()
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        floor, step = self.height() - self.line, self.width() / counts.shape[1]
        bar = step * (0.3 if levels else 0.44)
        for (label, place), height in np.ndenumerate(shares / shares.max() * (floor - 2)):
            left = (place + 0.5) * step + (label - 1) * bar
            painter.fillRect(QRectF(left, floor - height, bar, height), QColor(theme.series[label]))
        painter.fillRect(QRectF(0, floor, self.width(), 1), QColor(theme.border))
        for place, level in enumerate(levels):
            box = QRectF(place * step, floor, step, self.line)
            self.write(painter, box, level, _CENTRE, theme.muted)
        if not levels:
            box = QRectF(0, floor, self.width(), self.line)
            for value, side in zip(self.summary.extremes, (_LEFT, _RIGHT), strict=True):
                self.write(painter, box, f"{value:g}", side, theme.muted)


class ClassBars(_Picture):
    """Rows of one bar split by class, each under its caption and counts."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[tuple[str, Sequence[int]]] = ()
        self._names: Sequence[str] = ()

    def show_rows(self, names: Sequence[str], rows: Sequence[tuple[str, Sequence[int]]]) -> None:
        self._names, self.rows = names, rows
        self.setMinimumSize(260, len(rows) * (2 * self.line + 8) + self.line + 4)
        self.setAccessibleName("; ".join(f"{caption}: {sum(sizes)}" for caption, sizes in rows))
        self.update()

    def paint(self, painter: QPainter) -> None:
        theme, line, left = colours(), self.line, 0.0
        for name, colour in zip(self._names, theme.series, strict=False):
            painter.fillRect(QRectF(left, line / 2 - 5, 10, 10), QColor(colour))
            self.write(painter, QRectF(left + 15, 0, 200, line), name, _LEFT, theme.text)
            left += self.fontMetrics().horizontalAdvance(name) + 32
        for place, (caption, sizes) in enumerate(self.rows):
            top, left = line + 6 + place * (2 * line + 8), 0.0
            box = QRectF(0, top, self.width(), line)
            self.write(painter, box, caption, _LEFT, theme.text)
            counts = f"{sizes[0]:,} + {sizes[1]:,} = {sum(sizes):,}"
            self.write(painter, box, counts, _RIGHT, theme.muted)
            for size, colour in zip(sizes, theme.series, strict=False):
                width = self.width() * size / sum(self.rows[0][1])
                painter.fillRect(QRectF(left, top + line, width, line - 2), QColor(colour))
                left += width


class PushBars(_Picture):
    """What each input does to the odds: to the right raises them, to the left lowers them."""

    def __init__(self) -> None:
        super().__init__()
        self.factors: Mapping[str, float] = {}

    def show_factors(self, factors: Mapping[str, float]) -> None:
        self.factors = factors
        self.setFixedHeight(len(factors) * (self.line + 6))
        self.setAccessibleName("; ".join(f"{name} {_push(by)}" for name, by in factors.items()))
        self.update()

    def paint(self, painter: QPainter) -> None:
        theme, line, width = colours(), self.line, self.width()
        reach = max([1.0, *(abs(math.log(factor)) for factor in self.factors.values())])
        middle, half = width * 0.59, width * 0.17
        for place, (name, factor) in enumerate(self.factors.items()):
            top = place * (line + 6) + 3
            self.write(painter, QRectF(0, top, middle - half - 4, line), name, _LEFT, theme.text)
            bar = QRectF(middle, top + 2, half * math.log(factor) / reach, line - 4).normalized()
            painter.fillRect(bar, QColor(theme.series[factor > 1]))
            box = QRectF(middle + half, top, width - middle - half, line)
            self.write(painter, box, _push(factor), _RIGHT, theme.muted)
        painter.fillRect(QRectF(middle, 0, 1, self.height()), QColor(theme.disabled))


def _push(factor: float) -> str:
    if abs(factor - 1) < 0.05:
        return "no change"
    return f"up ×{factor:.1f}" if factor > 1 else f"down ÷{1 / factor:.1f}"
