"""How far the model's codes can be trusted, and what is left to do by hand."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSpinBox, QWidget

from blanket_desktop.coding.assess import reach
from blanket_desktop.coding.findings import accuracy_sentence, curve_chart
from blanket_desktop.messages import counted, percent

from ...views.figure import FigureView
from ...views.item_columns import FittedTable
from ...widgets.layouts import column, row, scrolling, split
from ...widgets.plain import button, label
from ...widgets.table import TableColumn
from ..jobs import Judged
from ..session import Change, Queue, Session
from .panel import Panel


class AccuracyPanel(Panel):
    queue_requested = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.FIGURES)
        self.figure, self.sentence = label(role="figure"), label()
        self.reached, self.advice, self.notices = label(), label(), label(role="muted")
        self.level = QSpinBox(minimum=50, maximum=99, suffix="%")
        self.level.setKeyboardTracking(False)
        self.level.setAccessibleName("The accuracy that you need")
        self.level.setValue(round(100 * session.level))
        self.random_button = self._queue_button("Code random rows", "random")
        self.left_button = self._queue_button("Code the rows left", "left")
        self.doubts, self.doubts_button = (
            label(),
            self._queue_button("Take a second look", "doubted"),
        )
        self.curve, self.confusions = FigureView(), FittedTable()
        self.confusions.setAccessibleName("Codes that get confused")
        self.confused = label(role="muted")
        words = column()
        for parts in (
            (
                *(label("How often is the model right?", "heading"), self.figure, self.sentence),
                label("Only random rows narrow this interval, and those of the shares.", "muted"),
                row(self.random_button, (QWidget(), 1)),
            ),
            (
                label("How much is left for you?", "heading"),
                row(label("The accuracy that you need:", wrap=False), self.level, (QWidget(), 1)),
                self.reached,
                row(self.left_button, (QWidget(), 1)),
            ),
            (
                label("Your own codes", "heading"),
                self.doubts,
                row(self.doubts_button, (QWidget(), 1)),
            ),
            (self.notices,),
        ):
            words.addLayout(column(*parts))
        words.setSpacing(24)
        words.setContentsMargins(12, 12, 24, 12)
        words.addStretch()
        self._spare = QWidget()
        right = QWidget()
        right.setLayout(
            column(
                *(label("Would more coding help?", "heading"), self.advice, (self.curve, 1)),
                *(label("Codes that get confused", "heading"), self.confused),
                *((self.confusions, 1), (self._spare, 1)),
                margin=12,
            )
        )
        self.setLayout(column(split("accuracy", {scrolling(words): 45, right: 55})))
        self.level.valueChanged.connect(lambda value: session.choose_level(value / 100))

    def refresh(self, change: Change) -> None:
        session, judged = self.session, self.session.judged
        figures, doubted = judged and judged.figures, len(session.doubted())
        accuracy, pairs = figures and figures.accuracy, figures.confusions if figures else ()
        self.figure.setText(percent(accuracy.value) if accuracy else "Not known yet")
        self.sentence.setText(
            accuracy_sentence(judged.learnt, judged.figures)
            if judged
            else session.problem or "Working it out…"
        )
        self._show_reach(judged)
        self.doubts.setText(
            f"The model doubts {doubted:,} of your codes. It never changes one."
            if doubted
            else "The model doubts none of your codes."
        )
        self.doubts_button.setVisible(bool(doubted))
        notices = judged.learnt.all_notices if judged else ()
        self.notices.setText("\n\n".join(notice.text for notice in notices))
        self.advice.setText(figures.advice if figures else "")
        has_curve = bool(figures and len(figures.curve) > 1)
        self.curve.show_figure(curve_chart(figures) if figures and has_curve else None)
        self.curve.setVisible(has_curve)
        self.confused.setText(
            "If two codes mean much the same, merge them under “Codes”."
            if pairs
            else "No two codes have been confused more than once."
        )
        self.confusions.set_columns(
            [
                TableColumn("Rows", [pair.count for pair in pairs]),
                TableColumn("You gave", [pair.given for pair in pairs]),
                TableColumn("The model would have given", [pair.predicted for pair in pairs]),
            ]
        )
        self.confusions.setVisible(bool(pairs))
        # While the figures are being worked out, "none" would be untrue.
        for each in (self.reached, self.doubts, self.confused):
            each.setVisible(judged is not None)
        self._spare.setVisible(not pairs)

    def _show_reach(self, judged: Judged | None) -> None:
        level = self.session.level
        sure = reach(judged.learnt, level) if judged else None
        self.left_button.setVisible(
            bool(judged and judged.figures.accuracy and sure and len(sure.left))
        )
        if sure and not sure.reached and not len(sure.left):
            self.reached.setText("No rows are left to the model.")
        elif not (judged and sure and judged.figures.accuracy):
            self.reached.setText(
                "Code more rows first: no row counts while the model is unchecked."
            )
        elif sure.reached:
            self.reached.setText(
                f"The model's surest {counted(sure.reached, 'row')} should together be about "
                f"{percent(level)} right, or better: those with a confidence of at least "
                f"{percent(sure.threshold or 0)}. That leaves {len(sure.left):,} for you."
            )
        else:
            self.reached.setText(
                f"The model is not yet that sure of any row, which leaves all {len(sure.left):,} "
                "for you. More coding, or a lower level, will change that."
            )

    def _queue_button(self, text: str, queue: Queue) -> QPushButton:
        return button(text, lambda: self.queue_requested.emit(queue))
