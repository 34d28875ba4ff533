"""Which of a table's first rows are titles, column names, units and data."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median

from ...errors import BlanketError
from ...messages import Notice, places, quoted
from ...spelling.answers import lacks_number
from ...spelling.dates import is_date
from ...spelling.names import is_known_name, text_rank
from ...spelling.numbers import is_code, is_number

HEAD_ROWS = 120
_MOST_TITLE_ROWS = 40
_MOST_COLUMNS_JUDGED = 60
_RULE = re.compile(r"[-=:+ ]*")
_UNIT = re.compile(r"[(\[].*[)\]]|\S*[/%]\S*|years?|kg|cm|mm ?hg", re.IGNORECASE)

Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    """`line` is 0 and `names` empty without column names; `start` indexes the first data row."""

    names: Row
    line: int
    start: int
    notices: tuple[Notice, ...]


def find_header(
    source: str, rows: Sequence[Row], lines: Sequence[int], chosen: int | None, line_word: str
) -> Header:
    """`rows` are the file's first rows that are not blank, stripped; `lines` their numbers."""
    head = _Head([row[:_MOST_COLUMNS_JUDGED] for row in rows], lines)
    if chosen and chosen not in lines:
        raise BlanketError(
            f"{source}: {line_word} {chosen} is empty or too far down to hold the column names."
        )
    index = head.names_row() if chosen is None else lines.index(chosen) if chosen else None
    if index is None:
        start = titles = head.first_data_row() if chosen is None else 0
    else:
        start, titles = index + 1, index
    notices = []
    if titles:
        where, text = places(line_word, lines[:titles]), quoted(" ".join(rows[0]).strip())
        notices.append(f"Skipped {where} above the table: {text}.")
    if index is None:
        if chosen is None and len(rows[start]) > 1 and not any(map(is_number, rows[start][1:])):
            notices.append(f"Found no column names, so {line_word} {lines[start]} is read as data.")
        return Header((), 0, start, tuple(map(Notice, notices)))
    if chosen is None and len(rows[index]) == 1 and text_rank(rows[index][0]) > 1:
        name = quoted(rows[index][0])
        notices.append(f"Read {name} on {line_word} {lines[index]} as the column's name.")
    if start + 1 < len(rows) and head.holds_units(start):
        notices.append(f"Skipped {line_word} {lines[start]}, which holds units and no data.")
        start += 1
    return Header(rows[index], lines[index], start, tuple(map(Notice, notices)))


class _Head:
    """Judges the top rows by comparing each cell with the column below it."""

    def __init__(self, rows: Sequence[Row], lines: Sequence[int]) -> None:
        self.rows, self.lines = rows, lines
        body = rows[min(len(rows) // 2, _MOST_TITLE_ROWS) :]
        self.usual_fill = median(_filled(row) for row in body)
        self.columns = [
            [cell for cell in column if not lacks_number(cell)]
            for column in zip_longest(*body, fillvalue="")
        ]
        self.tests = [_shape_test(column) for column in self.columns]

    def names_row(self) -> int | None:
        if len(self.rows) == 1 and not any(map(is_number, self.rows[0])):
            return 0 if any(map(is_known_name, self.rows[0])) else None
        candidates: list[int] = []
        for index, row in enumerate(self.rows[:_MOST_TITLE_ROWS]):
            unnamed_index = len(row) == 2 and not row[0]
            if not (self._is_full(index) or unnamed_index):
                continue
            evidence = self._evidence(index)
            if evidence > 0 and not (candidates and self.holds_units(index, marked=True)):
                candidates.append(index)
                if all(map(is_known_name, filter(None, row))) and not _is_remark(row):
                    break
            elif not (_is_remark(row) or (evidence == 0 and self._precedes_names(index))):
                if evidence == 0 and not candidates and self._stands_out(row):
                    return index
                break
        return max(candidates, key=self._merit, default=None)

    def first_data_row(self) -> int:
        for index, row in enumerate(self.rows[:_MOST_TITLE_ROWS]):
            if self._evidence(index) < 0 or (self._is_full(index) and not _is_remark(row)):
                return index
        return 0

    def holds_units(self, index: int, marked: bool = False) -> bool:
        """With `marked`, only if the row says so by its brackets, slashes or dashes."""
        row = self.rows[index]
        if all(_RULE.fullmatch(cell) for cell in row):
            return len(row) > 1 or len(row[0]) > 2
        pairs = list(zip(row, self.tests, strict=False))
        # A laboratory's "<5" is a result, and is reported later as a cell that is no number.
        if any(test and test(cell.lstrip("<>≤≥= ")) for cell, test in pairs):
            return False
        units = [c for c, test in pairs if test is is_number and not lacks_number(c)]
        spelled = sum(bool(_UNIT.fullmatch(unit)) for unit in units)
        if marked:
            return 2 * spelled > len(units)
        return (spelled > 0 or len(units) > 1) and not any(len(cell) > 25 for cell in row)

    def _is_full(self, index: int) -> bool:
        return 2 * _filled(self.rows[index]) > self.usual_fill

    def _gap_follows(self, index: int) -> bool:
        return index + 1 < len(self.lines) and self.lines[index + 1] > self.lines[index] + 1

    def _precedes_names(self, index: int) -> bool:
        """A block of export details ends with an empty line or right above well-known names."""
        for later in range(index + 1, min(index + 6, len(self.rows) - 1)):
            row = self.rows[later]
            set_apart = self._gap_follows(later - 1) or _filled(row) > 1
            if set_apart and all(map(is_known_name, filter(None, row))):
                return True
        return False

    def _evidence(self, index: int) -> int:
        """Positive for a row of names, negative for a row of data."""
        row, evidence = self.rows[index], 0
        counting = self._counts_columns(index)
        for cell, test, column in zip(row, self.tests, self.columns, strict=False):
            if lacks_number(cell):
                continue
            if counting and cell.isdigit():
                evidence += 1
            elif is_known_name(cell) and column.count(cell) < 2 and not re.search(r"\d\d\d", cell):
                evidence += 3 if test and not test(cell) else 1
            elif test is not None:
                # V01 above 001, 002 and 003 is a code like them, but v1 above numbers is a name.
                lone_code = is_code(cell) and self.tests.count(is_number) == 1
                evidence += -1 if test(cell) or lone_code else 1
            elif column.count(cell) > 1:
                evidence -= 1
        return evidence

    def _counts_columns(self, index: int) -> bool:
        """Names such as 0, 1, 2 or 2019, 2020, 2021, above numbers that are not like them."""
        numbered = [cell for cell in self.rows[index] if is_number(cell)]
        if len(numbered) < 2 or not all(cell.isdecimal() and len(cell) < 6 for cell in numbered):
            return False
        if any(int(right) - int(left) != 1 for left, right in pairwise(numbered)):
            return False
        below = [cell for row in self.rows[index + 1 :][:5] for cell in row if is_number(cell)]
        mostly_fractions = 2 * sum(not cell.isdecimal() for cell in below) > len(below)
        return len(numbered) > 4 or int(numbered[0]) > 1900 or mostly_fractions

    def _stands_out(self, row: Row) -> bool:
        """Unknown names above text: short, and unlike a column of categories or sentences."""
        if _filled(row) < 2 or any(len(cell.split()) > 3 for cell in row):
            return False
        return any(
            cell not in column
            and len(column) >= 4
            and (4 * len(set(column)) <= len(column) or 2 * len(cell) < min(map(len, column)))
            for cell, column in zip(row, self.columns, strict=False)
        )

    def _merit(self, index: int) -> tuple[object, ...]:
        row = self.rows[index]
        dated = any(map(is_date, row))
        known = sum(map(is_known_name, row))
        names = len(set(row) - {""}) + (not row[0] and known > 0)
        return not (_is_remark(row) or dated), names, known, not self._gap_follows(index), -index


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_remark(row: Row) -> bool:
    return row[0].endswith(":") or (row[0].startswith(("# ", "// ")) and " of " not in row[0][:5])


def _is_code_or_date(cell: str) -> bool:
    return (
        is_code(cell)
        or is_date(cell)
        or is_number(cell)
        or bool(re.match(r"\[-?\d|\w*\d ?[-–]", cell))
    )


def _shape_test(column: Sequence[str]) -> Callable[[str], bool] | None:
    """The test that nearly all of a column's cells pass and that a name would fail."""
    for test in (is_number, _is_code_or_date):
        if column and 5 * sum(map(test, column)) >= 4 * len(column):
            return test
    return None
