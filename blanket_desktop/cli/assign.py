"""Place new rows in the tree of a saved project, and give them its codes."""

import argparse
from pathlib import Path

from ..errors import BlanketError
from ..messages import printable
from . import options
from .cluster import add_job_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .blanket file")
    add_job_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..clustering.edit.assign import assign
    from ..clustering.items.load import load_dataset
    from ..coding.apply import apply_codebooks
    from ..exports.results import TABLE, write_assignment
    from ..storage.project import open_coding
    from ..writing.folders import check_folder

    inputs = [arguments.project, arguments.input, arguments.names, arguments.groups]
    check_folder(arguments.out, "assign", [TABLE], inputs)
    project = open_coding(arguments.project)
    has_codes = any(book.codes for book in project.codebooks)
    if not (project.clustering or has_codes):
        raise BlanketError(f"“{arguments.project}” has neither clusters nor codes to give.")
    with options.progress_bar() as progress:
        given = options.read_input_options(arguments)
        dataset = load_dataset(arguments.input, like=project.dataset, progress=progress, **given)
        assignment = assign(project.clustering, dataset, progress) if project.clustering else None
        applied = apply_codebooks(project, dataset, progress) if has_codes else []
        written = write_assignment(
            *(project, dataset, assignment, applied, arguments.out),
            inputs=inputs,
            workbook=arguments.workbook,
        )
    if assignment:
        print(assignment.summary())
    for each in applied:
        print(printable(each.summary()))
    options.print_notices(dataset.notices)
    print(f"Wrote {', '.join(written)} to {arguments.out}")
