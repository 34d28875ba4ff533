"""The classifiers that the pipeline, the comparison table and learner-based hardness use."""

from typing import Any

import numpy as np

from ..arrays import Bools, Floats
from ..numerics.neighbours import nearest
from ..numerics.rows import squared_norms
from ..parallel import blocks


def class_log_likelihoods(training: Floats, labels: Bools, asked: Floats) -> Floats:
    """Asked rows x classes: the log of the product of per-column Gaussian densities."""
    overall = training.var(axis=0)
    varies = np.ptp(training, axis=0) > 0
    found = np.full((len(asked), 2), -np.inf)
    for label in np.unique(labels):
        members = training[labels == label][:, varies]
        variance = members.var(axis=0, ddof=min(1, len(members) - 1))
        # A yes/no column on which a class agrees would otherwise make one "no" infinitely unlikely.
        variance = np.where(np.ptp(members, axis=0) > 0, variance, overall[varies] / len(members))
        gaps = (asked[:, varies] - members.mean(axis=0)) / np.sqrt(variance)
        found[:, int(label)] = -0.5 * (squared_norms(gaps) + np.log(2 * np.pi * variance).sum())
    return found


def log_odds(labels: Bools) -> float:
    return float(np.log(labels.sum() / (~labels).sum()))


def fit_logistic(design: Floats, labels: Bools, penalty: float = 1.0) -> tuple[float, Floats]:
    """The intercept and weights, by Newton's method; `penalty` is scikit-learn's 1 / C."""
    # On the small or narrow designs that come here, scikit-learn takes 3 to 15 times as long.
    design = np.column_stack([np.ones(len(design)), design])
    ridge = np.r_[1e-9, np.full(design.shape[1] - 1, penalty)]
    weights = np.zeros(design.shape[1])
    for _ in range(50):
        risks = logistic(design @ weights)
        curvature = design.T @ (design * (risks * (1 - risks))[:, None]) + np.diag(ridge)
        step = np.linalg.solve(curvature, design.T @ (labels - risks) - ridge * weights)
        weights += step
        if np.abs(step).max() < 1e-6:
            break
    return float(weights[0]), weights[1:]


def logistic(scores: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))


def logit(risks: Floats) -> Floats:
    risks = np.clip(risks, 1e-12, 1 - 1e-12)
    return np.asarray(np.log(risks / (1 - risks)))


def entropy_tree(training: Floats, labels: Bools, **limits: Any) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(criterion="entropy", random_state=0, **limits).fit(
        training, labels
    )


def majority(training: Floats, labels: Bools, asked: Floats) -> Floats:
    return np.full(len(asked), np.sign(log_odds(labels)))


def naive_bayes(training: Floats, labels: Bools, asked: Floats) -> Floats:
    training, asked = z_scored(training, asked)
    likelihoods = class_log_likelihoods(training, labels, asked)
    return likelihoods[:, 1] - likelihoods[:, 0] + log_odds(labels)


def logistic_regression(training: Floats, labels: Bools, asked: Floats) -> Floats:
    training, asked = z_scored(training, asked)
    intercept, weights = fit_logistic(training, labels)
    return intercept + asked @ weights


def nearest_neighbours(training: Floats, labels: Bools, asked: Floats) -> Floats:
    training, asked = z_scored(training, asked)
    return np.asarray(labels[nearest(asked, training, 5)[0]].mean(axis=1) - 0.5)


def decision_tree(training: Floats, labels: Bools, asked: Floats) -> Floats:
    training, asked = z_scored(training, asked)
    tree = entropy_tree(training, labels, ccp_alpha=0.01)
    return np.asarray(tree.predict_proba(asked)[:, 1] - 0.5)


def random_forest(training: Floats, labels: Bools, asked: Floats) -> Floats:
    from sklearn.ensemble import RandomForestClassifier

    training, asked = z_scored(training, asked)
    forest = RandomForestClassifier(50, random_state=0).fit(training, labels)
    return np.asarray(forest.predict_proba(asked)[:, 1] - 0.5)


def support_vector_machine(training: Floats, labels: Bools, asked: Floats) -> Floats:
    from sklearn.svm import SVC

    training, asked = z_scored(training, asked)
    gamma = 1 / training.shape[1]
    machine = SVC(gamma=gamma).fit(training, labels)
    # The same as `decision_function`, which visits the pairs one at a time.
    vectors = machine.support_vectors_
    scores = np.full(len(asked), machine.intercept_[0])
    for part in blocks(len(asked), 128):
        exponents = 2 * gamma * asked[part] @ vectors.T
        exponents -= gamma * squared_norms(vectors)
        exponents -= gamma * squared_norms(asked[part])[:, None]
        scores[part] += np.exp(exponents.astype(np.float32)) @ machine.dual_coef_[0]
    return scores


def z_scored(training: Floats, *others: Floats) -> list[Floats]:
    """Every matrix z-scored, with blanks at the median; both are measured on `training` alone."""
    if np.isnan(training).any() or any(np.isnan(other).any() for other in others):
        medians = np.nanmedian(np.where(np.isnan(training).all(axis=0), 0, training), axis=0)
        training, *filled = (
            np.where(np.isnan(each), medians, each) for each in (training, *others)
        )
        others = tuple(filled)
    centre = training.mean(axis=0)
    # Dividing by infinity silences a column that does not vary in training.
    spread = np.where(np.ptp(training, axis=0) > 0, training.std(axis=0), np.inf)
    return [(each - centre) / spread for each in (training, *others)]
