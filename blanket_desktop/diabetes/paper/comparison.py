"""The paper's comparison table, on the user's patients and under both protocols."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...numerics.kmeans import kmeans
from ...numerics.rows import sample_rows, squared_norms
from ...progress import Progress
from .. import learners
from ..cohort.build import Cohort
from ..cohort.predictors import owners
from ..folds import (
    TRAINING_ROWS,
    Learner,
    Predictions,
    cross_validate,
    or_only_class,
    survivor_folds,
)
from ..learners import z_scored
from ..performance import Performance, assess, independent_share
from ..risk.fitting import risk_learner
from ..settings import RISK_MODELS, DiabetesSettings
from .hardness import share_alike

Clusterer = Callable[[Floats], Ints]


@dataclass(frozen=True)
class Compared:
    """A method with no filter keeps every patient, so its two protocols are one."""

    name: str
    all_patients: Performance
    paper_protocol: Performance


def two_means(points: Floats) -> Ints:
    return kmeans(points.astype(np.float32), 2, starts=4)


def two_fuzzy_means(points: Floats) -> Ints:
    """Fuzzy C-means with the usual fuzziness of 2; each row joins its likelier cluster."""
    fitted = sample_rows(points, TRAINING_ROWS, 0)
    shares = np.eye(2)[two_means(fitted)] + 1e-9
    centres = np.zeros((2, points.shape[1]))
    for _ in range(300):
        centres, before = (shares**2).T @ fitted / (shares**2).sum(axis=0)[:, None], centres
        if np.abs(centres - before).max() < 1e-4:
            break
        closeness = 1 / (squared_norms(fitted[:, None] - centres) + 1e-12)
        shares = closeness / closeness.sum(axis=1, keepdims=True)
    return np.asarray(squared_norms(points[:, None] - centres).argmin(axis=1))


_METHODS: dict[str, tuple[Learner, Clusterer | None]] = {
    "Majority class": (learners.majority, None),
    "Naive Bayes": (learners.naive_bayes, None),
    "Decision tree": (learners.decision_tree, None),
    "SVM": (learners.support_vector_machine, None),
    "Naive Bayes after K-Means": (learners.naive_bayes, two_means),
    "SVM after K-Means": (learners.support_vector_machine, two_means),
    "SVM after fuzzy C-means": (learners.support_vector_machine, two_fuzzy_means),
}
_CHEAP = (learners.majority, learners.naive_bayes)


def compare_methods(
    cohort: Cohort,
    risks: Predictions,
    settings: DiabetesSettings,
    pipeline: Compared,
    progress: Progress,
) -> tuple[Compared, ...]:
    """Every method predicts the likelier class, so the risk models are cut at 50%.

    `risks` are those of the chosen risk model, and give the folds.
    """
    folds = risks.folds
    values, labels, groups = cohort.matrix(), cohort.labels, cohort.groups
    stage, total = "Comparing methods", len(_METHODS) + len(RISK_MODELS)
    rows: list[Compared] = []

    def score(learner: Learner, values: Floats, folds: Ints, most_rows: int | None) -> Performance:
        return assess(cross_validate(learner, values, labels, folds, most_rows=most_rows), groups)

    for name, (learner, clusterer) in _METHODS.items():
        progress(stage, len(rows) / total)
        most_rows = None if learner in _CHEAP else TRAINING_ROWS
        if clusterer is None:
            honest = paper = score(learner, values, folds, most_rows)
        else:
            inside = partial(_after_clustering, learner=learner, clusterer=clusterer)
            honest = score(inside, values, folds, most_rows)
            kept = _majorities(values, labels, clusterer)
            survivors = survivor_folds(labels, groups, kept, settings.folds, settings.seed)
            paper = score(learner, values, survivors, most_rows)
        rows.append(Compared(name, honest, paper))
    rows.append(pipeline)
    inputs = cohort.risk_inputs()
    for kind, name in RISK_MODELS.items():
        progress(stage, (len(rows) - 1) / total)
        learner = risk_learner(kind, independent_share(groups), owners(cohort.predictors))
        is_known = kind == settings.risk_model
        found = assess(risks, groups) if is_known else score(learner, inputs, folds, None)
        rows.append(Compared(f"Risk model: {name}", found, found))
    return tuple(rows)


def _majorities(values: Floats, labels: Bools, clusterer: Clusterer) -> Bools:
    return share_alike(clusterer(z_scored(values)[0]), labels) >= 0.5


def _after_clustering(
    training: Floats, labels: Bools, asked: Floats, *, learner: Learner, clusterer: Clusterer
) -> Floats:
    kept = _majorities(training, labels, clusterer)
    return or_only_class(learner, training[kept], labels[kept], asked)
