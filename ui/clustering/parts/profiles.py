"""The bars of a silhouette plot: a few quantiles per cluster, however many items it has."""

from dataclasses import dataclass

import numpy as np

from blanket_desktop.arrays import Floats, Ints
from blanket_desktop.clustering.result import Scores
from blanket_desktop.clustering.tree import Tree

_BARS = 700
_MOST_MEASURED = 20_000


@dataclass(frozen=True, eq=False)
class Profile:
    """A cluster's silhouettes, best first, between `edges` on an axis that runs from 0 to 1."""

    node: int
    edges: Floats
    heights: Floats


def profiles_under(tree: Tree, scores: Scores, parent: int) -> list[Profile]:
    """One per child of `parent` that was measured, the best cluster first."""
    children: Ints = tree.children(parent)
    children = children[~np.isnan(scores.nodes[children])]
    gap = 0.1 / max(len(children), 10)
    widths = tree.sizes[children] / max(tree.sizes[children].sum(), 1) * (1 - gap * len(children))
    profiles, left = [], 0.0
    for place in np.argsort(-scores.nodes[children], kind="stable"):
        node, width = int(children[place]), widths[place]
        values = scores.items[tree.depth[parent]][tree.members(node)]
        values = values[~np.isnan(values)]
        values = np.sort(values[:: len(values) // _MOST_MEASURED + 1])[::-1]
        bars = min(len(values), max(2, round(width * _BARS)))
        heights = values[(2 * np.arange(bars) + 1) * len(values) // (2 * bars)]
        profiles.append(Profile(node, np.linspace(left, left + width, bars + 1), heights))
        left += width + gap
    return profiles
