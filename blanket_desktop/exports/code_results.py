"""The folder that `blanket code` writes."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Ints
from ..coding.assess import LEVELS, Assessment, assess, reach
from ..coding.findings import code_breakdown
from ..coding.learn import Learnt
from ..coding.queue import next_rows, second_looks
from ..numerics.intervals import Estimate
from ..storage.project import inputs_of, loses_no_corrections, save_project
from ..writing.files import Inputs, Location, write_json
from ..writing.folders import check_folder, output_folder
from .codes.tables import code_columns, code_sheets
from .registry import export
from .results import BREAKDOWN, CODES, CODES_WORKBOOK, METRICS, PROJECT, wants_workbook
from .sheets.columns import Column
from .sheets.findings import breakdown_rows
from .sheets.spreadsheets import write_csv, write_workbook
from .tables import item_columns

NEXT, REPORT = "next.csv", "report.html"
NEXT_ROWS = 50


def check_codes_folder(folder: Location, inputs: Inputs = ()) -> None:
    """Raise now what `write_codes` would raise after the run."""
    rules = {PROJECT: partial(loses_no_corrections, None)}
    check_folder(folder, "code", (CODES, NEXT, METRICS, PROJECT), inputs, rules)


def write_codes(
    learnt: Learnt,
    folder: Location,
    *,
    inputs: Inputs = (),
    workbook: bool | None = None,
    accuracy: float | None = None,
    next_count: int = NEXT_ROWS,
) -> list[str]:
    """Write all the files or none, and return their names. `accuracy` is a level to report."""
    coding, book, folder = learnt.coding, learnt.codebook, Path(folder)
    figures, items = assess(learnt), item_columns(coding.dataset)[:2]
    wanted = np.array(next_rows(coding, book.name, learnt, next_count), np.intp)
    offered = replace(book, offered=book.offered.union(wanted.tolist()))
    books = tuple(offered if each is book else each for each in coding.codebooks)
    with output_folder(folder, "code", inputs_of(coding, inputs)):
        names = [CODES, NEXT, METRICS, REPORT, PROJECT]
        write_csv(folder / CODES, [*items, *code_columns(learnt)])
        write_csv(folder / NEXT, _next_columns(learnt, items, wanted))
        if wants_workbook(workbook, len(coding.dataset)):
            write_workbook(folder / CODES_WORKBOOK, code_sheets(learnt, figures))
            names.insert(1, CODES_WORKBOOK)
        if book.breakdowns:
            breakdowns = [code_breakdown(learnt, choice) for choice in book.breakdowns]
            write_csv(folder / BREAKDOWN, breakdown_rows(breakdowns, "code"))
            names.append(BREAKDOWN)
        write_json(folder / METRICS, code_metrics(learnt, figures, accuracy))
        export(learnt, folder / REPORT)
        save_project(replace(coding, codebooks=books), folder / PROJECT)
    return names


def code_metrics(learnt: Learnt, figures: Assessment, level: float | None = None) -> dict[str, Any]:
    """The content of metrics.json; what cannot be estimated is None."""
    book, keys = learnt.codebook, learnt.coding.dataset.keys
    reaches = [reach(learnt, each) for each in sorted({*LEVELS, level or LEVELS[0]})]
    return {
        "codebook": book.name,
        "several": book.several,
        "rows": len(learnt.given),
        "user": int(learnt.by_user.sum()),
        "predicted": int((learnt.sources == "predicted").sum()),
        "checked": figures.checked,
        "accuracy": _parts(figures.accuracy, "value"),
        "micro_f1": figures.f1,
        "codes": [
            {
                "name": code.name,
                "count": code.count,
                "user": code.by_user,
                **_parts(code.share, "share"),
                **_parts(code.precision, "precision", "precision_"),
                **_parts(code.recall, "recall", "recall_"),
            }
            for code in figures.codes
        ],
        "confusions": [vars(each) for each in figures.confusions],
        "learning_curve": [{"coded": size, "accuracy": value} for size, value in figures.curve],
        "more_would_help": figures.more_would_help,
        "levels": [
            {"accuracy": r.level, "rows": r.reached, "left": len(r.left), "confidence": r.threshold}
            for r in reaches
        ],
        "second_look": [
            {"key": keys[each.row], "suggested": book.spelt(each.suggested)}
            for each in second_looks(learnt.coding, book.name, learnt)
        ],
        "notices": list(map(str, learnt.all_notices)),
    }


def _parts(estimate: Estimate | None, name: str, prefix: str = "") -> dict[str, float | None]:
    return dict(zip((name, f"{prefix}low", f"{prefix}high"), estimate or [None] * 3, strict=True))


def _next_columns(learnt: Learnt, items: list[Column], rows: Ints) -> list[Column]:
    suggested, _, confidence = code_columns(learnt)
    columns = [*items, replace(suggested, name="suggested"), confidence]
    if table := learnt.coding.dataset.table:
        columns.append(Column("line", table.grid.lines))
    return [Column(each.name, np.asarray(each.values)[rows]) for each in columns]
