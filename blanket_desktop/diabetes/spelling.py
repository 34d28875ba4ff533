"""One meaning for the many ways in which people spell a column's name or an answer."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..inputs.measurements import levels_of
from ..inputs.spelling import NO_NUMBER
from ..inputs.table import Table
from ..inputs.wording import listed

YES, NO = "1", "0"
_SYNONYMS = {
    YES: "yes y true t 1.0 1,0 1.00 1,00 positive pos +ve present",
    NO: "no n false 0.0 0,0 0.00 0,00 negative neg -ve absent",
    "male": "m man",
    "female": "f woman",
}
_MEANINGS = {word: meaning for meaning, words in _SYNONYMS.items() for word in words.split()}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\WA-Z\d_]*|\d+")


def name_words(name: str) -> list[str]:
    """`PatientID`, `patient_id` and `Patient ID` all give ["patient", "id"]."""
    return [word.casefold() for word in _WORD.findall(name)]


def name_key(name: str) -> str:
    return "".join(name_words(name))


def answer_key(text: str, yes_or_no: bool = False) -> str:
    """The same for "Yes", " y" and "1"; empty for a blank. "F" is female unless `yes_or_no`."""
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").casefold().split())
    if plain in NO_NUMBER and plain != "none":
        return ""
    plain = plain.removesuffix(".")
    return NO if yes_or_no and plain == "f" else _MEANINGS.get(plain, plain)


@dataclass(frozen=True, eq=False)
class Answers:
    """A column as categories: `codes` index `keys` and `spellings`, with -1 for a blank."""

    codes: Ints
    keys: list[str]
    spellings: list[str]

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.keys))

    @property
    def listed(self) -> str:
        return listed(self.spellings)

    def spelling_of(self, answer: str | None) -> str | None:
        return dict(zip(self.keys, self.spellings, strict=True)).get(answer_key(answer or ""))


def read_answers(table: Table, column: str) -> Answers:
    """Sorted by meaning, and each spelt as the column most often has it."""
    raw_codes, texts = levels_of(table.texts(column))
    raw_keys = [answer_key(text) for text in texts]
    rarest_first = np.bincount(raw_codes[raw_codes >= 0]).argsort(kind="stable").tolist()
    spelling = {raw_keys[raw]: texts[raw] for raw in rarest_first}
    keys = sorted(set(raw_keys) - {""})
    place = {key: code for code, key in enumerate(keys)}
    codes = np.array([*(place.get(key, -1) for key in raw_keys), -1], dtype=np.intp)[raw_codes]
    return Answers(codes, keys, [spelling[key] for key in keys])
