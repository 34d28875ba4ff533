"""How good a risk model is, the choice of its threshold, and its recalibration."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QSlider

from blanket_desktop.diabetes import wording
from blanket_desktop.diabetes.charts import risk_charts

from ...widgets.banner import Banner
from ...widgets.layouts import column, row
from ...widgets.plain import button, label
from ..parts import Card, ChartCard, FigureTable, Tile
from ..session import External
from .evidence import Evidence, EvidencePage


class PerformancePage(EvidencePage):
    threshold_chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.source = label(role="muted")
        self.tiles = [Tile("title") for _ in range(4)]
        self.charts = [ChartCard() for _ in range(3)]
        self.threshold = label(role="heading", wrap=False)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, 99)
        self.slider.setPageStep(5)
        self.slider.setAccessibleName("Risk threshold, in percent")
        self.slider.valueChanged.connect(lambda value: self.threshold_chosen.emit(value / 100))
        self.rates = label()
        self.matrix = FigureTable("Confusion matrix at the threshold")

        self.threshold.setMinimumWidth(self.fontMetrics().averageCharWidth() * 40)
        sides = row()
        sides.setSpacing(24)
        sides.addLayout(column(row(self.threshold, (self.slider, 1)), self.rates), 3)
        sides.addWidget(self.matrix, 2)
        card = Card()
        card.body.addLayout(sides)
        self.column.addWidget(self.source)
        self.column.addLayout(row(*((tile, 1) for tile in self.tiles)))
        self.column.addLayout(row(*((chart, 1) for chart in self.charts)), 1)
        self.column.addWidget(card)

    def show_evidence(self, evidence: Evidence) -> None:
        check, threshold = evidence.check, evidence.model.threshold
        headlines = wording.risk_headlines(check, evidence.model, evidence.size)
        self.source.setText(f"{evidence.source} Brier score {wording.decimal(check.brier)}.")
        for place, tile in enumerate(self.tiles):
            tile.setVisible(place < len(headlines))
        for tile, headline in zip(self.tiles, headlines, strict=False):
            tile.show_headline(headline)
        result = check.at(threshold)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(threshold * 100))
        self.threshold.setText(f"Flag a risk of {threshold * 100:g}% or more")
        self.rates.setText(wording.at_threshold(result, threshold))
        self.matrix.show_table(wording.confusion_table(result, evidence.model.outcome))
        for card, chart in zip(self.charts, risk_charts(check, threshold), strict=True):
            card.show_figure(chart)


class ValidationPage(PerformancePage):
    recalibration_requested = Signal(str)
    export_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.advice = Banner(dismissible=False)
        self.advice.setStyleSheet("Banner { margin: 0; }")
        self.population = QLineEdit(placeholderText="Who are these patients?")
        self.population.setAccessibleName("Who these patients are, for the new model")
        self.population.setFixedWidth(200)
        self.recalibrate_button = button(
            "Recalibrate", lambda: self.recalibration_requested.emit(self.population.text())
        )
        self.export_button = button("Export…", self.export_requested.emit, primary=True)
        for widget in (self.population, self.recalibrate_button, self.export_button):
            self.advice.row.addWidget(widget)
        self.column.insertWidget(0, self.advice)

    def show_external(self, external: External) -> None:
        super().show_external(external)
        updated, check = external.was_recalibrated, external.scoring.validation
        self.slider.setEnabled(updated is None)
        for widget in (self.population, self.recalibrate_button):
            widget.setVisible(updated is None)
        self.export_button.setVisible(updated is not None)
        if updated:
            self.population.clear()
            self.advice.show_notice(f"{wording.update_summary(updated)} Export it to keep it.")
        elif check and check.faults:
            self.advice.show_error(
                f"The model is miscalibrated here: its risks are {' and '.join(check.faults)}. "
                "Recalibrate it before you use it for such patients."
            )
        else:
            self.advice.show_notice("These patients give no clear reason to recalibrate the model.")
