"""The folders that `blanket cluster`, `compare` and `assign` write."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..clustering.assign import Assignment
from ..clustering.result import Clustering
from ..clustering.scores import scored
from ..errors import BlanketError
from ..progress import Progress, silent
from .archive import read_manifest
from .files import Inputs, Location, check_folder, output_folder, write_json
from .foamtree import write_foamtree
from .project import save_project
from .spreadsheets import Column, write_csv, write_workbook
from .tables import before_own_columns, cluster_columns, placement_columns, workbook_sheets

WORKBOOK_ROWS = 100_000
"""Above this many rows, the workbook is written only on request."""

TABLE, WORKBOOK = "assignments.csv", "assignments.xlsx"
METRICS, FOAMTREE, PROJECT = "metrics.json", "foamtree.json", "project.blanket"

_STAGE = "Writing the results"


def check_results_folder(folder: Location, inputs: Inputs = ()) -> None:
    """Raise now what `write_results` would raise after the run."""
    check_folder(folder, (TABLE, WORKBOOK, METRICS, FOAMTREE, PROJECT), inputs)
    edits = None
    with suppress(BlanketError):
        edits = read_manifest(Path(folder, PROJECT))["meta"].get("edits")
    if edits:
        raise BlanketError(
            f"“{Path(folder, PROJECT)}” holds corrections made by hand, which a new run would "
            "replace. Choose another folder, or move that file."
        )


def write_results(
    result: Clustering,
    folder: Location,
    *,
    inputs: Inputs = (),
    workbook: bool | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Write all the files or none, and return their names."""
    if not result.edits:
        check_results_folder(folder, inputs)
    with output_folder(folder, inputs) as staging:
        return stage_results(result, staging, folder, workbook, progress)


def stage_results(
    result: Clustering, staging: Path, folder: Location, workbook: bool | None, progress: Progress
) -> list[str]:
    """Write into `staging` the files that are bound for `folder`."""
    progress(_STAGE, 0.0)
    result = scored(result)
    columns = before_own_columns(result.dataset, cluster_columns(result))
    names = _write_items(result, columns, staging, _wants(workbook, folder, columns))
    progress(_STAGE, 0.6)
    write_json(staging / METRICS, metrics(result))
    write_foamtree(result, staging / FOAMTREE)
    progress(_STAGE, 0.8)
    save_project(result, staging / PROJECT)
    progress(_STAGE, 1.0)
    return [*names, METRICS, FOAMTREE, PROJECT]


def write_assignment(
    result: Clustering,
    assignment: Assignment,
    folder: Location,
    *,
    inputs: Inputs = (),
    workbook: bool | None = None,
) -> list[str]:
    with output_folder(folder, inputs) as staging:
        columns = before_own_columns(assignment.dataset, placement_columns(result, assignment))
        return _write_items(result, columns, staging, _wants(workbook, folder, columns))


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
    return figures | {
        "seconds": dict(result.seconds),
        "settings": result.settings.values(),
        "notices": result.notices,
    }


def _defined(score: float) -> float | None:
    return float(score) if math.isfinite(score) else None


def _wants(workbook: bool | None, folder: Location, columns: Sequence[Column]) -> bool:
    if workbook is not None:
        return workbook
    # An earlier run's workbook must not stay beside this run's other files.
    return len(columns[0]) <= WORKBOOK_ROWS or Path(folder, WORKBOOK).exists()


def _write_items(
    result: Clustering, columns: Sequence[Column], staging: Path, workbook: bool
) -> list[str]:
    write_csv(staging / TABLE, columns)
    if not workbook:
        return [TABLE]
    write_workbook(staging / WORKBOOK, workbook_sheets(result, columns))
    return [TABLE, WORKBOOK]
