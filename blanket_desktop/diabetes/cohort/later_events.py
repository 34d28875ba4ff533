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
    r"\b(follow ?up|survival (time|days|months|years)|(time|days|months|years) to (event|death))\b"
)
_EARLIER = re.compile(
    r"\b(past|last|prior|prev\w*|preceding|before|ago|since|ever|history|hx|baseline|duration|for"
    r"|over|age|family|mother|father|parent\w*|sibling\w*|relatives?|spouse|partner|child)\b"
)


def is_later_event(variable: Variable) -> bool:
    """A bare condition, such as "Stroke", is one that the patient has already."""
    words = " ".join(name_words(variable.label))
    if _EARLIER.search(words):
        return False
    is_event = _EVENT.search(words) or (_SPAN.search(words) and _CONDITION.search(words))
    return bool(_FOLLOW_UP.search(words) or (is_event and 2 <= len(variable.levels) <= 3))
