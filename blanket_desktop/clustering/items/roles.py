"""Which variables are the key, the text, the group and the measurements of a clustering."""

import re
from dataclasses import replace
from typing import get_args

from ...data.encoding import names_by_place
from ...data.kinds import FEW_LEVELS
from ...data.roles import BY_CHOICE, Choices, Content, Roles, check_input, unusable
from ...data.table import Table
from ...errors import BlanketError
from ...messages import listed
from ...spelling.markup import without_markup
from ...spelling.names import (
    CONTENT_RANK,
    REMARK_RANK,
    UNRANKED,
    group_rank,
    names_key,
    text_rank,
    words_of,
)
from ...spelling.numbers import is_code
from .dataset import Dataset
from .dimensions import MANY_DIMENSIONS, are_dimensions, holds_lists, numbered


def find_roles(table: Table, choices: Choices) -> tuple[Content, Roles]:
    """What the user has said, with the rest recognised."""
    if choices.kind not in (None, *get_args(Content)):
        raise BlanketError(f"The kind of data must be one of: {', '.join(get_args(Content))}.")
    choices = choices.resolved(table)
    free = _Free(table, choices)
    group = free.take(free.group(choices) if choices.group is None else choices.group)
    key = free.take(free.key() if choices.key is None else choices.key)
    asked = choices.inputs or choices.added
    kind = choices.kind or ("texts" if choices.text and not asked else free.content(choices))
    text = choices.text
    if text is None:
        text = free.text(key) if kind == "texts" else min(free.texts, key=text_rank, default=None)
    if kind == "texts" and not text:
        raise _ask_for_text(table, "has no column of texts")
    roles = Roles(key, text or None, group)
    if kind != "texts":
        roles = replace(roles, inputs=_inputs(table, kind, free, choices, roles))
    return kind, replace(roles, left_out=_reasons(table, kind, roles, choices))


def choices_like(table: Table, like: Dataset, choices: Choices) -> Choices:
    """The earlier roles, in a table of new rows that may name or order its columns differently."""
    kind, earlier = like.kind, like.roles
    # "Column 1" of one file without a header says nothing about another, unless they look alike.
    by_place = names_by_place(table, like.table)

    def same(chosen: str | None, name: str | None) -> str | None:
        if chosen is not None or not name:
            return chosen
        return by_place.get(name) or (table.find(name) if table.grid.layout.header != 0 else None)

    inputs = choices.inputs
    if kind == "vectors" and earlier.inputs and all(map(table.find, earlier.inputs)):
        inputs = earlier.inputs
    key, text, group = (
        same(getattr(choices, role), getattr(earlier, role)) for role in ("key", "text", "group")
    )
    return Choices(kind, key, text, group, inputs=inputs)


class _Free:
    """The variables that have no role yet, by what they hold."""

    def __init__(self, table: Table, choices: Choices) -> None:
        self._table = table
        taken = {choices.key, choices.text, choices.group, *(choices.inputs or ())}
        taken |= {*choices.added, *choices.ignored}
        self.keys: list[str] = []
        self.numbers: list[str] = []
        self.categories: list[str] = []
        self.texts: list[str] = []
        self.lists: list[str] = []
        for name, variable in table.variables.items():
            if name in taken or (variable.purpose == "bookkeeping" and variable.is_measurable):
                continue
            if variable.kind == "key":
                self.keys.append(name)
            elif variable.is_measurable:
                (self.numbers if variable.is_numeric else self.categories).append(name)
            elif variable.kind == "text" and self._sample(name):
                (self.lists if holds_lists(table, name) else self.texts).append(name)

    @property
    def worded(self) -> list[str]:
        return self.texts + [name for name in self.categories if self._table[name].kind != "ticks"]

    @property
    def measurable(self) -> list[str]:
        """A second group column, or a column of remarks, is no measurement either."""
        worded = [
            name
            for name in self.categories
            if text_rank(name) != REMARK_RANK and words_of(name) != ("label",)
        ]
        return [
            name
            for name in self.numbers + worded
            if group_rank(name) not in (0, 1) and not unusable(self._table, self._table[name])
        ]

    def take(self, name: str | None) -> str | None:
        for names in (self.keys, self.numbers, self.categories, self.texts):
            if name in names:
                names.remove(name)
        return name or None

    def group(self, choices: Choices) -> str | None:
        table, content = self._table, {*self.texts, *self.categories, *self.numbers, *self.lists}
        usable = [name for name in table.grid.columns if name in content or name in self.keys]
        ranked = {name: rank for name in usable if (rank := group_rank(name)) is not None}
        candidates = [
            name
            for name in sorted(ranked, key=ranked.__getitem__)
            if ranked[name] == 0 or self._could_be_groups(name)
        ]
        if len(self.numbers) > 2:
            candidates += [name for name in self.categories if words_of(name) == ("diagnosis",)]
        candidates += [name for name in usable if table[name].purpose == "target"]
        # The group comes last in "key, text, group" without a header.
        if table.grid.layout.header == 0 and len(usable) > 2 and usable[-1] in self.categories:
            candidates.append(usable[-1])
        has_content = choices.text or choices.inputs
        return next((name for name in candidates if has_content or content - {name}), None)

    def key(self) -> str | None:
        def merit(name: str) -> tuple[bool, bool, bool]:
            sample, words = self._sample(name), words_of(name)
            is_row_count = words in (("unnamed",), ("index",), ("row",), ())
            is_distinct = len(set(sample)) > len(sample) / 2
            return words == ("key",), is_distinct, names_key(name) and not is_row_count

        if self.keys:
            return max(self.keys, key=merit)
        grid = self._table.grid
        if grid.layout.header == 0 and self.texts:
            for name in self.numbers + self.texts:
                if self._is_distinct(name) and all(map(is_code, self._sample(name))):
                    return name
        first = grid.columns[0]
        return first if text_rank(first) == UNRANKED and self._leads_with_keys(first) else None

    def content(self, choices: Choices) -> Content:
        numbers = self.numbers + list(choices.added) if choices.inputs is None else choices.inputs
        family = numbered(numbers)
        # Beside hundreds of dimensions, a count or a score is an annotation.
        spare = 3 if len(family) >= MANY_DIMENSIONS else 0
        if len(numbers) - len(family) <= spare and are_dimensions(self._table, family):
            return "vectors"
        if choices.inputs or choices.added:
            return "measurements"
        if self.lists:
            return "vectors"
        measurable, texts, worded = self.measurable, self.texts, self.worded
        content = [name for name in worded if self._text_rank(name) <= CONTENT_RANK]
        is_alone = len(worded) == 1 == len(self.numbers + self.categories + texts)
        is_bare = not measurable and (worded or self._table.grid.columns[0] not in self.numbers)
        if is_bare or is_alone or 0 in map(self._text_rank, texts):
            return "texts"
        if not texts:
            is_described = any(not self._table[name].ordered for name in content)
            return "texts" if is_described and len(measurable) <= 2 else "measurements"
        described = bool(set(content) & set(texts))
        sentences = [name for name in texts if self._words(name) >= 4]
        if (described and len(numbers) < 4) or (len(numbers) < 2 and len(measurable) < 4):
            return "texts"
        if described or any(len(numbers) < 3 or text_rank(name) == UNRANKED for name in sentences):
            raise BlanketError(
                f"{self._table.source} has both texts ({listed(texts)}) and measurements "
                f"({listed(measurable)}). Choose which to cluster.",
                option="kind",
            )
        return "measurements"

    def text(self, key: str | None) -> str | None:
        def is_content(name: str) -> bool:
            return self._text_rank(name) <= CONTENT_RANK

        # Beside free answers, a "question" with five wordings is not what the table is about.
        named = list(filter(is_content, self.texts))
        if not named and all(self._words(name) < 4 for name in self.texts):
            named = list(filter(is_content, self.worded))
        candidates = named or self.texts or self.worded
        if not candidates:
            # A list of codes is clustered by the names that a names file gives them.
            only, *others = self._table.grid.columns
            return None if others else key or only * (text_rank(only) == 0)
        words, ranks = ({name: of(name) for name in candidates} for of in (self._words, text_rank))
        best = [name for name in candidates if ranks[name] == min(ranks.values())]
        longest = max(candidates, key=words.__getitem__)
        if len(best) == 1 and (named or 2 * words[best[0]] > words[longest]):
            return best[0]
        if long := [name for name in best if {"long", "full"} & set(words_of(name))]:
            return long[0]
        shorter = (words[name] for name in words if name != longest)
        if not named and 2 * max(shorter, default=0) <= words[longest]:
            return longest
        raise _ask_for_text(self._table, f"has several columns of texts: {listed(candidates, 30)}")

    def _could_be_groups(self, name: str) -> bool:
        """A "label" that never repeats is the item's name, and a "target" may be a quantity."""
        sample = self._sample(name)
        levels = len(set(sample))
        if name in self.numbers and levels > (FEW_LEVELS if group_rank(name) == 1 else 12):
            return False
        return len(sample) <= 5 or levels <= 0.9 * len(sample)

    def _leads_with_keys(self, first: str) -> bool:
        """Keys that nothing but their place gives away: single words, or codes such as 250.00."""
        table, free = self._table, self.numbers + self.categories + self.texts + self.lists
        others = [name for name in free if name != first]
        if first in self.texts:
            return bool(others) and self._is_distinct(first) and self._words(first) == 1
        has_names = table.grid.layout.header != 0
        if first not in self.numbers or not others:
            return False
        if len(others) == 1:
            return others[0] in (self.texts if has_names else self.worded)
        if has_names or not self._is_distinct(first) or free != self.numbers:
            return False
        signed = any(text.startswith("-") for text in self._sample(others[0]))
        return signed and are_dimensions(table, others) and not are_dimensions(table, free)

    def _text_rank(self, name: str) -> int:
        """The words of a whole question say nothing of its answers."""
        return text_rank(name) if len(words_of(name)) <= 4 else UNRANKED

    def _sample(self, name: str) -> list[str]:
        return self._table.grid.content[self._table[name].column].sample()

    def _is_distinct(self, name: str) -> bool:
        return len(set(sample := self._sample(name))) == len(sample) > 0

    def _words(self, name: str) -> float:
        """Scripts without spaces count a word for every two characters."""
        sample = list(map(without_markup, self._sample(name)))
        words = (
            len(text.split()) + len(re.findall("[\u3040-\u9fff]", text)) // 2 for text in sample
        )
        return sum(words) / max(len(sample), 1)


def _inputs(
    table: Table, kind: Content, free: _Free, choices: Choices, roles: Roles
) -> tuple[str, ...]:
    if choices.inputs is not None:
        found = list(choices.inputs)
    elif kind == "vectors":
        family = numbered(free.numbers)
        found = [*(family if len(family) > 1 else free.lists[:1] or free.numbers), *choices.added]
    else:
        wanted = {*free.measurable, *choices.added}
        found = [name for name in table.variables if name in wanted]
    inputs = tuple(name for name in found if name not in (roles.key, roles.group, roles.text))
    if not inputs:
        raise BlanketError(
            f"{table.source} has no columns to use as {kind}. Its columns are "
            f"{listed(table.grid.columns, 30)}. Choose them.",
            option="measurements",
        )
    for name in inputs if kind == "measurements" else ():
        check_input(table, name)
    return inputs


def _reasons(table: Table, kind: Content, roles: Roles, choices: Choices) -> dict[str, str]:
    is_chosen = bool(choices.text) if kind == "texts" else choices.inputs is not None
    reasons = {}
    for name, variable in table.variables.items():
        is_covered = variable.parts if kind == "measurements" else variable.source
        if roles.of(variable) == "unused" and not is_covered:
            reason = unusable(table, variable) if kind == "measurements" else ""
            is_own = is_chosen or name in choices.ignored
            reasons[name] = BY_CHOICE if is_own else reason or f"only the {kind} are clustered"
    return reasons


def _ask_for_text(table: Table, cause: str) -> BlanketError:
    return BlanketError(
        f"{table.source} {cause}. Its columns are {listed(table.grid.columns, 30)}. Choose the "
        "one to cluster.",
        option="text_column",
    )
