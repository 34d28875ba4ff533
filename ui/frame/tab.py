"""What a tab offers to the window's menus."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from blanket_desktop.errors import BlanketError
from blanket_desktop.origin import Origin

from ..widgets import dialogs
from ..widgets.banner import Banner
from ..workers.process import Worker
from .waiting import wait_for

if TYPE_CHECKING:
    from blanket_desktop.storage.recovery import Abandoned

    from ..inputs.source import Source

PROJECT_SUFFIX = ".blanket"
PROJECT_FILTER = f"Blanket projects (*{PROJECT_SUFFIX})"
_COPY, _READ_AGAIN, _KEEP = "Save a copy…", "Read it again", "Use the data as it was"

CheckStep = str | Callable[[], object]
"""A finding in plain words, or a condition to wait for."""


class Declined(Exception):
    """The user cancelled a question that an export asked."""


class Tab(QWidget):
    """A subclass gives `banner` its place, and emits `changed` when an answer below changes."""

    work_name = "corrections"
    changed = Signal()
    file_used = Signal(Path)
    handed_over = Signal(str)
    """The tab of that name is to `take_over` this one's result."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.banner = Banner()
        self.neighbours: Mapping[str, Tab] = {}
        self.project_file: Origin | None = None
        """The project's file as it was when last opened or saved."""
        self._outdated_on_purpose: set[Origin] = set()

    @property
    def project_path(self) -> Path | None:
        return self.project_file.path if self.project_file else None

    @project_path.setter
    def project_path(self, path: Path | None) -> None:
        """Set it just after the file was read or written."""
        self.project_file = Origin.of(path, is_data=False) if path and path.exists() else None

    def open_file(self, path: Path) -> None:
        """Open data or a saved project, after `confirm_discard`; problems go to the banner."""
        raise NotImplementedError

    def modules_ahead(self) -> Iterable[str]:
        """What its views will need: imported in a thread, once the tab is in sight."""
        return ()

    def open_example(self) -> None:
        raise NotImplementedError

    def take_over(self) -> None:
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

    def origins(self) -> Sequence[Origin]:
        """The files that the result in the views was made from."""
        return ()

    def reader_of(self, changed: Sequence[Origin]) -> Callable[[], None] | None:
        """What reads one of these files again, if the tab still can."""
        return None

    def export_actions(self) -> list[QAction]:
        return []

    def edit_actions(self) -> list[QAction]:
        return []

    def history(self) -> "Tab | Source":
        """What Undo and Redo act on: the view that is in sight."""
        return self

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
        path = self.project_path
        if self.project_file is None or path is None:
            return self.save_as()
        if not path.exists():
            question = f"“{path.name}” is no longer where it was."
            detail = "It or its folder was moved, renamed or deleted, or its drive is disconnected."
            name = path.name
        elif self.project_file.has_changed():
            question = f"“{path.name}” has changed since you opened it."
            detail = "It was saved from another window or by someone else. A copy keeps both."
            name = str(path.with_stem(f"{path.stem} (copy)"))
        else:
            return self.save_to(path)
        return dialogs.ask(self, question, detail, [_COPY, "Cancel"]) == _COPY and self._save_as(
            name
        )

    def save_as(self) -> bool:
        path = self.project_path
        if path is None:
            return self._save_as(self.suggested_name() + PROJECT_SUFFIX)
        return self._save_as(str(path) if path.parent.is_dir() else path.name)

    def save_to(self, path: Path) -> bool:
        """The user has agreed to replace what is there."""
        from blanket_desktop.writing.files import confirmed

        write = self.project_writer()
        try:
            with confirmed(path, (), self.input_paths()):
                wait_for(self, "Saving the project…", lambda: write(path))
        except BlanketError as error:
            self.banner.show_error(error)
            return False
        self.project_path = path
        self.mark_saved()
        if changed := self._changed(self.origins()):
            read_again = self.reader_of(changed)
            self.banner.show_notice(
                f"Saved “{path.name}”, with the data as it was read. {_has_changed(changed)}",
                read_again and (_READ_AGAIN, read_again),
            )
        else:
            self.banner.show_success(f"Saved “{path.name}”.")
        self.file_used.emit(path)
        self.changed.emit()
        return True

    def export(
        self,
        ending: str,
        filters: str,
        write: Callable[[Path], object],
        origins: Sequence[Origin] = (),
    ) -> None:
        """Ask where, write there, and say how it went. `write` may raise `Declined`.

        `origins` are the files that this export is made from, if not the result's own.
        """
        from blanket_desktop.writing.files import confirmed

        origins = origins or self.origins()
        if not self.confirm_inputs(origins):
            return
        name = f"{self.suggested_name()} {ending}"
        path = dialogs.choose_save_path(self, "Export", name, filters)
        if path is None:
            return
        try:
            with confirmed(path, origins, [*self.input_paths(), self.project_path]):
                write(path)
        except Declined:
            return
        except BlanketError as error:
            self.banner.show_error(error)
        else:
            self.banner.show_success(f"Exported “{path.name}”.")

    def confirm_inputs(self, origins: Sequence[Origin]) -> bool:
        """True if these files are as they were read, or the user wants the data as it was."""
        changed = self._changed(origins)
        if not changed:
            return True
        read_again = self.reader_of(changed)
        answer = dialogs.ask(
            self,
            _has_changed(changed),
            "The window still has the data as it was. For results from the new data, read the "
            "file again and then run.",
            [_READ_AGAIN, _KEEP, "Cancel"] if read_again else [_KEEP, "Cancel"],
        )
        if answer == _KEEP:
            self._outdated_on_purpose.update(changed)
        elif answer == _READ_AGAIN and read_again:
            read_again()
        return answer == _KEEP

    def confirm_discard(self) -> bool:
        """True if there are no unsaved edits, or the user has saved them or let them go."""
        if not self.is_modified():
            return True
        answer = dialogs.ask(
            self,
            f"Save your {self.work_name} first?",
            "The changes that you made since the last save will be lost otherwise.",
            ["Save", "Discard", "Cancel"],
        )
        return self.save() if answer == "Save" else answer == "Discard"

    def _save_as(self, name: str) -> bool:
        path = dialogs.choose_save_path(self, "Save the project", name, PROJECT_FILTER)
        return path is not None and self.save_to(path)

    def _changed(self, origins: Sequence[Origin]) -> list[Origin]:
        data = (each for each in origins if each.digest and each not in self._outdated_on_purpose)
        return [each for each in data if each.has_changed()]


def _has_changed(changed: Sequence[Origin]) -> str:
    name = next(each.path.name for each in changed if each.path)
    return f"“{name}” has changed since it was read."
