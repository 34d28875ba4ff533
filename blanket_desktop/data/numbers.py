"""A column's cells as numbers, with all that was not a plain number among them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Strings
from ..readers.cells import Cells
from ..spelling.answers import is_blank
from ..spelling.numbers import Quantity, proven_marks, quantity, scale_point

# Hornung and Reed (1990), for results below a limit of detection.
BELOW_LIMIT = 1 / math.sqrt(2)
_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?")


@dataclass(frozen=True, eq=False)
class Numbers:
    """`values` is NaN for a blank and for each of `others`, which counts the cells of each text.

    `units` has an example of a cell in each unit, and `bounded` counts cells such as <5.
    """

    values: Floats
    others: Counter[str] = field(default_factory=Counter)
    units: dict[str, str] = field(default_factory=dict)
    bounded: Counter[str] = field(default_factory=Counter)


def read_numbers(cells: Cells, mark_for: Callable[[Collection[str]], str | None]) -> Numbers:
    """`mark_for` gives the decimal mark of some texts. Without one, 1,234 is among the `others`."""
    if cells.typed is None:
        assert cells.stored is not None
        return Numbers(cells.stored)
    found = _plain_numbers(cells, mark_for) or _any_numbers(cells.typed, mark_for)
    if cells.stored is None:
        return found
    is_text = np.isnan(cells.stored)
    found.values[~is_text] = cells.stored[~is_text]
    others = found.others & Counter(cells.typed[is_text].tolist())
    return Numbers(found.values, others, found.units, found.bounded)


def _plain_numbers(
    cells: Cells, mark_for: Callable[[Collection[str]], str | None]
) -> Numbers | None:
    texts, sample = cells.texts(), cells.sample(100)
    is_sure = proven_marks(sample) == {"."} or "." not in "".join(texts.tolist())
    # Python's float also takes 1_000, which in a table is a code.
    if is_sure and mark_for(sample) != "," and "_" not in "".join(texts.tolist()):
        with suppress(ValueError):
            return Numbers(np.where(texts == "", np.nan, texts).astype(np.float64))
    return None


def _any_numbers(texts: Strings, mark_for: Callable[[Collection[str]], str | None]) -> Numbers:
    counts = Counter(texts.tolist())
    mark, found = mark_for(counts), Numbers(np.empty(len(texts)))
    value_of = dict.fromkeys(counts, np.nan)
    for text, count in counts.items():
        if mark == "." and _PLAIN.fullmatch(text):
            value_of[text] = float(text)
        elif (written := quantity(text)) and (value := _value(written, mark)) is not None:
            value_of[text] = value
            if written.unit:
                found.units.setdefault(written.unit, text)
            if written.bound:
                found.bounded[text] = count
        elif not is_blank(text):
            found.others[text] = count
    if all(value in range(11) or math.isnan(value) for value in value_of.values()):
        for text in list(found.others):
            if (point := scale_point(text)) is not None:
                value_of[text] = point
                del found.others[text]
    found.values[:] = np.fromiter(map(value_of.__getitem__, texts.tolist()), float, len(texts))
    return found


def _value(written: Quantity, mark: str | None) -> float | None:
    readings = set(written.readings.values())
    value = readings.pop() if len(readings) == 1 else written.readings.get(mark or "")
    return value * BELOW_LIMIT if written.bound == "<" and value and value > 0 else value
