"""The paper's pipeline (Teki, Sriharsha and Nandimandalam, 2021): filters, then Naive Bayes."""

from dataclasses import dataclass
from enum import IntEnum
from functools import partial

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...numerics.mean_shift import mean_shift, typical_radius
from ...progress import Progress, silent
from ..folds import Learner, or_only_class
from ..learners import logistic, naive_bayes, z_scored
from ..settings import DiabetesSettings
from .hardness import Hardness, measure_hardness, share_alike

NO_CLUSTER = -1
_WINDOW_SHARE = 0.05


class Fate(IntEnum):
    """What became of a row. Saved analyses hold these numbers."""

    KEPT = 0
    OUTVOTED = 1
    ISOLATED = 2
    MISCLASSIFIED = 3
    MINORITY = 4
    NEAR_DUPLICATE = 5


STEPS = ("hardness", "naive_bayes", "cluster")
STEP_OF_FATE = np.array([3, 0, 0, 1, 2, 2])
"""The place in `STEPS` of the filter that decided each fate; a kept row passed them all."""


@dataclass(frozen=True, eq=False)
class Filtering:
    """Per row: its hardness, its `Fate`, and its cluster if it got as far as mean shift."""

    hardness: Hardness
    fates: Ints
    clusters: Ints

    @property
    def kept(self) -> Bools:
        return np.asarray(self.fates == Fate.KEPT)

    def survivors(self, labels: Bools) -> Ints:
        """Negative and positive rows at the start and after each step: 4 x 2."""
        passed = STEP_OF_FATE[self.fates]
        return np.array(
            [np.bincount(labels[passed >= steps], minlength=2) for steps in range(len(STEPS) + 1)]
        )


def apply_filters(
    values: Floats,
    labels: Bools,
    clustered: Bools,
    settings: DiabetesSettings,
    progress: Progress = silent,
) -> Filtering:
    """`clustered` marks the columns for mean shift. It needs rows of both classes."""
    progress("Measuring hardness", 0)
    hardness = measure_hardness(values, labels, settings)
    fates = np.zeros(len(labels), dtype=np.intp)
    if settings.hardness_filter:
        fates[hardness.isolated(settings)] = Fate.ISOLATED
        fates[hardness.outvoted(settings)] = Fate.OUTVOTED

    left = np.flatnonzero(fates == Fate.KEPT)
    if settings.bayes_filter and 0 < labels[left].sum() < len(left):
        scores = naive_bayes(values[left], labels[left], values[left])
        other_class = logistic(np.where(labels[left], -scores, scores))
        fates[left[other_class > settings.bayes_certainty]] = Fate.MISCLASSIFIED

    left = np.flatnonzero(fates == Fate.KEPT)
    clusters = np.full(len(labels), NO_CLUSTER)
    if len(left):
        (points,) = z_scored(values[left][:, clustered])
        clusters[left] = _cluster(points, settings, progress)
        if settings.cluster_filter:
            fates[left] = _cluster_fates(points, labels[left], clusters[left], settings)
    return Filtering(hardness, fates, clusters)


def pipeline_learner(clustered: Bools, settings: DiabetesSettings) -> Learner:
    """The pipeline as one method: it filters only the rows that it learns from."""
    return partial(_filter_and_classify, clustered=clustered, settings=settings)


def _filter_and_classify(
    training: Floats, labels: Bools, asked: Floats, *, clustered: Bools, settings: DiabetesSettings
) -> Floats:
    kept = apply_filters(training, labels, clustered, settings).kept
    return or_only_class(naive_bayes, training[kept], labels[kept], asked)


def _cluster(points: Floats, settings: DiabetesSettings, progress: Progress) -> Ints:
    radius = None
    if settings.window == "fixed":
        chosen = settings.radius
        radius = typical_radius(points, _WINDOW_SHARE) if isinstance(chosen, str) else chosen
    gaussian = settings.kernel == "gaussian"
    return mean_shift(
        points, radius, gaussian=gaussian, seed=settings.seed, progress=progress
    ).labels


def _cluster_fates(
    points: Floats, labels: Bools, clusters: Ints, settings: DiabetesSettings
) -> Ints:
    is_minority = share_alike(clusters, labels) < settings.minority_below
    fates = np.where(is_minority, Fate.MINORITY, Fate.KEPT)
    if distance := settings.near_duplicates:
        from scipy.spatial import KDTree

        # One more coordinate keeps other clusters and the other class out of reach.
        apart = np.column_stack([points, (2 * clusters + labels) * 2 * distance])
        tree = KDTree(apart)
        for row in range(len(apart)):
            if fates[row] == Fate.KEPT:
                near = np.array(tree.query_ball_point(apart[row], distance))
                fates[near[near > row]] = Fate.NEAR_DUPLICATE
    return fates
