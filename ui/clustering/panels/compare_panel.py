"""Every algorithm on the same data, ranked; any of them opens in the views."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget, QWidget

from blanket_desktop.clustering.build.compare import Comparison
from blanket_desktop.clustering.charts import ranking_chart
from blanket_desktop.clustering.ranking import Ranking

from ...views.figure import FigureView
from ...widgets.empty_state import EmptyState
from ...widgets.layouts import column, row, split
from ...widgets.plain import button, label
from ...widgets.table import ArrayTable, TableColumn

_COLUMNS = {
    "name": ("Algorithm", None, "Best first. Double-click a row to open it in the views."),
    "overall": ("Overall", ".2f", "The other measures together, from 0 to 1."),
    "silhouette": ("Separation", "z.2f", "The silhouette of the top level, from −1 to 1."),
    "stability": ("Stability", ".2f", "1 if other samples of the items give the same clusters."),
    "clustered": ("Clustered", ".0%", "The share of items that were not left unclustered."),
    "agreement": ("Agreement", "z.2f", "With your groups: 0 is chance, 1 a perfect match (AMI)."),
    "clusters": ("Clusters", None, "At the top level."),
    "leaves": ("Final clusters", None, "How many clusters are not split any further."),
    "seconds": ("Seconds", ".1f", "The time taken to cluster."),
}


class ComparePanel(QWidget):
    """A project keeps only the `ranking`, so without its `comparison` a row must be run again."""

    requested = Signal()
    chosen = Signal(object)
    run_requested = Signal(object)
    export_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.comparison: Comparison | None = None
        self.ranking: Ranking | None = None
        self.invitation = EmptyState(
            "Which algorithm suits your data?",
            "Compare runs them all with your other settings, ranks them and recommends one.",
            [("Compare the algorithms", self.requested.emit)],
        )
        self.recommendation = label(role="heading")
        self.notices = label(role="muted")
        self.open_button = button("Open in the views", self._open_selected, primary=True)
        self.table = ArrayTable()
        self.table.setAccessibleName("Algorithms, best first")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setSortingEnabled(False)
        self.table.row_activated.connect(self._open_selected)
        self.plot = FigureView()
        parts = split("ranking", {self.table: 52, self.plot: 48}, stacked=True)
        ranking = QWidget()
        self.again_button = button("Compare again", self.requested.emit)
        self.export_button = button("Export…", self.export_requested.emit)
        verdict = row(
            (self.recommendation, 1), self.again_button, self.export_button, self.open_button
        )
        ranking.setLayout(column(verdict, (parts, 1), self.notices))
        self.job_buttons = [*self.invitation.buttons, self.again_button]
        self._pages = QStackedWidget()
        self._pages.addWidget(self.invitation)
        self._pages.addWidget(ranking)
        self.column = column((self._pages, 1), margin=6)
        self.setLayout(self.column)

    def show_ranking(self, ranking: Ranking | None) -> None:
        is_live = self.comparison is not None and self.comparison.best.ranking == ranking
        self.export_button.setVisible(is_live)
        self.open_button.setText("Open in the views" if is_live else "Run this one")
        if ranking == self.ranking:
            return
        self.ranking = ranking
        self._pages.setCurrentIndex(ranking is not None)
        if ranking is None:
            return
        self.recommendation.setText(ranking.recommendation)
        self.notices.setText("\n".join(ranking.notices))
        self.notices.setVisible(bool(ranking.notices))
        values = {name: [getattr(row, name) for row in ranking.rows] for name in _COLUMNS}
        self.table.set_columns(
            [
                TableColumn(title, values[name], style, meaning)
                for name, (title, style, meaning) in _COLUMNS.items()
                if values[name][0] is not None
            ]
        )
        self.table.resizeColumnsToContents()
        self.table.select_row(0)
        self.plot.show_figure(ranking_chart(ranking))

    def _open_selected(self) -> None:
        if self.ranking is None or not len(rows := self.table.selected_rows()):
            return
        if self.comparison is not None and self.comparison.best.ranking == self.ranking:
            self.chosen.emit(self.comparison.rows[rows[0]].result)
        else:
            self.run_requested.emit(self.ranking.rows[rows[0]].settings)
