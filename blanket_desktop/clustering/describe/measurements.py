"""The measurements that tell a cluster from its siblings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints, Matrix
from ...numerics.rows import label_sums
from ..items.dataset import Dataset
from ..items.scales import Scale
from ..titles import Term
from ..tree import ROOT, Tree
from .profiles import means_of_sets

Terms = tuple[Term, ...]

_LEAST_SHARE_OF_LARGEST = 0.4
_MOST_ADDED = 3
_LEAST_GAP = 1e-3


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
