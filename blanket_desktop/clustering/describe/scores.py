"""Silhouettes and agreement with the groups, from the vectors as embedded."""

from dataclasses import replace

import numpy as np

from ...arrays import Ints, Matrix
from ...numerics.agreement import adjusted_mutual_information, adjusted_rand, purity
from ...numerics.rows import evenly_spaced
from ...numerics.silhouette import cosine_silhouettes, euclidean_silhouettes
from ..embedding import Embedding
from ..items.dataset import Dataset
from ..result import Agreement, Clustering, Scores
from ..tree import ROOT, Tree
from .names import non_answer_node

_COSINE_PAIRS = 150_000_000
_EUCLIDEAN_PAIRS = 625_000_000
_SMALLEST_SAMPLE = 1_000

# The bands of Kaufman and Rousseeuw (1990), with one more at the low end, where texts lie.
_BANDS = (
    (0.7, "strongly separated"),
    (0.5, "clearly separated"),
    (0.25, "weakly separated"),
    (0.02, "close together"),
)


def describe_silhouette(score: float) -> str:
    """What a silhouette says of the clusters, in a few words."""
    if np.isnan(score):
        return "not measured"
    return next((words for least, words in _BANDS if score >= least), "overlapping")


def scored(result: Clustering) -> Clustering:
    """The result with its scores, which are computed only if it has none."""
    if result.scores is not None:
        return result
    return replace(result, scores=score_tree(result.dataset, result.embedding, result.tree))


def score_tree(dataset: Dataset, embedding: Embedding, tree: Tree) -> Scores:
    """At each level, all its clusters are set against each other, with the leaves above it."""
    levels = range(1, tree.levels + 1)
    clusters = [np.unique(tree.ancestors_at(level)[tree.is_leaf]) for level in levels]
    items = _item_silhouettes(embedding, tree, clusters)
    nodes = np.full(len(tree), np.nan)
    for level, values in zip(levels, items, strict=True):
        measured = ~np.isnan(values)
        labels = tree.labels(level)[measured]
        counts = np.bincount(labels, minlength=len(tree))
        here = (tree.depth == level) & (counts > 0)
        nodes[here] = np.bincount(labels, values[measured], len(tree))[here] / counts[here]
    # Copies of "No comment" fit each other perfectly, which says nothing of the themes.
    declined = non_answer_node(dataset, tree)
    answered = tree.leaf_of != (declined or -1)
    if declined:
        nodes[declined] = np.nan
    return Scores(
        levels=tuple(float(np.nanmean(values[answered], dtype=np.float64)) for values in items),
        cluster_counts=tuple(map(len, clusters)),
        items=items,
        nodes=nodes,
        sampled=bool(np.isnan(items[:, tree.order]).any()),
        agreement=_agreement(dataset, tree),
    )


def _item_silhouettes(embedding: Embedding, tree: Tree, clusters: list[Ints]) -> Matrix:
    items = np.full((len(clusters), len(tree.leaf_of)), np.nan, dtype=np.float32)
    placed = len(tree.order)
    if embedding.metric == "cosine":
        for level, nodes in enumerate(clusters):
            labels = tree.labels(level + 1)
            labels = np.where(labels >= 0, np.searchsorted(nodes, labels), -1)
            rows = np.sort(tree.order[_sample(placed, _COSINE_PAIRS // len(nodes))])
            items[level, rows] = cosine_silhouettes(embedding.points, labels, rows)
    elif clusters:
        # Once it is a sample anyway, a smaller one does as well.
        affordable = _EUCLIDEAN_PAIRS // placed
        places = _sample(placed, affordable if affordable >= placed else affordable // 3)
        cuts = [tree.start[nodes] for nodes in clusters]
        items[:, tree.order[places]] = euclidean_silhouettes(
            embedding.points, tree.order, cuts, places
        )
    return items


def _sample(count: int, affordable: int) -> Ints:
    """Evenly spaced places in the tree's order, so that every cluster gets its share."""
    return evenly_spaced(count, max(affordable, _SMALLEST_SAMPLE))


def _agreement(dataset: Dataset, tree: Tree) -> Agreement | None:
    known = (dataset.groups >= 0) & (tree.leaf_of >= 0)
    if not known.any():
        return None
    shape = max(1, len(tree.children(ROOT))), len(dataset.group_names)
    cells = tree.rank[tree.labels(1)[known]] * shape[1] + dataset.groups[known]
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    return Agreement(
        adjusted_mutual_information(counts), adjusted_rand(counts), purity(counts), counts
    )
