"""Write a saved project as an HTML report, an Excel workbook or a CSV file."""

import argparse
from pathlib import Path

from ..errors import BlanketError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .blanket file")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="ends in .html, .xlsx or .csv"
    )
    parser.add_argument(
        "--include-texts",
        action="store_true",
        help="put the items' texts and keys, which may be patient data, in the HTML report",
    )


def run(arguments: argparse.Namespace) -> None:
    from ..storage.archive import archive_kind
    from ..storage.project import KIND

    project, out = arguments.project, arguments.out
    is_page = out.suffix.lower() in (".html", ".htm")
    if not is_page and out.suffix.lower() not in (".xlsx", ".csv"):
        raise BlanketError(
            f"End the name “{out.name}” in .html, .xlsx or .csv. For a PDF, export from the "
            "window, or print the HTML report from a browser."
        )
    if archive_kind(project) == KIND:
        _write_clustering(project, out, is_page, arguments.include_texts)
    else:
        _write_diabetes(project, out, is_page)
    print(f"Wrote {out}")


def _write_clustering(project: Path, out: Path, is_page: bool, include_texts: bool) -> None:
    from ..exports.report import write_report
    from ..exports.tables import export_table
    from ..storage.project import open_project

    result = open_project(project)
    if not is_page:
        export_table(result, out)
        return
    write_report(result, out, include_texts)
    if not include_texts:
        print("The items' texts and keys are left out; --include-texts adds them.")


def _write_diabetes(project: Path, out: Path, is_page: bool) -> None:
    from ..exports.diabetes_report import diabetes_report_html
    from ..exports.diabetes_results import write_patients
    from ..storage.analysis import open_diabetes_analysis
    from ..writing.files import write_bytes

    analysis = open_diabetes_analysis(project)
    if is_page:
        write_bytes(out, diabetes_report_html(analysis).encode(), analysis.cohort.table.origins)
    else:
        write_patients(analysis, out)
