"""Which of a table's first rows are titles, column names, units and data."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median

from ...errors import BlanketError
from ...messages import Notice, places, quoted
from ...spelling.dates import is_date
from ...spelling.names import is_known_name, text_rank
from ...spelling.non_answers import lacks_number
from ...spelling.numbers import is_code, is_number, quantity
from ...spelling.units import is_unit, unit_spelled
from ..cells import Declared
from .exports.heading import Heading, Row
from .exports.orange import orange_heading
from .exports.qualtrics import qualtrics_heading
from .exports.surveymonkey import surveymonkey_heading
from .exports.two_rows import joined_heading

HEAD_ROWS = 120
_MOST_TITLE_ROWS = 40
_MOST_COLUMNS_JUDGED = 60
_HINT = 0.3
_QUESTION = re.compile(r".*[?？]|(Q\d+\b|please (describe|explain|tell us)).*|.*:$", re.I | re.S)


@dataclass(frozen=True)
class Header:
    """`line` is 0 and `names` empty without column names; `start` indexes the first data row."""

    names: Row
    line: int
    start: int
    notices: tuple[Notice, ...] = ()
    declared: Sequence[Declared] = ()


def no_rows(source: str) -> BlanketError:
    return BlanketError(f"{source} has no rows of data.")


def find_header(
    source: str, rows: Sequence[Row], lines: Sequence[int], chosen: int | None, word: str
) -> Header:
    """`rows` are the first rows that are not blank, stripped; `word` is "line" or "row"."""
    if not rows:
        raise no_rows(source)
    if chosen and chosen not in lines:
        message = f"{source}: {word} {chosen} is empty or too far down to hold the column names."
        raise BlanketError(message, option="header")
    head = _Head([row[:_MOST_COLUMNS_JUDGED] for row in rows], lines)
    index = head.names_row() if chosen is None else lines.index(chosen) if chosen else None
    heading = None
    if chosen != 0:
        index, heading = _heading(rows, head, index, is_chosen=bool(chosen))
    top = index if index is not None else head.first_data_row() if chosen is None else 0
    notices = []
    if top:
        where, text = places(word, lines[:top]), quoted(" ".join(rows[0]).strip())
        notices.append(Notice(f"Skipped {where} above the table: {text}.", "header"))
    names, place = rows[top], f"{word} {lines[top]}"
    if index is None:
        if chosen is None and len(names) > 1 and head.evidence(top) > -1:
            notices.append(Notice(f"Found no column names, so {place} is read as data.", "header"))
        return Header((), 0, top, tuple(notices))
    if chosen is None and len(names) == 1 and (text_rank(names[0]) > 1 or " " in names[0]):
        notices.append(
            Notice(f"Read {quoted(names[0])} on {place} as the column's name.", "header")
        )
    names, height, declared = heading or Heading(names, 1)
    start = top + height
    if not declared and start + 1 < len(rows) and head.holds_units(start):
        units = ["" if lacks_number(cell) else cell.strip("()[]-=:+ ") for cell in rows[start]]
        declared = [Declared(unit=unit_spelled(unit) or unit) for unit in units]
        what = "the columns' units" if any(units) else "a line below the names, and not as data"
        notices.append(Notice(f"Read {word} {lines[start]} as {what}.", private=False))
        start += 1
    if start >= len(rows):
        raise no_rows(source)
    if len(head.words_above_numbers(start)) > 1 and head.evidence(start) > 0:
        text = f"Kept {word} {lines[start]} as data, though it has words where numbers belong."
        notices.append(Notice(text, "skip_lines", lines=(lines[start],)))
    return Header(names, lines[top], start, tuple(notices), declared)


def _heading(
    rows: Sequence[Row], head: "_Head", index: int | None, is_chosen: bool
) -> tuple[int | None, Heading | None]:
    """A well-known heading of several rows at or next to the row of names, and where it starts."""
    near = index or 0
    starts = [near] if is_chosen else range(max(near - 2, 0), near + 1)
    for start in (start for start in starts if start + 2 < len(rows)):
        for known in (qualtrics_heading, surveymonkey_heading, orange_heading):
            if heading := known(rows[start:]):
                return start, heading
    for start in (start for start in starts[-2:] if start + 2 < len(rows)):
        if head.are_two_rows_of_names(start) and (heading := joined_heading(*rows[start:][:2])):
            return start, heading
    return index, None


class _Head:
    """Judges the top rows by comparing each cell with the column below it."""

    def __init__(self, rows: Sequence[Row], lines: Sequence[int]) -> None:
        self.rows, self.lines = rows, lines
        body = rows[min(len(rows) // 2, _MOST_TITLE_ROWS) :]
        self.usual_fill = max(median(map(filled, body)), median(map(filled, rows)))
        self.columns = list(zip_longest(*rows, fillvalue=""))
        full = [row for row in body if 2 * filled(row) > self.usual_fill] or body
        self.tests = [shape_test(column) for column in zip_longest(*full, fillvalue="")]

    def names_row(self) -> int | None:
        if len(self.rows) == 1 and not any(map(is_number, self.rows[0])):
            return 0 if any(map(is_known_name, self.rows[0])) else None
        candidates: list[int] = []
        for index, row in enumerate(self.rows[:_MOST_TITLE_ROWS]):
            if not (self._is_full(index) or (len(row) == 2 and not row[0])):
                continue
            evidence = self.evidence(index)
            is_set_apart = not candidates or self._is_set_apart(index, candidates[-1])
            if evidence > 0 and is_set_apart and not (candidates and self.holds_units(index)):
                candidates.append(index)
            elif (evidence < 0 and not _is_remark(row)) or (
                evidence == 0 and not (_is_remark(row) or self._precedes_names(index))
            ):
                break
        return max(candidates, key=self._merit, default=None)

    def first_data_row(self) -> int:
        for index, row in enumerate(self.rows[:_MOST_TITLE_ROWS]):
            if self.evidence(index) < 0 or (self._is_full(index) and not _is_remark(row)):
                return index
        return 0

    def are_two_rows_of_names(self, index: int) -> bool:
        is_pair = not (self._gap_follows(index) or self.holds_units(index + 1))
        return is_pair and self.evidence(index) >= 0 and self.evidence(index + 1) >= 1

    def words_above_numbers(self, index: int) -> list[str]:
        pairs = zip(self.rows[index], self.tests, strict=False)
        return [c for c, test in pairs if test is is_number and not (lacks_number(c) or test(c))]

    def holds_units(self, index: int) -> bool:
        """Also true of a line drawn with dashes."""
        row, words = self.rows[index], self.words_above_numbers(index)
        if all(re.fullmatch(r"[-=:+ ]*", cell) for cell in row) and (len(row) > 1 or row[0][2:]):
            return True
        if any(test and test(cell) for cell, test in zip(row, self.tests, strict=False)):
            return False
        units = [word for word in words if is_unit(word) or re.fullmatch(r"[(\[].*[)\]]", word)]
        return bool(units) and 2 * len(units) >= len(words)

    def evidence(self, index: int) -> float:
        """Positive for a row of names, negative for a row of data."""
        evidence, counting = 0.0, self._counts_columns(index)
        for cell, test, column in zip(self.rows[index], self.tests, self.columns, strict=False):
            below = [each for each in column[index + 1 :] if each]
            # A header that is repeated further down does not make its names values.
            recurs = below.count(cell) > self.rows[index + 1 :].count(self.rows[index])
            if lacks_number(cell):
                continue
            if counting and cell.isdigit():
                evidence += 1
            elif is_known_name(cell) and below.count(cell) < 2 and not re.search(r"\d\d\d", cell):
                evidence += 3 if test and not test(cell) else 1
            elif test is is_number and _has_unit(cell) and not any(map(_has_unit, below[:20])):
                evidence += 1
            elif test is not None:
                # V01 above 001, 002 and 003 is a code like them, but v1 above numbers is a name.
                lone_code = is_code(cell) and self.tests.count(is_number) == 1
                evidence += -1 if test(cell) or lone_code else 1
            else:
                evidence += -1 if recurs else _HINT * _is_unlike(cell, below, len(self.tests) == 1)
        return evidence

    def _is_full(self, index: int) -> bool:
        return 2 * filled(self.rows[index]) > self.usual_fill

    def _gap_follows(self, index: int) -> bool:
        return index + 1 < len(self.lines) and self.lines[index + 1] > self.lines[index] + 1

    def _is_set_apart(self, index: int, earlier: int) -> bool:
        """Only clearly better names, such as those below export details, replace others."""
        row, above = self.rows[index], self.rows[earlier]
        is_settled = all(map(is_known_name, filter(None, above))) and filled(above) >= filled(row)
        is_fuller = filled(row) > filled(above)
        return _is_remark(above) or (not is_settled and (is_fuller or self.evidence(index) >= 1))

    def _precedes_names(self, index: int) -> bool:
        """A block of export details ends with an empty line or right above well-known names."""
        return any(
            (self._gap_follows(later - 1) or filled(self.rows[later]) > 1)
            and all(map(is_known_name, filter(None, self.rows[later])))
            for later in range(index + 1, min(index + 6, len(self.rows) - 1))
        )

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

    def _merit(self, index: int) -> tuple[object, ...]:
        row = self.rows[index]
        known = sum(map(is_known_name, row))
        names = len(set(row) - {""}) + (not row[0] and known > 0)
        is_detail = _is_remark(row) or any(map(is_date, row))
        return not is_detail, names, known, not self._gap_follows(index), -index


def filled(row: Row) -> int:
    return sum(map(bool, row))


def shape_test(column: Row) -> Callable[[str], bool] | None:
    """The test that nearly all of a column's cells pass and that a name would fail."""
    cells = [cell for cell in column if not lacks_number(cell)]
    tests = (is_number, is_date, is_code_or_date) if cells else ()
    return next((test for test in tests if 5 * sum(map(test, cells)) >= 4 * len(cells)), None)


def is_code_or_date(cell: str) -> bool:
    is_range_or_list = re.match(r"\[-?\d|\w*\d ?[-–] ?\w*\d", cell) is not None
    return is_code(cell) or is_date(cell) or is_number(cell) or is_range_or_list


def _has_unit(cell: str) -> bool:
    return cell[-1].isalpha() and (found := quantity(cell)) is not None and bool(found.unit)


def _is_remark(row: Row) -> bool:
    is_comment = row[0].startswith(("# ", "// ")) and " of " not in row[0][:5]
    return is_comment or (row[0].endswith(":") and filled(row) < 3 and len(row[0]) < 25)


def _is_unlike(cell: str, below: Row, is_alone: bool) -> bool:
    """A question above answers, a new value above categories, or a word above sentences."""
    if _QUESTION.match(cell) and 5 * sum(bool(_QUESTION.match(c)) for c in below) < len(below):
        return True
    if len(below) < 4 or (is_alone and len(cell.split()) > 2):
        return False
    return 3 * len(set(below)) <= len(below) or 2 * len(cell) < min(map(len, below))
