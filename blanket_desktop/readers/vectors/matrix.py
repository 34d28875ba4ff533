"""Ready-made vectors, as every vector file gives them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Array, Matrix, Strings
from ...errors import BlanketError
from ...messages import Notice, quoted
from ...origin import Origin
from ...spelling.numbers import plain_number
from .. import limits
from ..cells import strings

BLOCK_NUMBERS = 1 << 18
# Squared distances must still fit in a four-byte number.
_LARGEST = 1e15


@dataclass(frozen=True, eq=False)
class Vectors:
    """`keys`, `texts` and `groups` are None where the file has none."""

    source: str
    matrix: Matrix
    keys: Strings | None = None
    texts: Strings | None = None
    groups: Strings | None = None
    notices: tuple[Notice, ...] = ()
    origins: tuple[Origin, ...] = ()


def checked_shape(source: str, shape: tuple[int, ...], dtype: np.dtype[Any]) -> tuple[int, int]:
    """Rows and dimensions; a plain list of numbers is one dimension."""
    sizes = [*shape[:1], *([size for size in shape[1:] if size != 1] or [1])]
    if dtype.kind not in "fiub" or len(sizes) != 2:
        raise BlanketError(
            f"{source} holds an array of shape {shape} and type {dtype.name}. "
            "Vectors must be real numbers, with one row for each item."
        )
    if min(sizes) < 1:
        raise BlanketError(f"{source} holds no vectors.")
    limits.check_shape(source, *sizes)
    return sizes[0], sizes[1]


def as_matrix(source: str, array: Array) -> Matrix:
    shape = checked_shape(source, array.shape, array.dtype)
    with np.errstate(all="ignore"):
        return np.ascontiguousarray(array.reshape(shape), dtype=np.float32)


def check_finite(matrix: Matrix, place: Callable[[int], str]) -> None:
    """`place` says where a row lies in the user's file."""
    if matrix.min() > -_LARGEST and matrix.max() < _LARGEST:
        return
    row = int(np.argmin((matrix.min(axis=1) > -_LARGEST) & (matrix.max(axis=1) < _LARGEST)))
    cause = "NaN or a blank" if np.isnan(matrix[row]).any() else "an infinite or enormous number"
    raise BlanketError(f"{place(row)}: the vector contains {cause}. Correct or remove it.")


def checked(vectors: Vectors) -> Vectors:
    def place(row: int) -> str:
        key = "" if vectors.keys is None else f" (key {quoted(vectors.keys[row])})"
        return f"{vectors.source}, row {row + 1}{key}"

    check_finite(vectors.matrix, place)
    return vectors


def key_texts(keys: Any, source: str) -> Strings:
    """Keys that Python stored as texts, bytes or numbers."""
    texts = []
    for key in keys:
        if isinstance(key, bytes):
            key = key.decode()
        elif isinstance(key, float):
            key = plain_number(key)
        elif not isinstance(key, str | int | np.generic):
            raise BlanketError(f"{source} has keys that are neither texts nor numbers.")
        texts.append(str(key).encode(errors="replace").decode().strip())
    return strings(texts)


def stacked(source: str, by_key: dict[Any, Array]) -> Vectors:
    """From a dictionary with one vector for each key."""
    keys = key_texts(by_key, source)
    rows = list(by_key.values())
    if not rows:
        raise BlanketError(f"{source} holds no vectors.")
    for key, row in zip(keys, rows, strict=True):
        if row.dtype.kind not in "fiub" or max(row.shape, default=0) != row.size:
            raise BlanketError(f"{source}: the value of the key {quoted(key)} is not a vector.")
        if row.size != rows[0].size:
            raise BlanketError(
                f"{source}: the key {quoted(key)} has {row.size} numbers, "
                f"but {quoted(keys[0])} has {rows[0].size}."
            )
    limits.check_shape(source, len(rows), rows[0].size)
    return Vectors(source, as_matrix(source, np.stack([row.ravel() for row in rows])), keys)
