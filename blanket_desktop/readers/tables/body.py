"""From the cells under a header to a tidy `Grid`, for text files and workbooks alike."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Ints
from ...errors import BlanketError
from ...messages import Notice, places, quoted
from ...spelling.numbers import is_code, is_number
from .. import limits
from ..cells import Cells
from .grid import Grid, distinct_names
from .header import Header
from .layout import Layout

_MOST_FOOTER_ROWS = 15
_MOST_ROWS_OF_A_REPORT = 100_000
_SUBTOTAL = frozenset({"total", "subtotal", "sub-total", "sub total"})
_TOTAL = re.compile(
    r"((grand|sub|overall) ?)?(totals?|totale|sum|summe|gesamt|mean|average|avg|median|count"
    r"|min(imum)?|max(imum)?|sd|std|st\.? ?dev)( (rows|records|items|count|patients))?:?",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"[*†#©]|(sources?|notes?|total|generated|exported|printed|page|end of)\b"
    r"|\(?\d+ (rows|records)",
    re.IGNORECASE,
)


def assemble(
    source: str,
    header: Header,
    columns: Sequence[Cells],
    lines: Ints,
    layout: Layout,
    letters: Sequence[str] = (),
) -> Grid:
    """Leaves out empty rows, nameless empty columns, repeated headers and the footer."""
    limits.check_count(source, len(columns), limits.MAX_COLUMNS, "columns")
    given = [*header.names, *[""] * len(columns)]
    kept = [place for place, each in enumerate(columns) if given[place] or not each.blanks().all()]
    names = distinct_names(given[place] for place in kept)
    table = Grid(
        source,
        {name: columns[place] for name, place in zip(names, kept, strict=True)},
        lines,
        header.notices,
        replace(layout, header=header.line),
        {name: letters[place] for name, place in zip(names, kept, strict=True) if letters},
    )
    table = _without(table, _empty_rows(columns, len(lines)))
    if header.line and len(kept) > 1:
        table = _without(
            table, _repeats_of(table, [given[p] for p in kept]), "repeated column names"
        )
    if not len(table):
        raise no_rows(source)
    table = _without_footer(table)
    table = _without(table, _subtotals(table), "subtotals")
    limits.check_count(source, len(table), limits.MAX_ROWS, "rows")
    return table


def no_rows(source: str) -> BlanketError:
    return BlanketError(f"{source} has no rows of data.")


def check_text_lengths(table: Grid) -> None:
    for name, column in table.content.items():
        if column.typed is not None and max(map(len, column.typed)) > limits.MAX_TEXT_LENGTH:
            row = int(np.argmax([len(text) for text in column.typed]))
            raise BlanketError(
                f"{table.locate(row, name)}: the text is longer than the limit of "
                f"{limits.MAX_TEXT_LENGTH:,} characters. Shorten it."
            )


def _without(table: Grid, unwanted: Bools, what: str = "") -> Grid:
    if not unwanted.any():
        return table
    where = places(table.line_word, table.lines[unwanted].tolist())
    rest = table.take(~unwanted)
    return rest.noting(Notice(f"Skipped {where}: {what}.")) if what else rest


def _empty_rows(columns: Sequence[Cells], count: int) -> Bools:
    empty = np.ones(count, dtype=bool)
    for column in columns:
        empty[empty] = (column if empty.all() else column.take(empty)).blanks()
        if not empty.any():
            break
    return empty


def _repeats_of(table: Grid, names: Sequence[str]) -> Bools:
    """Joined exports and printed pages repeat the header."""
    repeats = np.zeros(len(table), dtype=bool)
    if all(column.typed is not None for column in table.content.values()):
        rows = np.arange(len(table))
        for name, column in zip(names, table.columns, strict=True):
            texts = table.texts(column)
            rows = (
                np.flatnonzero(texts == name)
                if len(rows) == len(table)
                else rows[texts[rows] == name]
            )
        repeats[rows] = True
    return repeats


def _without_footer(table: Grid) -> Grid:
    if len(table.columns) < 2:
        return table
    tail = table.take(slice(-_MOST_FOOTER_ROWS, None))
    rows = [list(row) for row in zip(*map(tail.texts, tail.columns), strict=True)]
    sample = table.content[table.columns[0]].sample(50)
    coded = 2 * sum(is_code(text) or is_number(text) for text in sample) > len(sample)
    count = 0
    while count < len(rows) - 1:
        gap = bool((np.diff(tail.lines[: len(rows) - count])[-4:] > 1).any())
        if not _is_footer(rows[-1 - count], coded, gap):
            break
        count += 1
    if not count:
        return table
    text = quoted(" ".join(filter(None, rows[-min(count, len(rows))])))
    footer = np.arange(len(table)) >= len(table) - count
    return _without(table, footer, f"totals or notes below the table, from {text}")


def _subtotals(table: Grid) -> Bools:
    found = np.zeros(len(table), dtype=bool)
    first = table.content[table.columns[0]].typed
    if first is not None and len(table.columns) > 1 and len(table) <= _MOST_ROWS_OF_A_REPORT:
        for row in [row for row, text in enumerate(first) if text.casefold() in _SUBTOTAL]:
            line = table.take(slice(row, row + 1))
            rest = [text for name in table.columns[1:] if (text := line.texts(name)[0])]
            # Among word vectors, "total" is a word like any other.
            is_word = first[row].islower() and any(text.startswith("-") for text in rest)
            found[row] = bool(rest) and all(map(is_number, rest)) and not is_word
    return found & ~found.all()


def _is_footer(row: Sequence[str], coded: bool, after_gap: bool) -> bool:
    first, *others = (cell for cell in row if cell) if any(row) else [""]
    if _TOTAL.fullmatch(first) and all(
        is_number(cell) or _TOTAL.fullmatch(cell) for cell in others
    ):
        # Max may be a patient, and Count a text that has no key.
        return first.lower().startswith(("total", "grand")) or coded or after_gap
    if others or not row[0]:
        return bool(row[0].endswith(":") and len(others) == 1 and (coded or after_gap))
    if is_code(first) or is_number(first):
        return False
    return (coded and " " in first) or ((coded or after_gap) and bool(_REMARK.match(first)))
