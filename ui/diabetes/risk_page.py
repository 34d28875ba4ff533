"""How good the risk model is, and the choice of its threshold."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSlider, QVBoxLayout

from blanket_desktop.diabetes import wording
from blanket_desktop.diabetes.analysis import Analysis
from blanket_desktop.diabetes.charts import Chart, risk_charts
from blanket_desktop.diabetes.settings import RISK_MODELS

from ..widgets.layouts import empty_layout
from ..widgets.plain import label
from ..widgets.plot import Plot
from ..widgets.theme import colours
from .parts import Card, FigureTable, ScrollingPage


class ChartCard(Card):
    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.chart = chart
        self.plot = Plot(chart.x_label, chart.y_label)
        self.plot.setAccessibleName(chart.title)
        self.plot.setMinimumSize(200, 220)
        # pyqtgraph asks for so much height that the slider would be pushed out of sight.
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        if any(curve.name for curve in chart.curves):
            self.plot.legend((-4, -4) if chart.legend_low else (-4, 2))
        self.plot.setRange(xRange=(0, 1), yRange=chart.y_range, padding=0.02)
        self.marker = pg.ScatterPlotItem(size=11, pen=None)
        self.body.addWidget(label(chart.title, "heading"))
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(label(chart.caption, "muted"))
        self.plot.theme_changed.connect(self._draw)
        self._draw()

    def mark(self, threshold: float) -> None:
        if self.chart.marker is not None:
            self.marker.setData(pos=np.array([self.chart.marker(threshold)]))

    def _draw(self) -> None:
        theme = colours()
        self.plot.clear()
        for curve in self.chart.curves:
            if curve.colour is None:
                pen = self.plot.line_pen(theme.muted, dashed=True)
            else:
                pen = self.plot.line_pen(theme.series[curve.colour], 2)
            # Far below the picture, a line would take long to clip.
            y = np.maximum(curve.y, self.chart.y_range[0] - 1)
            line = self.plot.plot(curve.x, y, pen=pen, name=curve.name or None)
            line.setZValue(-(curve.colour or 0))
            if curve.whiskers is not None:
                low, high = curve.whiskers
                thin = self.plot.line_pen(pen.color())
                self.plot.addItem(
                    pg.ErrorBarItem(x=curve.x, y=y, bottom=y - low, top=high - y, pen=thin)
                )
                self.plot.addItem(
                    pg.ScatterPlotItem(curve.x, y, size=7, pen=None, brush=pen.color())
                )
        self.marker.setBrush(theme.text)
        self.plot.addItem(self.marker)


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
        if before is None or before.validation is not analysis.validation:
            self.title.setText(f"{RISK_MODELS[analysis.model.kind]}, tested on all patients")
            self.summary.setText(
                f"{wording.risk_summary(analysis.risk_check)}.\nAn AUC of 0.5 is chance and 1 is "
                "perfect. A lower Brier score is better. A slope of 1 is ideal."
            )
            empty_layout(self._row)
            self.charts = [ChartCard(chart) for chart in risk_charts(analysis)]
            for card in self.charts:
                self._row.addWidget(card, 1)
        threshold = analysis.model.threshold
        result = analysis.risk_check.at(threshold)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(threshold * 100))
        self.threshold.setText(f"Flag a patient whose risk is {threshold * 100:g}% or more")
        self.rates.setText(wording.at_threshold(result, threshold))
        self.matrix.show_table(wording.confusion_table(result, analysis.cohort.outcome))
        for card in self.charts:
            card.mark(threshold)
