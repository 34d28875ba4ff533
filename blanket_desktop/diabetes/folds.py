"""Stratified cross-validation that keeps each patient's rows together."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..numerics.rows import sample_rows
from ..parallel import stream_threads
from ..progress import Progress, silent

TRAINING_ROWS = 5_000
"""Methods whose cost grows faster than the row count learn from at most this many rows a fold."""

UNSCORED = -1

Learner = Callable[[Floats, Bools, Floats], Floats]
"""Learns from rows and their labels, and scores other rows; above 0 predicts the positive class."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """Out-of-fold scores for the whole cohort; `folds` is UNSCORED where a filter removed a row."""

    labels: Bools
    scores: Floats
    folds: Ints


def make_folds(labels: Bools, groups: Ints, count: int, seed: int) -> Ints:
    """Each row's fold: the groups of each class are shuffled and dealt out, largest first."""
    groups = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(groups)
    # Counting from the first row's class gives the same folds whichever class is called positive.
    classes = np.bincount(groups, labels != labels[:1]) > sizes / 2
    order = np.lexsort((np.random.default_rng(seed).random(len(sizes)), -sizes, classes))
    fold_of_group = np.empty(len(sizes), dtype=np.intp)
    fold_of_group[order] = np.arange(len(sizes)) % count
    if sizes.max() > 1:
        totals = [0] * count
        for members in (order[~classes[order]], order[classes[order]]):
            # Each group goes to the fold with the least of its class, then the least of all.
            folds = sorted((0, total, fold) for fold, total in enumerate(totals))
            for group, size in zip(members.tolist(), sizes[members].tolist(), strict=True):
                held, _, fold = folds[0]
                fold_of_group[group] = fold
                totals[fold] += size
                heapq.heapreplace(folds, (held + size, totals[fold], fold))
    return fold_of_group[groups]


def cross_validate(
    learner: Learner,
    values: Floats,
    labels: Bools,
    folds: Ints,
    *,
    most_rows: int | None = None,
    progress: Progress = silent,
    stage: str = "",
) -> Predictions:
    """The learner sees only the other folds' rows; left with one class, it predicts that class."""
    numbers = np.unique(folds[folds != UNSCORED])
    scores = np.full(len(labels), np.nan)
    if len(numbers) < 2:
        return Predictions(labels, scores, np.full_like(folds, UNSCORED))

    def score(fold: int) -> Floats:
        training = np.flatnonzero((folds != fold) & (folds != UNSCORED))
        training = sample_rows(training, most_rows or len(training), int(fold))
        return or_only_class(learner, values[training], labels[training], values[folds == fold])

    progress(stage, 0)
    for done, found in enumerate(stream_threads(score, numbers)):
        scores[folds == numbers[done]] = found
        progress(stage, (done + 1) / len(numbers))
    return Predictions(labels, scores, folds)


def or_only_class(learner: Learner, training: Floats, labels: Bools, asked: Floats) -> Floats:
    if labels.any() and not labels.all():
        return learner(training, labels, asked)
    # The log odds of Laplace's rule of succession.
    return np.full(len(asked), np.log(len(labels) + 1) * (1 if labels.any() else -1))


def survivor_folds(labels: Bools, groups: Ints, kept: Bools, count: int, seed: int) -> Ints:
    """The paper's protocol: folds among only the rows that a filter kept."""
    folds = np.full(len(labels), UNSCORED)
    if kept.any():
        folds[kept] = make_folds(labels[kept], groups[kept], count, seed)
    return folds
