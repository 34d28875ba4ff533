"""A variable at a glance: its blanks, and its histogram or commonest values."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..parallel import blocks
from ..spelling.answers import answer_key, is_blank
from ..spelling.non_answers import lacks_number
from ..spelling.numbers import plain_number
from .table import LARGEST_VALUE, Table, blank_numbers
from .variable import TICK_LEVELS, Variable

_BINS = 20
_LISTED = 30
_AT_ONCE = 5_000


@dataclass(frozen=True)
class Glance:
    """Numbers and dates have `bars` over a `span`; other kinds have `counts` of their values.

    `counts` has all of a category's levels, in order, or else the commonest cells. `cells` are some
    as the file spells them, and `strays` those that are no number in a column of numbers.
    `zeros` counts the blanks that are written as 0.
    """

    blanks: int
    distinct: int = 0
    bars: tuple[int, ...] = ()
    span: tuple[str, ...] = ()
    counts: tuple[tuple[str, int], ...] = ()
    cells: tuple[str, ...] = ()
    strays: tuple[str, ...] = ()
    zeros: int = 0


def glance_at(table: Table, variable: Variable) -> Glance:
    if variable.kind == "number" and not variable.parts:
        return _numbers(table, variable)
    missing = set(map(answer_key, variable.missing))
    texts, found = table.grid.texts(variable.column), Counter[str]()
    for block in blocks(len(texts), _AT_ONCE):  # One call would hold the GIL, and so the window.
        found.update(texts[block].tolist())
    blank = [text for text in found if is_blank(text) or (missing and answer_key(text) in missing)]
    blanks = sum(map(found.pop, blank))
    commonest = tuple(found.most_common(_LISTED))
    cells = tuple(text for text, _ in commonest)
    if variable.is_measurable:
        values, levels = table.values(variable), variable.levels or TICK_LEVELS
        filled = values[~np.isnan(values)].astype(np.intp)
        sizes = np.bincount(filled, minlength=len(levels)).tolist()
        counts = tuple(zip(levels, sizes, strict=True)) if len(filled) else ()
        return Glance(len(table) - len(filled), len(counts), counts=counts, cells=cells)
    if variable.kind == "date":
        days = table.dates(variable).astype("datetime64[D]")
        if len(days := days[~np.isnat(days)]) > (len(table) - blanks) / 2:
            span = str(days.min()), str(days.max())
            return Glance(blanks, len(found), _bars(days.astype(np.float64)), span, cells=cells)
    return Glance(blanks, len(found), counts=commonest, cells=cells)


def _numbers(table: Table, variable: Variable) -> Glance:
    found, missing = table.numbers_in(variable), set(map(answer_key, variable.missing))
    strays = tuple(
        text for text in found.others if not lacks_number(text) and answer_key(text) not in missing
    )
    is_filled = ~np.isnan(found.values) & ~np.isin(found.values, blank_numbers(variable))
    blanks = int((~is_filled).sum()) - sum(found.others[text] for text in strays)
    values = found.values[is_filled & (np.abs(found.values) <= LARGEST_VALUE)]
    zeros = int((found.values == 0).sum()) * variable.zero_is_blank
    if not len(values):
        return Glance(blanks, cells=strays[:_LISTED], strays=strays, zeros=zeros)
    distinct = np.unique(values)
    # A code for "not measured" lies at one end.
    ends = map(plain_number, np.union1d(distinct[:5], distinct[-5:]).tolist())
    span = tuple(f"{end:,.0f}" if abs(end) >= 1e4 else f"{end:.4g}" for end in distinct[[0, -1]])
    cells = (*strays[:_LISTED], *ends)
    return Glance(blanks, len(distinct), _bars(values), span, (), cells, strays, zeros)


def bin_edges(values: Floats, most: int = _BINS) -> Floats:
    """Whole numbers get whole-number bins, or their bars would alternate."""
    low, high = values.min(), values.max()
    if (values % 1 == 0).all():
        step = np.ceil((high - low + 1) / most)
        return np.arange(low - 0.5, high + step, step)
    return np.linspace(low, high, most + 1)


def _bars(values: Floats) -> tuple[int, ...]:
    return tuple(np.histogram(values, bin_edges(values))[0].tolist())
