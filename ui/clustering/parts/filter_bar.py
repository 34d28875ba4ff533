"""The controls that filter every view by a column."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QLineEdit,
    QListWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.describe.findings import bands_for, breakdown_variables
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.data.bands import Bands
from blanket_desktop.data.variable import Variable
from blanket_desktop.findings.breakdown import BreakdownChoice

from ...widgets.layouts import column, row
from ...widgets.plain import button, label, tool_button, tooltip
from ...workers.task import Task
from ..filtering import Condition, Filter
from ..session import Change, Session

_WIDEST_SUMMARY = 300
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_HOW = "Tick the values to keep. Items must fit every column that has a tick."


def _counted(dataset: Dataset, name: str, others: Filter) -> tuple[Bands, Ints]:
    bands = bands_for(dataset, BreakdownChoice(name))
    return bands, bands.counts(slice(None) if others.kept is None else others.kept)


class FilterPopup(QFrame):
    """Each tick takes effect at once. The counts are of what the other columns' ticks leave."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self._session, self._task = session, Task(self)
        self.variables: list[Variable] = []
        self._bands: Bands | None = None
        self.columns, self.values = QListWidget(), QTreeWidget()
        self.columns.setAccessibleName("Column to filter by")
        self.columns.setFixedWidth(180)
        self.columns.setStyleSheet("QListWidget::item { padding: 3px; }")
        self.columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.values.setAccessibleName("Values to keep")
        self.values.setColumnCount(2)
        self.values.setHeaderHidden(True)
        self.values.setRootIsDecorated(False)
        self.values.setUniformRowHeights(True)
        self.values.setStyleSheet("QTreeView::item { padding: 2px 0; }")
        self.values.header().setStretchLastSection(False)
        self.values.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.values.setColumnWidth(1, 76)
        self.query = QLineEdit(placeholderText="Find a value", clearButtonEnabled=True)
        self.message = label(_HOW, "muted")
        every = button("All", lambda: self._tick_listed(_TICKED))
        none = button("None", lambda: self._tick_listed(_UNTICKED))
        choices = column(row((self.query, 1), every, none), self.values)
        ending = row((self.message, 1), button("Done", self.hide, primary=True))
        self.setLayout(column(row(self.columns, choices), ending, margin=10))
        self.resize(600, 420)
        self.columns.currentRowChanged.connect(self.load)
        self.query.textChanged.connect(self._narrow)
        self.values.itemChanged.connect(self._apply)
        self.values.itemPressed.connect(self._note_press)
        self.values.itemClicked.connect(self._toggle)
        self._pressed = _UNTICKED

    def offer(self, variables: list[Variable]) -> None:
        self.variables = variables
        self.columns.clear()
        self.columns.addItems([each.title for each in variables])
        self.load()

    def load(self) -> None:
        self._bands = None
        self._task.cancel()
        self.values.clear()
        self.query.clear()
        self._mark_columns()
        if (place := self.columns.currentRow()) >= 0:
            name, session = self.variables[place].name, self._session
            self._task.start(
                _counted,
                *(session.result.dataset, name, session.filter.without(name)),
                on_done=self._list,
                on_failed=lambda error: self.message.setText(error.message),
            )

    def _list(self, counted: tuple[Bands, Ints]) -> None:
        bands, counts = counted
        own = (each for each in self._session.filter.conditions if each.bands is bands)
        chosen = {band for each in own for band in each.chosen}
        for band, (name, count) in enumerate(zip(bands.names, counts.tolist(), strict=True)):
            line = QTreeWidgetItem(self.values, [name, f"{count:,}"])
            line.setCheckState(0, _TICKED if band in chosen else _UNTICKED)
            line.setToolTip(0, tooltip(name))
            line.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bands = bands
        self.message.setText(_HOW)

    def _lines(self) -> list[QTreeWidgetItem]:
        lines = map(self.values.topLevelItem, range(self.values.topLevelItemCount()))
        return [line for line in lines if line is not None]

    def _narrow(self, query: str) -> None:
        for line in self._lines():
            line.setHidden(query.casefold() not in line.text(0).casefold())

    def _note_press(self, line: QTreeWidgetItem) -> None:
        self._pressed = line.checkState(0)

    def _toggle(self, line: QTreeWidgetItem) -> None:
        """A click anywhere on the line counts as one on its box."""
        line.setCheckState(0, _UNTICKED if self._pressed == _TICKED else _TICKED)

    def _tick_listed(self, state: Qt.CheckState) -> None:
        with QSignalBlocker(self.values):
            for line in self._lines():
                if not line.isHidden():
                    line.setCheckState(0, state)
        self._apply()

    def _apply(self) -> None:
        if self._bands is not None:
            ticks = enumerate(line.checkState(0) for line in self._lines())
            condition = Condition(self._bands, tuple(at for at, tick in ticks if tick == _TICKED))
            self._session.set_filter(self._session.filter.with_condition(condition))
            self._mark_columns()

    def _mark_columns(self) -> None:
        used, font = {each.column for each in self._session.filter.conditions}, self.font()
        for place, each in enumerate(self.variables):
            font.setBold(each.name in used)
            self.columns.item(place).setFont(font)


class FilterBar(QWidget):
    """Says what the filter keeps, and of how many. Its button stays put at the right."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.popup = FilterPopup(session, self)
        self.summary, self.base = label(wrap=False), label(role="heading", wrap=False)
        self.clear_button = tool_button("×", "Remove the filter")
        self.clear_button.setToolTip("Remove the filter")
        self.clear_button.clicked.connect(lambda: session.set_filter(Filter()))
        self.chip = QFrame()
        self.chip.setObjectName("chip")
        self.chip.setLayout(inside := row(self.base, self.summary, self.clear_button))
        inside.setContentsMargins(8, 0, 2, 0)
        self.chip.hide()
        self.button = button("Filter…", self._open)
        self.button.setProperty("role", "small")
        self.button.setEnabled(False)
        self.setLayout(outside := row(self.chip, self.button))
        outside.setContentsMargins(0, 2, 6, 2)
        self._reading = Task(self)
        session.subscribe(Change.COLUMNS, lambda _: self._read_columns())
        session.subscribe(Change.FILTER, lambda _: self._summarise())

    def _read_columns(self) -> None:
        self._reading.start(breakdown_variables, self._session.result.dataset, on_done=self._offer)

    def _offer(self, variables: list[Variable]) -> None:
        self.popup.offer(variables)
        self.button.setEnabled(bool(variables))
        self.button.setToolTip("" if variables else "This data has no column to filter by.")

    def _open(self) -> None:
        self.popup.columns.setCurrentRow(max(self.popup.columns.currentRow(), 0))
        self.popup.load()
        corner = QPoint(self.width() - self.popup.width(), self.height())
        self.popup.move(self.mapToGlobal(corner))
        self.popup.show()

    def _summarise(self) -> None:
        chosen = self._session.filter
        if chosen.kept is not None:
            words, cut = " ".join(str(chosen).split()), Qt.TextElideMode.ElideRight
            self.base.setText(f"{chosen.kept.sum():,} of {len(chosen.kept):,}")
            self.summary.setText(self.fontMetrics().elidedText(words, cut, _WIDEST_SUMMARY))
            self.chip.setToolTip(tooltip("\n".join(map(str, chosen.conditions))))
        self.chip.setVisible(bool(chosen))
