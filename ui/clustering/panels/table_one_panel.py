"""Table 1 of the clusters, beside a heat map of their profiles."""

from textwrap import fill

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from blanket_desktop.clustering.describe.findings import table_of, themes_at
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.findings.charts import MOST_ROWS, profile_charts
from blanket_desktop.findings.table_one import TableOne, summarise
from blanket_desktop.findings.tables import table_one_note

from ...views.breakdown import choice_box, offer
from ...views.figure import FigureView
from ...widgets.layouts import column, empty_layout, row, split
from ...widgets.plain import button, label
from ...widgets.table import ArrayTable, TableColumn
from ...workers.task import Task
from ..filtering import Filter
from ..session import Change, Session
from .breakdown_panel import level_names
from .panel import Panel

_ACROSS, _LETTERS = 6, 16
_NO_COLUMNS = "This data has no numbers or categories to summarise."


def _summarised(result: Clustering, level: int, only: Filter) -> TableOne:
    themes = themes_at(result, level).within(only.kept, str(only)).first(MOST_ROWS)
    return summarise(themes, table_of(result.dataset))


class TableOnePanel(Panel):
    export_requested = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.TREE | Change.FILTER)
        self.summary: TableOne | None = None
        self._task = Task(self)
        self.level, self.table, self.note = choice_box("Level"), ArrayTable(), label(role="muted")
        self.table.setAccessibleName("Table 1")
        self.table.setSortingEnabled(False)
        self.table.horizontalHeader().setStretchLastSection(False)
        self.news = label(role="muted")
        self.copy_button = button("Copy the table", self._copy)
        self.export_button = button(
            "Export this…", lambda: self.export_requested.emit(self.summary)
        )
        self._charts, charts = column(), QWidget()
        charts.setLayout(self._charts)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(charts)
        top = row(self.level, (self.news, 1), self.copy_button, self.export_button)
        body = split("table 1", {self.table: 62, scroll: 38})
        self.setLayout(column(top, (body, 1), self.note, margin=6))
        self.level.currentIndexChanged.connect(lambda: self.notice(Change.TREE))

    def forget(self) -> None:
        self._task.cancel()
        self._adopt(None)
        self.table.set_columns([])
        empty_layout(self._charts)

    def refresh(self, change: Change) -> None:
        result = self.session.result
        offer(self.level, level_names(result))
        self._adopt(None)
        self._task.start(
            _summarised,
            *(result, self.level.currentData(), self.session.filter),
            on_done=self._show,
            on_failed=lambda error: self.note.setText(error.message),
        )

    def _adopt(self, summary: TableOne | None) -> None:
        self.summary = summary
        self.news.setText(summary.themes.scope_note if summary else "")
        for each in (self.copy_button, self.export_button):
            each.setEnabled(summary is not None)

    def _show(self, summary: TableOne) -> None:
        self._adopt(summary)
        cells = zip(*summary.rows(), strict=True)
        titles = (
            fill(name, _LETTERS, break_long_words=False, break_on_hyphens=False)
            for name in summary.header
        )
        self.table.set_columns(list(map(TableColumn, titles, cells)))
        self.table.resizeColumnsToContents()
        self.note.setText(table_one_note(summary) if summary.summaries else _NO_COLUMNS)
        empty_layout(self._charts)
        for figure in profile_charts(summary, _ACROSS):
            self._charts.addWidget(view := FigureView())
            view.show_figure(figure)

    def _copy(self) -> None:
        self.table.selectAll()
        self.table.copy()
        self.table.clearSelection()
        self.news.setText("Copied, for Excel. Export makes a Word table.")
