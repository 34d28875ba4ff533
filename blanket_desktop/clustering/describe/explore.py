"""What is typical of a cluster, and what lies near an item."""

from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Array, Ints, Matrix
from ...numerics.rows import row_blocks, squared_norms
from ...parallel import map_threads
from ..embedding import Embedding
from ..result import Clustering
from ..titles import Title
from .names import Namer
from .themes import Support

_TYPICAL_SAMPLE = 20_000

_namers: WeakKeyDictionary[Embedding, dict[str, Namer]] = WeakKeyDictionary()


def namer_for(result: Clustering) -> Namer:
    """One namer serves a run and all its edits, because it reads the texts on first use."""
    namer = Namer(result.dataset, result.settings, result.embedding)
    namer = _namers.setdefault(result.embedding, {}).setdefault(result.settings.naming, namer)
    return namer.adapted(result.dataset, result.ignored_words)


def share_namers(embedding: Embedding, heir: Embedding) -> None:
    """For an embedding of the same items that differs only in which are set aside."""
    _namers[heir] = _namers.setdefault(embedding, {})


def keywords(result: Clustering, node: int, count: int = 10) -> list[str]:
    """What sets the cluster apart from its siblings, most telling first."""
    return namer_for(result).keywords(result.tree, node, count)


def phrase_support(result: Clustering, node: int, count: int = 8) -> list[Support]:
    """The phrases of a cluster's title, then its other telling ones, with their items' count."""
    return namer_for(result).support(result.tree, node, result.names[node], count)


def offered_titles(result: Clustering, node: int, count: int = 4) -> list[Title]:
    """Other titles that the cluster could have, best first."""
    return namer_for(result).alternatives(result.tree, result.names, node, count)


def typical_items(result: Clustering, node: int, count: int = 8) -> Ints:
    """The items nearest to the cluster's centre, nearest first, and no label twice."""
    members = result.tree.members(node)
    members = members[:: len(members) // _TYPICAL_SAMPLE + 1]
    points = result.embedding.to_points(result.embedding.vectors[members])
    points -= points.mean(axis=0, dtype=np.float64).astype(np.float32)
    by_label: dict[str, int] = {}
    for item in members[np.argsort(squared_norms(points), kind="stable")].tolist():
        if len(by_label) == count:
            break
        by_label.setdefault(result.dataset.label(item), item)
    return np.array(list(by_label.values()), dtype=np.intp)


def neighbours_of(result: Clustering, item: int, count: int = 10) -> tuple[Ints, Matrix]:
    """The nearest other items and their distances; an item that was set aside has none."""
    wanted = count if result.tree.leaf_of[item] >= 0 else 0
    items, distances = items_near(result.embedding, result.embedding.points[item], wanted + 1)
    others = np.flatnonzero(items != item)[:wanted]
    return items[others], distances[others]


def items_near(embedding: Embedding, point: Array, count: int) -> tuple[Ints, Matrix]:
    """The nearest items to one point, under the embedding's metric, in one pass with no copy."""
    points = embedding.points
    if embedding.metric == "cosine":
        distances = np.maximum(1 - points @ point, 0)
    else:
        parts = map_threads(lambda rows: squared_norms(points[rows] - point), row_blocks(points))
        distances = np.sqrt(np.concatenate(parts))
    distances[list(embedding.set_aside)] = np.inf
    count = min(count, len(embedding.placed))
    items = np.sort(np.argpartition(distances, count - 1)[:count])
    items = items[np.argsort(distances[items], kind="stable")]
    return items, distances[items]
