"""The form in which the user corrects how a file was read."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from blanket_desktop.inputs.profile import Holds
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QListWidget, QListWidgetItem, QWidget

from blanket_desktop.data.roles import Choices, Roles
from blanket_desktop.readers.tables.layout import Layout
from ui.inputs.preview import Preview, Request

from ..widgets.plain import label, tooltip
from .wording import DECIMAL_LABELS, KIND_LABELS, SEPARATOR_LABELS

_HEADER_LINES = 40
_FIELDS = {
    "sheet": ("Sheet", "The sheet of the workbook that holds the table."),
    "separator": ("Separator", "What stands between the cells of a line."),
    "header": ("Column names", "Where the column names are. Anything above them is skipped."),
    "decimal": ("Decimal mark", "Decides whether 1,234 is about one or about a thousand."),
    "kind": ("Cluster by", "Texts by meaning, measurements after standardising, vectors as given."),
    "key": ("Key", "Each item's code or ID. It never influences the clusters."),
    "text": ("Text", "The text to cluster or, beside numbers, each item's name."),
    "group": ("Group", "Known groups, used only to colour and to score the clusters."),
}
_ROLE_FIELDS = ("kind", "key", "text", "group")


class Corrections(QWidget):
    """Each box shows what is in effect; `changed` carries the request after a correction."""

    changed = Signal(object)

    def __init__(self, with_roles: bool) -> None:
        super().__init__()
        self._with_roles = with_roles
        self._preview: Preview | None = None
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self.boxes = {name: self._add_box(name) for name in _FIELDS}
        self.measurements = QListWidget()
        self.measurements.setAccessibleName("Columns to cluster by")
        self.measurements.itemChanged.connect(self._correct_measurements)
        self._caption = label("Columns to cluster by")
        self._form.addRow(self._caption)
        self._form.addRow(self.measurements)

    def show_preview(self, preview: Preview) -> None:
        self._preview = preview
        head, asked = preview.head, preview.request.layout
        found = head.layout if head else asked
        is_text = not preview.sheets and (head is None or found.separator is not None)
        # ARFF declares its own layout, and then leaves the header line unset.
        is_free = preview.is_table and (head is None or found.header is not None)
        word = "Line" if is_text else "Row"
        lines = {line: f"{word} {line}" for line in range(1, _HEADER_LINES + 1)}
        self._offer("sheet", {name: name for name in preview.sheets}, found.sheet)
        self._offer("separator", SEPARATOR_LABELS if is_free and is_text else {}, found.separator)
        self._offer("header", {0: "None", **lines} if is_free else {}, found.header)
        self._offer("decimal", DECIMAL_LABELS if is_free else {}, asked.decimal, True)
        self._show_roles(preview)

    def _show_roles(self, preview: Preview) -> None:
        columns = list(preview.content) if self._with_roles else []
        choices, roles = preview.request.choices, preview.roles
        self._offer("kind", KIND_LABELS if columns else {}, (roles or choices).kind)
        for name in _ROLE_FIELDS[1:]:
            options = {"": "None"} | {column: column for column in columns} if columns else {}
            self._offer(
                name, options, (getattr(roles, name) or "") if roles else getattr(choices, name)
            )
        kind, used = (roles or choices).kind, set((roles or choices).measurements or ())
        taken = (roles.key, roles.group) if roles else ()
        self.measurements.blockSignals(True)
        scrolled = self.measurements.verticalScrollBar().value()
        self.measurements.clear()
        for column in columns:
            if column not in taken and preview.content[column] is not Holds.NOTHING:
                item = QListWidgetItem(column, self.measurements)
                item.setSizeHint(QSize(0, self.fontMetrics().height() + 8))
                item.setToolTip(tooltip(f"{column}: {preview.content[column].value}"))
                item.setCheckState(
                    Qt.CheckState.Checked if column in used else Qt.CheckState.Unchecked
                )
        self.measurements.doItemsLayout()
        self.measurements.verticalScrollBar().setValue(scrolled)
        self.measurements.blockSignals(False)
        for row in (self._caption, self.measurements):
            self._form.setRowVisible(row, bool(columns) and kind not in (None, "texts"))

    def _add_box(self, name: str) -> QComboBox:
        title, help = _FIELDS[name]
        box = QComboBox()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(16)
        box.setToolTip(tooltip(help))
        box.setAccessibleName(title)
        box.activated.connect(lambda: self._correct(name, box.currentData()))
        self._form.addRow(title, box)
        return box

    def _offer(
        self, name: str, options: Mapping[Any, str], current: Any, automatic: bool = False
    ) -> None:
        box = self.boxes[name]
        box.clear()
        if automatic or current is None:
            box.addItem("Automatic", None)
        for value, text in options.items():
            box.addItem(text, value)
        if current is not None and current not in options:
            box.addItem(str(current), current)
        box.setCurrentIndex(0 if current is None else box.findData(current))
        self._form.setRowVisible(box, bool(options))

    def _correct(self, name: str, value: Any) -> None:
        assert self._preview is not None
        request = self._preview.request
        if name == "sheet":
            request = replace(request, layout=Layout(value), choices=Choices())
        elif name == "decimal":
            request = replace(request, layout=replace(request.layout, decimal=value))
        elif name in _ROLE_FIELDS:
            request = replace(request, choices=self._with_role(request, name, value))
        else:
            # The columns get other names, so choices among them no longer apply.
            layout = replace(request.layout, **{name: value})
            request = replace(request, layout=layout, choices=Choices())
        self.changed.emit(request)

    def _with_role(self, request: Request, name: str, value: Any) -> Choices:
        choices = request.choices
        if name == "kind":
            return replace(choices, kind=value, text=None, measurements=None)
        roles = self._preview.roles if self._preview else None
        # A column has one role: the role that it had is found anew.
        freed: dict[str, Any] = {
            each: None for each in _ROLE_FIELDS[1:] if value and getattr(choices, each) == value
        }
        return replace(choices, **freed | {name: value, "kind": (roles or choices).kind})

    def _correct_measurements(self, item: QListWidgetItem) -> None:
        assert self._preview is not None
        request = self._preview.request
        current: Roles | Choices = self._preview.roles or request.choices
        items = [self.measurements.item(row) for row in range(self.measurements.count())]
        ticked = [each.text() for each in items if each.checkState() == Qt.CheckState.Checked]
        unlisted = [
            name for name in current.measurements or () if name not in self._preview.content
        ]
        choices = replace(request.choices, kind=current.kind, measurements=(*ticked, *unlisted))
        self.changed.emit(replace(request, choices=choices))
