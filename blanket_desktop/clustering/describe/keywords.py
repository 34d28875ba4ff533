"""The phrases that tell a cluster from its siblings."""

from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Ints, Matrix
from ...numerics.rows import squared_norms
from ...parallel import blocks
from ...text.counting import count_table
from ...text.phrases import Phrases
from ..tree import ROOT, Tree

_OFFERED_PER_KEYWORD = 6
_TYPICAL_AMONG = 16


class _Offer(NamedTuple):
    text: str
    stems: set[str]
    items: float
    score: float


def telling_phrases(phrases: Phrases, tree: Tree, nodes: Ints, count: int) -> list[list[str]]:
    """Up to `count` phrases per node, common in it but rare in its siblings and overall."""
    above = np.maximum(tree.parent[nodes], ROOT)
    counted = np.unique(np.concatenate([nodes, above, [ROOT]]))
    table = _membership(tree, counted) @ phrases.table
    table.sort_indices()
    width = table.shape[1]
    keys = np.repeat(np.arange(len(counted)), np.diff(table.indptr)) * width + table.indices

    own = table[np.searchsorted(counted, nodes)].tocoo()
    place, phrase, inside = own.row, own.col, own.data
    size, parent_size = tree.sizes[nodes][place], tree.sizes[above][place]
    in_parent = table.data[
        np.searchsorted(keys, np.searchsorted(counted, above)[place] * width + phrase)
    ]
    share = inside / size
    among_siblings = (in_parent - inside) / np.maximum(parent_size - size, 1)
    overall = table[:1].toarray()[0, phrase] / tree.sizes[ROOT]
    contrast = np.log((share + 0.02) / (among_siblings + 0.02)) + 0.4 * np.log1p(share / overall)
    # A phrase seen once describes one item, not a cluster.
    score = (share - 0.6 / size) * contrast * (0.7 + 0.3 * phrases.lengths[phrase])

    order = np.lexsort((-score, place))
    order = order[score[order] > 0]
    first = np.searchsorted(place[order], np.arange(len(nodes) + 1))
    spell = cache(phrases.spell)
    chosen = []
    for start, stop in pairwise(first.tolist()):
        best = order[start : min(stop, start + _OFFERED_PER_KEYWORD * count)]
        rows = zip(phrase[best].tolist(), inside[best].tolist(), score[best].tolist(), strict=True)
        offered = [_Offer(*spell(number), items, worth) for number, items, worth in rows]
        chosen.append(_choose(offered, count))
    return chosen


def _choose(offered: list[_Offer], count: int) -> list[str]:
    """The best offers that share no word, each in the longest form in which it mostly occurs."""
    chosen: list[str] = []
    used: set[str] = set()
    for offer in offered:
        if len(chosen) == count or offer.score * (count + 1) < offered[0].score:
            break
        if used.isdisjoint(offer.stems):
            forms = [
                other
                for other in offered
                if other.stems >= offer.stems
                and 2 * other.items > offer.items
                and used.isdisjoint(other.stems)
            ]
            longest = max(forms, key=lambda form: len(form.stems))
            chosen.append(longest.text)
            used |= longest.stems
    return chosen


def central_items(vectors: Matrix, tree: Tree, nodes: Ints) -> Ints:
    """For each node, the item nearest the middle of an even sample of its items."""
    places = (
        tree.start[nodes, None]
        + np.arange(_TYPICAL_AMONG) * tree.sizes[nodes, None] // _TYPICAL_AMONG
    )
    offered = tree.order[places]
    best = np.zeros(len(nodes), dtype=np.intp)
    for part in blocks(len(nodes), 256):
        values = vectors.take(offered[part], axis=0)
        best[part] = squared_norms(values - values.mean(axis=1, keepdims=True)).argmin(axis=1)
    return np.asarray(offered[np.arange(len(nodes)), best])


def _membership(tree: Tree, nodes: Ints) -> Any:
    members = [tree.members(node) for node in nodes.tolist()]
    rows = np.repeat(np.arange(len(nodes)), tree.sizes[nodes])
    return count_table(rows, np.concatenate(members), (len(nodes), len(tree.leaf_of)))
