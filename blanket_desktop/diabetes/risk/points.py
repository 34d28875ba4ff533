"""A risk model as whole points that can be added up on paper, and how far that is from it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints
from ...data.variable import Variable
from ..cohort.pooling import round_step
from ..cohort.predictors import measured, owners, terms_of
from ..learners import logistic
from .equation import Equation
from .model import RiskModel

POINT = 0.1
"""In log odds."""
_MOST_BANDS, _MADE_UP, _FEWEST_TO_TEST = 12, 2000, 30
_WITHIN_CELL = np.linspace(0.1, 0.9, 5)


@dataclass(frozen=True, eq=False)
class Item:
    """`points` for each of a category's levels, or for each band between a number's `edges`.

    If it `is_whole`, the edges lie halfway between whole numbers.
    """

    predictor: Variable
    points: Ints
    edges: Floats
    is_whole: bool = False

    def points_for(self, values: Floats) -> Floats:
        """NaN for a blank, and beyond the bands."""
        is_inside = (self.edges[0] <= values) & (values <= self.edges[-1])
        return np.where(is_inside, self.points[np.digitize(values, self.edges[1:-1])], np.nan)


@dataclass(frozen=True, eq=False)
class PointsChart:
    """The log odds are `base` + `POINT` times the total."""

    items: tuple[Item, ...]
    base: float

    def risk_of(self, totals: Floats) -> Floats:
        return logistic(self.base + POINT * totals)

    def totals(self, values: Floats) -> Floats:
        columns = zip(self.items, values.T, strict=True)
        return np.asarray(sum(item.points_for(column) for item, column in columns))


@dataclass(frozen=True)
class ChartError:
    """The gaps between the chart's risks and the model's. `crossed` is a share of the `rows`."""

    rows: int
    is_made_up: bool
    mean: float
    usual: float
    largest: float
    crossed: float


def points_chart(model: RiskModel) -> PointsChart:
    """It follows from the model alone, so that a model file gives the same chart anywhere."""
    equation, owner = model.equation, owners(model.predictors)
    patients, items = _made_up(model), []
    terms = equation.terms(model.z_scores(patients))
    for place, predictor in enumerate(model.predictors):
        own, is_whole = np.flatnonzero(owner == place), False
        if count := len(predictor.levels):
            edges, scores = (
                np.arange(-0.5, count, dtype=np.float64),
                _scores(equation, own, np.eye(count)[:, 1:]),
            )
        else:
            (low, high), is_counted = model.range_of(place), not model.unit_of(place)
            is_whole = is_counted and low % 1 == high % 1 == 0 and 2 <= high - low <= 30
            others = equation.intercept + (terms.sum(axis=1) - terms[:, own[0]])[:200]
            edges, scores = _bands(equation, int(own[0]), others, is_whole)
        points = np.rint((scores - scores.min()) / POINT).astype(np.intp)
        if not count:
            starts = np.r_[True, np.diff(points) != 0]
            edges, points = edges[np.r_[starts, True]], points[starts]
        items.append(Item(predictor, points, edges, is_whole))
    # Rounding must not push the usual patient's risk up or down.
    totals = PointsChart(tuple(items), 0).totals(patients)
    base = equation.intercept + np.nanmean(terms.sum(axis=1) - POINT * totals)
    return PointsChart(tuple(items), float(base))


def chart_error(model: RiskModel, chart: PointsChart, patients: Floats | None) -> ChartError:
    """On those `patients` whom the chart can score; if they are few, on made-up ones."""
    values = np.empty((0, len(chart.items))) if patients is None else patients
    values = measured(model.predictors, values)
    values = values[np.isfinite(chart.totals(values))]
    if is_made_up := len(values) < _FEWEST_TO_TEST:
        values = _made_up(model)
    exact = logistic(
        model.equation.intercept
        + model.equation.terms(model.equation.z_scores(terms_of(model.predictors, values))).sum(1)
    )
    rough = chart.risk_of(chart.totals(values))
    gaps = np.abs(rough - exact)
    crossed = (rough >= model.threshold) != (exact >= model.threshold)
    figures = gaps.mean(), np.quantile(gaps, 0.95), gaps.max(), crossed.mean()
    return ChartError(len(values), is_made_up, *map(float, figures))


def _made_up(model: RiskModel) -> Floats:
    """Patients x predictors: numbers from the model's normal, and levels by their shares."""
    equation, owner, random = model.equation, owners(model.predictors), np.random.default_rng(0)
    z = random.multivariate_normal(equation.mean, equation.covariance, _MADE_UP, method="cholesky")
    x = equation.centre + z * equation.scale
    x = np.expm1(x, out=x, where=equation.logged).clip(equation.low, equation.high)
    values = x[:, np.searchsorted(owner, np.arange(len(model.predictors)))]
    for place, predictor in enumerate(model.predictors):
        if predictor.levels:
            shares = equation.centre[owner == place].cumsum()
            values[:, place] = (shares.searchsorted(random.random(_MADE_UP)) + 1) % (
                len(shares) + 1
            )
    return np.asarray(values)


def _scores(equation: Equation, terms: Ints, settings: Floats) -> Floats:
    """What these `terms` add to the log odds, for each row of their values."""
    values = np.tile(equation.low, (len(settings), 1))
    values[:, terms] = settings
    return np.asarray(equation.terms(equation.z_scores(values))[:, terms].sum(axis=1))


def _bands(equation: Equation, term: int, others: Floats, is_whole: bool) -> tuple[Floats, Floats]:
    """Edges and log odds. Bands are narrow where patients are many and their risk moves fast."""
    low, high = float(equation.low[term]), float(equation.high[term])
    for cells in (4, 8, 16, 32, 64):
        if is_whole:
            edges = np.arange(low, high + 2) - 0.5
            values = np.arange(low, high + 1)[:, None]
        else:
            step = round_step((high - low) / cells or 1)
            cuts = np.arange(np.floor(low / step + 1e-9) + 1, np.ceil(high / step - 1e-9)) * step
            edges = np.r_[low, cuts.round(12), high]
            values = edges[:-1, None] + np.diff(edges)[:, None] * _WITHIN_CELL
        within = _scores(equation, np.array([term]), values.reshape(-1, 1)).reshape(values.shape)
        scores = within.mean(axis=1)
        z = equation.z_scores(np.tile(edges[:, None], len(equation.low)))[:, term]
        # Real tails are longer than a normal's, so every cell counts for something.
        shares = np.diff(logistic(1.7 * z)) + 0.1 / len(scores)
        risks = logistic(scores[:, None] + others)
        weights = shares * ((risks * (1 - risks)).mean(axis=1) + 1e-3)
        weights /= weights.sum()
        if weights @ within.var(axis=1) < (POINT / 2) ** 2:
            break
    while len(scores) > 1:
        pairs = np.array([*pairwise(weights)])
        costs = np.diff(scores) ** 2 * pairs.prod(axis=1) / pairs.sum(axis=1)
        if len(scores) <= _MOST_BANDS and costs.min() > (POINT / 6) ** 2:
            break
        at = int(costs.argmin())
        scores[at], weights[at] = np.average(scores[at : at + 2], 0, pairs[at]), pairs[at].sum()
        edges, scores, weights = (np.delete(each, at + 1) for each in (edges, scores, weights))
    return edges, scores
