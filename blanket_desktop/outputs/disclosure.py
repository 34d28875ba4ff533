"""The names that a report may show when it leaves the items out.

A generated name is made of the items' own words, so in a small cluster it can give an item away.
"""

import re

from ..clustering.names import ROOT_TITLE, UNCLUSTERED
from ..clustering.result import Clustering
from ..text.scripts import plain, words

FEWEST = 5
"""How many different items must share a phrase or a group before it is shown."""

_REPEAT_NUMBER = re.compile(r" \(\d+\)$")
_SHORTEST_KEY = 4


class Disclosure:
    """Withholds what fewer than `FEWEST` items share, and what is all of an item's text or key."""

    def __init__(self, result: Clustering) -> None:
        self._result = result
        dataset = result.dataset
        self._texts = [_spaced(text) for text in dataset.texts.tolist()]
        keys = {plain(key) for key in dataset.keys.tolist() if dataset.has_keys}
        self._whole = {*self._texts, *map(_spaced, keys)}
        self._keys = {key for key in keys if len(key) >= _SHORTEST_KEY}

    def title(self, node: int) -> str:
        """The user's own name, else what may be shown of the generated one, else a neutral one."""
        result, title = self._result, self._result.titles[node]
        stem = _REPEAT_NUMBER.sub("", title)
        if result.typed[node] or stem in (ROOT_TITLE, UNCLUSTERED):
            return title
        if result.settings.naming == "groups" and stem == self.subtitle(node):
            return title
        phrases = stem.split(", ") if result.tree.sizes[node] >= FEWEST else []
        shown = ", ".join(phrase for phrase in phrases if self._may_show(phrase, node))
        if shown == stem:
            return title
        return shown[:1].upper() + shown[1:] or f"Cluster {result.tree.paths[node]}"

    def subtitle(self, node: int) -> str:
        """The node's commonest groups, unless one is so rare in it that it may name a person."""
        subtitle, names = self._result.groups.subtitle(node), self._result.dataset.group_names
        for group, count in self._result.groups.makeup(node)[: subtitle.count(" / ") + 1]:
            if count < FEWEST or _spaced(names[group]) in self._whole:
                return ""
        return subtitle

    def _may_show(self, phrase: str, node: int) -> bool:
        dataset, sought = self._result.dataset, _spaced(phrase)
        if sought in self._whole or not self._keys.isdisjoint(plain(phrase).split()):
            return False
        members = self._result.tree.members(node)
        if dataset.kind == "measurements":
            return self._is_measurement(phrase, node)
        holders = set()
        for item in members:
            if sought in self._texts[item]:
                holders.add(self._texts[item])
                if len(holders) == FEWEST:
                    return True
        return False

    def _is_measurement(self, phrase: str, node: int) -> bool:
        """Such as "high glucose", or "ward = B" if enough of the node's items are in that ward."""
        dataset, said = self._result.dataset, phrase.casefold().replace(" ≠ ", " = ")
        assert dataset.vectors is not None
        for column, feature in enumerate(dataset.features):
            if " = " in feature and said == feature.casefold():
                values = dataset.vectors[:, column]
                among = values if " ≠ " in phrase else values[self._result.tree.members(node)]
                return bool((among == values.max()).sum() >= FEWEST)
        direction, _, feature = said.partition(" ")
        is_known = any(feature == name.casefold() for name in dataset.features)
        return is_known and direction in ("high", "higher", "low", "lower")


def _spaced(text: str) -> str:
    """The words with a space around each, so that a phrase is found only as whole words."""
    return f" {' '.join(words(plain(text)))} "
