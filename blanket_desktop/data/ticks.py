"""Several ticks in one cell, as survey tools write the answers to "choose all that apply"."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from ..arrays import Floats, Strings
from ..spelling.answers import NO, answer_key, is_blank, meaning
from ..spelling.non_answers import is_non_answer
from .variable import TICK_LEVELS, Variable

_MOST_OPTIONS = 60
# A separator inside brackets is part of its option.
_SEPARATORS = [re.compile(rf"{mark}(?![^(]*\))") for mark in (";", r"\|", "\n", ",")]


def options_in(counts: Mapping[str, int], is_sure: bool = False) -> tuple[str, ...]:
    """The options, commonest first; none if the cells do not look like lists of them."""
    separator = next((each for each in _SEPARATORS if any(map(each.search, counts))), None)
    if separator is None:
        return ()
    lists = {text: _split(text, separator) for text in counts if not is_blank(text)}
    ticked: Counter[str] = Counter()
    for text, options in lists.items():
        ticked.update(dict.fromkeys(options, counts[text]))
    spelling = {answer_key(option): option for option, _ in reversed(ticked.most_common())}
    # What people typed after "Other" is no option.
    common = [
        option
        for option, count in ticked.most_common(_MOST_OPTIONS)
        if spelling[answer_key(option)] == option and (count > 1 or len(ticked) <= 12)
    ]
    if is_sure:
        return tuple(common)
    # In "Leeds, UK" or a sentence, each piece has a place of its own.
    leading = {options[0] for options in lists.values() if options}
    roaming = leading & {option for options in lists.values() for option in options[1:]}
    is_covered = sum(ticked[option] for option in common) >= 0.85 * ticked.total()
    is_terse = separator.pattern[0] != "," or np.mean([len(each.split()) for each in ticked]) <= 4
    return tuple(common) if is_covered and is_terse and 2 * len(roaming) >= len(common) > 1 else ()


def tick_values(variable: Variable, texts: Strings) -> Floats:
    """1 where the box is ticked. An empty cell is a box that was not."""
    missing = set(map(answer_key, variable.missing))
    option = re.compile(
        rf"(^|[;|,\n])\s*{re.escape(variable.part)}\.?\s*($|[;|,\n])", re.IGNORECASE
    )

    def value(text: str) -> float:
        if (answer_key(text), TICK_LEVELS[1]) in variable.recodes:
            return 1.0
        if answer_key(text) in missing or is_non_answer(text):
            return np.nan
        if variable.source:
            return float(option.search(text) is not None)
        return float(not is_blank(text) and meaning(text, yes_or_no=True) != NO)

    value_of = {text: value(text) for text in set(texts.tolist())}
    return np.fromiter(map(value_of.__getitem__, texts.tolist()), np.float64, len(texts))


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    pieces = (piece.strip() for piece in separator.split(text))
    return [piece for piece in pieces if piece and not is_non_answer(piece)]
