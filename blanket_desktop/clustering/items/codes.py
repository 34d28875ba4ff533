"""The codes that people gave to the items. A project carries them, with a tree or without."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from ...arrays import Bools, Ints
from ...errors import BlanketError
from ...findings.breakdown import BreakdownChoice
from ...messages import Notice, listed, quoted
from ...spelling.answers import answer_key

NONE_OF_THESE = "None of these"

Answer = tuple[int, ...]
"""Places among a codebook's codes, in order. The empty answer is "none of these"."""


def code_key(name: str) -> str:
    """The same for names that differ only in letter case or spacing."""
    return answer_key(name).replace(" ", "")


@dataclass(frozen=True)
class Code:
    """`examples` are rows of the cluster that it was made from: hints, and nobody's answers."""

    name: str
    description: str = ""
    examples: tuple[int, ...] = ()


def _no_rows() -> Ints:
    return np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Codebook:
    """Codes, and the user's answers: `rows[i]` was given `answers[given[i]]`.

    `rows` are in the order in which they were coded. Those that `arrived` coded were read from
    `column`. `several` allows more than one code in a row.
    """

    name: str
    codes: tuple[Code, ...] = ()
    several: bool = False
    rows: Ints = field(default_factory=_no_rows)
    given: Ints = field(default_factory=_no_rows)
    answers: tuple[Answer, ...] = ()
    column: str = ""
    arrived: Ints = field(default_factory=_no_rows)
    skipped: frozenset[int] = frozenset()
    confirmed: frozenset[int] = frozenset()
    """Rows that were answered twice, and so need no second look."""
    offered: frozenset[int] = frozenset()
    """Rows that a run listed to be coded next. If they come back coded, they did not `arrive`."""
    breakdowns: tuple[BreakdownChoice, ...] = ()
    notices: tuple[Notice, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(code.name for code in self.codes)

    def find(self, name: str) -> int | None:
        return self._places.get(code_key(name))

    def place(self, code: int | str) -> int:
        """Of a code that is given by its name, in any spelling, or by its place."""
        found = self.find(code) if isinstance(code, str) else int(code)
        if found is None or not 0 <= found < len(self.codes):
            known = f"Its codes are {listed(self.names, 30)}." if self.codes else "Add it first."
            raise BlanketError(f"{quoted(self.name)} has no code {quoted(code)}. {known}")
        return found

    def answer(self, row: int) -> Answer | None:
        """None if the user has not coded the row."""
        found = self.given[self.rows == row]
        return self.answers[found[0]] if len(found) else None

    def spelt(self, answer: Answer) -> str:
        return "; ".join(self.names[code] for code in answer) or NONE_OF_THESE

    def ticks(self, answers: tuple[Answer, ...]) -> Bools:
        """Answers by codes, with a last column for "none of these"."""
        ticks = np.zeros((len(answers), len(self.codes) + 1), dtype=bool)
        for row, answer in zip(ticks, answers, strict=True):
            row[list(answer) or -1] = True
        return ticks

    @cached_property
    def counts(self) -> Ints:
        """How many rows the user gave each code, and lastly "none of these"."""
        return np.bincount(self.given, minlength=len(self.answers)) @ self.ticks(self.answers)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {code_key(name): place for place, name in enumerate(self.names)}


CodeAction = Literal[
    "code",
    "clear",
    "skip",
    "add_code",
    "change_code",
    "merge_codes",
    "remove_code",
    "add_codebook",
    "change_codebook",
    "remove_codebook",
]


@dataclass(frozen=True)
class CodeEdit:
    """`stamp` is a digest of this edit and all before it. `row` is the first that it touched."""

    action: CodeAction
    stamp: str
    book: int = 0
    row: int | None = None

    @property
    def label(self) -> str:
        """For a menu, such as "Code row"."""
        return self.action.replace("_", " ").capitalize() + ("" if self.row is None else " row")
