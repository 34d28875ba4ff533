"""Place new rows in the tree of a saved project."""

import argparse
from pathlib import Path

from . import options
from .cluster import add_job_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .blanket file")
    add_job_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..clustering.edit.assign import assign
    from ..clustering.items.load import load_dataset
    from ..exports.results import TABLE, write_assignment
    from ..storage.project import open_project
    from ..writing.folders import check_folder

    inputs = [arguments.project, arguments.input, arguments.names, arguments.groups]
    check_folder(arguments.out, "assign", [TABLE], inputs)
    result = open_project(arguments.project)
    with options.progress_bar() as progress:
        given = options.read_input_options(arguments)
        dataset = load_dataset(arguments.input, like=result.dataset, progress=progress, **given)
        assignment = assign(result, dataset, progress)
        written = write_assignment(
            result, assignment, arguments.out, inputs=inputs, workbook=arguments.workbook
        )
    print(assignment.summary())
    options.print_notices(dataset.notices)
    print(f"Wrote {', '.join(written)} to {arguments.out}")
