"""Learning the risk equation. Cross-validation repeats all of it within each fold."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...numerics.rows import sample_rows
from ..cohort.pooling import FEWEST_PATIENTS, likely_range
from ..folds import Learner
from ..learners import fit_logistic, logit
from .blanks import expected_rows, fit_normal
from .equation import Equation, Spline, cubes_of, logs, restricted
from .penalised import FREE, fit_penalised, support

_SKEWED = 1.0
_SUPPORTED = 2.0
"""The log of the Bayes factor that a curve needs over a straight line."""
_MOST_SPLINES = 12
_SAMPLE = 5_000
_RESAMPLES = 200


@dataclass(frozen=True, eq=False)
class _Bend:
    """A spline's columns for fitting, which are [1, z, cubes] @ `recipe`.

    They hold no straight trend, and their squared weights sum to the curve's roughness.
    """

    term: int
    knots: Floats
    recipe: Floats
    columns: Floats


def fit_equation(
    values: Floats,
    labels: Bools,
    kind: str,
    independent: float = 1.0,
    owners: Ints | None = None,
    is_final: bool = True,
) -> Equation:
    """`values` are encoded columns with NaN for whatever was not measured.

    `independent` is distinct patients per row: repeats must not pass for more evidence. `owners`
    numbers each column's predictor.
    """
    values = np.asfortranarray(np.where(np.isnan(values).all(axis=0), 0, values))
    low, high = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
    is_two_valued = ~((values > low) & (values < high)).any(axis=0)
    logged = (low >= 0) & ~is_two_valued
    some = sample_rows(values, 4 * _SAMPLE, 0)[:, logged]
    skew = _skewness(some)
    logged[logged] = (skew > _SKEWED) & (np.abs(_skewness(np.log1p(some))) < skew)
    transformed = logs(values, logged)
    centre = np.nanmean(transformed, axis=0)
    scale = np.nanstd(transformed, axis=0)
    scale[(high == low) | (scale == 0)] = 1
    z = (transformed - centre) / scale
    rank = round(FEWEST_PATIENTS / independent)
    low, high = np.array([likely_range(column, rank) for column in values.T]).T
    nothing = np.zeros(len(low))
    flat = Equation(low, high, logged, centre, scale, 0.0, nothing, nothing, *fit_normal(z))
    filled = expected_rows(z, flat.mean, flat.covariance)[0]
    if kind == "logistic":
        owners = np.arange(len(low)) if owners is None else owners
        return _regression(flat, z, filled, labels, is_two_valued, owners, independent)
    found = _bayes(flat, z, filled, labels, is_two_valued)
    if not is_final:
        return found
    # Naive Bayes has no formula for its uncertainty, so its patients are resampled.
    size = min(round(len(z) * independent), _SAMPLE)
    fits = [
        _bayes(flat, z[rows], filled[rows], labels[rows], is_two_valued)
        for rows in np.random.default_rng(0).integers(len(z), size=(_RESAMPLES, size))
    ]
    spread = np.cov(
        [np.r_[each.intercept, each.linear, each.quadratic] for each in fits], rowvar=False
    )
    count = len(found.coefficients)
    return replace(found, uncertainty=spread[:count, :count] * size / (len(z) * independent))


def risk_learner(kind: str, independent: float, owners: Ints | None = None) -> Learner:
    """The deployed method, for cross-validation."""

    def learn(training: Floats, labels: Bools, asked: Floats) -> Floats:
        equation = fit_equation(training, labels, kind, independent, owners, is_final=False)
        return logit(equation.risks(asked)[0])

    return learn


def _skewness(values: Floats) -> Floats:
    count = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    gaps = np.nan_to_num(values - np.nansum(values, axis=0) / count)
    squares = gaps * gaps
    return np.asarray(
        (squares * gaps).sum(axis=0) * count**0.5 / (squares.sum(axis=0) ** 1.5 + 1e-300)
    )


def _regression(
    flat: Equation,
    z: Floats,
    filled: Floats,
    labels: Bools,
    is_two_valued: Bools,
    owners: Ints,
    independent: float,
) -> Equation:
    """Straight lines first, then again with the splines that the patients support."""
    # On z-scores, a rare level could have a far larger effect than a common one, unpenalised.
    spans = np.nanmax(z, axis=0) - np.nanmin(z, axis=0)
    units = np.r_[1, np.where(is_two_valued, 2 / np.maximum(spans, 2), 1)]
    design = np.asfortranarray(np.column_stack([np.ones(len(z)), filled]) * units)
    families, straight = np.r_[FREE, owners], int(owners.max()) + 1
    fit = fit_penalised(design, labels, families, straight, independent)

    supported: list[tuple[float, float, _Bend]] = []
    rarer = min(labels.sum(), (~labels).sum()) * independent
    for term in np.flatnonzero(~is_two_valued):
        if bend := _bend(int(term), z[:, term], rarer, independent):
            gain, penalty = support(bend.columns, design, labels, fit, independent)
            supported += [(gain, penalty, bend)] * (gain > _SUPPORTED)
            supported = sorted(supported, key=lambda each: -each[0])[:_MOST_SPLINES]
    supported.sort(key=lambda each: each[2].term)
    bends = [bend for _, _, bend in supported]
    if bends:
        sizes = [bend.columns.shape[1] for bend in bends]
        design = np.asfortranarray(np.hstack([design, *(bend.columns for bend in bends)]))
        families = np.r_[families, np.repeat(straight + np.arange(len(bends)), sizes)]
        start = (
            np.r_[fit.weights, np.zeros(sum(sizes))],
            np.r_[fit.penalties, np.repeat([penalty for _, penalty, _ in supported], sizes)],
        )
        fit = fit_penalised(design, labels, families, straight, independent, start)

    # From the columns that were fitted to the equation's own.
    recipe = np.zeros((len(units) + sum(len(bend.knots) for bend in bends), len(families)))
    recipe[: len(units), : len(units)] = np.diag(units)
    places = len(units) + np.cumsum([len(bend.knots) for bend in bends], dtype=np.intp)
    for family, (bend, end) in enumerate(zip(bends, places, strict=True), straight):
        rows = np.r_[0, 1 + bend.term, end - len(bend.knots) : end]
        recipe[np.ix_(rows, np.flatnonzero(families == family))] = bend.recipe
    weights, splines = recipe @ fit.weights, []
    for bend, end in zip(bends, places, strict=True):
        cubic, trend = weights[end - len(bend.knots) : end], float(fit.weights[1 + bend.term])
        below, above = (
            float(
                weights[1 + bend.term]
                + 3 * np.maximum(edge[bend.term] - bend.knots, 0) ** 2 @ cubic
            )
            for edge in flat.edges
        )
        # Of the curve's tangent and its overall trend, the one that gives the higher risk goes on.
        splines.append(Spline(bend.term, bend.knots, cubic, (min(below, trend), max(above, trend))))
    return replace(
        flat,
        intercept=float(weights[0]),
        linear=weights[1 : len(units)],
        splines=tuple(splines),
        uncertainty=recipe @ fit.covariance @ recipe.T,
    )


def _bend(term: int, z: Floats, rarer: float, independent: float) -> _Bend | None:
    """None where there are too few patients, or too few different values, to place knots."""
    is_present = ~np.isnan(z)
    some = sample_rows(z[is_present], _SAMPLE, 0)
    if rarer < 30 or is_present.sum() * independent < 100:
        return None
    shares = np.linspace(0.05, 0.95, 5) if rarer < 300 else np.linspace(0.025, 0.975, 7)
    knots = np.unique(np.quantile(some, shares).round(1))
    if len(knots) < 3:
        return None
    natural = restricted(knots)
    grid = np.linspace(knots[0], knots[-1], 200)
    curvature = 6 * np.maximum(grid[:, None] - knots, 0) @ natural
    roughness = curvature.T @ curvature * (grid[1] - grid[0])
    smooth = natural @ np.linalg.inv(np.linalg.cholesky(roughness)).T
    line = np.column_stack([np.ones(len(some)), some])
    trend = np.linalg.lstsq(line, cubes_of(some, knots) @ smooth)[0]
    columns = cubes_of(z, knots) @ smooth - trend[0] - z[:, None] * trend[1]
    columns[~is_present] = 0
    return _Bend(term, knots, np.vstack([-trend, smooth]), columns)


def _bayes(
    flat: Equation, z: Floats, filled: Floats, labels: Bools, is_two_valued: Bools
) -> Equation:
    linear, quadratic = _bayes_terms(z, labels, is_two_valued)
    raw = replace(flat, linear=linear, quadratic=quadratic)
    intercept, (platt,) = fit_logistic(raw.terms(filled).sum(axis=1)[:, None], labels)
    return raw.rescaled(intercept, float(platt))


def _bayes_terms(z: Floats, labels: Bools, is_two_valued: Bools) -> tuple[Floats, Floats]:
    """Naive Bayes's log likelihood ratio: Gaussian, or Bernoulli for a two-valued column."""
    low, high = np.nan_to_num([np.fmin.reduce(z), np.fmax.reduce(z)])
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
