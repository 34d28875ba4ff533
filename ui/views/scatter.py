"""A 3D scatter of any points: drag to turn, scroll to zoom, hover to read, click to select."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QToolTip, QWidget

from blanket_desktop.arrays import Array, Bools, Ints, Matrix
from blanket_desktop.figures.figure import HIDDEN, Axis, Figure
from blanket_desktop.figures.marks import Points
from blanket_desktop.figures.palette import GREY, INK

from ..widgets.graphics import has_opengl
from ..widgets.plain import tooltip
from .camera import Camera
from .cloud import BRIGHTNESS, MOST_AT_REST, MOST_WHILE_MOVING, Cloud, Layer, pick
from .figure_menu import SIDE, FigureButton
from .flat_canvas import FlatCanvas
from .legend import Entry, Legend

if TYPE_CHECKING:
    from .gl_canvas import GlCanvas

_MOST_LEGEND_ENTRIES = 200
_CLICK_SLACK = 4
_PIXELS_IN_AN_EM = 13
_DIMMEST = 0.42
_KEY_TURNS = {
    Qt.Key.Key_Left: (-20, 0),
    Qt.Key.Key_Right: (20, 0),
    Qt.Key.Key_Up: (0, -20),
    Qt.Key.Key_Down: (0, 20),
}
_KEY_ZOOMS = {Qt.Key.Key_Plus: 1.25, Qt.Key.Key_Equal: 1.25, Qt.Key.Key_Minus: 0.8}


def _canvas_for(camera: Camera) -> "GlCanvas | FlatCanvas":
    if not has_opengl():
        return FlatCanvas(camera)
    from .gl_canvas import GlCanvas

    return GlCanvas(camera)


def _rgba(colour: QColor | str) -> Matrix:
    return np.array(QColor(colour).getRgbF(), dtype=np.float32)


def _lit(colour: str) -> str:
    """With just enough white mixed in to show on a dark ground."""
    shade = _rgba(colour)[:3]
    brightness = float(shade @ BRIGHTNESS)
    if brightness >= _DIMMEST:
        return colour
    shade += (1 - shade) * (_DIMMEST - brightness) / (1 - brightness)
    return QColor.fromRgbF(*shade.tolist()).name()


class ScatterView(QWidget):
    """`describe` gives the hover text of a point. A click on empty space reports point -1."""

    point_clicked = Signal(int)
    legend_clicked = Signal(int)

    def __init__(self, title: str = "Map") -> None:
        super().__init__()
        self.title = title
        self.describe: Callable[[int], str] = str
        self.camera = Camera()
        self.canvas = _canvas_for(self.camera)
        self.canvas.setMouseTracking(True)
        self.canvas.setMinimumSize(120, 120)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.canvas.setAccessibleName("3D map; arrow keys turn it, plus and minus zoom")
        self.canvas.installEventFilter(self)
        self.legend = Legend()
        self.legend.clicked.connect(self._legend_chosen)
        self.legend.activated.connect(self._legend_chosen)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(self.legend)
        layout.addSpacing(SIDE)
        self.button = FigureButton(self, self.figure)

        self._pointer = self._pressed_at = QPointF()
        self._moving = False
        self._rest = QTimer(self, singleShot=True, interval=250)
        self._rest.timeout.connect(self._come_to_rest)
        self._hover = QTimer(self, singleShot=True, interval=40)
        self._hover.timeout.connect(self._show_hover)
        self.layers: list[Layer] = []
        self._source: Array | None = None
        self.clear()

    def clear(self) -> None:
        self.set_points(np.zeros((0, 3)), np.zeros(0, dtype=np.intp), (), ())

    def warm_up(self) -> None:
        """Draw a point out of sight, so that the first real ones need not wait for the shaders."""
        if not self.layers:
            self.set_points(np.zeros((1, 3)), np.full(1, -1), (), ())
            self.canvas.grab()
            self.clear()

    def set_points(
        self,
        positions: Array,
        labels: Ints,
        colours: Sequence[str],
        names: Sequence[str],
        marked: Bools | None = None,
        marked_name: str = "",
        kept: Bools | None = None,
    ) -> None:
        """`labels` index `colours` and `names`, with -1 for grey; `marked` points are rings."""
        if positions is not self._source:
            self._source, self._cloud = positions, Cloud(positions)
        self._cloud.keep(kept)
        self._labels, self._marked = labels, marked
        self._given = list(zip(names, colours, strict=True))
        self._marked_name = "" if marked is None else marked_name
        self._recolour()
        self.legend.setVisible(bool(self.legend.entries))
        self._fit_legend()
        self.highlight(None)

    def highlight(self, items: Ints | None) -> None:
        """Fade every other point; None shows them all again."""
        self._highlighted = None if items is None else np.asarray(items, dtype=np.intp)
        self._redraw()

    def reset_view(self) -> None:
        self.camera.reset()
        self.canvas.update()

    def pixel_of(self, item: int) -> QPoint:
        """Where an item is on the canvas."""
        x, y, _ = self.camera.project(self._cloud.positions(np.array([item])), *self._size)[0]
        return QPoint(round(float(x)), round(float(y)))

    def figure(self) -> Figure:
        """The view as it is turned and zoomed, in the colours for paper."""
        colours = np.array([*(_rgba(colour) for _, colour in self._given), _rgba(GREY)])
        marks = []
        for layer in self._layers(colours, QColor("white"), QColor(INK), MOST_AT_REST):
            x, y, depth = self.camera.project(layer.positions, *self._size).T
            far_first = np.argsort(-depth)
            codes = (layer.colours[far_first, :3] * 255).round().astype(int) @ [65536, 256, 1]
            codes, own = np.unique(codes, return_inverse=True)
            shades = np.array([f"#{code:06x}" for code in codes], dtype=object)[own]
            size = layer.size / _PIXELS_IN_AN_EM
            marks.append(Points(x[far_first], -y[far_first], shades, size=size))
        title = self.title + f" (rings: {self._marked_name.lower()})" * bool(self._marked_name)
        across = up = HIDDEN
        if self.camera.zoom > 1:
            across = Axis(kind="hidden", range=(0, self._size[0]))
            up = Axis(kind="hidden", range=(-self._size[1], 0))
        return Figure(title, marks, across, up, square=True, legend=self._given)

    @property
    def _size(self) -> tuple[int, int]:
        return self.canvas.width(), self.canvas.height()

    def _layers(self, colours: Matrix, background: QColor, ink: QColor, most: int) -> list[Layer]:
        if not len(self._cloud.order):
            return []
        return self._cloud.layers(
            colours,
            self._labels,
            self._marked,
            self._highlighted,
            background=_rgba(background),
            ink=_rgba(ink),
            most=most,
        )

    def _recolour(self) -> None:
        on_dark = self.palette().base().color().lightnessF() < 0.5
        entries = [Entry(name, _lit(shade) if on_dark else shade) for name, shade in self._given]
        self._colours = np.array([*(_rgba(entry.colour) for entry in entries), _rgba(GREY)])
        entries = entries[:_MOST_LEGEND_ENTRIES]
        self._named = len(entries)
        if self._marked_name:
            entries.append(Entry(self._marked_name, GREY, hollow=True))
        self.legend.set_entries(entries)

    def _redraw(self) -> None:
        background, ink = self.palette().base().color(), self.palette().text().color()
        most = MOST_WHILE_MOVING if self._moving else MOST_AT_REST
        self.layers = self._layers(self._colours, background, ink, most)
        floor = QColor.fromRgbF(*(_rgba(background) * 0.9 + _rgba(ink) * 0.1).tolist())
        self.canvas.draw(self.layers, background, floor)

    def _fit_legend(self) -> None:
        # The cloud is about as wide as it is tall, and the legend may have the rest.
        spare = np.clip(self.width() - self.height(), 0.38 * self.width(), 0.55 * self.width())
        wanted = self.legend.full_width() + self.legend.verticalScrollBar().sizeHint().width()
        self.legend.setFixedWidth(min(wanted, int(spare)))

    def _legend_chosen(self) -> None:
        if self.legend.currentRow() < self._named:
            self.legend_clicked.emit(self.legend.currentRow())

    def _camera_moved(self) -> None:
        self._rest.start()
        if not self._moving and len(self._cloud.order) > MOST_WHILE_MOVING:
            self._moving = True
            self._redraw()
        self.canvas.update()

    def _come_to_rest(self) -> None:
        if self._moving:
            self._moving = False
            self._redraw()

    def _item_at(self, place: QPointF) -> int:
        return pick(self.layers, self.camera, self._size, place.x(), place.y())

    def _show_hover(self) -> None:
        item = self._item_at(self._pointer)
        text = tooltip(self.describe(item)) if item >= 0 else ""
        QToolTip.showText(self.canvas.mapToGlobal(self._pointer.toPoint()), text, self.canvas)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange:
            self._recolour()
            self._redraw()
        elif event.type() == QEvent.Type.Resize:
            self._fit_legend()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Both canvases only draw; the pointer and keys are handled here, once.
        if isinstance(event, QMouseEvent):
            self._mouse(event)
            return True
        if isinstance(event, QWheelEvent):
            half = min(self._size) / 2
            offset = (event.position() - QPointF(*self._size) / 2) / half
            self.camera.magnify(1.0015 ** event.angleDelta().y(), (offset.x(), -offset.y()))
            self._camera_moved()
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._key(Qt.Key(event.key()))
        if event.type() == QEvent.Type.Leave:
            self._hover.stop()
        return False

    def _key(self, key: Qt.Key) -> bool:
        if key in _KEY_TURNS:
            self.camera.turn(*_KEY_TURNS[key])
        elif key in _KEY_ZOOMS:
            self.camera.magnify(_KEY_ZOOMS[key])
        elif key == Qt.Key.Key_Home:
            self.camera.reset()
        else:
            return False
        self._camera_moved()
        return True

    def _mouse(self, event: QMouseEvent) -> None:
        step, self._pointer = event.position() - self._pointer, event.position()
        self._hover.stop()
        if event.type() == QEvent.Type.MouseButtonRelease:
            stayed = (self._pointer - self._pressed_at).manhattanLength() <= _CLICK_SLACK
            if stayed and event.button() == Qt.MouseButton.LeftButton:
                self.point_clicked.emit(self._item_at(self._pointer))
        elif event.type() != QEvent.Type.MouseMove:
            self._pressed_at = self._pointer
        elif event.buttons() == Qt.MouseButton.NoButton:
            self._hover.start()
        else:
            if event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers():
                self.camera.turn(step.x(), step.y())
            else:
                half = min(self._size) / 2
                self.camera.pan(step.x() / half, -step.y() / half)
            self._camera_moved()
