"""The risk equation. Both kinds of model are a sum of one term per column, in log odds."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from .blanks import conditionals, expected_rows, fit_normal
from .folds import Learner
from .learners import fit_logistic, logistic, logit

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(15)


@dataclass(frozen=True, eq=False)
class Equation:
    """log odds = intercept + sum(linear * z + quadratic * z**2), over the encoded columns.

    z = (x - centre) / scale, where x is log(1 + value) for a `logged` column. `mean` and
    `covariance` describe z, and say what a blank could be. `low` and `high` bound the values seen.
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
        clipped = np.clip(values, self.low, self.high)
        return (_logs(clipped, self.logged) - self.centre) / self.scale

    def terms(self, z: Floats) -> Floats:
        return z * (self.linear + z * self.quadratic)

    def log_odds(self, values: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation, over what each row's blanks could be."""
        z = self.z_scores(values)
        shift, variance = np.zeros(len(z)), np.zeros(len(z))
        for rows, columns, means, spread in conditionals(z.copy(), self.mean, self.covariance):
            z[rows[:, None], columns] = means
            curve = self.quadratic[columns]
            slope = self.linear[columns] + 2 * curve * means
            shift[rows] = np.einsum("ri,rii->r", curve, spread)
            variance[rows] = np.einsum("ri,rij,rj->r", slope, spread, slope)
            variance[rows] += 2 * np.einsum("ri,rij,rj->r", curve, spread**2, curve)
        return self.intercept + self.terms(z).sum(axis=1) + shift, np.sqrt(np.maximum(variance, 0))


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
    mean, covariance = fit_normal(z)
    filled = expected_rows(z, mean, covariance)[0]
    if kind == "logistic":
        intercept, linear = fit_logistic(filled, labels, 1 / independent)
        quadratic = np.zeros_like(linear)
    else:
        linear, quadratic = _bayes_terms(z, labels, is_two_valued)
        scores = filled @ linear + filled**2 @ quadratic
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
    return np.log1p(values, out=values.copy(), where=logged)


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
