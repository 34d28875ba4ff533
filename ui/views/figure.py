"""Shows a `Figure` in the window's colours, with its tooltips and clicks."""

from functools import cache
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QToolTip

from blanket_desktop.figures.figure import Figure
from blanket_desktop.figures.layout import lay_out
from blanket_desktop.figures.palette import BLUE, blend
from blanket_desktop.figures.scene import (
    Area,
    Boxes,
    Dots,
    Hit,
    Pixels,
    Scene,
    Shape,
    Stroke,
    Style,
    Words,
)

from ..widgets.plain import tooltip
from ..widgets.theme import colours, is_dark
from .figure_menu import SIDE, FigureButton

_TEXT_SIZE = 0.92


class FigureView(pg.GraphicsView):  # type: ignore[misc]
    """`clicked` gives the key under the pointer. The title is left to the page, but is in files.

    It fills its room, and asks for more if its rows need it. With `hugs`, its height is the
    figure's own. Without `legend`, the page must explain the colours.
    """

    clicked = Signal(object)
    figure: Figure | None = None

    def __init__(self, *, hugs: bool = False, legend: bool = True) -> None:
        super().__init__(background=None)
        self._hugs, self._legend = hugs, legend
        self._scene: Scene | None = None
        self._drawn_for: object = None
        self._items: list[QGraphicsItem] = []
        self._least_height = 0
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("FigureView { border: 0; }")
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.button = FigureButton(self, lambda: self.figure)

    def show_figure(self, figure: Figure | None) -> None:
        """It is laid out when it comes into sight, so that a page may hold hundreds."""
        self.figure = figure
        self.setAccessibleName(figure.title if figure else "")
        self.button.setVisible(figure is not None)
        if self._hugs:
            self.laid_out()
        self.viewport().update()

    def laid_out(self) -> Scene | None:
        theme, ratio = colours(), self.devicePixelRatioF()
        wanted = self.figure, self.width(), self._hugs or self.height(), theme, ratio
        if wanted == self._drawn_for:
            return self._scene
        self._drawn_for, self._scene = wanted, None
        while self._items:
            self.removeItem(self._items.pop())
        self.setBackground(theme.surface)
        if self.figure is not None:
            fonts = _fonts(self.font().toString())
            style = Style(fonts.em, fonts.measure, ratio, theme.text, theme.surface)
            height = None if self._hugs else self.height()
            self._scene = scene = lay_out(
                self.figure,
                style,
                self.width() - SIDE + 6,
                height,
                titled=False,
                legend=self._legend,
            )
            drawn = [_item(each, ratio) for each in scene.shapes if not isinstance(each, Words)]
            self._items = [*drawn, _Writing(scene, fonts)]
            for item in self._items:
                self.addItem(item)
            if self._least_height != (least := round(scene.height - scene.slack)):
                self._least_height = least
                self.updateGeometry()
            if self._hugs:
                self.setFixedHeight(round(scene.height))
        return self._scene

    def minimumSizeHint(self) -> QSize:
        return QSize(120, max(self._least_height, 80))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.laid_out()
        super().paintEvent(event)

    def _hit(self, place: QPointF) -> Hit:
        scene = self.laid_out()
        return (scene and scene.hit(place.x(), place.y())) or Hit(None, "")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        acts = self._hit(event.position()).key is not None
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if acts else Qt.CursorShape.ArrowCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        key = self._hit(event.position()).key
        if key is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(key)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The page scrolls.

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure is not None:
            self.button.offer(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (note := self._hit(QPointF(event.pos())).note):
            QToolTip.showText(event.globalPos(), tooltip(note), self)
            return True
        return bool(super().viewportEvent(event))


class _Fonts:
    def __init__(self, description: str) -> None:
        self._font = QFont()
        self._font.fromString(description)
        self.em = round(QFontInfo(self._font).pixelSize() * _TEXT_SIZE)
        self._metrics = [QFontMetricsF(self.font(1, bold)) for bold in (False, True)]

    def font(self, scale: float, bold: bool) -> QFont:
        font = QFont(self._font)
        font.setPixelSize(int(self.em * scale))
        font.setBold(bold)
        return font

    def measure(self, text: str, bold: bool) -> float:
        return self._metrics[bold].horizontalAdvance(text) / self.em


_fonts = cache(_Fonts)


class _Writing(QGraphicsItem):
    """All the words as one item: pyqtgraph's own would each hold a whole text document."""

    def __init__(self, scene: Scene, fonts: _Fonts) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self._scene, self._fonts = scene, fonts

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self._scene.width + SIDE, self._scene.height)

    def paint(self, painter: QPainter, option: Any, widget: object = None) -> None:
        em, exposed, start = self._fonts.em, option.exposedRect, painter.transform()
        for words in (each for each in self._scene.shapes if isinstance(each, Words)):
            if words.angle or exposed.top() - em < words.y < exposed.bottom() + em:
                painter.setFont(self._fonts.font(words.scale, words.bold))
                painter.setPen(QColor(words.colour))
                painter.translate(words.x, words.y)
                painter.rotate(-words.angle)
                left = -words.anchor * painter.fontMetrics().horizontalAdvance(words.text)
                painter.drawText(QPointF(left, 0.36 * em * words.scale), words.text)
                painter.setTransform(start)


def _thin(colour: str) -> str:
    """A line or dot of the main blue is hard to see on a dark ground."""
    return blend(BLUE, "#ffffff", 0.25) if colour == BLUE and is_dark() else colour


def _item(shape: Shape, ratio: float) -> Any:
    match shape:
        case Stroke(x, y, colour, width, dashed):
            style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
            # pyqtgraph counts widths in the screen's own pixels.
            pen = pg.mkPen(_thin(colour), width=max(width * ratio, 1), style=style)
            item = QGraphicsPathItem(pg.arrayToQPath(x, y, connect="finite"))
            item.setPen(pen)
        case Dots(x, y, colour, size):
            return pg.ScatterPlotItem(
                x, y, size=size, pen=None, brush=pg.mkBrush(_thin(colour)), antialias=True
            )
        case Boxes(boxes, colour, opacity):
            left, top, width, height = boxes.T
            item = pg.BarGraphItem(
                x0=left, y0=top, width=width, height=height, pen=pg.mkPen(None), brush=colour
            )
            item.setOpacity(opacity)
        case Area(x, y, colour, opacity):
            item = QGraphicsPathItem(pg.arrayToQPath(x, y))
            item.setPen(Qt.PenStyle.NoPen)
            item.setBrush(QColor(colour))
            item.setOpacity(opacity)
        case Pixels(box, rgba):
            item = pg.ImageItem(rgba, axisOrder="row-major", autoLevels=False, rect=QRectF(*box))
    return item
