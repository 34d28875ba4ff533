"""Corrections by hand. Each returns a new result, or the same one if it would change nothing.

A cluster that loses all its items is gone, and one with a single child merges with it. A name
that the user typed stays for as long as its cluster has an item. A note outlives its cluster: it
goes to the one that has most in common with it, and says what it was written on.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Ints
from ...errors import BlanketError
from ...numerics.neighbours import nearest
from ...settings import AUTO
from ..build.denials import part_denials
from ..build.grow import among_all, split_items
from ..describe.explore import namer_for
from ..describe.names import non_answer_node
from ..items.dataset import Dataset
from ..records import Edit
from ..result import Clustering
from ..titles import typed_title
from .draft import Draft, Numbers, checked_nodes, likest, outermost, placed_items


def rename(result: Clustering, node: int, title: str) -> Clustering:
    """A blank title brings back a generated one."""
    (node,) = checked_nodes(result, [node])
    title = " ".join(title.split())
    is_own = result.typed[node] or result.names[node].chosen
    if title == (result.titles[node] if is_own or title else ""):
        return result
    titles = dict(enumerate(result.names))
    if title:
        titles[node] = typed_title(title)
    else:
        del titles[node]
    return result.edited(Edit("rename"), names=namer_for(result).titles(result.tree, titles))


def merge(result: Clustering, nodes: Numbers) -> Clustering:
    """One cluster in the place of the first. It has the children of all, or is a leaf if all were.

    A leaf merged with a larger branch becomes a child in it. Typed names are joined.
    """
    tree, merging = result.tree, outermost(result, nodes)
    if len(merging) < 2:
        raise BlanketError("To merge, choose two or more clusters that are not inside each other.")
    draft, host = Draft(result), merging[0]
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
    for node in dissolved:
        draft.heirs[node] = host
    draft.sizes_when_named[host] = 0  # However little it grew, a generated name is made again.
    draft.unclustered[host] = tree.unclustered[merging].all()
    return draft.finished(Edit("merge", len(merging)))


def split_again(result: Clustering, node: int, count: int | str = AUTO) -> Clustering:
    """Cluster a node's items afresh. Clusters inside it that the user named stay as they are."""
    (node,) = checked_nodes(result, [node])
    tree, draft = result.tree, Draft(result)
    inside = np.arange(node + 1, tree.end[node])
    loose = np.ones(len(tree), dtype=bool)
    if (declined := non_answer_node(result.dataset, tree)) in inside:
        loose[declined] = False
    for named in outermost(result, inside[result.typed[inside]]):
        draft.parent[named] = node
        loose[named : tree.end[named]] = False
    items = np.sort(tree.members(node))
    items = items[loose[tree.leaf_of[items]]]
    if not len(items):
        raise BlanketError("You have named every cluster in this one, so none is split again.")
    branch = split_items(result.embedding, items, result.settings, count)
    if len(branch) == 1:
        raise BlanketError("This cluster cannot be split: its items are too few or too alike.")
    if result.dataset.kind == "texts":
        whole = among_all(branch, items, len(result.dataset))
        whole = part_denials(whole, namer_for(result).themes.reader, result.settings)
        branch = replace(whole, leaf_of=whole.leaf_of[items])
    numbers = [node]
    for parent, unclustered in zip(branch.parent[1:], branch.unclustered[1:], strict=True):
        numbers.append(draft.add(numbers[parent], unclustered=unclustered))
    draft.leaf_of[items] = np.array(numbers)[branch.leaf_of]
    return draft.finished(Edit("split"))


def move_items(result: Clustering, items: Numbers, target: int) -> Clustering:
    """Into `target`, or if it has children, each into the leaf of its nearest item there."""
    (target,) = checked_nodes(result, [target])
    tree, items = result.tree, placed_items(result, items)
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
    draft = Draft(result)
    draft.leaf_of[items] = leaves
    return draft.finished(Edit("move_items", len(items)), items)


def move_to_new_cluster(result: Clustering, items: Numbers, parent: int) -> Clustering:
    (parent,) = checked_nodes(result, [parent])
    items, draft = placed_items(result, items), Draft(result)
    draft.push_down(parent)
    draft.leaf_of[items] = draft.add(parent)
    return draft.finished(Edit("move_to_new_cluster", len(items)), items)


def move_clusters(result: Clustering, nodes: Numbers, target: int) -> Clustering:
    """Make the nodes children of `target`. If that is a leaf, its items become their sibling."""
    (target,) = checked_nodes(result, [target])
    tree, moving = result.tree, outermost(result, nodes)
    if any(node <= target < tree.end[node] for node in moving):
        raise BlanketError("A cluster cannot be moved into itself.")
    moving = [node for node in moving if tree.parent[node] != target]
    if not moving:
        return result
    draft = Draft(result)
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
    regrouped = result.edited(
        Edit("regroup", len(dataset)),
        dataset=replace(dataset, vectors=old.vectors),
        # Whoever keeps a result's data, as recovery does, takes a new embedding for new data.
        embedding=replace(result.embedding),
        scores=None,
        ranking=None,
    )
    if result.settings.naming != "groups":
        return regrouped
    typed = {node: result.names[node] for node in np.flatnonzero(result.typed).tolist()}
    return replace(regrouped, names=namer_for(regrouped).titles(result.tree, typed))


def follow(before: Clustering, node: int, after: Clustering) -> int:
    """The node of `after` that shares most with a node of `before`; edits renumber the nodes."""
    return likest(before.tree, node, after.tree)


def is_same_grouping(first: Clustering, second: Clustering) -> bool:
    """Whether two steps of one run differ at most in their names."""
    return (
        np.array_equal(first.tree.parent, second.tree.parent)
        and np.array_equal(first.tree.leaf_of, second.tree.leaf_of)
        and np.array_equal(first.dataset.groups, second.dataset.groups)
        and first.dataset.group_names == second.dataset.group_names
    )
