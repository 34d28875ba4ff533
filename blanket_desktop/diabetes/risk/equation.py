"""The risk equation. Both kinds of model are a sum of one term per column, in log odds."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats
from ..cohort.pooling import FEWEST_PATIENTS, shared_range
from ..folds import Learner
from ..learners import fit_logistic, logistic, logit
from .blanks import conditionals, expected_rows, fit_normal

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(15)


@dataclass(frozen=True, eq=False)
class Equation:
    """log odds = intercept + sum(linear * z + quadratic * z**2), over the encoded columns.

    z = (x - centre) / scale, where x is log(1 + value) for a `logged` column. `mean` and
    `covariance` describe z, and say what a blank could be.
    `low` and `high` bound all but the few most extreme values seen. Beyond them z**2 stays as it
    is at the edge, since a parabola would turn back and clear the sickest.
    """

    low: Floats
    high: Floats
    logged: Bools
    centre: Floats
    scale: Floats
    intercept: float
    linear: Floats
    quadratic: Floats
    mean: Floats
    covariance: Floats

    def z_scores(self, values: Floats) -> Floats:
        return (_logs(values, self.logged) - self.centre) / self.scale

    def terms(self, z: Floats) -> Floats:
        inside = np.clip(z, self.z_scores(self.low), self.z_scores(self.high))
        return z * self.linear + inside**2 * self.quadratic

    def typical(self, column: int) -> float:
        centre = float(self.centre[column])
        return math.expm1(min(centre, 700)) if self.logged[column] else centre

    def log_odds(self, values: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation, over what each row's blanks could be."""
        z = self.z_scores(values)
        shift, variance = np.zeros(len(z)), np.zeros(len(z))
        for rows, columns, means, spread in conditionals(z, self.mean, self.covariance):
            curve = self.quadratic[columns]
            slope = self.linear[columns] + 2 * curve * means
            shift[rows] = np.einsum("ri,rii->r", curve, spread)
            shift[rows] += (means * (self.linear[columns] + means * curve)).sum(axis=1)
            variance[rows] = np.einsum("ri,rij,rj->r", slope, spread, slope)
            variance[rows] += 2 * np.einsum("ri,rij,rj->r", curve, spread**2, curve)
        known = np.nansum(self.terms(z), axis=1)
        return self.intercept + known + shift, np.sqrt(np.maximum(variance, 0))


def average_risk(log_odds: Floats, deviation: Floats) -> Floats:
    """The mean risk when the log odds are normal, by Gauss-Hermite quadrature."""
    risks = logistic(log_odds)
    unsure = deviation > 0
    spread = log_odds[unsure, None] + deviation[unsure, None] * _NODES
    risks[unsure] = logistic(spread) @ _WEIGHTS / _WEIGHTS.sum()
    return risks


def fit_equation(values: Floats, labels: Bools, kind: str, independent: float = 1.0) -> Equation:
    """`values` are encoded columns with NaN for whatever was not measured.

    `independent` is distinct patients per row: repeats must not pass for more evidence.
    """
    values = np.where(np.isnan(values).all(axis=0), 0, values)
    low, high = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
    is_two_valued = ~((values > low) & (values < high)).any(axis=0)
    gaps = np.nan_to_num(values - np.nanmean(values, axis=0))
    logged = (low >= 0) & ~is_two_valued & (np.einsum("ij,ij,ij->j", gaps, gaps, gaps) > 0)
    transformed = _logs(values, logged)
    centre = np.nanmean(transformed, axis=0)
    scale = np.nanstd(transformed, axis=0)
    scale[(high == low) | (scale == 0)] = 1
    z = (transformed - centre) / scale
    rank = round(FEWEST_PATIENTS / independent)
    edges = np.array([shared_range(column, rank) for column in values.T]).T
    low, high = edges
    mean, covariance = fit_normal(z)
    filled = expected_rows(z, mean, covariance)[0]
    if kind == "logistic":
        intercept, linear = fit_logistic(filled, labels, 1 / independent)
        quadratic = np.zeros_like(linear)
    else:
        linear, quadratic = _bayes_terms(z, labels, is_two_valued)
        inside = np.clip(filled, *(_logs(edges, logged) - centre) / scale)
        scores = filled @ linear + inside**2 @ quadratic
        intercept, (platt,) = fit_logistic(scores[:, None], labels)
        linear, quadratic = platt * linear, platt * quadratic
    return Equation(
        low, high, logged, centre, scale, intercept, linear, quadratic, mean, covariance
    )


def risk_learner(kind: str, independent: float) -> Learner:
    """The deployed method, for cross-validation."""

    def learn(training: Floats, labels: Bools, asked: Floats) -> Floats:
        return logit(
            average_risk(*fit_equation(training, labels, kind, independent).log_odds(asked))
        )

    return learn


def _logs(values: Floats, logged: Bools) -> Floats:
    # Below zero, the logarithm goes on along its tangent.
    return np.log1p(values, out=values.astype(np.float64), where=logged & (values > 0))


def _bayes_terms(z: Floats, labels: Bools, is_two_valued: Bools) -> tuple[Floats, Floats]:
    """Naive Bayes's log likelihood ratio: Gaussian, or Bernoulli for a two-valued column."""
    low, high = np.nanmin(z, axis=0), np.nanmax(z, axis=0)
    span = np.where(high > low, high - low, 1)
    linear, quadratic = np.zeros(z.shape[1]), np.zeros(z.shape[1])
    for sign, members in ((-1, z[~labels]), (1, z[labels])):
        # One imaginary average patient in each class keeps every estimate finite.
        count = (~np.isnan(members)).sum(axis=0) + 1
        mean = np.nansum(members, axis=0) / count
        variance = (np.nansum((members - mean) ** 2, axis=0) + 1) / count
        linear += sign * np.where(is_two_valued, logit((mean - low) / span) / span, mean / variance)
        quadratic -= sign * np.where(is_two_valued, 0, 0.5 / variance)
    return linear, quadratic
