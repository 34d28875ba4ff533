"""The order of answers on a scale, such as "Disagree", "Neutral", "Agree"."""

import re
from collections.abc import Sequence

from .answers import answer_key
from .names import word_set

# Each scale runs upward, and "=" joins the wordings of one step.
_SCALES = [
    {
        wording: step
        for step, wordings in enumerate(scale.split(", "))
        for wording in wordings.split("=")
    }
    for scale in (
        "never=none of the time=not at all, almost never=hardly ever, rarely=seldom=a little of "
        "the time=not often, occasionally, sometimes=some of the time=several days, about half the "
        "time=more than half the days, often=frequently=usually=fairly often, most of the time="
        "very often=almost always=nearly every day, always=all of the time=all the time",
        "never, yearly=once a year, less than monthly, monthly=once a month, weekly=once a week, "
        "several times a week, daily=every day",
        "none=absent=no=normal, minimal=very mild, mild=slight, moderate, moderately severe, "
        "severe, very severe=extreme=critical",
        "none, very low, low, normal=medium=moderate=middle=average=intermediate, high, very high",
        "not at all, a little=a little bit=slightly, somewhat=moderately, quite a bit=a lot=very, "
        "very much=extremely=a great deal=completely",
        "underweight, normal=healthy weight=normal weight, overweight, obese",
        "no, yes to some extent=yes sometimes, yes definitely=yes always=yes completely",
    )
]
_AGAINST = word_set(
    "disagree dissatisfied unsatisfied unlikely poor bad difficult hard unhappy worse unimportant "
    "unhelpful uncomfortable negative oppose terrible"
)
_FOR = word_set(
    "agree satisfied likely good easy happy better important helpful comfortable positive "
    "support confident useful excellent"
)
_MIDDLE = re.compile(r"neutral|neither\b.*|undecided|fair|ok(ay)?|average|(about the )?same|mixed")
_STRENGTHS = {
    wording: strength
    for strength, wordings in {
        -4: "not at all",
        -2: "not",
        -1.5: "not very|not so",
        0.5: "slightly|a little",
        1: "somewhat|fairly|moderately|tend to|mildly|partly",
        1.5: "quite|mostly",
        2: "",
        2.5: "very|much|strongly",
        3: "extremely|completely|totally|definitely",
    }.items()
    for wording in wordings.split("|")
}
_NUMBERED = re.compile(
    r"(?:(<|under|below|less than|up to)|over|above|more than)?[\[(>≥≤=$€£ ]*"
    r"(-?\d[\d,]*(?:\.\d+)?)(k?)(?![\d.,])(.+)?"
)


def scale_order(levels: Sequence[str]) -> list[str] | None:
    """The levels from low to high, if there are three or more and all lie on one scale."""
    if not 2 < len(levels) <= 30:
        return None
    keys = [answer_key(level) for level in levels]
    worded = [key.replace(",", "") for key in keys]
    candidates: list[Sequence[float | None]] = [
        _numbered_places(keys),
        [_leaning(key) for key in worded],
        *([scale.get(key) for key in worded] for scale in _SCALES),
    ]
    for places in candidates:
        known = [place for place in places if place is not None]
        if len(set(known)) == len(levels):
            return [level for _, level in sorted(zip(known, levels, strict=True))]
    return None


def _leaning(key: str) -> float | None:
    if _MIDDLE.fullmatch(key):
        return 0.0
    words = key.split()
    pole = next((word for word in words if word in _AGAINST | _FOR), None)
    strength = _STRENGTHS.get(" ".join(word for word in words if word != pole))
    if pole is None or strength is None:
        return None
    strength += 2 * (pole in ("excellent", "terrible"))
    return -strength if pole in _AGAINST else strength


def _numbered_places(keys: Sequence[str]) -> list[float | None]:
    """Bands such as <18, 18-24 and 65+. A number before a name, as in "2 - Asian", is a code."""
    found = [_NUMBERED.fullmatch(key) for key in keys]
    bands = sum(bool(each and re.match(r" ?(-|–|to) ?[$€£]?\d", each[4] or "")) for each in found)
    worded = [_leaning(re.sub(r"^[\W\d]+", "", key)) for key in keys]
    if bands < max(1, len(keys) - 3) and len(keys) - worded.count(None) < 2:
        return []
    return [
        each and float(each[2].replace(",", "")) * (1000 if each[3] else 1) - 0.01 * bool(each[1])
        for each in found
    ]
