"""Everything under File > Export."""

from functools import partial
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QObject
from PySide6.QtGui import QImage

from blanket_desktop.exports.sheets.spreadsheets import write_csv
from blanket_desktop.writing.files import write_bytes

from ..shell.tab import Declined
from ..widgets import dialogs
from ..widgets.pdf import html_to_pdf
from ..workers.waiting import wait_for

if TYPE_CHECKING:
    from .tab import ClusteringTab
    from .workspace import Workspace

_WORKBOOK, _CSV = "Excel workbook (*.xlsx)", "CSV table (*.csv)"
_PAGE, _PDF, _PICTURE = "Web page (*.html)", "PDF document (*.pdf)", "PNG image (*.png)"
_WITHOUT, _WITH = "Leave the items out", "Include the items"
_IMAGE_WIDTH = 3_000


class Exports(QObject):
    """Fills the workspace's export menu."""

    def __init__(self, tab: "ClusteringTab", workspace: "Workspace") -> None:
        super().__init__(tab)
        self._tab, self._workspace = tab, workspace
        for text, ending, filters, write in (
            ("&Excel Workbook…", "clusters.xlsx", _WORKBOOK, self._write_table),
            ("&CSV Table…", "clusters.csv", _CSV, self._write_table),
            ("&HTML Report…", "report.html", _PAGE, self._write_page),
            ("&PDF Report…", "report.pdf", _PDF, self._write_pdf),
            ("&Treemap Image…", "treemap.png", _PICTURE, self._write_treemap),
            ("&Map Image…", "map.png", _PICTURE, self._write_map),
        ):
            command = partial(self._tab.export, ending, filters, write)
            workspace.export_menu.addAction(text).triggered.connect(
                lambda _=False, run=command: run()
            )

    def export_new_items(self) -> None:
        placed = self._workspace.new_items.placed
        origins = placed.assignment.dataset.origins if placed else ()
        self._tab.export("new items.xlsx", f"{_WORKBOOK};;{_CSV}", self._write_new_items, origins)

    def export_comparison(self) -> None:
        self._tab.export("comparison.pdf", f"{_PDF};;{_PAGE};;{_CSV}", self._write_comparison)

    def _write_table(self, path: Path) -> None:
        from blanket_desktop.exports.tables import export_table

        result = self._workspace.session.result
        wait_for(self._tab, "Writing the table…", lambda: export_table(result, path))

    def _write_new_items(self, path: Path) -> None:
        from blanket_desktop.exports.tables import export_assignment

        placed = self._workspace.new_items.placed
        assert placed is not None
        write = partial(export_assignment, placed.result, placed.assignment, path)
        wait_for(self._tab, "Writing the table…", write)

    def _write_comparison(self, path: Path) -> None:
        from blanket_desktop.exports.comparison import comparison_columns, comparison_html

        comparison = self._workspace.compare.comparison
        assert comparison is not None
        match path.suffix.lower():
            case ".csv":
                write_csv(path, comparison_columns(comparison))
            case ".pdf":
                write_bytes(path, html_to_pdf(comparison_html(comparison)))
            case _:
                write_bytes(path, comparison_html(comparison).encode())

    def _write_page(self, path: Path) -> None:
        write_bytes(path, self._report(for_print=False).encode())

    def _write_pdf(self, path: Path) -> None:
        write_bytes(path, html_to_pdf(self._report(for_print=True)))

    def _report(self, for_print: bool) -> str:
        from blanket_desktop.exports.report import report_html

        result = self._workspace.session.result
        own = "texts" if result.dataset.kind == "texts" else "names"
        if result.dataset.kind == "measurements":
            rest = "with their names and means"
        else:
            rest = f"whose names are made of words from the items’ {own}"
        answer = dialogs.ask(
            self._tab,
            f"Should the report include the items’ own {own} and IDs?",
            f"They may be patient data. Without them it has the scores and the clusters, {rest}.",
            [_WITHOUT, _WITH, "Cancel"],
        )
        if answer not in (_WITHOUT, _WITH):
            raise Declined
        write = partial(report_html, result, include_texts=answer == _WITH, for_print=for_print)
        return wait_for(self._tab, "Writing the report…", write)

    def _write_treemap(self, path: Path) -> None:
        view = self._workspace.treemap.view
        scale = min(max(2, ceil(_IMAGE_WIDTH / max(view.width(), 1))), 8)
        write_bytes(path, _png(view.image(scale)))

    def _write_map(self, path: Path) -> None:
        write_bytes(path, _png(self._workspace.map.scatter.image()))


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
