"""The folders that `blanket cluster`, `compare` and `assign` write."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..clustering.describe.findings import chosen_breakdowns
from ..clustering.describe.quality import verdict
from ..clustering.describe.scores import scored
from ..clustering.edit.assign import Assignment
from ..clustering.items.dataset import Dataset
from ..clustering.result import Clustering
from ..coding.apply import Applied
from ..coding.result import Coding
from ..data.roles import column_figures
from ..progress import Progress, silent
from ..storage.project import inputs_of, loses_no_corrections, save_project
from ..writing.files import Inputs, Location, write_json
from ..writing.folders import check_folder, output_folder
from .codes.tables import applied_columns
from .foamtree import write_foamtree
from .sheets.columns import Column, beside
from .sheets.findings import breakdown_rows
from .sheets.spreadsheets import write_csv, write_workbook
from .tables import (
    Sheets,
    after_own_columns,
    before_own_columns,
    cluster_columns,
    findings_sheets,
    item_columns,
    placement_columns,
    workbook_sheets,
)

WORKBOOK_ROWS = 100_000
"""Above this many rows, the workbook is written only on request."""

TABLE, WORKBOOK, BREAKDOWN = "assignments.csv", "assignments.xlsx", "breakdown.csv"
CODES, CODES_WORKBOOK = "codes.csv", "codes.xlsx"
METRICS, FOAMTREE, PROJECT = "metrics.json", "foamtree.json", "project.blanket"

_STAGE = "Writing the results"


def wants_workbook(asked: bool | None, rows: int) -> bool:
    return rows <= WORKBOOK_ROWS if asked is None else asked


def check_results_folder(folder: Location, inputs: Inputs = ()) -> None:
    """Raise now what `write_results` would raise after the run."""
    rules = {PROJECT: partial(loses_no_corrections, None)}
    check_folder(folder, "cluster", (TABLE, METRICS, FOAMTREE, PROJECT), inputs, rules)


def write_results(
    result: Clustering,
    folder: Location,
    *,
    inputs: Inputs = (),
    workbook: bool | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Write all the files or none, and return their names."""
    with output_folder(folder, "cluster", inputs_of(result, inputs)) as staging:
        return stage_results(result, staging, workbook, progress)


def stage_results(
    result: Clustering, staging: Path, workbook: bool | None, progress: Progress
) -> list[str]:
    """For use inside `output_folder`."""
    progress(_STAGE, 0.0)
    result = scored(result)
    columns = before_own_columns(result.dataset, cluster_columns(result))
    names = _write_items(columns, partial(findings_sheets, result), staging, workbook)
    if result.breakdowns:
        write_csv(staging / BREAKDOWN, breakdown_rows(chosen_breakdowns(result)))
        names.append(BREAKDOWN)
    progress(_STAGE, 0.6)
    write_json(staging / METRICS, metrics(result))
    write_foamtree(result, staging / FOAMTREE)
    progress(_STAGE, 0.8)
    save_project(result, staging / PROJECT)
    progress(_STAGE, 1.0)
    return [*names, METRICS, FOAMTREE, PROJECT]


def write_assignment(
    project: Coding,
    dataset: Dataset,
    assignment: Assignment | None,
    applied: Sequence[Applied],
    folder: Location,
    *,
    inputs: Inputs = (),
    workbook: bool | None = None,
) -> list[str]:
    """The new rows of `dataset`, with their places in the project's tree and with their codes."""
    names = []
    with output_folder(
        folder, "assign", inputs_of(project, [*dataset.origins, *inputs])
    ) as staging:
        if assignment and (tree := project.clustering):
            columns = before_own_columns(dataset, placement_columns(tree, assignment))
            names = _write_items(columns, partial(workbook_sheets, tree), staging, workbook)
        if applied:
            columns = applied_columns(applied)
            write_csv(staging / CODES, beside(item_columns(dataset)[:2], columns))
            names.append(CODES)
            if wants_workbook(workbook, len(dataset)):
                rows = after_own_columns(dataset, columns)
                write_workbook(staging / CODES_WORKBOOK, {"Rows": rows})
                names.append(CODES_WORKBOOK)
    return names


def metrics(result: Clustering) -> dict[str, Any]:
    """The content of metrics.json; an undefined score is None."""
    scores, tree = scored(result).scores, result.tree
    assert scores is not None
    figures: dict[str, Any] = {
        "items": len(result.dataset),
        "set_aside": len(result.embedding.set_aside),
        "leaves": int(tree.is_leaf.sum()),
        "clusters": scores.cluster_counts,
        "silhouette": [_defined(score) for score in scores.levels],
    }
    if scores.agreement is not None:
        figures["agreement"] = {
            name: _defined(getattr(scores.agreement, name)) for name in ("ami", "ari", "purity")
        }
    judged = verdict(result)
    return figures | {
        "algorithm": result.record.top_algorithm or result.settings.splitter,
        "verdict": judged and f"{judged.headline}. {judged.advice}",
        "structure": result.structure and vars(result.structure),
        "stability": {tree.paths[node]: share for node, share in result.stability.items()},
        "columns": _columns(result.dataset),
        "seconds": dict(result.seconds),
        "settings": result.settings.values(),
        "notices": result.notices,
    }


def _columns(dataset: Dataset) -> list[dict[str, Any]]:
    table, roles = dataset.table, dataset.roles
    used = (roles.text,) if dataset.kind == "texts" and roles.text else roles.inputs
    figures = [] if table is None else column_figures(table, roles, used)
    # A result's table has no columns of vectors.
    dimension = {"kind": "number", "used": True, "role": "input", "unit": ""}
    names = roles.inputs if dataset.kind == "vectors" else ()
    return figures + [{"name": name, **dimension, "label": name} for name in names]


def _defined(score: float) -> float | None:
    return float(score) if math.isfinite(score) else None


def _write_items(
    columns: Sequence[Column], sheets: Callable[..., Sheets], staging: Path, workbook: bool | None
) -> list[str]:
    write_csv(staging / TABLE, columns)
    if workbook is None:
        workbook = len(columns[0]) <= WORKBOOK_ROWS or (staging / WORKBOOK).exists()
    if not workbook:
        return [TABLE]
    write_workbook(staging / WORKBOOK, sheets(columns))
    return [TABLE, WORKBOOK]
