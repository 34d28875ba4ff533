"""Files in the making, and how they take the place of others: all of them, or none.

A draft has no name while it is written, so even a killed process leaves no rows behind. Finished
drafts spend a moment in a hidden folder, which the next write clears up if need be.
"""

import errno
import os
import platform
import shutil
import signal
import stat
import sys
import threading
import time
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import BlanketError
from ..origin import Origin
from .permissions import file_mode, limit_group, make_folder, set_mode
from .record import Record

_REMEDIES = {
    errno.ENOSPC: "The disk is full. Free some space or choose another drive.",
    errno.EACCES: "It is read-only or open in another program. Close it or choose another place.",
}
_NEW, _OLD, _REPLACED = "new", "old", "replaced"
_DAY_SECONDS = 86_400


def publish(
    folder: Path,
    drafts: Mapping[str, IO[bytes]],
    origins: Sequence[Origin],
    purpose: str | None,
    stale: Collection[str] = (),
) -> None:
    """Give the drafts their names, and remove the `stale` files. A `purpose` is recorded."""
    is_new = not folder.exists()
    make_folder(folder.parent, origins)
    with hidden_folder(folder.parent if is_new else folder, origins) as hidden:
        new = hidden / _NEW
        make_folder(new, origins)
        for name, draft in drafts.items():
            with explained(folder / name):
                _copy(draft, new / name, folder / name, origins)
        if purpose is not None:
            Record(new if is_new else folder).add([new / name for name in drafts], purpose, origins)
        if is_new:
            try:
                new.rename(folder)
                return
            except OSError:  # Another process may have made it meanwhile.
                if not folder.is_dir() or len(drafts) > 1:
                    raise
            publish(folder, drafts, origins, purpose)
        elif len(drafts) + len(stale) == 1:
            (name,) = drafts
            (new / name).replace(folder / name)
        else:
            _swap(folder, hidden, list(drafts), stale)


@contextmanager
def hidden_folder(place: Path, origins: Sequence[Origin]) -> Iterator[Path]:
    """A folder that is removed after the block, also on Ctrl+C and SIGTERM."""
    hidden = place / f".blanket-{os.getpid()}-{_machine()}-{os.urandom(4).hex()}.part"
    with _termination_raises():
        try:
            make_folder(hidden, origins)
            yield hidden
        finally:
            _settle(hidden)


def clear_leftovers(place: Path) -> None:
    """Remove what killed processes left, which holds user data."""
    for leftover in place.glob(".blanket-*-*.part"):
        import psutil

        _, owner, *rest = leftover.name.split("-")
        with suppress(OSError):
            if len(rest) > 1 and rest[0] != _machine():
                # On a shared drive, only its age tells that another computer has given it up.
                is_abandoned = time.time() - leftover.stat().st_mtime > _DAY_SECONDS
            else:
                is_abandoned = owner.isdecimal() and not psutil.pid_exists(int(owner))
            if is_abandoned and not leftover.is_symlink():
                _settle(leftover) if leftover.is_dir() else leftover.unlink()


def nearest_folder(path: Path) -> Path:
    """`path`, or the last place on the way to it that exists."""
    path = path.resolve()
    existing = next((place for place in (path, *path.parents) if place.exists()), None)
    if existing is None:
        raise BlanketError(f"There is no drive “{path.anchor}”. Connect it, or choose another.")
    if not existing.is_dir():
        raise BlanketError(f"“{existing}” is a file. Choose a folder for the output.")
    return existing


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, f"{error.strerror or error}.")
        raise BlanketError(f"“{path.name}” could not be written. {remedy}") from error


def _copy(draft: IO[bytes], path: Path, replaced: Path, origins: Sequence[Origin]) -> None:
    mode = file_mode(origins)
    draft.seek(0)
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        shutil.copyfileobj(draft, file, 1 << 20)
        file.flush()
        os.fsync(file.fileno())
    if replaced.exists():
        # A project that is saved again stays as widely shared as its owner has made it.
        is_saved_again = any(origin.is_at(replaced) for origin in origins)
        origins = [Origin.of(replaced, is_data=False), *(() if is_saved_again else origins)]
        set_mode(path, stat.S_IMODE(replaced.stat().st_mode) & file_mode(origins))
    limit_group(path, origins)


def _swap(folder: Path, hidden: Path, names: Sequence[str], stale: Collection[str]) -> None:
    """Every old file leaves before a new one arrives, so that two runs are never side by side."""
    new, old, replaced = hidden / _NEW, hidden / _OLD, hidden / _REPLACED
    old.mkdir()
    for name in (*names, *stale):
        if os.path.lexists(folder / name):
            with explained(folder / name):
                (folder / name).replace(old / name)
    try:
        old.rename(replaced)
        for name in names:
            with explained(folder / name):
                (new / name).replace(folder / name)
    except BaseException:
        if replaced.exists():
            for name in names:
                if not (new / name).exists():
                    (folder / name).rename(new / name)
            replaced.rename(old)
        raise


def _settle(hidden: Path) -> None:
    """Complete the run that a swap left in part, and remove the rest."""
    whole = hidden / (_NEW if (hidden / _REPLACED).exists() else _OLD)
    for file in list(whole.glob("*")):
        if not os.path.lexists(hidden.parent / file.name):
            file.rename(hidden.parent / file.name)
    shutil.rmtree(hidden, ignore_errors=True)


@contextmanager
def _termination_raises() -> Iterator[None]:
    is_free = signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    if not is_free or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _machine() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"
