"""From the cells under a header to a `Grid`, for text files and workbooks alike."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from ...arrays import Bools, Ints
from ...errors import BlanketError
from ...messages import Notice, places, quoted
from ...spelling.non_answers import lacks_number
from ...spelling.numbers import is_number, quantity
from .. import limits
from ..cells import Cells
from .exports.heading import Row
from .grid import Grid, distinct_names
from .header import Header, filled, is_code_or_date, no_rows, shape_test
from .layout import Layout

_MOST_FOOTER_ROWS = 15
_MOST_ROWS_OF_A_REPORT = 100_000
_SUBTOTAL = frozenset({"total", "subtotal", "sub-total", "sub total"})
_STATISTIC = re.compile(
    r"((grand|sub|overall) ?)?((?P<total>total[es]?|summe|gesamt)|sum|mean|average|avg|median|count"
    r"|(?P<name>min|max)|minimum|maximum|sd|std|st\.? ?dev)"
    r"( (rows|records|items|count|patients)| ?[±(] ?(sd|sem?|iqr)\)?)?:?",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"ref(\b|eren)|norm(al (range|value)|wert|bereich)", re.IGNORECASE)
_REMARK = re.compile(
    r"[*†#©`]|(sources?|notes?|total|generated|exported|printed|page|end of)\b"
    r"|\(?\d+ (rows|records)|[^:]+:$",
    re.IGNORECASE,
)


def assemble(
    source: str,
    header: Header,
    columns: Sequence[Cells],
    lines: Ints,
    layout: Layout,
    letters: Sequence[str] = (),
    may_be_long: bool = True,
) -> Grid:
    """Leaves out empty rows, nameless empty columns, repeated headers, totals and notes."""
    for cells, declared in zip(columns, header.declared, strict=False):
        cells.declared = declared
    given = [*header.names, *[""] * len(columns)]
    kept = [place for place, each in enumerate(columns) if given[place] or not each.blanks().all()]
    named = dict(zip(distinct_names(given[place] for place in kept), kept, strict=True))
    content = {name: columns[place] for name, place in named.items()}
    lettered = {name: letters[place] for name, place in named.items() if letters}
    layout = replace(layout, header=header.line)
    grid = Grid(source, content, lines, header.notices, layout, lettered)
    grid = checked(_without(grid, _rows_of(grid, [""] * len(kept))), may_be_long)
    if len(kept) > 1:
        repeats = _rows_of(grid, [given[place] for place in kept])
        grid = _without_footer(checked(_without(grid, repeats, "repeated column names"), False))
        grid = _without(grid, _subtotals(grid), "subtotals")
        grid = _without(grid, _reference_ranges(grid), "reference ranges")
    return grid


def checked(grid: Grid, may_be_long: bool = True) -> Grid:
    """Without the lines that the user skips, and within the limits. Measuring texts is slow."""
    grid = _without(grid, np.isin(grid.lines, grid.layout.skip_lines))
    if not len(grid) or not grid.content:
        raise no_rows(grid.source)
    limits.check_count(grid.source, len(grid), limits.MAX_ROWS, "rows")
    limits.check_count(grid.source, len(grid.content), limits.MAX_COLUMNS, "columns")
    for name, cells in grid.content.items() if may_be_long else ():
        if cells.typed is not None and max(map(len, cells.typed)) > limits.MAX_TEXT_LENGTH:
            row = int(np.argmax([len(text) for text in cells.typed]))
            raise BlanketError(
                f"{grid.locate(row, name)}: the text is longer than the limit of "
                f"{limits.MAX_TEXT_LENGTH:,} characters. Shorten it."
            )
    return grid


def _without(grid: Grid, unwanted: Bools, what: str = "") -> Grid:
    if not unwanted.any():
        return grid
    lines, rest = tuple(grid.lines[unwanted].tolist()), grid.take(~unwanted)
    notice = Notice(f"Skipped {places(grid.line_word, lines)}: {what}.", lines=lines)
    return rest.noting(notice) if what else rest


def _rows_of(grid: Grid, texts: Row) -> Bools:
    """The rows that hold just these texts."""
    same = np.ones(len(grid), dtype=bool)
    for cells, text in zip(grid.content.values(), texts, strict=True):
        left = cells if same.all() else cells.take(same)
        is_text = bool(text) and left.typed is not None
        same[same] = left.typed == text if is_text else left.blanks() & (not text)
    return same


def _rows(grid: Grid) -> list[Row]:
    return list(zip(*map(grid.texts, grid.columns[:60]), strict=True))


def _without_footer(grid: Grid) -> Grid:
    """The last rows that are labelled as statistics or are sparse: skipped if sure, else noted."""
    tail = grid.take(slice(-3 * _MOST_FOOTER_ROWS, None))
    rows, lines = _rows(tail), tail.lines.tolist()
    usual = median(map(filled, rows[: len(rows) // 2 + 1]))
    start = len(rows)
    while start > max(len(rows) - _MOST_FOOTER_ROWS, 1) and _may_be_footer(rows[start - 1], usual):
        start -= 1
    tests = [shape_test(column) for column in zip(*rows[:start], strict=True)]
    labels = [_STATISTIC.fullmatch(next(filter(None, row), "")) for row in rows[start:]]
    is_scattered = len(labels) > 2 and any(
        not label and test and not lacks_number(cell) and not test(cell)
        for row, label in zip(rows[start:], labels, strict=True)
        for cell, test in zip(row[1:], tests[1:], strict=True)
    )
    cut = start
    for row, label in zip(rows[start:], labels, strict=True):
        is_apart = lines[cut] - lines[start - 1] > cut - start + 1
        is_set_off = is_apart or bool(tests[0] and row[0])
        if label:
            # Max may be a patient, and SD a state.
            is_sure = label["total"] or (is_set_off and (not label["name"] or any(labels[1:])))
        else:
            is_sure = (is_set_off and _REMARK.match(row[0])) or (tests[0] and " " in row[0])
        if is_sure or is_scattered:
            break
        cut += 1
    doubtful = lines[start:cut] or lines[cut - 1 : cut] * _ends_with_sums(rows[:cut])
    if cut < len(rows):
        what = f"totals or notes below the table, from {quoted(' '.join(filter(None, rows[cut])))}"
        grid = _without(grid, grid.lines >= lines[cut], what)
    text = f"Kept {places(grid.line_word, doubtful)} as data, which may be totals or notes."
    return grid.noting(Notice(text, "skip_lines", lines=tuple(doubtful))) if doubtful else grid


def _may_be_footer(row: Row, usual_fill: float) -> bool:
    first, *others = [cell for cell in row if cell] or [""]
    if _STATISTIC.fullmatch(first):
        firsts = (re.split(r" ?±| \(", cell)[0] for cell in others)
        return all(is_number(c) or lacks_number(c) or _STATISTIC.fullmatch(c) for c in firsts)
    if len(others) < 2 and row[0].endswith(":"):
        return True
    return 2 * filled(row) <= usual_fill and not any(map(is_code_or_date, [first, *others]))


def _ends_with_sums(rows: Sequence[Row]) -> bool:
    """A spreadsheet's row of totals often has no label."""
    sums = 0
    for column in zip(*rows, strict=True) if len(rows) > 4 else ():
        *above, last = [min(q.readings.values()) if (q := quantity(c)) else 0 for c in column]
        sums += last >= 0.999 * sum(map(abs, above)) and sum(value > 0 for value in above) > 2
    return sums > 1


def _reference_ranges(grid: Grid) -> Bools:
    """A laboratory's row of limits, right below the names."""
    found = np.zeros(len(grid), dtype=bool)
    for place, (label, *cells) in enumerate(_rows(grid.take(slice(min(2, len(grid) - 1))))):
        are_limits = all(re.match(r"[<>≤≥]|[\d.,]+ ?[-–] ?\d", cell) for cell in cells if cell)
        found[place] = bool(_REFERENCE.match(label)) and any(cells) and are_limits
    return found


def _subtotals(grid: Grid) -> Bools:
    found = np.zeros(len(grid), dtype=bool)
    first = grid.content[grid.columns[0]].typed
    if first is not None and len(grid) <= _MOST_ROWS_OF_A_REPORT:
        for row in [row for row, text in enumerate(first) if text.casefold() in _SUBTOTAL]:
            rest = [text for text in _rows(grid.take(slice(row, row + 1)))[0][1:] if text]
            # Among word vectors, "total" is a word like any other.
            is_word = first[row].islower() and any(text.startswith("-") for text in rest)
            found[row] = bool(rest) and all(map(is_number, rest)) and not is_word
    return found & ~found.all()
