"""A figure: marks on two axes, or several such panels."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from .marks import Mark


@dataclass(frozen=True, eq=False)
class Axis:
    """With `names`, a place for each: from the left, or from the top. `colours` sit beside them.

    An end of `range` that is None fits the marks. A "count" has ticks at whole numbers only.
    """

    label: str = ""
    kind: Literal["number", "count", "percent", "log", "date", "hidden"] = "number"
    range: tuple[float | None, float | None] = (None, None)
    _: KW_ONLY
    names: Sequence[str] = ()
    colours: Sequence[str] = ()


HIDDEN = Axis(kind="hidden")


@dataclass(frozen=True, eq=False)
class Figure:
    """The height follows from the width and the content: a row for each name, say.

    `square` makes the plot as high as it is wide; a map, whose axes are both hidden, then keeps
    its shape. `panels` are small multiples, drawn in a grid in place of `marks`, with one legend.
    `legend` adds names and colours to those of the marks.
    """

    title: str
    marks: Sequence[Mark] = ()
    x: Axis = Axis()
    y: Axis = Axis()
    _: KW_ONLY
    caption: str = ""
    square: bool = False
    panels: Sequence["Figure"] = ()
    legend: Sequence[tuple[str, str]] = ()

    def has(self, kind: type) -> bool:
        return any(isinstance(mark, kind) for mark in self.marks)
