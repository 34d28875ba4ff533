"""How people write numbers, dates, codes and missing values."""

import re
import unicodedata
from collections.abc import Iterable

MISSING = frozenset(
    {"", "?", ".", "-", "--", "---", "–", "—", "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>"}
    | {"nan", "nat", "null", "(null)", "#null!", "\\n", "missing", "(blank)"}
)
"""Folded spellings of "no value" in any column of measurements."""

# Among categories these are answers; among numbers they can only be blanks.
NO_NUMBER = MISSING | {"none", "unknown", "unk", "nd", "n.d.", "not available", "not recorded"}

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m|z|[+-]\d\d:?\d\d)?"
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){{1,2}}"
    rf"|\d\d?[- ]{_MONTH}(?:[- ,]+\d{{2,4}})?|{_MONTH}[- ]\d+(?:, \d{{4}})?)"
    rf"(?:[ t]{_TIME})?|{_TIME}",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"^[$€£¥] ?|(?<=^-)[$€£¥]| ?[%$€£¥]$|(?<=\d)[ '’](?=\d{3}(?!\d))")
_ACCOUNTANTS_NEGATIVE = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}]\d{{2,3}})*[{other}]\d{{3}})(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_CODE = re.compile(r"(?=\D*\d)[\w.:/#+*‐-―-]{1,40}")


def fold(text: str) -> str:
    """The form in which keys and categories are compared."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).strip().casefold()


def is_missing(text: str) -> bool:
    return fold(text) in MISSING


def is_date(text: str) -> bool:
    return len(text) < 40 and _DATE.fullmatch(text) is not None


def is_code(text: str) -> bool:
    """One token with a digit in it, such as 001.0, V58.67, P-17 or 140-239."""
    return _CODE.fullmatch(text) is not None


def readings(text: str) -> dict[str, float]:
    """The text's value under each decimal mark with which it is a number: 1,234 has two."""
    if len(text) > 64:
        return {}
    bare = _DECORATION.sub("", unicodedata.normalize("NFKC", text).replace("−", "-"))
    if negative := _ACCOUNTANTS_NEGATIVE.fullmatch(bare):
        bare = "-" + (negative[1] or negative[2])
    return {
        mark: float(bare.replace(other, "").replace(mark, "."))
        for mark, other in (".,", ",.")
        if _NUMBER[mark].fullmatch(bare)
    }


def is_number(text: str) -> bool:
    return _NUMBER["."].fullmatch(text) is not None or bool(readings(text))


def proven_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks without which one of the texts would be no number."""
    proven: set[str] = set()
    for text in texts:
        if ("," in text or ("." in text and "." not in proven)) and len(
            each := readings(text)
        ) == 1:
            proven.update(each)
    return proven
