"""Rows with too few measurements to be clustered.

A blank counts as its column's average, so an empty row would pass for a very ordinary one.
"""

import numpy as np

from ...arrays import Bools, Ints
from ...data.levels import BLANK
from .dataset import Dataset

NO_MEASUREMENTS = "no measurements"
FEW_MEASUREMENTS = "too few measurements"


def blank_cells(dataset: Dataset) -> Ints:
    """Per item, how many of its measurements are blank; an empty tick box is an answer."""
    if not dataset.scales or dataset.table is None:
        return np.zeros(len(dataset), dtype=np.intp)
    table, asked = dataset.table, (scale for scale in dataset.scales if not scale.is_tick_box)
    # A level that is new to the clusters is an answer too.
    blanks = (
        table.codes(each.variable) == BLANK
        if each.levels
        else np.isnan(table.values(each.variable))
        for each in asked
    )
    return sum(blanks, np.zeros(len(dataset), dtype=np.intp))


def empty_rows(dataset: Dataset, blanks: Ints) -> Bools:
    """Rows with no measurement and no tick. A table of nothing but tick boxes has none."""
    empty = (blanks > 0) & (blanks == sum(not scale.is_tick_box for scale in dataset.scales))
    if dataset.vectors is not None:
        empty[empty] = ~dataset.vectors[empty].any(axis=1)
    return np.asarray(empty)


def unmeasured(dataset: Dataset) -> dict[int, str]:
    """The empty rows, and those with under half as many measurements as the usual row.

    The usual row is the yardstick because in some surveys everyone skips most questions.
    """
    blanks = blank_cells(dataset)
    if not blanks.any():
        return {}
    empty, known = empty_rows(dataset, blanks), len(dataset.scales) - blanks
    usual = 0 if empty.all() else np.median(known[~empty])
    items = np.flatnonzero(empty | (2 * known < usual)).tolist()
    return {item: NO_MEASUREMENTS if empty[item] else FEW_MEASUREMENTS for item in items}
