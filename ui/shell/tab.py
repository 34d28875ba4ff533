"""What a tab offers to the window's menus."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from blanket_desktop.errors import BlanketError

from ..widgets import dialogs
from ..widgets.banner import Banner
from ..workers.process import Worker
from ..workers.waiting import wait_for

if TYPE_CHECKING:
    from blanket_desktop.outputs.recovery import Abandoned

PROJECT_SUFFIX = ".blanket"
PROJECT_FILTER = f"Blanket projects (*{PROJECT_SUFFIX})"

CheckStep = str | Callable[[], object]
"""A finding in plain words, or a condition to wait for."""


class Declined(Exception):
    """The user cancelled a question that an export asked."""


class Tab(QWidget):
    """A subclass puts `banner` in its layout, and emits `changed` when an answer below changes."""

    changed = Signal()
    file_used = Signal(Path)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.banner = Banner()
        self.project_path: Path | None = None

    def open_file(self, path: Path) -> None:
        """Open data or a saved project, after `confirm_discard`; problems go to the banner."""
        raise NotImplementedError

    def open_example(self) -> None:
        raise NotImplementedError

    def paste_table(self) -> None:
        """Take the clipboard's table as the data."""
        raise NotImplementedError

    def can_run(self) -> bool:
        return False

    def run(self) -> None:
        raise NotImplementedError

    def cancel(self) -> None:
        for worker in self.findChildren(Worker):
            worker.cancel()

    def is_running(self) -> bool:
        return any(worker.busy for worker in self.findChildren(Worker))

    def can_save(self) -> bool:
        return False

    def is_modified(self) -> bool:
        """Whether closing now would lose work done by hand."""
        return False

    def project_writer(self) -> Callable[[Path], object]:
        """A function that saves the present state. It runs in a thread: it may touch no widget."""
        raise NotImplementedError

    def mark_saved(self) -> None:
        """Called after a save, with `project_path` set."""

    def discard_edits(self) -> None:
        """Called on a clean exit: delete the recovery file."""

    def suggested_name(self) -> str:
        """A new project's file name, without its suffix."""
        return "project"

    def input_paths(self) -> list[Path]:
        """The files that no output may take the place of."""
        return []

    def export_actions(self) -> list[QAction]:
        return []

    def edit_actions(self) -> list[QAction]:
        return []

    def undo_label(self) -> str | None:
        """What Undo would take back, or None if there is nothing."""
        return None

    def redo_label(self) -> str | None:
        return None

    def undo(self) -> None:
        raise NotImplementedError

    def redo(self) -> None:
        raise NotImplementedError

    def can_search(self) -> bool:
        return False

    def focus_search(self) -> None:
        raise NotImplementedError

    def restore(self, abandoned: "Abandoned") -> None:
        """Reopen the edits that a crash left behind, and discard their file once that worked."""
        raise NotImplementedError

    def assets_changed(self) -> None:
        """FoamTree or the text model has just arrived."""

    def self_check(self) -> Iterator[CheckStep]:
        """Run the example as a user would; raise `BlanketError` where something is wrong."""
        raise NotImplementedError

    def save(self) -> bool:
        return self.save_to(self.project_path) if self.project_path else self.save_as()

    def save_as(self) -> bool:
        name = str(self.project_path or self.suggested_name() + PROJECT_SUFFIX)
        path = dialogs.choose_save_path(self, "Save the project", name, PROJECT_FILTER)
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        write = self.project_writer()
        try:
            wait_for(self, "Saving the project…", lambda: write(path))
        except BlanketError as error:
            self.banner.show_error(str(error))
            return False
        self.project_path = path
        self.mark_saved()
        self.banner.show_success(f"Saved “{path.name}”.")
        self.file_used.emit(path)
        self.changed.emit()
        return True

    def export(self, ending: str, filters: str, write: Callable[[Path], object]) -> None:
        """Ask where, write there, and say how it went. `write` may raise `Declined`."""
        from blanket_desktop.outputs.files import check_output

        name = f"{self.suggested_name()} {ending}"
        path = dialogs.choose_save_path(self, "Export", name, filters)
        if path is None:
            return
        try:
            check_output(path, [*self.input_paths(), self.project_path])
            write(path)
        except Declined:
            return
        except BlanketError as error:
            self.banner.show_error(str(error))
        else:
            self.banner.show_success(f"Exported “{path.name}”.")

    def confirm_discard(self) -> bool:
        """True if there are no unsaved edits, or the user has saved them or let them go."""
        if not self.is_modified():
            return True
        answer = dialogs.ask(
            self,
            "Save your corrections first?",
            "The changes that you made since the last save will be lost otherwise.",
            ["Save", "Discard", "Cancel"],
        )
        return self.save() if answer == "Save" else answer == "Discard"
