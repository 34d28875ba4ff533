"""The phrases or measurements that tell a cluster from its siblings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, Matrix
from ...numerics.rows import label_sums, squared_norms
from ...parallel import blocks
from ...text.counting import count_table
from ...text.phrases import Phrases
from ..items.dataset import Dataset
from ..items.scales import Scale
from ..titles import Term
from ..tree import ROOT, Tree
from .profiles import means_of_sets

Terms = tuple[Term, ...]

_OFFERED_PER_KEYWORD = 6
_LEAST_SHARE_OF_LARGEST = 0.4
_TYPICAL_AMONG = 16
_MOST_ADDED = 3
_LEAST_GAP = 1e-3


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


def telling_measurements(
    dataset: Dataset, personal: Sequence[Bools], tree: Tree, nodes: Ints, count: int
) -> list[list[Term]]:
    """Up to `count` terms per node, such as "high glucose", against the rest of its parent.

    `personal` marks, for each column, the levels that name a person and so are never used.
    """
    vectors, scales = dataset.vectors, dataset.scales
    assert vectors is not None
    above = np.maximum(tree.parent[nodes], ROOT)
    inside, in_parent = np.split(_sums(vectors, tree, np.concatenate([nodes, above])), 2)
    sizes, parent_sizes = tree.sizes[nodes, None], tree.sizes[above, None]
    differences, levels = _by_column(inside / sizes - in_parent / parent_sizes, scales, personal)
    ranked = np.argsort(-np.abs(differences), axis=1)[:, :count]
    largest = np.take_along_axis(differences, ranked, axis=1)
    return [
        [
            _term(scales[column], levels[row, column], gap > 0, parent == ROOT)
            for column, gap in zip(columns, gaps, strict=True)
            if abs(gap) > max(_LEAST_SHARE_OF_LARGEST * abs(gaps[0]), _LEAST_GAP)
        ]
        for row, (columns, gaps, parent) in enumerate(
            zip(ranked.tolist(), largest.tolist(), above.tolist(), strict=True)
        )
    ]


def told_apart(
    dataset: Dataset, personal: Sequence[Bools], tree: Tree, nodes: Ints, titles: list[Terms]
) -> list[Terms]:
    """The titles of measurements, lengthened where siblings share one by how those differ."""
    assert dataset.vectors is not None
    titles, parents = list(titles), tree.parent[nodes].tolist()
    sums, sizes = _sums(dataset.vectors, tree, nodes), tree.sizes[nodes, None]
    for _ in range(_MOST_ADDED):
        numbers: dict[tuple[int, Terms], int] = {}
        keys = zip(parents, titles, strict=True)
        alike = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)
        twins = np.flatnonzero(np.bincount(alike)[alike] > 1)
        shared = np.zeros((len(numbers), sums.shape[1]))
        np.add.at(shared, alike[twins], sums[twins] / sizes[twins])
        middles = shared[alike[twins]] / np.bincount(alike)[alike[twins], None]
        gaps, levels = _by_column(sums[twins] / sizes[twins] - middles, dataset.scales, personal)
        by_mean: dict[int, list[int]] = {}
        for place, own_gaps, own_levels in zip(twins.tolist(), gaps, levels, strict=True):
            if not titles[place] or np.abs(own_gaps).max() < _LEAST_GAP:
                continue
            column = int(np.abs(own_gaps).argmax())
            if term := _further_term(titles[place], dataset.scales, own_gaps, own_levels):
                titles[place] += (term,)
            elif not dataset.scales[column].levels:
                by_mean.setdefault(column, []).append(place)
        # "High age, lower age" would contradict itself, so the mean is given instead.
        for column, places in by_mean.items():
            one = replace(dataset, scales=(dataset.scales[column],))
            means = means_of_sets(one, list(map(tree.members, nodes[places].tolist())))
            for place, own in zip(places, means, strict=True):
                for name, mean in own:
                    if (term := Term(name, "mean", mean)) not in titles[place]:
                        titles[place] += (term,)
    return titles


def _further_term(title: Terms, scales: Sequence[Scale], gaps: Floats, levels: Ints) -> Term | None:
    """The largest of the gaps that the title says nothing about, if it is large enough."""
    # A column may be denied several levels, but is otherwise spoken of once.
    settled, sizes = {term.column for term in title if term.relation != "≠"}, np.abs(gaps)
    for column in np.argsort(-sizes)[: (sizes > _LEAST_SHARE_OF_LARGEST * sizes.max()).sum()]:
        term = _term(scales[column], levels[column], gaps[column] > 0, False)
        if term.column not in settled and term not in title:
            return term
    return None


def _sums(vectors: Matrix, tree: Tree, nodes: Ints) -> Floats:
    leaf_sums = label_sums(vectors, tree.leaf_of, len(tree))
    before = np.vstack([np.zeros(vectors.shape[1]), np.cumsum(leaf_sums, axis=0, dtype=np.float64)])
    return np.asarray(before[tree.end[nodes]] - before[nodes])


def _by_column(
    differences: Floats, scales: Sequence[Scale], personal: Sequence[Bools]
) -> tuple[Floats, Ints]:
    """Nodes by columns: the gap in standard deviations, and a category's most telling level."""
    gaps = np.empty((len(differences), len(scales)))
    levels = np.zeros(gaps.shape, dtype=np.intp)
    first = 0
    for column, scale in enumerate(scales):
        own = differences[:, first : first + (len(scale.levels) or 1)]
        first += own.shape[1]
        if scale.levels:
            shares = np.array([0.5] if scale.is_tick_box else scale.centres)
            own = own * ~personal[column] / np.sqrt(shares * (1 - shares))
            # "Sex = F" and "Sex ≠ M" tie, and the first reads better.
            levels[:, column] = np.maximum(own, -0.99 * own).argmax(axis=1)
        gaps[:, column] = own[np.arange(len(own)), levels[:, column]]
    return gaps, levels


def _term(scale: Scale, level: int, is_above: bool, is_top: bool) -> Term:
    if scale.levels:
        return Term(scale.column, "=" if is_above else "≠", scale.levels[level])
    if is_top:
        return Term(scale.column, "high" if is_above else "low")
    return Term(scale.column, "higher" if is_above else "lower")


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
