"""The colours that all views share: by top-level cluster, or by group."""

from functools import cached_property

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.colours import top_ranks
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.figures.palette import GREY, distinct_colours


class Colouring:
    """`labels` gives each item's place in `names` and `colours`, or -1 for grey.

    `palette` has a colour per top-level cluster.
    """

    def __init__(self, result: Clustering, by_group: bool) -> None:
        dataset, tree = result.dataset, result.tree
        self.by_group = by_group and bool(dataset.group_names)
        self.groups = result.groups
        self.group_colours = distinct_colours(len(dataset.group_names))
        self.top = tree.children(ROOT).tolist() or [ROOT]
        self.palette = result.top_colours
        if self.by_group:
            self.of_node = self.groups.colours
            self.names, self.colours = list(dataset.group_names), self.group_colours
        else:
            self.names = [result.titles[node] for node in self.top]
            self.colours = self.palette
            self.of_node = result.colours

    @cached_property
    def labels(self) -> Ints:
        return self.groups.dataset.groups if self.by_group else top_ranks(self.groups.tree)

    def of_item(self, item: int) -> str:
        label = self.labels[item]
        return self.colours[label] if label >= 0 else GREY
