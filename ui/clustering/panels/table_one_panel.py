"""Table 1 of the clusters, and a heat map of their profiles."""

from textwrap import fill

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from blanket_desktop.clustering.describe.findings import table_of, themes_at
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.figures.figure import Figure
from blanket_desktop.findings.charts import profile_charts
from blanket_desktop.findings.table_one import TableOne, summarise
from blanket_desktop.findings.tables import table_one_note

from ...views.breakdown import choice_box, offer
from ...views.figure import FigureView
from ...widgets.layouts import column, row, scrolling
from ...widgets.plain import button, label
from ...widgets.tab_pages import TabPages
from ...widgets.table import ArrayTable, TableColumn
from ...workers.task import Task
from ..filtering import Filter
from ..session import Change, Session
from .breakdown_panel import level_names
from .panel import Panel

_ACROSS, _LETTERS, _WIDEST = 8, 16, 300
_NOTE_WIDTH = 270
_MOST_CLUSTERS, _FITTED_COLUMNS = 300, 30
_NO_COLUMNS = "This data has no numbers or categories to summarise."


def _summarised(result: Clustering, level: int, only: Filter) -> TableOne:
    themes = themes_at(result, level).within(only.kept, str(only)).first(_MOST_CLUSTERS)
    return summarise(themes, table_of(result.dataset))


def _noted(view: QWidget, note: QWidget) -> QWidget:
    """Beside it, since the window's messages float over the foot of the page."""
    page, words = QWidget(), column(label("How to read it", "heading"), note, margin=10)
    words.addStretch()
    page.setLayout(row((view, 1), scrolling(words, _NOTE_WIDTH)))
    return page


class TableOnePanel(Panel):
    export_requested = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.TREE | Change.FILTER)
        self.summary: TableOne | None = None
        self._task = Task(self)
        self.level, self.table, self.note = choice_box("Level"), ArrayTable(), label(role="muted")
        self.table.setAccessibleName("Table 1")
        self.table.setSortingEnabled(False)
        self.table.horizontalHeader().setDefaultSectionSize(_WIDEST // 2)
        self.table.horizontalHeader().setResizeContentsPrecision(0)
        self.table.horizontalHeader().setStretchLastSection(False)
        self.news, self.caption = label(role="muted"), label(role="muted")
        self.copy_button = button("Copy the table", self._copy)
        self.export_button = button(
            "Export this…", lambda: self.export_requested.emit(self.summary)
        )
        self._figures: list[Figure] = []
        self.chart, self.part = FigureView(), choice_box("Clusters in the heat map")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.chart)
        top = row(self.level, (self.news, 1), self.copy_button, self.export_button)
        self.pages = TabPages()
        self.pages.addTab(_noted(self.table, self.note), "Table")
        self.pages.addTab(_noted(scroll, self.caption), "Heat map")
        self.setLayout(column(top, (self.pages, 1), margin=6))
        self.pages.setCornerWidget(self.part)
        self.pages.currentChanged.connect(self._draw)
        self.part.currentIndexChanged.connect(self._draw)
        self.level.currentIndexChanged.connect(lambda: self.notice(Change.TREE))

    def forget(self) -> None:
        self._task.cancel()
        self._adopt(None)
        self.table.set_columns([])
        self._figures = []
        self._draw()

    def refresh(self, change: Change) -> None:
        result = self.session.result
        offer(self.level, level_names(result))
        self._adopt(None)
        self._task.start(
            _summarised,
            *(result, self.level.currentData(), self.session.filter),
            on_done=self._show,
            on_failed=lambda error: self.news.setText(error.message),
        )

    def _adopt(self, summary: TableOne | None) -> None:
        self.summary = summary
        self.news.setText(summary.themes.scope_note if summary else "Counting…")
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
        for place in range(min(len(summary.header), _FITTED_COLUMNS)):
            self.table.resizeColumnToContents(place)
        self.table.setColumnWidth(0, min(self.table.columnWidth(0), _WIDEST))
        self.note.setText(table_one_note(summary) if summary.summaries else _NO_COLUMNS)
        self._figures = profile_charts(summary, _ACROSS)
        count = len(self._figures)
        offer(self.part, {at: f"Part {at + 1} of {count}" for at in range(count)})
        self._draw()

    def _draw(self) -> None:
        figure = self._figures[self.part.currentIndex()] if self._figures else None
        self.part.setVisible(len(self._figures) > 1 and self.pages.currentIndex() == 1)
        self.chart.show_figure(figure)
        self.caption.setText(figure.caption if figure else "")

    def _copy(self) -> None:
        self.table.selectAll()
        self.table.copy()
        self.table.clearSelection()
        self.news.setText("Copied, for Excel. Export makes a Word table.")
