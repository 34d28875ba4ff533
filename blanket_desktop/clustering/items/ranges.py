"""Which range of codes, such as 001-139 or E800-E999, holds a key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Ints

_BOUND = r"([a-z]*\d[a-z\d]*(?:\.[a-z\d]+)?)"
_RANGE = re.compile(rf"[(\[]?{_BOUND}\s*(?:[-‐‑‒–—−]+|to|\.\.+)\s*{_BOUND}[)\]]?")
_SINGLE = re.compile(_BOUND)
_NUMBER = re.compile(r"\d+(?:\.\d+)?", re.ASCII)


@dataclass(frozen=True)
class Range:
    """`row` is the range's row in the groups file. Bounds are in lower case."""

    row: int
    low: str
    high: str


def parse_ranges(keys: Sequence[str]) -> list[Range]:
    """The ranges among a groups file's folded keys. Beside ranges, 042 means 042-042."""
    found = {row: match for row, key in enumerate(keys) if (match := _RANGE.fullmatch(key))}
    ranges = [_range(row, match[1], match[2]) for row, match in found.items()]
    ranges = [each for each in ranges if not _is_backwards(each)]
    if not ranges:
        return []
    return ranges + [Range(row, key, key) for row, key in enumerate(keys) if _SINGLE.fullmatch(key)]


def narrowest_ranges(keys: Sequence[str], ranges: Sequence[Range]) -> Ints:
    """For each folded key, the row of the narrowest range that holds it, or -1."""
    bounds = [bound for each in ranges for bound in (each.low, each.high)]
    by_stem = any(re.match(r"0\d|.*[a-z]", bound) for bound in bounds)
    places = _stem_places(keys, ranges) if by_stem else _number_places(keys)
    order = np.argsort(places, kind="stable")
    ordered = places[order]
    spans = []
    for each in ranges:
        low, high = _stem_span(each) if by_stem else _number_span(each)
        start, stop = np.searchsorted(ordered, np.array([low, high])).tolist()
        spans.append((stop - start, _width(each), each.row, start, stop))
    rows = np.full(len(keys), -1, dtype=np.intp)
    # Narrow ranges are written last, over the ranges that they lie in.
    for _, _, row, start, stop in sorted(spans, reverse=True):
        rows[order[start:stop]] = row
    return rows


def _range(row: int, low: str, high: str) -> Range:
    """V01-09 is short for V01-V09."""
    return Range(row, low, high if _letters(high) else _letters(low) + high)


def _letters(code: str) -> str:
    return code[: len(code) - len(code.lstrip("abcdefghijklmnopqrstuvwxyz"))]


def _is_backwards(each: Range) -> bool:
    if _NUMBER.fullmatch(each.low) and _NUMBER.fullmatch(each.high):
        return float(each.low) > float(each.high)
    return _letters(each.low) > _letters(each.high)


def _width(each: Range) -> int:
    """Settles ties between ranges that hold the same keys."""
    low, high = (bound.replace(".", "")[:12] for bound in (each.low, each.high))
    return int(high.ljust(12, "z"), 36) - int(low.ljust(12, "0"), 36) if high.isascii() else 0


def _stem_places(keys: Sequence[str], ranges: Sequence[Range]) -> Array:
    stems = [bound.partition(".")[0] for each in ranges for bound in (each.low, each.high)]
    digits = min((len(stem) for stem in stems if stem.isdigit()), default=0)
    places = np.empty(len(keys), dtype=object)
    places[:] = [_stem_place(key, digits) for key in keys]
    return places


def _stem_place(key: str, digits: int) -> str:
    stem, _, rest = key.partition(".")
    if stem.isdigit():
        # A spreadsheet saves 008.45 as 8.45.
        return stem.zfill(digits) + rest
    return stem + rest if _SINGLE.match(key) else ""


def _stem_span(each: Range) -> tuple[str, str]:
    low, high = each.low.replace(".", ""), each.high.replace(".", "")
    if each.low.isdigit() and each.high.isdigit():
        low = low.zfill(len(high))
    return low, high + "\uffff"


def _number_places(keys: Sequence[str]) -> Array:
    return np.array([float(key) if _NUMBER.fullmatch(key) else -1.0 for key in keys])


def _number_span(each: Range) -> tuple[float, float]:
    """140-239 holds 239.9, and 1.0-1.5 holds 1.59."""
    decimals = len(each.high.partition(".")[2])
    return float(each.low), round(float(each.high) + 10.0**-decimals, decimals)
