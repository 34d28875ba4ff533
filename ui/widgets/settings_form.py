"""The form for any `Settings` class, made from what its fields declare."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QToolButton, QToolTip, QVBoxLayout, QWidget

from blanket_desktop.settings import Setting, Settings

from .editors import Editor, NamesEditor, editor_for
from .plain import button, label, tool_button, tooltip
from .sections import Fold

Chosen = TypeVar("Chosen", bound=Settings)


class SettingsForm(QWidget, Generic[Chosen]):
    """Advanced fields are folded away, and a field shows only while it has an effect."""

    changed = Signal()

    def __init__(
        self,
        settings_class: type[Chosen],
        parent: QWidget | None = None,
        inner: tuple[str, str] = ("", ""),
    ) -> None:
        """`inner` is a field and a title: the advanced fields from it on get a second fold."""
        super().__init__(parent)
        self._class = settings_class
        self._declared = settings_class.declared()
        self._editors: dict[str, Editor] = {}
        self._rows: dict[str, list[QWidget]] = {}
        self._withheld: set[str] = set()
        self.advanced = Fold("Advanced settings")
        everyday, folded = _grid(), _grid()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(everyday)
        layout.addWidget(self.advanced)
        self.advanced.body.addLayout(folded)
        for name, declared in self._declared.items():
            if name == inner[0]:
                self.advanced.body.addWidget(fold := Fold(inner[1]))
                fold.body.addLayout(folded := _grid())
            self._add_field(folded if declared.advanced else everyday, name, declared)
        self.advanced.body.addWidget(button("Restore the defaults", self._restore_defaults))
        self.advanced.setVisible(any(field.advanced for field in self._declared.values()))
        self._restore_defaults()

    def settings(self) -> Chosen:
        return self._class.from_values({name: each.value() for name, each in self._editors.items()})

    def set_settings(self, settings: Chosen) -> None:
        for name, value in settings.values().items():
            with QSignalBlocker(self._editors[name]):
                self._editors[name].set_value(value)
        self._follow_edit()

    def editor(self, name: str) -> Editor:
        return self._editors[name]

    def set_field_visible(self, name: str, visible: bool) -> None:
        """For a field that does not apply to the data at hand."""
        self._withheld = self._withheld - {name} if visible else self._withheld | {name}
        self._show_fields()

    def offer_names(self, field: str, names: Sequence[str]) -> None:
        editor = self._editors[field]
        assert isinstance(editor, NamesEditor)
        editor.offer(names)

    def _add_field(self, grid: QGridLayout, name: str, declared: Setting) -> None:
        editor = self._editors[name] = editor_for(declared)
        editor.control.setAccessibleName(declared.label)
        editor.control.setAccessibleDescription(declared.help)
        editor.changed.connect(self._follow_edit)
        explain = _help_button(declared)
        widgets = self._rows[name] = [editor, explain]
        row = grid.rowCount()
        grid.addWidget(explain, row, 2)
        if declared.kind is bool:
            grid.addWidget(editor, row, 0, 1, 2)
        else:
            caption = label(declared.label)
            widgets.append(caption)
            if isinstance(editor, NamesEditor):
                grid.addWidget(caption, row, 0, 1, 2)
                grid.addWidget(editor, row + 1, 0, 1, 3)
            else:
                grid.addWidget(caption, row, 0)
                grid.addWidget(editor, row, 1)
        for widget in widgets:
            widget.setToolTip(tooltip(declared.help))

    def _restore_defaults(self) -> None:
        self.set_settings(self._class())

    def _follow_edit(self) -> None:
        self._show_fields()
        self.changed.emit()

    def _show_fields(self) -> None:
        for name, widgets in self._rows.items():
            for widget in widgets:
                widget.setVisible(self._applies(name))

    def _applies(self, name: str) -> bool:
        if name in self._withheld:
            return False
        if (condition := self._declared[name].only_when) is None:
            return True
        other, values = condition
        return self._applies(other) and self._editors[other].value() in values


def _grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(6)
    grid.setColumnStretch(0, 2)
    grid.setColumnStretch(1, 3)
    return grid


def _help_button(declared: Setting) -> QToolButton:
    explain = tool_button("?", f"Help on {declared.label}", "help")
    explain.setCursor(Qt.CursorShape.WhatsThisCursor)
    explain.clicked.connect(
        lambda: QToolTip.showText(
            explain.mapToGlobal(explain.rect().bottomLeft()), explain.toolTip(), explain
        )
    )
    return explain
