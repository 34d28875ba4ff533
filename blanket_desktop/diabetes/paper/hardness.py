"""Instance hardness (Smith and Martinez, 2011): how likely each row is to be misclassified."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...numerics.neighbours import neighbour_graph
from ...progress import Progress
from .. import learners
from ..folds import TRAINING_ROWS, cross_validate
from ..learners import z_scored
from ..settings import DiabetesSettings

_PANEL = (
    learners.naive_bayes,
    learners.logistic_regression,
    learners.nearest_neighbours,
    learners.decision_tree,
    learners.random_forest,
    learners.support_vector_machine,
)


@dataclass(frozen=True, eq=False)
class Hardness:
    """One value per row. Class likelihoods are logs: under its own class, and under the other."""

    kdn: Floats
    dn: Floats
    ds: Floats
    dcp: Floats
    log_cl: Floats
    log_cl_other: Floats

    @property
    def log_cld(self) -> Floats:
        """The log of the likelihoods' ratio: the sign of their difference, without underflow."""
        return self.log_cl - self.log_cl_other

    def outvoted(self, settings: DiabetesSettings) -> Bools:
        return (self.log_cld < 0) & (self.dn > settings.dn_above)

    def isolated(self, settings: DiabetesSettings) -> Bools:
        return (self.log_cld < 0) & (self.ds <= settings.ds_up_to) & (self.dcp < settings.dcp_below)


def measure_hardness(values: Floats, labels: Bools, settings: DiabetesSettings) -> Hardness:
    (points,) = z_scored(values)
    neighbours = neighbour_graph(points.astype(np.float32), settings.neighbours)[0]
    tree = learners.entropy_tree(points, labels)
    ranks = np.arange(1, neighbours.shape[1] + 1)
    disagreeing = np.cumsum(labels[neighbours] != labels[:, None], axis=1) / ranks

    leaves = tree.apply(points)
    others_in_leaf = np.bincount(leaves)[leaves] - 1
    pruned = _pruned_leaves(tree.tree_, settings.pruning)[leaves]

    likelihoods = learners.class_log_likelihoods(points, labels, points)
    # Densities of z-scores, brought back to the columns' own units.
    likelihoods -= np.log([np.nanstd(each) for each in values.T[points.any(axis=0)]]).sum()
    rows, own = np.arange(len(labels)), labels.astype(np.intp)
    return Hardness(
        kdn=disagreeing[:, -1].copy(),
        dn=disagreeing.mean(axis=1),
        ds=others_in_leaf / max(others_in_leaf.max(), 1),
        dcp=share_alike(pruned, labels),
        log_cl=likelihoods[rows, own],
        log_cl_other=likelihoods[rows, 1 - own],
    )


def share_alike(parts: Ints, labels: Bools) -> Floats:
    """For each row, the share of its part (a leaf, a cluster) that has its label."""
    return np.asarray(
        np.bincount(2 * parts + labels)[2 * parts + labels] / np.bincount(parts)[parts]
    )


def learner_hardness(values: Floats, labels: Bools, folds: Ints, progress: Progress) -> Floats:
    """The share of six classifiers that get each row wrong out of fold."""
    wrong = np.zeros(len(labels))
    for done, learner in enumerate(_PANEL):
        progress("Measuring learner-based hardness", done / len(_PANEL))
        scores = cross_validate(learner, values, labels, folds, most_rows=TRAINING_ROWS).scores
        wrong += (scores > 0) != labels
    return wrong / len(_PANEL)


def _pruned_leaves(tree: Any, leaf_cost: float) -> Ints:
    """For each node, its leaf after cost-complexity pruning.

    This gives scikit-learn's `ccp_alpha` tree in linear time, without growing it a second time.
    """
    lefts, rights = tree.children_left.tolist(), tree.children_right.tolist()
    shares = tree.weighted_n_node_samples / tree.weighted_n_node_samples[0]
    costs = (tree.impurity * shares + leaf_cost).tolist()
    # A parent always precedes its children.
    forks = [node for node, left in enumerate(lefts) if left >= 0]
    stays = [False] * len(costs)
    for node in reversed(forks):
        below = costs[lefts[node]] + costs[rights[node]]
        if below < costs[node]:
            costs[node], stays[node] = below, True
    leaf_of = list(range(len(costs)))
    for node in forks:
        if leaf_of[node] != node or not stays[node]:
            leaf_of[lefts[node]] = leaf_of[rights[node]] = leaf_of[node]
    return np.array(leaf_of)
