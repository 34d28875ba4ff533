"""A table as the user sees it: named columns of text."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array, Floats, Ints, Strings
from ..errors import BlanketError
from ..origin import Origin
from .column import Column, plain_number, strings
from .layout import Layout
from .spelling import NO_NUMBER, fold, is_number, proven_marks, readings
from .wording import listed, quoted


@dataclass(frozen=True, eq=False)
class Table:
    """`source` is the file's name, for messages. Column names are distinct.

    `lines` holds each row's line or row number in the file, and `letters` each column's letter
    in a workbook. `sheets` lists that workbook's sheets. `line_count` includes empty lines.
    """

    source: str
    content: Mapping[str, Column]
    lines: Ints
    notices: tuple[str, ...] = ()
    layout: Layout = field(default_factory=Layout)
    letters: Mapping[str, str] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    line_count: int = 0
    origins: tuple[Origin, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.content)

    def texts(self, column: str) -> Strings:
        """Each cell exactly as typed or as Excel shows it; a blank is the empty text."""
        return self.content[column].texts()

    def numbers(self, column: str) -> Floats:
        """Each cell's number, NaN for a blank; any other text raises an error naming its cell."""
        stored = self.content[column]
        values = np.full(len(self), np.nan) if stored.values is None else stored.values.copy()
        if stored.cells is not None:
            rows = np.flatnonzero(np.isnan(values))
            values[rows] = self._parsed(column, rows)
        if (infinite := np.flatnonzero(np.isinf(values))).size:
            raise BlanketError(
                f"{self.locate(int(infinite[0]), column)}: the number is infinite. "
                "Correct it or leave the cell blank."
            )
        return values

    def is_numeric(self, column: str) -> bool:
        """Whether the column is meant to hold numbers, even if a few cells do not."""
        stored = self.content[column]
        if stored.declared is not None:
            return stored.declared == "numbers"
        if stored.cells is None and stored.values is not None:
            return not np.isnan(stored.values).all()
        filled = [text for text in stored.sample() if fold(text) not in NO_NUMBER]
        return 2 * sum(map(is_number, filled)) > len(filled)

    def locate(self, row: int, column: str) -> str:
        """The cell's place in the user's file, for messages."""
        line, name = self.lines[row], quoted(column)
        if column in self.letters:
            cell = f"{self.letters[column]}{line}"
            return f"{self.source}, sheet {quoted(self.layout.sheet)}, cell {cell} (column {name})"
        return f"{self.source}, {self.line_word} {line}, column {name}"

    @property
    def line_word(self) -> str:
        return "line" if self.layout.separator else "row"

    def find(self, name: str) -> str | None:
        """The column of this name, whatever its letter case, spaces and punctuation."""
        if name in self.content:
            return name
        wanted = _bare(name)
        return next((column for column in self.content if wanted and _bare(column) == wanted), None)

    def require(self, name: str) -> str:
        """As `find`, but a missing column is an error."""
        if (column := self.find(name)) is None:
            raise BlanketError(
                f"{self.source} has no column {quoted(name)}. "
                f"Its columns are {listed(self.columns, 30)}."
            )
        return column

    def take(self, rows: Array | slice) -> "Table":
        content = {name: column.take(rows) for name, column in self.content.items()}
        return replace(self, content=content, lines=self.lines[rows])

    def select(self, columns: Iterable[str]) -> "Table":
        return replace(self, content={name: self.content[name] for name in columns})

    def noting(self, *notices: str) -> "Table":
        return replace(self, notices=self.notices + notices)

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark, if the user gave it or the table's numbers agree on one."""
        if self.layout.decimal:
            return self.layout.decimal
        samples = (column.sample(100) for column in list(self.content.values())[:100])
        return _only(proven_marks(text for sample in samples for text in sample))

    def _parsed(self, column: str, rows: Ints) -> Floats:
        texts: list[str] = self.texts(column)[rows].tolist()
        distinct = dict.fromkeys(texts)
        mark = self.layout.decimal or _only(proven_marks(distinct)) or self.decimal
        if mark == "." and (values := _plain_floats(texts)) is not None:
            return values
        mark = mark or self._customary_mark(distinct)
        value_of = {}
        for text in distinct:
            found = {".": np.nan} if fold(text) in NO_NUMBER else readings(text)
            if len(set(found.values())) == 1:
                value_of[text] = next(iter(found.values()))
            elif found and mark:
                value_of[text] = found[mark]
            else:
                raise _not_one_number(self.locate(rows[texts.index(text)], column), text, found)
        return np.array([value_of[text] for text in texts], dtype=np.float64)

    def _customary_mark(self, texts: Iterable[str]) -> str | None:
        """What 1,234 or 1.234 means where no other number tells."""
        joined = "\n".join(texts)
        if "," in joined:
            return "." if self.layout.separator == "," and not proven_marks(texts) else None
        beside_hundreds = re.search(r"^\d{3}$", joined, re.MULTILINE)
        return None if self.layout.separator == ";" and beside_hundreds else "."


def _not_one_number(place: str, text: str, found: Mapping[str, float]) -> BlanketError:
    if not found:
        return BlanketError(
            f"{place}: {quoted(text)} is not a number. Correct it or leave the cell blank."
        )
    return BlanketError(
        f"{place}: {quoted(text)} could be {plain_number(found['.'])} or "
        f"{plain_number(found[','])}. Choose the decimal mark in the preview, or with --decimal."
    )


def _plain_floats(texts: list[str]) -> Floats | None:
    # Python's float also takes 1_000, which in a table is a code.
    if "_" in "".join(texts):
        return None
    try:
        return np.array([float(text) if text else np.nan for text in texts], dtype=np.float64)
    except ValueError:
        return None


def _only(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def distinct_names(names: Iterable[str]) -> list[str]:
    """Column names on one line each, with blank and repeated ones numbered."""
    taken: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        name = " ".join(name.split()) or f"Column {place}"
        while name in taken:
            name = f"{name} ({place})"
        taken[name] = None
    return list(taken)


def table_from(data: Any, source: str = "table") -> Table:
    """A table from a pandas DataFrame, or from a mapping of column names to their values."""
    if isinstance(data, Table):
        return data
    named = [(str(name), _column_from(values)) for name, values in data.items()]
    lengths = {len(column) for _, column in named}
    if len(lengths) != 1 or 0 in lengths:
        raise BlanketError("A table needs at least one row, and columns of equal length.")
    names = distinct_names(name for name, _ in named)
    content = {name: column for name, (_, column) in zip(names, named, strict=True)}
    return Table(source, content, np.arange(1, lengths.pop() + 1))


def _column_from(values: Sequence[Any]) -> Column:
    if str(getattr(values, "dtype", "")).startswith(("int", "uint", "float")):
        array = np.asarray(values)
        # Long IDs have more digits than a float holds.
        if array.dtype.kind == "f" or np.abs(array).max(initial=0) < 2**53:
            return Column(values=array.astype(np.float64))
    cells = list(values)
    numbers = [cell if isinstance(cell, float | np.floating) else np.nan for cell in cells]
    return Column(strings(map(_text_from, cells)), np.array(numbers, dtype=np.float64))


def _text_from(value: Any) -> str:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.strip())
    if isinstance(value, float | np.floating):
        return plain_number(float(value))
    if isinstance(value, np.ndarray):
        return str(value.tolist())
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)
