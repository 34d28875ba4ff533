"""The `.blanket` container: an uncompressed ZIP of JSON and `.npy` files, with no pickles.

Nothing is compressed, so what a file unpacks to is bounded by its own size.
"""

import json
import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy

from .. import __version__
from ..arrays import Array
from ..errors import BlanketError
from ..origin import Origin
from .files import Inputs, Location, Rule, atomic_file

FORMAT_VERSION = 2
_MANIFEST = "manifest.json"
_NUMBER_KINDS = "biuf"

# What the standard library and NumPy raise for bytes or values that make no sense.
_SIGNS_OF_DAMAGE = (
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TokenError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
)


def require(condition: object) -> None:
    """Inside `read_archive`, a false condition means that the file is damaged."""
    if not condition:
        raise ValueError("the saved values do not fit together")


def prefixed(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


@dataclass(frozen=True, eq=False)
class Saved:
    """What an archive holds, and the file itself."""

    meta: dict[str, Any]
    arrays: dict[str, Array]
    origin: Origin

    def array(self, name: str, dtype: type, shape: tuple[int | None, ...]) -> Array:
        """The named array, checked; None in `shape` allows any length."""
        array = self.arrays[name]
        require(array.dtype.kind == np.dtype(dtype).kind)
        require(all(due in (None, found) for due, found in zip(shape, array.shape, strict=True)))
        return array.astype(dtype, copy=False)

    def under(self, prefix: str) -> dict[str, Array]:
        """The arrays that were saved through `prefixed`."""
        return {
            name.removeprefix(f"{prefix}/"): array
            for name, array in self.arrays.items()
            if name.startswith(f"{prefix}/")
        }


def write_archive(
    path: Location,
    kind: str,
    meta: Mapping[str, Any],
    arrays: Mapping[str, Array],
    inputs: Inputs = (),
    *,
    rule: Rule | None = None,
    record: bool = False,
) -> None:
    """Save JSON-able `meta`, arrays of numbers, and one-dimensional arrays of texts."""
    members = {
        f"{name}.{'npy' if array.dtype.kind in _NUMBER_KINDS else 'json'}": array
        for name, array in arrays.items()
    }
    manifest = {
        "format": "blanket",
        "version": FORMAT_VERSION,
        "kind": kind,
        "written_by": __version__,
        "arrays": list(members),
        "meta": meta,
    }
    with (
        atomic_file(path, inputs, rule=rule, record=record) as file,
        zipfile.ZipFile(file, "w") as archive,
    ):
        archive.writestr(zipfile.ZipInfo(_MANIFEST), _json_bytes(manifest))
        for name, array in members.items():
            with archive.open(name, "w", force_zip64=True) as member:
                if name.endswith(".npy"):
                    np.save(member, array, allow_pickle=False)
                else:
                    member.write(_json_bytes(array.tolist()))


def read_manifest(path: Location) -> dict[str, Any]:
    """The `kind` and `meta` of an archive, without reading its arrays."""
    with _opened(Path(path)) as (_, manifest):
        return manifest


def archive_kind(path: Location) -> str:
    return str(read_manifest(path)["kind"])


@contextmanager
def read_archive(path: Location, kind: str) -> Iterator[Saved]:
    """The contents. If the block trips over a missing or ill-fitting value, the file is damaged."""
    with _opened(Path(path)) as (archive, manifest):
        if manifest["kind"] != kind:
            raise BlanketError(f"“{path}” is a {manifest['kind']} project, not a {kind} project.")
        origin = Origin.of(Path(path), is_data=False)
        arrays = {
            name.rpartition(".")[0]: _read_array(archive, name) for name in {*manifest["arrays"]}
        }
        yield Saved(manifest["meta"], arrays, origin)


def _json_bytes(value: Any) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise BlanketError(f"“{path}” could not be opened: {error.strerror}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            size = path.stat().st_size
            require(archive.getinfo(_MANIFEST).file_size <= size)
            require(archive.getinfo(_MANIFEST).compress_type == zipfile.ZIP_STORED)
            manifest = json.loads(archive.read(_MANIFEST))
            require(manifest["format"] == "blanket" and manifest["version"] >= 1)
            if manifest["version"] > FORMAT_VERSION:
                raise BlanketError(
                    f"“{path}” was saved by a newer Blanket Desktop than this one "
                    f"({__version__}). Update the app to open it."
                )
            require(isinstance(manifest["kind"], str) and isinstance(manifest["meta"], dict))
            members = archive.infolist()
            require(all(member.compress_type == zipfile.ZIP_STORED for member in members))
            require(sum(member.file_size for member in members) <= size)
            yield archive, manifest
    except _SIGNS_OF_DAMAGE as error:
        raise BlanketError(
            f"“{path}” is damaged, or is not a Blanket project. If it was copied or downloaded, "
            "fetch it again; otherwise open a backup."
        ) from error


def _read_array(archive: zipfile.ZipFile, name: str) -> Array:
    if name.endswith(".json"):
        texts = json.loads(archive.read(name))
        require(isinstance(texts, list) and set(map(type, texts)) <= {str})
        return np.array(texts, dtype=object)
    with archive.open(name) as member:
        require(npy.read_magic(member) == (1, 0))
        shape, _, dtype = npy.read_array_header_1_0(member)
        require(dtype.kind in _NUMBER_KINDS)
        held = archive.getinfo(name).file_size - member.tell()
        require(math.prod(shape) * dtype.itemsize == held)
        member.seek(0)
        return npy.read_array(member, allow_pickle=False)
