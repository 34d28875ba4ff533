"""Risks for a table of new patients, whose outcomes may test the model."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...data.encoding import match, with_new_codes
from ...data.guess import as_category
from ...data.table import Table
from ...errors import BlanketError
from ...messages import Notice
from ..cohort.diagnostic import is_diagnostic_test
from ..cohort.outcome import level_meant
from ..cohort.study import Study
from .calibration import RiskCheck
from .external import Tested, find_outcome, overlap_with, read_outcomes, recalibrated, tested
from .inputs import completed, glucose_objection, read_risks
from .model import RiskModel, Risks
from .overlap import Overlap


@dataclass(frozen=True, eq=False)
class Scoring:
    """`others` are the columns that are not inputs.

    `validation` needs a clear `outcome`, and is None if the model learnt from some of the rows
    (`is_training`). `overlap` is None where that cannot be told.
    """

    model: RiskModel
    table: Table
    risks: Risks
    others: tuple[str, ...]
    outcome: str | None
    positive: str | None
    tested: Tested | None
    notices: tuple[Notice, ...]
    overlap: Overlap | None
    study: Study = field(default_factory=Study)

    @property
    def validation(self) -> RiskCheck | None:
        return self.tested.check if self.tested else None

    @property
    def is_training(self) -> bool:
        return self.overlap is not None and self.overlap.is_found

    @property
    def scored(self) -> int:
        return int(np.isfinite(self.risks.risk).sum())

    @property
    def flagged(self) -> int:
        return int(self.risks.flagged.sum())


def score_table(
    model: RiskModel,
    table: Table,
    outcome_column: str | None = None,
    positive: str | None = None,
    study: Study | None = None,
) -> Scoring:
    """Columns are matched by name. `outcome_column=""` ignores any outcomes.

    `study` may give a cut-off, further positive values, the ID, subgroups and existing scores.
    """
    given, table = table, completed(model, table)
    study = replace(study or Study(), positive=positive).resolved(table)
    matched = [match(table, predictor) for predictor in model.predictors]
    pairs = list(zip(model.predictors, matched, strict=True))
    if absent := [predictor.name for predictor, own in pairs if own is None]:
        raise BlanketError(
            f"{table.source} lacks columns that the model needs: {', '.join(absent)}. Its columns "
            f"are: {', '.join(table.grid.columns)}. Rename a column only if it holds the very same "
            "measurement; add an empty one for what was not measured. "
            f"{glucose_objection(model, table, matched)}".strip()
        )
    notices = list(table.grid.notices)
    for place, own in enumerate(matched):
        if own and own.kind == "number":
            # A lone glucose of 999 may be true, and a blank would clear that patient.
            fewest = 3 if is_diagnostic_test(own.label) else 1
            matched[place], more = with_new_codes(table, own, model.range_of(place), fewest)
            notices += more
    values, risks = read_risks(model, table, matched)

    texts = [*model.warnings]
    if table is not given:
        texts.append("BMI is computed from the height and the weight.")
    texts += [
        f"“{own.name}” is read as {predictor.title}. {predictor.caution}"
        for predictor, own in pairs
        if own and predictor.caution and predictor.unit
    ]
    if refused := np.flatnonzero(risks.refusals != "").tolist():
        texts.append(
            f"Rows without a risk, which are not cleared: {len(refused):,}. The first is row "
            f"{refused[0] + 1:,}; each one's note says why."
        )
    if beyond := int((risks.beyond != "").sum()):
        texts.append(f"Rows beyond the model's range, whose risk is extrapolated: {beyond:,}.")
    if pooled := int((risks.pooled != "").sum()):
        texts.append(f"Rows with a rare or unknown value of a category: {pooled:,}.")
    if partial := int(((risks.blanks != "") & (risks.refusals == "")).sum()):
        texts.append(f"Rows with blank inputs, whose risk has a range: {partial:,}.")
    notices += [Notice(text, private=False) for text in texts]

    used = {name for own in matched if own for name in (own.name, own.column)}
    others = tuple(name for name in table.variables if name not in used)
    if outcome_column is None:
        outcome_column = find_outcome(model, others)
    outcome, labels, found = table.require(outcome_column) if outcome_column else None, None, None
    if outcome:
        labels = read_outcomes(model, table, outcome, study, notices)
        first = table.texts(outcome)[labels == 1][:1]
        positive = level_meant(as_category(table, outcome), first[0]) if len(first) else None
    overlap = overlap_with(model, table, study, values, labels)
    if labels is not None and not (overlap and overlap.is_found):
        found = tested(model, table, study, values, risks.risk, labels)
    return Scoring(
        model, given, risks, others, outcome, positive, found, tuple(notices), overlap, study
    )


def recalibrate(scoring: Scoring, population: str = "") -> RiskModel:
    """The model, corrected to these patients' outcomes. `population` says who they are."""
    source = scoring.table.source
    if scoring.tested is None:
        raise BlanketError(
            f"The model learnt from patients in {source}, so they cannot recalibrate it."
            if scoring.is_training
            else f"To recalibrate, {source} needs a clear outcome for patients who have a risk."
        )
    model = recalibrated(scoring.model, scoring.tested, source, population)
    return replace(model, origins=(*model.origins, *scoring.table.origins))
