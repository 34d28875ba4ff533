"""Testing a model on other patients' outcomes, and recalibrating it to them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints, Strings
from ...data.guess import as_category
from ...data.table import Table
from ...errors import BlanketError
from ...messages import Notice, listed, quoted
from ...numerics.intervals import Estimate
from ...spelling.answers import meaning
from ...spelling.names import name_key
from ..cohort.build import patient_ids
from ..cohort.measures import measure_named
from ..cohort.outcome import above_cutoff, guess_positive, level_meant, names_an_outcome, polarity
from ..cohort.patients import patient_groups
from ..cohort.roles import find_key
from ..cohort.study import Study, StudyRoles
from ..cohort.subgroups import groupings
from ..performance import independent_share
from .calibration import FEWEST_CASES, RiskCheck
from .model import RiskModel, Update
from .overlap import Fingerprint, Overlap, fingerprint, has_same_means, overlap
from .rivals import score_rival

_CASES_FOR_A_SLOPE = 50


@dataclass(frozen=True, eq=False)
class Tested:
    """The rows of a table that validate a model. `known` would mark them as learnt from."""

    check: RiskCheck
    values: Floats
    known: Fingerprint | None


def find_outcome(model: RiskModel, others: Sequence[str]) -> str | None:
    same = [column for column in others if name_key(column) == name_key(model.outcome.column)]
    named = same or [column for column in others if names_an_outcome(column)]
    return named[0] if len(named) == 1 else None


def read_outcomes(
    model: RiskModel, table: Table, column: str, study: Study, notices: list[Notice]
) -> Ints:
    """For each row 1, 0, or -1 where the outcome is blank or cannot be understood."""

    def unclear(text: str, option: str) -> Ints:
        text = f"No validation: the outcome {quoted(column)} {text}"
        notices.append(Notice(text, option, column, private=False))
        return np.full(len(table), -1)

    outcome = model.outcome
    if study.cutoff is not None:
        return above_cutoff(table, column, study.cutoff)
    if outcome.cutoff is not None and table[column].kind == "number" and study.positive is None:
        values, measure = table.values(table[column]), measure_named(outcome.column)
        if measure is measure_named(column) and not np.isin(values, (0, 1)).all():
            if measure and not np.isnan(values).all():
                typical = float(np.nanmedian(values))
                if measure.unit("", typical) != measure.unit("", outcome.cutoff):
                    return unclear("is in another unit. Give its cut-off.", "outcome_cutoff")
            return above_cutoff(table, column, outcome.cutoff)
    variable = as_category(table, column)
    levels = variable.levels
    sides = outcome.merged or tuple((value,) for value in outcome.values)
    negative, positive = ({meaning(value) for value in side} for side in sides)
    meanings: list[bool | None]
    if study.positive is not None:
        said = study.positive, *study.also_positive
        if None in (meant := [level_meant(variable, each) for each in said]):
            raise BlanketError(
                f"{quoted(column)} in {table.source} has the values {listed(levels)}, and not "
                f"{quoted(said[meant.index(None)])}."
            )
        is_clear = len(levels) - len(set(meant)) <= len(negative)
        meanings = [level in meant or (False if is_clear else None) for level in levels]
    elif set(map(meaning, levels)) <= negative | positive and (
        not outcome.merged or name_key(column) == name_key(outcome.column)
    ):
        meanings = [meaning(level) in positive for level in levels]
    else:
        # The model's positive class may be the healthy one, if its maker chose so.
        is_reversed = not outcome.merged and (
            polarity(outcome.values[1]) is False or polarity(outcome.values[0]) is True
        )
        sure = guess_positive(levels)
        signs = [level == sure if sure else polarity(level) for level in levels]
        meanings = [None if each is None else each != is_reversed for each in signs]
    if None in meanings:
        return unclear(
            f"has {len(levels):,} values. It needs two, and the positive one named.", "positive"
        )
    codes = np.nan_to_num(table.values(variable), nan=-1).astype(np.intp)
    return np.array([*meanings, -1], dtype=np.intp)[codes]


def overlap_with(
    model: RiskModel, table: Table, study: Study, values: Floats, labels: Ints | None
) -> Overlap | None:
    """How many of these rows the model learnt from. None if that cannot be told."""
    z, ids = model.z_scores(values), _ids(table, study)
    for rows in [values] if labels is None else [values, values[labels >= 0]]:
        if model.learnt_from(rows):
            return Overlap(Estimate(*[len(rows) / len(z)] * 3), True)
    found = list(filter(None, (overlap(known, z, ids) for known in model.fingerprints)))
    if not any(each.is_found for each in found) and has_same_means(model.equation, z, model.rows):
        return Overlap(Estimate(min(model.rows / len(z), 1.0), 0.5, 1.0), True)
    if len(found) < 2:
        return next(iter(found), None)
    sure = [each.share for each in found if each.is_found]
    share = np.minimum(np.sum(sure or [max(each.share for each in found)], axis=0), 1)
    return Overlap(Estimate(*share.tolist()), bool(sure))


def tested(
    model: RiskModel, table: Table, study: Study, values: Floats, risks: Floats, labels: Ints
) -> Tested | None:
    rows = np.flatnonzero((labels >= 0) & np.isfinite(risks))
    if not len(rows):
        return None
    is_case, ids = labels[rows] == 1, _ids(table, study)
    roles = StudyRoles(key=find_key(table, study))
    groups = patient_groups(values[rows], is_case, patient_ids(table, roles, rows))
    check = RiskCheck(
        is_case,
        risks[rows],
        independent_share(groups),
        groupings(table, study.subgroups, rows, groups),
        tuple(score_rival(table, name, rows, is_case) for name in study.against),
    )
    known = fingerprint(model.z_scores(values[rows]), groups, None if ids is None else ids[rows])
    return Tested(check, values[rows], known)


def recalibrated(model: RiskModel, found: Tested, source: str, population: str) -> RiskModel:
    """The slope changes too if there are cases enough to tell it, or it is clearly not 1."""
    check, slope = found.check, found.check.slope
    if check.rarer < FEWEST_CASES or not (check.intercept and check.line and slope):
        raise BlanketError(
            f"To recalibrate, {source} needs at least {FEWEST_CASES} patients with each outcome, "
            "whose risks overlap."
        )
    if slope.low <= 0:
        raise BlanketError(
            f"In {source}, higher risks do not clearly go with more cases, so recalibrating "
            "cannot mend the model. Check the outcome's positive value, or develop a new model."
        )
    (shift, factor), covariance = check.line
    if check.rarer < _CASES_FOR_A_SLOPE and slope.low <= 1 <= slope.high:
        shift, factor = check.intercept.value, 1.0
        covariance = np.diag([1 / (check.risks @ (1 - check.risks) * check.independent), 0])
    # A mean over blanks does not move quite as the log odds do, so the rest is made up.
    terms, old = model.terms(found.values), model.equation
    for _ in range(3):
        risks = old.rescaled(shift, factor).risks(terms)[0]
        shift += float((check.labels - risks).sum() / (risks @ (1 - risks)))
    equation = old.rescaled(float(shift), float(factor))
    if equation.uncertainty is not None:
        moves = np.column_stack([np.eye(len(old.coefficients))[0], old.coefficients])
        equation = replace(
            equation, uncertainty=equation.uncertainty + moves @ covariance @ moves.T
        )
    update = Update(
        population.strip(" .") or f"those in {source}",
        check.patients,
        int(check.labels.sum()),
        float(shift),
        float(factor),
        check.auc and check.auc.value,
    )
    fingerprints = (*model.fingerprints, *filter(None, [found.known]))
    return replace(
        model, equation=equation, updates=(*model.updates, update), fingerprints=fingerprints
    )


def _ids(table: Table, study: Study) -> Strings | None:
    key = find_key(table, study)
    return table.texts(key) if key else None
