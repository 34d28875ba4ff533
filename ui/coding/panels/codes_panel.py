"""The codes with their shares and error rates, and the buttons that change them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from blanket_desktop.clustering.items.codes import NONE_OF_THESE
from blanket_desktop.coding import edits
from blanket_desktop.coding.assess import CodeFigures
from blanket_desktop.coding.findings import share_chart, with_interval

from ...views.figure import FigureView
from ...views.item_columns import FittedTable
from ...widgets.layouts import column, row, scrolling, split
from ...widgets.plain import button, label
from ...widgets.table import TableColumn
from ..commands import Commands
from ..session import Change, Session
from .panel import Panel

_MEANINGS = {
    "share": "how many of all rows have the code, corrected for the model's errors",
    "precision": "when the model gives the code, how often you agree",
    "recall": "of the rows to which you would give the code, how many the model finds",
}
_NOTE = " ".join(f"{name.capitalize()}: {text}." for name, text in _MEANINGS.items())


@dataclass(frozen=True, eq=False)
class _Estimates(TableColumn):
    """Sorts by the estimate, and shows its interval too."""

    texts: tuple[str, ...] = ()

    def text(self, row: int) -> str:
        return self.texts[row]


class CodesPanel(Panel):
    rows_requested = Signal(object)

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session, Change.WORK | Change.FIGURES)
        self._names: list[str] = []
        self.table, self.chart = FittedTable(), FigureView(hugs=True)
        self.table.setAccessibleName("Codes")
        self.note, self.caption = label(role="muted"), label(role="muted")
        self.merge_button = button("Merge…", lambda: commands.merge_codes(self.selected()))
        self.merge_button.setToolTip("Select two or more codes first, with Ctrl and a click.")
        self._for_one = [
            button("Rename…", lambda: commands.rename_code(self.selected()[0])),
            button("Describe…", lambda: commands.describe_code(self.selected()[0])),
            button("Remove", lambda: commands.edit(edits.remove_code, self.selected()[0])),
            button("Read its rows", lambda: self.rows_requested.emit(self.selected()[0])),
        ]
        buttons = row(button("Add…", commands.add_code), self.merge_button, *self._for_one)
        buttons.addStretch()
        left, right = QWidget(), QWidget()
        left.setLayout(column(buttons, (self.table, 1), self.note, margin=12))
        chart = column(self.chart, self.caption)
        chart.addStretch()
        heading = label("Share of each code", "heading")
        right.setLayout(column(heading, (scrolling(chart), 1), margin=12))
        self.setLayout(column(split("codes", {left: 64, right: 36})))
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.table.row_activated.connect(lambda at: self.rows_requested.emit(self._names[at]))
        self.chart.clicked.connect(self.rows_requested)

    def selected(self) -> list[str]:
        names = (self._names[place] for place in self.table.selected_rows())
        return [name for name in names if name != NONE_OF_THESE]

    def refresh(self, change: Change) -> None:
        book, judged, chosen = self.session.codebook, self.session.judged, self.selected()
        known = {code.name: code for code in judged.figures.codes} if judged else {}
        codes = [
            known.get(name) or CodeFigures(name, int(count), int(count), None, None, None)
            for name, count in zip((*book.names, NONE_OF_THESE), book.counts, strict=True)
            if name != NONE_OF_THESE or count or name in known
        ]
        self._names = [code.name for code in codes]
        counts = np.array([code.count for code in codes], np.intp)
        columns = [
            TableColumn("Code", self._names),
            TableColumn("Rows", counts),
            TableColumn("By you", np.array([code.by_user for code in codes], np.intp)),
        ]
        for name, meaning in _MEANINGS.items():
            found = [getattr(code, name) for code in codes]
            values = np.array([each.value if each else np.nan for each in found])
            texts = tuple(map(with_interval, found))
            columns.append(
                _Estimates(name.capitalize(), values, help=meaning.capitalize(), texts=texts)
            )
        shares = np.array([code.share.value if code.share else 0 for code in codes])
        self.table.set_columns(columns, np.lexsort((-counts, -shares)))
        if chosen and chosen[0] in self._names:
            self.table.select_row(self._names.index(chosen[0]))
        is_unchecked = bool(judged and not judged.figures.accuracy)
        unchecked = "The model's codes are unchecked so far. " * is_unchecked
        self.note.setText(f"{unchecked}{_NOTE} In brackets: the 95% interval.")
        figure = share_chart(judged.learnt, judged.figures) if judged and counts.any() else None
        self.chart.show_figure(figure)
        self.chart.setVisible(figure is not None)
        lack = "No figures yet." if judged else self.session.problem or "Working them out…"
        self.caption.setText(figure.caption if figure else lack)
        self._enable()

    def _enable(self) -> None:
        count = len(self.selected())
        self.merge_button.setEnabled(count > 1)
        for each in self._for_one:
            each.setEnabled(count == 1)
