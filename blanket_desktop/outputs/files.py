"""Writing that leaves the old file or the new one, never a part, and never touches an input."""

import errno
import json
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import BlanketError

Location = str | os.PathLike[str]
Inputs = Sequence[Location | None]

_REMEDIES = {
    errno.ENOSPC: "The disk is full. Free some space or choose another drive.",
    errno.EACCES: "It is read-only or open in another program. Close it or choose another place.",
}


def check_output(path: Location, inputs: Inputs = ()) -> None:
    """Raise if `path` is one of the inputs, or exists and cannot be replaced."""
    path = Path(path)
    with _explained(path):
        if not path.exists():
            return
        if any(source and Path(source).exists() and path.samefile(source) for source in inputs):
            raise BlanketError(
                f"“{path}” is one of the input files, and is never overwritten. "
                "Choose another name or folder for the output."
            )
        if not path.is_file():
            raise BlanketError(f"“{path}” is not a file. Give the output a file name.")
        # Fails for a read-only file, and on Windows for one that Excel holds open.
        path.open("r+b").close()


def check_folder(folder: Location, names: Iterable[str], inputs: Inputs = ()) -> None:
    """Raise if files of these names could not be written into `folder`, which may be new."""
    with _explained(Path(folder)):
        existing = _nearest_existing(Path(folder))
        if not existing.is_dir():
            raise BlanketError(f"“{existing}” is a file. Choose a folder for the output.")
        if not os.access(existing, os.W_OK):
            raise BlanketError(f"You may not write in “{existing}”. Choose another folder.")
    for name in names:
        check_output(Path(folder, name), inputs)


@contextmanager
def atomic_file(path: Location, inputs: Inputs = (), *, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has finished.

    A new file gets the permissions `mode`, less the umask; a replaced one keeps its own.
    """
    check_output(path, inputs)
    with _explained(Path(path)):
        target = Path(path).resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            mode = stat.S_IMODE(target.stat().st_mode)
        with _draft_in(target.parent) as draft:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, target)


def write_bytes(path: Location, data: bytes, inputs: Inputs = ()) -> None:
    with atomic_file(path, inputs) as file:
        file.write(data)


def write_json(path: Location, value: Any, inputs: Inputs = (), *, compact: bool = False) -> None:
    """Strict JSON: an undefined number must be None, as NaN is refused."""
    text = json.dumps(value, indent=None if compact else 2, allow_nan=False)
    write_bytes(path, f"{text}\n".encode(), inputs)


@contextmanager
def output_folder(folder: Location, inputs: Inputs = ()) -> Iterator[Path]:
    """An empty folder whose files all move into `folder` once the block has finished."""
    folder = Path(folder)
    check_folder(folder, ())
    with _explained(folder), _draft_in(_nearest_existing(folder)) as staging:
        staging.mkdir(mode=0o700)
        yield staging
        names = sorted(file.name for file in staging.iterdir())
        check_folder(folder, names, inputs)
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            _replace(staging / name, folder / name)


def _nearest_existing(path: Path) -> Path:
    path = path.resolve()
    return next((place for place in (path, *path.parents) if place.exists()), path)


def _replace(draft: Path, target: Path) -> None:
    # Some drives have no permissions to copy, and a new file has none to inherit.
    with suppress(OSError):
        shutil.copymode(target, draft)
    draft.replace(target)


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """A free name in `folder`. Drafts hold user data, so those of killed processes are removed."""
    for leftover in folder.glob(".blanket-*-*.part"):
        import psutil

        owner = leftover.name.split("-")[1]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            _remove(leftover)
    draft = folder / f".blanket-{os.getpid()}-{os.urandom(4).hex()}.part"
    try:
        yield draft
    finally:
        _remove(draft)


def _remove(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, f"{error.strerror or error}.")
        raise BlanketError(f"“{path.name}” could not be written. {remedy}") from error
