"""The area inside a figure's axes, on which marks are drawn."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, Floats
from .figure import Figure
from .marks import Bars, Colours, Labels, Points, Tiles
from .scales import Scale
from .scene import Box, Hit, Scene, Stroke, Style


@dataclass(frozen=True)
class Plot:
    """`strip` is the height of the strip beneath the area."""

    scene: Scene
    figure: Figure
    area: Box
    x: Scale
    y: Scale
    strip: float

    @property
    def style(self) -> Style:
        return self.scene.style

    def segments(self, x0: Any, y0: Any, x1: Any, y1: Any, colour: str, ems: float) -> None:
        x0, y0, x1, y1, gap = np.broadcast_arrays(*np.atleast_1d(x0, y0, x1, y1, np.nan))
        if len(gap):
            x, y = np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()
            self.scene.shapes.append(Stroke(x, y, colour, ems * self.style.em))

    def name_spot(self, box: Box, name: str, lines: list[str]) -> None:
        self.scene.spot(box, Hit(None, name) if " ".join(lines) != name else None)

    def across(self, values: Any) -> Floats:
        return np.clip(self.x(values), self.area.left, self.area.right)

    def down(self, values: Any) -> Floats:
        return np.clip(self.y(values), self.area.top, self.area.bottom)

    def inside(self, x: Floats, y: Floats) -> Array:
        left, top, width, height = self.area
        return (abs(x - left - width / 2) <= width / 2 + 0.01) & (
            abs(y - top - height / 2) <= height / 2 + 0.01
        )

    def by_colour(self, colour: Colours, among: Array) -> Iterator[tuple[str, Array]]:
        """Each colour, with those of the places `among` that have it."""
        own = np.full(len(among), colour) if isinstance(colour, str) else np.asarray(colour)[among]
        for each in dict.fromkeys(own.tolist()):
            yield self.style.shade(each), among[own == each]


def hit_of(mark: Points | Bars | Labels | Tiles, place: int) -> Hit | None:
    key = mark.keys[place] if len(mark.keys) else None
    note = mark.notes[place] if len(mark.notes) else ""
    return Hit(key, note) if note or key is not None else None
