"""Titles for clusters. No two siblings get the same one, and none holds a person's name."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from typing import TypeVar

import numpy as np

from ...arrays import Bools, Ints
from ...text.people import naming_people
from ...text.phrases import Phrases
from ..groups import summarise_groups
from ..items.dataset import Dataset
from ..settings import ClusterSettings
from ..titles import Term, Title
from ..tree import ROOT, Tree
from .keywords import central_items, telling_phrases
from .measurements import measurement_titles, telling_measurements

Part = TypeVar("Part", str, Term)

_TITLE_PHRASES = 3
_TITLE_CHARACTERS = 48
_SAMPLED_LABELS = 200


class Namer:
    """Reads the dataset's texts once, so keep it while the tree is being edited."""

    def __init__(self, dataset: Dataset, settings: ClusterSettings) -> None:
        self._dataset = dataset
        self._by_groups = settings.naming == "groups"
        self._phrases = cache(lambda: Phrases(dataset.texts.tolist()))
        self._has_phrases = cache(lambda: _has_phrases(dataset))
        self._personal = cache(
            lambda: [naming_people(scale.levels, scale.column) for scale in dataset.scales]
        )

    def regrouped(self, dataset: Dataset) -> "Namer":
        """For the same items with other groups, without reading the texts again."""
        namer = copy(self)
        namer._dataset = dataset
        return namer

    def titles(self, tree: Tree, known: Mapping[int, Title] | None = None) -> tuple[Title, ...]:
        """A title per node; those in `known` are kept as they are."""
        titles = {ROOT: Title("root"), **(known or {})}
        nodes = np.delete(np.arange(len(tree)), list(titles))
        if not len(nodes):
            return tuple(titles[node] for node in range(len(tree)))
        parents = tree.parent.tolist()
        taken = {(parents[node], title.text.casefold()) for node, title in titles.items()}
        for node, title in zip(nodes.tolist(), self._first_choices(tree, nodes), strict=True):
            unique = title
            while (parents[node], unique.text.casefold()) in taken:
                unique = replace(title, repeat=unique.repeat + 1)
            taken.add((parents[node], unique.text.casefold()))
            titles[node] = unique
        return tuple(titles[node] for node in range(len(tree)))

    def keywords(self, tree: Tree, node: int, count: int = 10) -> list[str]:
        """What sets the node apart, most telling first."""
        nodes = np.array([node])
        if self._dataset.kind == "measurements":
            terms = telling_measurements(self._dataset, self._personal(), tree, nodes, count)
            return list(map(str, terms[0]))
        return (
            telling_phrases(self._phrases(), tree, nodes, count)[0] if self._has_phrases() else []
        )

    def _first_choices(self, tree: Tree, nodes: Ints) -> list[Title]:
        is_measured = self._dataset.kind == "measurements"
        titles = (self._by_measurements if is_measured else self._by_texts)(tree, nodes)
        groups = summarise_groups(self._dataset, tree) if self._by_groups else None
        personal = personal_groups(self._dataset) if groups else np.zeros(0, dtype=bool)
        for place, node in enumerate(nodes.tolist()):
            if tree.unclustered[node]:
                titles[place] = Title("unclustered")
            elif groups and (leading := groups.leading(node)) and not personal[leading].any():
                names = tuple(self._dataset.group_names[group] for group in leading)
                titles[place] = Title("groups", names)
        return [Title("unnamed") if _is_empty(title) else title for title in titles]

    def _by_measurements(self, tree: Tree, nodes: Ints) -> list[Title]:
        titles = measurement_titles(self._dataset, self._personal(), tree, nodes)
        return [Title("measurements", terms) for terms in titles]

    def _by_texts(self, tree: Tree, nodes: Ints) -> list[Title]:
        titles = [Title("phrases")] * len(nodes)
        if self._has_phrases():
            offered = telling_phrases(self._phrases(), tree, nodes, _TITLE_PHRASES)
            titles = [
                self._common_answer(tree.members(node)) or Title("phrases", _fitting(own))
                for node, own in zip(nodes.tolist(), offered, strict=True)
            ]
        bare = np.flatnonzero([not title.parts for title in titles])
        examples = tree.order[tree.start[nodes[bare]]]
        if self._dataset.vectors is not None:
            examples = central_items(self._dataset.vectors, tree, nodes[bare])
        for place, item, is_personal in zip(
            bare.tolist(), examples.tolist(), self._name_people(examples), strict=True
        ):
            if not is_personal:
                label = self._dataset.label(item)[:_TITLE_CHARACTERS]
                titles[place] = Title(
                    "item" if tree.sizes[nodes[place]] == 1 else "around", (label,)
                )
        return titles

    def _common_answer(self, items: Ints) -> Title | None:
        """The short text that over half of the items have, in its commonest spelling."""
        phrases = self._phrases()
        wordings = phrases.wording_of[items]
        # A value that fills over half of a sorted list is in its middle.
        same = items[wordings == np.sort(wordings)[len(items) // 2]]
        if len(same) < 2 or 2 * len(same) <= len(items) or phrases.names_person[same].any():
            return None
        spellings, counts = np.unique(self._dataset.texts[same], return_counts=True)
        answer = " ".join(spellings[counts.argmax()].split()).rstrip(" .!")
        return Title("answer", (answer,)) if 0 < len(answer) <= _TITLE_CHARACTERS else None

    def _name_people(self, items: Ints) -> Bools:
        dataset = self._dataset
        keys = dataset.keys[items].tolist()
        by_key = naming_people(keys, dataset.roles.key)
        by_text = self._phrases().names_person[items] if self._has_phrases() else True
        return np.where(dataset.texts[items] == "", by_key, by_text)


def personal_groups(dataset: Dataset) -> Bools:
    """Per group, whether it is named after a person."""
    return naming_people(dataset.group_names, dataset.roles.group)


def _has_phrases(dataset: Dataset) -> bool:
    """Vectors may be labelled with people's names, which the lists only partly know."""
    if dataset.kind == "texts" or not dataset.texts.any():
        return dataset.kind == "texts"
    sample = dataset.texts[:: len(dataset) // _SAMPLED_LABELS + 1].tolist()
    are_short = np.median([len(label.split()) for label in sample]) <= _TITLE_PHRASES
    return not (are_short and naming_people(sample, dataset.roles.text).all())


def _is_empty(title: Title) -> bool:
    return not title.parts and title.origin != "unclustered"


def _fitting(keywords: Sequence[Part]) -> tuple[Part, ...]:
    """The first keyword, and those after it for which a title has room."""
    chosen = tuple(keywords[:1])
    for keyword in keywords[1:]:
        if len(", ".join(map(str, chosen))) + len(str(keyword)) <= _TITLE_CHARACTERS:
            chosen += (keyword,)
    return chosen
