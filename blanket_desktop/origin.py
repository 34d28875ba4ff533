"""What identifies a file that was read, so that outputs neither replace it nor expose it."""

import hashlib
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Origin:
    """A file as it was when it was read. `mode` is its permission bits.

    A project keeps only the first three fields: they name no folder, and still hold after a move.
    There is no `digest` for a project or model, which may be saved again in its place.
    """

    size: int
    digest: str
    mode: int
    path: Path | None = field(default=None, compare=False)
    modified_ns: int = field(default=0, compare=False)
    group: int | None = field(default=None, compare=False)

    @classmethod
    def of(cls, path: Path, *, is_data: bool = True) -> "Origin":
        """Call this before reading, so that a change during the reading is noticed too."""
        facts = path.stat()
        digest = digest_of(path) if is_data and path.is_file() else ""
        mode = stat.S_IMODE(facts.st_mode)
        return cls(facts.st_size, digest, mode, path.resolve(), facts.st_mtime_ns, facts.st_gid)

    def is_at(self, path: Path) -> bool:
        return self.path is not None and self.path.exists() and path.samefile(self.path)

    def matches(self, path: Path) -> bool:
        """Whether `path` is this file, or holds the data that was read from it."""
        has_size = bool(self.digest) and path.stat().st_size == self.size
        return self.is_at(path) or (has_size and digest_of(path) == self.digest)

    def has_changed(self) -> bool:
        """Whether something else is in its place now. A file that has gone has not changed."""
        try:
            if self.path is None:
                return False
            facts = self.path.stat()
            if (facts.st_size, facts.st_mtime_ns) == (self.size, self.modified_ns):
                return False
            return not self.digest or digest_of(self.path) != self.digest
        except OSError:
            return False


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def origins_state(origins: Sequence[Origin]) -> list[dict[str, Any]]:
    # Where the sources are not known, the permissions of the last project stand for theirs.
    kept = [each for each in origins if each.digest] or origins[-1:]
    return [{"size": each.size, "digest": each.digest, "mode": each.mode} for each in kept]
