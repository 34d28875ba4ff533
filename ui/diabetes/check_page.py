"""The data check, where the use of each column is shown and can be corrected."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from blanket_desktop.data.roles import Roles
from blanket_desktop.diabetes.cohort.check import Summary
from blanket_desktop.diabetes.cohort.roles import USE_LABELS, Use

from ..widgets.editors import Editor
from ..widgets.plain import label, tooltip
from .bars import ClassBars, Histogram
from .jobs import Prepared
from .parts import Card, ScrollingPage, empty_layout

_ACROSS = 4
_MOST_CARDS = 240


class CheckPage(ScrollingPage):
    roles_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.title = label(role="title")
        self.warnings = label(role="heading")
        self.findings = label()
        self.balance = ClassBars()
        self.balance.setFixedWidth(300)
        self.choosers: dict[str, QComboBox] = {}
        self._cards = QGridLayout()
        for place in range(_ACROSS):
            self._cards.setColumnStretch(place, 1)
        words = QVBoxLayout()
        for line in (self.title, self.warnings, self.findings):
            words.addWidget(line)
        top = QHBoxLayout()
        top.setSpacing(24)
        top.addLayout(words, 1)
        top.addWidget(self.balance)
        self.column.addLayout(top)
        self.column.addLayout(self._cards)
        self.column.addStretch()

    def show_data(self, prepared: Prepared) -> None:
        cohort, check, roles = prepared.cohort, prepared.check, prepared.roles
        self.balance.setVisible(cohort is not None)
        warnings = [*check.queries, *check.warnings] if check else []
        self.warnings.setVisible(bool(warnings))
        if cohort is None or check is None:
            self.title.setText(f"{len(prepared.table):,} rows")
            self.findings.setText("The check appears once the outcome and the columns are settled.")
        else:
            names = cohort.outcome.names
            self.title.setText(
                f"{len(cohort):,} patients, {cohort.labels.mean():.1%} {names[1].lower()}"
            )
            self.balance.show_rows(names, [("Class balance", cohort.class_sizes)])
            self.warnings.setText("\n".join(f"⚠ {warning}" for warning in warnings))
            calm = ["No blanks, impossible zeros or repeated rows."]
            self.findings.setText("\n".join(f"• {each}" for each in check.findings or calm))
        summaries = {each.predictor.name: each for each in check.summaries} if check else {}
        empty_layout(self._cards)
        self.choosers = {}
        for place, column in enumerate(roles.columns(*Use)[:_MOST_CARDS]):
            card = self._card(column, roles, summaries.get(column), bool(check))
            self._cards.addWidget(card, *divmod(place, _ACROSS))

    def _card(
        self, column: str, roles: Roles, summary: Summary | None, is_checked: bool
    ) -> QWidget:
        card = Card()
        # Equal shares of the row, however long a column's name is.
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        card.body.addWidget(label(summary.predictor.label if summary else column, "heading"))
        if summary:
            card.setToolTip(tooltip(f"Column “{column}”. {summary.predictor.caution}"))
            gaps = {"blank": summary.blanks, "impossible zeros": summary.impossible_zeros}
            facts = [f"{count:,} {what}" for what, count in gaps.items() if count] or ["complete"]
            card.body.addWidget(
                label(" · ".join(filter(None, [summary.predictor.unit, *facts])), "muted")
            )
            card.body.addStretch()
            card.body.addWidget(Histogram(summary))
        else:
            reason = roles.reasons.get(column)
            if roles.uses[column] not in (Use.PATIENT_ID, Use.LEFT_OUT):
                reason = "its values do not vary" if is_checked else None
            card.body.addWidget(label(f"Not a predictor: {reason}." if reason else "", "muted"))
            card.body.addStretch()
        chooser = self.choosers[column] = QComboBox()
        chooser.setAccessibleName(f"Use of {column}")
        for use, text in USE_LABELS.items():
            chooser.addItem(text, use.value)
        chooser.setCurrentIndex(chooser.findData(roles.uses[column].value))
        chooser.activated.connect(partial(self._choose, roles, column))
        card.body.addWidget(Editor(chooser))
        return card

    def _choose(self, roles: Roles, column: str, place: int) -> None:
        self.roles_chosen.emit(roles.with_use(column, Use(self.choosers[column].itemData(place))))
