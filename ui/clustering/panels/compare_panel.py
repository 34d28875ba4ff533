"""Every algorithm on the same data, ranked; any of them opens in the views."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget, QWidget

from blanket_desktop.clustering.build.compare import Comparison
from blanket_desktop.clustering.describe.charts import ranking_chart

from ...views.figure import FigureView
from ...widgets.empty_state import EmptyState
from ...widgets.layouts import column, row, split
from ...widgets.plain import button, label
from ...widgets.table import ArrayTable, TableColumn

_COLUMNS = {
    "algorithm": ("Algorithm", None, "Best first. Double-click a row to open it in the views."),
    "overall": ("Overall", ".2f", "The other measures together, from 0 to 1."),
    "silhouette": ("Separation", "z.2f", "The silhouette of the top level, from −1 to 1."),
    "stability": ("Stability", ".2f", "1 if other samples of the items give the same clusters."),
    "clustered": ("Clustered", ".0%", "The share of items that were not left unclustered."),
    "agreement": ("Agreement", "z.2f", "With your groups: 0 is chance, 1 a perfect match (AMI)."),
    "clusters": ("Clusters", None, "At the top level."),
    "leaves": ("Final clusters", None, "How many clusters are not split any further."),
    "seconds": ("Seconds", ".1f", "The time taken to cluster."),
}


class ComparePanel(QStackedWidget):
    requested = Signal()
    chosen = Signal(object)
    export_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.comparison: Comparison | None = None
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
        parts = split("compare", {self.table: 74, self.plot: 26})
        ranking = QWidget()
        self.again_button = button("Compare again", self.requested.emit)
        self.export_button = button("Export…", self.export_requested.emit)
        verdict = row(
            (self.recommendation, 1), self.again_button, self.export_button, self.open_button
        )
        ranking.setLayout(column(verdict, (parts, 1), self.notices, margin=6))
        self.job_buttons = [*self.invitation.buttons, self.again_button]
        self.addWidget(self.invitation)
        self.addWidget(ranking)

    def show_comparison(self, comparison: Comparison | None) -> None:
        self.comparison = comparison
        self.setCurrentIndex(comparison is not None)
        if comparison is None:
            return
        self.recommendation.setText(comparison.recommendation)
        self.notices.setText("\n".join(comparison.notices))
        self.notices.setVisible(bool(comparison.notices))
        values = comparison.table()
        self.table.set_columns(
            [
                TableColumn(title, values[name], style, meaning)
                for name, (title, style, meaning) in _COLUMNS.items()
                if values[name][0] is not None
            ]
        )
        self.table.resizeColumnsToContents()
        self.table.select_row(0)
        self.plot.show_figure(ranking_chart(comparison))

    def _open_selected(self) -> None:
        if self.comparison is not None and len(rows := self.table.selected_rows()):
            self.chosen.emit(self.comparison.rows[rows[0]].result)
