"""Numbers as people, spreadsheets and laboratories write them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from .units import unit_spelled

_GROUPING = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_ACCOUNTANTS_NEGATIVE = re.compile(r"\(([$€£¥]?[\d.,]+)\)|([\d.,]+)-")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}]\d{{2,3}})*[{other}]\d{{3}})(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
# The last part is a laboratory's flag for a high or low result.
_QUANTITY = re.compile(
    r"(?P<bound>[<>]=?|[≤≥]|(?i:under|less than|below|over|more than|above))? ?"
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥]?) ?(?P<digits>-?[\d.,]*\d[.,]?(?:[eE][-+]?\d+)?)"
    r"(?P<plus>\+| or (?:more|over|older))?(?P<unit>.*?)(?: \(?(?:HH?|LL?|High|Low)\)?| ?[*!↑↓]+)?"
)
_FEET = re.compile(r"([1-7]) ?(?:['’′]|ft) ?(\d\d?(?:\.\d)?) ?(?:[\"”″]|''|in)?")
# The labelled end of a scale whose other points are bare, as in "5 - Strongly agree".
_ANCHOR = re.compile(
    r"(\d|10)(?: ?[-–=:] ?| \(| (?=[A-Z]))[^\W\d]{3}[^\d]*|[^\W\d]{3}[^\d]* \((\d|10)\)"
)
_PAIR = re.compile(r"([\d.,]+) ?/ ?([\d.,]+ ?.*)")
_CODE = re.compile(r"(?=\D*\d)[\w.:/#+*‐-―-]{1,40}")
_BELOW = ("<", "≤", "u", "l", "b")


class Quantity(NamedTuple):
    """`readings` has the value under each decimal mark with which it is a number: 1,234 has two.

    `bound` is "<" or ">" where the true value lies beyond the one written, as in <5 or 90+.
    """

    readings: dict[str, float]
    unit: str = ""
    bound: str = ""


def quantity(text: str) -> Quantity | None:
    """Such as 1,234.5, 6.5%, <5 or 4.3 mmol/L."""
    if len(text) > 64:
        return None
    if height := _FEET.fullmatch(text):
        return Quantity(dict.fromkeys(".,", 12 * int(height[1]) + float(height[2])), "inches")
    bare = _GROUPING.sub("", unicodedata.normalize("NFKC", text).replace("−", "-"))
    bare = bare.removeprefix("'")  # Excel's mark of a number kept as text.
    if negative := _ACCOUNTANTS_NEGATIVE.fullmatch(bare):
        bare = "-" + (negative[1] or negative[2])
    parts = _QUANTITY.fullmatch(bare)
    if parts is None or (parts["unit"] and not unit_spelled(parts["unit"])):
        return None
    digits = parts["sign"] + parts["digits"]
    readings = {
        mark: float(digits.replace(other, "").replace(mark, "."))
        for mark, other in (".,", ",.")
        if _NUMBER[mark].fullmatch(digits)
    }
    is_below = (parts["bound"] or "").lower().startswith(_BELOW)
    bound = "<" if is_below else ">" if parts["bound"] or parts["plus"] else ""
    unit = parts["currency"] or unit_spelled(parts["unit"])
    return Quantity(readings, unit, bound) if readings else None


def scale_point(text: str) -> int | None:
    parts = _ANCHOR.fullmatch(text) if len(text) < 64 else None
    return int(parts[1] or parts[2]) if parts else None


def is_number(text: str) -> bool:
    return _NUMBER["."].fullmatch(text) is not None or quantity(text) is not None


def pair(text: str) -> tuple[str, str] | None:
    """The two numbers of a cell such as 128/82."""
    parts = _PAIR.fullmatch(text)
    return (parts[1], parts[2]) if parts and all(map(is_number, parts.groups())) else None


def is_code(text: str) -> bool:
    """One token with a digit in it, such as 001.0, V58.67, P-17 or 140-239."""
    return _CODE.fullmatch(text) is not None


def proven_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks without which one of the texts would be no number."""
    proven: set[str] = set()
    for text in texts:
        tells = "," in text or ("." in text and "." not in proven)
        if tells and (found := quantity(text)) and len(found.readings) == 1:
            proven.update(found.readings)
    return proven


def plain_number(value: float) -> str:
    """As a spreadsheet shows an unformatted number."""
    if value != value:
        return ""
    return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
