"""The colours that all views share: by top-level cluster, or by group."""

from collections.abc import Iterator
from functools import cached_property, lru_cache, reduce

import numpy as np

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.groups import GREY, group_colours
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT, Tree

_FEWEST_CHOICES = 36


class Colouring:
    """`labels` gives each item's place in `names` and `colours`, or -1 for grey.

    `palette` has a colour per top-level cluster; without one, they get those of a fresh run.
    """

    def __init__(
        self, result: Clustering, by_group: bool, palette: list[str] | None = None
    ) -> None:
        dataset, tree = result.dataset, result.tree
        self.by_group = by_group and bool(dataset.group_names)
        self.groups = result.groups
        self.group_colours = group_colours(len(dataset.group_names))
        self.top = tree.children(ROOT).tolist() or [ROOT]
        self.palette = palette or [self.groups.cluster_colours[node] for node in self.top]
        if self.by_group:
            self.of_node = self.groups.colours
            self.names, self.colours = list(dataset.group_names), self.group_colours
        else:
            self.names = [result.titles[node] for node in self.top]
            self.colours = self.palette
            shades = np.array(self.palette, dtype=object)[tree.rank[tree.ancestors_at(1)]]
            self.of_node = [GREY, *shades[1:]]

    @cached_property
    def labels(self) -> Ints:
        return self.groups.dataset.groups if self.by_group else _top_ranks(self.groups.tree)

    def of_item(self, item: int) -> str:
        label = self.labels[item]
        return self.colours[label] if label >= 0 else GREY


def carried_palette(before: Tree, palette: list[str], after: Tree) -> list[str]:
    """Each colour stays with most of its items; a new cluster gets one unlike the others."""
    top = after.children(ROOT)
    if after is before or not len(top):
        return palette if after is before else [GREY]
    pairs = _top_ranks(before) * len(top) + _top_ranks(after)
    pairs, shared = np.unique(pairs[pairs >= 0], return_counts=True)
    carried = dict.fromkeys(np.flatnonzero(after.unclustered[top]).tolist(), GREY)
    taken = {GREY}
    for pair in pairs[np.argsort(-shared, kind="stable")].tolist():
        old, new = divmod(pair, len(top))
        if new not in carried and palette[old] not in taken:
            carried[new] = palette[old]
            taken.add(palette[old])
    spare = _unlike(taken, len(top))
    return [carried.get(rank) or next(spare) for rank in range(len(top))]


def _top_ranks(tree: Tree) -> Ints:
    """Each item's top-level cluster, by its place among them; -1 if it was set aside."""
    return np.append(tree.rank[tree.ancestors_at(1)], -1)[tree.leaf_of]


def _unlike(taken: set[str], clusters: int) -> Iterator[str]:
    """Colours, each as far as can be from those taken and those before it."""
    choices = group_colours(max(_FEWEST_CHOICES, 2 * clusters))
    places = np.array([_channels(choice) for choice in choices])

    def gaps_to(colour: str) -> Ints:
        return np.asarray(np.abs(places - _channels(colour)).sum(axis=1))

    gaps = reduce(np.minimum, map(gaps_to, taken))
    while True:
        yield (chosen := choices[gaps.argmax()])
        gaps = np.minimum(gaps, gaps_to(chosen))


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


@lru_cache(maxsize=4096)
def blend(colour: str, other: str, share: float) -> str:
    """`colour` with a share of `other` mixed in; all are "#rrggbb"."""
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()
