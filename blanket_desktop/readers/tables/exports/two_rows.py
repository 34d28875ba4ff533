"""Column names in two rows, the upper of which spans groups of columns."""

import re
from collections import Counter
from itertools import zip_longest

from ....spelling.dates import is_date
from .heading import Heading, Row

# These say which one is meant, but not of what.
_QUALIFIER = re.compile(
    r"\d.*|(fasting|random|systolic|diastolic|sys|dia|left|right|pre|post|before|after|baseline"
    r"|follow.?up|final|mean|sd|min|max|n|total|value|result|unit|score|%|yes|no)( ?\(.*\))?"
    r"|(day|week|month|year|visit|t) ?\d+",
    re.IGNORECASE,
)


def joined_heading(upper: Row, lower: Row) -> Heading | None:
    """None if the upper row is a title, or the lower one names every column well by itself."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    tops, counts = [top for top in upper if top], Counter(filter(None, lower))
    is_title = (len(tops) == 1 and upper[0]) or any(map(is_date, tops)) or upper[0].endswith(":")
    spans = len(set(tops)) < len(tops) or any(name and not top for top, name in pairs[1:])
    if is_title or not spans:
        return None
    vague = {name for name, count in counts.items() if count > 1 or _QUALIFIER.fullmatch(name)}
    is_lacking = any(top and not name for top, name in pairs)
    if not (vague or is_lacking):
        return None
    names, group, qualified = [], "", False
    for top, name in pairs:
        if top or not name:
            group, qualified = top if name else "", name in vague
        elif qualified and name not in vague:
            group = ""
        is_joined = name != group and (is_lacking or name in vague)
        names.append(f"{group} {name}".strip() if name and is_joined else name or top)
    return Heading(names, 2)
