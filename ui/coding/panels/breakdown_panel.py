"""The codes against a column."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from blanket_desktop.clustering.describe import findings
from blanket_desktop.coding import edits
from blanket_desktop.coding.findings import AS_CODED, code_breakdown
from blanket_desktop.coding.learn import Learnt
from blanket_desktop.errors import BlanketError
from blanket_desktop.figures.figure import Figure
from blanket_desktop.findings import sentences
from blanket_desktop.findings.breakdown import Breakdown, BreakdownChoice
from blanket_desktop.findings.charts import breakdown_chart

from ...views.breakdown import BreakdownControls, BreakdownView
from ...widgets.layouts import column, row, scrolling, split
from ...widgets.plain import button, label
from ...workers.task import Task
from ..commands import Commands
from ..session import Change, Session
from .panel import Panel

_Counted = tuple[BreakdownChoice, Breakdown, Figure, list[str]]
_NO_COLUMNS = "This data has no column to break the codes down by, such as a site or a date."


def _count(learnt: Learnt, choice: BreakdownChoice) -> _Counted:
    choice = findings.checked(learnt.coding.dataset, choice)
    found = code_breakdown(learnt, choice)
    unchecked = ["The model's codes are unchecked."] * (not learnt.is_checked)
    lines = [*unchecked, *sentences.sentences(found)]
    return choice, found, breakdown_chart(found, choice.shown), lines


class BreakdownPanel(Panel):
    rows_requested = Signal(str, object, str)
    export_requested = Signal(object)

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session, Change.MODEL)
        self._commands, self._task = commands, Task(self)
        self.counted: _Counted | None = None
        self.controls, self.view, self.words = BreakdownControls(), BreakdownView(), label()
        self.controls.level.hide()
        self.controls.by.setText("Codes by")
        self.report_button = button("Add to report", self._toggle, primary=True)
        self.export_button = button("Export this…", self._export)
        self.note = label(f"{AS_CODED} Click a cell to read its rows.", "muted")
        words = column(label("What stands out", "heading"), self.note, self.words, margin=12)
        words.addStretch()
        top = row(self.controls, (QWidget(), 1), self.export_button, self.report_button)
        body = split("breakdown", {self.view: 72, scrolling(words): 28})
        self.setLayout(column(top, (body, 1), margin=12))
        self.controls.changed.connect(self._recount)
        self.view.cell_clicked.connect(self._list)

    def refresh(self, change: Change) -> None:
        dataset, book = self.session.coding.dataset, self.session.codebook
        if Change.BOOK in change:
            variables = [v for v in findings.breakdown_variables(dataset) if v.name != book.column]
            self.controls.set_options(variables, {1: "Codes"}, "code")
            self.controls.setEnabled(bool(variables))
            self.view.setVisible(bool(variables))
            if book.breakdowns:
                self.controls.set_choice(book.breakdowns[0])
        self._recount()

    def _recount(self) -> None:
        self._task.cancel()
        self._enable(False)
        try:
            choice = self.controls.choice()
        except BlanketError as error:
            return self._say(error.message)
        if choice.column is None:
            return self._say(_NO_COLUMNS)
        if (learnt := self.session.learnt) is None:
            return self._say(self.session.problem or "Working it out…")
        return self._task.start(
            _count, learnt, choice, on_done=self._show, on_failed=lambda it: self._say(it.message)
        )

    def _say(self, text: str) -> None:
        self.counted = None
        self.view.clear()
        self.note.hide()
        self.words.setText(text)

    def _show(self, counted: _Counted) -> None:
        choice, found, chart, lines = self.counted = counted
        self.view.show_breakdown(found, choice.shown, chart)
        self.note.show()
        self.words.setText("\n\n".join(lines) + "\n")
        is_chosen = choice in self.session.codebook.breakdowns
        self.report_button.setText("Remove from report" if is_chosen else "Add to report")
        self._enable(True)

    def _enable(self, enabled: bool) -> None:
        self.report_button.setEnabled(enabled)
        self.export_button.setEnabled(enabled)

    def _export(self) -> None:
        self.export_requested.emit(self.counted and self.counted[1])

    def _toggle(self) -> None:
        if self.counted:
            choice, chosen = self.counted[0], self.session.codebook.breakdowns
            others = [each for each in chosen if each.column != choice.column]
            self._commands.edit(edits.set_breakdowns, others + [choice] * (choice not in chosen))
            self._show(self.counted)

    def _list(self, theme: int, band: int) -> None:
        if self.counted:
            found = self.counted[1]
            name, where = found.themes.names[theme], sentences.where(found, band)
            self.rows_requested.emit(name, found.rows(theme, band), where)
