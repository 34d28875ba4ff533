"""Columns of a table to the matrix that is clustered."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints, Matrix, Strings
from ..errors import BlanketError
from . import limits
from .dataset import Scale
from .profile import Holds, holds
from .spelling import fold, is_missing
from .table import Table
from .vectors import check_finite
from .wording import counted, listed, quoted

_MOST_CHOSEN_LEVELS = 1_000
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(?:\.0)?")


def levels_of(texts: Strings) -> tuple[Ints, tuple[str, ...]]:
    """Each cell's level, -1 for a blank, and the sorted levels in their commonest spelling."""
    cells: list[str] = texts.tolist()
    counts = Counter(cells)
    filled = sorted(
        (text for text in counts if not is_missing(text)), key=lambda t: (-counts[t], t)
    )
    # A column of 0 and 1 that once had a blank is saved by many programs as 0.0 and 1.0.
    numbered = all(_WHOLE.fullmatch(text) for text in filled)
    level_of = {text: _WHOLE.sub(r"\1", text) if numbered else fold(text) for text in filled}
    spellings = {level_of[text]: level_of[text] if numbered else text for text in reversed(filled)}
    order = sorted(spellings, key=int) if numbered else sorted(spellings)
    place = {level: index for index, level in enumerate(order)}
    index_of = dict.fromkeys(counts, -1) | {text: place[level_of[text]] for text in filled}
    indices = np.fromiter(map(index_of.__getitem__, cells), dtype=np.intp, count=len(cells))
    return indices, tuple(spellings[level] for level in order)


def standardise(
    table: Table, columns: Sequence[str], earlier: Sequence[Scale] = ()
) -> tuple[Matrix, tuple[Scale, ...], list[str]]:
    """The features, the scales that made them, and notices. New rows pass the `earlier` scales."""
    scales, blocks, blanks, notices = [], [], {}, []
    known = {table.require(scale.column): scale for scale in earlier}
    for column in known or columns:
        scale = known.get(column)
        if (not scale.levels) if scale else table.is_numeric(column):
            values = table.numbers(column)
            scale = scale or _number_scale(column, values)
            blank = np.isnan(values)
            block = np.where(blank, 0.0, (values - scale.centre) / scale.spread)[:, None]
        else:
            indices, levels = levels_of(table.texts(column))
            scale = scale or _category_scale(table, column, indices, levels)
            blank = indices < 0
            block = _one_hot(indices, levels, scale)
            if new := [each for each in levels if fold(each) not in map(fold, scale.levels)]:
                notices.append(f"{quoted(column)} has values not seen before: {listed(new)}.")
        if blank.any() and not scale.is_tick_box:
            blanks[column] = int(blank.sum())
        scales.append(scale)
        with np.errstate(over="ignore"):
            blocks.append(block.astype(np.float32))
    if blanks:
        notices.append(
            f"Filled {counted(sum(blanks.values()), 'blank cell')} with the column's average, "
            f"in {listed(list(blanks))}."
        )
    matrix = np.hstack(blocks)
    check_finite(matrix, lambda row: f"{table.source}, {table.line_word} {table.lines[row]}")
    return matrix, tuple(scales), notices


def blank_shares(table: Table, scales: Sequence[Scale]) -> Floats:
    """For each row, the share of its measurements that `standardise` fills with the average."""
    blanks = np.zeros(len(table))
    for scale in scales:
        column = table.require(scale.column)
        if not scale.levels:
            blanks += np.isnan(table.numbers(column))
        elif not scale.is_tick_box:
            blanks += levels_of(table.texts(column))[0] < 0
    return blanks / len(scales)


def feature_names(scales: Sequence[Scale]) -> tuple[str, ...]:
    names: list[str] = []
    for scale in scales:
        names += [f"{scale.column} = {level}" for level in scale.levels] or [scale.column]
    return tuple(names)


def vectors_in_columns(table: Table, columns: Sequence[str]) -> Matrix:
    """From one column for each dimension, or from one column of lists such as [0.1, 0.2]."""
    if len(columns) == 1 and holds(table, columns[0]) is Holds.VECTORS:
        return _listed_vectors(table, columns[0])
    matrix = np.empty((len(table), len(columns)), dtype=np.float32)
    with np.errstate(over="ignore"):
        for place, column in enumerate(columns):
            matrix[:, place] = table.numbers(column)
    check_finite(matrix, lambda row: table.locate(row, columns[int(np.abs(matrix[row]).argmax())]))
    return matrix


def _listed_vectors(table: Table, column: str) -> Matrix:
    rows: list[Matrix] = []
    for row, text in enumerate(table.texts(column)):
        try:
            rows.append(np.array(text.strip("[]").replace(",", " ").split(), dtype=np.float32))
        except ValueError as error:
            place = table.locate(row, column)
            raise BlanketError(f"{place}: {quoted(text)} is not a list of numbers.") from error
        if not rows[-1].size or rows[-1].size != rows[0].size:
            raise BlanketError(
                f"{table.locate(row, column)} has {counted(rows[-1].size, 'number')}, "
                "unlike the other vectors."
            )
    matrix = np.stack(rows)
    check_finite(matrix, lambda row: table.locate(row, column))
    return matrix


def _number_scale(column: str, values: Floats) -> Scale:
    filled = values[~np.isnan(values)]
    if not filled.size or filled.min() == filled.max():
        return Scale(column, float(filled[0]) if filled.size else 0.0)
    # Rounded, since the order of the rows changes a sum's last digits.
    with np.errstate(all="ignore"):
        spread = float(f"{filled.std():.9g}")
        return Scale(column, float(np.round(filled.mean() / spread, 7) * spread), spread)


def _category_scale(table: Table, column: str, indices: Ints, levels: tuple[str, ...]) -> Scale:
    if not 0 < len(levels) <= _MOST_CHOSEN_LEVELS:
        raise BlanketError(
            f"{table.source}: the column {quoted(column)} has {len(levels):,} different texts, "
            f"so it cannot be a measurement. Categories need 1 to {_MOST_CHOSEN_LEVELS:,}."
        )
    limits.check_shape(table.source, len(table), len(levels))
    counts = np.bincount(indices[indices >= 0], minlength=len(levels))
    # A tick box is left uncentred, so that its blanks stay apart from its ticks.
    shares = counts / counts.sum() if len(levels) > 1 else np.zeros(1)
    return Scale(column, levels=levels, shares=tuple(shares.tolist()))


def _one_hot(indices: Ints, levels: tuple[str, ...], scale: Scale) -> Matrix:
    """Two categories are then as far apart as two standardised numbers are on average."""
    own, known = (
        np.array([fold(level) for level in each], object) for each in (levels, scale.levels)
    )
    by_level = np.zeros((len(levels) + 1, len(known)), dtype=np.float32)
    by_level[:-1] = (own[:, None] == known) - np.array(scale.shares)
    return by_level[indices]
