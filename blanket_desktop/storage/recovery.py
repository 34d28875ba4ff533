"""Unsaved edits survive a crash in a private folder, one per running window.

The data and vectors are written once; after that, each edit rewrites only the small tree file.
The window looks for abandoned folders as it starts, so this module imports nothing heavy.
"""

import json
import os
import shutil
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import psutil

from ..locations import data_folder
from ..origin import Origin
from ..writing.files import atomic_file

if TYPE_CHECKING:
    from ..clustering.embedding import Embedding
    from ..clustering.result import Clustering
    from ..coding.result import Coding
    from .project import Project

T = TypeVar("T", "Clustering", "Coding")

_PROJECT, _TREE, _ABOUT = "project.blanket", "tree.blanket", "about.json"
_TREE_KIND = "recovery"
_OWNER_ONLY = [Origin(0, "", 0o600)]
# A process's start time, as the system reports it, shifts a little when the clock is corrected.
_CLOCK_SLACK_SECONDS = 5
# The window shows an edit several times sooner if it need not share the GIL with the writing.
_PAINTING_SECONDS = 0.1
_SERIALS = count()


class Recovery:
    """Writes in a thread of its own, from which it calls `on_failure` with a message."""

    def __init__(self, on_failure: Callable[[str], object] = lambda _: None) -> None:
        started = int(psutil.Process().create_time())
        self._folder = _home() / f"{os.getpid()}-{started}-{os.urandom(4).hex()}"
        self._on_failure = on_failure
        self._lock, self._is_awaited = threading.Lock(), threading.Event()
        self._waiting: tuple[Project, dict[str, object]] | None = None
        self._writer: threading.Thread | None = None
        self._written: Embedding | None = None
        self._kind = ""

    def keep(
        self, result: "Project", project: Origin | None = None, includes: "Recovery | None" = None
    ) -> None:
        """Returns at once. If edits come faster than they are written, only the last one is.

        `project` is the file that the edits belong to, as it was when last opened or saved.
        `includes` is the other tab's, if `result` also holds all that it has kept so far.
        """
        about: dict[str, object] = {
            "project": project and project.path,
            "project_was": project and asdict(project),
            "serial": next(_SERIALS),
            "includes": includes and includes._folder.name,
        }
        with self._lock:
            self._waiting = result, about
            if self._writer is None:
                self._writer = threading.Thread(target=self._write_waiting, name="recovery")
                self._writer.start()

    def flush(self) -> None:
        """Wait until the last result is on disk."""
        if (writer := self._writer) is not None:
            self._is_awaited.set()
            writer.join()
            self._is_awaited.clear()

    def clear(self) -> None:
        """For when the edits were saved or discarded, and for a clean exit."""
        with self._lock:
            self._waiting = None
        self.flush()
        self._written = None
        shutil.rmtree(self._folder, ignore_errors=True)

    def _write_waiting(self) -> None:
        while True:
            self._is_awaited.wait(_PAINTING_SECONDS)
            with self._lock:
                waiting, self._waiting = self._waiting, None
                if waiting is None:
                    self._writer = None
                    return
            try:
                self._write(*waiting)
            except Exception as error:  # Whatever the cause, later edits must still be tried.
                self._on_failure(f"Your edits would not survive a crash, so save soon. {error}")

    def _write(self, result: "Project", about: dict[str, object]) -> None:
        from ..coding.result import Coding
        from .archive import write_archive
        from .project import kind_of, project_state, work_state

        write = partial(write_archive, inputs=_OWNER_ONLY, rule=_is_ours)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if result.embedding is self._written and kind_of(result) == self._kind:
            edited = work_state(result, "scores", "positions")
            write(self._folder / _TREE, _TREE_KIND, edited | {"groups": result.dataset.groups})
        else:
            self._written = None
            (self._folder / _TREE).unlink(missing_ok=True)
            write(self._folder / _PROJECT, kind_of(result), project_state(result))
            self._written, self._kind = result.embedding, kind_of(result)
        about |= {"source": result.dataset.source, "is_coding": isinstance(result, Coding)}
        with atomic_file(self._folder / _ABOUT, _OWNER_ONLY, rule=_is_ours, record=False) as file:
            file.write(json.dumps(about, default=str).encode())


def _is_ours(_: Path) -> bool:
    return True


@dataclass(frozen=True)
class Abandoned:
    """The edits of a window that did not close cleanly."""

    folder: Path
    source: str
    when: datetime
    project: Origin | None
    is_coding: bool = False
    """Whether a `Coding` was kept, which `open_coding` brings back."""
    superseded: Path | None = None
    """The other tab's earlier copy, all of whose work is in this one too."""

    def open(self) -> "Clustering":
        from .project import open_project, restore_project

        return self._restored(open_project(self.folder / _PROJECT), restore_project)

    def open_coding(self) -> "Coding":
        from ..coding.start import coding_of
        from .archive import archive_kind
        from .project import KIND, open_coding, restore_coding

        if archive_kind(self.folder / _PROJECT) == KIND:
            return coding_of(self.open())
        return self._restored(open_coding(self.folder / _PROJECT), restore_coding)

    def _restored(self, first: T, restore: Callable[[dict[str, Any], Path], T]) -> T:
        from .archive import read_archive

        # The recovery file is private, but what is made from it need not be.
        origins = (*first.dataset.origins[:-1], *filter(None, [self.project]))
        first = replace(first, dataset=replace(first.dataset, origins=origins))
        if not (self.folder / _TREE).exists():
            return first
        with read_archive(self.folder / _TREE, _TREE_KIND) as (edited, _):
            dataset = vars(first.dataset) | {"groups": edited.pop("groups")}
            names = {each.name for each in fields(first)} - {"scores", "clustering", "_cache"}
            state = {name: getattr(first, name) for name in names} | {"dataset": dataset} | edited
            return restore(state, self.folder / _TREE)

    def discard(self) -> None:
        for folder in filter(None, [self.superseded, self.folder]):
            shutil.rmtree(folder, ignore_errors=True)


def abandoned() -> list[Abandoned]:
    """Newest first. What a crash left too early to be of use is deleted."""
    found, serials, included = [], {}, {}
    for folder in _home().glob("*-*-*"):
        if _has_living_owner(folder):
            continue
        try:
            when = datetime.fromtimestamp((folder / _ABOUT).stat().st_mtime)
            about = json.loads((folder / _ABOUT).read_bytes())
            # If it is not known what the project was like, it counts as changed.
            was = about.get("project_was") or {"size": -1, "digest": "", "mode": 0o666}
            project = Origin(**was | {"path": Path(about["project"])}) if about["project"] else None
            serials[folder] = int(about.get("serial", 0))
            included[folder] = _home() / (about.get("includes") or folder.name)
            found.append(
                Abandoned(folder, about["source"], when, project, bool(about.get("is_coding")))
            )
        except FileNotFoundError:
            shutil.rmtree(folder, ignore_errors=True)
        except (OSError, ValueError, LookupError, TypeError):
            found.append(Abandoned(folder, "an unknown file", datetime.now(), None))
    older = {
        folder: other
        for folder, other in included.items()
        if other in serials and serials[other] < serials[folder]
    }
    found = [
        replace(each, superseded=older.get(each.folder))
        for each in found
        if each.folder not in older.values()
    ]
    return sorted(found, key=lambda each: each.when, reverse=True)


def _home() -> Path:
    return data_folder() / "recovery"


def _has_living_owner(folder: Path) -> bool:
    """The start time tells the owner from a later process that was given the same number."""
    try:
        number, started = map(int, folder.name.split("-")[:2])
        owner = psutil.Process(number)
        is_same = abs(owner.create_time() - started) < _CLOCK_SLACK_SECONDS
        return is_same and owner.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError):
        return False
