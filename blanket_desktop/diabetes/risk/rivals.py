"""What a model must beat to be worth using: one predictor, a smaller model or an existing score."""

import re

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...data.table import Table
from ...data.variable import Variable
from ...errors import BlanketError
from ...messages import quoted
from ..cohort.build import Cohort
from ..cohort.predictors import owners
from ..folds import TRAINING_ROWS, cross_validate
from ..learners import fit_logistic, logistic, z_scored
from ..performance import area_under_roc, independent_share
from .calibration import Rival
from .fitting import risk_learner

_SHORTLIST = 3


def find_rivals(cohort: Cohort, inputs: Floats, folds: Ints) -> tuple[Rival, ...]:
    """Each model is fitted by the same method, in the same folds, as the full one."""
    labels, owner = cohort.labels, owners(cohort.predictors)

    def model(kind: str, places: list[int], most_rows: int | None = None) -> Rival:
        own = np.isin(owner, places)
        numbers = np.unique(owner[own], return_inverse=True)[1]
        learner = risk_learner("logistic", independent_share(cohort.groups), numbers)
        scores = cross_validate(learner, inputs[:, own], labels, folds, most_rows=most_rows).scores
        name = ", ".join(cohort.predictors[place].label for place in places)
        return Rival(kind, name, scores, logistic(scores))

    rivals = []
    if len(cohort.predictors) > 1:
        pairs = zip(cohort.predictors, cohort.values.T, strict=True)
        rough = np.array([_rough_area(each, column, labels) for each, column in pairs])
        best = [int(p) for p in np.argsort(-rough)[:_SHORTLIST] if rough[p] > rough.max() - 0.03]
        singles = (model("single", [place], 2 * TRAINING_ROWS) for place in best)
        rivals.append(max(singles, key=lambda each: _area(labels, each.scores)))
    names, against = [each.name for each in cohort.predictors], cohort.roles.study.against
    if smaller := [names.index(name) for name in against if name in names]:
        rivals.append(model("smaller", smaller))
    scores = (name for name in against if name not in names)
    return (*rivals, *(score_rival(cohort.table, name, cohort.rows, labels) for name in scores))


def score_rival(table: Table, name: str, rows: Ints, labels: Bools) -> Rival:
    """Risks are taken as they are. Points become risks by a logistic curve on these patients."""
    variable = table[name]
    if not (variable.is_numeric or variable.ordered or len(variable.levels) == 2):
        raise BlanketError(
            f"{quoted(name)} is neither a predictor nor a score in numbers, so the model cannot be "
            "compared with it.",
            option="against",
            column=name,
        )
    scores = table.values(variable)[rows]
    known, risks = ~np.isnan(scores), np.full(len(rows), np.nan)
    values, labels = scores[known], labels[known]
    if labels.all() or not labels.any():
        return Rival("score", variable.label, scores, risks)
    top = 100 if re.search(r"%|percent|pct", variable.title, re.IGNORECASE) else 1
    if (
        not variable.levels
        and 0 <= values.min() <= values.max() <= top
        and _area(labels, values) > 0.5
    ):
        return Rival("score", variable.label, scores, scores / top)
    (z,) = z_scored(values[:, None])
    intercept, (slope,) = fit_logistic(z, labels, 0.01)
    risks[known] = logistic(intercept + slope * z[:, 0])
    return Rival("score", variable.label, -scores if slope < 0 else scores, risks)


def _area(labels: Bools, scores: Floats) -> float:
    area = area_under_roc(labels, scores)
    return area.value if area else 0.5


def _rough_area(predictor: Variable, column: Floats, labels: Bools) -> float:
    """Of the share of cases in each level, or each tenth, so that a U shape counts too."""
    if not predictor.levels:
        cuts = np.nanquantile(column, np.linspace(0.1, 0.9, 9))
        column = np.where(np.isnan(column), np.nan, np.searchsorted(cuts, column))
    codes = np.nan_to_num(column + 1).astype(np.intp)
    shares = np.bincount(codes, labels) / np.maximum(np.bincount(codes), 1)
    shares[0] = labels.mean()
    return _area(labels, shares[codes])
