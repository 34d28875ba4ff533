"""The `.blanket` container: an uncompressed ZIP of JSON, texts and `.npy` files, with no pickles.

Nothing is compressed, so what a file unpacks to is bounded by its own size.
"""

import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy

from .. import __version__
from ..arrays import Array
from ..errors import BlanketError
from ..origin import Origin
from ..parallel import blocks
from ..writing.files import Inputs, Location, Rule, atomic_file
from .values import TooNewError, require

FORMAT_VERSION = 2
_MANIFEST, _CONTENT = "manifest.json", "content.json"
_AT_ONCE = 2_000
_NUMBER_KINDS = "biuf"
# Where an array belongs, the content has {"": its file}. No column has an empty name.
_ARRAY = ""

# What the standard library and NumPy raise for bytes or values that make no sense.
SIGNS_OF_DAMAGE = (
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


def write_archive(
    path: Location,
    kind: str,
    content: dict[str, Any],
    inputs: Inputs = (),
    *,
    rule: Rule | None = None,
    record: bool = False,
) -> None:
    """`content` is plain data. An array that it holds in several places is saved once."""
    manifest = {
        "format": "blanket",
        "version": FORMAT_VERSION,
        "kind": kind,
        "written_by": __version__,
        "meta": {"edits": [*content.get("edits", []), *content.get("code_edits", [])[-1:]]},
    }
    members: dict[int, tuple[str, Array]] = {}

    def refer(array: Array) -> dict[str, str]:
        if id(array) not in members:
            members[id(array)] = f"{len(members)}.{_suffix(array)}", array
        return {_ARRAY: members[id(array)][0]}

    with (
        atomic_file(path, inputs, rule=rule, record=record) as file,
        zipfile.ZipFile(file, "w") as archive,
    ):
        archive.writestr(zipfile.ZipInfo(_MANIFEST), _json_bytes(manifest))
        archive.writestr(zipfile.ZipInfo(_CONTENT), _json_bytes(content, refer))
        for name, array in members.values():
            with archive.open(name, "w", force_zip64=True) as member:
                if name.endswith(".npy"):
                    np.save(member, array, allow_pickle=False)
                elif name.endswith(".txt"):
                    for block in blocks(len(array), _AT_ONCE):
                        text = "\0" * bool(block.start) + "\0".join(array[block].tolist())
                        member.write(text.encode(errors="surrogatepass"))
                else:
                    member.write(_json_bytes(array.tolist()))


def read_manifest(path: Location) -> dict[str, Any]:
    """The `kind` of an archive, and in `meta` its `edits`, without reading its content."""
    with _opened(Path(path)) as (_, manifest):
        return manifest


def archive_kind(path: Location) -> str:
    return str(read_manifest(path)["kind"])


@contextmanager
def read_archive(path: Location, kind: str) -> Iterator[tuple[dict[str, Any], Origin]]:
    """The content in today's format, and the file itself.

    If the block trips over a missing or ill-fitting value, the file is damaged.
    """
    with _opened(Path(path)) as (archive, manifest):
        if manifest["kind"] != kind:
            raise BlanketError(f"“{path}” is a {manifest['kind']} project, not a {kind} project.")
        origin = Origin.of(Path(path), is_data=False)
        array = cache(partial(_read_array, archive))

        def resolved(each: dict[str, Any]) -> Any:
            return array(each[_ARRAY]) if isinstance(each.get(_ARRAY), str) else each

        if manifest["version"] == FORMAT_VERSION:
            yield json.loads(archive.read(_CONTENT), object_hook=resolved), origin
        else:
            from .migrations import upgraded_archive

            yield upgraded_archive(manifest, array), origin


def _suffix(array: Array) -> str:
    """Texts with a null character between them are read faster than JSON, unless one holds it."""
    if array.dtype.kind in _NUMBER_KINDS:
        return "npy"
    return "txt" if len(array) and not any("\0" in text for text in array) else "json"


def _json_bytes(value: Any, default: Any = None) -> bytes:
    """Long lists go in blocks: one call would hold the GIL, and so the window, for all of it."""
    encode = partial(_json_bytes, default=default)
    if isinstance(value, dict):
        pairs = (encode(str(key)) + b":" + encode(each) for key, each in value.items())
        return b"{" + b",".join(pairs) + b"}"
    if isinstance(value, list) and len(value) > _AT_ONCE:
        parts = (encode(value[block])[1:-1] for block in blocks(len(value), _AT_ONCE))
        return b"[" + b",".join(parts) + b"]"
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=default)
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
                raise TooNewError(path)
            require(isinstance(manifest["kind"], str) and isinstance(manifest["meta"], dict))
            members = archive.infolist()
            require(all(member.compress_type == zipfile.ZIP_STORED for member in members))
            require(sum(member.file_size for member in members) <= size)
            yield archive, manifest
    except SIGNS_OF_DAMAGE as error:
        raise BlanketError(
            f"“{path}” is damaged, or is not a Blanket project. If it was copied or downloaded, "
            "fetch it again; otherwise open a backup."
        ) from error


def _read_array(archive: zipfile.ZipFile, name: str) -> Array:
    if name.endswith(".txt"):
        return np.array(archive.read(name).decode(errors="surrogatepass").split("\0"), dtype=object)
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
