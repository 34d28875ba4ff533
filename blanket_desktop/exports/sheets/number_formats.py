"""How a workbook stores a user's number or date so that it still looks as it was typed."""

import math
import re
from datetime import datetime, timedelta
from decimal import Decimal

GENERAL = "General"

_ISO_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d(?: \d\d:\d\d(?::\d\d)?)?)?")
_DATE_FORMAT = "yyyy-mm-dd hh:mm:ss"
# Excel's calendar has a 29 February 1900, so its day numbers are right only after that.
_DAY_ZERO, _FIRST_DAY = datetime(1899, 12, 30), datetime(1900, 3, 1)
_NUMBER = re.compile(r"-?([$€£¥] ?)?-?(\d[\d.,'’ \xa0\u202f]*?)([ \xa0]?(?:[%$€£¥]|[a-zA-Zµ°/]+))?")
_BARE_NUMBER = re.compile(r"-?[\d.,]+(?:[eE][-+]?\d+)?")
_SEPARATOR = re.compile(r"[.,'’\s]")
_MOST_DECIMALS = 15
_DIGITS = re.compile(r"\d*\.?\d+")


def day_number(text: str) -> float:
    """Excel's number for a date or a month written year first, or NaN."""
    try:
        whole = f"{text}-01" if len(text) == 7 else text
        moment = datetime.fromisoformat(whole) if _ISO_DATE.fullmatch(text) else datetime.min
    except ValueError:
        moment = datetime.min
    return (moment - _DAY_ZERO) / timedelta(days=1) if moment >= _FIRST_DAY else float("nan")


def is_shown_whole(text: str, number: float) -> bool:
    """Whether a cell's text has the sign and every digit of the number that it holds."""
    digits = re.sub(r"[^\d.]", "", text)
    if not _DIGITS.fullmatch(digits) or text.startswith("-") != (number < 0):
        return False
    return Decimal(digits) == abs(_exact(text, number))


def exact_text(text: str, number: float) -> str:
    """The number in full, with the percent sign of the `text` that shows it."""
    if "%" in text:
        return f"{_exact(text, number):f}%"
    return repr(number).removesuffix(".0")


def stored_as(text: str, number: float) -> tuple[float, str | None]:
    """The value for a cell that shows `number` as `text`, and a format code if one looks so."""
    value = _share(number) if "%" in text else number
    if parts := _NUMBER.fullmatch(text):
        before, digits, after = parts.groups("")
        groups = _SEPARATOR.split(digits)
        # The last group of digits is either decimals or thousands.
        for decimals in (len(groups[-1]), 0) if len(groups) > 1 else (0,):
            if decimals > _MOST_DECIMALS:
                continue
            if math.isclose(float("".join(groups)), abs(number) * 10**decimals, abs_tol=0.501):
                grouping = "#,##" * (len(groups) > 1 + bool(decimals))
                code = f"{_literal(before)}{grouping}{0:.{decimals}f}"
                return value, code + ("%" if after.strip() == "%" else _literal(after))
    if _ISO_DATE.fullmatch(text):
        return value, _DATE_FORMAT[: len(text)]
    return value, GENERAL if _BARE_NUMBER.fullmatch(text) else None


def _exact(text: str, number: float) -> Decimal:
    return Decimal(repr(_share(number))).scaleb(2) if "%" in text else Decimal(repr(number))


def _share(percent: float) -> float:
    """The fraction that was read as `percent`, without the noise of dividing by 100."""
    short = float(f"{percent / 100:.15g}")
    return short if percent in (short * 100, float(f"{percent:.15g}")) else percent / 100


def _literal(text: str) -> str:
    return text and f'"{text}"'
