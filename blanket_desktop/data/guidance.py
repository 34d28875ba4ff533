"""What the user has said about a table's columns and rows. It overrules every guess."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import BlanketError
from ..messages import quoted
from ..readers.cells import Kind
from ..spelling.answers import answer_key
from ..spelling.dates import DateOrder

_CONDITION = re.compile(r"(.+?)\s*(!=|<=|>=|=|<|>)\s*(.*)", re.DOTALL)


@dataclass(frozen=True)
class ColumnChoice:
    """None leaves a point to the file and the guesser.

    `renamed` pairs a level as it was found with its new label; levels with one label are merged.
    `order` lists labels, which come first. `missing` replaces the codes that were found.
    """

    kind: Kind | None = None
    label: str | None = None
    unit: str | None = None
    renamed: tuple[tuple[str, str], ...] = ()
    order: tuple[str, ...] = ()
    ordered: bool | None = None
    missing: tuple[str, ...] | None = None
    zero_is_blank: bool | None = None


@dataclass(frozen=True)
class Condition:
    """An empty `value` stands for a blank."""

    column: str
    relation: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        if (parts := _CONDITION.fullmatch(text.strip())) is None:
            raise BlanketError(
                f"{quoted(text)} is no condition. Write one such as site=North or age>=40.",
                option="where",
            )
        return cls(*parts.groups())

    def __str__(self) -> str:
        return f"{self.column} {self.relation} {self.value or '(blank)'}"


@dataclass(frozen=True)
class Guidance:
    """`missing` and `not_missing` add and remove codes in every column.

    A row must meet all of `where`, but of several "=" on one column, any will do.
    """

    columns: Mapping[str, ColumnChoice] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    where: tuple[Condition, ...] = ()
    date_order: DateOrder | None = None

    def may_blank(self, code: str) -> bool:
        return answer_key(code) not in map(answer_key, self.not_missing)

    def about(self, column: str, **changes: Any) -> "Guidance":
        """With these fields of the column's `ColumnChoice` changed."""
        choice = replace(self.columns.get(column, ColumnChoice()), **changes)
        return replace(self, columns={**self.columns, column: choice})
