"""Corrections by hand. Each returns a new result, or the same one if it would change nothing.

A cluster that loses all its items is gone, and one with a single child merges with it. A name
that the user typed stays for as long as its cluster has an item.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Ints
from ...errors import BlanketError
from ...numerics.neighbours import nearest
from ...settings import AUTO
from ..build.grow import split_items
from ..describe.explore import namer_for
from ..items.dataset import Dataset
from ..records import Edit
from ..result import Clustering
from ..titles import Title, typed_title
from ..tree import ROOT, Tree, tidy_tree

Numbers = Sequence[int] | Ints

# A generated name is kept until its cluster grows or shrinks by more than this share.
_RENAMING_CHANGE = 1 / 3


def rename(result: Clustering, node: int, title: str) -> Clustering:
    """A blank title brings back a generated one."""
    (node,) = _checked(result, [node])
    title = " ".join(title.split())
    if title == (result.titles[node] if result.typed[node] or title else ""):
        return result
    titles = dict(enumerate(result.names))
    if title:
        titles[node] = typed_title(title)
    else:
        del titles[node]
    return replace(
        result,
        names=namer_for(result).titles(result.tree, titles),
        edits=(*result.edits, Edit("rename")),
        earlier=result.lineage,
    )


def merge(result: Clustering, nodes: Numbers) -> Clustering:
    """One cluster in the place of the first. It has the children of all, or is a leaf if all were.

    A leaf merged with a larger branch becomes a child in it. Typed names are joined.
    """
    tree, merging = result.tree, _outermost(result, nodes)
    if len(merging) < 2:
        raise BlanketError("To merge, choose two or more clusters that are not inside each other.")
    draft, host = _Draft(result), merging[0]
    if tree.is_leaf[merging].all():
        dissolved = merging
        draft.leaf_of[np.isin(draft.leaf_of, merging)] = host
    else:
        dissolved = [node for node in merging if not tree.is_leaf[node]]
        for node in merging[1:]:
            draft.parent[tree.children(node) if node in dissolved else node] = host
        draft.push_down(host, with_name=True)
    typed = dict.fromkeys(result.titles[node] for node in dissolved if result.typed[node])
    if typed:
        draft.titles[host] = typed_title(" / ".join(typed))
    draft.sizes_when_named[host] = 0  # However little it grew, a generated name is made again.
    draft.unclustered[host] = tree.unclustered[merging].all()
    return draft.finished(Edit("merge", len(merging)))


def split_again(result: Clustering, node: int, count: int | str = AUTO) -> Clustering:
    """Cluster a node's items afresh. Clusters inside it that the user named stay as they are."""
    (node,) = _checked(result, [node])
    tree, draft = result.tree, _Draft(result)
    inside = np.arange(node + 1, tree.end[node])
    loose = np.ones(len(tree), dtype=bool)
    for named in _outermost(result, inside[result.typed[inside]]):
        draft.parent[named] = node
        loose[named : tree.end[named]] = False
    items = np.sort(tree.members(node))
    items = items[loose[tree.leaf_of[items]]]
    if not len(items):
        raise BlanketError("You have named every cluster in this one, so none is split again.")
    branch = split_items(result.embedding, items, result.settings, count)
    if len(branch) == 1:
        raise BlanketError("This cluster cannot be split: its items are too few or too alike.")
    numbers = [node]
    for parent, unclustered in zip(branch.parent[1:], branch.unclustered[1:], strict=True):
        numbers.append(draft.add(numbers[parent], unclustered=unclustered))
    draft.leaf_of[items] = np.array(numbers)[branch.leaf_of]
    return draft.finished(Edit("split"))


def move_items(result: Clustering, items: Numbers, target: int) -> Clustering:
    """Into `target`, or if it has children, each into the leaf of its nearest item there."""
    (target,) = _checked(result, [target])
    tree, items = result.tree, _placed(result, items)
    items = items[(tree.leaf_of[items] < target) | (tree.leaf_of[items] >= tree.end[target])]
    if not len(items):
        return result
    leaves = np.full(len(items), target)
    if not tree.is_leaf[target]:
        points, members = result.embedding.points, tree.members(target)
        leaves = tree.leaf_of[members[nearest(points[items], points[members], 1)[0][:, 0]]]
    return place_items(result, items, leaves)


def place_items(result: Clustering, items: Ints, leaves: Ints) -> Clustering:
    """Each item into its own leaf."""
    draft = _Draft(result)
    draft.leaf_of[items] = leaves
    return draft.finished(Edit("move_items", len(items)), items)


def move_to_new_cluster(result: Clustering, items: Numbers, parent: int) -> Clustering:
    (parent,) = _checked(result, [parent])
    items, draft = _placed(result, items), _Draft(result)
    draft.push_down(parent)
    draft.leaf_of[items] = draft.add(parent)
    return draft.finished(Edit("move_to_new_cluster", len(items)), items)


def move_clusters(result: Clustering, nodes: Numbers, target: int) -> Clustering:
    """Make the nodes children of `target`. If that is a leaf, its items become their sibling."""
    (target,) = _checked(result, [target])
    tree, moving = result.tree, _outermost(result, nodes)
    if any(node <= target < tree.end[node] for node in moving):
        raise BlanketError("A cluster cannot be moved into itself.")
    moving = [node for node in moving if tree.parent[node] != target]
    if not moving:
        return result
    draft = _Draft(result)
    draft.push_down(target)
    draft.parent[moving] = target
    return draft.finished(Edit("move_clusters", len(moving)))


def regroup(result: Clustering, dataset: Dataset) -> Clustering:
    """The same tree and corrections, with the groups of `dataset`, which has the same items."""
    old = result.dataset
    changed = np.flatnonzero(old.groups != dataset.groups).tolist()
    # Groups that the user corrected in the review are no reason to go back to the file's.
    if old.group_names == dataset.group_names and result.reviewed.issuperset(changed):
        return result
    regrouped = replace(
        result,
        dataset=replace(dataset, vectors=old.vectors),
        # Whoever keeps a result's data, as recovery does, takes a new embedding for new data.
        embedding=replace(result.embedding),
        scores=None,
        edits=(*result.edits, Edit("regroup", len(dataset))),
        earlier=result.lineage,
    )
    if result.settings.naming != "groups":
        return regrouped
    typed = {node: result.names[node] for node in np.flatnonzero(result.typed).tolist()}
    return replace(regrouped, names=namer_for(regrouped).titles(result.tree, typed))


def follow(before: Clustering, node: int, after: Clustering) -> int:
    """The node of `after` that shares most with a node of `before`; edits renumber the nodes."""
    tree = after.tree
    if node == ROOT or tree is before.tree:
        return node
    members = before.tree.members(node)
    held = np.concatenate([[0], np.bincount(tree.leaf_of[members], minlength=len(tree)).cumsum()])
    shared = held[tree.end] - held[:-1]
    return int(np.argmax(shared / (tree.sizes + len(members) - shared)))


def is_same_grouping(first: Clustering, second: Clustering) -> bool:
    """Whether two steps of one run differ at most in their names."""
    return (
        np.array_equal(first.tree.parent, second.tree.parent)
        and np.array_equal(first.tree.leaf_of, second.tree.leaf_of)
        and np.array_equal(first.dataset.groups, second.dataset.groups)
        and first.dataset.group_names == second.dataset.group_names
    )


class _Draft:
    """A tree being changed. Nodes keep their numbers, and may be left empty, until `finished`."""

    def __init__(self, result: Clustering) -> None:
        self._result = result
        self.parent = result.tree.parent.copy()
        self.leaf_of = result.tree.leaf_of.copy()
        self.unclustered = result.tree.unclustered.copy()
        self.sizes_when_named = result.tree.sizes.copy()
        self.titles = list(result.names)

    @property
    def typed(self) -> Bools:
        return np.array([title.origin == "typed" for title in self.titles])

    def add(self, parent: int, unclustered: bool = False) -> int:
        self.parent = np.append(self.parent, parent)
        self.unclustered = np.append(self.unclustered, unclustered)
        self.sizes_when_named = np.append(self.sizes_when_named, 0)
        self.titles.append(Title("unnamed"))
        return len(self.titles) - 1

    def push_down(self, node: int, with_name: bool = False) -> None:
        """Move a leaf's items into a child, so that it can take other children."""
        if self._result.tree.is_leaf[node]:
            child = self.add(node)
            self.leaf_of[self.leaf_of == node] = child
            if with_name and self.typed[node]:
                self.titles[child], self.titles[node] = self.titles[node], self.titles[child]
                self.sizes_when_named[node] = 0

    def finished(self, edit: Edit, placed: Ints | None = None) -> Clustering:
        result = self._result
        tree, old = tidy_tree(self.parent, self.leaf_of, self.unclustered, self.typed)
        only_children = np.flatnonzero((tree.parent > 0) & (tree.sizes == tree.sizes[tree.parent]))
        if len(only_children):
            # These are named by the user, so each takes the place of a parent that is not.
            heirs = only_children[~self.typed[old[tree.parent[only_children]]]]
            parent = tree.parent.copy()
            parent[heirs] = parent[parent[heirs]]
            tree, again = tidy_tree(parent, tree.leaf_of, tree.unclustered, self.typed[old])
            old = old[again]
        return replace(
            result,
            tree=tree,
            names=namer_for(result).titles(tree, self._lasting_titles(tree, old)),
            scores=None,
            edits=(*result.edits, edit),
            earlier=result.lineage,
            reviewed=result.reviewed if placed is None else result.reviewed | {*placed.tolist()},
        )

    def _lasting_titles(self, tree: Tree, old: Ints) -> dict[int, Title]:
        """Typed names, and generated ones that still fit and differ from their siblings'."""
        then, typed = self.sizes_when_named[old], self.typed[old]
        fits = np.abs(tree.sizes - then) <= _RENAMING_CHANGE * np.maximum(tree.sizes, then)
        parents, titles = tree.parent.tolist(), [self.titles[node] for node in old.tolist()]
        lasting = {node: titles[node] for node in np.flatnonzero(typed).tolist()}
        taken = {(parents[node], title.text) for node, title in lasting.items()}
        for node in np.flatnonzero(fits & ~typed).tolist():
            if (parents[node], titles[node].text) not in taken:
                taken.add((parents[node], titles[node].text))
                lasting[node] = titles[node]
        return lasting


def _checked(result: Clustering, nodes: Numbers) -> list[int]:
    for node in nodes:
        if not 0 <= node < len(result.tree):
            raise BlanketError(f"There is no cluster number {node}.")
    return [int(node) for node in nodes]


def _outermost(result: Clustering, nodes: Numbers) -> list[int]:
    """The nodes, in the order given, without those that lie inside another of them."""
    chosen = dict.fromkeys(_checked(result, nodes))
    return [node for node in chosen if chosen.keys().isdisjoint(result.tree.lineage(node)[:-1])]


def _placed(result: Clustering, items: Numbers) -> Ints:
    chosen = np.unique(np.asarray(items, dtype=np.intp))
    if len(absent := chosen[(chosen < 0) | (chosen >= len(result.dataset))]):
        raise BlanketError(f"There is no item number {absent[0]}.")
    chosen = chosen[result.tree.leaf_of[chosen] >= 0]
    if not len(chosen):
        raise BlanketError("Choose items that are in a cluster; those set aside cannot be moved.")
    return chosen
