"""A dataset's items as the columns of a table."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.data.variable import TICK_LEVELS, Variable

from ..widgets.table import ArrayTable, TableColumn

_MOST_MEASUREMENTS = 12
_NARROWEST_CUT = 90


class FittedTable(ArrayTable):
    """Narrows its widest columns until the first `in_view`, or all, need no scrolling."""

    in_view: int | None = None
    _wanted: Sequence[int] = ()

    def set_columns(self, columns: Sequence[TableColumn], rows: Ints | None = None) -> None:
        # While the last column is stretched, its width says nothing of its content.
        self.horizontalHeader().setStretchLastSection(False)
        super().set_columns(columns, rows)
        self._wanted = [self.columnWidth(place) for place in range(len(columns))][: self.in_view]
        self.horizontalHeader().setStretchLastSection(True)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _fit(self) -> None:
        room, wanted = self.viewport().width(), self._wanted
        for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
            width = min(wanted[place], max(room // (len(wanted) - done), _NARROWEST_CUT))
            self.setColumnWidth(place, width)
            room -= width


def item_columns(dataset: Dataset) -> list[TableColumn]:
    """The ID, and the text or name if there is one."""
    columns = [TableColumn("ID", dataset.keys)]
    if any(dataset.texts):
        columns.append(TableColumn("Text" if dataset.kind == "texts" else "Name", dataset.texts))
    return columns


def measurement_columns(dataset: Dataset) -> list[TableColumn]:
    """The first measurements; none for other data."""
    table = dataset.table
    if dataset.kind != "measurements" or table is None:
        return []

    def shown(variable: Variable) -> TableColumn:
        if variable.kind == "number":
            return TableColumn(variable.title, table.values(variable), ".10g")
        levels = variable.levels or TICK_LEVELS
        return TableColumn(variable.title, table.values(variable), lambda at: levels[int(at)])

    return [shown(scale.variable) for scale in dataset.scales[:_MOST_MEASUREMENTS]]


def group_columns(dataset: Dataset) -> list[TableColumn]:
    """One column, or none if there are no groups."""
    names, groups = (*dataset.group_names, ""), dataset.groups
    return [TableColumn("Group", lambda item: names[groups[item]])] if dataset.group_names else []
