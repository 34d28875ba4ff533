"""REDCap gives a patient one row for each event and each repeat of a form."""

import re
from dataclasses import replace

import numpy as np

from ....arrays import Ints
from ....messages import Notice, counted, listed
from ....spelling.dates import is_date
from ....spelling.numbers import is_number
from ...cells import Cells
from ..grid import Grid

_REPEATS = {"redcap_event_name", "redcap_repeat_instrument", "redcap_repeat_instance"}
_REPEATS |= {"Event Name", "Repeat Instrument", "Repeat Instance"}
_SIGN = re.compile(r"redcap_\w+|\w+___\w+|Repeat Instrument|Complete\?|.*\(choice=.*\)")
_OWN = re.compile(
    r"redcap_\w+|\w+_(complete|timestamp)|Event Name|Repeat (Instrument|Instance)"
    r"|(Complete\?|Data Access Group|Survey (Identifier|Timestamp))( \(\d+\))?"
)
_BOX = re.compile(r"\w+___\w+|.*\(choice=.*\)")


def with_redcap_columns(grid: Grid) -> Grid:
    if not any(map(_SIGN.fullmatch, grid.columns)):
        return grid
    for name, cells in grid.content.items():
        if _OWN.fullmatch(name):
            cells.declared = replace(cells.declared, purpose="bookkeeping")
        elif _BOX.fullmatch(name):
            cells.declared = replace(cells.declared, kind="ticks", levels=())
    is_long = _REPEATS.intersection(grid.columns[1:]) and grid.columns[0] not in _REPEATS
    if not is_long:
        return grid
    grid = replace(grid, layout=replace(grid.layout, repeats=grid.layout.repeats or "merge"))
    return _merged(grid) if grid.layout.repeats == "merge" else grid


def _merged(grid: Grid) -> Grid:
    """One row for each record in the first column, with each column's first filled value."""
    first_of: dict[str | int, int] = {}
    keys = grid.texts(grid.columns[0])
    owners = np.array([first_of.setdefault(key or row, row) for row, key in enumerate(keys)])
    firsts, patient = np.unique(owners, return_inverse=True)
    if len(firsts) == len(grid):
        return grid
    content = {}
    dropped: list[str] = []
    joined: list[str] = []
    for name, cells in grid.content.items():
        filled = np.flatnonzero(~cells.blanks())
        chosen = firsts.copy()
        patients, places = np.unique(patient[filled], return_index=True)
        chosen[patients] = filled[places]
        content[name], texts = cells.take(chosen), cells.texts()
        later = filled[texts[filled] != texts[chosen[patient[filled]]]]
        if len(later) and cells.declared.purpose != "bookkeeping":
            is_text = _is_free_text(cells)
            (joined if is_text else dropped).append(name)
            if is_text:
                content[name] = _with_later_texts(content[name], cells.take(later), patient[later])
    text = f"Made one row for each of the {counted(len(firsts), 'record')} in REDCap's "
    text += f"{len(grid):,} rows, with each column's first filled value."
    if dropped:
        text += f" Later, different values of {listed(dropped, 10)} are not used."
    if joined:
        text += f" A record's texts in {listed(joined, 10)} are joined."
    merged = replace(grid, content=content, lines=grid.lines[firsts])
    return merged.noting(Notice(text, "repeats", private=False))


def _is_free_text(cells: Cells) -> bool:
    sample = cells.sample()
    worded = {text for text in sample if " " in text and not (is_number(text) or is_date(text))}
    is_wordy = 2 * sum(len(text.split()) > 4 for text in worded) > len(worded)
    return not cells.declared.levels and (3 * len(worded) > len(sample) or is_wordy)


def _with_later_texts(first: Cells, later: Cells, patients: Ints) -> Cells:
    texts = first.texts().copy()
    for patient, text in dict.fromkeys(zip(patients.tolist(), later.texts(), strict=True)):
        texts[patient] += "\n" + text
    return Cells(texts, declared=first.declared)
