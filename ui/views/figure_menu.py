"""Copy and Save for any figure: a small button in its corner, with a menu."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from blanket_desktop.errors import BlanketError
from blanket_desktop.exports.registry import FILE_TYPES
from blanket_desktop.figures.figure import Figure
from blanket_desktop.figures.files import SUFFIXES, picture, picture_for
from blanket_desktop.writing.files import write_bytes

from ..frame.tab import Tab
from ..frame.waiting import wait_for

SIDE = 22
_LONGEST_NAME = 60


class FigureButton(QToolButton):
    """Floats at the top right of `host`, which is somewhere in a tab."""

    def __init__(self, host: QWidget, figure: Callable[[], Figure | None]) -> None:
        super().__init__(host)
        self._figure = figure
        self.setObjectName("figureButton")
        self.setAccessibleName("Copy or save the figure")
        self.setToolTip("Copy or save the figure")
        self.setFixedSize(SIDE, SIDE)
        self.clicked.connect(lambda: self.offer(self.mapToGlobal(QPoint(0, SIDE))))
        host.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show) and isinstance(watched, QWidget):
            self.move(watched.width() - SIDE - 1, 1)
            self.raise_()
        return False

    def offer(self, place: QPoint) -> None:
        self._menu.popup(place)

    @cached_property
    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("&Copy", self.copy)
        for suffix in SUFFIXES:
            menu.addAction(f"Save as {suffix[1:].upper()}…", partial(self.save, suffix))
        return menu

    def copy(self) -> None:
        tab, figure = self._tab(), self._figure()
        if figure is None:
            return
        try:
            image = wait_for(tab, "Copying…", lambda: QImage.fromData(picture(figure, ".png").data))
        except BlanketError as error:
            tab.banner.show_error(error)
        else:
            QGuiApplication.clipboard().setImage(image)
            tab.banner.show_success("Copied the figure.")

    def save(self, suffix: str) -> None:
        tab, figure = self._tab(), self._figure()
        if figure is None:
            return

        def write(path: Path) -> None:
            wait_for(
                tab,
                f"Writing “{path.name}”…",
                lambda: write_bytes(path, picture_for(figure, path).data),
            )

        words = "".join(char if char.isalnum() else " " for char in figure.title).split()
        name = " ".join(words)[:_LONGEST_NAME].strip() or "figure"
        tab.export(name + suffix, f"{FILE_TYPES[suffix]} (*{suffix})", write)

    def _tab(self) -> Tab:
        widget = self.parentWidget()
        while not isinstance(widget, Tab):
            assert widget is not None
            widget = widget.parentWidget()
        return widget
