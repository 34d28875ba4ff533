"""The data check: what to know before a run, and each predictor by outcome."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from blanket_desktop.diabetes.charts import balance_chart, spread_chart
from blanket_desktop.diabetes.cohort.check import Summary

from ...views.figure import FigureView
from ...widgets.layouts import empty_layout
from ...widgets.plain import label, tooltip
from ..jobs import Patients
from ..parts import Card, ScrollingPage

_ACROSS = 4


class CheckPage(ScrollingPage):
    def __init__(self) -> None:
        super().__init__()
        self.title = label(role="title")
        self.warnings = label(role="heading")
        self.findings, self.scale = label(), label(role="muted")
        self.balance = FigureView(hugs=True)
        self._cards = QGridLayout()
        self._waiting: list[tuple[Summary, tuple[str, str]]] = []
        self._more = QTimer(self, singleShot=True, interval=0)
        self._more.timeout.connect(self._add_cards)
        for place in range(_ACROSS):
            self._cards.setColumnStretch(place, 1)
        words = QVBoxLayout()
        for line in (self.title, self.warnings, self.findings):
            words.addWidget(line)
        words.addStretch()
        top = QHBoxLayout()
        top.setSpacing(24)
        top.addLayout(words, 2)
        card = Card()
        card.body.addWidget(self.balance)
        card.body.addStretch()
        top.addWidget(card, 1)
        self.column.addLayout(top)
        self.column.addWidget(self.scale)
        self.column.addLayout(self._cards)
        self.column.addStretch()

    def show_data(self, patients: Patients) -> None:
        cohort, check, names = patients.cohort, patients.check, patients.cohort.outcome.names
        self.title.setText(f"{cohort.size_text}, {cohort.labels.mean():.1%} {names[1].lower()}")
        self.balance.show_figure(balance_chart(cohort.class_sizes, names))
        self.warnings.setText("\n".join(f"⚠ {each}" for each in patients.alerts))
        self.warnings.setVisible(bool(self.warnings.text()))
        findings = "\n".join(f"• {each.text}" for each in check.findings)
        self.findings.setText(findings or "• No blanks, impossible zeros or repeated rows.")
        self.scale.setText(spread_chart(check.summaries[0], names).caption)
        empty_layout(self._cards)
        self._waiting = [(summary, names) for summary in check.summaries]
        self._add_cards()

    def _add_cards(self) -> None:
        """A row at a time, so that hundreds of predictors do not stall the window."""
        now, self._waiting = self._waiting[:_ACROSS], self._waiting[_ACROSS:]
        for each in now:
            self._cards.addWidget(_card(*each), *divmod(self._cards.count(), _ACROSS))
        if self._waiting:
            self._more.start()


def _card(summary: Summary, classes: tuple[str, str]) -> QWidget:
    card, predictor = Card(), summary.predictor
    card.setToolTip(tooltip(f"Column “{predictor.name}”. {predictor.caution}"))
    gaps = {"blank": summary.blanks, "impossible zeros": summary.impossible_zeros}
    facts = [f"{count:,} {what}" for what, count in gaps.items() if count] or ["complete"]
    card.body.addWidget(label(predictor.label, "heading"))
    card.body.addWidget(label(" · ".join(filter(None, [predictor.unit, *facts])), "muted"))
    card.body.addStretch()
    view = FigureView(legend=False)
    view.setFixedHeight(136)
    view.show_figure(spread_chart(summary, classes))
    card.body.addWidget(view)
    return card
