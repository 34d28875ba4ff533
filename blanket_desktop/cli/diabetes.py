"""Evaluate diabetes prediction on a table of patients, and fit a risk model."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..diabetes.settings import DiabetesSettings
from ..messages import flag, printable
from . import options
from .options import SEVERAL

if TYPE_CHECKING:
    from ..diabetes.analysis import Analysis

_DESCRIPTION = {
    "setting": "where the patients were seen",
    "eligibility": "who could take part",
    "dates": "when the data was collected",
}
_STUDY = (
    *("outcome_column", "positive", "outcome_cutoff", "id_column", "subgroups", "against"),
    *("predictors", "keep", "bmi_from", "site_column", *_DESCRIPTION),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    study = add_patient_arguments(parser)
    options.add_option(study, "ignore")
    study.add_argument("--predictors", **SEVERAL, help="use only these columns to predict")
    study.add_argument("--keep", **SEVERAL, help="put back columns that were left out")
    study.add_argument("--bmi-from", nargs=2, metavar=("HEIGHT", "WEIGHT"), help="compute BMI")
    study.add_argument("--site-column", metavar="C", help="test each site on the others' model")
    options.add_settings(parser, DiabetesSettings)


def add_patient_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a row for each patient")
    options.add_output_folder(parser)
    options.add_table_options(parser)
    study = parser.add_argument_group("the study (all optional)")
    add = study.add_argument
    add("--outcome-column", metavar="C", help="the column with the diagnosis")
    add(
        "--positive", action="append", metavar="VALUE", help="its value for a case; may be repeated"
    )
    add("--outcome-cutoff", type=float, metavar="X", help="a case has X or more in that column")
    add("--id-column", metavar="C", help="the column that identifies a patient")
    add("--subgroups", **SEVERAL, help="check the model by these; default: sex, age and site")
    add("--against", **SEVERAL, help="an existing score, or a smaller model's predictors")
    for name, words in _DESCRIPTION.items():
        add(flag(name), metavar="TEXT", help=f"for the report: {words}")
    return study


def read_study(arguments: argparse.Namespace) -> dict[str, Any]:
    """Those that were given, as keyword arguments."""
    values = {name: getattr(arguments, name, None) for name in _STUDY}
    return {name: value for name, value in values.items() if value is not None}


def run(arguments: argparse.Namespace) -> None:
    from ..api.patients import evaluate_diabetes
    from ..exports.study.results import ANALYSIS_FILES, write_diabetes_results
    from ..writing.folders import check_folder

    settings = options.read_settings(arguments, DiabetesSettings)
    check_folder(arguments.out, "diabetes", ANALYSIS_FILES, [arguments.table])
    with options.progress_bar() as progress:
        progress("Reading the table", 0)
        analysis = evaluate_diabetes(
            arguments.table,
            progress=progress,
            **read_study(arguments),
            **options.read_input_options(arguments),
            **settings.values(),
        )
        progress("Writing the results", 0)
        write_diabetes_results(analysis, arguments.out, [arguments.table])
    _print_summary(analysis)
    print(f"Wrote {', '.join(ANALYSIS_FILES)} to {arguments.out}")


def _print_summary(analysis: "Analysis") -> None:
    from ..diabetes import wording
    from ..diabetes.cohort.check import check_data

    cohort, check = analysis.cohort, check_data(analysis.cohort, analysis.sample_size)
    by_site = analysis.validation.by_site
    lines = [
        f"{cohort.size_text}, {cohort.class_sizes[1]:,} with {cohort.outcome.definition}; "
        f"{len(cohort.predictors)} predictors"
        + (f"; patient ID “{cohort.roles.key}”" if cohort.roles.key else ""),
        f"Risk model: {wording.risk_summary(analysis.risk_check)}.",
        *wording.verdicts(analysis.risk_check, analysis.model.threshold),
        *([f"Leaving each site out: {wording.risk_summary(by_site)}."] if by_site else []),
        *(
            f"  {each.title:<28}{each.figure:>6}  {each.detail}"
            for each in wording.headlines(analysis)
        ),
        wording.verdict(analysis),
    ]
    print(*map(printable, lines), sep="\n")
    options.print_notices(
        [*check.queries, *check.warnings, *check.findings, *wording.approximations(analysis)]
    )
