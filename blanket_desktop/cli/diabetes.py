"""Evaluate diabetes prediction on a table of patients, and fit a risk model."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..diabetes.settings import DiabetesSettings
from ..messages import printable
from . import options

if TYPE_CHECKING:
    from ..diabetes.analysis import Analysis


def add_arguments(parser: argparse.ArgumentParser) -> None:
    columns = add_patient_arguments(parser)
    columns.add_argument("--id-column", metavar="C", help="the column that identifies a patient")
    options.add_option(columns, "ignore")
    options.add_settings(parser, DiabetesSettings)


def add_patient_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a row for each patient")
    options.add_output_folder(parser)
    options.add_table_options(parser)
    columns = parser.add_argument_group("columns (only if they are not recognised)")
    columns.add_argument("--outcome-column", metavar="C", help="the column with the diagnosis")
    columns.add_argument("--positive", metavar="VALUE", help="its value for a patient who has it")
    return columns


def run(arguments: argparse.Namespace) -> None:
    from ..diabetes.api import evaluate_diabetes
    from ..exports.diabetes_results import ANALYSIS_FILES, write_diabetes_results
    from ..writing.folders import check_folder

    settings = options.read_settings(arguments, DiabetesSettings)
    check_folder(arguments.out, "diabetes", ANALYSIS_FILES, [arguments.table])
    roles = ("outcome_column", "positive", "id_column")
    with options.progress_bar() as progress:
        progress("Reading the table", 0)
        analysis = evaluate_diabetes(
            arguments.table,
            progress=progress,
            **{name: getattr(arguments, name) for name in roles},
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

    cohort, check = analysis.cohort, check_data(analysis.cohort)
    lines = [
        f"{len(cohort):,} patients, {cohort.class_sizes[1]:,} with {cohort.outcome.column} = "
        f"{cohort.outcome.values[1]}; {len(cohort.predictors)} predictors"
        + (f"; patient ID “{cohort.roles.key}”" if cohort.roles.key else ""),
        *(
            f"  {each.title:<28}{each.figure:>6}  {each.detail}"
            for each in wording.headlines(analysis)
        ),
        wording.verdict(analysis),
        f"Risk model: {wording.risk_summary(analysis.risk_check)}.",
        wording.at_threshold(analysis.results["risk_model"], analysis.model.threshold),
    ]
    print(*map(printable, lines), sep="\n")
    options.print_notices(
        [*check.queries, *check.warnings, *check.findings, *wording.approximations(analysis)]
    )
