"""Titles for clusters. None is its sibling's or its parent's, and none holds a person's name."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain, count, islice

import numpy as np

from ...arrays import Bools, Ints
from ...numerics.rows import squared_norms
from ...spelling.non_answers import declining
from ...text.grammar import stem
from ...text.people import naming_people
from ..embedding import Embedding
from ..groups import summarise_groups
from ..items.dataset import Dataset
from ..settings import ClusterSettings
from ..titles import Title
from ..tree import ROOT, Tree
from .measurements import measurement_titles, telling_measurements
from .themes import Support, TextTitles

_NAME_WORDS = 3
_TITLE_CHARACTERS = 48
_SAMPLED_LABELS = 200
_TYPICAL_AMONG = 16
_WORDED = ("phrases", "mixed", "answer", "item")


class Namer:
    """Reads the dataset's texts once, so keep it while the tree is being edited."""

    def __init__(self, dataset: Dataset, settings: ClusterSettings, embedding: Embedding) -> None:
        self._dataset = dataset
        self._by_groups = settings.naming == "groups"
        self._ignored: Collection[str] = ()
        self.themes = TextTitles(dataset.texts, embedding)
        self._has_phrases = cache(lambda: _has_phrases(dataset))
        self._personal_keys = cache(lambda: naming_people(dataset.keys.tolist(), dataset.roles.key))
        self._personal = cache(
            lambda: [naming_people(scale.levels, scale.column) for scale in dataset.scales]
        )

    def adapted(self, dataset: Dataset, ignored: Collection[str]) -> "Namer":
        """For the same items with other groups or ignored words, without reading them again."""
        namer = copy(self)
        namer._dataset, namer._ignored = dataset, ignored
        return namer

    def titles(self, tree: Tree, known: Mapping[int, Title] | None = None) -> tuple[Title, ...]:
        """A title per node; those in `known` are kept as they are."""
        titles = {ROOT: Title("root"), **(known or {})}
        nodes = np.delete(np.arange(len(tree)), list(titles))
        parents = tree.parent.tolist()
        homes = {parents[node] for node in nodes.tolist()}
        taken = {
            (parents[node], mark)
            for node, title in titles.items()
            if parents[node] in homes
            for mark in _marks(title)
        }
        for node, offered in zip(nodes.tolist(), self._offers(tree, nodes), strict=True):
            above = titles[parents[node]]
            titles[node] = next(
                title
                for title in offered
                if taken.isdisjoint((parents[node], mark) for mark in _marks(title))
                and not _repeats(title, above)
            )
            taken.update((parents[node], mark) for mark in _marks(titles[node]))
        return tuple(titles[node] for node in range(len(tree)))

    def alternatives(self, tree: Tree, names: Sequence[Title], node: int, most: int) -> list[Title]:
        """Other titles for a cluster of texts, each with another first phrase."""
        if node == ROOT or tree.unclustered[node] or not self._has_phrases():
            return []
        parent = int(tree.parent[node])
        found: dict[object, Title] = {}
        taken = {mark for each in (parent, *tree.children(parent)) for mark in _marks(names[each])}
        for title in self.themes.titles(tree, np.array([node]), self._ignored)[0]:
            if taken.isdisjoint(_marks(title)) and title.parts[:1] not in found:
                found[title.parts[:1]] = title
        return list(found.values())[:most]

    def keywords(self, tree: Tree, node: int, count: int = 10) -> list[str]:
        """What sets the node apart, most telling first."""
        if self._dataset.kind != "measurements":
            return [each.phrase for each in self.support(tree, node, Title("root"), count)]
        terms = telling_measurements(self._dataset, self._personal(), tree, np.array([node]), count)
        return list(map(str, terms[0]))

    def support(self, tree: Tree, node: int, title: Title, count: int) -> list[Support]:
        if not self._has_phrases():
            return []
        return self.themes.support(tree, node, title, count, self._ignored)

    def has_phrases(self, tree: Tree, node: int, parts: tuple[str, ...]) -> bool:
        """Whether a title of the node could have these today; no such phrase names a person."""
        found = self.support(tree, node, Title("phrases", parts), 0)
        return bool(found) and all(each.items for each in found)

    def _offers(self, tree: Tree, nodes: Ints) -> list[Iterable[Title]]:
        """For each node, titles from best to worst, without end."""
        if not len(nodes):
            return []
        offers: list[Iterable[Title]]
        if self._dataset.kind == "measurements":
            titles = self._by_measurements(tree, nodes)
            offers = [_repeated(title if title.parts else Title("numbered")) for title in titles]
        else:
            worded: Sequence[Iterable[Title]] = [()] * len(nodes)
            if self._has_phrases():
                worded = self.themes.titles(tree, nodes, self._ignored)
            offers = [
                chain(own, self._by_examples(tree, node), _repeated(Title("numbered")))
                for node, own in zip(nodes.tolist(), worded, strict=True)
            ]
        groups = summarise_groups(self._dataset, tree) if self._by_groups else None
        personal = personal_groups(self._dataset) if groups else np.zeros(0, dtype=bool)
        declined = non_answer_node(self._dataset, tree)
        for place, node in enumerate(nodes.tolist()):
            if tree.unclustered[node]:
                offers[place] = _repeated(
                    Title("non_answers" if node == declined else "unclustered")
                )
            elif groups and (leading := groups.leading(node)) and not personal[leading].any():
                names = tuple(self._dataset.group_names[group] for group in leading)
                offers[place] = _repeated(Title("groups", names))
        return offers

    def _by_measurements(self, tree: Tree, nodes: Ints) -> list[Title]:
        titles = measurement_titles(self._dataset, self._personal(), tree, nodes)
        return [Title("measurements", terms) for terms in titles]

    def _by_examples(self, tree: Tree, node: int) -> Iterator[Title]:
        """Vectors that have only keys are named by the most central: "king, queen and others"."""
        dataset, members = self._dataset, tree.members(node)
        if dataset.vectors is None or not dataset.has_keys or dataset.texts[members[0]]:
            return
        sample = members[:: len(members) // _TYPICAL_AMONG + 1]
        points = dataset.vectors[sample]
        central = sample[np.argsort(squared_norms(points - points.mean(axis=0)), kind="stable")]
        keys = dataset.keys[central[~self._personal_keys()[central]]].tolist()
        fitting = (key for key in keys if 2 * len(key) <= _TITLE_CHARACTERS)
        if shown := tuple(islice(fitting, 2)):
            ending = " and others" if len(members) > len(shown) else ""
            yield Title("examples" if len(members) > 1 else "item", shown, ending=ending)


def non_answer_node(dataset: Dataset, tree: Tree) -> int | None:
    """The leaf that holds the non-answers, whatever the user has called it."""
    if dataset.kind == "texts":
        for node in np.flatnonzero(tree.unclustered & tree.is_leaf)[::-1].tolist():
            members = tree.members(node)
            sample = members[:: len(members) // _SAMPLED_LABELS + 1]
            if declining(dataset.texts[sample]).mean() > 0.5:
                return int(node)
    return None


def theme_count(dataset: Dataset, tree: Tree) -> int:
    """The top-level clusters, without the non-answers."""
    return len(tree.children(ROOT)) - (non_answer_node(dataset, tree) is not None)


def _repeated(title: Title) -> Iterator[Title]:
    return (replace(title, repeat=number) for number in count(1))


@lru_cache(maxsize=1024)
def _marks(title: Title) -> frozenset[str]:
    """Titles that share one say the same, as "Alarms and timers" and "Timer, alarm" do."""
    if title.origin not in _WORDED:
        return frozenset([title.text.casefold()])
    parts = sorted(" ".join(map(stem, str(part).casefold().split())) for part in title.parts)
    return frozenset([title.text.casefold(), ", ".join(parts) + title.ending])


def _repeats(title: Title, parent: Title) -> bool:
    return title.origin in _WORDED and not _marks(title).isdisjoint(_marks(parent))


def personal_groups(dataset: Dataset) -> Bools:
    """Per group, whether it is named after a person."""
    return naming_people(dataset.group_names, dataset.roles.group)


def _has_phrases(dataset: Dataset) -> bool:
    """Vectors may be labelled with people's names, which the lists only partly know."""
    if dataset.kind != "vectors" or not dataset.texts.any():
        return dataset.kind == "texts"
    sample = dataset.texts[:: len(dataset) // _SAMPLED_LABELS + 1].tolist()
    are_short = np.median([len(label.split()) for label in sample]) <= _NAME_WORDS
    return not (are_short and naming_people(sample, dataset.roles.text).all())
