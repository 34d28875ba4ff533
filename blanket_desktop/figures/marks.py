"""What can be drawn on a figure's axes. Later marks lie on top of earlier ones.

A mark with a `name` is in the legend. `notes` are tooltips and `keys` are what a click reports:
one for each point, bar or tile. A NaN is not drawn. All text is plain, never markup.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import KW_ONLY, dataclass

from ..arrays import Array
from .palette import BLUE, GREY

Values = Array | Sequence[float]
"""Numbers; on a date axis, an array of `datetime64`; on a named axis, places from 0."""
Colours = str | Sequence[str] | Array
"""One for the whole mark, or one for each of its parts."""


@dataclass(frozen=True, eq=False)
class Line:
    """`band` is the low and the high y of an interval. `dots` also marks each point."""

    x: Values
    y: Values
    colour: str = BLUE
    _: KW_ONLY
    name: str = ""
    band: tuple[Values, Values] | None = None
    dashed: bool = False
    dots: bool = False
    keys: Sequence[Hashable] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Points:
    """Whiskers are the low and the high ends. Without a `size`, more points are smaller."""

    x: Values
    y: Values
    colour: Colours = BLUE
    _: KW_ONLY
    name: str = ""
    x_whiskers: tuple[Values, Values] | None = None
    y_whiskers: tuple[Values, Values] | None = None
    size: float | None = None
    keys: Sequence[Hashable] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Bars:
    """One bar for each name of the named axis: horizontal if that is y.

    Several `Bars` in a figure stand side by side, unless they are `stacked`. Bars grow from 0,
    or from 1 on a log axis. `texts` are written beyond their ends.
    """

    values: Values
    colour: Colours = BLUE
    _: KW_ONLY
    name: str = ""
    stacked: bool = False
    whiskers: tuple[Values, Values] | None = None
    texts: Sequence[str] = ()
    keys: Sequence[Hashable] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Histogram:
    """Filled steps, with one more edge than heights. Those that overlap show through.

    With `strip`, it ignores the y axis and fills a strip under the plot, as risks do under a
    calibration curve. The strips of one figure share a scale.
    """

    edges: Values
    heights: Values
    colour: str = BLUE
    _: KW_ONLY
    name: str = ""
    strip: bool = False
    key: Hashable = None
    note: str = ""


@dataclass(frozen=True, eq=False)
class Cells:
    """A heat map: `values` has a row for each name of y, and a column for each name of x.

    The shade is full at `limit`, or else at the largest value; negative values take a second hue.
    `texts` are written where they fit, in bold where `marked`. `note` and `key` are asked with a
    row and a column; without `key`, a click reports that pair.
    """

    values: Array
    texts: Sequence[Sequence[str]] = ()
    _: KW_ONLY
    limit: float | None = None
    marked: Array | None = None
    key: Callable[[int, int], Hashable] | None = None
    note: Callable[[int, int], str] | None = None


@dataclass(frozen=True, eq=False)
class Rule:
    """A line right across the plot, at `x` or at `y`."""

    x: float | None = None
    y: float | None = None
    text: str = ""
    _: KW_ONLY
    colour: str = GREY
    dashed: bool = True


@dataclass(frozen=True, eq=False)
class Labels:
    """Texts at or near their places, never overlapping. Earlier ones get the room first."""

    x: Values
    y: Values
    texts: Sequence[str]
    colour: Colours = GREY
    _: KW_ONLY
    keys: Sequence[Hashable] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Tiles:
    """A flat treemap, which fills the plot. `parts` has the tiles inside each tile, if any."""

    sizes: Values
    texts: Sequence[str]
    colour: Colours = BLUE
    _: KW_ONLY
    parts: Sequence["Tiles | None"] = ()
    keys: Sequence[Hashable] = ()
    notes: Sequence[str] = ()


Mark = Line | Points | Bars | Histogram | Cells | Rule | Labels | Tiles
