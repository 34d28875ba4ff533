"""The clusters against a column, what stands out, and the items behind any cell."""

from html import escape
from typing import NamedTuple

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QWidget

from blanket_desktop.clustering.describe import findings
from blanket_desktop.clustering.edit.breakdowns import add_breakdown, remove_breakdown
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.errors import BlanketError
from blanket_desktop.figures.figure import Figure
from blanket_desktop.findings import sentences
from blanket_desktop.findings.breakdown import Breakdown, BreakdownChoice
from blanket_desktop.findings.charts import breakdown_chart

from ...views.breakdown import BreakdownControls, BreakdownView
from ...widgets.layouts import column, row, split
from ...widgets.plain import button
from ...workers.task import Task
from ..corrections import Corrections
from ..filtering import Filter
from ..parts.item_text import shortened
from ..selection import Selection
from ..session import Change, Session
from .details_panel import TextPane
from .panel import Panel

_LISTED, _LONGEST = 50, 600
_NO_COLUMNS = "This data has no column to break the clusters down by, such as a site or a date."
_FILTERED = "Filtered to {}. The report counts all rows."


def level_names(result: Clustering) -> dict[object, str]:
    levels = range(1, max(result.tree.levels, 1) + 1)
    return {level: f"Level {level}" if level > 1 else "Top level" for level in levels}


class _Counted(NamedTuple):
    choice: BreakdownChoice
    breakdown: Breakdown
    chart: Figure
    page: str


def _count(result: Clustering, choice: BreakdownChoice, only: Filter) -> _Counted:
    choice = findings.checked(result.dataset, choice)
    found = findings.breakdown_of(result, choice, only.kept, str(only))
    cells = {each.text: each for each in sentences.findings(found) if each.band is not None}
    page = f"<p><b>{escape(_FILTERED.format(only))}</b></p>" * bool(only)
    page += "<h4>What stands out</h4>"
    for text in sentences.sentences(found):
        cell = cells.get(text)
        link = f' <a href="cell:{cell.theme}/{cell.band}">Read&nbsp;them</a>' if cell else ""
        page += f"<p>{escape(text)}{link}</p><p class='gap'>&nbsp;</p>"
    if found.marks.any():
        page += f"<p class='quiet'>{escape(sentences.HOW_MARKED)}</p>"
    return _Counted(choice, found, breakdown_chart(found, choice.shown), page)


class BreakdownPanel(Panel):
    export_requested = Signal(object)
    list_requested = Signal()

    def __init__(self, session: Session, corrections: Corrections) -> None:
        super().__init__(session, Change.TREE | Change.FILTER)
        self._corrections, self._task = corrections, Task(self)
        self.counted: _Counted | None = None
        self.controls, self.view = BreakdownControls(), BreakdownView()
        self.words = TextPane("What stands out")
        self.add_button = button("Add to report", self._add, primary=True)
        self.remove_button = button("Remove from report", self._remove)
        self.export_button = button("Export this…", self._export)
        buttons = self.export_button, self.remove_button, self.add_button
        body = split("breakdown", {self.view: 68, self.words: 32})
        top = row(self.controls, (QWidget(), 1), *buttons)
        self.setLayout(column(top, (body, 1), margin=6))
        self.controls.changed.connect(self._recount)
        self.view.cell_clicked.connect(self._list)
        self.words.anchorClicked.connect(self._follow_link)

    def forget(self) -> None:
        self._task.cancel()
        self._say("")

    def refresh(self, change: Change) -> None:
        result = self.session.result
        variables = findings.breakdown_variables(result.dataset)
        self.controls.set_options(variables, level_names(result), findings.kind_of(result.dataset))
        self.controls.setEnabled(bool(variables))
        self.view.setVisible(bool(variables))
        if Change.RESULT in change and result.breakdowns:
            self.controls.set_choice(result.breakdowns[0])
        else:
            self._recount()

    def _recount(self) -> None:
        self._task.cancel()
        self._offer_buttons(None)
        try:
            choice = self.controls.choice()
        except BlanketError as error:
            self._say(error.message)
            return
        if choice.column is None:
            self._say(_NO_COLUMNS)
            return
        self._task.start(
            _count,
            *(self.session.result, choice, self.session.filter),
            on_done=self._show,
            on_failed=lambda error: self._say(error.message),
        )

    def _say(self, text: str) -> None:
        self._offer_buttons(None)
        self.view.clear()
        self.words.show_html(f"<p>{escape(text)}</p>")

    def _show(self, counted: _Counted) -> None:
        self._offer_buttons(counted)
        self.view.show_breakdown(counted.breakdown, counted.choice.shown, counted.chart)
        table = findings.table_of(self.session.result.dataset)
        links = ", ".join(
            f'<a href="chosen:{place}">{escape(table[each.column].label)}'
            + f" (level {each.level})" * (each.level > 1)
            + "</a>"
            for place, each in enumerate(self.session.result.breakdowns)
        )
        self.words.show_html((links and f"<p>In the report: {links}</p>") + counted.page)

    def _offer_buttons(self, counted: _Counted | None) -> None:
        """Until a count has arrived, what is in sight may be of another tree or column."""
        self.counted = counted
        for each in (self.add_button, self.remove_button, self.export_button):
            each.setEnabled(counted is not None)
        is_chosen = counted is not None and counted.choice in self.session.result.breakdowns
        if counted is not None or not self.isVisible():
            self.add_button.setVisible(not is_chosen)
            self.remove_button.setVisible(is_chosen)

    def _list(self, theme: int, band: int) -> None:
        if self.counted is None:
            return
        found, dataset = self.counted.breakdown, self.session.result.dataset
        items, name = found.rows(theme, band), found.themes.names[theme]
        caption = f"“{name}” {sentences.where(found, band)}"
        self.session.select(Selection(items=items, caption=caption), self)
        figures = sentences.describe_cell(found, theme, band).splitlines()[2:]
        texts = (shortened(dataset.label(item), _LONGEST) for item in items[:_LISTED].tolist())
        self.words.show_html(
            f'<p><a href="back:">‹ What stands out</a></p><h3>{escape(caption)}</h3>'
            + "".join(f"<p class='quiet'>{escape(line)}</p>" for line in figures)
            + f'<p><a href="list:">Open all {len(items):,} in the list of items</a></p>'
            + "".join(f"<p class='gap'>&nbsp;</p><p>{escape(text)}</p>" for text in texts)
        )

    def _follow_link(self, link: QUrl) -> None:
        match link.scheme():
            case "cell":
                self._list(*map(int, link.path().split("/")))
            case "chosen" if self.counted:
                self.controls.set_choice(self.session.result.breakdowns[int(link.path())])
            case "list":
                self.list_requested.emit()
            case "back" if self.counted:
                self._show(self.counted)

    def _add(self) -> None:
        if self.counted is not None:
            options = dict(vars(self.counted.choice))
            by = options.pop("column")
            self._corrections.apply(lambda result: add_breakdown(result, by, **options))

    def _remove(self) -> None:
        if self.counted is not None:
            by, level = self.counted.choice.column, self.counted.choice.level
            self._corrections.apply(lambda result: remove_breakdown(result, by, level=level))

    def _export(self) -> None:
        self.export_requested.emit(self.counted and self.counted.breakdown)
