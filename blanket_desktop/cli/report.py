"""Write a saved project as an HTML or Word report, an Excel workbook or a CSV file."""

import argparse
from pathlib import Path

from ..errors import BlanketError
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "project", type=Path, metavar="PROJECT", help="a .blanket file, or a model.json"
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="its ending, such as .html, .docx, .xlsx or .csv, chooses the format",
    )
    parser.add_argument(
        "--include-texts",
        action="store_true",
        help="put the items' texts and keys, which may be patient data, in the report",
    )
    parser.add_argument("--book", metavar="NAME", help="report on this codebook of the project")
    options.add_breakdowns(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..api.codes import code
    from ..clustering.edit.breakdowns import choices_for, with_breakdowns
    from ..clustering.result import Clustering
    from ..exports.registry import export_for
    from ..storage.analysis import open_diabetes_analysis
    from ..storage.archive import archive_kind
    from ..storage.model import load_risk_model
    from ..storage.project import CODING, KIND, open_coding, open_project

    is_model = arguments.project.suffix.lower() == ".json"
    kind = None if is_model else archive_kind(arguments.project)
    is_coding = kind == CODING or arguments.book is not None
    subject: object
    if is_coding:
        subject = code(open_coding(arguments.project), book=arguments.book or 0, by=arguments.by)
    elif is_model:
        subject = load_risk_model(arguments.project)
    else:
        subject = (open_project if kind == KIND else open_diabetes_analysis)(arguments.project)
    export = export_for(subject, arguments.out)
    if arguments.by and (not is_coding or export.name == "csv"):
        if not isinstance(subject, Clustering) or export.name == "csv":
            raise BlanketError(
                "Only a report or workbook of clusters or codes holds breakdowns.", option="by"
            )
        subject = with_breakdowns(subject, choices_for(subject.dataset, arguments.by))
    export.write(subject, arguments.out, arguments.include_texts)
    if export.asks_texts and not arguments.include_texts:
        print("The items' texts and keys are left out; --include-texts adds them.")
    print(f"Wrote {arguments.out}")
