"""Code a table's rows from some that are coded, or from a codebook, with a known error rate."""

import argparse
from pathlib import Path

from ..clustering.settings import FOR_CODING, ClusterSettings
from ..errors import BlanketError
from ..messages import counted, percent, printable
from . import options

_SHOWN_CODES = 25


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="INPUT", help="a table, or a .blanket project")
    options.add_output_folder(parser)
    add("--code-column", metavar="C", help="the column in which some rows have their codes")
    add("--codebook", type=Path, metavar="FILE", help="a table of codes, with any descriptions")
    add("--codes", nargs="+", action="extend", metavar="NAME", help="the codes, typed here")
    add("--book", metavar="NAME", help="which of a project's codebooks; by default the first")
    flag = argparse.BooleanOptionalAction
    add("--several", action=flag, help="allow several codes in a row; by default, if a cell has")
    add("--accuracy", type=float, default=0.9, metavar="X", help="count the rows that reach it")
    add("--next", type=int, default=50, metavar="N", help="how many rows next.csv lists")
    add("--workbook", action=flag, help="write codes.xlsx; by default, for up to 100,000 rows")
    options.add_breakdowns(parser)
    options.add_input_options(parser)
    options.add_settings(parser, ClusterSettings, ClusterSettings.declared().keys() - FOR_CODING)


def run(arguments: argparse.Namespace) -> None:
    from ..api.codes import code
    from ..coding.assess import assess, reach
    from ..coding.findings import accuracy_sentence, with_interval
    from ..exports.code_results import check_codes_folder, write_codes
    from ..exports.results import PROJECT

    level = arguments.accuracy / 100 if arguments.accuracy > 1 else arguments.accuracy
    if not 0 < level <= 1:
        raise BlanketError("The accuracy must be a share, such as 0.9.", option="accuracy")
    if arguments.next < 0:
        raise BlanketError("The number of rows cannot be negative.", option="next")
    inputs = [arguments.codebook, arguments.names, arguments.groups]
    earlier = arguments.out / PROJECT
    # A project may be saved again in its place, which loses nothing.
    if earlier.resolve() != arguments.input.resolve():
        inputs.append(arguments.input)
        check_codes_folder(arguments.out, inputs)
    given = ("code_column", "codebook", "codes", "book", "several", "by", *FOR_CODING)
    with options.progress_bar() as progress:
        learnt = code(
            arguments.input,
            earlier=earlier if earlier.exists() else None,
            progress=progress,
            **{name: getattr(arguments, name) for name in given},
            **options.read_input_options(arguments),
        )
        written = write_codes(
            learnt,
            arguments.out,
            inputs=inputs,
            workbook=arguments.workbook,
            accuracy=level,
            next_count=arguments.next,
        )
    figures, sure = assess(learnt), reach(learnt, level)
    predicted = sure.reached + len(sure.left)
    print(
        f"{counted(int(learnt.by_user.sum()), 'row')} coded by you, and {predicted:,} by the model."
    )
    print(accuracy_sentence(learnt, figures))
    for each in sorted(figures.codes, key=lambda each: -each.count)[:_SHOWN_CODES]:
        print(f"  {each.count:>9,}  {with_interval(each.share):<19} {printable(each.name)}")
    if len(figures.codes) > _SHOWN_CODES:
        print(f"  and {len(figures.codes) - _SHOWN_CODES} more")
    if figures.accuracy and predicted:
        print(
            f"{sure.reached:,} rows reach {percent(level)} accuracy; {len(sure.left):,} are left."
        )
        print(figures.advice)
    options.print_notices(learnt.all_notices)
    print(f"Wrote {', '.join(written)} to {arguments.out}")
