"""Items that deserve a second look, because their neighbours outvote their cluster or group.

Identical items count as one neighbour, so a text that is repeated a thousand times neither hides
a mistake nor outvotes everything around it.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, Matrix
from ...errors import BlanketError
from ...numerics.neighbours import nearest_for_few, neighbour_graph
from ...numerics.rows import distinct_rows
from ...progress import Progress, silent
from ...spelling.names import names_coding
from ..describe.names import non_answer_node
from ..embedding import Embedding
from ..records import Edit
from ..result import Clustering
from .draft import Numbers
from .edits import is_same_grouping, place_items

_NEIGHBOURS, _FEWEST_NEIGHBOURS = 10, 3
_MAJORITY = 0.7
# With this many copies of a text, how the copies are coded says more than its neighbours do.
_ENOUGH_COPIES = 4
_LEAST_KAPPA = 0.7
_SUSPECTS, _NEAR_A_SUSPECT = 96, 32


@dataclass(frozen=True, eq=False)
class Review:
    """One row per finding about `result`, the clearest first.

    `targets` is the suggested leaf, and `groups` the suggested group or -1. `strength` is the
    share of the item's neighbours that are in the cluster `rivals`, or in the suggested group.
    """

    result: Clustering
    items: Ints
    targets: Ints
    groups: Ints
    rivals: Ints
    strength: Floats

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def miscoded(self) -> Bools:
        return self.groups >= 0

    def rival(self, row: int) -> str:
        """The cluster or group that the item's neighbours are in."""
        if self.miscoded[row]:
            return f"the group “{self.result.dataset.group_names[self.groups[row]]}”"
        return f"“{self.result.titles[self.rivals[row]]}”"

    def reason(self, row: int) -> str:
        dataset, finding = self.result.dataset, "Poor fit"
        if self.miscoded[row]:
            own = dataset.group_names[dataset.groups[self.items[row]]]
            finding = f"Possibly miscoded as “{own}”"
        return f"{finding}: {self.strength[row]:.0%} of its nearest items are in {self.rival(row)}"

    def suggestion(self, row: int) -> str:
        move = f"to “{self.result.titles[self.targets[row]]}”"
        if not self.miscoded[row]:
            return f"Move {move}"
        regroup = f"Change group to “{self.result.dataset.group_names[self.groups[row]]}”"
        stays = self.targets[row] == self.result.tree.leaf_of[self.items[row]]
        return regroup if stays else f"{regroup} and move {move}"


class _Graph(NamedTuple):
    """The placed `items`, the distinct point of each, and each point's nearest other points."""

    items: Ints
    point_of: Ints
    neighbours: Ints


class _Findings(NamedTuple):
    items: Ints
    targets: Ints
    groups: Ints
    rivals: Ints
    strength: Floats


class Reviewer:
    """No edit changes who is whose neighbour, so one serves until items are set aside."""

    def __init__(self, embedding: Embedding) -> None:
        self._embedding = embedding

    def serves(self, result: Clustering) -> bool:
        return self._embedding.set_aside == result.embedding.set_aside

    def review(self, result: Clustering, progress: Progress = silent) -> Review:
        """Items that the user has placed or dismissed are left out."""
        return _listed(result, [self._miscoded(result), *_poor_fits(result, self._graph, progress)])

    @cached_property
    def _graph(self) -> _Graph:
        return _graph_of(self._embedding.points, self._embedding.placed)

    def _groups_are_codes(self, result: Clustering) -> bool:
        """Only a coding of the texts can be wrong. A respondent's service, say, is a fact.

        If the column's name does not tell, it is a coding if it mostly follows from the texts.
        """
        dataset, graph = result.dataset, self._graph
        if dataset.kind == "measurements" or not graph.neighbours.size:
            return False
        if (by_name := names_coding(dataset.roles.group or "")) is not None:
            return by_name
        own = _usual(dataset.groups[graph.items], graph.point_of)[0]
        pairs = np.array([own, own[graph.neighbours[:, 0]]])
        own, nearest = pairs[:, (pairs >= 0).all(axis=0)]
        if not len(own):
            return False
        by_chance = ((np.bincount(own) / len(own)) ** 2).sum()
        return bool(np.mean(own == nearest) - by_chance >= _LEAST_KAPPA * (1 - by_chance))

    def _miscoded(self, result: Clustering) -> _Findings:
        tree, graph = result.tree, self._graph
        groups, leaves = result.dataset.groups[graph.items], tree.leaf_of[graph.items]
        if not self._groups_are_codes(result):
            groups = np.full_like(groups, -1)
        usual, agreeing = _usual(groups, graph.point_of)
        rows, rivals, share, voter = _outvoted(graph, groups, usual)
        targets = _usual(leaves, graph.point_of)[0][voter]
        top = tree.ancestors_at(1)
        targets = np.where(top[targets] == top[leaves[rows]], leaves[rows], targets)

        copies = np.bincount(graph.point_of, groups >= 0)[graph.point_of]
        consensus = agreeing[graph.point_of] / np.maximum(copies - 1, 1)
        is_odd = (groups >= 0) & (groups != usual[graph.point_of]) & (consensus >= _MAJORITY)
        odd = np.flatnonzero(is_odd & (copies >= _ENOUGH_COPIES))
        rare = copies[rows] < _ENOUGH_COPIES
        targets = np.concatenate([targets[rare], leaves[odd]])
        return _Findings(
            graph.items[np.concatenate([rows[rare], odd])],
            targets,
            np.concatenate([rivals[rare], usual[graph.point_of[odd]]]),
            top[targets],
            np.concatenate([share[rare], consensus[odd]]),
        )


def first_findings(result: Clustering) -> Review:
    """The poor fits among a few likely items, for which one pass over the vectors is enough."""
    points, suspects = result.embedding.points, _suspects(result)
    near = nearest_for_few(points[suspects], points, _NEAR_A_SUSPECT)
    items = np.union1d(suspects, near[result.tree.leaf_of[near] >= 0])
    graph = _graph_of(points[items], np.arange(len(items)))
    # Copies can crowd out an item's other neighbours, and then it has to wait for the whole list.
    point_of = np.full(len(points), -1)
    point_of[items] = graph.point_of
    distinct = (np.diff(np.sort(point_of[near]), prepend=-1) > 0).sum(axis=1)
    known = suspects[distinct > _NEIGHBOURS]
    return _listed(result, _poor_fits(result, graph._replace(items=items), silent), known)


def _suspects(result: Clustering) -> Ints:
    """The items that fit their top-level cluster worst or, without scores, some of every part."""
    items = np.delete(result.tree.order, np.isin(result.tree.order, list(result.reviewed)))
    if result.scores is None or not len(result.scores.items):
        return items[:: max(1, len(items) // _SUSPECTS)]
    fits = result.scores.items[0, items]
    return items[np.argpartition(fits, min(_SUSPECTS, len(items) - 1))[:_SUSPECTS]]


def _graph_of(points: Matrix, items: Ints) -> _Graph:
    examples, places = distinct_rows(points)
    used, point_of = np.unique(places[items], return_inverse=True)
    count = min(_NEIGHBOURS, max(_FEWEST_NEIGHBOURS, len(used) // 8), len(used) - 1)
    return _Graph(items, point_of, neighbour_graph(points[examples[used]], count)[0])


def _poor_fits(result: Clustering, graph: _Graph, progress: Progress) -> list[_Findings]:
    tree, found = result.tree, []
    leaves = tree.leaf_of[graph.items]
    usual_leaf = _usual(leaves, graph.point_of)[0]
    for level in range(1, tree.levels + 1):
        progress("Reviewing the items", level / (tree.levels + 1))
        cluster_of = tree.ancestors_at(level)
        rows, rivals, share, voter = _outvoted(graph, cluster_of[leaves], cluster_of[usual_leaf])
        no_group = np.full(len(rows), -1)
        found.append(_Findings(graph.items[rows], usual_leaf[voter], no_group, rivals, share))
    return found


def _listed(result: Clustering, parts: list[_Findings], among: Ints | None = None) -> Review:
    none = np.empty(0, dtype=np.intp)
    nothing = _Findings(none, none, none, none, np.empty(0))
    found = _Findings(*(np.concatenate(column) for column in zip(nothing, *parts, strict=True)))
    # An item that fits poorly at several levels is listed for the highest.
    rows = np.unique(found.items * 2 + (found.groups >= 0), return_index=True)[1]
    rows = rows[~np.isin(found.items[rows], list(result.reviewed))]
    if among is not None:
        rows = rows[np.isin(found.items[rows], among)]
    if (declined := non_answer_node(result.dataset, result.tree)) is not None:
        rows = rows[result.tree.leaf_of[found.items[rows]] != declined]
        rows = rows[found.targets[rows] != declined]
    rows = rows[np.lexsort((result.tree.depth[found.rivals[rows]], -found.strength[rows]))]
    items, targets, groups, rivals, strength = found
    return Review(result, items[rows], targets[rows], groups[rows], rivals[rows], strength[rows])


def accept(result: Clustering, review: Review, rows: Numbers) -> Clustering:
    """Follow these suggestions, as one edit. The user's own group column stays as it was."""
    if not is_same_grouping(review.result, result):
        raise BlanketError("The clusters have changed since this list was made. Review them again.")
    rows = np.asarray(rows, dtype=np.intp)
    if not len(rows):
        return result
    # An item may have two findings. One that leaves it in place must not undo the other's move.
    moves = review.targets[rows] != result.tree.leaf_of[review.items[rows]]
    rows = rows[np.argsort(moves, kind="stable")]
    moved = place_items(result, review.items[rows], review.targets[rows])
    dataset = result.dataset
    if len(regrouped := rows[review.miscoded[rows]]):
        groups = dataset.groups.copy()
        groups[review.items[regrouped]] = review.groups[regrouped]
        dataset = replace(dataset, groups=groups)
    return replace(moved, dataset=dataset, edits=(*result.edits, Edit("accept", len(rows))))


def dismiss(result: Clustering, items: Numbers) -> Clustering:
    """Leave these items where they are, and stop listing them."""
    reviewed = result.reviewed | {int(item) for item in items}
    if reviewed == result.reviewed:
        return result
    return result.edited(Edit("dismiss", len(items)), reviewed=reviewed)


def _usual(labels: Ints, point_of: Ints) -> tuple[Ints, Ints]:
    """Each point's commonest label among its items, -1 only if none has one, and its count."""
    span = int(labels.max()) + 2
    pairs, counts = np.unique(point_of * span + labels + 1, return_counts=True)
    points, label = pairs // span, pairs % span - 1
    order = np.lexsort((-counts * (label >= 0), points))
    first = order[np.diff(points[order], prepend=-1) > 0]
    return label[first], counts[first]


def _outvoted(graph: _Graph, labels: Ints, usual: Ints) -> tuple[Ints, Ints, Floats, Ints]:
    """The outvoted rows; and for each, the winning label, its share and its nearest voter."""
    if graph.neighbours.shape[1] < _FEWEST_NEIGHBOURS:
        nothing = np.empty(0, dtype=np.intp)
        return nothing, nothing, np.empty(0), nothing
    # An item whose very nearest neighbour is on its side belongs to a small family, and is left be.
    rows = np.flatnonzero((labels >= 0) & (usual[graph.neighbours[graph.point_of, 0]] != labels))
    voters = graph.neighbours[graph.point_of[rows]]
    votes = usual[voters]
    # A label with more than half of the votes is their median.
    winner = np.sort(votes, axis=1)[:, votes.shape[1] // 2]
    backs = votes == winner[:, None]
    share = backs.mean(axis=1)
    voter = voters[np.arange(len(rows)), backs.argmax(axis=1)]
    clear = (share >= _MAJORITY) & (winner >= 0) & (winner != labels[rows])
    return rows[clear], winner[clear], share[clear], voter[clear]
