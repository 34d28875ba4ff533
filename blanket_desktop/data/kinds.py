"""What kind of thing a column holds, judged by its name and its cells."""

import re
from collections import Counter
from functools import cached_property

import numpy as np

from ..readers.cells import Kind
from ..spelling.answers import answer_key, is_blank, meaning
from ..spelling.dates import are_recent_days, is_date, is_day_number
from ..spelling.markup import without_markup
from ..spelling.names import (
    REMARK_RANK,
    names_date,
    names_key,
    names_person,
    text_rank,
    word_set,
    words_of,
)
from ..spelling.non_answers import is_beyond_a_limit, lacks_number
from ..spelling.numbers import is_code, is_number, pair, quantity, scale_point
from ..spelling.units import split_unit
from .table import Table
from .ticks import options_in
from .variable import Variable

MOST_LEVELS = 1_000
FEW_LEVELS = 50
_MOST_GRADES = 12
_ALSO_GRADED = word_set("index range")
_ALSO_MEASURED = _ALSO_GRADED | word_set("number no")
_CONTACTS = word_set("zip zipcode postcode postal plz phone telephone")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,20})?")
_CODE_LIST = re.compile(r"[1-9]\d?(, ?[1-9]\d?)+")
_LABELLED_NUMBER = re.compile(r"[A-Za-z]{1,6}[-_ /]?\d[\w-]*")


class Evidence:
    """One column, looked at no further than a question needs."""

    def __init__(self, table: Table, name: str, missing: tuple[str, ...]) -> None:
        self.table, self.name, self.cells = table, name, table.grid.content[name]
        self.declared = self.cells.declared
        self.sample = self.cells.sample(40 if self.cells.typed is None else 500)
        skipped = set(map(answer_key, missing))
        self.filled = [
            text
            for text in self.sample
            if not is_blank(text) and not (skipped and answer_key(text) in skipped)
        ]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.cells.texts().tolist())

    @cached_property
    def distinct(self) -> int:
        """How many different answers it has; spellings are only compared among few."""
        few = len(self.counts) <= 3 * MOST_LEVELS
        answers = {meaning(text) for text in self.counts if not is_blank(text)} if few else None
        return len(self.counts if answers is None else answers)

    @cached_property
    def answered(self) -> int:
        return len(self.cells) - self.counts[""]

    @cached_property
    def has_pairs(self) -> bool:
        if "/" not in "".join(self.filled):
            return False
        filled = [text for text in self.filled if not lacks_number(text)]
        return 5 * sum("/" in text and bool(pair(text)) for text in filled) > 4 * len(filled)

    @cached_property
    def has_numbers(self) -> bool:
        """Even if a few cells are none. Among few answers, ">7" and ">8" are categories."""
        if self.declared.kind == "number" or self.cells.typed is None:
            return True
        if self.filled and all(map(_PLAIN_NUMBER.fullmatch, self.filled[:200])):
            return True
        filled = [text for text in self.filled[:200] if not lacks_number(text)]
        found = [each for each in map(quantity, filled) if each]
        anchors = [text for text in filled if scale_point(text) is not None]
        count = len(found) + len(anchors) * (len(set(anchors)) <= 3)
        if len(found) > 2:  # Most of a laboratory's results may be "<LOD".
            count += sum(map(is_beyond_a_limit, filled))
        return 2 * count > len(filled) and not all(each.bound for each in found)

    def kind(self) -> Kind:
        if not self.filled:
            return "key" if self.sample and names_key(self.name) else "text"
        if names_key(self.name) and self._fits_a_keys_name():
            return "category" if self._is_code_list() else "key"
        if self.declared.kind not in (None, "number", "text"):
            return self.declared.kind or "text"
        if self._has_dates():
            return "date"
        if self.has_pairs:
            return "number"
        if _CONTACTS.intersection(words_of(self.name)[:1]):
            if self.distinct > _MOST_GRADES:
                return "key"
            if min(map(len, self.filled)) > 3:
                return "category"
        if self._has_ticked_codes():
            return "ticks"
        if self._looks_like_keys():
            return "key"
        return "number" if self.has_numbers and not self._is_tick_box() else self._worded_kind()

    def _has_dates(self) -> bool:
        filled = [text for text in self.filled[:100] if not lacks_number(text)]
        test = is_date
        if names_date(self.name) and not any(map(is_date, filled)):
            test = is_day_number
        elif len(set(filled)) >= 20 and are_recent_days(filled) and not split_unit(self.name)[1]:
            return True
        return 5 * sum(map(test, filled)) >= 4 * len(filled) > 0

    def _has_ticked_codes(self) -> bool:
        """Lists such as 1,4 and 2,3,5 always ascend, which numbers with a decimal comma do not."""
        lists = {text for text in self.filled if "," in text}
        if len(lists) < 5 or not all(map(_CODE_LIST.fullmatch, lists)):
            return False
        codes = [list(map(int, text.split(","))) for text in lists]
        are_rising = all(each == sorted(set(each)) for each in codes)
        is_sure = max(map(len, codes)) > 2 or self.table.grid.layout.separator == ","
        return are_rising and is_sure and bool(options_in(Counter(self.filled)))

    def _is_tick_box(self) -> bool:
        """One mark, such as x or 1, among empty cells."""
        if len(set(map(meaning, self.filled))) > 1 or self.distinct > 1:
            return False
        is_mark = self.filled[0] == "1" or not is_number(self.filled[0])
        return is_mark and self.counts[self.filled[0]] > 1 and self.counts[""] > 0

    def _worded_kind(self) -> Kind:
        is_prose = text_rank(self.name) in (0, REMARK_RANK)
        if not is_prose and (self._is_tick_box() or options_in(Counter(self.filled))):
            return "ticks"
        spellings = set(self.filled)
        words = np.mean([len(without_markup(text).split()) for text in spellings])
        if len(spellings) > 0.9 * len(self.filled) > 3 or (is_prose and 1 in self.counts.values()):
            return "text"
        # Sentences, and long lists, must repeat often to be a choice from a list.
        repeats = 10 if words >= 5 or self.distinct > FEW_LEVELS else 2
        is_few = repeats * self.distinct <= self.answered or (self.distinct <= 3 and words == 1)
        return "category" if is_few and self.distinct <= MOST_LEVELS else "text"

    def _fits_a_keys_name(self) -> bool:
        """An "index" or a "range" may be measured, a "case" may be 0 or 1, an "ICD" a sentence."""
        filled, words = self.filled, words_of(self.name)
        if len(filled) >= 20 and len(set(filled)) <= 2 and words != ("key",):
            return False
        last = words[-1] if words else ""
        if last == "unnamed":
            return self.distinct == len(self.cells)
        if last in _ALSO_GRADED and len(set(filled)) <= min(_MOST_GRADES, len(filled) // 3):
            return False
        if last in _ALSO_MEASURED and self.has_numbers:
            return last != "range" and all(text.isdigit() for text in filled)
        return sum(len(text.split()) for text in filled) <= 3 * len(filled)

    def _is_code_list(self) -> bool:
        """An admission_type_id names a few kinds of thing, and not the rows."""
        is_few = self.distinct <= min(FEW_LEVELS, self.answered / 10)
        return is_few and len(words_of(self.name)) > 1 and not names_person(self.name)

    def _looks_like_keys(self) -> bool:
        filled = self.filled
        if not all(map(is_code, filled[:100])):
            return False
        is_distinct = len(set(filled)) >= 0.9 * len(filled)
        if any(re.match(r"0\d", text) for text in filled):
            return is_distinct or len(set(filled)) > FEW_LEVELS
        if self.has_numbers:
            return is_distinct and self._numbers_the_rows()
        if is_distinct:
            return len(filled) > 3 or self.name == self.table.grid.columns[0]
        # A patient's code repeats with each visit.
        is_labelled = all(map(_LABELLED_NUMBER.fullmatch, filled))
        return is_labelled and self.distinct > max(0.2 * self.answered, _MOST_GRADES)

    def _numbers_the_rows(self) -> bool:
        found = self.table.numbers_in(Variable(self.name, "number"))
        if found.others:
            # Numbers with a V10 or an E849 among them are codes; with a typing error they are not.
            is_coded = all(map(is_code, found.others))
            return is_coded and any(re.fullmatch(r"[A-Z]\d\d[\d.]*", text) for text in found.others)
        if found.units or (found.values % 1 != 0).any():
            return False
        values, grid = np.sort(found.values), self.table.grid
        is_first, span = self.name == next(iter(grid.content)), values[-1] - values[0] + 1
        digits = len(f"{values[0]:.0f}") * (len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}"))
        if len(values) >= 10 and digits >= 10:
            return True
        if not (np.diff(values) > 0).all():
            return False
        if is_first and grid.layout.header and self.name == "Column 1":
            return True
        if span == len(values) >= 5 and values[0] in (0, 1):
            return is_first or len(values) >= 20
        # Amounts of seven digits spread widely and come in no order; serial numbers lead the table.
        is_serial = digits > 7 or 5 * span < values[-1] or (np.diff(found.values) > 0).all()
        if is_first and len(values) >= 10 and (span == len(values) or (digits >= 7 and is_serial)):
            return True
        # Measurements this dense would repeat a value somewhere.
        return bool(len(values) >= 30 and len(values) ** 2 > 20 * span)
