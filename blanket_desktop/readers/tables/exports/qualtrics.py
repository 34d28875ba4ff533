"""Qualtrics writes the names, then the questions, and in text files a line of import codes."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from ....spelling.names import word_set
from ...cells import Declared
from .heading import Heading, Row

_OWN = word_set(
    "startdate enddate status ipaddress progress durationinseconds finished recordeddate "
    "responseid responseset recipientlastname recipientfirstname recipientemail externalreference "
    "externaldatareference locationlatitude locationlongitude locationaccuracy userlanguage "
    "distributionchannel qrecaptchascore qrelevantidduplicate qballotboxstuffing"
)
_TIMING = re.compile(r".*_(First Click|Last Click|Page Submit|Click Count)")


def qualtrics_heading(rows: Sequence[Row]) -> Heading | None:
    names, second = rows[:2]
    pairs = [(_bare(name), _bare(cell)) for name, cell in zip(names, second, strict=False)]
    has_codes = [any(cell.startswith('{"ImportId"') for cell in row) for row in rows[1:3]]
    echoed = {name for name, cell in pairs if name == cell and name in _OWN}
    is_labelled = tuple(second) != tuple(names) and bool(echoed - {"finished", "progress"})
    asked = [
        cell for name, cell in zip(names, second, strict=False) if re.match(r"Q\d", name) and cell
    ]
    is_asked = 2 * sum("?" in cell for cell in asked) > max(len(asked), 2)
    is_asked = is_asked and not any("?" in cell for cell in rows[2])
    has_labels = not has_codes[0] and (has_codes[1] or is_labelled or is_asked)
    if not (has_labels or has_codes[0] or {"ResponseId", "RecordedDate"} <= set(names)):
        return None
    labels = second[: len(names)] if has_labels else ()
    declared = [_declared(*pair) for pair in zip_longest(names, labels, fillvalue="")]
    return Heading(names, 1 + has_labels + any(has_codes), declared)


def _declared(name: str, label: str) -> Declared:
    if _bare(name) == "responseid":
        return Declared("key")
    if _bare(name) in _OWN or _TIMING.fullmatch(name):
        return Declared(purpose="bookkeeping")
    return Declared(label=" ".join(label.split()))


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
