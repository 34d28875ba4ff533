"""What a column is. Every tab, command, saved file and export shares this one description."""

from dataclasses import dataclass
from typing import get_args

from ..readers.cells import Kind, Purpose
from ..spelling.numbers import is_number
from ..spelling.units import split_unit

KINDS: tuple[Kind, ...] = get_args(Kind)
TICK_LEVELS = ("no", "yes")
PAIR_PARTS = ("first", "second")


@dataclass(frozen=True)
class Variable:
    """A category has `levels`, and `recodes` pairs any other cell with the level that it means.

    `missing` lists the cells that mean "not measured", beyond blanks such as NA. A column with
    `parts`, such as 128/82 or several ticks in a cell, is used through the variables derived from
    it, each of which has that column as its `source` and holds one `part`. `aliases` are other
    names under which a file may hold the same thing. `pool` is a level that also stands for any
    unseen value. `units_in` names a column that gives each number's unit.
    """

    name: str
    kind: Kind
    label: str = ""
    unit: str = ""
    levels: tuple[str, ...] = ()
    ordered: bool = False
    recodes: tuple[tuple[str, str], ...] = ()
    missing: tuple[str, ...] = ()
    zero_is_blank: bool = False
    purpose: Purpose = ""
    parts: tuple[str, ...] = ()
    source: str = ""
    part: str = ""
    aliases: tuple[str, ...] = ()
    caution: str = ""
    pool: str = ""
    units_in: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "label", self.label or self.name)

    @property
    def column(self) -> str:
        """The file's column that holds its cells."""
        return self.source or self.name

    @property
    def title(self) -> str:
        is_bare = self.unit and not split_unit(self.label)[1]
        return f"{self.label} ({self.unit})" if is_bare else self.label

    @property
    def is_measurable(self) -> bool:
        """Whether it has one value for each row that can be calculated with."""
        return self.kind in ("number", "category", "ticks") and not self.parts

    @property
    def is_numeric(self) -> bool:
        """Whether its cells are numbers, be they amounts or codes."""
        if self.kind == "category":
            return all(map(is_number, self.levels))
        return self.kind == "number" and not self.parts
