"""Which titles a report may show when it leaves the items out.

A generated title is made of the items' own words, so in a small cluster it can give an item away.
It is shown whole or not at all, because a part of it may be untrue of the cluster.
"""

import re
from functools import cache

import numpy as np

from ...arrays import Ints
from ...findings.small_counts import FEWEST
from ...text.people import holding_names, naming_people
from ...text.scripts import plain, words
from ..result import Clustering
from ..titles import Term, Title
from .explore import namer_for
from .names import personal_groups
from .terms import ColumnWording

_SHORTEST_KEY = 4
_QUOTED = 6
_LONGEST_ANSWER = 4


class Disclosure:
    """Withholds what fewer than `FEWEST` items share, keys, and people's names."""

    def __init__(self, result: Clustering) -> None:
        self._result = result
        dataset = result.dataset
        self._spaced = cache(_spaced)
        keys = {plain(key) for key in dataset.keys.tolist() if dataset.has_keys}
        self._whole_keys = set(map(_spaced, keys))
        self._keys = {key for key in keys if len(key) >= _SHORTEST_KEY}
        self._personal_groups = personal_groups(dataset)
        self._column = cache(self._read_column)

    def title(self, node: int) -> str:
        """The title as the window shows it, or else the cluster's path."""
        result, title = self._result, self._result.names[node]
        checked = self._with_parts(title, node) if title.origin == "stored" else title
        return title.text if self._may_show(checked, node) else f"Cluster {result.tree.paths[node]}"

    def subtitle(self, node: int) -> str:
        """The node's commonest groups, unless one is a person or rare enough to point to one."""
        groups = self._result.groups
        leading = groups.makeup(node)[: len(groups.leading(node))]
        is_safe = all(self._may_name(group, count) for group, count in leading)
        return groups.subtitle(node) if is_safe else ""

    def may_show_note(self, note: str) -> bool:
        """The user's own words, unless they hold a key, a name or a stretch of an item's text."""
        said = _spaced(note).split()
        stretches = [" ".join(said[at : at + _QUOTED]) for at in range(len(said) - _QUOTED + 1)]
        texts = list(map(self._spaced, self._result.dataset.texts.tolist()))
        joined = "\n".join(texts)
        is_copied = _spaced(note) in texts or any(f" {each} " in joined for each in stretches)
        has_key = not self._keys.isdisjoint([*said, *re.findall(r"\w+(?:[-./]\w+)*", plain(note))])
        return not (is_copied or has_key or holding_names([note]).any())

    def _text(self, item: int) -> str:
        return self._spaced(self._result.dataset.texts[item])

    def _with_parts(self, stored: Title, node: int) -> Title:
        """Release 1 kept only a text, and may have put a person's name in it."""
        if self._result.dataset.scales:
            return self._with_terms(stored)
        parts = tuple(stored.text.split(", "))
        is_worded = namer_for(self._result).has_phrases(self._result.tree, node, parts)
        return Title("phrases", parts) if is_worded else stored

    def _with_terms(self, stored: Title) -> Title:
        """A term for each column and level that the text mentions, unless one is a person."""
        text, terms = stored.text.casefold(), []
        for variable in (scale.variable for scale in self._result.dataset.scales):
            levels = [each for each in variable.levels if f" {each.casefold()}" in text]
            if variable.name.casefold() in text:
                if naming_people(levels, variable.name).any():
                    return stored
                terms.append(Term(variable.name, "≠", "", tuple(levels)))
        is_example = text.startswith("around ")
        return Title("measurements", tuple(terms)) if terms and not is_example else stored

    def _may_show(self, title: Title, node: int) -> bool:
        if title.origin in ("typed", "root", "unclustered", "non_answers", "numbered"):
            return True
        members = self._result.tree.members(node)
        if title.origin == "groups":
            names, counts = self._result.dataset.group_names, dict(self._result.groups.makeup(node))
            allowed = {
                names[group] for group, size in counts.items() if self._may_name(group, size)
            }
            return allowed.issuperset(title.parts)
        if title.origin == "answer":
            return self._is_stock_answer(str(title.parts[0]), members)
        return title.origin in ("phrases", "mixed", "measurements") and all(
            self._is_common_term(part, members)
            if isinstance(part, Term)
            else self._is_common_phrase(part, members) or self._is_stock_answer(part, members)
            for part in title.parts
        )

    def _may_name(self, group: int, count: int) -> bool:
        name = self._result.dataset.group_names[group]
        return count >= FEWEST and not self._personal_groups[group] and not self._has_key(name)

    def _has_key(self, phrase: str) -> bool:
        return _spaced(phrase) in self._whole_keys or not self._keys.isdisjoint(
            plain(phrase).split()
        )

    def _is_stock_answer(self, answer: str, members: Ints) -> bool:
        """Such as "No comment". A longer text that recurs is more likely one person's, copied."""
        sought, keys = _spaced(answer), self._result.dataset.keys
        givers = {keys[item] for item in members.tolist() if self._text(item) == sought}
        is_short = len(sought.split()) <= _LONGEST_ANSWER
        return is_short and len(givers) >= FEWEST and not self._has_key(answer)

    def _is_common_phrase(self, phrase: str, members: Ints) -> bool:
        sought, holders = _spaced(phrase), set()
        for item in members:
            if sought in self._text(item):
                holders.add(self._text(item))
                if len(holders) == FEWEST:
                    return not self._has_key(phrase)
        return False

    def _is_common_term(self, term: Term, members: Ints) -> bool:
        """Enough of the items have a value there; for "ward = B", enough are in that ward."""
        wording = self._column(term.column)
        is_one = term.relation == "=" and len(term.levels) == 1
        own = wording.values[members]
        among = own if is_one else wording.values
        holders = [
            (among == wording.levels.index(level)).sum() if level in wording.levels else 0
            for level in term.levels
        ]
        return bool(min([(~np.isnan(own)).sum(), *holders]) >= FEWEST)

    def _read_column(self, name: str) -> ColumnWording:
        dataset = self._result.dataset
        assert dataset.table is not None
        variable = next(scale.variable for scale in dataset.scales if scale.column == name)
        return ColumnWording(dataset.table, variable)


def _spaced(text: str) -> str:
    """The words with a space around each, so that a phrase is found only as whole words."""
    return f" {' '.join(words(plain(text)))} "
