"""Logistic regression whose penalties are tuned on the rows that it learns from.

They maximise the marginal likelihood, by MacKay's updates between Newton's steps. scikit-learn
tunes one penalty for all columns, by an inner cross-validation, and gives no covariance.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..learners import log_odds, logistic

FREE = -1
_FREE_PENALTY = 1e-4
_TAILS = 4.0
_LOWEST, _HIGHEST = 0.02, 1e6
_STEPS, _UPDATES = 40, 6


@dataclass(frozen=True, eq=False)
class Fit:
    """`covariance` is the posterior's, so that intervals allow for what the penalties shrink."""

    weights: Floats
    penalties: Floats
    covariance: Floats
    risks: Floats


def fit_penalised(
    design: Floats,
    labels: Bools,
    families: Ints,
    straight: int,
    independent: float,
    start: tuple[Floats, Floats] | None = None,
) -> Fit:
    """The first column is all ones. Columns of one family share a penalty, and `FREE` have none.

    The first `straight` families are drawn towards a common penalty, which a strong effect can
    escape. `independent` is distinct patients per row, and `start` holds weights and penalties.
    """
    weights, penalties = start or (
        np.r_[log_odds(labels), np.zeros(len(families) - 1)],
        np.where(families == FREE, _FREE_PENALTY, 4.0),
    )

    def loss(scores: Floats, weights: Floats) -> float:
        misfit = (np.log1p(np.exp(-np.abs(scores))) + np.maximum(scores, 0)).sum() - scores @ labels
        return float(independent * misfit + penalties @ weights**2 / 2)

    scores = design @ weights
    for _ in range(_STEPS):
        risks = logistic(scores)
        scaled = design * np.sqrt(independent * risks * (1 - risks))[:, None]
        information = scaled.T @ scaled
        pull = independent * ((labels - risks) @ design) + information @ weights
        for update in range(_UPDATES):
            covariance = np.linalg.inv(information + np.diag(penalties))
            aim = covariance @ pull
            if update < _UPDATES - 1:
                penalties = _tuned(aim, np.diag(covariance), penalties, families, straight)
        step = aim - weights
        if (np.abs(step) < 0.02 * np.sqrt(np.diag(covariance))).all():
            weights = aim
            break
        before, change = loss(scores, weights), design @ step
        # Newton's step overshoots where a predictor all but separates the classes.
        sizes = (0.5**halvings for halvings in range(12))
        size = next((s for s in sizes if loss(scores + s * change, weights + s * step) < before), 0)
        weights, scores = weights + size * step, scores + size * change
    return Fit(weights, penalties, (covariance + covariance.T) / 2, logistic(design @ weights))


def support(
    columns: Floats, design: Floats, labels: Bools, fit: Fit, independent: float
) -> tuple[float, float]:
    """The most that these columns would add to the log marginal likelihood, and at what penalty."""
    weighted = columns * (independent * fit.risks * (1 - fit.risks))[:, None]
    shared = weighted.T @ design
    sizes, axes = np.linalg.eigh(weighted.T @ columns - shared @ fit.covariance @ shared.T)
    scores = independent * ((labels - fit.risks) @ columns) @ axes
    penalties, sizes = np.geomspace(_LOWEST, _HIGHEST, 40)[:, None], np.maximum(sizes, 0)
    gains = (scores**2 / (sizes + penalties) - np.log1p(sizes / penalties)).sum(axis=1) / 2
    return float(gains.max()), float(penalties[gains.argmax(), 0])


def _tuned(
    weights: Floats, variances: Floats, penalties: Floats, families: Ints, straight: int
) -> Floats:
    own = families != FREE
    freedom, squares = (
        np.bincount(families[own], each[own]).astype(np.float64)
        for each in (1 - penalties * variances, weights**2)
    )
    freedom, squares = np.maximum(freedom, 1e-9), squares + 1e-12
    found = freedom / squares
    now = (
        np.bincount(families[own], penalties[own])[:straight]
        / np.bincount(families[own])[:straight]
    )
    # The half keeps weak effects, and their intervals, from shrinking to nil.
    total = freedom[:straight].sum()
    common = (now @ squares[:straight] + 0.5) / total / now.mean()
    found[:straight] = (_TAILS + freedom[:straight]) / (_TAILS * common + squares[:straight])
    return np.where(own, np.clip(found, _LOWEST, _HIGHEST)[families], penalties)
