"""The report on a model's external validation. It shows no patient's row."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...diabetes import wording
from ...diabetes.cohort.check import summarise
from ...diabetes.cohort.predictors import measured, owners
from ...diabetes.risk.calibration import CASES_TO_VALIDATE, RiskCheck
from ...diabetes.risk.external import Tested
from ...diabetes.risk.model import RiskModel
from ...diabetes.risk.scoring import Scoring, recalibrate
from ...documents.blocks import Block, Bullets, Document, Heading, Paragraph, TextTable
from ...errors import BlanketError
from ...messages import counted
from ...storage.model import shareable
from . import sections
from .sections import led
from .tripod import checklist


def validation_document(scoring: Scoring, recalibrated: RiskModel | None = None) -> Document:
    if (tested := scoring.tested) is None:
        raise BlanketError(
            wording.overlap_verdict(scoring)
            if scoring.is_training
            else f"There is no validation to report: {scoring.table.source} needs a clear outcome "
            "for patients who have a risk."
        )
    model, check = shareable(scoring.model), tested.check
    return Document(
        f"Predicting {model.outcome.event}: external validation of a risk model",
        [
            *_summary(scoring, check),
            *sections.study(scoring.study, scoring.table.source, _outcome(scoring)),
            *_participants(scoring, model, tested),
            *_sample_size(check),
            *_methods(scoring),
            *sections.performance(check, model, "In these patients"),
            Heading("Subgroups"),
            *sections.subgroups(check, model.threshold),
            *_updating(scoring, check, recalibrated),
            *sections.effects(model),
            *sections.full_model(model),
            Heading("Limits"),
            Bullets(
                [
                    "These figures hold for patients like these. Columns are matched by name, so "
                    "the authors must confirm that each was measured as in development.",
                    "Rows without a risk or an outcome are not in the figures, and may differ.",
                    *sections.limits_of_use(model),
                ]
            ),
            *checklist(scoring.study, is_external=True, has_subgroups=bool(check.subgroups)),
        ],
    )


def _outcome(scoring: Scoring) -> str:
    text = f"It is read from “{scoring.outcome}”"
    if scoring.study.cutoff is not None:
        text += f", where {scoring.study.cutoff:g} or more is a case"
    return f"{text}. In development, a case had {scoring.model.outcome.definition}."


def _summary(scoring: Scoring, check: RiskCheck) -> Iterator[Block]:
    model = scoring.model
    yield Heading("Summary")
    yield Paragraph(
        f"An existing risk model with {counted(len(model.predictors), 'predictor')} was tested, "
        f"unchanged, on {check.size_text}, with {counted(int(check.labels.sum()), 'case')} "
        f"({check.labels.mean():.1%}). {wording.overlap_verdict(scoring)}"
    )
    yield from sections.findings(check, model.threshold)
    yield from map(Paragraph, sections.record_of(model))
    yield Paragraph(model.origin, "warning")


def _participants(scoring: Scoring, model: RiskModel, tested: Tested) -> Iterator[Block]:
    check, cases = tested.check, int(tested.check.labels.sum())
    flow = {
        "Rows in the table": len(scoring.table),
        "Without a risk: a value was refused, or all were blank": len(scoring.table)
        - scoring.scored,
        "With a risk, but no outcome": scoring.scored - len(check.labels),
        "Rows used to validate": len(check.labels),
        "Of those, with the outcome": cases,
        "Of those, without it": len(check.labels) - cases,
    }
    if check.patients < len(check.labels):
        flow["Distinct patients"] = check.patients
    yield Heading("Participants")
    yield sections.flow_table(flow)
    yield _baseline(model, tested)
    notices = (each.text for each in scoring.notices if not each.private)
    if notes := [text for text in notices if text not in model.warnings]:
        yield Bullets(notes)
    yield _beside_development(model, tested)


def _baseline(model: RiskModel, tested: Tested) -> TextTable:
    labels, rows = tested.check.labels, []
    values = measured(model.predictors, tested.values)
    for predictor, column in zip(model.predictors, values.T, strict=True):
        blanks = np.isnan(column)
        lines = [(predictor.title, wording.UNDEFINED, wording.UNDEFINED)]
        if not blanks.all():
            lines = summarise(predictor, column, column, labels).baseline()
        missing = f"{blanks.sum():,} ({blanks.mean():.1%})" if blanks.any() else "0"
        rows += [[*line, "" if place else missing] for place, line in enumerate(lines)]
    sizes = zip(model.outcome.names, ((~labels).sum(), labels.sum()), strict=True)
    classes = (f"{name}\n(n = {size:,})" for name, size in sizes)
    header = ["Median (quartiles),\nor count", *classes, "Not measured"]
    return TextTable(header, rows, title="Baseline table and missing data")


def _beside_development(model: RiskModel, tested: Tested) -> TextTable:
    """The model's file has no rows, but each term's centre is its mean in development."""
    equation, z = model.equation, model.z_scores(tested.values)
    shares = model.positives / model.rows, tested.check.labels.mean()
    rows = [["Cases", *(f"{each:.1%}" for each in shares), ""]]
    owner = owners(model.predictors)
    for term, column in enumerate(z.T):
        predictor, present = model.predictors[owner[term]], column[~np.isnan(column)]
        name, form = predictor.title + " *" * bool(equation.logged[term]), "z.4g"
        if predictor.levels:
            level = predictor.levels[term - int(owner.searchsorted(owner[term])) + 1]
            name, form = f"{predictor.label}: {level}", "z.1%"
        here = [wording.UNDEFINED] * 2
        if len(present):
            here = [
                format(equation.value_at(term, present.mean()), form),
                f"{present.mean():+z.2f}",
            ]
        rows.append([name, format(equation.typical(term), form), *here])
    table = TextTable(["Mean, or share", "In development", "Here", "Difference, in SD"], rows)
    note = "* The mean is taken on the model's log scale." * bool(equation.logged.any())
    return replace(table, title="Beside the patients that the model learnt from", note=note)


def _sample_size(check: RiskCheck) -> Iterator[Block]:
    cases = round(check.patients * float(check.labels.mean()))
    others = check.patients - cases
    verdict = "meets" if check.rarer >= CASES_TO_VALIDATE else "falls short of"
    yield Heading("Sample size")
    yield Paragraph(
        f"With {cases:,} patients with the outcome and {others:,} without, the sample {verdict} "
        f"the usual minimum of {CASES_TO_VALIDATE} of each (Collins, Ogundimu and Altman, 2016, "
        "doi:10.1002/sim.6787). The widths of the intervals show what it can tell."
    )


def _methods(scoring: Scoring) -> Iterator[Block]:
    yield Heading("Methods")
    yield led(
        "Risks.",
        "Each row's risk comes from the equation under “The full model”, with nothing refitted and "
        "the classes not rebalanced. A row with a value in another unit, or not plausible, gets no "
        "risk.",
    )
    yield led("Missing data.", sections.BLANKS)
    yield led("Other patients.", wording.overlap_verdict(scoring))
    yield from sections.measures()


def _updating(scoring: Scoring, check: RiskCheck, done: RiskModel | None) -> Iterator[Block]:
    yield Heading("Updating")
    try:
        update = (done or recalibrate(scoring)).updates[-1]
    except BlanketError as error:
        yield Paragraph(f"The model was not updated. {error}")
        return
    lead = "The model was recalibrated to these patients, which gives"
    if done is None:
        need = "is needed" if check.faults else "is not clearly needed"
        lead = f"Recalibration {need} for such patients. It gives"
    how = "intercept, with the slope kept" if update.factor == 1 else "intercept and slope"
    yield Paragraph(
        f"{lead} a new {how}: log odds = {update.shift:.4f} + {update.factor:.4f} × those of the "
        "model below. The ranking of patients stays. All figures in this report are from before "
        "that step, as it takes other patients to test the updated model."
    )
