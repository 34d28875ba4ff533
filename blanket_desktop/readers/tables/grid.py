"""A table as its file holds it: named columns of cells."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ...arrays import Array, Ints, Strings
from ...messages import Notice, quoted
from ..cells import Cells
from .layout import Layout


@dataclass(frozen=True, eq=False)
class Grid:
    """`source` is the file's name, for messages. Column names are distinct.

    `lines` holds each row's line or row number in the file, and `letters` each column's letter
    in a workbook. `sheets` lists that workbook's sheets. `line_count` includes empty lines.
    """

    source: str
    content: Mapping[str, Cells]
    lines: Ints
    notices: tuple[Notice, ...] = ()
    layout: Layout = field(default_factory=Layout)
    letters: Mapping[str, str] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    line_count: int = 0
    conditions: tuple[str, ...] = ()
    """Those by which rows were already left out, as in the table of a saved project."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.content)

    @property
    def line_word(self) -> str:
        return "line" if self.layout.separator else "row"

    def texts(self, column: str) -> Strings:
        return self.content[column].texts()

    def locate(self, row: int, column: str) -> str:
        """The cell's place in the user's file, for messages."""
        line, name = self.lines[row], quoted(column)
        if column in self.letters:
            cell = f"{self.letters[column]}{line}"
            return f"{self.source}, sheet {quoted(self.layout.sheet)}, cell {cell} (column {name})"
        return f"{self.source}, {self.line_word} {line}, column {name}"

    def take(self, rows: Array | slice) -> "Grid":
        content = {name: cells.take(rows) for name, cells in self.content.items()}
        return replace(self, content=content, lines=self.lines[rows])

    def select(self, columns: Iterable[str]) -> "Grid":
        return replace(self, content={name: self.content[name] for name in columns})

    def noting(self, *notices: Notice) -> "Grid":
        return replace(self, notices=self.notices + notices)


def distinct_names(names: Iterable[str]) -> list[str]:
    """Column names on one line each, with blank and repeated ones numbered."""
    taken: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        name = " ".join(name.split()) or f"Column {place}"
        while name in taken:
            name = f"{name} ({place})"
        taken[name] = None
    return list(taken)
