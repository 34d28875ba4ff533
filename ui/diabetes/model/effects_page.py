"""What each predictor does to the odds."""

from PySide6.QtWidgets import QWidget

from blanket_desktop.diabetes import wording
from blanket_desktop.diabetes.analysis import Analysis
from blanket_desktop.diabetes.charts import curves_chart, odds_ratio_chart

from ...widgets.plain import label
from ...widgets.sections import Fold
from ..parts import ChartCard, FigureTable, ScrollingPage


class EffectsPage(ScrollingPage):
    def __init__(self) -> None:
        super().__init__()
        self.ratios, self.curves = ChartCard(hugs=True), ChartCard(hugs=True)
        self.table = FigureTable("Odds ratios")
        self.numbers = Fold("The odds ratios as a table")
        self.numbers.body.addWidget(self.table)
        parts: list[QWidget] = [label(wording.ODDS_NOTE, "muted"), self.ratios, self.numbers]
        for part in (*parts, self.curves):
            self.column.addWidget(part)
        self.column.addStretch()

    def show_analysis(self, analysis: Analysis) -> None:
        self.ratios.show_figure(odds_ratio_chart(analysis.model))
        self.table.show_table(wording.odds_ratio_table(analysis.model))
        self.curves.show_figure(curves_chart(analysis.model))
