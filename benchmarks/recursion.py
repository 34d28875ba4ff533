"""The paper's recursion around any peer's flat clustering, and measures of the trees it gives."""

import hashlib
from collections.abc import Callable

import numpy as np

from blanket_desktop.arrays import Ints, Matrix

N, M, D = 19, 19, 6


def peer_tree(vectors: Matrix, split: Callable[[Matrix, int], Ints]) -> list[Ints]:
    """Each item's cluster at each level; the last entry is the leaves."""
    levels = np.zeros((D, len(vectors)), dtype=np.intp)
    pending, made = [(np.arange(len(vectors)), 0)], 0
    while pending:
        rows, depth = pending.pop()
        labels = split(vectors[rows], N if len(rows) > M**2 else -(-len(rows) // M))
        present = np.unique(labels)
        for label in present:
            part = rows[labels == label]
            levels[depth:, part] = made = made + 1
            if len(part) > M and depth + 1 < D and len(present) > 1:
                pending.append((part, depth + 1))
    return list(levels)


def leaf_scatter(vectors: Matrix, leaves: Ints) -> str:
    """The summed squared distance to the leaves' means."""
    from blanket_desktop.numerics.rows import label_sums, renumbered, squared_norms

    leaves = renumbered(leaves)
    sizes = np.bincount(leaves)
    between = squared_norms(label_sums(vectors, leaves, len(sizes))) / sizes
    scatter = squared_norms(vectors).sum(dtype=np.float64) - between.sum()
    return f"leaf scatter {scatter:,.0f} in {len(sizes):,} leaves, largest {sizes.max():,}"


def fingerprint(labels: Ints) -> str:
    """Equal for two labellings just when they form the same clusters."""
    _, first, place = np.unique(labels, return_index=True, return_inverse=True)
    return f"{len(first):,} clusters, id {hashlib.sha256(first[place].tobytes()).hexdigest()[:8]}"
