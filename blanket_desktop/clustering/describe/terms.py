"""What can be said of one column, in the user's own words."""

import re
from functools import cached_property
from math import ceil, floor

import numpy as np

from ...arrays import Floats, Ints
from ...data.table import Table
from ...data.variable import Variable
from ...spelling.answers import NO, YES, meaning
from ...spelling.names import name_words, word_set
from ...spelling.numbers import is_number, plain_number
from ...spelling.units import split_unit
from ..titles import Relation, Term

_MOST_CODES = 10
_ADULT = 18
_LONGEST_FLAG = 4
_SEXES = {"female": "women", "male": "men"}
# Without one of these, nothing says that 1 is yes: it may be an arm, a site or a sex.
_FLAG_WORDS = word_set(
    "is has had any ever current prevalent high smoker pregnant obese diabetes hypertension"
)
_ADJECTIVES = word_set("is current high smoker drinker pregnant obese active alive dead positive")


class ColumnWording:
    """A few whole numbers may be codes, so they count as `levels` and are never high or low."""

    def __init__(self, table: Table, variable: Variable) -> None:
        self._table, self._variable = table, variable
        self.name = variable.name
        self.values = table.values(variable)
        self.levels = variable.levels
        self.is_ranked = variable.ordered or not variable.levels
        if not self.levels and not _is_age(variable) and len(codes := _codes(self.values)):
            self.levels = tuple(map(plain_number, codes.tolist()))
            places = np.searchsorted(codes, self.values)
            self.values = np.where(np.isnan(self.values), np.nan, places)
        is_option = variable.kind == "ticks" and len(variable.part) > 2
        self._name = _readable(variable.part if is_option else split_unit(variable.label)[0])
        self._words = name_words(self._name)

    @property
    def place(self) -> int:
        """Who people are comes before what was measured: "Women, older, high cholesterol"."""
        return 0 if self._sexes else 1 if _is_age(self._variable) else 2

    def amount(self, is_above: bool, is_top: bool) -> Term:
        words: tuple[Relation, Relation] = ("low", "high") if is_top else ("lower", "higher")
        text = f"{words[is_above]} {self._name}"
        if _is_age(self._variable):
            text = "older" if is_above else "younger"
        return Term(self.name, words[is_above], text)

    def among(self, first: int, last: int) -> Term:
        """One level, or a run of ranked ones."""
        is_all_but_one = last - first == len(self.levels) - 2 > 1
        if is_all_but_one and not is_number(self.levels[0]):
            return self.other_than(0 if first else last + 1)
        ends = tuple(dict.fromkeys([self.levels[first], self.levels[last]]))
        said = (" or " if last == first + 1 else " to ").join(ends)
        text = (
            f"{self._name} = {said}{self._unit}" if is_number(ends[0]) else f"{self._name}: {said}"
        )
        if first == last:
            text = self._sexes.get(said) or self._flag(said) or text
        return Term(self.name, "=", text, ends)

    def other_than(self, level: int) -> Term:
        said = self.levels[level]
        text = f"{self._name} ≠ {said}" if is_number(said) else f"{self._name}: not {said}"
        return Term(self.name, "≠", text, (said,))

    def usual(self, items: Ints) -> Term | None:
        """The level or the range of values that most of the items have, if there is one."""
        values = np.sort(self.values[items])
        values = values[: values.searchsorted(np.nan)]
        spare = len(values) - len(items) // 2 - 1
        if spare < 0:
            return None
        low, high = float(values[spare // 2]), float(values[-1 - spare // 2])
        if self.levels:
            counts = np.bincount(values.astype(np.intp))
            if 2 * counts.max() > len(items):
                low = high = int(counts.argmax())
            is_telling = low == high or (self.is_ranked and high - low < len(self.levels) - 1)
            return self.among(int(low), int(high)) if is_telling else None
        step = 10.0**-self._decimals
        ends = floor(round(low / step, 6)) * step, ceil(round(high / step, 6)) * step
        shown = dict.fromkeys(f"{end:z.{max(self._decimals, 0)}f}" for end in ends)
        text = f"{self._name} {' to '.join(shown)}{self._unit}"
        return Term(self.name, "range", text)

    @cached_property
    def _decimals(self) -> int:
        """Enough for a hundredth of the usual range, unless the values have fewer."""
        values = self.values[~np.isnan(self.values)]
        width = np.ptp(np.quantile(values, [0.1, 0.9])) or np.ptp(values) or 1
        most = max(0, 2 - int(np.floor(np.log10(width))))
        return next((n for n in range(most) if (values.round(n) == values).all()), most)

    @property
    def _unit(self) -> str:
        unit = self._variable.unit
        return unit if unit in ("", "%") else f" {unit}"

    @cached_property
    def _sexes(self) -> dict[str, str]:
        """By level, if the table says who is which: "Sex" with 0 and 1 does not."""
        meanings = {level: meaning(level) for level in self.levels}
        words = [word for word in self._words if word not in ("is", "sex", "gender")]
        if len(words) == 1 and words[0] in _SEXES and self._is_yes_or_no:
            other = next(sex for sex in _SEXES if sex != words[0])
            sexes = {YES: words[0], NO: other if self._variable.kind != "ticks" else ""}
            meanings = {level: sexes[meaning(level, yes_or_no=True)] for level in self.levels}
        elif words or not self._words or "female" not in meanings.values():
            return {}
        # Children and animals are not women and men.
        ages = [
            self._table.values(each) for each in self._table.variables.values() if _is_age(each)
        ]
        are_adults = ages and not (ages[0] < _ADULT).mean() > 0.05
        return {
            level: _SEXES[sex] if are_adults else sex
            for level, sex in meanings.items()
            if sex in _SEXES
        }

    @cached_property
    def _is_yes_or_no(self) -> bool:
        return {meaning(level, yes_or_no=True) for level in self.levels} == {YES, NO}

    def _flag(self, level: str) -> str:
        """A tick or a yes by the column's name, if that is short and no question."""
        is_sure = self._variable.kind == "ticks" or level.casefold() in (
            "yes",
            "no",
            "y",
            "n",
            "true",
            "false",
        )
        if not (self._is_yes_or_no and self._words and (is_sure or self._words[0] in _FLAG_WORDS)):
            return ""
        is_yes = meaning(level, yes_or_no=True) == YES
        if self._words in (["smoker"], ["current", "smoker"], ["is", "smoker"]):
            return "smokers" if is_yes else "not smoking"
        is_awkward = {
            "no",
            "not",
            "none",
            "you",
            *(() if is_yes else ("is", "has", "had", "any", "ever")),
        }
        if len(self._words) > _LONGEST_FLAG or "?" in self._name or is_awkward & set(self._words):
            return f"{self._name}: {'yes' if is_yes else 'no'}"
        if is_yes:
            return self._name
        is_adjective = self._words[-1] in _ADJECTIVES or self._words[-1].endswith("ed")
        return f"{'not' if is_adjective else 'no'} {self._name}"


def _codes(values: Floats) -> Floats:
    """The distinct values, if they are two, or a few whole numbers."""
    filled = values[~np.isnan(values)]
    if len(np.unique(filled[:500])) > _MOST_CODES:
        return filled[:0]
    distinct = np.unique(filled)
    are_codes = len(distinct) <= min(_MOST_CODES, len(filled) // 2) and not (distinct % 1).any()
    return distinct if are_codes or len(distinct) == 2 else filled[:0]


def _is_age(variable: Variable) -> bool:
    words = name_words(split_unit(variable.label)[0])
    is_plain = words in (["age"], ["patient", "age"], ["age", "in"])
    return is_plain and variable.kind == "number" and variable.unit in ("", "years")


def _readable(label: str) -> str:
    """Without underscores, and without a capital that only opened the label."""
    text = " ".join(label.replace("_", " ").split())
    return (
        text[0].lower() + text[1:]
        if re.match(r"[A-Z][a-z]{4,}\b(?! [A-Z][a-z])|[A-Z][a-z]{2,}[ -][a-z]", text)
        else text
    )
