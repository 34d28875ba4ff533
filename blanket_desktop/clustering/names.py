"""Titles for clusters. No two siblings get the same one."""

from collections.abc import Mapping
from copy import copy
from functools import cache

import numpy as np

from ..arrays import Ints
from ..inputs.dataset import Dataset
from ..text.phrases import Phrases
from .groups import summarise_groups
from .keywords import central_items, telling_measurements, telling_phrases, told_apart
from .settings import ClusterSettings
from .tree import ROOT, Tree

ROOT_TITLE = "All items"
UNCLUSTERED = "Unclustered"

_TITLE_PHRASES = 3
_TITLE_CHARACTERS = 48


class Namer:
    """Reads the dataset's texts once, so keep it while the tree is being edited."""

    def __init__(self, dataset: Dataset, settings: ClusterSettings) -> None:
        self._dataset = dataset
        self._by_groups = settings.naming == "groups"
        self._phrases = cache(lambda: Phrases(dataset.texts.tolist()))

    def regrouped(self, dataset: Dataset) -> "Namer":
        """For the same items with other groups, without reading the texts again."""
        namer = copy(self)
        namer._dataset = dataset
        return namer

    def titles(self, tree: Tree, known: Mapping[int, str] | None = None) -> tuple[str, ...]:
        """A title per node; those in `known` are kept as they are."""
        titles = {ROOT: ROOT_TITLE, **(known or {})}
        nodes = np.delete(np.arange(len(tree)), list(titles))
        if not len(nodes):
            return tuple(titles[node] for node in range(len(tree)))
        parents = tree.parent.tolist()
        taken = {(parents[node], title.casefold()) for node, title in titles.items()}
        for node, title in zip(nodes.tolist(), self._first_choices(tree, nodes), strict=True):
            unique, repeat = title, 1
            while (parents[node], unique.casefold()) in taken:
                repeat += 1
                unique = f"{title} ({repeat})"
            taken.add((parents[node], unique.casefold()))
            titles[node] = unique
        return tuple(titles[node] for node in range(len(tree)))

    def keywords(self, tree: Tree, node: int, count: int = 10) -> list[str]:
        """What sets the node apart, most telling first."""
        return self._keywords(tree, np.array([node]), count)[0]

    def _keywords(self, tree: Tree, nodes: Ints, count: int) -> list[list[str]]:
        dataset = self._dataset
        if dataset.kind == "measurements" and dataset.vectors is not None:
            return telling_measurements(dataset.vectors, dataset.scales, tree, nodes, count)
        if dataset.texts.any():
            return telling_phrases(self._phrases(), tree, nodes, count)
        return [[] for _ in nodes]

    def _keyword_titles(self, tree: Tree, nodes: Ints) -> list[str]:
        if self._dataset.kind != "measurements":
            return list(map(_joined, self._keywords(tree, nodes, _TITLE_PHRASES)))
        # With all their siblings, so that a title is the same whichever nodes are asked for.
        family = np.flatnonzero(np.isin(tree.parent, tree.parent[nodes]))
        titles = list(map(_joined, self._keywords(tree, family, _TITLE_PHRASES)))
        for place in np.flatnonzero(tree.unclustered[family]).tolist():
            titles[place] = UNCLUSTERED
        titles = told_apart(self._dataset, tree, family, titles)
        return [titles[place] for place in np.searchsorted(family, nodes).tolist()]

    def _first_choices(self, tree: Tree, nodes: Ints) -> list[str]:
        dataset = self._dataset
        titles = self._keyword_titles(tree, nodes)
        if self._by_groups:
            groups = summarise_groups(dataset, tree)
            titles = [
                groups.subtitle(node) or title for node, title in zip(nodes, titles, strict=True)
            ]
        bare = np.flatnonzero([not title for title in titles])
        examples = tree.order[tree.start[nodes[bare]]]
        if dataset.vectors is not None:
            examples = central_items(dataset.vectors, tree, nodes[bare])
        for place, item, size in zip(
            bare.tolist(), examples.tolist(), tree.sizes[nodes[bare]].tolist(), strict=True
        ):
            label = dataset.label(item)[:_TITLE_CHARACTERS]
            titles[place] = label if size == 1 else f"Around {label}"
        for place in np.flatnonzero(tree.unclustered[nodes]).tolist():
            titles[place] = UNCLUSTERED
        return titles


def _joined(keywords: list[str]) -> str:
    title = "".join(keywords[:1])
    for keyword in keywords[1:]:
        if len(title) + len(keyword) <= _TITLE_CHARACTERS:
            title += f", {keyword}"
    return title[:1].upper() + title[1:]
