"""A result folder holds one run, whole or not at all. Other files in it are never touched."""

import os
import re
import zipfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import BlanketError
from .drafts import clear_leftovers, explained, nearest_folder, publish
from .files import RUNS, Inputs, Location, Rule, check_replaceable, held_back, not_ours, origins_of
from .record import EXPORT, Record

_BOM, _PAGE, _ZIP = "\ufeff", "<!doctype html>.*Content-Security-Policy", "PK"
# Each run's files, in the order of writing, and how each begins in a folder that has no record.
_FILES = {
    "cluster": {
        "comparison.csv": f"{_BOM}algorithm,",
        "comparison.html": _PAGE,
        "assignments.csv": f"{_BOM}key,text,group,cluster,(?![^\n]*,confidence,unsure,note,)",
        "assignments.xlsx": _ZIP,
        "breakdown.csv": f"{_BOM}cluster,cluster_name,column,",
        "metrics.json": r'\{\n  "items"',
        "foamtree.json": r'\{"id":"c"',
    },
    "assign": {
        "assignments.csv": f"{_BOM}key,text,group,cluster,[^\n]*,confidence,unsure,note,",
        "codes.csv": "(?!)",
        "codes.xlsx": "(?!)",
        "assignments.xlsx": _ZIP,
    },
    # It has always kept a record.
    "code": dict.fromkeys(
        ("codes.csv", "codes.xlsx", "next.csv", "breakdown.csv", "metrics.json", "report.html"),
        "(?!)",
    ),
    "diabetes": {
        "metrics.json": r'\{\n  "rows"',
        "patients.csv": _BOM,
        "model.json": r'\{\n  "format": "blanket-risk-model"',
        "report.html": _PAGE,
        "calculator.html": "(?!)",
        "analysis.blanket": r'PK.*\{"format":"blanket","version":1,',
    },
    "risk": {
        "risks.csv": _BOM,
        "model.json": "(?!)",
        "calculator.html": "(?!)",
        "report.html": "(?!)",
        "validation.json": r'\{\n  "rows": \d+,\n  "scored"',
    },
}
# Copying a folder stamps its files in any order.
_COPYING_SECONDS = 0.05


@contextmanager
def output_folder(folder: Location, run: str, inputs: Inputs = ()) -> Iterator[Path]:
    """The files that the block writes into `folder` replace its last run once it has finished."""
    folder = Path(folder)
    check_folder(folder, run, (), inputs)
    with explained(folder), held_back() as drafts:
        yield folder
        rules = {name: rule for name, (_, rule) in drafts.items() if rule}
        stale = check_folder(folder, run, drafts, inputs, rules)
        files = {name: draft for name, (draft, _) in drafts.items()}
        publish(folder.resolve(), files, origins_of(inputs), run, stale)


def check_folder(
    folder: Location,
    run: str,
    names: Collection[str],
    inputs: Inputs = (),
    rules: Mapping[str, Rule] | None = None,
) -> list[str]:
    """Raise unless `run` can write these files there; return the last run's other files."""
    folder, rules = Path(folder), rules or {}
    with explained(folder):
        existing = nearest_folder(folder)
        if not os.access(existing, os.W_OK):
            raise BlanketError(f"You may not write in “{existing}”. Choose another folder.")
        clear_leftovers(existing)
        present = [name for name in names if (folder / name).exists()]
        for name in present:
            check_replaceable(folder / name, inputs, is_saved_again=name in rules)
        record = Record(folder)
        known = {name for files in _FILES.values() for name in files} | {*names}
        purposes = {
            name: record.purpose_of(name, (run, *RUNS, EXPORT)) or _unrecorded(folder, name, record)
            for name in sorted(known)
            if (folder / name).is_file()
        }
        for name, purpose in purposes.items():
            if purpose in RUNS and purpose != run:
                raise BlanketError(
                    f"“{folder}” holds the results of “blanket {purpose}”, such as {name}, and a "
                    "folder holds one run. Choose another folder."
                )
        stale = [
            name
            for name, purpose in purposes.items()
            if name in _FILES[run] and name not in names
            if purpose == run or record.ever_wrote(name, run)
        ]
        # With no names, it is not yet known what the run will write.
        for name in stale if names else ():
            check_replaceable(folder / name, inputs)
        for name in (*present, *stale) if names else ():
            if not (name in rules and rules[name](folder / name)) and purposes[name] is None:
                raise not_ours(folder / name)
        return stale


def _unrecorded(folder: Path, name: str, record: Record) -> str | None:
    """The run that wrote a file before there were records, if it has not been changed since.

    Such a file begins as ours do, and is no newer than the file that its run wrote last.
    """
    if any(record.ever_wrote(name, purpose) for purpose in (EXPORT, *RUNS)):
        return None
    for run, files in _FILES.items():
        first, last = next(each for each in files if "comparison" not in each), list(files)[-1]
        with suppress(OSError, zipfile.BadZipFile):
            if name in files and all(_begins(folder / n, files[n]) for n in {name, first, last}):
                ended = (folder / last).stat().st_mtime
                if (folder / name).stat().st_mtime <= ended + _COPYING_SECONDS:
                    return run
    return None


def _begins(path: Path, pattern: str) -> bool:
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            # Every spreadsheet program adds the document's properties when it saves.
            return not any(name.startswith("docProps") for name in book.namelist())
    with path.open("rb") as file:
        return re.match(pattern, file.read(8192).decode(errors="replace"), re.DOTALL) is not None
