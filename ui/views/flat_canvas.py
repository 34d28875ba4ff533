"""The scatter's points, drawn without OpenGL, as on remote desktops."""

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from .camera import Camera
from .cloud import FLOOR_LINES, Layer, rasterise


class FlatCanvas(QWidget):
    def __init__(self, camera: Camera) -> None:
        super().__init__()
        self._camera = camera
        self._layers: list[Layer] = []
        self._background = self._floor = QColor()

    def draw(self, layers: list[Layer], background: QColor, floor: QColor) -> None:
        self._layers, self._background, self._floor = layers, background, floor
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._background)
            if self._layers:
                size, hint = (self.width(), self.height()), QPainter.RenderHint
                painter.setRenderHints(hint.Antialiasing | hint.SmoothPixmapTransform)
                painter.setPen(self._floor)
                ends = self._camera.project(FLOOR_LINES, *size)[:, :2].reshape(-1, 4)
                painter.drawLines([QLineF(*line) for line in ends.tolist()])
                pixels = rasterise(self._layers, self._camera, size, self.devicePixelRatioF())
                form = QImage.Format.Format_RGBA8888_Premultiplied
                image = QImage(pixels.data, pixels.shape[1], len(pixels), form)
                painter.drawImage(QRectF(0, 0, *size), image)
