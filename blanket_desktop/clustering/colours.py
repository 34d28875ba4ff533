"""The colours of clusters and groups, for the window and for every export."""

import colorsys
from collections.abc import Iterator
from functools import lru_cache, reduce

import numpy as np

from ..arrays import Ints
from .tree import ROOT, Tree

GREY = "#9aa0a6"
_FEWEST_CHOICES = 36


def group_colours(count: int) -> list[str]:
    """Evenly spaced hues; neighbours alternate in lightness, so that many stay distinct."""
    lightness = (0.62, 0.46) if count > 8 else (0.56, 0.56)
    shades = (colorsys.hls_to_rgb(at / count, lightness[at % 2], 0.58) for at in range(count))
    return ["#" + bytes(round(255 * part) for part in shade).hex() for shade in shades]


def fresh_palette(tree: Tree) -> list[str]:
    """A colour for each top-level cluster."""
    top = tree.children(ROOT)
    hues = zip(group_colours(len(top)), tree.unclustered[top], strict=True)
    return [GREY if is_noise else hue for hue, is_noise in hues] or [GREY]


def node_colours(tree: Tree, palette: list[str]) -> list[str]:
    """Per node, the colour of its top-level cluster."""
    return [GREY, *np.array(palette, dtype=object)[tree.rank[tree.ancestors_at(1)[1:]]]]


def carried_palette(before: Tree, palette: list[str], after: Tree) -> list[str]:
    """Each colour stays with most of its items; a new cluster gets one unlike the others."""
    top = after.children(ROOT)
    if after is before or not len(top):
        return palette if after is before else [GREY]
    pairs = top_ranks(before) * len(top) + top_ranks(after)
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


def top_ranks(tree: Tree) -> Ints:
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
