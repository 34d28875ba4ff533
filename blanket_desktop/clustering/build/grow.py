"""The recursion of Bogdanoski, Mishev and Trajanov (2022), one level at a time."""

from dataclasses import replace

import numpy as np

from ...arrays import Ints
from ...parallel import one_blas_thread
from ...progress import Progress, silent
from ..algorithms.base import make_splitter
from ..embedding import Embedding
from ..settings import DEEPER_CLUSTERS, ClusterSettings
from ..tree import Tree, tidy_tree
from .count import MOST_THEMES, choose_count
from .space import Prepared, prepare

_BROAD_LEVELS = 2


@one_blas_thread
def grow_tree(
    prepared: Prepared,
    settings: ClusterSettings,
    top_count: int,
    progress: Progress = silent,
    top_algorithm: str = "",
) -> tuple[Tree, list[str]]:
    """The tree of the prepared items, with its largest clusters first, and any approximations."""
    first = make_splitter(
        prepared.broad, replace(settings, algorithm=top_algorithm or settings.algorithm)
    )
    top = make_splitter(prepared.broad, settings) if top_algorithm else first
    deeper = top if prepared.fine is prepared.broad else make_splitter(prepared.fine, settings)
    repeats = np.bincount(prepared.point_of)
    node_of = np.zeros(len(repeats), dtype=np.intp)
    parent, unclustered = [np.array([-1])], [np.array([False])]
    nodes = [np.arange(len(repeats))] if len(repeats) > 1 else []
    counts = [top_count]
    for depth in range(1, settings.max_depth + 1):
        if not nodes:
            break
        stage = f"Clustering level {depth}"
        progress(stage, 0.0)
        splitter = first if depth == 1 else top if depth <= _BROAD_LEVELS else deeper
        answers = splitter.split_level(nodes, counts, stage, progress)

        rows, labels = np.concatenate(nodes), np.concatenate(answers)
        order = np.argsort(node_of[rows] * (labels.max() + 2) + labels, kind="stable")
        rows, labels = rows[order], labels[order]
        starts = np.flatnonzero(np.diff(node_of[rows], prepend=-1) | np.diff(labels, prepend=-2))
        lengths, sizes = np.diff(starts, append=len(rows)), np.add.reduceat(repeats[rows], starts)
        above, is_noise = node_of[rows[starts]], labels[starts] < 0
        ranked = np.lexsort((rows[starts], -sizes, is_noise, above))
        node_of[rows] = np.repeat(sum(map(len, parent)) + np.argsort(ranked), lengths)
        parent.append(above[ranked])
        unclustered.append(is_noise[ranked])

        has_siblings = np.bincount(above)[above] > 1
        splits = has_siblings & (sizes > settings.max_items) & (lengths > 1)
        bounds = zip(starts[splits].tolist(), (starts + lengths)[splits].tolist(), strict=True)
        nodes = [rows[start:stop] for start, stop in bounds]
        counts = part_counts(sizes[splits], settings).tolist()
    leaf_of = node_of[prepared.point_of]
    tree = tidy_tree(np.concatenate(parent), leaf_of, np.concatenate(unclustered))[0]
    return tree, [*prepared.notices, *sorted(first.notices | top.notices | deeper.notices)]


def part_counts(sizes: Ints, settings: ClusterSettings) -> Ints:
    """How many parts a cluster of each size is split into: N above M², else enough to reach M."""
    wide = settings.clusters if isinstance(settings.clusters, int) else DEEPER_CLUSTERS
    return np.where(sizes > settings.max_items**2, wide, -(-sizes // settings.max_items))


def split_items(
    embedding: Embedding, items: Ints, settings: ClusterSettings, count: int | str = "auto"
) -> Tree:
    """A tree of just these items, whose top level has `count` clusters.

    Its `leaf_of` has an entry per given item, in their order.
    """
    prepared = prepare(embedding, items, settings)
    top_count = count if isinstance(count, int) else choose_count(prepared, most=MOST_THEMES).chosen
    return grow_tree(prepared, settings, top_count)[0]


def among_all(tree: Tree, items: Ints, item_count: int) -> Tree:
    """The tree of some items as a tree of all, with the others set aside."""
    leaf_of = np.full(item_count, -1)
    leaf_of[items] = tree.leaf_of
    return replace(tree, leaf_of=leaf_of)
