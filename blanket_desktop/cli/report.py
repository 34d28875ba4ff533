"""Write a saved project as an HTML or Word report, an Excel workbook or a CSV file."""

import argparse
from pathlib import Path

from ..errors import BlanketError
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .blanket file")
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
    options.add_breakdowns(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..clustering.edit.breakdowns import choices_for, with_breakdowns
    from ..clustering.result import Clustering
    from ..exports.registry import export_for
    from ..storage.analysis import open_diabetes_analysis
    from ..storage.archive import archive_kind
    from ..storage.project import KIND, open_project

    is_clustering = archive_kind(arguments.project) == KIND
    subject = (open_project if is_clustering else open_diabetes_analysis)(arguments.project)
    export = export_for(subject, arguments.out)
    if arguments.by:
        if not isinstance(subject, Clustering) or export.name == "csv":
            raise BlanketError(
                "Only a clustering's report or workbook holds breakdowns.", option="by"
            )
        subject = with_breakdowns(subject, choices_for(subject.dataset, arguments.by))
    export.write(subject, arguments.out, arguments.include_texts)
    if export.asks_texts and not arguments.include_texts:
        print("The items' texts and keys are left out; --include-texts adds them.")
    print(f"Wrote {arguments.out}")
