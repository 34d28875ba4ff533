"""The one-call forms of `blanket diabetes` and `risk`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from ..data.opening import TABLE_OPTIONS, as_texts, open_table
from ..diabetes.analysis import Analysis, add_extras, analyse
from ..diabetes.cohort.build import build_cohort
from ..diabetes.cohort.roles import find_roles
from ..diabetes.cohort.study import Study
from ..diabetes.risk.model import RiskModel
from ..diabetes.risk.scoring import Scoring, score_table
from ..diabetes.settings import DiabetesSettings
from ..errors import BlanketError
from ..progress import Progress, silent


def evaluate_diabetes(
    source: Any,
    *,
    outcome_column: str | None = None,
    positive: object = None,
    id_column: str | None = None,
    ignore: Iterable[str] = (),
    outcome_cutoff: float | None = None,
    predictors: Iterable[str] | None = None,
    keep: Iterable[str] = (),
    bmi_from: tuple[str, str] | None = None,
    subgroups: Iterable[str] | None = None,
    against: Iterable[str] = (),
    site_column: str | None = None,
    setting: str = "",
    eligibility: str = "",
    dates: str = "",
    fold_of_row: Sequence[int] | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Analysis:
    """Evaluate the paper's pipeline under both protocols, and fit and test a risk model.

    `source` is a path or a DataFrame. `options` are `TABLE_OPTIONS` and the fields of
    `DiabetesSettings`. `fold_of_row` gives each of the table's rows a fold, to match another
    program's.
    """
    reading = {name: options.pop(name) for name in TABLE_OPTIONS if name in options}
    chosen, table = DiabetesSettings.from_values(options), open_table(source, **reading)
    if bmi_from is not None and len(as_texts(bmi_from)) != 2:
        raise BlanketError("Name two columns, the height and the weight.", option="bmi_from")
    study = replace(
        _study(positive, outcome_cutoff, id_column, subgroups, against),
        outcome=outcome_column,
        inputs=None if predictors is None else as_texts(predictors),
        added=as_texts(keep),
        ignored=as_texts(ignore),
        bmi_from=bmi_from,
        site=site_column,
        setting=setting,
        eligibility=eligibility,
        dates=dates,
    )
    roles = find_roles(table, study)
    cohort, folds = build_cohort(table, roles), None
    if fold_of_row is not None:
        given = np.asarray(fold_of_row)
        if given.shape != (len(table),) or len(np.unique(given[cohort.rows])) < 2:
            raise BlanketError("fold_of_row needs a fold for each row, and at least two folds.")
        folds = np.unique(given[cohort.rows], return_inverse=True)[1]
    return add_extras(analyse(cohort, chosen, progress, folds), progress)


def score_patients(
    model: RiskModel,
    source: Any,
    *,
    outcome_column: str | None = None,
    positive: object = None,
    outcome_cutoff: float | None = None,
    id_column: str | None = None,
    subgroups: Iterable[str] | None = None,
    against: Iterable[str] = (),
    setting: str = "",
    eligibility: str = "",
    dates: str = "",
    **options: Any,
) -> Scoring:
    """A risk for each row, and an external validation if the table has outcomes."""
    study = _study(positive, outcome_cutoff, id_column, subgroups, against)
    study = replace(study, setting=setting, eligibility=eligibility, dates=dates)
    return score_table(model, open_table(source, **options), outcome_column, study.positive, study)


def _study(
    positive: object,
    cutoff: float | None,
    key: str | None,
    subgroups: Iterable[str] | None,
    against: Iterable[str],
) -> Study:
    positives = () if positive is None else as_texts(positive)
    if cutoff is not None and (positives or not isinstance(cutoff, Real)):
        raise BlanketError(
            "A cut-off is a number, and takes the place of a positive value.",
            option="outcome_cutoff",
        )
    return Study(
        key=key,
        positive=next(iter(positives), None),
        also_positive=positives[1:],
        cutoff=None if cutoff is None else float(cutoff),
        subgroups=None if subgroups is None else as_texts(subgroups),
        against=as_texts(against),
    )
