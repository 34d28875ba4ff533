"""The measurements that tell a cluster from its siblings. Each term is true of most of it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..items.dataset import Dataset
from ..titles import Term
from ..tree import ROOT, Tree
from .terms import ColumnWording

Terms = tuple[Term, ...]

_TITLE_TERMS = 3
_TITLE_CHARACTERS = 60
_MOST_ADDED = 4
_MOST = 0.6
# In standard deviations, between a cluster and the rest of its parent.
_LEAST_GAP = 0.3
_LEAST_SHARE_OF_LARGEST = 0.4


def telling_measurements(
    dataset: Dataset, personal: Sequence[Bools], tree: Tree, nodes: Ints, count: int
) -> list[list[Term]]:
    """Up to `count` terms per node, such as "high glucose", against the rest of its parent.

    `personal` marks, for each column, the levels that name a person and so are never used.
    """
    return _Contrasts(dataset, personal, tree, nodes).terms(count)


def measurement_titles(
    dataset: Dataset, personal: Sequence[Bools], tree: Tree, nodes: Ints
) -> list[Terms]:
    """The terms of each node's title. Siblings that would share one are given their values."""
    # With all their siblings, so that a title is the same whichever nodes are asked for.
    family = np.flatnonzero(np.isin(tree.parent, tree.parent[nodes]))
    contrasts = _Contrasts(dataset, personal, tree, family)
    titles = list(map(_fitting, contrasts.terms(_TITLE_TERMS)))
    parents = tree.parent[family].tolist()
    unsettled = set(parents)
    for _ in range(_MOST_ADDED):
        alike = defaultdict(list)
        for place, parent in enumerate(parents):
            if parent in unsettled:
                alike[parent, frozenset(titles[place])].append(place)
        unsettled = set()
        for (parent, shared), places in alike.items():
            if len(places) > 1 or not shared:
                others = places if shared else np.searchsorted(family, tree.children(parent))
                columns = contrasts.varying(np.asarray(others))
                unsettled.add(parent)
                for place in places:
                    titles[place] = contrasts.sharpened(titles[place], place, columns)
    places_of = {each.name: each.place for each in contrasts.wordings}
    return [
        tuple(sorted(titles[at], key=lambda term: places_of[term.column]))
        for at in np.searchsorted(family, nodes).tolist()
    ]


def _fitting(terms: list[Term]) -> Terms:
    while len(terms) > 1 and len(", ".join(map(str, terms))) > _TITLE_CHARACTERS:
        terms = terms[:-1]
    return tuple(terms)


class _Contrasts:
    """For each node and column, the best thing to say, and how far it sets the node apart."""

    def __init__(
        self, dataset: Dataset, personal: Sequence[Bools], tree: Tree, nodes: Ints
    ) -> None:
        assert dataset.table is not None and dataset.vectors is not None
        self.wordings = [ColumnWording(dataset.table, scale.variable) for scale in dataset.scales]
        self._tree, self._nodes = tree, nodes
        self._is_personal = [bool(hidden.any()) for hidden in personal]
        above = np.maximum(tree.parent[nodes], ROOT)
        counted = np.union1d(nodes, above)
        self._own, self._above = np.searchsorted(counted, nodes), np.searchsorted(counted, above)
        self._parents = np.searchsorted(counted, tree.parent[counted])
        self._sizes = tree.sizes[counted]
        self._owner = np.repeat(np.arange(len(counted)), self._sizes)
        rows = np.concatenate([tree.members(node) for node in counted.tolist()])
        # Turns a gap from the parent's mean into one from the mean of the siblings.
        self._lever = tree.sizes[above] / np.maximum(tree.sizes[above] - tree.sizes[nodes], 1)

        widths = [len(scale.centres) for scale in dataset.scales]
        self._firsts = np.cumsum(widths) - widths
        self._means = np.column_stack(
            [np.bincount(self._owner, each[rows]) / self._sizes for each in dataset.vectors.T]
        )
        found = [
            self._by_level(wording, wording.values[rows], hidden)
            if wording.levels
            else self._by_amount(dataset.vectors[rows, first], wording.values[rows], first)
            for wording, first, hidden in zip(self.wordings, self._firsts, personal, strict=True)
        ]
        self._gaps, self._picks = (np.column_stack(each) for each in zip(*found, strict=True))

    def terms(self, count: int) -> list[list[Term]]:
        ranked = np.argsort(-self._gaps.round(5), axis=1, kind="stable")[:, :count]
        gaps = np.take_along_axis(self._gaps, ranked, axis=1)
        is_told = gaps > np.maximum(_LEAST_SHARE_OF_LARGEST * gaps[:, :1], _LEAST_GAP)
        picks, term = np.take_along_axis(self._picks, ranked, axis=1), cache(self._term)
        are_top = (self._tree.parent[self._nodes] == ROOT).tolist()
        rows = zip(ranked.tolist(), picks.tolist(), is_told.sum(axis=1), are_top, strict=True)
        return [
            [term(columns[at], own[at], is_top) for at in range(told)]
            for columns, own, told, is_top in rows
        ]

    def varying(self, places: Ints) -> list[int]:
        """The columns in which these nodes differ, most first."""
        spreads = np.add.reduceat(self._means[self._own[places]].var(axis=0), self._firsts)
        order = np.argsort(-spreads.round(9), kind="stable").tolist()
        return [at for at in order if spreads[at] > 1e-12 and not self._is_personal[at]]

    def sharpened(self, title: Terms, place: int, columns: list[int]) -> Terms:
        """With the node's usual values in the first column that adds something."""
        items = self._tree.members(int(self._nodes[place]))
        for column in columns:
            term = self.wordings[column].usual(items)
            if term and term not in title:
                said = {each.column: each for each in title}
                return tuple((said | {term.column: term}).values())
        return title

    def _by_amount(self, points: Floats, values: Floats, feature: int) -> tuple[Floats, Ints]:
        """The pick is 1 for above the parent's mean. A blank is on neither side."""
        means = self._means[:, feature]
        gaps = (means[self._own] - means[self._above]) * self._lever
        offsets = np.where(np.isnan(values), 0, points - means[self._parents][self._owner])
        below, above = (
            (np.bincount(self._owner, side) / self._sizes)[self._own]
            for side in (offsets < -1e-6, offsets > 1e-6)
        )
        shares = np.where(gaps > 0, above, below)
        return np.abs(gaps) * shares * (shares >= _MOST), (gaps > 0).astype(np.intp)

    def _by_level(
        self, wording: ColumnWording, codes: Floats, hidden: Bools
    ) -> tuple[Floats, Ints]:
        """The picks: each level, then for ranks each run up to and from one, else each denial."""
        width, known = len(wording.levels), ~np.isnan(codes)
        cells = self._owner[known] * width + codes[known].astype(np.intp)
        counts = np.bincount(cells, minlength=len(self._sizes) * width).reshape(-1, width)
        single = counts / self._sizes[:, None]
        filled, upto = single.sum(axis=1, keepdims=True), single.cumsum(axis=1)
        wider = [upto, filled - upto + single] if wording.is_ranked else [filled - single]
        shares = np.hstack([single, *wider * (width > 2)])
        own, parent = shares[self._own], shares[self._above]
        # Blanks alone must not make "all the levels" look like a difference.
        expected = parent * filled[self._own] / np.maximum(filled[self._above], 1e-9)
        spread = np.sqrt(np.maximum(parent * (1 - parent), 0.1))
        gaps = (own - expected) * self._lever[:, None] / spread * own * (own >= _MOST)
        # One level reads better than a run or a denial.
        gaps[:, width:] *= 0.85
        gaps[:, np.flatnonzero(np.tile(hidden, shares.shape[1] // width))] = 0
        return gaps.max(axis=1), gaps.argmax(axis=1)

    def _term(self, column: int, pick: int, is_top: bool) -> Term:
        wording = self.wordings[column]
        if not wording.levels:
            return wording.amount(bool(pick), is_top)
        sort, level = divmod(pick, len(wording.levels))
        if sort and not wording.is_ranked:
            return wording.other_than(level)
        return wording.among(*((level, level), (0, level), (level, len(wording.levels) - 1))[sort])
