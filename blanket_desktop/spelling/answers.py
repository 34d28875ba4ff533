"""One meaning for the many ways in which people spell an answer."""

import re
from unicodedata import normalize

YES, NO = "1", "0"
_BLANKS = frozenset(
    {
        "",
        "?",
        ".",
        "-",
        "--",
        "---",
        "–",
        "—",
        "._",
        "na",
        "n/a",
        "n.a.",
        "n.a",
        "#n/a",
        "#na",
        "<na>",
    }
    | {"nan", "nat", "null", "(null)", "#null!", "\\n", "missing", "(blank)"}
)
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f]")
_SYNONYMS = {
    YES: "yes y true t checked positive pos +ve + present ja j oui si sí sì sim wahr vrai "
    "verdadero positiv positif positivo",
    NO: "no n false unchecked negative neg -ve absent nein non não nao nee falsch faux falso "
    "negativ négatif negativo",
    # Not "hombre", beside which M is "mujer".
    "male": "m man männlich mann homme masculin masculino maschio",
    "female": "f woman w weiblich frau femme féminin femenino feminino femmina vrouw",
}
_MEANINGS = {word: meaning for meaning, words in _SYNONYMS.items() for word in words.split()}
# A column of 0 and 1 that once had a blank is saved by many programs as 0.0 and 1.0.
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})[.,]00?")


def fold(text: str) -> str:
    """The form in which keys are compared."""
    return (text if text.isascii() else normalize("NFKC", text)).strip().casefold()


def is_blank(text: str) -> bool:
    """Whether the cell is a program's way of writing nothing, such as NA."""
    return len(text) < 9 and fold(text) in _BLANKS


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", normalize("NFKD", text))


def answer_key(text: str) -> str:
    """The same for "East", "east " and "East.", and for 2 and 2.0."""
    plain = " ".join(fold(text).replace("_", " ").replace("’", "'").split())
    whole = _WHOLE.fullmatch(plain)
    return whole[1] if whole else plain.rstrip(".,;") or plain


def meaning(text: str, yes_or_no: bool = False) -> str:
    """The same for "Yes", "y" and "1". "F" is female and "-" nothing, unless `yes_or_no`."""
    key = answer_key(text)
    return NO if yes_or_no and key in ("f", "-") else _MEANINGS.get(key, key)
