"""The main window: it hands files and menu commands to the tabs, and looks after their edits."""

import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QMainWindow, QVBoxLayout, QWidget

from blanket_desktop.errors import BlanketError

from ..frame.tab import PROJECT_SUFFIX, Tab
from ..inputs.file_row import dropped_path
from ..log import log
from ..preferences import preferences
from ..widgets import dialogs
from ..widgets.banner import Banner
from ..widgets.graphics import has_opengl
from ..widgets.theme import dress
from ..workers.job import Failure
from ..workers.runner import Runner
from ..workers.turns import Steps, Turns
from .add_ons import AddOns
from .menus import Menus
from .recent import add_recent
from .tabs import PAGES, Page, Pages, tab_module

TITLE = "Blanket Desktop"

_FIRST_SIZE = (1360, 860)


class MainWindow(QMainWindow):
    """Unless it `remembers`, it keeps no layout or recent files, and closes without asking."""

    def __init__(self, pages: tuple[Page, ...] = PAGES, remembers: bool = True) -> None:
        super().__init__()
        dress(self)
        self._remembers = remembers
        self._is_starting = False
        self._first_file: Path | None = None
        self.banner = Banner()
        self.pages = Pages(pages)
        self.add_ons = AddOns(self, self.banner)
        self.menus = Menus(self, self.pages, self.open_file, self.add_ons.show_dialog, self._check)

        centre = QWidget()
        layout = QVBoxLayout(centre)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.pages, 1)
        self.banner.float_over(centre, at_right=True)
        self.setCentralWidget(centre)
        if has_opengl():
            # Qt would destroy and recreate the window when its first OpenGL widget arrived later.
            QOpenGLWidget(centre).hide()
        self.setAcceptDrops(True)
        self._restore_size()

        self.pages.built.connect(self._connect_tab)
        self.pages.currentChanged.connect(self._follow_tab)
        self.add_ons.arrived.connect(self._announce_assets)
        self._follow_tab()

    @property
    def tab(self) -> Tab | None:
        return self.pages.tab

    def show_tab(self, name: str | None = None) -> Tab:
        return self.pages.show_tab(name)

    def start(self, path: Path | None = None) -> None:
        """Show the frame now, and fill it once it has been painted."""
        self._is_starting, self._first_file = True, path
        self.show()

    def open_file(self, path: Path, tab_name: str | None = None) -> None:
        """A project goes to the tab that saved it, and data to the tab named or in sight."""
        self.banner.clear()
        if path.suffix.lower() == PROJECT_SUFFIX:
            from blanket_desktop.storage.archive import archive_kind

            try:
                kind = archive_kind(path)
            except BlanketError as error:
                self.show_tab().banner.show_error(error)
                return
            # A project with a tree may also have codebooks, so either tab can open it.
            is_for_coding = (tab_name or self.pages.current_name) == "coding"
            tab_name = "coding" if kind == "clustering" and is_for_coding else kind
        elif path.suffix.lower() == ".json":  # A risk model.
            tab_name = "diabetes"
        self.show_tab(tab_name).open_file(path)

    def offer_recovery(self) -> bool:
        """Ask about the edits that a crash left behind; true if some are being restored."""
        from blanket_desktop.storage.recovery import abandoned

        restored = set()
        for left in abandoned():
            name, work = ("coding", "codes") if left.is_coding else ("clustering", "corrections")
            if name in restored:  # A tab holds one project, so this waits for the next start.
                continue
            if left.superseded:
                work = "corrections and codes"
            answer = dialogs.ask(
                self,
                f"Restore your unsaved {work}?",
                f"Blanket Desktop closed unexpectedly while you were working on “{left.source}”. "
                f"Your {work} up to {left.when:%H:%M on %d %B %Y} were kept.",
                ["Restore", "Discard", "Later"],
            )
            if answer == "Restore":
                self.show_tab(name).restore(left)
                restored.add(name)
            elif answer == "Discard":
                left.discard()
        return bool(restored)

    def report_unexpected(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """For `sys.excepthook`: the window stays open, so that the user can still save."""
        failure = Failure.of(error)
        log.error("Unexpected %s", failure.log_entry)
        self.banner.show_error(failure.error)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._is_starting:
            self._is_starting = False
            Turns(self, self._fill()).begin()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_path(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_path(event.mimeData()):
            event.acceptProposedAction()
            # A question asked inside the drop would freeze the file manager too.
            QTimer.singleShot(0, self, lambda: self.open_file(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        for name, tab in self.pages.tabs.items():
            if self._remembers and tab.is_modified() and not self.show_tab(name).confirm_discard():
                event.ignore()
                return
        if self._remembers:
            preferences().setValue("geometry", self.saveGeometry())
            self.pages.remember_layout()
        self.hide()
        for runner in self.findChildren(Runner):
            runner.shut_down()
        for tab in self.pages.tabs.values():
            tab.discard_edits()
        if sys.excepthook == self.report_unexpected:
            sys.excepthook = sys.__excepthook__

    def _fill(self) -> Steps:
        if (path := self._first_file) is None:
            self.pages.turn_to(str(preferences().value("tab")))
        else:
            yield tab_module("clustering")
        yield "blanket_desktop.storage.recovery"
        if not self.offer_recovery() and path is not None:
            self.open_file(path, "diabetes" if path.suffix.lower() == ".arff" else None)

    def _check(self) -> None:
        from .self_check import SelfCheck, check_and_show

        if not self.findChild(SelfCheck):
            scratch = MainWindow(remembers=False)
            check_and_show(SelfCheck(scratch, scratch.pages, self), self)

    def _restore_size(self) -> None:
        saved = preferences().value("geometry") if self._remembers else None
        if not (saved and self.restoreGeometry(saved)):
            room = self.screen().availableGeometry()
            self.resize(min(_FIRST_SIZE[0], room.width()), min(_FIRST_SIZE[1], room.height() - 40))

    def _connect_tab(self, name: str) -> None:
        tab = self.pages.tabs[name]
        tab.changed.connect(self._follow_tab)
        for runner in tab.findChildren(Runner):
            runner.busy_changed.connect(self._follow_tab)
        if self._remembers:
            tab.file_used.connect(lambda path: add_recent(path, name))
        self._follow_tab()

    def _follow_tab(self) -> None:
        tab = self.tab
        self.menus.follow()
        project = f"{tab.project_path.name} – " if tab and tab.project_path else ""
        self.setWindowTitle(f"{'• ' if tab and tab.is_modified() else ''}{project}{TITLE}")
        if tab and self.pages.current_name == "clustering" and (tab.can_run() or tab.can_save()):
            self.add_ons.need_foamtree()

    def _announce_assets(self) -> None:
        for tab in self.pages.tabs.values():
            tab.assets_changed()
