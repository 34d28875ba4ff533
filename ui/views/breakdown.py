"""A breakdown's controls, table and chart, for whichever tab has themes to count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from textwrap import fill

from PySide6.QtCore import QModelIndex, QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea, QWidget

from blanket_desktop.data.periods import PERIODS
from blanket_desktop.data.variable import Variable
from blanket_desktop.errors import BlanketError
from blanket_desktop.figures.figure import Figure
from blanket_desktop.findings.breakdown import Breakdown, BreakdownChoice, Shown
from blanket_desktop.findings.sentences import about
from blanket_desktop.findings.tables import cell_text, mark
from blanket_desktop.spelling.numbers import plain_number

from ..widgets.layouts import column, row
from ..widgets.plain import label
from ..widgets.tab_pages import TabPages
from ..widgets.table import ArrayTable, TableColumn
from .figure import FigureView

_SHOWN = {"column": "% of each value", "row": "% of each {}", "counts": "Counts"}
_MOST_COLUMNS = 400


def choice_box(name: str) -> QComboBox:
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
    box.setAccessibleName(name)
    box.setMaximumWidth(240)
    return box


def offer(box: QComboBox, entries: dict[object, str]) -> None:
    """Keeps what was chosen, if it is still on offer."""
    chosen = box.currentData()
    with QSignalBlocker(box):
        box.clear()
        for value, text in entries.items():
            box.addItem(text, value)
        box.setCurrentIndex(max(box.findData(chosen), 0))


class BreakdownControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.level, self.column = choice_box("Level"), choice_box("Column")
        self.period, self.shown = choice_box("Period"), choice_box("Figures")
        self.edges = QLineEdit(placeholderText="Cut at, such as 40 65")
        self.edges.setFixedWidth(170)
        self.edges.setAccessibleName("Lowest values of the bands")
        offer(self.period, {"": "Best period"} | {each: f"By {each}" for each in PERIODS})
        self._variables: dict[str, Variable] = {}
        self.by = label("by", wrap=False)
        self.setLayout(row(self.level, self.by, self.column, self.period, self.edges, self.shown))
        self.column.currentIndexChanged.connect(self._fit_column)
        for box in (self.level, self.column, self.period, self.shown):
            box.currentIndexChanged.connect(self.changed)
        self.edges.editingFinished.connect(self.changed)

    def set_options(
        self, variables: Sequence[Variable], levels: dict[object, str], kind: str
    ) -> None:
        self._variables = {each.name: each for each in variables}
        before = self.column.currentData()
        offer(self.column, {each.name: each.title for each in variables})
        offer(self.level, levels)
        offer(self.shown, {shown: text.format(kind) for shown, text in _SHOWN.items()})
        if before != self.column.currentData() or not variables:
            self._fit_column()

    def choice(self) -> BreakdownChoice:
        """Edges are parted by spaces, semicolons, or commas with a space; 7,5 is a decimal."""
        typed = re.split(r"[\s;]+", self.edges.text().replace(", ", " ").strip(" ;,"))
        try:
            edges = tuple(float(each.replace(",", ".")) for each in typed if each)
        except ValueError:
            raise BlanketError("Type the lowest number of each band, such as 40 65 80.") from None
        return BreakdownChoice(
            self.column.currentData(),
            self.level.currentData() or 1,
            self.period.currentData() or None,
            edges,
            self.shown.currentData(),
        )

    def set_choice(self, choice: BreakdownChoice) -> None:
        values = choice.column, choice.level, choice.period or "", choice.shown
        with QSignalBlocker(self):
            boxes = self.column, self.level, self.period, self.shown
            for box, value in zip(boxes, values, strict=True):
                box.setCurrentIndex(max(box.findData(value), 0))
            self.edges.setText(" ".join(map(plain_number, choice.edges)))
        self.changed.emit()

    def _fit_column(self) -> None:
        variable = self._variables.get(self.column.currentData())
        self.period.setVisible(variable is not None and variable.kind == "date")
        self.edges.setVisible(variable is not None and variable.kind == "number")
        self.edges.clear()


@dataclass(frozen=True, eq=False)
class _BandColumn(TableColumn):
    """Sorts by its numbers, and shows them with their marks."""

    spelled: partial[str] | None = None

    def text(self, row: int) -> str:
        return self.spelled(row) if self.spelled else ""


def _spelled(breakdown: Breakdown, shown: Shown, band: int, theme: int) -> str:
    return f"{mark(breakdown, theme, band)} {cell_text(breakdown, shown, theme, band)}".strip()


class BreakdownView(QWidget):
    """`cell_clicked` gives a theme and a band."""

    cell_clicked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.table, self.chart, self.note = ArrayTable(), FigureView(), label(role="muted")
        self.table.setAccessibleName("Breakdown")
        self.table.horizontalHeader().setStretchLastSection(False)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.chart)
        self.pages = TabPages()
        self.pages.addTab(scroll, "Chart")
        self.pages.addTab(self.table, "Table")
        self.setLayout(column((self.pages, 1), self.note))
        self.chart.clicked.connect(lambda cell: self.cell_clicked.emit(*cell))
        self._notes = "", ""
        self.pages.currentChanged.connect(self._explain)
        self.table.clicked.connect(self._click)

    def clear(self) -> None:
        self.table.set_columns([])
        self.chart.show_figure(None)
        self._notes = "", ""
        self._explain()

    def show_breakdown(self, breakdown: Breakdown, shown: Shown, chart: Figure) -> None:
        themes, bands = breakdown.themes, breakdown.bands
        values = breakdown.counts if shown == "counts" else breakdown.shares(shown)
        columns = [
            _BandColumn(
                f"{fill(name, 18, max_lines=3, placeholder='…')}\n(n = {breakdown.totals[band]:,})",
                values[:, band],
                spelled=partial(_spelled, breakdown, shown, band),
            )
            for band, name in enumerate(bands.names[:_MOST_COLUMNS])
        ]
        names = TableColumn(themes.kind.capitalize(), themes.names)
        self.table.set_columns([names, TableColumn("n", themes.sizes), *columns])
        header, measure = self.table.horizontalHeader(), self.fontMetrics().horizontalAdvance
        for place, each in enumerate(columns, 2):
            header.resizeSection(place, min(max(map(measure, each.title.splitlines())), 200) + 36)
        self.chart.show_figure(chart)
        self._notes = chart.caption, about(breakdown, shown)
        self._explain()

    def _explain(self) -> None:
        self.note.setText(self._notes[self.pages.currentIndex()])

    def _click(self, index: QModelIndex) -> None:
        if index.column() > 1:
            self.cell_clicked.emit(int(self.table.source.rows[index.row()]), index.column() - 2)
