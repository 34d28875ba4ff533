"""Free texts whose answer is "Nothing", as to "What could we do better?"."""

import re
from functools import cache

import numpy as np

from ..arrays import Bools, Strings
from .answers import unaccented
from .non_answers import bare_words

_NOTHING = (
    r"(absolutely |theres |there is )?(nothing|none|nil|nowt|not (a thing|a lot|much)"
    r"|no (complaints?|issues?|problems?|suggestions?|changes?|improvements?)"
    r"|nada|nenhuma?|ningun[oa]|rien|ras|nichts|keine|niente|nulla|niets|ничего|لا شيء|没有|无)"
    r"( (at all|really|much|else|more|whatsoever|in particular|for me|so far|comes to mind"
    r"|at (present|the moment|this time)|needed|necessary))*"
)
_NO = r"no|nope|not really|(i )?do ?no?t think so|nao|non|nein|nee|нет|لا"
_PLEASED = r"(good|great|fine|ok|perfect|excellent|brilliant|happy|satisfied|spot on|thank)"
_NOT = r"\b(not|cannot|cant|dont|couldnt)\b"
_NO_IMPROVEMENT = re.compile(
    rf"{_NOT} think of (any ?thing|any|a thing)\b|\bnothing( that)? i can think of"
    rf"|(\bnothing|{_NOT} think|{_NOT} a thing)\b.*\b(could|can|needs?|to)\b"
    r"( have| of| to| be| been| do| done| any| anything)* (better|improve|change)"
    r"|\b(could not|couldnt|cannot|cant) (have |of )?(be|been|do|done)( any| anything)? better"
)
_RESERVATION = re.compile(
    r"\b(but|except|apart|other than|only|just|maybe|perhaps|(al)?though|however"
    r"|mas|pero|mais|sauf|aber|ausser|ma|maar|но|только|кроме)\b"
)
_CLAUSE_END = re.compile(r"[.,;:!…，。]|\s[-–]")
_LONGEST = 90
_NOTHING_PATTERN, _NO_PATTERN = re.compile(unaccented(_NOTHING)), re.compile(unaccented(_NO))
# With no stop, and unlike "Nothing good" or "Nothing was good".
_RUN_ON = re.compile(rf"(nothing|none) ((all|every ?thing|it|the|they)\b.*{_PLEASED}|excellent)")


def saying_nothing(texts: Strings) -> Bools:
    """Such as "None", "Nothing, all fine" and "Could not be better", but not "No parking"."""
    return np.fromiter(map(cache(_says_nothing), texts.tolist()), bool, len(texts))


def _says_nothing(text: str) -> bool:
    if len(text) > _LONGEST or _RESERVATION.search(said := bare_words(text)):
        return False
    opening = bare_words(_CLAUSE_END.split(text, maxsplit=1)[0])
    is_plain = _NOTHING_PATTERN.fullmatch(opening) or _NO_PATTERN.fullmatch(said)
    return bool(is_plain or _RUN_ON.match(said) or _NO_IMPROVEMENT.search(said))
