"""A pyqtgraph plot in the window's colours. Its labels are HTML, so escape users' text."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QWidget

from .theme import Colours, colours

pg.setConfigOptions(antialias=True)


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """A picture to read, not to zoom. Redraw coloured items on `theme_changed`."""

    theme_changed = Signal()
    _colours: Colours | None = None

    def __init__(self, x_label: str = "", y_label: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent, enableMenu=False)
        plot = self.getPlotItem()
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.setContentsMargins(4, 8, 12, 4)
        for side, text in (("bottom", x_label), ("left", y_label)):
            plot.getAxis(side).enableAutoSIPrefix(False)
            plot.getAxis(side).setStyle(maxTickLevel=1, tickLength=4)
            if text:
                plot.setLabel(side, html.escape(text))
        self._take_colours()

    def legend(self, offset: tuple[int, int] = (-8, 8)) -> Any:
        """Items plotted with a `name` appear in it; a negative offset counts from the far side."""
        legend = self.getPlotItem().addLegend(offset=offset, verSpacing=-4)
        self._take_colours()
        return legend

    def line_pen(self, colour: QColor | str, width: float = 1, dashed: bool = False) -> QPen:
        """pyqtgraph counts widths in the screen's own pixels, which at double scale are half."""
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        pen: QPen = pg.mkPen(colour, width=width * self.devicePixelRatioF(), style=style)
        return pen

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._colours not in (None, colours()):
            self._take_colours()
            self.theme_changed.emit()

    def _take_colours(self) -> None:
        chosen = self._colours = colours()
        self.setBackground(chosen.surface)
        plot = self.getPlotItem()
        for side in ("bottom", "left", "top", "right"):
            plot.getAxis(side).setPen(self.line_pen(chosen.disabled))
            plot.getAxis(side).setTextPen(chosen.muted)
        if plot.legend is not None:
            backing = QColor(chosen.surface)
            backing.setAlpha(210)
            plot.legend.setBrush(backing)
            plot.legend.setLabelTextColor(chosen.text)
            for _, entry in plot.legend.items:
                entry.setText(entry.text, color=chosen.text)
