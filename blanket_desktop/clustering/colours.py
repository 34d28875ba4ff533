"""The colours of a tree's clusters, for the window and for every export."""

import numpy as np

from ..arrays import Ints
from ..data.bands import Bands
from ..figures.palette import GREY, distinct_colours, ordered_colours
from .tree import ROOT, Tree


def fresh_palette(tree: Tree) -> list[str]:
    """A colour for each top-level cluster."""
    top = tree.children(ROOT)
    hues = zip(distinct_colours(len(top)), tree.unclustered[top], strict=True)
    return [GREY if is_noise else hue for hue, is_noise in hues] or [GREY]


def band_colours(bands: Bands) -> list[str]:
    """For the groups of a column: a scale if they have an order, and grey for the blanks."""
    filled = len(bands) - bands.has_blank
    scheme = ordered_colours if bands.ordered and filled > 2 else distinct_colours
    return scheme(filled) + [GREY] * bands.has_blank


def node_colours(tree: Tree, palette: list[str]) -> list[str]:
    """Per node, the colour of its top-level cluster."""
    return [GREY, *np.array(palette, dtype=object)[tree.rank[tree.ancestors_at(1)[1:]]]]


def carried_palette(before: Tree, palette: list[str], after: Tree) -> list[str]:
    """Each colour stays with most of its items; a new cluster gets the first that is free."""
    top = after.children(ROOT)
    if after is before or not len(top):
        return palette if after is before else [GREY]
    was, now = top_ranks(before), top_ranks(after)
    pairs = was * len(top) + now
    pairs, shared = np.unique(pairs[(was >= 0) & (now >= 0)], return_counts=True)
    carried = dict.fromkeys(np.flatnonzero(after.unclustered[top]).tolist(), GREY)
    taken = {GREY}
    for pair in pairs[np.argsort(-shared, kind="stable")].tolist():
        old, new = divmod(pair, len(top))
        if new not in carried and palette[old] not in taken:
            carried[new] = palette[old]
            taken.add(palette[old])
    choices = distinct_colours(2 * len(top))
    spare = iter([colour for colour in choices if colour not in taken] + choices)
    return [carried.get(rank) or next(spare) for rank in range(len(top))]


def top_ranks(tree: Tree) -> Ints:
    """Each item's top-level cluster, by its place among them; -1 if it was set aside."""
    return np.append(tree.rank[tree.ancestors_at(1)], -1)[tree.leaf_of]
