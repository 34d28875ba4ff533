"""What all views draw with: the tree as the filter leaves it, and colours by cluster or column."""

from functools import cached_property

import numpy as np

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.colours import band_colours, top_ranks
from blanket_desktop.clustering.groups import GroupSummary
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT, Tree
from blanket_desktop.data.bands import Bands
from blanket_desktop.figures.palette import GREY, distinct_colours


class Colouring:
    """`labels` gives each item's place in `names` and `colours`, or -1 for grey.

    These are the `bands` of a column, or else the top-level clusters. `of_node` is always the
    cluster's own colour. `tree` has the result's nodes, some of which a filter may leave empty.
    """

    def __init__(
        self, result: Clustering, bands: Bands | None = None, tree: Tree | None = None
    ) -> None:
        self.bands, self.tree = bands, tree or result.tree
        self.groups = GroupSummary(result.dataset, self.tree, result.groups.prevailing)
        self.top = result.tree.children(ROOT).tolist() or [ROOT]
        self.of_node = result.colours
        if bands is None:
            self.names = [result.titles[node] for node in self.top]
            self.colours = result.top_colours
        else:
            self.names, self.colours = list(bands.names), band_colours(bands)
        groups = result.dataset.group_names
        is_by_group = bands is not None and bands.names[: len(groups)] == groups
        self.group_colours = self.colours if is_by_group else distinct_colours(len(groups))
        self._mixes: dict[int, list[tuple[int, int]]] = {}

    @property
    def column(self) -> str | None:
        return None if self.bands is None else self.bands.variable.name

    @cached_property
    def labels(self) -> Ints:
        return top_ranks(self.tree) if self.bands is None else self.bands.codes

    def of_item(self, item: int) -> str:
        label = self.labels[item]
        return self.colours[label] if label >= 0 else GREY

    def mix(self, node: int) -> list[tuple[int, int]]:
        """The labels among a node's items, in order, each with its count."""
        if node not in self._mixes:
            counts = np.bincount(self.labels[self.tree.members(node)]).tolist()
            self._mixes[node] = [(label, count) for label, count in enumerate(counts) if count]
        return self._mixes[node]

    def shares(self, node: int) -> tuple[tuple[int, str], ...]:
        """Counts with their colours. One colour for a mixed cluster would misstate it."""
        return tuple((count, self.colours[label]) for label, count in self.mix(node))
