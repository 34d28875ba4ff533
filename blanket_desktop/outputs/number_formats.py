"""How a workbook stores a user's number or date so that it still looks as it was typed."""

import re
from datetime import datetime, timedelta

GENERAL = "General"

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d(?::\d\d)?)?")
_DATE_FORMAT = "yyyy-mm-dd hh:mm:ss"
# Excel's calendar has a 29 February 1900, so its day numbers are right only after that.
_DAY_ZERO, _FIRST_DAY = datetime(1899, 12, 30), datetime(1900, 3, 1)
_NUMBER = re.compile(r"-?([$€£¥] ?)?-?(\d[\d.,'’ \xa0\u202f]*?)([ \xa0]?(?:[%$€£¥]|[a-zA-Zµ°/]+))?")
_BARE_NUMBER = re.compile(r"-?[\d.,]+(?:[eE][-+]?\d+)?")
_SEPARATOR = re.compile(r"[.,'’\s]")
_MOST_DECIMALS = 15


def day_number(text: str) -> float:
    """Excel's number for a date written year first, or NaN. Other orders are ambiguous."""
    try:
        moment = datetime.fromisoformat(text) if _ISO_DATE.fullmatch(text) else datetime.min
    except ValueError:
        moment = datetime.min
    return (moment - _DAY_ZERO) / timedelta(days=1) if moment >= _FIRST_DAY else float("nan")


def stored_as(text: str, number: float) -> tuple[float, str] | None:
    """The value and format code for a cell that spells `number`, unless none would look like it."""
    if parts := _NUMBER.fullmatch(text):
        before, digits, after = parts.groups("")
        groups = _SEPARATOR.split(digits)
        # The last group of digits is either decimals or thousands.
        for decimals in (len(groups[-1]), 0) if len(groups) > 1 else (0,):
            shown = f"{abs(number):.{min(decimals, _MOST_DECIMALS)}f}"
            if shown.replace(".", "") == "".join(groups):
                grouping = "#,##" * (len(groups) > 1 + bool(decimals))
                code = f"{_literal(before)}{grouping}{0:.{decimals}f}"
                if after.strip() == "%":
                    return number / 100, f"{code}%"
                return number, code + _literal(after)
    if _ISO_DATE.fullmatch(text):
        return number, _DATE_FORMAT[: len(text)]
    return (number, GENERAL) if _BARE_NUMBER.fullmatch(text) else None


def _literal(text: str) -> str:
    return text and f'"{text}"'
