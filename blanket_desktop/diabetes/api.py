"""The diabetes analysis for Python scripts; see docs/diabetes-method.md."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ..errors import BlanketError
from ..inputs.table import Table, table_from
from ..inputs.tables import read_table
from ..progress import Progress, silent
from .analysis import Analysis, add_extras, analyse
from .cohort import build_cohort
from .risk import RiskModel
from .roles import choose_roles
from .scoring import Scoring, score_table
from .settings import DiabetesSettings

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | Table | pd.DataFrame"


def evaluate_diabetes(
    source: Source,
    *,
    outcome_column: str | None = None,
    positive: object = None,
    id_column: str | None = None,
    ignore: Iterable[str] = (),
    categories: Iterable[str] = (),
    numbers: Iterable[str] = (),
    zero_is_blank: Iterable[str] = (),
    fold_of_row: Sequence[int] | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Analysis:
    """Evaluate the paper's pipeline under both protocols, and fit and test a risk model.

    `settings` are the fields of `DiabetesSettings`. `fold_of_row` gives each of the table's rows
    a fold, to match another program's.
    """
    chosen, table = DiabetesSettings.from_values(settings), _as_table(source)
    roles = choose_roles(
        table,
        outcome_column=outcome_column,
        positive=None if positive is None else str(positive),
        id_column=id_column,
        ignore=ignore,
        categories=categories,
        numbers=numbers,
        zero_is_blank=zero_is_blank,
    )
    cohort, folds = build_cohort(table, roles), None
    if fold_of_row is not None:
        given = np.asarray(fold_of_row)
        if given.shape != (len(table),) or len(np.unique(given[cohort.rows])) < 2:
            raise BlanketError("fold_of_row needs a fold for each row, and at least two folds.")
        folds = np.unique(given[cohort.rows], return_inverse=True)[1]
    return add_extras(analyse(cohort, chosen, progress, folds), progress)


def score_patients(
    model: RiskModel, source: Source, *, outcome_column: str | None = None, positive: object = None
) -> Scoring:
    """A risk for each row, and an external validation if the table has outcomes."""
    spelt = None if positive is None else str(positive)
    return score_table(model, _as_table(source), outcome_column, spelt)


def _as_table(source: Source) -> Table:
    if isinstance(source, str | os.PathLike):
        return read_table(os.fspath(source))
    return table_from(source)
