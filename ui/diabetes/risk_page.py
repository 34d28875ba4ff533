"""How good the risk model is, and the choice of its threshold."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSlider, QVBoxLayout

from blanket_desktop.diabetes import wording
from blanket_desktop.diabetes.analysis import Analysis
from blanket_desktop.diabetes.charts import risk_charts
from blanket_desktop.diabetes.settings import RISK_MODELS
from blanket_desktop.figures.figure import Figure

from ..views.figure import FigureView
from ..widgets.layouts import empty_layout
from ..widgets.plain import label
from .parts import Card, FigureTable, ScrollingPage


class ChartCard(Card):
    def __init__(self, chart: Figure) -> None:
        super().__init__()
        self.view = FigureView()
        self.view.setMinimumSize(200, 240)
        self.body.addWidget(label(chart.title, "heading"))
        self.body.addWidget(self.view, 1)
        self.body.addWidget(label(chart.caption, "muted"))


class RiskPage(ScrollingPage):
    threshold_chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._analysis: Analysis | None = None
        self.title = label(role="title")
        self.summary = label()
        self.charts: list[ChartCard] = []
        self._row = QHBoxLayout()
        self.threshold = label(role="heading")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, 99)
        self.slider.setPageStep(5)
        self.slider.setAccessibleName("Risk threshold, in percent")
        self.slider.valueChanged.connect(lambda value: self.threshold_chosen.emit(value / 100))
        self.rates = label()
        self.matrix = FigureTable("Confusion matrix at the threshold")

        choice = QVBoxLayout()
        for widget in (self.threshold, self.slider, self.rates):
            choice.addWidget(widget)
        sides = QHBoxLayout()
        sides.setSpacing(24)
        sides.addLayout(choice, 3)
        sides.addWidget(self.matrix, 2)
        card = Card()
        card.body.addLayout(sides)
        self.column.addWidget(self.title)
        self.column.addWidget(self.summary)
        self.column.addLayout(self._row, 1)
        self.column.addWidget(card)

    def show_analysis(self, analysis: Analysis) -> None:
        before, self._analysis = self._analysis, analysis
        charts = risk_charts(analysis.risk_check, analysis.model.threshold)
        if before is None or before.validation is not analysis.validation:
            self.title.setText(f"{RISK_MODELS[analysis.model.kind]}, tested on all patients")
            self.summary.setText(
                f"{wording.risk_summary(analysis.risk_check)}.\nAn AUC of 0.5 is chance and 1 is "
                "perfect. A lower Brier score is better. A slope of 1 is ideal."
            )
            empty_layout(self._row)
            self.charts = [ChartCard(chart) for chart in charts]
            for card in self.charts:
                self._row.addWidget(card, 1)
        threshold = analysis.model.threshold
        result = analysis.risk_check.at(threshold)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(threshold * 100))
        self.threshold.setText(f"Flag a patient whose risk is {threshold * 100:g}% or more")
        self.rates.setText(wording.at_threshold(result, threshold))
        self.matrix.show_table(wording.confusion_table(result, analysis.cohort.outcome))
        for card, chart in zip(self.charts, charts, strict=True):
            card.view.show_figure(chart)
