"""The scatter's points, drawn without OpenGL: for remote desktops and for exported images."""

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from .camera import Camera
from .cloud import FLOOR_LINES, Layer, rasterise


def paint_cloud(
    painter: QPainter,
    layers: list[Layer],
    camera: Camera,
    size: tuple[int, int],
    floor: QColor,
    scale: float,
) -> None:
    """Paint over a rectangle of `size` logical pixels, at `scale` real pixels to each."""
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    painter.setPen(floor)
    ends = camera.project(FLOOR_LINES, *size)[:, :2].reshape(-1, 4)
    painter.drawLines([QLineF(*line) for line in ends.tolist()])
    pixels = rasterise(layers, camera, size, scale)
    image = QImage(
        pixels.data, pixels.shape[1], len(pixels), QImage.Format.Format_RGBA8888_Premultiplied
    )
    painter.drawImage(QRectF(0, 0, *size), image)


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
                size, scale = (self.width(), self.height()), self.devicePixelRatioF()
                paint_cloud(painter, self._layers, self._camera, size, self._floor, scale)
