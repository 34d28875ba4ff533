"""The risk equation. Both kinds of model are a sum of one term per column, in log odds."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...numerics.intervals import Z_95
from ...parallel import blocks
from ..learners import logistic, logit
from .blanks import conditionals

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(15)
DRAWS, STRIDE = 251, 54
TAIL = DRAWS // 40
NORMAL_SCORES = np.array([NormalDist().inv_cdf((each + 0.5) / DRAWS) for each in range(DRAWS)])


@dataclass(frozen=True, eq=False)
class Spline:
    """Adds sum(cubic * max(z - knots, 0)**3) to a term: a restricted cubic spline.

    `beyond` is the whole term's slope below `low` and above `high`.
    """

    term: int
    knots: Floats
    cubic: Floats
    beyond: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Equation:
    """log odds = intercept + sum(linear * z + quadratic * z**2 + spline), over the encoded columns.

    z = (x - centre) / scale, where x is log(1 + value) for a `logged` column. `mean` and
    `covariance` describe z, and say what a blank could be. `low` and `high` are the range that it
    learnt from. Beyond them a term goes on straight, since a curve could turn back and clear the
    sickest. `uncertainty` is the covariance of the `coefficients`; version 1 has none.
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
    splines: tuple[Spline, ...] = ()
    uncertainty: Floats | None = None

    @property
    def coefficients(self) -> Floats:
        squares = [self.quadratic] * bool(self.quadratic.any())
        cubes = (each.cubic for each in self.splines)
        return np.concatenate([[self.intercept], self.linear, *squares, *cubes])

    def design(self, z: Floats) -> Floats:
        """Within the range, what the `coefficients` multiply."""
        squares = [np.clip(z, *self.edges) ** 2] if self.quadratic.any() else []
        cubes = (cubes_of(z[:, each.term], each.knots) for each in self.splines)
        return np.column_stack([np.ones(len(z)), z, *squares, *cubes])

    @property
    def edges(self) -> tuple[Floats, Floats]:
        return self.z_scores(self.low), self.z_scores(self.high)

    def z_scores(self, values: Floats) -> Floats:
        return (logs(values, self.logged) - self.centre) / self.scale

    def terms(self, z: Floats) -> Floats:
        terms = z * self.linear
        if self.quadratic.any():
            terms += np.clip(z, *self.edges) ** 2 * self.quadratic
        for spline in self.splines:
            terms[..., spline.term] = self._curve(spline, z[..., spline.term])
        return terms

    def typical(self, column: int) -> float:
        return self.value_at(column, 0)

    def value_at(self, column: int, z: float) -> float:
        x = float(self.centre[column] + z * self.scale[column])
        return math.expm1(min(x, 700)) if self.logged[column] else x

    def risks(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Each row's mean risk over what its blanks could be, and the ends of their 95% range."""
        z = self.z_scores(values)
        log_odds = self.intercept + np.nansum(self.terms(z), axis=1)
        deviation = np.zeros(len(z))
        is_drawn = np.isnan(z[:, [each.term for each in self.splines]]).sum(axis=1) > 0
        drawn = np.empty((3, len(z)))
        for rows, columns, means, spread in self._blanks(z):
            curved = np.flatnonzero(is_drawn[rows])
            for part in blocks(len(curved), 512 // columns.shape[1]):
                own = curved[part]
                draws = self._draws(columns[own], means[own], spread[own])
                risks = np.sort(logistic(log_odds[rows[own], None] + draws))
                drawn[:, rows[own]] = risks.mean(axis=1), risks[:, TAIL], risks[:, -1 - TAIL]
            curve = self.quadratic[columns]
            slope = self.linear[columns] + 2 * curve * means
            log_odds[rows] += np.einsum("ri,rii->r", curve, spread)
            log_odds[rows] += (means * (self.linear[columns] + means * curve)).sum(axis=1)
            variance = np.einsum("ri,rij,rj->r", slope, spread, slope)
            variance += 2 * np.einsum("ri,rij,rj->r", curve, spread**2, curve)
            deviation[rows] = np.sqrt(np.maximum(variance, 0))
        ends = (logistic(log_odds + sign * Z_95 * deviation) for sign in (-1, 1))
        risk, low, high = np.where(is_drawn, drawn, [_mean_risk(log_odds, deviation), *ends])
        return risk, low, high

    def interval(self, values: Floats, risks: Floats) -> tuple[Floats, Floats]:
        """Where each risk could be had other patients been sampled (95%); NaN if not known."""
        z = self.z_scores(values)
        for rows, columns, means, _ in self._blanks(z):
            z[rows[:, None], columns] = means
        half = Z_95 * self.standard_errors(self.design(z))
        return logistic(logit(risks) - half), logistic(logit(risks) + half)

    def standard_errors(self, design: Floats) -> Floats:
        if self.uncertainty is None:
            return np.full(len(design), np.nan)
        return np.asarray(np.sqrt(np.maximum((design @ self.uncertainty * design).sum(axis=1), 0)))

    def rescaled(self, shift: float, factor: float) -> "Equation":
        """With log odds of shift + factor * those of this one."""
        splines = tuple(
            Spline(s.term, s.knots, factor * s.cubic, (factor * s.beyond[0], factor * s.beyond[1]))
            for s in self.splines
        )
        return replace(
            self,
            intercept=shift + factor * self.intercept,
            linear=factor * self.linear,
            quadratic=factor * self.quadratic,
            splines=splines,
            uncertainty=None if self.uncertainty is None else factor**2 * self.uncertainty,
        )

    def _blanks(self, z: Floats) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
        """A value beyond the range counts as its edge, or it would make the blanks extreme too."""
        return conditionals(np.clip(z, *self.edges), self.mean, self.covariance)

    def _curve(self, spline: Spline, z: Floats) -> Floats:
        inside = np.clip(z, *(edge[spline.term] for edge in self.edges))
        found = self.linear[spline.term] * inside + np.where(z < inside, *spline.beyond) * (
            z - inside
        )
        for knot, cubic in zip(spline.knots, spline.cubic, strict=True):
            past = np.maximum(inside - knot, 0)
            found += cubic * past * past * past
        return np.asarray(found)

    def _draws(self, columns: Ints, means: Floats, spread: Floats) -> Floats:
        """Rows x `DRAWS` of what the blanks add. A curve of a normal value is far from normal.

        The draws are a fixed lattice, so that any program can give the very same risk. The blanks
        take it by the size and sign of their weights, so that the file's order has no say.
        """
        order = np.argsort(-np.abs(self.linear[columns]), kind="stable")
        each = np.arange(len(order))[:, None]
        columns, means = columns[each, order], means[each, order]
        spread = spread[each[:, :, None], order[:, :, None], order[:, None]]
        strides = [pow(STRIDE, place, DRAWS) for place in range(columns.shape[1])]
        middle = DRAWS // 2
        lattice = NORMAL_SCORES[(np.outer(strides, np.arange(DRAWS) - middle) + middle) % DRAWS]
        signs = np.where(self.linear[columns] < 0, -1, 1)[:, None]
        z = means[:, :, None] + (np.linalg.cholesky(spread) * signs) @ lattice
        terms = z * self.linear[columns][:, :, None]
        for spline in self.splines:
            terms[columns == spline.term] = self._curve(spline, z[columns == spline.term])
        return np.asarray(terms.sum(axis=1))


def cubes_of(z: Floats, knots: Floats) -> Floats:
    past = np.maximum(z - knots[:, None], 0)
    return np.asarray((past * past * past).T)


def restricted(knots: Floats) -> Floats:
    """Columns of weights for the cubes that leave no square or cube past the last knot."""
    return np.asarray(np.linalg.svd(np.vstack([np.ones(len(knots)), knots]))[2][2:].T)


def logs(values: Floats, logged: Bools) -> Floats:
    # Below zero, the logarithm goes on along its tangent.
    return np.log1p(values, out=values.astype(np.float64), where=logged & (values > 0))


def _mean_risk(log_odds: Floats, deviation: Floats) -> Floats:
    """When the log odds are normal, by Gauss-Hermite quadrature."""
    risks = logistic(log_odds)
    unsure = deviation > 0
    spread = log_odds[unsure, None] + deviation[unsure, None] * NODES
    risks[unsure] = logistic(spread) @ WEIGHTS / WEIGHTS.sum()
    return risks
