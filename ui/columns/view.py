"""The Columns view, and the dialog that shows it for a second file."""

from functools import cached_property, partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QPushButton,
    QWidget,
)

from blanket_desktop.messages import Notice, counted

from ..inputs.file_row import FileName
from ..inputs.reading import Reading
from ..inputs.source import Source
from ..widgets.banner import Banner
from ..widgets.layouts import column, empty_layout, row, scrolling
from ..widgets.plain import button, label, tool_button
from ..widgets.tab_pages import TabPages
from ..widgets.table import ArrayTable, TableColumn
from .column_form import ColumnForm
from .first_rows import FirstRows
from .offer_box import CutoffBox, OfferBox
from .offers import ROLE_OPTIONS, offer_for, remedies, role_offer, skipping
from .row_filter import RowFilter
from .variable_list import VariableList

_NOTES_IN_SIGHT = 4


class ColumnsView(QWidget):
    """Follows its source while in sight. A tab may add buttons to `heading`."""

    sight_changed = Signal()

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self._shown: Reading | None = None
        self.title, self.size_text = FileName(), label(role="muted", wrap=False)
        self.question, self.answer = Banner(dismissible=False), OfferBox(source)
        self.answer.setFixedWidth(250)
        self.question.setStyleSheet("Banner { margin: 0; }")
        self.question.row.setSpacing(16)
        self.question.row.addWidget(self.answer)
        self.boxes = {
            option: (CutoffBox if option == "outcome_cutoff" else OfferBox)(source)
            for option in ROLE_OPTIONS
        }
        self.list, self.form = VariableList(source), ColumnForm(source)
        self.first_rows, self.row_filter = FirstRows(source), RowFilter(source)
        self.unmatched = ArrayTable()
        self.unmatched.setAccessibleName("Keys that were not matched")
        self.search = QLineEdit(placeholderText="Find a column", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a column")
        self.search.setFixedWidth(200)
        self.note_buttons: list[QWidget] = []
        self._lay_out()
        self.search.textChanged.connect(self.list.narrow_to)
        self.list.selection_changed.connect(self._show_selected)
        source.changed.connect(self._follow)
        source.opened.connect(self._start_afresh)

    def _lay_out(self) -> None:
        self.heading = row((self.title, 1), self.size_text)
        self.heading.setSpacing(12)
        strip = row()
        for box in self.boxes.values():
            box.setMaximumWidth(230)
            box.row.setContentsMargins(0, 0, 12, 0)
            strip.addWidget(box.caption)
            strip.addWidget(box, 100)
            box.show_offer(None)  # All of them together would widen the window beyond the screen.
        strip.addStretch(1)
        self._note_lines = column()
        self._note_lines.setSpacing(3)
        self._notes = scrolling(self._note_lines)
        self._variables = QWidget()
        self._variables.setContentsMargins(0, 6, 0, 0)
        self.pages = TabPages()
        (corner := QWidget()).setLayout(row(self.search))
        corner.setContentsMargins(0, 0, 4, 0)
        self.pages.setCornerWidget(corner)
        self.pages.currentChanged.connect(lambda place: self.search.setVisible(place == 0))
        body = column(self.heading, self.question, strip, self._notes, (self.pages, 1))
        body.setContentsMargins(14, 10, 10, 8)
        body.setSpacing(8)
        self.setLayout(body)
        # These go in last: Qt restyles a widget each time that any ancestor gets a new parent.
        self.pages.addTab(self._variables, "All columns")
        self.pages.addTab(self.first_rows, "First rows and layout")
        self.pages.addTab(self.row_filter, "")
        self.pages.addTab(self.unmatched, "")
        self._variables.setLayout(row((self.list, 1), self.form))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        self.sight_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.sight_changed.emit()

    def _start_afresh(self) -> None:
        self._shown = None
        self.search.clear()
        self.pages.setTabVisible(0, True)
        self.pages.setCurrentIndex(0)
        self.list.scrollToTop()

    def _follow(self) -> None:
        reading = self._source.reading
        if reading is None or self._source.busy:
            return None
        if not self.isVisible():
            return self._let_go_for(reading)
        before, self._shown = self._shown, reading
        for option, box in self.boxes.items():
            box.show_offer(offer_for(reading, option))
        if reading is before:
            return self._show_selected()
        table, conditions = reading.table, len(reading.request.guidance.where)
        self.title.show_name(reading.name, "title")
        width = f", {counted(len(table.grid.columns), 'column')}" if table else ""
        self.size_text.setText(counted(reading.rows, "row") + width if reading.rows else "")
        self._fill_pages(reading)
        keys, causes = zip(*reading.unmatched, strict=True) if reading.unmatched else ((), ())
        self.unmatched.set_columns([TableColumn("Key", keys), TableColumn("Problem", causes)])
        self.pages.setTabText(2, "Keep only some rows" + f" ({conditions})" * bool(conditions))
        self.pages.setTabText(3, f"Not matched ({len(keys):,})")
        for place, is_shown in enumerate([table, True, table and reading.can_change, keys]):
            self.pages.setTabVisible(place, bool(is_shown))
        self._show_notes(reading)
        self._ask(reading, is_new=not (before and str(before.problem) == str(reading.problem)))
        return None

    def _fill_pages(self, reading: Reading) -> None:
        for page in (self.list, self.first_rows, self.row_filter):
            page.show_reading(reading)

    def _let_go_for(self, reading: Reading) -> None:
        """Even out of sight, the pages must not keep an earlier file: it may take gigabytes."""
        held: Reading | None = getattr(self.list.variables, "reading", None)
        if held is not None and held.result is not reading.result:
            self._shown = None
            for box in (*self.boxes.values(), self.answer):
                box.show_offer(None)
            self._fill_pages(reading)

    def _ask(self, reading: Reading, is_new: bool) -> None:
        problem, had_focus = reading.problem, self.answer.box.hasFocus()
        self.question.show_notice(problem.message if problem else "")
        self.answer.show_offer(offer := remedies(reading))
        self.answer.caption.hide()
        if problem is None and had_focus:
            self.list.setFocus()
        if problem is None or not is_new:
            return
        if problem.option == "where":
            self.pages.setCurrentWidget(self.row_filter)
        elif problem.column:
            self.list.select(problem.column)
        if offer:
            self.answer.setFocus()
        elif problem.option == "outcome_cutoff":
            self.boxes[problem.option].setFocus()

    def _show_notes(self, reading: Reading) -> None:
        """What was assumed about the whole file, each with the way to overrule it."""
        empty_layout(self._note_lines)
        barred = [each for each in reading.notices if each.option == "keep"]
        notices, self.note_buttons = [*barred, *reading.assumed.get("", [])], []
        heights = []
        for notice in notices:
            text, line = label(notice.text), QWidget()
            line.setLayout(parts := row((text, 1)))
            can_skip = notice.option == "skip_lines" and reading.request.source is not None
            if can_skip or notice in barred or offer_for(reading, notice.option):
                words = ("Skip them" if notice.lines[1:] else "Skip it") if can_skip else "Change…"
                words = "Put it back" if notice in barred else words
                link = tool_button(words, f"{words}: {notice.text}", "link")
                link.clicked.connect(partial(self._overrule, notice))
                parts.addWidget(link)
                self.note_buttons.append(link)
            self._note_lines.addWidget(line)
            heights.append(
                max(line.heightForWidth(max(self.width(), 700) - 40), self.list.line) + 3
            )
        self._notes.setVisible(bool(notices))
        self._notes.setFixedHeight(sum(heights[:_NOTES_IN_SIGHT]))

    def _overrule(self, notice: Notice) -> None:
        request = self._source.request
        if notice.option == "skip_lines":
            self._source.correct(skipping(request, [*request.layout.skip_lines, *notice.lines]))
            return
        if notice.option == "keep" and self._shown:
            self._source.correct(role_offer(self._shown, [notice.column]).answer(request, "input"))
            return
        if notice.option in self.first_rows.boxes:
            self.pages.setCurrentWidget(self.first_rows)
        (self.boxes | self.first_rows.boxes)[notice.option].setFocus()

    def _show_selected(self) -> None:
        if hasattr(self.list.variables, "reading"):
            self.form.show_columns(self.list.variables.reading, self.list.selected())


class ColumnsDialog(QDialog):
    """For a file of new rows. It opens by itself when that file raises a question."""

    def __init__(self, parent: QWidget, source: Source) -> None:
        super().__init__(parent)
        self._source = source
        self.setWindowTitle("The columns of the new rows")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.resize(1080, 620)
        self.banner = Banner()
        self.done_button = button("Done", self.accept, primary=True)
        buttons = row(button("Close", self.reject), self.done_button, margin=10)
        buttons.insertStretch(0)
        self._column = column(self.banner, buttons)
        self.setLayout(self._column)
        source.changed.connect(self._follow)
        source.failed.connect(self.banner.show_error)
        source.opened.connect(lambda reading: self.setVisible(reading.problem is not None))

    @cached_property
    def view(self) -> ColumnsView:
        """It is slow to build, and most files never call for it."""
        self._column.insertWidget(1, view := ColumnsView(self._source), 1)
        # Enter belongs to the field that is being typed in.
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        return view

    def setVisible(self, visible: bool) -> None:
        if visible:
            self.view.setFocus()
        super().setVisible(visible)

    def _follow(self) -> None:
        self.banner.clear()
        self.done_button.setEnabled(self._source.result is not None)
