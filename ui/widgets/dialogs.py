"""Every question that the window asks. Call these through the module, so that tests can answer."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from ..preferences import preferences
from .plain import label, menu_text

_RENAME, _REPLACE = "Choose another name…", "Replace"
_ROLES = {
    "Cancel": QMessageBox.ButtonRole.RejectRole,
    "Later": QMessageBox.ButtonRole.RejectRole,
    "Discard": QMessageBox.ButtonRole.DestructiveRole,
    _REPLACE: QMessageBox.ButtonRole.DestructiveRole,
}


def ask(parent: QWidget, question: str, detail: str, buttons: Sequence[str]) -> str | None:
    """The label that was clicked. The first is the default; Escape means Cancel or Later."""
    box = QMessageBox(parent)
    box.setWindowTitle("Blanket Desktop")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setInformativeText(detail)
    added = [
        box.addButton(menu_text(text), _ROLES.get(text, QMessageBox.ButtonRole.AcceptRole))
        for text in buttons
    ]
    added[0].setProperty("primary", True)
    added[0].style().polish(added[0])
    box.setDefaultButton(added[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((text for text, each in zip(buttons, added, strict=True) if each is clicked), None)


def ask_text(
    parent: QWidget, title: str, prompt: str, text: str = "", long: bool = False
) -> str | None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(440)
    editor: QLineEdit | QPlainTextEdit
    if long:
        editor = QPlainTextEdit(text, tabChangesFocus=True)
        editor.moveCursor(QTextCursor.MoveOperation.End)
    else:
        editor = QLineEdit(text)
        editor.selectAll()
    standard = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(standard.Ok | standard.Cancel, dialog)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    for widget in (label(prompt), editor, buttons):
        layout.addWidget(widget)
    read = editor.text if isinstance(editor, QLineEdit) else editor.toPlainText
    answer = read() if dialog.exec() else None
    dialog.deleteLater()
    return answer


def choose_file(parent: QWidget, title: str, filters: str = "") -> Path | None:
    """`filters` is in Qt's form: "Tables (*.csv *.xlsx);;All files (*)"."""
    dialog = QFileDialog(parent, title, _last_folder(), filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def choose_folder(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title, _last_folder())
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _chosen(dialog)


def choose_save_path(parent: QWidget, title: str, name: str, filters: str) -> Path | None:
    """`name` is the suggestion. A name typed without a suffix gets the chosen filter's.

    If the file exists, the user has agreed to replace it.
    """
    suggestion = Path(_last_folder()) / name
    dialog = QFileDialog(parent, title, str(suggestion.parent), filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # Some systems' dialogs would ask about the name as typed, before it has its suffix.
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.selectFile(suggestion.name)
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.filterSelected.connect(
        lambda chosen: dialog.setDefaultSuffix(chosen.partition("*.")[2].split(" ")[0].rstrip(")"))
    )
    path = _chosen(dialog)
    if path is None or not path.exists():
        return path
    question = f"“{path.name}” already exists. Replace it?"
    answer = ask(parent, question, "What it holds now will be lost.", [_RENAME, _REPLACE, "Cancel"])
    if answer == _RENAME:
        return choose_save_path(parent, title, str(path), filters)
    return path if answer == _REPLACE else None


def _last_folder() -> str:
    return str(preferences().value("folder", str(Path.home())))


def _chosen(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path is not None:
        preferences().setValue("folder", str(path.parent))
    return path
