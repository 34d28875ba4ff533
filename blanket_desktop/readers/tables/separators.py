"""What separates the cells of a text table, if anything does."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from ...spelling.names import is_known_name
from ...spelling.numbers import is_code, is_number
from .records import records, rejoined

# In order of preference: commas also occur inside numbers and sentences.
_CANDIDATES = ("\t", ";", "|", ",")
_Row = TypeVar("_Row")


def find_separator(lines: list[str]) -> str:
    """One of `layout.SEPARATORS`, judged from the file's first lines."""
    filled = [line.strip() for line in lines if line.strip()]
    split = {mark: [row.cells for row in records(lines, mark)] for mark in _CANDIDATES}
    if bare := [mark for mark, rows in split.items() if not rows]:
        return bare[0]
    if _is_lone_name(filled[0]) and not any(
        _is_plainly_a_table(rows[1:]) for rows in split.values()
    ):
        return "none"
    tight = {
        mark: _regularity([rejoined(row, mark) if mark != "\t" else row for row in rows])
        for mark, rows in split.items()
    }
    best = max(_CANDIDATES, key=tight.__getitem__)
    if tight[best] > 0:
        return "none" if best == "," and _is_column_of_numbers(filled) else best
    for mark in _CANDIDATES:
        if _is_spaced_table([row.cells for row in records(lines, mark, spaced=True)]):
            return mark
    words = _body([line.split() for line in filled])
    numeric = sum(is_number(word) for row in words for word in row[:50])
    if _regularity(words) >= 0.9 and 2 * numeric > sum(len(row[:50]) for row in words):
        return " "
    return "code" if _starts_with_codes(_body(filled)) else "none"


def is_spaced(lines: list[str], separator: str) -> bool:
    """Whether the file has a space after its separators, as in "1, 2, 3"."""
    rests = [line.partition(separator)[2] for line in lines if separator in line]
    rests = [rest for rest in rests if not rest.startswith('"')]
    return 2 * sum(rest.startswith(" ") for rest in rests) > len(rests)


def _body(rows: Sequence[_Row]) -> Sequence[_Row]:
    """The rows that are unlikely to be titles."""
    return rows[min(len(rows) // 3, 40) :]


def _regularity(rows: Sequence[Sequence[str]]) -> float:
    """The share of rows with the usual number of cells; 0 if most rows are not split."""
    widths = [len(row) for row in _body(rows) if len(row) > 1]
    named = bool(rows) and len(rows[0]) > 1 and all(is_known_name(cell) for cell in rows[0])
    if not named and 2 * len(widths) <= len(_body(rows)):
        return 0.0
    usual = max(Counter(widths).values(), default=0) / len(_body(rows))
    # A first row that is split like the rest settles a tie with a mark inside the texts.
    return usual + named + 0.01 * (len(rows[0]) in widths)


def _is_lone_name(line: str) -> bool:
    """A first line such as "text" heads one column, whatever punctuation follows."""
    return re.fullmatch(r'"?\w+"?', line) is not None and is_known_name(line)


def _is_plainly_a_table(rows: Sequence[Sequence[str]]) -> bool:
    """Then a lone word above it is a title."""
    if not rows or len(rows[0]) < 2:
        return False
    coded = all(len(row) > 1 and any(is_code(cell.strip()) for cell in row) for row in rows[1:])
    return all(map(is_known_name, rows[0])) or (coded and len(rows) > 2)


def _is_column_of_numbers(filled: Sequence[str]) -> bool:
    """One name above 31,5 and 24,2: the commas are decimal marks."""
    first, *rest = filled
    return "," not in first and len(first.split()) == 1 and all(map(is_number, rest))


def _is_spaced_table(rows: Sequence[Sequence[str]]) -> bool:
    """Tells "001, Cholera" from a list of sentences that have commas in them."""
    body = _body(rows)
    if _regularity(rows) == 0:
        return False
    if any(len(row) > 1 and all(map(is_known_name, row)) for row in rows[:3]):
        return True
    coded = sum(
        len(row) > 1 and any(is_code(cell.strip()) for cell in (row[0], row[-1])) for row in body
    )
    short = all(len(cell.split()) < 3 for row in body for cell in row)
    return coded >= 0.9 * len(body) or (short and len(body[0]) > 2 and _regularity(rows) >= 1)


def _starts_with_codes(lines: Sequence[str]) -> bool:
    """Tells "0010 Cholera" from "5 mg aspirin" by codes that are long or padded, and distinct."""
    coded = [line for line in lines if len(line.split()) > 1 and is_code(line.split()[0])]
    codes = [line.split()[0] for line in coded]
    if len(set(codes)) < 0.9 * len(lines) - 1 or 2 * len(coded) <= len(lines):
        return False
    padded = any(
        line[len(code) :].startswith("  ") for line, code in zip(coded, codes, strict=True)
    )
    return padded or min(map(len, codes)) >= 3
