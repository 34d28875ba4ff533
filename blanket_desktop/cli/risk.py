"""Give each patient in a table a risk from a saved model."""

import argparse
from pathlib import Path

from ..messages import printable, with_flag
from . import options
from .diabetes import add_patient_arguments, read_study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL", help="model.json from blanket diabetes"
    )
    study = add_patient_arguments(parser)
    study.add_argument(
        "--recalibrate",
        action="store_true",
        help="also write a model.json and a calculator that suit these patients",
    )
    study.add_argument(
        "--population", default="", metavar="TEXT", help="who they are, for that file"
    )


def run(arguments: argparse.Namespace) -> None:
    from ..api.patients import score_patients
    from ..diabetes.risk.scoring import recalibrate
    from ..diabetes.wording import scoring_summary, update_summary
    from ..exports.study.results import risk_files, write_risk_results
    from ..storage.model import load_risk_model
    from ..writing.folders import check_folder

    inputs = [arguments.model, arguments.table]
    names = risk_files(arguments.recalibrate, arguments.recalibrate)
    check_folder(arguments.out, "risk", names, inputs)
    model = load_risk_model(arguments.model)
    scoring = score_patients(
        model, arguments.table, **read_study(arguments), **options.read_input_options(arguments)
    )
    updated = recalibrate(scoring, arguments.population) if arguments.recalibrate else None
    write_risk_results(scoring, arguments.out, inputs, updated)
    names = risk_files(scoring.validation is not None, arguments.recalibrate)
    lines = [*scoring_summary(scoring), model.origin]
    if updated:
        lines.append(update_summary(updated))
    elif scoring.validation and scoring.validation.faults:
        lines.append(
            with_flag("Recalibrate it before it is used for such patients.", "recalibrate")
        )
    print(*map(printable, lines), sep="\n")
    options.print_notices(each for each in scoring.notices if each.text not in model.warnings)
    print(f"Wrote {', '.join(names)} to {arguments.out}")
