"""The top of the file as it was read, beside the boxes that correct its layout."""

from PySide6.QtWidgets import QWidget

from blanket_desktop.messages import places

from ..inputs.reading import FIRST_ROWS, Reading
from ..inputs.source import Source
from ..widgets.layouts import column, row, scrolling
from ..widgets.plain import button, label
from ..widgets.table import ArrayTable, TableColumn
from .offer_box import OfferBox
from .offers import LAYOUT_OPTIONS, offer_for, skipping

_FORM_WIDTH = 220
_DIMENSIONS = 12
_FIXED = (
    "A project holds its table as it was read. To choose another sheet, separator or line of "
    "names, or to bring back skipped rows, open the data file again."
)


class FirstRows(QWidget):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self.table = ArrayTable()
        self.table.setAccessibleName("The first rows")
        self.table.setSortingEnabled(False)
        self.boxes = {option: OfferBox(source) for option in LAYOUT_OPTIONS}
        self.skip_button = button("Skip the selected rows", self._skip)
        self.skipped = label(role="muted")
        self.restore_button = button(
            "Bring them back", lambda: source.correct(skipping(source.request, ()))
        )
        self.fixed = label(_FIXED, "muted")
        form = column(self.fixed)
        form.setSpacing(3)
        for box in self.boxes.values():
            box.row.setContentsMargins(0, 0, 0, 5)
            form.addWidget(box.caption)
            form.addWidget(box)
        for widget in (self.skip_button, self.skipped, self.restore_button):
            form.addWidget(widget)
        form.addStretch()
        form.setContentsMargins(6, 0, 0, 0)
        self._form = scrolling(form, _FORM_WIDTH)
        self.setLayout(row((self.table, 1), self._form))
        self.setContentsMargins(0, 6, 0, 0)
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)

    def show_reading(self, reading: Reading) -> None:
        offers = {option: offer_for(reading, option) for option in self.boxes}
        for option, box in self.boxes.items():
            box.show_offer(offers[option])
        self.table.set_columns(_columns(reading))
        has_file, skipped = reading.request.source is not None, reading.request.layout.skip_lines
        self.fixed.setVisible(not has_file)
        self._form.setVisible(any(offers.values()) or not has_file)
        word = reading.table.grid.line_word if reading.table else "row"
        self.skip_button.setVisible(has_file and reading.table is not None)
        self.skipped.setText(f"You skipped {places(word, skipped)}.")
        for widget in (self.skipped, self.restore_button):
            widget.setVisible(has_file and bool(skipped))
        self._follow_selection()

    def _follow_selection(self) -> None:
        self.skip_button.setEnabled(self.table.selectionModel().hasSelection())

    def _skip(self) -> None:
        request, lines = self._source.request, self.table.source.columns[0].values
        chosen = lines[self.table.selected_rows()].tolist()
        self._source.correct(skipping(request, [*request.layout.skip_lines, *chosen]))


def _columns(reading: Reading) -> list[TableColumn]:
    if reading.table is not None:
        top = reading.table.grid.take(slice(FIRST_ROWS))
        return [
            TableColumn(top.line_word.title(), top.lines, "d"),
            *(
                TableColumn(name, lambda at, it=cells: it.take(slice(at, at + 1)).texts()[0])
                for name, cells in top.content.items()
            ),
        ]
    if (items := reading.result) is None or reading.kind != "vectors":
        return []
    corner, groups = items.vectors[:FIRST_ROWS, :_DIMENSIONS].T, (*items.group_names, "")
    columns = [TableColumn("ID", items.keys[:FIRST_ROWS])]
    if any(items.texts[:FIRST_ROWS]):
        columns.append(TableColumn("Name", items.texts))
    if items.group_names:
        columns.append(TableColumn("Group", lambda at: groups[items.groups[at]]))
    return columns + [TableColumn(f"Dimension {n}", it, ".4g") for n, it in enumerate(corner, 1)]
