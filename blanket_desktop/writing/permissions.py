"""Outputs are no more readable than what they were made from."""

import os
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..origin import Origin

_OWNER, _GROUP, _OTHERS = 0o700, 0o070, 0o007


def file_mode(origins: Sequence[Origin]) -> int:
    """The owner may always write, so that a read-only input does not block the next run."""
    mode = 0o666
    for origin in origins:
        mode &= origin.mode | _OWNER
    return mode


def make_folder(folder: Path, origins: Sequence[Origin]) -> None:
    """Make it and any missing parents. Only those who may read the inputs may look inside."""
    if not folder.exists():
        make_folder(folder.parent, origins)
        mode = file_mode(origins)
        # Windows gives a folder of mode 0700 an owner-only access list, but has no such inputs.
        folder.mkdir(mode | (mode & 0o444) >> 2, exist_ok=True)
        limit_group(folder, origins)


def limit_group(path: Path, origins: Sequence[Origin]) -> None:
    """What an input grants to its own group alone is granted to no other group."""
    groups = {each.group for each in origins if each.mode & 0o044 == 0o040}
    if len(groups) > 1:
        # A source's group is not saved, but the project that stands for it was given that group.
        groups.discard(None)
    if sys.platform == "win32" or not groups:
        return
    with suppress(OSError):
        if len(groups) == 1 and (group := next(iter(groups))) is not None:
            os.chown(path, -1, group)
    facts = path.stat()
    if groups != {facts.st_gid}:
        set_mode(path, stat.S_IMODE(facts.st_mode) & ~(_GROUP | _OTHERS))


def set_mode(path: Path, mode: int) -> None:
    with suppress(OSError):  # Some drives have no permissions.
        path.chmod(mode)
