"""One control for each kind of setting, all with the same three members."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from blanket_desktop.settings import AUTO, Setting

from . import dialogs
from .plain import button, menu_text

_NO_LIMIT = 2**31 - 1
_FIRST_COUNT = 10


class Editor(QWidget):
    """`control` is the Qt widget that the user works with."""

    changed = Signal()

    def __init__(self, control: QWidget) -> None:
        super().__init__()
        self.control = control
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.addWidget(control, 1)
        self.setFocusProxy(control)
        control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)

    def value(self) -> Any:
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        raise NotImplementedError

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Scrolling the panel must not change whichever setting passes under the pointer.
        if event.type() == QEvent.Type.Wheel and not self.control.hasFocus():
            event.ignore()
            return True
        return False


class ChoiceEditor(Editor):
    def __init__(self, declared: Setting) -> None:
        self._box = QComboBox(minimumContentsLength=8)
        self._box.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        super().__init__(self._box)
        choices = dict(declared.choices or {})
        for value, text in (
            ({AUTO: "Automatic"} if declared.allows_auto else {}) | choices
        ).items():
            self._box.addItem(text, value)
        self._box.view().setMinimumWidth(self._box.view().sizeHintForColumn(0) + 24)
        self._box.currentIndexChanged.connect(self.changed)

    def value(self) -> Any:
        return self._box.currentData()

    def set_value(self, value: Any) -> None:
        self._box.setCurrentIndex(self._box.findData(value))


class ChoiceOrFolderEditor(ChoiceEditor):
    """The last entry asks for a folder, which then joins the choices."""

    def __init__(self, declared: Setting) -> None:
        super().__init__(declared)
        self._title, self._value = declared.label, declared.default
        self._box.addItem("From a folder…")
        self._box.activated.connect(self._follow_choice)

    def value(self) -> Any:
        return self._box.currentData() or self._value

    def set_value(self, value: Any) -> None:
        self._value = value
        if self._box.findData(value) < 0:
            self._box.insertItem(self._box.count() - 1, PurePath(value).name, value)
        super().set_value(value)

    def _follow_choice(self) -> None:
        asks = self._box.currentData() is None
        folder = dialogs.choose_folder(self, self._title) if asks else None
        self.set_value(str(folder) if folder else self.value())


class SwitchEditor(Editor):
    def __init__(self, declared: Setting) -> None:
        self._box = QCheckBox(menu_text(declared.label))
        super().__init__(self._box)
        self._box.toggled.connect(self.changed)

    def value(self) -> Any:
        return self._box.isChecked()

    def set_value(self, value: Any) -> None:
        self._box.setChecked(value)


class _NumberBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        if self.testAttribute(Qt.WidgetAttribute.WA_ForceDisabled):
            return "–"  # A greyed-out number would read as the one that Auto chose.
        text = super().textFromValue(value)
        point = self.locale().decimalPoint()
        return text.rstrip("0").removesuffix(point) if point in text else text


class NumberEditor(Editor):
    """With an "Auto" tick beside the number where the setting allows that."""

    def __init__(self, declared: Setting) -> None:
        self._kind = declared.kind
        self._box = _NumberBox(decimals=0 if declared.kind is int else 6)
        super().__init__(self._box)
        low = -_NO_LIMIT if declared.minimum is None else declared.minimum
        high = _NO_LIMIT if declared.maximum is None else declared.maximum
        self._box.setRange(low, high)
        self._box.setMinimumWidth(64)
        if declared.kind is float:
            self._box.setSingleStep(0.05 if high - low <= 2 else 0.1)
        if declared.allows_auto:
            self._box.setValue(_FIRST_COUNT if declared.kind is int else 1)
        self._box.valueChanged.connect(self.changed)
        self.automatic = QCheckBox("Auto")
        self.automatic.setAccessibleName(f"{declared.label}: automatic")
        self.automatic.toggled.connect(self._follow_automatic)
        self.row.addWidget(self.automatic)
        self.automatic.setVisible(declared.allows_auto)

    def value(self) -> Any:
        return AUTO if self.automatic.isChecked() else self._kind(self._box.value())

    def set_value(self, value: Any) -> None:
        self.automatic.setChecked(value == AUTO)
        if value != AUTO:
            self._box.setValue(value)

    def _follow_automatic(self, automatic: bool) -> None:
        self._box.setEnabled(not automatic)
        self._box.setValue(self._box.value())
        self.changed.emit()


class TextEditor(Editor):
    def __init__(self) -> None:
        self._line = QLineEdit()
        super().__init__(self._line)
        self._line.textChanged.connect(self.changed)

    def value(self) -> Any:
        return self._line.text()

    def set_value(self, value: Any) -> None:
        self._line.setText(value)


class FileEditor(TextEditor):
    def __init__(self, declared: Setting) -> None:
        super().__init__()
        self._title = declared.label
        self._line.setPlaceholderText("None")
        self._line.setClearButtonEnabled(True)
        self.browse = button("…", self._choose)
        self.browse.setAccessibleName(f"Choose a file: {declared.label}")
        self.row.addWidget(self.browse)

    def _choose(self) -> None:
        if path := dialogs.choose_file(self, self._title):
            self.set_value(str(path))


class NamesEditor(Editor):
    """A list to tick. The names on offer depend on the data, so they come later."""

    def __init__(self) -> None:
        self._list = QListWidget()
        super().__init__(self._list)
        self._list.setSpacing(2)
        self._list.setFixedHeight(6 * self.fontMetrics().lineSpacing() + 16)
        self._list.itemChanged.connect(self.changed)

    def value(self) -> Any:
        return tuple(
            item.text() for item in self._items() if item.checkState() == Qt.CheckState.Checked
        )

    def set_value(self, value: Any) -> None:
        offered = [item.text() for item in self._items()]
        self._fill(list(dict.fromkeys([*offered, *value])), value)

    def offer(self, names: Sequence[str]) -> None:
        self._fill(names, self.value())

    def _items(self) -> list[QListWidgetItem]:
        return [self._list.item(row) for row in range(self._list.count())]

    def _fill(self, names: Sequence[str], ticked: Sequence[str]) -> None:
        self._list.clear()
        for name in names:
            item = QListWidgetItem(name)
            item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
            self._list.addItem(item)
        self.changed.emit()


def editor_for(declared: Setting) -> Editor:
    if declared.or_folder:
        return ChoiceOrFolderEditor(declared)
    if declared.choices is not None:
        return ChoiceEditor(declared)
    if declared.kind is bool:
        return SwitchEditor(declared)
    if declared.kind in (int, float):
        return NumberEditor(declared)
    if declared.is_file:
        return FileEditor(declared)
    return NamesEditor() if declared.kind is tuple else TextEditor()
