"""Sizes past which a file is refused before it can exhaust the computer."""

from ..errors import BlanketError
from ..memory import require_memory

MEGABYTE = 1_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 65_536
MAX_TEXT_LENGTH = 100_000
MAX_LINE_BYTES = 8 * MEGABYTE
MAX_TABLE_BYTES = 2_000 * MEGABYTE
MAX_VECTOR_BYTES = 8_000 * MEGABYTE
MAX_UNPACKED_WORKBOOK_BYTES = 1_000 * MEGABYTE
MAX_WORKBOOK_EXPANSION = 60
MAX_SHEET_CELLS = 30_000_000
MAX_PADDED_CELLS = 50_000_000


def check_count(source: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise BlanketError(
            f"{source} has more than {limit:,} {unit}, which is the limit. Use a part of it."
        )


def check_sheet(source: str, cells: int) -> None:
    """One stray cell far from the table would make calamine fill all the space between."""
    unit = "cells between A1 and its last filled row and column"
    check_count(source, cells, MAX_SHEET_CELLS, unit)


def check_size(source: str, size: int, limit: int, verb: str = "takes") -> None:
    if size > limit:
        raise BlanketError(
            f"{source} {verb} {size // MEGABYTE:,} MB; the limit is {limit // MEGABYTE:,} MB. "
            "Use a part of it."
        )


def check_shape(source: str, rows: int, dimensions: int) -> None:
    """For vectors, which are held as four-byte numbers."""
    check_count(source, rows, MAX_ROWS, "rows")
    check_count(source, dimensions, MAX_COLUMNS, "dimensions")
    check_size(source, 4 * rows * dimensions, MAX_VECTOR_BYTES, "unpacks to")
    require_memory(4 * rows * dimensions, source, "Close other programs, or use a part of it.")
