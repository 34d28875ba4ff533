"""Everything that can be said about the selected column."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from blanket_desktop.data.guidance import ColumnChoice
from blanket_desktop.data.summary import Glance
from blanket_desktop.data.variable import Variable

from ..inputs.reading import Reading
from ..inputs.source import Source
from ..widgets.layouts import column, row, scrolling
from ..widgets.plain import button, label, tooltip
from .offer_box import OfferBox, fill, narrow_box
from .offers import KINDS, about, kind_offer, offer_for, role_offer
from .variable_list import assumptions

_WIDTH = 280


class ColumnForm(QWidget):
    """With several columns selected, it offers only their kind and role."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source, self._variable = source, Variable("", "text")
        self.title, self.notes = label(role="heading"), label(role="muted")
        self.kind, self.role = OfferBox(source), OfferBox(source)
        self.date_order = OfferBox(source)
        self.label, self.unit = self._field("label"), self._field("unit")
        self.levels = Levels(source)
        self.codes = QListWidget()
        self.codes.setFlow(QListWidget.Flow.LeftToRight)
        self.codes.setWrapping(True)
        self.codes.setAccessibleName("Values that mean not measured")
        self.codes.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.new_code = narrow_box("A value that means not measured", editable=True)
        self.add_button = button("Add", self._add_code)
        self.zero = QCheckBox("0 is blank")
        self.reset_button = button("Reset this column", self._reset)
        if typed := self.new_code.lineEdit():
            typed.setPlaceholderText("Such as 999")
            typed.returnPressed.connect(self._add_code)
        self.codes.itemChanged.connect(lambda: self._declare())
        self.zero.clicked.connect(lambda ticked: self._say(zero_is_blank=ticked))

        self._form = QFormLayout()
        for box in (self.kind, self.role, self.date_order):
            self._form.addRow(box.caption, box)
        self._form.addRow("Label", self.label)
        self._form.addRow("Unit", self.unit)
        self._missing = QWidget()
        caption = label("Values that mean “not measured”", "heading")
        adding = row((self.new_code, 1), self.add_button)
        self._missing.setLayout(column(caption, self.codes, adding, self.zero))
        body = column(self.title, self.notes)
        body.addLayout(self._form)
        for part in (self.levels, self._missing):
            body.addSpacing(2)
            body.addWidget(part)
        body.addWidget(self.reset_button, 0, Qt.AlignmentFlag.AlignLeft)
        body.addStretch(1)
        body.setContentsMargins(6, 2, 4, 0)
        self._content = scrolling(body)
        self.setLayout(column(self._content))
        self.setFixedWidth(_WIDTH)

    def show_columns(self, reading: Reading, names: list[str]) -> None:
        self._content.setVisible(bool(names))
        if not names or reading.table is None:
            return
        before, variable = self._variable, reading.table[names[0]]
        self._variable, glance = variable, reading.glances.get(variable.name, Glance(0))
        is_one = len(names) == 1 and reading.can_change
        is_own = is_one and not reading.follows
        self.title.setText(variable.name if len(names) == 1 else f"{len(names):,} columns")
        notes = assumptions(reading, variable) if len(names) == 1 else []
        if len(names) == 1 and (reason := reading.roles.left_out.get(variable.name)):
            notes.append(f"Left out ({reason}).")
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))
        self.kind.show_offer(kind_offer(reading, names), KINDS[variable.kind])
        role = role_offer(reading, names)
        self.role.show_offer(role, reading.uses.get(role.current, ""))
        is_date = is_one and variable.kind == "date"
        self.date_order.show_offer(offer_for(reading, "date_order") if is_date else None)
        own_label = variable.label * (variable.label != variable.name)
        for field, text in ((self.label, own_label), (self.unit, variable.unit)):
            if before.name != variable.name or not field.isModified():
                field.setText(text)
                field.setCursorPosition(0)
        self._form.setRowVisible(self.label, is_own)
        self._form.setRowVisible(self.unit, is_own and variable.kind == "number")
        self.levels.setVisible(is_own and variable.kind == "category")
        self.levels.show_levels(variable, glance)
        self._missing.setVisible(is_one and variable.kind not in ("key", "date"))
        self._show_codes(glance, keep=before.name == variable.name)
        self.zero.setVisible(is_own and variable.kind == "number" and not variable.parts)
        self.zero.setChecked(variable.zero_is_blank)
        self.reset_button.setVisible(is_one and variable.name in reading.request.guidance.columns)

    def _show_codes(self, glance: Glance, keep: bool) -> None:
        """A code that was unticked stays in the list, so that it can be ticked again."""
        missing, place = self._variable.missing, self.codes.currentRow()
        earlier = [item.text() for item in self._code_items()] if keep else []
        with QSignalBlocker(self.codes):
            self.codes.clear()
            for code in dict.fromkeys([*earlier, *missing]):
                state = Qt.CheckState.Checked if code in missing else Qt.CheckState.Unchecked
                item = QListWidgetItem(code, self.codes)
                item.setCheckState(state)
                width = self.fontMetrics().horizontalAdvance(code) + 40
                item.setSizeHint(QSize(min(max(width, 120), 240), self.fontMetrics().height() + 4))
        self.codes.setCurrentRow(place if keep else -1)
        self.codes.setVisible(self.codes.count() > 0)
        lines = min((self.codes.count() + 1) // 2, 3)
        self.codes.setFixedHeight(lines * (self.fontMetrics().height() + 4) + 6)
        fill(self.new_code, [cell for cell in glance.cells if len(cell) < 80])
        self.new_code.setCurrentIndex(-1)

    def _code_items(self) -> list[QListWidgetItem]:
        return [self.codes.item(place) for place in range(self.codes.count())]

    def _field(self, name: str) -> QLineEdit:
        def finish() -> None:
            if field.isModified():
                field.setModified(False)
                self._say(**{name: field.text().strip()})

        field = QLineEdit(placeholderText="optional")
        field.setAccessibleName(name.title())
        field.editingFinished.connect(finish)
        return field

    def _say(self, **changes: Any) -> None:
        self._source.correct(about(self._source.request, self._variable.name, **changes))

    def _add_code(self) -> None:
        if code := self.new_code.currentText().strip():
            self.new_code.clearEditText()
            QListWidgetItem(code, self.codes).setCheckState(Qt.CheckState.Checked)

    def _declare(self) -> None:
        items = self._code_items()
        codes = [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]
        request, name = self._source.request, self._variable.column
        self._source.correct(about(request, name, missing=tuple(dict.fromkeys(codes))))

    def _reset(self) -> None:
        request = self._source.request
        said = {k: v for k, v in request.guidance.columns.items() if k != self._variable.name}
        self._source.correct(replace(request, guidance=replace(request.guidance, columns=said)))


class Levels(QWidget):
    """A category's levels. Two that are given one name become one."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source, self._name = source, ""
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setAccessibleName("Levels")
        self.tree.setUniformRowHeights(True)
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.tree.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        header = self.tree.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.rename_button = button("Rename", self._edit)
        self.merge_button = button("Merge", self._merge)
        self.merge_button.setToolTip(tooltip("Select two or more levels with Ctrl or Shift."))
        self.up_button = button("↑", lambda: self._move(-1))
        self.down_button = button("↓", lambda: self._move(1))
        for arrow, name in ((self.up_button, "Move up"), (self.down_button, "Move down")):
            arrow.setAccessibleName(name)
            arrow.setToolTip(tooltip(name))
            arrow.setFixedWidth(38)
        self.ordered = QCheckBox("These levels run from low to high")
        buttons = row(self.rename_button, self.merge_button, self.up_button, self.down_button)
        self.setLayout(column(label("Levels", "heading"), self.tree, buttons, self.ordered))
        self.ordered.clicked.connect(lambda ticked: self._say(ordered=ticked))
        self.tree.itemActivated.connect(self._edit)
        self.tree.itemChanged.connect(lambda item: self._rename([item], item.text(0).strip()))
        self.tree.itemSelectionChanged.connect(self._follow_selection)

    def show_levels(self, variable: Variable, glance: Glance) -> None:
        current = self.tree.currentItem() if variable.name == self._name else None
        chosen, self._name = current and current.text(0), variable.name
        line = self.fontMetrics().height() + 6
        self.tree.clear()
        for level, count in glance.counts if variable.kind == "category" else ():
            item = QTreeWidgetItem([level, f"{count:,}"])
            item.setData(0, Qt.ItemDataRole.UserRole, level)
            item.setSizeHint(0, QSize(0, line))
            item.setToolTip(0, tooltip(level))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.tree.addTopLevelItem(item)
            if level == chosen:
                self.tree.setCurrentItem(item)
        lines = min(max(len(variable.levels), 2), 7)
        self.tree.setFixedHeight(lines * line + 4)
        self.ordered.setChecked(variable.ordered)
        self._follow_selection()

    def _follow_selection(self) -> None:
        count = len(self.tree.selectedItems())
        self.merge_button.setEnabled(count > 1)
        for each in (self.rename_button, self.up_button, self.down_button):
            each.setEnabled(count == 1)

    def _say(self, **changes: Any) -> None:
        self._source.correct(about(self._source.request, self._name, **changes))

    def _order(self) -> tuple[str, ...]:
        items = map(self.tree.topLevelItem, range(self.tree.topLevelItemCount()))
        return tuple(item.data(0, Qt.ItemDataRole.UserRole) for item in items if item)

    def _edit(self) -> None:
        if item := self.tree.currentItem():
            self.tree.editItem(item, 0)

    def _merge(self) -> None:
        items = sorted(self.tree.selectedItems(), key=self.tree.indexOfTopLevelItem)
        self._rename(items, " or ".join(item.text(0) for item in items))

    def _rename(self, items: list[QTreeWidgetItem], name: str) -> None:
        levels = [item.data(0, Qt.ItemDataRole.UserRole) for item in items]
        with QSignalBlocker(self.tree):
            for item in items:
                item.setText(0, name := name or levels[0])
                item.setData(0, Qt.ItemDataRole.UserRole, name)
        said = dict(self._source.request.guidance.columns.get(self._name, ColumnChoice()).renamed)
        renamed = {level: name for level in levels if level not in said}
        renamed |= {found: name if now in levels else now for found, now in said.items()}
        self._say(renamed=tuple(renamed.items()), order=self._order())

    def _move(self, step: int) -> None:
        place = self.tree.currentIndex().row()
        if 0 <= place + step < self.tree.topLevelItemCount():
            with QSignalBlocker(self.tree):
                if item := self.tree.takeTopLevelItem(place):
                    self.tree.insertTopLevelItem(place + step, item)
                    self.tree.setCurrentItem(item)
            self._say(order=self._order())
