"""Keeping only the rows that meet some conditions."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from blanket_desktop.data.guidance import Condition

from ..inputs.reading import Reading
from ..inputs.source import Source
from ..widgets.layouts import column, empty_layout, row
from ..widgets.plain import button, label
from .offer_box import fill, narrow_box

_RELATIONS = {
    "=": "is",
    "!=": "is not",
    ">=": "is at least",
    "<=": "is at most",
    ">": "is above",
    "<": "is below",
}
_BLANK = "(blank)"
_HELP = (
    "A row is kept if it meets every condition. If you give one column several values with “is”, "
    "any of them will do. Your file is not changed."
)
_FIXED = (
    "This project holds only the rows with {}. To bring back the others, open the data file again."
)


class RowFilter(QWidget):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self._names: list[str] = []
        self.count = label(role="heading")
        self.column, self.relation = narrow_box("Column"), narrow_box("Relation")
        self.value = narrow_box("Value", editable=True)
        self.add_button = button("Add the condition", self._add)
        self.remove_buttons: list[QPushButton] = []
        self._conditions = column()
        caption = label("Keep rows where", wrap=False)
        adding = row(
            caption, (self.column, 3), (self.relation, 2), (self.value, 3), self.add_button
        )
        body = column(self.count, label(_HELP, "muted"), adding, self._conditions, margin=8)
        body.setSpacing(10)
        body.addStretch()
        self.setLayout(body)
        self.column.currentIndexChanged.connect(self._offer_values)
        if typed := self.value.lineEdit():
            typed.returnPressed.connect(self._add)

    def show_reading(self, reading: Reading) -> None:
        if reading.table is None:
            return
        total = f" of {len(reading.grid):,}" if reading.grid else ""
        self.count.setText(f"{reading.rows:,}{total} rows are used")
        if self._names != (names := list(reading.table.variables)):
            self._names = names
            fill(self.column, names)
            kinds = [each.kind for each in reading.table.variables.values()]
            if "category" in kinds:  # The first column is usually an ID, which nobody filters by.
                self.column.setCurrentIndex(kinds.index("category"))
        self._offer_values()
        empty_layout(self._conditions)
        self.remove_buttons = []
        if reading.grid and (fixed := "; ".join(reading.grid.conditions)):
            text = label(_FIXED.format(fixed), "muted")
            self._conditions.addWidget(text)
        for each in reading.request.guidance.where:
            text = label(f"{each.column} {_RELATIONS[each.relation]} {each.value or 'blank'}")
            self.remove_buttons.append(remove := button("Remove", partial(self._remove, each)))
            remove.setAccessibleName(f"Remove the condition {text.text()}")
            line = QWidget()
            line.setLayout(row(remove, (text, 1)))
            self._conditions.addWidget(line)

    def _offer_values(self) -> None:
        reading, name = self._source.reading, self.column.currentText()
        if not reading or not reading.table or name not in reading.table.variables:
            return
        variable, glance = reading.table[name], reading.unfiltered.get(name)
        is_ranked = variable.kind in ("number", "date") or variable.ordered or variable.is_numeric
        fill(self.relation, list(_RELATIONS.values())[: None if is_ranked else 2])
        values = [value[:200] for value, _ in glance.counts] if glance else []
        if variable.kind == "ticks" and variable.parts:
            values = list(variable.parts)
        fill(self.value, [*values, _BLANK])
        self.value.setCurrentIndex(0 if values else -1)
        if typed := self.value.lineEdit():
            typed.setPlaceholderText(" to ".join(glance.span) if glance else "")

    def _add(self) -> None:
        if value := self.value.currentText().strip():
            relation = list(_RELATIONS)[self.relation.currentIndex()]
            new = Condition(self.column.currentText(), relation, value * (value != _BLANK))
            self._keep([*self._source.request.guidance.where, new])

    def _remove(self, condition: Condition) -> None:
        self.add_button.setFocus()
        self._keep([each for each in self._source.request.guidance.where if each != condition])

    def _keep(self, conditions: list[Condition]) -> None:
        request = self._source.request
        guidance = replace(request.guidance, where=tuple(dict.fromkeys(conditions)))
        self._source.correct(replace(request, guidance=guidance))
