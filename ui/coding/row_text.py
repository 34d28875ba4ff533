"""One row in full: its text, and under that its other cells."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit

from blanket_desktop.clustering.items.dataset import Dataset

from ..views.item_columns import further_columns
from ..widgets.table import TableColumn
from ..widgets.theme import colours

_MOST_FACTS, _LONGEST_FACT = 30, 300
_LARGER, _SHORT_TEXT = (1.25, 1.6), 900


def other_columns(dataset: Dataset, codes_column: str) -> dict[TableColumn, bool]:
    """Without the column that the codes came from: it does not follow the user's changes."""
    table = dataset.table
    title = table[codes_column].title if table and codes_column in table.variables else None
    return {each: on for each, on in further_columns(dataset).items() if each.title != title}


class RowText(QPlainTextEdit):
    def __init__(self) -> None:
        self._text = self._facts = ""
        super().__init__(readOnly=True)
        self.setAccessibleName("The row's text")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(15)

    def show_row(self, dataset: Dataset, row: int, others: list[TableColumn]) -> None:
        cells = ((each.title, each.text(row)) for each in others[:_MOST_FACTS])
        facts = (f"{title}: {cell[:_LONGEST_FACT]}" for title, cell in cells if cell.strip())
        self._text, self._facts = dataset.label(row), "\n".join(facts)
        self._write()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._text:
            self._write()

    def _write(self) -> None:
        large, quiet = QTextCharFormat(), QTextCharFormat()
        larger = _LARGER[len(self._text) < _SHORT_TEXT]
        large.setFontPointSize(larger * self.fontInfo().pointSizeF())
        quiet.setForeground(QColor(colours().muted))
        self.clear()
        cursor = self.textCursor()
        cursor.insertText(self._text, large)
        cursor.insertText(f"\n\n{self._facts}".rstrip(), quiet)
        self.moveCursor(cursor.MoveOperation.Start)
