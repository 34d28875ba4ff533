"""Which points the scatter draws, how large and in what colour. No Qt."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from blanket_desktop.arrays import Array, Bools, Ints, Matrix

from .camera import Camera

# More points than this only cover each other, and stall the window without a graphics card.
MOST_AT_REST = 50_000
MOST_WHILE_MOVING = 20_000
_PICK_RADIUS = 8.0
_FEW = 30
BRIGHTNESS = 0.2126, 0.7152, 0.0722
_FADED, _LEAST_CONTRAST = 0.16, 0.4
_FARTHEST = 2.5

_TICKS = np.linspace(-0.6, 0.6, 7)
FLOOR_LINES: Matrix = np.array(
    [(tick, -0.7, end) for tick in _TICKS for end in (-0.6, 0.6)]
    + [(end, -0.7, tick) for tick in _TICKS for end in (-0.6, 0.6)],
    dtype=np.float32,
)


@dataclass(frozen=True, eq=False)
class Layer:
    """Points of one diameter, in logical pixels; a later layer covers an earlier one."""

    items: Ints
    positions: Matrix
    colours: Matrix
    size: float


@lru_cache(maxsize=1)
def _shuffled(count: int) -> Ints:
    """In this order, every prefix is a fair sample."""
    return np.random.default_rng(0).permutation(count)


class Cloud:
    """Points scaled into the unit ball. Rows that are not finite are never drawn."""

    def __init__(self, positions: Array) -> None:
        self._points = positions[:, :3]
        self.placed: Bools = np.isfinite(sum(self._points.T))
        shuffled = _shuffled(len(positions))
        self.order: Ints = shuffled if self.placed.all() else shuffled[self.placed[shuffled]]
        self._centre, self._reach = 0.0, 1.0
        if len(self.order):
            sample = self._points[self.order[:MOST_WHILE_MOVING]]
            self._centre = np.quantile(sample, [0.02, 0.98], axis=0).mean(axis=0)
            self._reach = np.quantile(np.linalg.norm(sample - self._centre, axis=1), 0.99) or 1.0
        self._all = self.placed, self.order

    def positions(self, items: Ints) -> Matrix:
        points = np.zeros((len(items), 3), dtype=np.float32)
        scaled = (self._points.take(items, axis=0) - self._centre) / self._reach
        points[:, : scaled.shape[1]] = scaled
        # A far outlier is drawn at the rim, where it cannot get behind the eye.
        far = np.flatnonzero(np.einsum("ij,ij->i", points, points) > _FARTHEST**2)
        points[far] *= _FARTHEST / np.linalg.norm(points[far], axis=1, keepdims=True)
        return points

    def keep(self, kept: Bools | None) -> None:
        """Draw only these points, each where it stands among all."""
        self.placed, self.order = self._all
        if kept is not None:
            self.placed, self.order = self.placed & kept, self.order[kept[self.order]]

    def layers(
        self,
        colours: Matrix,
        labels: Ints,
        marked: Bools | None,
        highlighted: Ints | None,
        *,
        background: Matrix,
        ink: Matrix,
        most: int,
    ) -> list[Layer]:
        """What to draw. `colours` has one RGBA row per label, and a last one for label -1."""
        size = float(np.clip(30 / max(len(self.order), 1) ** 0.22, 2, 9))

        def layer(items: Ints, shades: Matrix, diameter: float) -> Layer:
            is_one = shades.ndim == 1
            rows = np.tile(shades, (len(items), 1)) if is_one else shades.take(labels[items], 0)
            return Layer(items, self.positions(items), rows, diameter)

        def dots(items: Ints, shades: Matrix, diameter: float) -> list[Layer]:
            if marked is None:
                return [layer(items, shades, diameter)]
            rings = items[marked[items]]
            return [
                layer(rings, shades, diameter + 2),
                layer(rings, background, diameter - 1),
                layer(items[~marked[items]], shades, diameter),
            ]

        if highlighted is None:
            return dots(self.order[:most], colours, size)
        chosen = highlighted[self.placed[highlighted]]
        chosen = chosen[:: max(1, -(-len(chosen) // most))]
        faded = background + (colours - background) * np.float32(_FADED)
        layers = dots(self.order[: max(most - len(chosen), most // 3)], faded, size)
        if len(chosen) > _FEW:
            return layers + dots(chosen, _standing_out(colours, background, ink), size + 1)
        size = max(size + 2, 12 if len(chosen) == 1 else 7)
        return [*layers, layer(chosen, ink, size + 3), *dots(chosen, colours, size)]


def _standing_out(colours: Matrix, background: Matrix, ink: Matrix) -> Matrix:
    """A pale colour would pass for a faded one."""
    contrast = np.abs((colours - background)[:, :3] @ BRIGHTNESS)
    lack = np.maximum(_LEAST_CONTRAST - contrast, 0) / (1 - contrast).clip(0.1)
    return np.asarray(colours + (ink - colours) * lack[:, None], dtype=np.float32)


def pick(layers: list[Layer], camera: Camera, size: tuple[int, int], x: float, y: float) -> int:
    """The item that the user sees at a pixel, else the closest one nearby, else -1."""
    closest, gap = -1, _PICK_RADIUS
    for layer in reversed(layers):
        if not len(layer.items):
            continue
        seen = camera.project(layer.positions, *size)
        gaps = np.hypot(seen[:, 0] - x, seen[:, 1] - y)
        under = np.flatnonzero(gaps <= layer.size / 2)
        if len(under):
            return int(layer.items[under[seen[under, 2].argmin()]])
        if gaps.min() < gap:
            closest, gap = int(layer.items[gaps.argmin()]), float(gaps.min())
    return closest


def rasterise(layers: list[Layer], camera: Camera, size: tuple[int, int], scale: float) -> Array:
    """The points as RGBA bytes, rows by columns by 4, on a transparent ground."""
    width, height = round(size[0] * scale), round(size[1] * scale)
    picture = np.zeros((height, width), dtype=np.uint32)
    for layer in layers:
        seen = camera.project(layer.positions, width, height)
        far_first = np.argsort(-seen[:, 2])
        nearest = _nearest_per_pixel(seen[far_first], width, height, layer.size * scale / 2)
        shades = (layer.colours[far_first] * 255).round().astype(np.uint8).view(np.uint32).ravel()
        covered = nearest >= 0
        picture[covered] = shades[nearest[covered]]
    return picture.view(np.uint8).reshape(height, width, 4)


def _nearest_per_pixel(seen: Matrix, width: int, height: int, radius: float) -> Array:
    """The last row of `seen` whose disc covers each pixel, or -1."""
    reach = int(radius)
    columns, rows = (np.floor(seen[:, axis]).astype(np.intp) + reach for axis in (0, 1))
    padded = np.full((height + 2 * reach, width + 2 * reach), -1, dtype=np.int32)
    inside = (columns >= 0) & (columns < padded.shape[1]) & (rows >= 0) & (rows < len(padded))
    np.maximum.at(padded, (rows[inside], columns[inside]), np.flatnonzero(inside).astype(np.int32))
    # A disc is a stack of runs; widening one run step by step costs radius, not radius squared.
    nearest = np.full((height, width), -1, dtype=np.int32)
    run, half = padded[:, reach : reach + width].copy(), 0
    for offset in range(reach, -1, -1):
        while (half + 1) ** 2 + offset**2 <= radius**2:
            half += 1
            for start in (reach - half, reach + half):
                np.maximum(run, padded[:, start : start + width], out=run)
        for start in {reach - offset, reach + offset}:
            np.maximum(nearest, run[start : start + height], out=nearest)
    return nearest
