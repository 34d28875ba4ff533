"""A hidden record, in each folder that we write to, of which files there are ours.

It lies beside the files, so it moves with them and serves everyone on a shared drive. A line is a
digest of a file's name, content and purpose, and shows none of them. Lines are only ever appended,
so two writers need no lock.
"""

import hashlib
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ..origin import Origin, digest_of
from .permissions import file_mode, limit_group, set_mode

RECORD = ".blanket-written"
EXPORT = "export"
"""The purpose of a file that is no part of a result folder's run."""


class Record:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lines: set[bytes] = set()
        for file in folder.glob(f"{RECORD}*"):
            with suppress(OSError):
                self._lines.update(file.read_bytes().split())

    def purpose_of(self, name: str, purposes: Iterable[str]) -> str | None:
        """For which of these the file was written; None if it is not ours, or was changed since."""
        possible = [purpose for purpose in purposes if self.ever_wrote(name, purpose)]
        digest = digest_of(self._folder / name) if possible else ""
        return next((each for each in possible if _line(each, name, digest) in self._lines), None)

    def ever_wrote(self, name: str, purpose: str) -> bool:
        return _line(purpose, name, "") in self._lines

    def add(self, files: Iterable[Path], purpose: str, origins: Sequence[Origin]) -> None:
        """`files` are about to move into the folder."""
        lines = {
            _line(purpose, file.name, digest) for file in files for digest in ("", digest_of(file))
        }
        text = b"".join(line + b"\n" for line in lines - self._lines)
        try:
            _append(self._folder / RECORD, text, origins)
        except PermissionError:  # It is a colleague's.
            user = zlib.crc32(os.fsencode(Path.home()))
            _append(self._folder / f"{RECORD}-{user:08x}", text, origins)


def _line(purpose: str, name: str, digest: str) -> bytes:
    return hashlib.sha256(os.fsencode(f"{purpose}/{name}/{digest}")).hexdigest().encode()


def _append(path: Path, text: bytes, origins: Sequence[Origin]) -> None:
    if path.is_symlink():
        raise PermissionError
    mode = file_mode(origins)
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(text)
    set_mode(path, stat.S_IMODE(path.stat().st_mode) & mode)
    limit_group(path, origins)
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetFileAttributesW(str(path), stat.FILE_ATTRIBUTE_HIDDEN)
