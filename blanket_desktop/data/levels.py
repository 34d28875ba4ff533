"""A category's levels: one for each answer, however it is spelt."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Ints, Strings
from ..readers.cells import Declared
from ..spelling.answers import NO, YES, answer_key, fold, is_blank, meaning
from ..spelling.non_answers import is_non_answer
from ..spelling.numbers import quantity
from ..spelling.scales import scale_order
from .guidance import ColumnChoice
from .variable import Variable

BLANK, UNSEEN = -1, -2


def with_levels(variable: Variable, counts: Mapping[str, int], declared: Declared) -> Variable:
    """Each level in its commonest spelling, or under the label that the file gives it."""
    missing = set(map(answer_key, variable.missing))
    # Among two-letter codes, NA is one of them. Beside +, a dash is a negative result.
    real = {"NA"} if _are_two_letter_codes(counts) else set()
    real |= {"-", "–"} if {"+", "++", "1+", "2+"} & counts.keys() else set()
    cells = [
        text
        for text in sorted(counts, key=lambda text: (-counts[text], text))
        if answer_key(text) not in missing and (not is_blank(text) or text in real)
    ]
    key_of = _keys(cells)
    spelling = {key_of[text]: _tidied(text) for text in reversed(cells)}
    labels = {answer_key(cell): label for cell, label in declared.levels}
    level_of = {text: labels.get(answer_key(text), spelling[key_of[text]]) for text in cells}
    levels = _in_order(level_of.values(), list(labels.values()))
    on_scale = None if declared.ordered else scale_order(levels)
    recodes = {answer_key(text): level for text, level in level_of.items()} | labels
    return replace(
        variable,
        levels=tuple(on_scale or levels),
        ordered=declared.ordered or on_scale is not None,
        recodes=tuple(
            sorted((key, level) for key, level in recodes.items() if key != answer_key(level))
        ),
    )


def non_answers(counts: Mapping[str, int], declared: Declared) -> list[str]:
    """Cells such as "refused", or labelled so, unless they are one of only two answers."""
    labels = {answer_key(cell): label for cell, label in declared.levels}
    found = [text for text in counts if is_non_answer(labels.get(answer_key(text), text))]
    if _are_two_letter_codes(counts):  # DK is Denmark.
        found = [text for text in found if len(text) != 2]
    others = {meaning(text) for text in counts.keys() - found if not is_blank(text)}
    return sorted(found) if len(others) > 1 else []


def as_chosen(variable: Variable, choice: ColumnChoice) -> Variable:
    """With the levels labelled, merged and ordered as the user said."""
    renamed = {level: label for level, label in choice.renamed if label and label != level}
    levels = list(dict.fromkeys(renamed.get(level, level) for level in variable.levels))
    first = [level for level in dict.fromkeys(choice.order) if level in levels]
    recodes = {answer_key(level): label for level, label in renamed.items()}
    recodes |= {key: renamed.get(level, level) for key, level in variable.recodes}
    return replace(
        variable,
        levels=(*first, *(level for level in levels if level not in first)),
        ordered=variable.ordered if choice.ordered is None else choice.ordered,
        recodes=tuple(sorted(recodes.items())),
    )


def level_codes(variable: Variable, texts: Strings) -> Ints:
    """Each cell's place among the levels, or BLANK, or UNSEEN."""
    levels = {level: place for place, level in enumerate(variable.levels)}
    yes_or_no = YES in map(meaning, levels)
    by_cell = {fold(level): place for level, place in levels.items()}
    by_key = {answer_key(level): place for level, place in levels.items()}
    recoded = {key: levels[level] for key, level in variable.recodes if level in levels}
    by_meaning = {meaning(key, yes_or_no): place for key, place in (by_key | recoded).items()}
    missing = set(map(answer_key, variable.missing))

    def code(text: str) -> int:
        key = answer_key(text)
        if key in missing:
            return BLANK
        found = recoded.get(key, by_cell.get(fold(text), by_key.get(key)))
        if found is None and (is_blank(text) or is_non_answer(text)):
            return BLANK
        return by_meaning.get(meaning(text, yes_or_no), UNSEEN) if found is None else found

    cells: list[str] = texts.tolist()
    code_of = {text: code(text) for text in set(cells)}
    return np.fromiter(map(code_of.__getitem__, cells), dtype=np.intp, count=len(cells))


def levels_of(texts: Strings) -> tuple[Ints, tuple[str, ...]]:
    """For a list of answers that is no table's column: each one's level, and the levels."""
    variable = with_levels(Variable("", "category"), Counter(texts.tolist()), Declared())
    return level_codes(variable, texts), variable.levels


def _are_two_letter_codes(texts: Collection[str]) -> bool:
    return sum(len(text) == 2 and text.isupper() for text in texts) > max(3, len(texts) / 2)


def _keys(cells: Sequence[str]) -> dict[str, str]:
    """Y, yes and 1 are one answer, but not among other letters, where Y is a code like them."""
    keys = {text: answer_key(text) for text in cells}
    for yes_or_no, pair in ((False, {"male", "female"}), (True, {YES, NO})):
        meanings = {text: meaning(text, yes_or_no) for text in cells if len(cells) < 50}
        others = set(meanings.values()) - pair
        # Some rows may hold only "F" and "female".
        is_whole = pair <= set(meanings.values()) or (
            not others and any(text[1:] for text in cells)
        )
        if meanings and is_whole and not any(len(other) < 2 for other in others):
            return keys | {text: said for text, said in meanings.items() if said in pair}
    return keys


def _tidied(text: str) -> str:
    key = answer_key(text)
    return key if key.lstrip("-").isdecimal() else " ".join(text.split())


def _in_order(levels: Iterable[str], declared: list[str]) -> list[str]:
    """As declared, then numbers by size, then the rest by meaning, so that no precedes yes."""
    places = {level: place for place, level in enumerate(declared)}

    def rank(level: str) -> tuple[int, float, str]:
        number = quantity(meaning(level, yes_or_no=level == "-"))
        size = min(number.readings.values()) if number else np.inf
        return places.get(level, len(places)), size, answer_key(level)

    return sorted(set(levels), key=rank)
