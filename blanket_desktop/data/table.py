"""A table as it is understood: the file's cells, and a variable for each column."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays import Array, Bools, Floats, Ints, Strings
from ..errors import BlanketError
from ..messages import Notice, listed, quoted
from ..origin import Origin
from ..readers.cells import Cells, strings
from ..readers.tables.grid import Grid
from ..spelling.answers import answer_key
from ..spelling.dates import DateOrder, day_part, mixed_moments, moments, proven_orders
from ..spelling.markup import without_markup
from ..spelling.names import name_key, names_birth
from ..spelling.non_answers import is_beyond_a_limit, lacks_number
from ..spelling.numbers import pair, plain_number, proven_marks, quantity
from ..spelling.units import unit_spelled
from .guidance import Guidance
from .levels import level_codes
from .numbers import Numbers, read_numbers
from .ticks import tick_values
from .variable import PAIR_PARTS, Variable

LARGEST_VALUE = 1e15


@dataclass(frozen=True, eq=False)
class Table:
    """`variables` has each of the grid's columns, followed by any that are derived from it.

    `assumed` is what the guesser wants the user to know. `population` says whom the rows describe,
    where that is known. The methods also read a variable from elsewhere, such as a model's.
    """

    grid: Grid
    variables: Mapping[str, Variable] = field(default_factory=dict)
    assumed: tuple[Notice, ...] = ()
    guidance: Guidance = field(default_factory=Guidance)
    population: str = ""
    origins: tuple[Origin, ...] = ()
    _numbers: dict[tuple[str, str], Numbers] = field(default_factory=dict, repr=False)
    _codes: dict[Variable, Ints] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.grid)

    def __getitem__(self, name: str) -> Variable:
        return self.variables[name]

    @property
    def source(self) -> str:
        return self.grid.source

    @cached_property
    def following(self) -> dict[str, str]:
        """The column after each."""
        return dict(pairwise(self.grid.columns))

    def notices_about(self, names: Iterable[str | None]) -> tuple[Notice, ...]:
        """Those on the whole file, and on these variables."""
        about = {"", *(each for name in names if name for each in (name, self[name].column))}
        return (*self.grid.notices, *(each for each in self.assumed if each.column in about))

    def find(self, name: str) -> str | None:
        """The variable of this name or label, whatever its letter case, spaces and punctuation."""
        return name if name in self.variables else self._by_key.get(name_key(name))

    def require(self, name: str, option: str = "") -> str:
        if (found := self.find(name)) is None:
            raise BlanketError(
                f"{self.source} has no column {quoted(name)}. "
                f"Its columns are {listed(list(self.variables), 30)}.",
                option=option,
            )
        return found

    def take(self, rows: Array | slice) -> "Table":
        return replace(self, grid=self.grid.take(rows), _numbers={}, _codes={})

    def select(self, columns: Iterable[str]) -> "Table":
        grid = self.grid.select(columns)
        kept = {name: each for name, each in self.variables.items() if each.column in grid.content}
        return replace(self, grid=grid, variables=kept, _numbers={}, _codes={})

    def texts(self, name: str) -> Strings:
        """Each cell exactly as typed or as Excel shows it; a blank is the empty text."""
        return self.grid.texts(self[name].column)

    def prose(self, name: str) -> Strings:
        """The cells without markup, and empty where the user called them missing."""
        texts, missing = self.texts(name), set(map(answer_key, self[name].missing))
        if self[name].kind != "text":
            missing = set(map(answer_key, self.guidance.missing))
        plain = strings(map(without_markup, texts.tolist()))
        if missing:
            plain[[answer_key(text) in missing for text in plain]] = ""
        return texts if np.array_equal(plain, texts) else plain

    def values(self, variable: Variable) -> Floats:
        """Each row's number, or its place among the levels; NaN for a blank or an unseen level."""
        if variable.kind == "ticks":
            return tick_values(variable, self.grid.texts(variable.column))
        if variable.kind == "category":
            codes = self.codes(variable)
            return np.where(codes < 0, np.nan, codes)
        found = self.numbers_in(variable)
        self._check(variable, found)
        values = np.where(np.isin(found.values, blank_numbers(variable)), np.nan, found.values)
        if (absurd := np.abs(values) > LARGEST_VALUE).any():
            cause = "this number is infinite or too large to be a measurement. Correct it."
            raise self._problem(variable, absurd, cause)
        return values

    def codes(self, variable: Variable) -> Ints:
        """For a category: each row's place among the levels, or BLANK, or UNSEEN."""
        if variable not in self._codes:
            self._codes[variable] = level_codes(variable, self.grid.texts(variable.column))
        return self._codes[variable]

    def days(self, variable: Variable) -> Array:
        """`dates` without their times. A million timestamps have few days, each read once."""
        cells: list[str] = self.grid.texts(variable.column).tolist()
        hours, places = _distinct(text.partition(":")[0] for text in cells)
        days, day_of = _distinct(map(day_part, hours))
        return self._moments(variable, days, day_of[places]).astype("datetime64[D]")

    def dates(self, variable: Variable) -> Array:
        """NaT for a blank, and for a cell that is no whole date or could be two."""
        return self._moments(variable, *_distinct(self.grid.texts(variable.column).tolist()))

    def _moments(self, variable: Variable, texts: list[str], places: Ints) -> Array:
        orders = self.date_orders(texts)
        if len(orders) < 2:
            return moments(texts, next(iter(orders), None), past=names_birth(variable.name))[places]
        return mixed_moments(texts, places)

    def date_orders(self, texts: Collection[str]) -> set[DateOrder]:
        """Whether day or month comes first: as the user said, or these texts or the others show."""
        if self.guidance.date_order:
            return {self.guidance.date_order}
        own = set(filter(None, proven_orders(texts)))
        others = own or set(filter(None, proven_orders(self._sample)))
        return own or (others if len(others) == 1 else set())

    def numbers_in(self, variable: Variable) -> Numbers:
        """The cells as they read, before missing codes are blanked or anything is checked."""
        key = variable.column, variable.part
        if key not in self._numbers:
            cells = self.grid.content[variable.column]
            if variable.part:
                side = PAIR_PARTS.index(variable.part)
                cells = Cells(strings((pair(text) or (text, text))[side] for text in cells.texts()))
            self._numbers[key] = read_numbers(cells, self._decimal_mark)
        return self._numbers[key]

    def units_beside(self, variable: Variable) -> dict[str, int]:
        """The units that another column gives its numbers, each with its first row."""
        if (name := variable.units_in) not in self.grid.content:
            return {}
        rows = np.flatnonzero(~np.isnan(self.numbers_in(variable).values))[::-1]
        firsts = dict(zip(self.grid.texts(name)[rows].tolist(), rows.tolist(), strict=True))
        units = {unit_spelled(text): row for text, row in firsts.items()}
        return {unit: units[unit] for unit in sorted(units, key=units.__getitem__) if unit}

    def _check(self, variable: Variable, found: Numbers) -> None:
        if len(beside := self.units_beside(variable)) > 1:
            usual, other, *_ = beside
            raise self._problem(
                variable,
                np.arange(len(self)) == beside[other],
                f"this number is in {other}, and others are in {usual}. Convert the column to one "
                "unit, keep only the rows with one, or leave it out.",
            )
        missing = set(map(answer_key, variable.missing))
        for text in found.others:
            if not lacks_number(text) and answer_key(text) not in missing:
                if written := quantity(text):
                    either = " or ".join(map(plain_number, written.readings.values()))
                    cause, option = f"could be {either}. Choose the decimal mark.", "decimal"
                elif is_beyond_a_limit(text):
                    cause = (
                        "is a result beyond the laboratory's limit, which the file does not give. "
                        "Write the limit in such cells, as in <0.5 or >400. Or declare it a "
                        "missing value, which loses the most extreme results."
                    )
                    option = "missing"
                else:
                    cause = "is not a number. Correct it, or declare it a missing value."
                    option = "missing"
                raise self._problem(variable, text, f"{quoted(text)} {cause}", option)
        if len(found.units) > 1:
            usual, other, *_ = found.units.values()
            raise self._problem(
                variable,
                other,
                f"{quoted(other)} is in another unit than {quoted(usual)}. Convert the column to "
                "one unit, or leave it out.",
            )

    def _problem(
        self, variable: Variable, cell: str | Bools, cause: str, option: str = ""
    ) -> BlanketError:
        texts = self.grid.texts(variable.column)
        rows = (texts == cell) if isinstance(cell, str) else cell
        if not rows.any():
            rows = np.array([cell in text for text in texts])
        place = self.grid.locate(int(np.argmax(rows)), variable.column)
        return BlanketError(f"{place}: {cause}", option=option, column=variable.name)

    def _decimal_mark(self, texts: Collection[str]) -> str | None:
        layout = self.grid.layout
        if layout.decimal:
            return layout.decimal
        if len(proven := proven_marks(texts)) == 1 or len(self._proven_marks) == 1:
            return next(iter(proven if len(proven) == 1 else self._proven_marks))
        # What 1,234 or 1.234 means where no other number tells.
        joined = "\n".join(texts)
        if "," in joined:
            return "." if layout.separator == "," and not proven else None
        return None if layout.separator == ";" and re.search(r"(?m)^\d{3}$", joined) else "."

    @cached_property
    def _sample(self) -> list[str]:
        typed = [cells for cells in self.grid.content.values() if cells.typed is not None]
        return [text for cells in typed[:100] for text in cells.sample(100)]

    @cached_property
    def _proven_marks(self) -> set[str]:
        return proven_marks(self._sample)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        last_first = list(self.variables.values())[::-1]
        by_label = {name_key(each.label): each.name for each in last_first}
        by_key = by_label | {name_key(each.name): each.name for each in last_first}
        return {key: name for key, name in by_key.items() if key}


def blank_numbers(variable: Variable) -> list[float]:
    """The numbers among the variable's missing codes."""
    codes = (each.readings for each in map(quantity, variable.missing) if each)
    return [code.get(".", code.get(",", 0.0)) for code in codes] + [0.0] * variable.zero_is_blank


def _distinct(texts: Iterable[str]) -> tuple[list[str], Ints]:
    """The different texts, and each one's place among them."""
    place_of: defaultdict[str, int] = defaultdict(lambda: len(place_of))
    places = np.fromiter((place_of[text] for text in texts), np.intp)
    return list(place_of), places
