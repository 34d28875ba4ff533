"""A treemap of one opened cluster: FoamTree where it is installed, else the built-in one."""

import base64
import json
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer, QUrl, Signal, SignalInstance, Slot
from PySide6.QtGui import QImage
from PySide6.QtWebChannel import QWebChannel
from PySide6.QtWebEngineCore import QWebEngineLoadingInfo

from blanket_desktop import assets
from blanket_desktop.errors import BlanketError
from blanket_desktop.locations import resource

from ..log import log
from ..widgets.banner import Banner
from ..widgets.theme import is_dark
from ..widgets.web import LockedView

OUT_OF_SIGHT = "The treemap is not in sight. Give it some room, and try again."
_NOT_STARTED = "The treemap could not start. The list and the map show the same clusters."
_PATIENCE_MILLISECONDS = 20_000
_START_MILLISECONDS = 90_000


class _Host(QObject):
    """All that the page can call."""

    def __init__(self, view: "TreemapView") -> None:
        super().__init__(view)
        self._view = view

    @Slot(result=str)
    def foamtree(self) -> str:
        """Its source, since Chromium will not import a module from a network share."""
        script = assets.foamtree_script()
        return script.read_text("utf-8", "replace") if script else ""

    @Slot(bool)
    def ready(self, has_foamtree: bool) -> None:
        self._view.start_drawing(has_foamtree)

    @Slot(str)
    def open(self, cell: str) -> None:
        self._view.report(self._view.cell_opened, cell)

    @Slot(str)
    def select(self, cell: str) -> None:
        self._view.report(self._view.cell_clicked, cell)

    @Slot(str)
    def menu(self, cell: str) -> None:
        self._view.report(self._view.menu_requested, cell)


class TreemapView(LockedView):
    """Cells are named by their ids; resources/treemap/explorer.js describes a view."""

    cell_opened = Signal(str)
    cell_clicked = Signal(str)
    menu_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__(folders=[resource("treemap")])
        self.setAccessibleName("Treemap; the list of clusters shows the same by keyboard")
        self.is_ready = self.has_foamtree = False
        self._view: dict[str, Any] | None = None
        self._marked: str | None = None
        self._drawing = self._stale = self._dark = False
        channel = QWebChannel(self)
        channel.registerObject("host", _Host(self))
        self.page().setWebChannel(channel)
        self.banner = Banner(dismissible=False)
        self.banner.float_over(self)
        self._deadline = QTimer(self, singleShot=True, interval=_START_MILLISECONDS)
        self._deadline.timeout.connect(lambda: self._give_up("it did not answer"))
        self.page().loadingChanged.connect(self._follow_loading)
        self.renderProcessTerminated.connect(self._revive)
        self.load_page()

    def load_page(self) -> None:
        """Also called when FoamTree arrives later."""
        self.is_ready = self._drawing = False
        self.banner.clear()
        self._deadline.start()
        self.page().setBackgroundColor(self.palette().base().color())
        self.load(QUrl.fromLocalFile(resource("treemap", "page.html")))

    def start_drawing(self, has_foamtree: bool) -> None:
        self.is_ready, self.has_foamtree = True, has_foamtree
        self._deadline.stop()
        self.banner.clear()
        self._draw()

    @property
    def is_settled(self) -> bool:
        """Whether the page has laid out the latest view."""
        return self.is_ready and not self._drawing

    def report(self, signal: SignalInstance, cell: str) -> None:
        # A click on a picture that is being replaced may name a cell that is no more.
        if self.is_settled:
            signal.emit(cell)

    def show_view(self, view: dict[str, Any], marked: str | None) -> None:
        """`view` has a `trail` and a `group`; the same view again only moves the mark."""
        self._marked = marked
        if view != self._view:
            self._view = view
            self._draw()
        elif self.is_ready:
            self.page().runJavaScript(f"explorer.mark({json.dumps(marked)})")

    def cells(self) -> dict[str, tuple[float, float]]:
        """The centre in this widget of every cell that has a shape."""
        script = """JSON.stringify(explorer.renderer.cells().map(({id, x, y}) =>
            [id, [x, y + document.querySelector(".explorer-canvas").offsetTop]]))"""
        return {cell: (x, y) for cell, (x, y) in json.loads(self.evaluate(script) or "[]")}

    def image(self, scale: float = 3) -> QImage:
        address = self.evaluate(f"explorer.renderer.image({scale})")
        if not address:
            raise BlanketError(OUT_OF_SIGHT)
        return QImage.fromData(base64.b64decode(address.partition(",")[2]))

    def evaluate(self, script: str) -> Any:
        """Wait for a script's value; None if the page is not ready."""
        answers: list[Any] = []
        loop = QEventLoop()

        def take(value: Any) -> None:
            answers.append(value)
            loop.quit()

        if self.is_ready:
            self.page().runJavaScript(script, 0, take)
            QTimer.singleShot(_PATIENCE_MILLISECONDS, loop, loop.quit)
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        return answers[0] if answers else None

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.page().setBackgroundColor(self.palette().base().color())
            if self._dark != is_dark():
                self._draw()

    def _draw(self) -> None:
        # While the user runs down the list by keyboard, only the newest view is worth drawing.
        self._stale = self._drawing
        if self.is_settled and self._view is not None:
            self._drawing, self._dark = True, is_dark()
            view = json.dumps({**self._view, "marked": self._marked, "dark": self._dark})
            self.page().runJavaScript(f"explorer.show({view})", 0, self._drawn)

    def _drawn(self, _: object) -> None:
        self._drawing = False
        if self._stale:
            self._draw()

    def _follow_loading(self, loading: QWebEngineLoadingInfo) -> None:
        if loading.status() == QWebEngineLoadingInfo.LoadStatus.LoadFailedStatus:
            self._give_up(f"loading failed with code {loading.errorCode()}")

    def _revive(self, _: object, exit_code: int) -> None:
        if self.is_ready:
            self.is_ready = False
            QTimer.singleShot(0, self, self.load_page)
        else:
            self._give_up(f"its process ended with code {exit_code}")

    def _give_up(self, cause: str) -> None:
        self._deadline.stop()
        log.error("The treemap's page did not start: %s", cause)
        self.banner.show_error(_NOT_STARTED, ("Try again", self.load_page))
