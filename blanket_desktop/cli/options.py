"""What several commands share: options, the progress bar and notices."""

import argparse
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ..messages import Notice, flag, printable
from ..progress import Progress, silent
from ..settings import AUTO, Setting, Settings

SettingsType = TypeVar("SettingsType", bound=Settings)

SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "C"}
_TABLE_OPTIONS: dict[str, dict[str, Any]] = {
    "sheet": {"metavar": "NAME", "help": "the workbook's sheet"},
    "separator": {"metavar": "CHARACTER", "help": "what stands between cells, such as ; or tab"},
    "header": {"metavar": "N", "type": int, "help": "the line of the column names; 0 for none"},
    "decimal": {"choices": [".", ","], "metavar": "MARK", "help": "the decimal mark: . or ,"},
    "encoding": {"metavar": "NAME", "help": "the file's encoding, such as mac_roman or cp850"},
    "hidden_rows": {"choices": ["keep", "skip"], "help": "what to do with a sheet's hidden rows"},
    "repeats": {"choices": ["merge", "keep"], "help": "what to do with a REDCap record's rows"},
    "skip_lines": {**SEVERAL, "metavar": "N", "type": int, "help": "lines that hold no data"},
    "date_order": {"choices": ["dmy", "mdy"], "help": "whether 01/02/2024 has its day first"},
    "missing": {**SEVERAL, "metavar": "VALUE", "help": "further cells that mean not measured"},
    "not_missing": {**SEVERAL, "metavar": "VALUE", "help": "values such as 999 that are real"},
    "where": {
        "action": "append",
        "metavar": "COLUMN=VALUE",
        "help": "use only these rows; may be repeated, and also takes != < <= > >=",
    },
    "categories": {**SEVERAL, "help": "columns whose numbers are codes, not amounts"},
    "numbers": {**SEVERAL, "help": "columns of plain numbers, in which 0 is a real value"},
    "zero_is_blank": {**SEVERAL, "help": "columns in which 0 means not measured"},
}
_COLUMN_OPTIONS: dict[str, dict[str, Any]] = {
    "names": {"metavar": "FILE", "type": Path, "help": "a key,value file of the items' names"},
    "groups": {
        "metavar": "FILE",
        "type": Path,
        "help": "a key,value file of known groups; a key may be a range such as 001-009",
    },
    "key_column": {"metavar": "C", "help": "the column that identifies each item"},
    "text_column": {"metavar": "C", "help": "the column of texts"},
    "group_column": {"metavar": "C", "help": "the column of known groups"},
    "kind": {"choices": ["texts", "measurements", "vectors"], "help": "what the table holds"},
    "measurements": {**SEVERAL, "help": "the columns to cluster by"},
    "ignore": {**SEVERAL, "help": "columns to leave out"},
}


def add_table_options(parser: argparse.ArgumentParser) -> None:
    """The keyword arguments of `open_table`."""
    _add_options(parser, "reading the table (all optional)", _TABLE_OPTIONS)


def add_input_options(parser: argparse.ArgumentParser) -> None:
    """The keyword arguments of `load_dataset`."""
    _add_options(parser, "names, groups and columns", _COLUMN_OPTIONS)
    add_table_options(parser)


def read_input_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Those of the table and input options that were given, as keyword arguments."""
    values = {name: getattr(arguments, name, None) for name in _TABLE_OPTIONS | _COLUMN_OPTIONS}
    return {name: value for name, value in values.items() if value is not None}


def add_breakdowns(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--by",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLUMN",
        help="break the top-level clusters, or the codes, down by these columns",
    )


def add_output_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="folder for results")


def add_settings(
    parser: argparse.ArgumentParser, kind: type[Settings], without: Collection[str] = ()
) -> None:
    """An option for each declared setting."""
    group = parser.add_argument_group("settings")
    for name, declared in kind.declared().items():
        if name not in without:
            shown = "" if declared.default in ("", ()) else f" Default: {declared.default}."
            words = f"{declared.help}{shown}".replace("%", "%%")
            group.add_argument(
                flag(name), default=declared.default, help=words, **_parsing(declared)
            )


def read_settings(arguments: argparse.Namespace, kind: type[SettingsType]) -> SettingsType:
    given = vars(arguments)
    return kind(**{name: given[name] for name in kind.declared() if name in given})


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr, if that is a terminal; it is erased at the end."""
    if not sys.stderr.isatty():
        yield silent
        return
    from tqdm import tqdm

    with tqdm(
        total=1.0, leave=False, miniters=0, bar_format="{desc:<36} {percentage:3.0f}% |{bar}|"
    ) as bar:

        def show(stage: str, done: float) -> None:
            bar.n = min(max(done, 0.0), 1.0)
            bar.set_description_str(stage, refresh=stage != bar.desc)
            bar.update(0)

        yield show


def print_notices(notices: Iterable[Notice | str]) -> None:
    for notice in notices:
        print(f"Note: {printable(str(notice))}")


def _add_options(
    parser: argparse.ArgumentParser, title: str, options: dict[str, dict[str, Any]]
) -> None:
    group = parser.add_argument_group(title)
    for name in options:
        add_option(group, name)


def add_option(group: argparse._ArgumentGroup, name: str) -> None:
    group.add_argument(flag(name), dest=name, **(_TABLE_OPTIONS | _COLUMN_OPTIONS)[name])


def _parsing(declared: Setting) -> dict[str, Any]:
    if declared.kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if declared.kind is tuple:
        return {"nargs": "+", "metavar": "NAME"}
    if declared.or_folder:
        return {"metavar": "|".join([*(declared.choices or ()), "FOLDER"])}
    if declared.choices is not None:
        return {"choices": list(declared.choices), "type": str.lower}
    if declared.kind is str:
        return {"metavar": "FILE" if declared.is_file else "TEXT"}
    return {
        "type": _lenient(declared.kind),
        "metavar": f"N|{AUTO}" if declared.allows_auto else "N",
    }


def _lenient(kind: type) -> Callable[[str], Any]:
    """What is not a number is passed on, so that the setting itself says what it allows."""

    def parse(text: str) -> Any:
        try:
            return kind(text)
        except ValueError:
            return text.lower()

    return parse
