"""Give each patient in a table a risk from a saved model."""

import argparse
from pathlib import Path

from ..messages import printable
from . import options
from .diabetes import add_patient_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL", help="model.json from blanket diabetes"
    )
    add_patient_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..data.opening import open_table
    from ..diabetes.risk.scoring import score_table
    from ..diabetes.wording import scoring_summary
    from ..exports.diabetes_results import RISK_FILES, write_risk_results
    from ..storage.model import load_risk_model
    from ..writing.folders import check_folder

    inputs = [arguments.model, arguments.table]
    check_folder(arguments.out, "risk", RISK_FILES, inputs)
    model = load_risk_model(arguments.model)
    table = open_table(arguments.table, **options.read_input_options(arguments))
    scoring = score_table(model, table, arguments.outcome_column, arguments.positive)
    write_risk_results(scoring, arguments.out, inputs)
    print(*map(printable, [*scoring_summary(scoring), model.origin]), sep="\n")
    options.print_notices(scoring.notices)
    print(f"Wrote {', '.join(RISK_FILES)} to {arguments.out}")
