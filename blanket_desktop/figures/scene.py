"""A figure once it is laid out: plain shapes at their places, counted from the top left.

The window and the files draw the same shapes, so they cannot come to differ.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..arrays import Array, Floats
from ..messages import writable
from .palette import INK, blend

LINE = 1.25
"""The height of a line of text, in ems."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Stroke(NamedTuple):
    """A NaN lifts the pen."""

    x: Floats
    y: Floats
    colour: str
    width: float
    dashed: bool = False


class Area(NamedTuple):
    x: Floats
    y: Floats
    colour: str
    opacity: float = 1


class Boxes(NamedTuple):
    """A row of left, top, width and height for each."""

    boxes: Floats
    colour: str
    opacity: float = 1


class Dots(NamedTuple):
    x: Floats
    y: Floats
    colour: str
    size: float


class Pixels(NamedTuple):
    box: Box
    rgba: Array


class Words(NamedTuple):
    """One line, with `y` at its middle and `x` the share `anchor` of the way along it."""

    x: float
    y: float
    text: str
    colour: str
    anchor: float = 0
    scale: float = 1
    bold: bool = False
    angle: float = 0


Shape = Stroke | Area | Boxes | Dots | Pixels | Words


class Hit(NamedTuple):
    key: Hashable
    note: str


@dataclass(frozen=True)
class Style:
    """`em` is the size of text, `measure` a text's width in ems, and `density` pixels per unit."""

    em: float
    measure: Callable[[str, bool], float]
    density: float
    ink: str = INK
    paper: str = "#ffffff"

    def faded(self, share: float) -> str:
        return blend(self.ink, self.paper, share)

    def shade(self, colour: str) -> str:
        return self.ink if colour == INK else colour

    def width(self, text: str, bold: bool = False) -> float:
        return self.measure(text, bold) * self.em

    def wrap(self, text: str, room: float, most: int = 1, bold: bool = False) -> list[str]:
        """At most `most` lines that fit, the last with an ellipsis if some text is lost."""
        rest = " ".join(writable(text[:2000]).split())
        lines: list[str] = []
        while rest and len(lines) < most:
            if (width := self.width(rest, bold)) <= room + 0.01:
                return [*lines, rest]
            end = "…" * (len(lines) == most - 1)
            cut = min(len(rest) - 1, int(len(rest) * room / width) + 3)
            while cut > 0 and self.width(rest[:cut] + end, bold) > room:
                cut -= 1
            if cut <= 0:
                break
            if not end and (space := rest.rfind(" ", 0, cut + 1)) > 0:
                cut = space
            lines.append(rest[:cut].rstrip() + end)
            rest = rest[cut:].lstrip()
        return lines


@dataclass
class Scene:
    """`slack` is how much lower it could be."""

    style: Style
    width: float
    height: float = 0
    slack: float = 0
    shapes: list[Shape] = field(default_factory=list)
    spots: list[Callable[[float, float], Hit | None]] = field(default_factory=list)

    def hit(self, x: float, y: float) -> Hit | None:
        """What lies uppermost at a place."""
        return next(filter(None, (spot(x, y) for spot in reversed(self.spots))), None)

    def spot(self, box: Box, hit: Hit | None) -> None:
        if hit:
            self.spots.append(lambda x, y: hit if box.holds(x, y) else None)

    def write(self, lines: list[str], like: Words) -> None:
        """Lines in the manner of `like`, with their middle at its place."""
        step = LINE * self.style.em * like.scale
        # Slanted lines start level with each other.
        across = {0: 0, 45: 1.3, 90: 1}[int(like.angle)]
        for number, line in enumerate(lines):
            offset = (number - (len(lines) - 1) / 2) * step
            x, y = like.x + offset * across, like.y + offset * (not across)
            self.shapes.append(like._replace(x=x, y=y, text=line))
