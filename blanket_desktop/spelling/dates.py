"""Dates in their common spellings. The patterns tell a date from a code; dateutil reads it."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np

from ..arrays import Array, Ints

DateOrder = Literal["dmy", "mdy"]

# In English, French, German, Spanish, Italian, Portuguese, Dutch, Polish and Russian.
_MONTHS = [
    line.split()
    for line in """\
    jan january janv janvier januar ene enero gennaio janeiro januari stycznia января
    feb february févr février februar febrero febbraio fev fevereiro februari lutego февраля
    mar march mars mär märz mrz marzo março mrt maart marca марта
    apr april avr avril abr abril aprile kwietnia апреля
    may mai mayo maggio maio mei maja мая
    jun june juin juni junio giugno junho czerwca июня
    jul july juil juillet juli julio luglio julho lipca июля
    aug august août ago agosto augustus sierpnia августа
    sep sept september septembre septiembre settembre setembro września сентября
    oct october octobre okt oktober octubre ottobre outubro października октября
    nov november novembre noviembre novembro listopada ноября
    dec december déc décembre dez dezember dic diciembre dicembre dezembro grudnia декабря\
    """.splitlines()
]
_MONTH = rf"(?:{'|'.join(name for names in _MONTHS for name in names)})\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:\d{4}|'?\d\d)"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.? ?m\.?)?"
_ZONE = r" ?(?:z|[a-z]{2,4}t|utc)? ?(?:[-+]\d\d?:?(?:\d\d)?)?"
_WHOLE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>"
    r"(?P<year_first>\d{4}(?:[-/年]|[.년] ?)\d\d?(?:[-/月]|[.월] ?)\d\d?[.日일]?"
    r"|(?:19|20)\d\d-(?:0[1-9]|1[0-2]))"
    rf"|(?P<first>\d\d?)(?P<mark>[-/.])(?P<next>\d\d?)(?P=mark){_YEAR}|\d\d?/(?:19|20)\d\d"
    rf"|{_DAY}(?:[-/ ]| of | de )?{_MONTH}(?:[-/ ,]*| de ){_YEAR}"
    rf"|{_MONTH}[-/ ](?:{_DAY}[-/ ,]+{_YEAR}|\d{{4}})|\d{{4}}[-/ ]{_MONTH}(?:[-/ ]{_DAY})?)"
    rf"(?: ?[гr]\.)?(?:(?:t|,? |:| at | um | à )(?P<time>{_TIME}){_ZONE})?",
    re.IGNORECASE,
)
_PARTIAL = re.compile(rf"{_DAY}[- ]{_MONTH}|{_MONTH}[- ]\d\d?|{_TIME}", re.IGNORECASE)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?")
_DAY_NUMBER = re.compile(r"[1-6]\d{4}(\.\d+)?|(19|20)\d{6}|1\d{9}(\d{3})?")
# What databases and statistics packages write where there is no date.
_NO_DATES = np.array(
    ["0001-01-01", "1582-10-14", "1753-01-01", "1899-12-30", "1900-01-01", "9999-12-31"], "M8[D]"
)
_EXCELS_DAY_ZERO = np.datetime64("1899-12-30", "s")


def is_date(text: str) -> bool:
    """Also true of a time of day, and of a day without its year."""
    return len(text) < 50 and bool(_WHOLE.fullmatch(text) or _PARTIAL.fullmatch(text))


def is_day_number(text: str) -> bool:
    """20240105, Excel's 45296 or Unix's seconds, which may as well be an amount."""
    return _DAY_NUMBER.fullmatch(text) is not None


def are_recent_days(texts: Sequence[str]) -> bool:
    """Excel's day numbers since 2010 lie closer together than amounts do, and are seldom round."""
    if not all(len(text) == 5 and text.isdecimal() for text in texts):
        return False
    days = _EXCELS_DAY_ZERO + np.array(list(map(int, texts)), "m8[D]")
    is_recent = np.datetime64("2010") <= days.min() and days.max() <= np.datetime64("today") + 366
    return bool(is_recent) and 2 * sum(text[-1] in "05" for text in texts) < len(texts)


def day_part(start: str) -> str:
    """Of a text up to its first colon, which may end in an hour."""
    parts = _WHOLE.fullmatch(f"{start}:00")
    return parts["day"] if parts else start


def proven_orders(texts: Iterable[str]) -> set[DateOrder | None]:
    """The orders that the texts prove, and None if any of them could be read in both."""
    orders: set[DateOrder | None] = set()
    for parts in filter(None, map(_WHOLE.fullmatch, texts)):
        if parts["first"] and int(parts["first"]) != int(parts["next"]):
            is_day_first = int(parts["first"]) > 12 or parts["mark"] == "."
            orders.add("mdy" if int(parts["next"]) > 12 else "dmy" if is_day_first else None)
    return orders


def moments(texts: Sequence[str], order: DateOrder | None, *, past: bool = False) -> Array:
    """To the second, as the clock showed it; NaT where a text is no whole, unambiguous date.

    A year of two digits lies at most a few years ahead, or none if the dates are `past`.
    """
    latest = date.today().year + (0 if past else 5)
    found = np.full(len(texts), "NaT", dtype="datetime64[s]")
    for place, text in enumerate(texts):
        try:
            found[place] = text if _ISO.fullmatch(text) else _moment(text, order, latest)
        except (ValueError, OverflowError):
            continue
    found[np.isin(found.astype("datetime64[D]"), _NO_DATES)] = "NaT"
    return found


def mixed_moments(texts: Sequence[str], places: Ints) -> Array:
    """For `texts[places]` in both orders, as when exports were joined.

    A date that could be either follows the clear ones above and below it. Where those differ, it
    follows the one that it then lies nearer to in time.
    """
    both = np.stack([moments(texts, "dmy")[places], moments(texts, "mdy")[places]])
    proven = [proven_orders([text]) for text in texts]
    order = np.array([1 if "mdy" in each else 0 if "dmy" in each else -1 for each in proven])[
        places
    ]
    clear, rows = np.flatnonzero(order >= 0), np.arange(len(places))
    after = np.searchsorted(clear, rows)
    sides = clear[np.clip([after - 1, after], 0, len(clear) - 1)]
    gaps = np.abs(both[order[sides], rows] - both[order[sides], sides])
    chosen = order[sides[(gaps[1] < gaps[0]).astype(np.intp), rows]]
    return np.asarray(both[np.where(order >= 0, order, chosen), rows])


def _moment(text: str, order: DateOrder | None, latest: int) -> Any:
    if is_day_number(text):
        if float(text) < 1e5:
            return _EXCELS_DAY_ZERO + np.timedelta64(round(float(text) * 86_400), "s")
        return datetime.strptime(text, "%Y%m%d") if len(text) == 8 else int(text[:10])
    parts = _WHOLE.fullmatch(text)
    if parts is None or (order is None and None in proven_orders([text])):
        return None
    is_day_first = order != "mdy" if parts["first"] else not text[:4].isdigit()
    written = re.sub(r" de |(?<=\d)(er|[年月日년월일]|\. |\.$)", " ", parts["day"])
    day = _parsed(written, is_day_first)
    if day.year > latest and str(day.year) not in text:
        day = day.replace(year=day.year - 100)
    return datetime.combine(day, _parsed((parts["time"] or "0:00").replace(" ", ""), False).time())


@lru_cache(maxsize=1 << 17)
def _parsed(text: str, is_day_first: bool) -> datetime:
    """Days and times repeat far more often than whole moments do."""
    found: datetime = _parser().parse(text, default=datetime(2000, 1, 1), dayfirst=is_day_first)
    return found


@cache
def _parser() -> Any:
    from dateutil.parser import parser, parserinfo

    return parser(type("Months", (parserinfo,), {"MONTHS": list(map(tuple, _MONTHS))})())
