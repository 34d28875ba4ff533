"""The scatter's points, drawn by pyqtgraph on OpenGL."""

from typing import Any

from OpenGL import GL
from pyqtgraph.opengl import GLLinePlotItem, GLScatterPlotItem, GLViewWidget
from PySide6.QtGui import QColor, QMatrix4x4

from .camera import Camera
from .cloud import FLOOR_LINES, Layer


class _Points(GLScatterPlotItem):  # type: ignore[misc]
    def paint(self) -> None:
        # Depth orders the points within a layer; between layers, the later one wins.
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        super().paint()


class GlCanvas(GLViewWidget):  # type: ignore[misc]
    def __init__(self, camera: Camera) -> None:
        super().__init__()
        self._camera = camera
        self._floor = GLLinePlotItem(pos=FLOOR_LINES, mode="lines", glOptions="opaque")
        self.addItem(self._floor)
        self._points: list[_Points] = []

    def draw(self, layers: list[Layer], background: QColor, floor: QColor) -> None:
        self.setBackgroundColor(background)
        self._floor.setData(color=floor)
        self._floor.setVisible(bool(layers))
        layers = [layer for layer in layers if len(layer.items)]
        while len(self._points) < len(layers):
            # The default, additive blending, is invisible on white.
            self._points.append(_Points(glOptions="opaque"))
            self.addItem(self._points[-1])
        for place, points in enumerate(self._points):
            points.setVisible(place < len(layers))
        for points, layer in zip(self._points, layers, strict=False):
            size = layer.size * self.devicePixelRatioF()
            points.setData(pos=layer.positions, color=layer.colours, size=size)

    def projectionMatrix(self, region: Any, viewport: Any) -> QMatrix4x4:
        return QMatrix4x4(*self._camera.matrix(self.width(), self.height()).ravel().tolist())

    def viewMatrix(self) -> QMatrix4x4:
        return QMatrix4x4()
