"""Clustered and assigned items as tables for Excel."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from .. import __version__
from ..arrays import Ints, Strings
from ..clustering.describe.findings import chosen_breakdowns, table_one
from ..clustering.describe.scores import scored
from ..clustering.edit.assign import Assignment
from ..clustering.items.dataset import Dataset
from ..clustering.result import Clustering
from ..storage.project import inputs_of
from ..writing.files import Inputs, Location
from .methods import methods_paragraph, settings_used
from .sheets.columns import Column, beside
from .sheets.findings import breakdown_sheet, crosstab, table_one_sheet
from .sheets.own_columns import table_columns
from .sheets.spreadsheets import write_table

Sheets = dict[str, Sequence[Column]]

_DECIMALS = 4


def export_table(result: Clustering, path: Location, inputs: Inputs = ()) -> None:
    """The user's own columns and then the clusters, as `.xlsx` or `.csv`."""
    result = scored(result)
    items = after_own_columns(result.dataset, cluster_columns(result))
    sheets = findings_sheets if Path(path).suffix.lower() == ".xlsx" else workbook_sheets
    write_table(path, sheets(result, items), inputs_of(result, inputs))


def export_assignment(
    result: Clustering, assignment: Assignment, path: Location, inputs: Inputs = ()
) -> None:
    sheets = workbook_sheets(result, assignment_columns(result, assignment))
    write_table(path, sheets, inputs_of(result, [*assignment.dataset.origins, *inputs]))


def assignment_columns(result: Clustering, assignment: Assignment) -> list[Column]:
    """The new rows' own columns and then their places."""
    return after_own_columns(assignment.dataset, placement_columns(result, assignment))


def cluster_columns(result: Clustering) -> list[Column]:
    columns = _path_columns(result, result.tree.leaf_of)
    if result.scores is not None and result.tree.levels:
        columns.append(Column("silhouette", result.scores.items[0].round(_DECIMALS)))
    columns.append(_notes(result.embedding.set_aside, len(result.dataset)))
    if result.starred:
        starred = np.isin(np.arange(len(result.dataset)), list(result.starred))
        columns.append(Column("starred", starred))
    return columns


def placement_columns(result: Clustering, assignment: Assignment) -> list[Column]:
    """An unsure item has no cluster, lest it be counted in one, but its closest is given."""
    nearest, old = assignment.nearest, result.dataset
    closest = np.where(nearest >= 0, result.tree.leaf_of[nearest], -1)
    return [
        *_path_columns(result, assignment.leaf_of),
        Column("confidence", assignment.confidence.round(2)),
        Column("unsure", assignment.unsure),
        _notes(assignment.notes, len(nearest)),
        Column("closest_cluster", _looked_up(result.tree.paths, closest)),
        Column("closest_cluster_name", _looked_up(result.titles, closest)),
        Column("closest_item", ["" if item < 0 else old.label(item) for item in nearest.tolist()]),
        Column("fit", list(map(assignment.fit, range(len(nearest))))),
    ]


def after_own_columns(dataset: Dataset, added: Sequence[Column]) -> list[Column]:
    """Texts and groups are added too if they came from another file, or were corrected."""
    key, *others = item_columns(dataset)
    own = _own_columns(dataset) or [key]
    others = [each for each in others if any(each.values) and not _repeats(each, own)]
    return beside(own, [*others, *added])


def before_own_columns(dataset: Dataset, added: Sequence[Column]) -> list[Column]:
    """The layout that scripts rely on: `key`, `text`, `group` and `cluster` come first."""
    items = item_columns(dataset)
    filled = [each for each in items if any(each.values)]
    further = [each for each in _own_columns(dataset) if not _repeats(each, filled)]
    return beside([*items, *added], further)


def workbook_sheets(result: Clustering, items: Sequence[Column]) -> Sheets:
    result = scored(result)
    return {
        "Items": items,
        "Clusters": _clusters_sheet(result),
        "Settings": _settings_sheet(result),
    }


def findings_sheets(result: Clustering, items: Sequence[Column]) -> Sheets:
    """The workbook of the result's own items, which also has its breakdowns and Table 1."""
    sheets = workbook_sheets(result, items)
    if breakdowns := chosen_breakdowns(result):
        sheets["Breakdowns"] = breakdown_sheet(breakdowns)
    for number, each in enumerate(breakdowns, 1):
        # What Excel allows in a sheet's name.
        column = re.sub(r"[\W_]+", " ", each.column)[:12].strip()
        sheets[f"{number}. By {column}".strip()] = crosstab(each)
    if (summary := table_one(result)).summaries:
        sheets["Table 1"] = table_one_sheet(summary)
    return sheets


def _looked_up(texts: Sequence[str], numbers: Ints) -> Strings:
    """The number -1 gives a blank."""
    return np.array([*texts, ""], dtype=object)[numbers]


def item_columns(dataset: Dataset) -> list[Column]:
    groups = _looked_up(dataset.group_names, dataset.groups)
    return [
        Column("key", dataset.keys),
        Column("text", _typed_texts(dataset)),
        Column("group", groups),
    ]


def _typed_texts(dataset: Dataset) -> Strings:
    """With any markup that was taken out before they were embedded."""
    table, column, texts = dataset.table, dataset.roles.text, dataset.texts
    if table is None or not column or table.texts(column) is texts:
        return texts
    return table.texts(column) if np.array_equal(table.prose(column), texts) else texts


def _own_columns(dataset: Dataset) -> list[Column]:
    used = [scale.variable for scale in dataset.scales]
    return [] if dataset.table is None else table_columns(dataset.table, dataset.roles.key, used)


def _repeats(column: Column, others: Sequence[Column]) -> bool:
    return any(np.array_equal(column.values, other.values) for other in others)


def _path_columns(result: Clustering, leaf_of: Ints) -> list[Column]:
    tree = result.tree
    columns = [Column("cluster", _looked_up(tree.paths, leaf_of))]
    for level in range(1, tree.levels + 1):
        reaches = (leaf_of >= 0) & (tree.depth[leaf_of] >= level)
        nodes = np.where(reaches, tree.ancestors_at(level)[leaf_of], -1)
        columns.append(Column(f"level_{level}", _looked_up(result.titles, nodes)))
    return [*columns, Column("cluster_name", _looked_up(result.titles, leaf_of))]


def _notes(notes: Mapping[int, str], count: int) -> Column:
    texts = np.full(count, "", dtype=object)
    texts[list(notes)] = np.array(list(notes.values()), dtype=object)
    return Column("note", texts)


def _clusters_sheet(result: Clustering) -> list[Column]:
    tree, dataset = result.tree, result.dataset
    columns = [
        Column("cluster", tree.paths),
        Column("name", result.titles),
        Column("level", tree.depth),
        Column("items", tree.sizes),
        Column("parent", _looked_up(tree.paths, tree.parent)),
        Column("leaf", tree.is_leaf),
        Column("named_by_hand", result.typed),
    ]
    if result.scores is not None:
        columns.append(Column("silhouette", result.scores.nodes.round(_DECIMALS)))
    if dataset.group_names:
        columns.append(
            Column("main_group", _looked_up(dataset.group_names, result.groups.prevailing))
        )
    if result.notes:
        columns.append(replace(_notes(result.notes, len(tree)), wraps=True))
    return columns


def _settings_sheet(result: Clustering) -> list[Column]:
    rows = [
        ("Made with", f"Blanket Desktop {__version__}"),
        ("Data", result.dataset.source),
        *settings_used(result),
        *(("Notice", notice.text) for notice in result.all_notices),
        ("Methods", methods_paragraph(result)),
    ]
    labels, values = zip(*rows, strict=True)
    return [Column("setting", labels, wraps=True), Column("value", values, wraps=True)]
