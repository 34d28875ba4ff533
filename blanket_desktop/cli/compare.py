"""Run every algorithm on the same data, rank them, and keep the best result."""

import argparse
from typing import TYPE_CHECKING

from ..clustering.settings import ClusterSettings
from . import options
from .cluster import add_job_arguments, run_job

if TYPE_CHECKING:
    from ..clustering.build.compare import Comparison


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_job_arguments(parser)
    options.add_settings(parser, ClusterSettings, without=("algorithm", "linkage"))


def run(arguments: argparse.Namespace) -> None:
    from ..clustering.build.compare import compare_algorithms
    from ..exports.comparison import write_comparison

    run_job(arguments, compare_algorithms, write_comparison, _print_ranking)


def _print_ranking(comparison: "Comparison") -> None:
    columns = [[name, *map(_shown, values)] for name, values in comparison.table().items()]
    widths = [max(map(len, column)) for column in columns]
    for name, *figures in zip(*columns, strict=True):
        print(name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), sep="  ")
    print(comparison.recommendation)
    options.print_notices([*comparison.best.notices, *comparison.notices])


def _shown(value: str | float | None) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return "-" if value is None else str(value)
