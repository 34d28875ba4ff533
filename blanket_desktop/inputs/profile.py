"""What kind of thing a column holds."""

import re
from enum import Enum

import numpy as np

from ..errors import BlanketError
from .spelling import is_code, is_date, is_missing
from .table import Table
from .vocabulary import names_key, words_of

MAX_LEVELS = 50
_FEWEST_ROWS_TO_JUDGE = 5
_DIGITS_OF_AN_ID = 7
_AMOUNTS = frozenset(
    (
        "amount",
        "balance",
        "budget",
        "cost",
        "income",
        "population",
        "price",
        "revenue",
        "salary",
        "sales",
        "spend",
        "total",
        "turnover",
        "wage",
    )
)
_MOST_GRADES = 12
_ALSO_GRADED = (("index",), ("range",))
_ALSO_MEASURED = (*_ALSO_GRADED, ("number",), ("no",))


class Holds(Enum):
    NOTHING = "empty"
    IDENTIFIERS = "IDs or codes"
    NUMBERS = "numbers"
    DATES = "dates"
    VECTORS = "vectors"
    CATEGORIES = "categories"
    TEXTS = "texts"


def holds(table: Table, column: str) -> Holds:
    stored = table.content[column]
    sample = stored.sample(500 if stored.cells is not None else 40)
    filled = [text for text in sample if not is_missing(text)]
    if not filled:
        return Holds.IDENTIFIERS if sample and names_key(column) else Holds.NOTHING
    if _identifies(table, column, filled):
        return Holds.IDENTIFIERS
    if table.is_numeric(column):
        return Holds.NUMBERS
    if stored.declared == "categories":
        return Holds.CATEGORIES
    if 5 * sum(map(is_date, filled)) >= 4 * len(filled):
        return Holds.DATES
    if all(re.match(r"\[\s*-?[\d.]+(e-?\d+)?[,\s]", text) and text[-1] == "]" for text in filled):
        return Holds.VECTORS
    levels = {text.casefold() for text in filled}
    longest = max(len(text.split()) for text in levels)
    repeats = 2 * len(levels) <= len(filled) or (len(levels) <= 3 and longest == 1)
    return Holds.CATEGORIES if repeats and len(levels) <= MAX_LEVELS else Holds.TEXTS


def is_identifier(table: Table, column: str) -> bool:
    """Whether the column names or numbers the rows, and so must never be a measurement."""
    return holds(table, column) is Holds.IDENTIFIERS


def mean_words(table: Table, column: str) -> float:
    """Scripts without spaces count a word for every two characters."""
    sample = table.content[column].sample()
    words = (len(text.split()) + len(re.findall("[\u3040-\u9fff]", text)) // 2 for text in sample)
    return sum(words) / max(len(sample), 1)


def _identifies(table: Table, column: str, filled: list[str]) -> bool:
    if names_key(column):
        return _fits_its_name(table, column, filled)
    if table.content[column].declared == "categories" or not all(map(is_code, filled[:100])):
        return False
    if any(map(is_date, filled[:20])):
        return False
    distinct = len(set(filled)) >= 0.9 * len(filled)
    if any(re.match(r"0\d", text) for text in filled):
        return distinct or len(set(filled)) > MAX_LEVELS
    if not table.is_numeric(column):
        ratios = all(re.fullmatch(r"\d+/\d+", text) for text in filled)
        return distinct and not ratios and (len(filled) > 3 or column == table.columns[0])
    return distinct and _numbers_the_rows(table, column)


def _fits_its_name(table: Table, column: str, filled: list[str]) -> bool:
    """An "index" or a "range" may be measured, a "case" may be 0 or 1, an "ICD" a sentence."""
    if len(filled) >= 20 and len(set(filled)) <= 2 and words_of(column) != ("key",):
        return False
    last = words_of(column)[-1:]
    if last in _ALSO_GRADED and len(set(filled)) <= min(_MOST_GRADES, len(filled) // 3):
        return False
    if last in _ALSO_MEASURED and table.is_numeric(column):
        return last != ("range",) and all(text.isdigit() for text in filled)
    return sum(len(text.split()) for text in filled) <= 3 * len(filled)


def _numbers_the_rows(table: Table, column: str) -> bool:
    try:
        values = table.numbers(column)
    except BlanketError:
        # Numbers with a V10 or an E849 among them are codes; with a typing error they are not.
        return all(is_code(text) or is_missing(text) for text in table.texts(column)) and any(
            re.fullmatch(r"[A-Z]\d\d[\d.]*", text) for text in table.texts(column)
        )
    if (values != np.floor(values)).any() or not (np.diff(values := np.sort(values)) > 0).all():
        return False
    first, span = column == table.columns[0], values[-1] - values[0] + 1
    if first and table.layout.header and column == "Column 1":
        return True
    if len(values) < _FEWEST_ROWS_TO_JUDGE:
        return False
    if span == len(values) and values[0] in (0, 1):
        return first or len(values) >= 20
    if (
        len(values) >= 10
        and len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}") >= _DIGITS_OF_AN_ID
    ):
        return _AMOUNTS.isdisjoint(words_of(column))
    # Measurements this dense would repeat a value somewhere.
    too_dense = len(values) >= 30 and len(values) ** 2 > 20 * span
    return bool(too_dense or (first and len(values) >= 10 and span == len(values)))
