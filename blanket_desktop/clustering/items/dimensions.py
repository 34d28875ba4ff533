"""Ready-made vectors in a table: a column for each dimension, or one column of lists."""

import re
from collections.abc import Sequence

import numpy as np

from ...arrays import Matrix
from ...data.table import Table
from ...data.variable import Variable
from ...errors import BlanketError
from ...messages import counted, quoted
from ...readers.vectors.matrix import check_finite
from ...spelling.names import words_of

MANY_DIMENSIONS = 48
_PREFIXES = re.compile(r"|column|v|d|e|dim(ension)?|emb(ed|edding)?|vec(tor)?|pc|component")
_LIST = re.compile(r"\[\s*-?[\d.]+(e-?\d+)?[,\s].*\]", re.DOTALL)


def holds_lists(table: Table, name: str) -> bool:
    """Such as [0.1, 0.2]."""
    sample = table.grid.content[table[name].column].sample(20)
    return bool(sample) and all(map(_LIST.fullmatch, sample))


def numbered(names: Sequence[str]) -> list[str]:
    """The largest family of names that differ only in a final number."""
    families: dict[str, list[str]] = {}
    for name in names:
        if match := re.fullmatch(r"(.*?)\d+", name):
            families.setdefault(match[1], []).append(name)
    return max(families.values(), key=len, default=[])


def are_dimensions(table: Table, names: Sequence[str]) -> bool:
    """Numbered columns on one scale; answers q1 to q20 or x1 in years and x2 in grams are not."""
    if len(names) < 2:
        return False
    head = [table.numbers_in(table[name]).values[:1000] for name in names[:50]]
    values, words = np.ma.masked_invalid(np.column_stack(head)), words_of(names[0])
    fractions = bool((values % 1 != 0).any())
    if _PREFIXES.fullmatch("".join(words)) is None:
        return len(names) >= MANY_DIMENSIONS and fractions and bool(values.min() < 0)
    if words not in ((), ("column",), ("v",), ("d",), ("e",)):
        return True
    sizes = np.abs(values).max(axis=0)
    return bool(sizes.max() <= 10 * max(sizes.min(), 1))


def vectors_in_columns(table: Table, names: Sequence[str]) -> Matrix:
    """No number in a vector is a missing code."""
    locate = table.grid.locate
    if len(names) == 1 and holds_lists(table, names[0]):
        matrix = _listed_vectors(table, names[0])
        check_finite(matrix, lambda row: locate(row, names[0]))
        return matrix
    matrix = np.empty((len(table), len(names)), dtype=np.float32)
    for place, name in enumerate(names):
        matrix[:, place] = table.values(Variable(name, "number"))
    check_finite(matrix, lambda row: locate(row, names[int(np.abs(matrix[row]).argmax())]))
    return matrix


def _listed_vectors(table: Table, name: str) -> Matrix:
    rows: list[Matrix] = []
    for row, text in enumerate(table.texts(name)):
        try:
            rows.append(np.array(text.strip("[]").replace(",", " ").split(), dtype=np.float32))
        except ValueError as error:
            place = table.grid.locate(row, name)
            raise BlanketError(f"{place}: {quoted(text)} is not a list of numbers.") from error
        if not rows[-1].size or rows[-1].size != rows[0].size:
            raise BlanketError(
                f"{table.grid.locate(row, name)} has {counted(rows[-1].size, 'number')}, "
                "unlike the other vectors."
            )
    return np.stack(rows)
