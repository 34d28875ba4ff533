"""Prints a self-contained HTML page to PDF, all in memory."""

import json

import shiboken6
from PySide6.QtCore import QByteArray, QEventLoop, QLocale, QMarginsF, QTimer
from PySide6.QtGui import QPageLayout, QPageSize

from blanket_desktop.errors import BlanketError

from .web import LockedPage

_PATIENCE_MILLISECONDS = 120_000
_MARGIN_MILLIMETRES = 15


def html_to_pdf(html: str) -> bytes:
    """The window repaints meanwhile, but takes no input."""
    page = LockedPage()
    loop = QEventLoop()
    printed: list[bytes] = []

    def write(_loaded: bool) -> None:
        page.loadFinished.disconnect(write)
        # setHtml takes at most 2 MB, so the real page is written into an empty one.
        script = f"document.open(); document.write({json.dumps(html)}); document.close();"
        page.runJavaScript(script, 0, lambda _: page.printToPdf(finish, _page_layout()))

    def finish(pdf: QByteArray) -> None:
        printed.append(bytes(pdf.data()))
        loop.quit()

    page.loadFinished.connect(write)
    page.renderProcessTerminated.connect(loop.quit)
    QTimer.singleShot(_PATIENCE_MILLISECONDS, loop, loop.quit)
    page.setHtml("<!doctype html>")
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    shiboken6.delete(page)  # Now, since a page must not outlive its profile.
    if not any(printed):
        raise BlanketError(
            "The report could not be printed to PDF. Export it as HTML, and print that from a "
            "web browser."
        )
    return printed[0]


def _page_layout() -> QPageLayout:
    uses_letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return QPageLayout(
        QPageSize(QPageSize.PageSizeId.Letter if uses_letter else QPageSize.PageSizeId.A4),
        QPageLayout.Orientation.Portrait,
        QMarginsF(*[_MARGIN_MILLIMETRES] * 4),
        QPageLayout.Unit.Millimeter,
    )
