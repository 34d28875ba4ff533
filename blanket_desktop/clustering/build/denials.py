"""Parting the items that deny something from those that report it.

A text model puts "denies chest pain" right beside "reports chest pain", so distance cannot.
"""

import numpy as np

from ...arrays import Bools, Ints
from ...text.counting import count_table
from ..describe.keywords import DISPUTED, cells
from ..describe.reading import Reader
from ..settings import ClusterSettings
from ..tree import Tree, tidy_tree

_ROUNDS = 3
_FEWEST_DENIALS = 2
_WORD_SHARE, _CLUSTER_SHARE = 0.25, 0.5
_MOST_CHECKED = 1_000


def part_denials(tree: Tree, reader: Reader, settings: ClusterSettings) -> Tree:
    """A cluster below the root that is mostly about something disputed gets two children.

    Each keeps its share of the clusters that were there, and may be parted on something else.
    """
    for _ in range(_ROUNDS):
        nodes = _disputed(tree, reader, settings)
        if not nodes:
            break
        tree = _parted(tree, nodes, _deniers(tree, reader, nodes), settings)
    return tree


def _disputed(tree: Tree, reader: Reader, settings: ClusterSettings) -> list[int]:
    """The outermost disputed nodes that are not parted yet."""
    is_open = (tree.depth > 0) & (tree.depth < settings.max_depth) & ~tree.unclustered
    nodes = np.flatnonzero(is_open & (tree.sizes >= 2 * _FEWEST_DENIALS))
    if reader.is_sampled:
        nodes = np.sort(nodes[np.argsort(-tree.sizes[nodes], kind="stable")[:_MOST_CHECKED]])
    if not len(nodes):
        return []
    samples = [reader.sample(tree, node) for node in nodes.tolist()]
    found: list[int] = []
    for node, sample, denies in zip(
        nodes.tolist(), samples, _denying(reader, samples), strict=True
    ):
        if denies.any() and not (found and node < tree.end[found[-1]]):
            children = tree.ancestors_at(tree.depth[node] + 1)[tree.leaf_of[sample]]
            if len(np.intersect1d(children[denies], children[~denies])):
                found.append(node)
    return found


def _deniers(tree: Tree, reader: Reader, nodes: list[int]) -> Bools:
    members, marks = list(map(tree.members, nodes)), np.zeros(len(tree.leaf_of), dtype=bool)
    marks[np.concatenate(members)] = np.concatenate(_denying(reader, members))
    return marks


def _denying(reader: Reader, sets: list[Ints]) -> list[Bools]:
    """For each set of items, those that deny its most disputed word, if it is mostly about such."""
    reading, rows = reader.read(sets)
    words = np.flatnonzero(reading.phrases.is_word & (reading.weights[:-1] > 0))
    asserted, denied = reading.holds[:, words], reading.phrases.denied[:, words].astype(np.float32)
    sizes = np.array([len(each) for each in rows])
    owners = np.repeat(np.arange(len(rows)), sizes)
    members = count_table(owners, np.concatenate(rows), (len(rows), asserted.shape[0]))
    against = (members @ denied).tocoo()
    reports = cells(members @ asserted, against.row, against.col)
    fewer, both = np.minimum(reports, against.data), reports + against.data
    is_disputed = (fewer >= np.maximum(DISPUTED * both, _FEWEST_DENIALS)) & (
        both >= _WORD_SHARE * sizes[against.row]
    )
    marks = [np.zeros(size, dtype=bool) for size in sizes.tolist()]
    for at in np.unique(against.row[is_disputed]).tolist():
        own = is_disputed & (against.row == at)
        chosen = against.col[own][np.argsort(-fewer[own], kind="stable")]
        says, denies = (table[rows[at]][:, chosen].toarray() > 0 for table in (asserted, denied))
        mentions = says | denies
        if mentions.any(axis=1).mean() >= _CLUSTER_SHARE:
            # An item is judged by the most disputed of the words that it has.
            marks[at] = (denies & ~says)[np.arange(len(says)), mentions.argmax(axis=1)]
    return marks


def _parted(tree: Tree, nodes: list[int], denies: Bools, settings: ClusterSettings) -> Tree:
    parent, unclustered, leaf_of = [tree.parent], [tree.unclustered], tree.leaf_of.copy()
    count = len(tree)
    for node in nodes:
        members, inside = tree.members(node), np.arange(node, tree.end[node])
        above = tree.parent[inside] - node
        for side in sorted((members[denies[members]], members[~denies[members]]), key=len)[::-1]:
            leaves = tree.leaf_of[side] - node
            held = np.append(0, np.bincount(leaves, minlength=len(inside)).cumsum())
            sizes = held[tree.end[inside] - node] - held[:-1]
            # Each side gets a copy of the branch, a level lower, as far as the settings split it.
            splits = (sizes > settings.max_items) & (tree.depth[inside] + 1 < settings.max_depth)
            kept = np.append(0, 1 + np.flatnonzero(splits[above[1:]]))
            leaf_of[side] = count + kept[np.searchsorted(kept, leaves, "right") - 1]
            parent.append(np.append(node, above[1:] + count))
            unclustered.append(tree.unclustered[inside])
            count += len(inside)
    return tidy_tree(np.concatenate(parent), leaf_of, np.concatenate(unclustered))[0]
