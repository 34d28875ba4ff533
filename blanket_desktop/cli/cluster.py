"""Cluster texts, measurements or vectors into a named, scored tree."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..clustering.settings import ClusterSettings
from ..messages import printable
from ..progress import Progress
from . import options

if TYPE_CHECKING:
    from ..clustering.items.dataset import Dataset
    from ..clustering.result import Clustering

Outcome = TypeVar("Outcome")

_SHOWN_CLUSTERS = 25


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_job_arguments(parser)
    options.add_breakdowns(parser)
    parser.add_argument("--ignore-words", metavar="WORDS", help="words to leave out of the titles")
    options.add_settings(parser, ClusterSettings)


def add_job_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="INPUT", help="a table or a file of vectors")
    options.add_output_folder(parser)
    parser.add_argument(
        "--workbook",
        action=argparse.BooleanOptionalAction,
        help="write assignments.xlsx; by default, only for up to 100,000 rows",
    )
    options.add_input_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..clustering.build.run import run_clustering
    from ..clustering.edit.breakdowns import choices_for, with_breakdowns
    from ..clustering.edit.retitle import ignore_words
    from ..exports.results import write_results

    def work(dataset: "Dataset", settings: ClusterSettings, progress: Progress) -> "Clustering":
        choices = choices_for(dataset, arguments.by)
        result = run_clustering(dataset, settings, progress)
        if arguments.ignore_words:  # Running the command again gives the same, so no work is lost.
            result = replace(ignore_words(result, arguments.ignore_words), edits=(), earlier=())
        return with_breakdowns(result, choices)

    run_job(arguments, work, write_results, _print_summary)


def run_job(
    arguments: argparse.Namespace,
    work: Callable[["Dataset", ClusterSettings, Progress], Outcome],
    write: Callable[..., list[str]],
    summarise: Callable[[Outcome], None],
) -> None:
    """The steps of `cluster` and `compare`; a folder that cannot be used fails before the work."""
    from ..clustering.items.load import load_dataset
    from ..exports.results import check_results_folder

    settings = options.read_settings(arguments, ClusterSettings)
    given = arguments.input, arguments.names, arguments.groups, arguments.word_vectors
    inputs = [Path(path) for path in given if path]
    check_results_folder(arguments.out, inputs)
    with options.progress_bar() as progress:
        dataset = load_dataset(
            arguments.input, progress=progress, **options.read_input_options(arguments)
        )
        outcome = work(dataset, settings, progress)
        written = write(
            outcome, arguments.out, inputs=inputs, workbook=arguments.workbook, progress=progress
        )
    summarise(outcome)
    print(f"Wrote {', '.join(written)} to {arguments.out}")


def _print_summary(result: "Clustering") -> None:
    from ..clustering.describe.findings import chosen_breakdowns
    from ..clustering.describe.names import theme_count
    from ..clustering.describe.quality import describe_stability, verdict
    from ..clustering.tree import ROOT
    from ..findings.sentences import sentences
    from ..findings.tables import breakdown_title

    tree, scores = result.tree, result.scores
    top, themes = tree.children(ROOT), theme_count(result.dataset, tree)
    print(
        f"{tree.sizes[ROOT]:,} items in {max(themes, 1):,} top-level clusters and "
        f"{tree.is_leaf.sum():,} leaves, by {result.method} in "
        f"{sum(result.seconds.values()):.1f} s"
    )
    if judged := verdict(result):
        print(f"{judged.headline}. {judged.advice}")
    for node in top[:_SHOWN_CLUSTERS]:
        share = result.stability.get(int(node))
        print(
            f"  {tree.paths[node]:<4} {tree.sizes[node]:>9,} ",
            *([] if share is None else [f"{describe_stability(share):<9}"]),
            printable(result.titles[node]),
        )
    if len(top) > _SHOWN_CLUSTERS:
        print(f"  and {len(top) - _SHOWN_CLUSTERS} more")
    if result.count_choice:
        print(result.count_choice.reason)
    if scores and scores.levels:
        print(f"Top-level silhouette {scores.levels[0]:.2f}")
    if scores and scores.agreement:
        print(
            f"Agreement with the groups: AMI {scores.agreement.ami:.2f},",
            f"purity {scores.agreement.purity:.0%}",
            f"of the {scores.agreement.counts.sum():,} items with a group",
        )
    for each in chosen_breakdowns(result):
        print(printable(breakdown_title(each)))
        print(*(f"  {printable(text)}" for text in sentences(each, most=5)), sep="\n")
    if result.embedding.set_aside:
        print(f"Set aside: {len(result.embedding.set_aside):,} (the note column gives each reason)")
    options.print_notices(result.notices)
