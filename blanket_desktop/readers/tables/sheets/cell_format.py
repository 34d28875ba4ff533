"""A workbook's cell as Excel shows it."""

import datetime as dt
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from ....spelling.numbers import plain_number
from ...files import tidy_text

_PIECE = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].|.', re.DOTALL)
_PLACEHOLDERS = ("0", "#", "?")
_EXCEL_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, code: str = "") -> str:
    """`code` is the cell's number format. Dates are whole, and written year first."""
    if isinstance(value, str):
        return (value if value.isascii() and value.isprintable() else tidy_text(value)).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _formatted(float(value), code) if code else plain_number(float(value))
    if isinstance(value, dt.date):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, dt.time):
        value = dt.datetime.combine(dt.date.min, value) - dt.datetime.min
    if isinstance(value, dt.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        clock = f"{minutes // 60:02}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)
        return "-" * (value.days < 0) + clock
    return "" if value is None else str(value)


@lru_cache(maxsize=256)
def scale_of(code: str) -> int:
    """A cell that shows 6.5% stores 0.065, and is read as 6.5, as it would be from a CSV file."""
    return 100 if "%" in _sections(code)[0] else 1


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for piece in _PIECE.findall(code):
        if piece == ";":
            sections.append([])
        else:
            sections[-1].append(piece)
    return sections


def _formatted(value: float, code: str) -> str:
    sections = _sections(code)
    own_sign = value < 0 and len(sections) > 1
    pieces = sections[1] if own_sign else sections[0]
    digits = [place for place, piece in enumerate(pieces) if piece in _PLACEHOLDERS]
    conditional = any(re.match(r"\[[<>=]", piece) for piece in pieces)
    if not digits or conditional or {"E", "e", "/"} & set(pieces) or not abs(value) < 1e18:
        return plain_number(value)
    point = pieces.index(".") if "." in pieces else len(pieces)
    decimals = sum(place > point for place in digits)
    exact = Decimal(f"{abs(value):.15g}") * scale_of(code)
    rounded = exact.quantize(Decimal(1).scaleb(-decimals), context=_EXCEL_ROUNDING)
    whole, _, fraction = f"{rounded:f}".partition(".")
    text = _whole_part(whole.lstrip("0"), pieces[:point]) + _fraction(fraction, pieces[point:])
    return ("-" if value < 0 and not own_sign else "") + text.strip()


def _whole_part(digits: str, pieces: list[str]) -> str:
    """Digits fill the placeholders from the right; the leftmost one takes all that remain."""
    slots = [place for place, piece in enumerate(pieces) if piece in _PLACEHOLDERS]
    filled = [_literal(piece) for piece in pieces]
    if not slots:
        return "".join(filled) + digits
    if "," in pieces[slots[0] : slots[-1]]:
        grouped = f"{int(digits or 0):,}"
        return "".join([*filled[: slots[0]], grouped, *filled[slots[-1] + 1 :]])
    for slot in reversed(slots):
        taken, digits = (digits, "") if slot == slots[0] else (digits[-1:], digits[:-1])
        filled[slot] = taken or ("0" if pieces[slot] == "0" else "")
    return "".join(filled)


def _fraction(digits: str, pieces: list[str]) -> str:
    needed = digits.rstrip("0").ljust(pieces.count("0"), "0")
    left = iter(needed)
    return "".join(
        next(left, "") if piece in _PLACEHOLDERS else _literal(piece) for piece in pieces
    )


def _literal(piece: str) -> str:
    if piece.startswith("[$"):
        return piece[2:-1].partition("-")[0]
    if piece[0] in "[_*,":
        return ""
    return piece[1:-1] if piece[0] == '"' else piece[-1]
