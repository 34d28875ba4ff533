"""The figures: both protocols side by side, and the comparison with other methods."""

from PySide6.QtWidgets import QComboBox, QHBoxLayout

from blanket_desktop.diabetes import wording
from blanket_desktop.diabetes.analysis import Analysis
from blanket_desktop.diabetes.charts import pipeline_roc_chart

from ...widgets.editors import Editor
from ...widgets.plain import label
from ...widgets.sections import Fold
from ..parts import ChartCard, FigureTable, ScrollingPage, Tile


class ResultsPage(ScrollingPage):
    def __init__(self) -> None:
        super().__init__()
        self._analysis: Analysis | None = None
        self.tiles = [Tile() for _ in range(3)]
        self.verdict = label()
        self.table = FigureTable("Results under both protocols")
        self.notes = label(role="muted")
        self.per_fold = Fold("Results per fold")
        self.method = QComboBox()
        self.method.setAccessibleName("Method")
        for method, name in wording.METHOD_NAMES.items():
            self.method.addItem(name, method)
        self.fold_table = FigureTable("Results per fold")
        self.per_fold.body.addWidget(Editor(self.method))
        self.per_fold.body.addWidget(self.fold_table)
        self.roc = ChartCard()
        self.roc.view.setMinimumHeight(320)
        row = QHBoxLayout()
        for tile in self.tiles:
            row.addWidget(tile, 1)
        self.column.addLayout(row)
        for widget in (self.verdict, self.table, self.notes, self.per_fold, self.roc):
            self.column.addWidget(widget)
        self.column.addStretch(1)
        self.method.currentIndexChanged.connect(self._show_folds)
        self.per_fold.toggle.toggled.connect(self._show_folds)

    def show_analysis(self, analysis: Analysis) -> None:
        self._analysis = analysis
        for tile, headline in zip(self.tiles, wording.headlines(analysis), strict=True):
            tile.show_headline(headline)
        self.verdict.setText(wording.verdict(analysis))
        self.table.show_table(wording.results_table(analysis))
        self.notes.setText(" ".join([wording.RESULTS_NOTE, *wording.approximations(analysis)]))
        self.roc.show_figure(pipeline_roc_chart(analysis))
        self._show_folds()

    def _show_folds(self) -> None:
        if self._analysis is not None and self.per_fold.toggle.isChecked():
            self.fold_table.show_table(
                wording.fold_table(self._analysis, self.method.currentData())
            )


class ComparisonPage(ScrollingPage):
    def __init__(self) -> None:
        super().__init__()
        self.status = label()
        self.table = FigureTable("Methods compared")
        self.column.addWidget(label("Other methods on the same patients and folds", "title"))
        self.column.addWidget(self.status)
        self.column.addWidget(self.table)
        self.column.addWidget(label(wording.COMPARISON_NOTE, "muted"))
        self.column.addStretch()

    def show_analysis(self, analysis: Analysis) -> None:
        self.table.setVisible(bool(analysis.comparison))
        if analysis.comparison:
            self.table.show_table(wording.comparison_table(analysis), fitted=(0, 1, 3, 4, 6, 8, 9))
            self.status.setText(
                "Choose between methods by the all-patient columns. The paper's protocol rewards "
                "a method for each hard patient that it removes."
            )
        elif analysis.settings.compare:
            self.status.setText("The table fills in when the run has finished.")
        else:
            self.status.setText("Switch on “Compare with other methods” and run again.")
