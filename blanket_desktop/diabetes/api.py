"""The diabetes analysis for Python scripts; see docs/diabetes-method.md."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..data.opening import TABLE_OPTIONS, as_texts, open_table
from ..data.roles import Choices
from ..errors import BlanketError
from ..progress import Progress, silent
from .analysis import Analysis, add_extras, analyse
from .cohort.build import build_cohort
from .cohort.roles import find_roles
from .risk.model import RiskModel
from .risk.scoring import Scoring, score_table
from .settings import DiabetesSettings


def evaluate_diabetes(
    source: Any,
    *,
    outcome_column: str | None = None,
    positive: object = None,
    id_column: str | None = None,
    ignore: Iterable[str] = (),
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
    choices = Choices(
        key=id_column,
        outcome=outcome_column,
        positive=None if positive is None else str(positive),
        ignored=as_texts(ignore),
    )
    roles = find_roles(table, choices)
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
    **options: Any,
) -> Scoring:
    """A risk for each row, and an external validation if the table has outcomes."""
    spelt = None if positive is None else str(positive)
    return score_table(model, open_table(source, **options), outcome_column, spelt)
