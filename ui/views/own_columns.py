"""The user's own columns beside a list of rows, and the menu that chooses them."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QWidget

from blanket_desktop.arrays import Floats
from blanket_desktop.data.levels import level_codes
from blanket_desktop.data.table import Table
from blanket_desktop.data.variable import Variable
from blanket_desktop.errors import BlanketError
from blanket_desktop.readers.cells import strings

from ..widgets.plain import menu_text
from ..widgets.table import TableColumn, text_ranks


def own_column(table: Table, variable: Variable) -> TableColumn:
    """Shown as typed, or by the level's name, and sorted by what the cells mean."""
    cells = table.grid.content[variable.column]

    @cache
    def level(text: str) -> str:
        code = level_codes(variable, strings([text]))[0]
        return variable.levels[code] if code >= 0 else text

    def shown(row: int) -> str:
        text = str(cells.take(slice(row, row + 1)).texts()[0])
        return level(text) if variable.kind == "category" else text

    @cache
    def keys() -> Floats:
        if variable.kind == "date":
            days = table.dates(variable)
            return np.where(np.isnat(days), np.nan, days.astype(np.int64))
        if variable.kind == "category" and not (variable.ordered or variable.is_numeric):
            ranks = np.append(text_ranks(strings(variable.levels)), np.nan)
            return ranks[np.maximum(table.codes(variable), -1)]
        if variable.kind in ("number", "category") and not variable.parts:
            with suppress(BlanketError):
                return table.values(variable)
        return text_ranks(cells.texts())

    return TableColumn(variable.title, shown, keys=keys)


class ColumnsMenu(QMenu):
    """It stays open, so that several can be ticked."""

    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.triggered.connect(lambda: self.changed.emit())

    def offer(self, titles: Sequence[str], ticked: Collection[int]) -> None:
        self.clear()
        for place, title in enumerate(titles):
            action = self.addAction(menu_text(" ".join(title.split())[:80]))
            action.setCheckable(True)
            action.setChecked(place in ticked)

    def ticked(self) -> list[int]:
        return [place for place, action in enumerate(self.actions()) if action.isChecked()]

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if action := self.actionAt(event.position().toPoint()):
            action.trigger()
        else:
            super().mouseReleaseEvent(event)
