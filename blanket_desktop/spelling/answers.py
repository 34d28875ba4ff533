"""One meaning for the many ways in which people spell an answer, or the lack of one."""

import re
import unicodedata

YES, NO = "1", "0"
_BLANKS = frozenset(
    {"", "?", ".", "-", "--", "---", "–", "—", "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>"}
    | {"nan", "nat", "null", "(null)", "#null!", "\\n", "missing", "(blank)"}
)
# The last are Stata's and SAS's own codes.
_NON_ANSWER = re.compile(
    r"unk(nown)?|n\.?[dk]|n/[dk]|dk|d/k|refused?( to answer)?|declined?( to (answer|say|state))?"
    r"|(i )?(do ?n['o]?t|do not) know( ?/.*)?|(i'?d |i would |i )?(prefer|rather) not to \w+"
    r"|not (available|applicable|answered|asked|known|recorded|measured|stated|done|tested|sure)"
    r"|no (answer|response|data|result|sample)|(rather not|can'?t) say|unsure|skipped|pending"
    r"|ha?emoly[sz]ed|insufficient( sample)?|qns|\.[a-z_]"
)
_SYNONYMS = {
    YES: "yes y true t checked positive pos +ve present",
    NO: "no n false unchecked negative neg -ve absent",
    "male": "m man",
    "female": "f woman",
}
_MEANINGS = {word: meaning for meaning, words in _SYNONYMS.items() for word in words.split()}
# A column of 0 and 1 that once had a blank is saved by many programs as 0.0 and 1.0.
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})[.,]00?")


def fold(text: str) -> str:
    """The form in which keys are compared."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).strip().casefold()


def is_blank(text: str) -> bool:
    """Whether the cell is a program's way of writing nothing, such as NA."""
    return len(text) < 9 and fold(text) in _BLANKS


def is_non_answer(text: str) -> bool:
    """Such as "refused" or "Don't know". Among free texts, these are texts like any other."""
    return len(text) < 40 and _NON_ANSWER.fullmatch(answer_key(text)) is not None


def lacks_number(text: str) -> bool:
    """Whether the cell is a blank when it stands among numbers."""
    return is_blank(text) or is_non_answer(text) or fold(text) == "none"


def answer_key(text: str) -> str:
    """The same for "East", "east " and "East.", and for 2 and 2.0."""
    plain = " ".join(fold(text).replace("_", " ").replace("’", "'").split())
    whole = _WHOLE.fullmatch(plain)
    return whole[1] if whole else plain.rstrip(".,;") or plain


def meaning(text: str, yes_or_no: bool = False) -> str:
    """The same for "Yes", "y" and "1". "F" is female unless `yes_or_no`."""
    key = answer_key(text)
    return NO if yes_or_no and key == "f" else _MEANINGS.get(key, key)
