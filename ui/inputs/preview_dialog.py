"""The top of the file as it was read, beside the form that corrects the reading."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QPlainTextEdit,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from blanket_desktop.clustering.items.dataset import Dataset, Match
from ui.inputs.preview import PREVIEW_ROWS, Preview, Request

from ..widgets.banner import Banner
from ..widgets.plain import label
from ..widgets.table import ArrayTable, TableColumn
from .corrections import Corrections
from .wording import for_the_window, match_summary, role_of, summary

Read = Callable[[Request, Callable[[Preview], None]], None]

_FITTED_COLUMNS = 32
_WIDEST_COLUMN = 340


class PreviewDialog(QDialog):
    """Corrections are tried at once, through `read`, but count only when the dialog is accepted."""

    def __init__(self, parent: QWidget, preview: Preview, read: Read, with_roles: bool) -> None:
        super().__init__(parent)
        self.preview = preview
        self._read = read
        self.setWindowTitle(f"Preview of {preview.request.source.name}")
        self.resize(1040, 620)
        self.corrections = Corrections(with_roles)
        self.corrections.setFixedWidth(290)
        self.corrections.changed.connect(self._try)
        self.banner = Banner()
        self.summary = label(role="heading")
        self.rows, self.unmatched = ArrayTable(), ArrayTable()
        self.rows.setSortingEnabled(False)
        self.rows.horizontalHeader().setResizeContentsPrecision(0)
        self.pages = QTabWidget()
        self.pages.addTab(self.rows, "First rows")
        self.pages.addTab(self.unmatched, "")
        self.notices = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notices.setAccessibleName("Notices")
        self.notices.setFixedHeight(6 * self.fontMetrics().lineSpacing())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.use_button = buttons.addButton("Use This Data", QDialogButtonBox.ButtonRole.AcceptRole)
        self.use_button.setProperty("primary", True)
        self.use_button.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        shown = QVBoxLayout()
        for widget in (self.summary, self.banner, self.pages, self.notices):
            shown.addWidget(widget, int(widget is self.pages))
        sides = QHBoxLayout()
        sides.setSpacing(16)
        sides.addWidget(self.corrections)
        sides.addLayout(shown, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(sides, 1)
        layout.addWidget(buttons, 0, Qt.AlignmentFlag.AlignRight)
        self._show(preview)

    def _try(self, request: Request) -> None:
        self.use_button.setEnabled(False)
        self.summary.setText("Reading…")
        self._read(request, self._show)

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        result = preview.result
        self.corrections.show_preview(preview)
        self.corrections.setVisible(preview.is_table)
        self.use_button.setEnabled(result is not None)
        self.summary.setText("Not ready to use" if result is None else summary(result))
        self.banner.show_error(for_the_window(preview.problem))
        self._show_rows(_row_columns(preview))
        matches = result.matches if isinstance(result, Dataset) else ()
        noted = result or preview.head
        lines = [*map(match_summary, matches), *(noted.notices if noted else ())]
        self.notices.setPlainText("\n".join(lines))
        self.notices.setVisible(bool(lines))
        self._show_unmatched(matches)

    def _show_rows(self, columns: list[TableColumn]) -> None:
        self.rows.set_columns(columns)
        # The table measures a title as one line, and these have two.
        for place in range(min(len(columns), _FITTED_COLUMNS)):
            self.rows.resizeColumnToContents(place)
            self.rows.setColumnWidth(place, min(self.rows.columnWidth(place) + 8, _WIDEST_COLUMN))

    def _show_unmatched(self, matches: Sequence[Match]) -> None:
        keys: list[str] = []
        causes: list[str] = []
        for match in matches:
            keys += [*match.missing, *match.unused]
            causes += [f"The item has no {match.what} in {match.source}"] * len(match.missing)
            causes += [f"No item fits this key of {match.source}"] * len(match.unused)
        self.unmatched.set_columns([TableColumn("Key", keys), TableColumn("Problem", causes)])
        self.pages.setTabText(1, f"Not matched ({len(keys):,})")
        self.pages.setTabVisible(1, bool(keys))


def _row_columns(preview: Preview) -> list[TableColumn]:
    head, roles, dataset = preview.head, preview.roles, preview.result
    if head is None:
        return []
    columns = [TableColumn(f"{head.line_word.title()}\n", head.lines, "d")]
    if isinstance(dataset, Dataset):
        columns += _added_columns(dataset, preview.is_table)
    for name in head.columns:
        kind = preview.content[name].value if preview.is_table else ""
        use = role_of(name, roles) if roles else kind
        columns.append(TableColumn(f"{name}\n{use and f'({use})'}", head.texts(name)))
    return columns


def _added_columns(dataset: Dataset, is_table: bool) -> list[TableColumn]:
    """What came from a vector file's keys, or from the names and groups files."""
    looked_up = {match.what for match in dataset.matches}
    texts, names = dataset.texts[:PREVIEW_ROWS], (*dataset.group_names, "")
    columns = []
    if not is_table and dataset.has_keys:
        columns.append(TableColumn("Key\n", dataset.keys[:PREVIEW_ROWS]))
    if "name" in looked_up or (not is_table and any(texts)):
        columns.append(TableColumn("Name\n" + "(names file)" * ("name" in looked_up), texts))
    if "group" in looked_up or (
        dataset.group_names and not (dataset.roles and dataset.roles.group)
    ):
        groups = [names[group] for group in dataset.groups[:PREVIEW_ROWS]]
        columns.append(TableColumn("Group\n" + "(groups file)" * ("group" in looked_up), groups))
    return columns
