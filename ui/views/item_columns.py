"""A dataset's items as the columns of a table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from PySide6.QtGui import QResizeEvent

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.data.bands import can_be_banded

from ..widgets.table import ArrayTable, TableColumn, text_ranks
from .own_columns import own_column

_FIRST_MEASUREMENTS, _FIRST_COLUMNS, _MOST_COLUMNS = 16, 3, 500
_NARROWEST_CUT = 90


class FittedTable(ArrayTable):
    """Narrows its widest columns until they need no scrolling, or shares out what is spare."""

    _wanted: Sequence[int] = ()

    def set_columns(self, columns: Sequence[TableColumn], rows: Ints | None = None) -> None:
        # While the last column is stretched, its width says nothing of its content.
        self.horizontalHeader().setStretchLastSection(False)
        super().set_columns(columns, rows)
        self._wanted = [self.columnWidth(place) for place in range(len(columns))]
        self.horizontalHeader().setStretchLastSection(True)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _fit(self) -> None:
        room, wanted = self.viewport().width(), self._wanted
        spare = max(room - sum(wanted), 0) // max(len(wanted), 1)
        for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
            width = min(wanted[place] + spare, max(room // (len(wanted) - done), _NARROWEST_CUT))
            self.setColumnWidth(place, width)
            room -= width


def item_columns(dataset: Dataset) -> list[TableColumn]:
    """The ID, and the text or name if there is one."""
    columns = [TableColumn("ID", dataset.keys)]
    if any(dataset.texts):
        columns.append(TableColumn("Text" if dataset.kind == "texts" else "Name", dataset.texts))
    return columns


def lead_column(dataset: Dataset) -> TableColumn:
    """What an item is called: its text or name, or else its ID."""
    return _sorted_as_text(item_columns(dataset)[-1])


def further_columns(dataset: Dataset) -> dict[TableColumn, bool]:
    """All that can stand beside the lead column, and whether each does so at first."""
    table, roles, columns = dataset.table, dataset.roles, {}
    is_measured = dataset.kind == "measurements"
    if dataset.group_names:
        names, groups = (*dataset.group_names, ""), dataset.groups
        title = table[roles.group].title if table and roles.group else "Group"
        ranks = cache(lambda: np.where(groups >= 0, groups, np.nan))
        columns[TableColumn(title, lambda item: names[groups[item]], keys=ranks)] = True
    room = _FIRST_MEASUREMENTS if is_measured else _FIRST_COLUMNS - len(columns)
    for name in table.grid.columns[:_MOST_COLUMNS] if table else ():
        if table and name not in (roles.key, roles.text, roles.group):
            is_shown = room > 0 and (is_measured or can_be_banded(table, name))
            columns[own_column(table, table[name])] = is_shown
            room -= is_shown
    if len(own := item_columns(dataset)) > 1:
        columns[_sorted_as_text(own[0])] = dataset.has_keys
    return columns


def _sorted_as_text(column: TableColumn) -> TableColumn:
    return replace(column, keys=cache(lambda: text_ranks(column.values)))
