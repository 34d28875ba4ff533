"""The pane that describes the selection; each name in it leads to what it names."""

from html import escape

import numpy as np
from PySide6.QtCore import QEvent, Qt, QUrl, Signal
from PySide6.QtWidgets import QTextBrowser

from blanket_desktop.clustering.tree import ROOT

from ...widgets.layouts import column
from ...widgets.theme import colours
from ...workers.task import Task
from ..parts.details import describe
from ..selection import Selection
from ..session import Change, Session
from .panel import Panel

_STYLE = """
h3 {{ font-size: medium; font-weight: 600; margin: 0 0 2px; }}
h4 {{ font-size: small; font-weight: 600; color: {muted}; margin: 8px 0 1px; }}
p {{ margin: 0 0 3px; }}
a {{ color: {accent}; text-decoration: none; }}
.gap {{ font-size: 4px; }}
.quiet {{ color: {muted}; }}
"""


class TextPane(QTextBrowser):
    """Rich text in the window's colours; whoever fills it escapes users' text."""

    def __init__(self, name: str) -> None:
        self._html = ""
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(8)

    def show_html(self, html: str) -> None:
        self._html = html
        self.document().setDefaultStyleSheet(_STYLE.format_map(vars(colours())))
        self.setHtml(html)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._html:
            self.show_html(self._html)


class DetailsPanel(Panel):
    title_chosen = Signal(int, str)

    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.SELECTION | Change.SCORES | Change.REMARKS)
        self.page = TextPane("About the selection")
        self.page.anchorClicked.connect(self._follow_link)
        self.page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.page))
        self._task = Task(self)

    def refresh(self, change: Change) -> None:
        session, show = self.session, self.page.show_html
        pages = describe(session.result, session.colouring, session.selection)
        if Change.SELECTION in change:
            show(next(pages))
        self._task.start(
            lambda: pages, on_partial=show, on_failed=lambda error: show(escape(error.message))
        )

    def _follow_link(self, address: QUrl) -> None:
        session, number = self.session, int(address.path())
        match address.scheme():
            case "node":
                session.select_node(number)
            case "item":
                session.select_item(number)
            case "title":
                self.title_chosen.emit(number, bytes.fromhex(address.fragment()).decode())
            case "group":
                session.select_group(number, session.selection.node or ROOT)
            case "aside":
                items = np.flatnonzero(session.result.tree.leaf_of < 0)
                session.select(Selection(items=items, caption="Set aside"))
