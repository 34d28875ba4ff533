"""SurveyMonkey writes each question once, and its options or parts in the row below."""

from collections.abc import Sequence
from itertools import zip_longest

from ....spelling.names import word_set, words_of
from ...cells import Declared
from .heading import Heading, Row

_WHOLE_ANSWER = ("Response", "Open-Ended Response")
_OWN = word_set(
    "collectorid startdate enddate datecreated datemodified ipaddress emailaddress firstname "
    "lastname customdata custom"
)


def surveymonkey_heading(rows: Sequence[Row]) -> Heading | None:
    starts = ["".join(words_of(name)) for name in rows[0][:2]]
    is_whole = starts == ["respondentid", "collectorid"] and not any(rows[1][:2])
    is_marked = any(
        cell in rows[1] and not any(cell in row for row in rows[2:]) for cell in _WHOLE_ANSWER
    )
    if not (is_whole or (is_marked and (_WHOLE_ANSWER[1] in rows[1] or not rows[1][0]))):
        return None
    names, declared, question = [], [], ""
    for top, option, *cells in zip_longest(*rows, fillvalue=""):
        question = top or (question if option else "")
        joint = " " if question.endswith(("?", ":", ".", ")")) else ": "
        names.append(question if option in ("", *_WHOLE_ANSWER) else question + joint + option)
        if option and set(cells) - {""} == {option}:
            declared.append(Declared("ticks"))
        else:
            is_own = not option and "".join(words_of(top)) in _OWN
            declared.append(Declared(purpose="bookkeeping" if is_own else ""))
    return Heading(names, 2, declared)
