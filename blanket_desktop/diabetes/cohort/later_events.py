"""Columns that are named as another outcome, which is not known when a risk is asked for."""

import re

from ...data.variable import Variable
from ...spelling.names import name_words

LATER_EVENT = "named as a later event or another outcome"

_COUNT = r"(\d+|one|two|three|four|five|six|ten|twelve|twenty|thirty|ninety) ?"
_SPAN = re.compile(rf"\b{_COUNT}(y|yrs?|years?|m|mo|months?|d|days?|weeks?)\b|\byear \d+")
_CONDITION = re.compile(
    r"\b(chd|cvd|cad|ascvd|mi|stroke|heart|cancer|diab\w*|dm|t 2 dm?|ckd|disease|events?|risk"
    r"|fractures?|\w*admi(t\w*|ssion)|hospitali[sz]\w+)\b"
)
_EVENT = re.compile(
    r"^(target|label|class|event)$|\b(outcome|end ?point|death|died|dead|deceased|mortality"
    r"|surviv(ed|al)|alive|censored|re ?admi\w+|relapsed?|recurrence|mace|incident|new onset"
    r"|develop(ed|s)|progress(ed|ion)|future|subsequent|later|next (year|visit))\b"
)
_FOLLOW_UP = re.compile(
    r"\b(follow ?up|survival (time|days|months|years)|(time|days|months|years) to (event|death)"
    r"|(age at|date of|cause of) death)\b"
)
_CARE = re.compile(r"\b(visits|attend\w*|regular\w*|appointments?|frequency|adheren\w*)\b")
_EARLIER = re.compile(
    rf"\b(past|prior|prev\w*|preceding|recent\w*|ago|since|ever|history|hx|baseline|before$"
    rf"|last ({_COUNT})?(y|yrs?|years?|m|mo|months?|d|days?|weeks?))\b"
)
_SOMEONE_ELSE = re.compile(
    r"\b(family|fam|fhx?|mother|father|brother|sister|grand\w+|parent\w*|sibling\w*|relatives?"
    r"|spouse|partner|child|infant|fo?etal|neonatal)\b"
)
# "Diabetes for 5 years" has a condition and a span, and is no later event.
_LASTING = re.compile(r"\b(before|duration|for|over|age)\b")


def is_later_event(variable: Variable) -> bool:
    """A bare condition, such as "Stroke", is one that the patient has already."""
    words = " ".join(name_words(variable.label))
    if _EARLIER.search(words) or _SOMEONE_ELSE.search(words):
        return False
    if _FOLLOW_UP.search(words) and not _CARE.search(words):
        return True
    is_within_span = _SPAN.search(words) and _CONDITION.search(words) and not _LASTING.search(words)
    return bool(_EVENT.search(words) or is_within_span) and 2 <= len(variable.levels) <= 3
