"""Where the scatter is seen from; drawing, picking and export share this one projection."""

from dataclasses import dataclass

import numpy as np

from blanket_desktop.arrays import Floats, Matrix

# The cloud fits the unit ball, so the eye stays outside it at any zoom.
_EYE_DISTANCE = 4.0
_DEPTH_RANGE = 3.5
_DEGREES_PER_PIXEL = 0.5


@dataclass
class Camera:
    """Angles are in degrees; `shift` moves the picture, in halves of the view's shorter side."""

    azimuth: float = -20.0
    elevation: float = 20.0
    zoom: float = 1.0
    shift: tuple[float, float] = (0.0, 0.0)

    def reset(self) -> None:
        vars(self).update(vars(Camera()))

    def turn(self, right: float, down: float) -> None:
        self.azimuth += right * _DEGREES_PER_PIXEL
        self.elevation = float(np.clip(self.elevation + down * _DEGREES_PER_PIXEL, -90, 90))

    def pan(self, right: float, up: float) -> None:
        self.shift = (self.shift[0] + right, self.shift[1] + up)

    def magnify(self, factor: float, about: tuple[float, float] = (0.0, 0.0)) -> None:
        """Zoom so that the place `about`, in the units of `shift`, stays where it is."""
        zoom = float(np.clip(self.zoom * factor, 0.4, 200))
        ratio, self.zoom = zoom / self.zoom, zoom
        x, y = (fixed + (now - fixed) * ratio for fixed, now in zip(about, self.shift, strict=True))
        self.shift = (x, y)

    def matrix(self, width: float, height: float) -> Floats:
        """From homogeneous positions to OpenGL's clip space."""
        turn, tilt = np.radians([self.azimuth, self.elevation])
        spin = np.array(
            [[np.cos(turn), 0, np.sin(turn)], [0, 1, 0], [-np.sin(turn), 0, np.cos(turn)]]
        )
        lean = np.array(
            [[1, 0, 0], [0, np.cos(tilt), -np.sin(tilt)], [0, np.sin(tilt), np.cos(tilt)]]
        )
        right, up, toward = np.column_stack([lean @ spin, np.zeros(3)])
        distance = np.array([0, 0, 0, 1]) - toward / _EYE_DISTANCE
        side = min(width, height)
        return np.array(
            [
                (right * self.zoom + distance * self.shift[0]) * side / width,
                (up * self.zoom + distance * self.shift[1]) * side / height,
                -toward / (_DEPTH_RANGE * _EYE_DISTANCE),
                distance,
            ]
        )

    def project(self, positions: Matrix, width: float, height: float) -> Matrix:
        """Each position's pixel column, pixel row and depth (smaller is nearer)."""
        matrix = self.matrix(width, height).astype(np.float32)
        clip = positions @ matrix[:, :3].T + matrix[:, 3]
        half = np.array([width / 2, -height / 2, 1], dtype=np.float32)
        centre = np.array([width / 2, height / 2, 0], dtype=np.float32)
        return np.asarray(clip[:, :3] / clip[:, 3:] * half + centre, dtype=np.float32)
