"""word2vec's text and binary files, and GloVe's, which lack the first line of counts."""

import io
import mmap
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np

from ...arrays import Matrix, Strings
from ...errors import BlanketError
from ...messages import Notice, quoted
from ...parallel import core_count, map_threads
from ...progress import Progress
from .. import limits
from ..cells import strings
from ..files import count_lines, encoding_of, read_text, tidy_text
from ..formats import numeric_tail
from .matrix import Vectors, check_finite, checked

_BLOCK_BYTES = 1 << 22
_CUT_LETTER = re.compile(
    rb"(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$", re.M
)
_LONGEST_BINARY_KEY = 2_000
_WORD = re.compile(rb"(?:[!-~]|[\xc2-\xf4][\x80-\xbf]{1,3}){1,100} ")
_STAGE = "Reading vectors"


def read_vector_text(path: Path, progress: Progress) -> Vectors:
    source, most_rows, size = path.name, count_lines(path), path.stat().st_size
    keys: list[bytes] = []
    with _opened(path) as file:
        blocks = _blocks(file)
        numbers, lines = next(blocks)
        claimed, dimensions = _counts(lines, source)
        if claimed is not None:
            numbers, lines = numbers[1:], lines[1:]
        # A number takes two bytes at least, whatever the first line claims.
        most_rows = min(most_rows, size // (2 * dimensions) + 1)
        limits.check_shape(source, most_rows - 1, dimensions)
        matrix = np.empty((most_rows, dimensions), dtype=np.float32)
        parse = partial(_parse_block, dimensions, source)
        blocks = chain([(numbers, lines)] if lines else [], blocks)
        while batch := list(islice(blocks, 2 * core_count())):
            for block_keys, block in map_threads(parse, batch):
                matrix[len(keys) : len(keys) + len(block)] = block
                keys += block_keys
            progress(_STAGE, min(file.tell() / size, 1.0))
    notices = _compare_counts(source, claimed, len(keys))
    return Vectors(source, matrix[: len(keys)], _decoded(keys, source), notices=notices)


def read_vector_binary(path: Path, progress: Progress) -> Vectors:
    source = path.name
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        claimed, dimensions = map(int, data.readline().split())
        width, at = 4 * dimensions, data.tell()
        most_rows = (len(data) - at) // (width + 2)
        if claimed > most_rows or not dimensions:
            raise _fewer_than_claimed(source, claimed, most_rows if dimensions else 0)
        limits.check_shape(source, claimed, dimensions)
        keys: list[bytes] = []
        numbers = bytearray()
        while len(data) - at > 2:
            gap = _end_of_key(data, at, dimensions)
            if gap < 0 or gap + 1 + width > len(data):
                raise BlanketError(f"{source} is damaged or cut off at vector {len(keys) + 1:,}.")
            keys.append(data[at:gap].strip())
            at = gap + 1 + width
            numbers += data[gap + 1 : at]
            if len(keys) % 50_000 == 0:
                limits.check_count(source, len(keys), limits.MAX_ROWS, "rows")
                progress(_STAGE, at / len(data))
    notices = _compare_counts(source, claimed, len(keys))
    matrix = np.frombuffer(numbers, dtype="<f4").reshape(len(keys), dimensions)
    if any(re.search(rb"[\x00-\x1f]", key) for key in keys[:1000]):
        raise BlanketError(f"{source} is damaged, or has keys with spaces in them.")
    return checked(Vectors(source, matrix, _decoded(keys, source), notices=notices))


def _end_of_key(data: mmap.mmap, start: int, dimensions: int) -> int:
    """A space ends the key unless more text and another space follow it.

    The bytes of a real vector can look like text too. So the longer key is taken only if the
    shorter one would be followed by numbers that no embedding has.
    """
    first = gap = data.find(b" ", start, start + _LONGEST_BINARY_KEY)
    while gap >= 0:
        word = _WORD.match(data, gap + 1)
        if word is None or _is_plausible(data, gap + 1, dimensions):
            return gap
        gap = word.end() - 1
    return first


def _is_plausible(data: mmap.mmap, start: int, dimensions: int) -> bool:
    """Text or shifted bytes, read as numbers, are nearly always enormous or tiny."""
    raw = data[start : start + 4 * dimensions]
    with np.errstate(all="ignore"):
        sizes = np.abs(np.frombuffer(raw[: len(raw) // 4 * 4], dtype="<f4"))
        return bool(((sizes == 0) | ((sizes > 1e-12) & (sizes < 1e5))).all())


def _opened(path: Path) -> IO[bytes]:
    """The file as bytes in which digits, spaces and line ends are ASCII's."""
    with path.open("rb") as file:
        head = file.read(4096)
    if b"\0" in head or (b"\r" in head and b"\n" not in head):
        return io.BytesIO(read_text(path)[0].encode())
    return path.open("rb")


def _blocks(file: IO[bytes]) -> Iterator[tuple[list[int], list[bytes]]]:
    """Line numbers and stripped lines, without the blank ones."""
    done = 0
    while block := file.read(_BLOCK_BYTES) + file.readline():
        lines = [line.strip() for line in block.removeprefix(b"\xef\xbb\xbf").splitlines()]
        numbers = [number for number, line in enumerate(lines, done + 1) if line]
        done += len(lines)
        if numbers:
            yield numbers, [line for line in lines if line]


def _counts(lines: list[bytes], source: str) -> tuple[int | None, int]:
    """The number of vectors that the file claims, if it does, and their dimensions."""
    rows = [line.decode("latin-1").split() for line in lines[:50]]
    if len(rows[0]) == 2 and all(map(str.isdecimal, rows[0])):
        claimed, dimensions = map(int, rows[0])
        tails = [numeric_tail(row) for row in rows[1:]]
        if not dimensions or (len(tails) > 1 and min(tails) > dimensions):
            raise BlanketError(
                f"{source}, line 1 announces {dimensions} dimensions, but the vectors have more."
            )
        return claimed, dimensions
    tails = [numeric_tail(row) for row in rows]
    return None, max(tails, key=tails.count) or 1


def _parse_block(
    dimensions: int, source: str, block: tuple[list[int], list[bytes]]
) -> tuple[list[bytes], Matrix]:
    numbers, lines = block
    parsed = _parse_quickly(lines, dimensions)
    keys, matrix = parsed or _parse_carefully(lines, numbers, dimensions, source)
    check_finite(matrix, lambda row: f"{source}, line {numbers[row]}")
    return keys, matrix


def _parse_quickly(lines: list[bytes], dimensions: int) -> tuple[list[bytes], Matrix] | None:
    """None unless every line is a key without spaces and the right count of numbers."""
    import pandas as pd

    split = [line.partition(b" ") for line in lines]
    numbers = io.BytesIO(b"\n".join([parts[2] for parts in split]))
    try:
        frame = pd.read_csv(
            numbers, sep=" ", header=None, dtype=np.float64, na_filter=False, low_memory=False
        )
    except ValueError:
        return None
    if frame.shape != (len(lines), dimensions):
        return None
    with np.errstate(over="ignore"):
        return [parts[0] for parts in split], frame.to_numpy(dtype=np.float32)


def _parse_carefully(
    lines: list[bytes], numbers: list[int], dimensions: int, source: str
) -> tuple[list[bytes], Matrix]:
    keys, rows = [], []
    for number, line in zip(numbers, lines, strict=True):
        key, *values = line.rsplit(None, dimensions)
        place = f"{source}, line {number}"
        if len(values) < dimensions:
            raise BlanketError(
                f"{place} has {len(values)} of the {dimensions} numbers of a vector."
            )
        # "type 2" may be a key, but "cat 0.25" is a key and one number too many.
        if re.search(rb"\s-?\d+\.\d{3,}(e-?\d+)?$", key):
            raise BlanketError(f"{place} has more than the {dimensions} numbers of a vector.")
        try:
            rows.append(np.fromiter(map(float, values), np.float64, dimensions))
        except ValueError as error:
            shown = quoted(str(error).rpartition("b'")[2][:-1])
            raise BlanketError(f"{place}: expected {dimensions} numbers, found {shown}.") from error
        keys.append(key)
    with np.errstate(over="ignore"):
        return keys, np.array(rows, dtype=np.float32)


def _decoded(keys: list[bytes], source: str) -> Strings:
    joined = b"\n".join(keys)
    # word2vec cuts long keys off at a count of bytes, even in the middle of a letter.
    whole = _CUT_LETTER.sub(b"", joined)
    text = joined.decode(encoding_of(joined if whole.isascii() else whole, source), "replace")
    return strings(tidy_text(text).split("\n"))


def _compare_counts(source: str, claimed: int | None, found: int) -> tuple[Notice, ...]:
    if claimed is not None and found < claimed:
        raise _fewer_than_claimed(source, claimed, found)
    if not found:
        raise BlanketError(f"{source} holds no vectors.")
    if claimed is None or found == claimed:
        return ()
    return (
        Notice(f"Line 1 announces {claimed:,} vectors, but there are {found:,}; all were read."),
    )


def _fewer_than_claimed(source: str, claimed: int, found: int) -> BlanketError:
    return BlanketError(
        f"{source}, line 1 announces {claimed:,} vectors, but the file holds no more than "
        f"{found:,}, so it seems cut off. Copy it again, or correct line 1."
    )
