"""One meaning for the many ways in which people spell an answer, or the lack of one."""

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
# Without accents. After Stata's and SAS's codes come German, French, Spanish, Portuguese, Italian
# and Dutch.
_NON_ANSWER = re.compile(
    r"unk(nown)?|n\.?[dk]|n/[dk]|dk|d/k|refused?( to answer)?|declined?( to (answer|say|state))?"
    r"|(i )?(do ?n['o]?t|do not) know( ?/.*)?|(i'?d |i would |i )?(prefer|rather) not to \w+"
    r"|not (available|applicable|answered|asked|known|recorded|measured|stated|done|tested|sure)"
    r"|no (answer|response|data|result|sample)|(rather not|can'?t) say|unsure|skipped|pending"
    r"|ha?emoly[sz]ed|insufficient( sample)?|qns"
    r"|(does not|doesn't) apply|missing ?\(.*\)|##user missing \d+##|nask|asku|navu|\.[a-z]"
    r"|keine (angabe|antwort)|k\. ?a|(ich )?weiss (es )?nicht|unbekannt|entfallt|verweigert|fehlt"
    r"|nicht (bekannt|bestimmt|erhoben|gemessen)|(je )?ne sai[st] pas|nsp|sans reponse|inconnue?"
    r"|refus|non (renseigne|concerne|applicable)e?|ne se prononce pas|ns ?/ ?n[cr]|desconocido"
    r"|no (lo )?(se|sabe|contesta|responde|aplica)( ?/.*)?|sin (datos?|respuesta)|ignorado"
    r"|nao (sei|sabe|informado|respondeu|se aplica)|prefi?e?ro (no|nao) \w+|non (so|risponde)"
    r"|weet (ik )?niet|onbekend|n\.?v\.?t|geen antwoord"
)
# Among categories, these may be answers.
_NO_RESULT = re.compile(
    r"none|tnp|ni|n\. ?[bdr]|ka|[-_*]+|xx+|see (note|comment|below|report)s?|cancell?ed|clotted"
    r"|(test )?not (performed|collected|calculated|reported)|lipa?emic|invalid|rejected|error"
)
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


def is_non_answer(text: str) -> bool:
    """Such as "refused" or "Don't know". Among free texts, these are texts like any other."""
    return len(text) < 40 and _NON_ANSWER.fullmatch(unaccented(answer_key(text))) is not None


def lacks_number(text: str) -> bool:
    """Whether the cell is a blank when it stands among numbers."""
    return is_blank(text) or is_non_answer(text) or bool(_NO_RESULT.fullmatch(answer_key(text)))


def unaccented(text: str) -> str:
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", normalize("NFD", text))


def answer_key(text: str) -> str:
    """The same for "East", "east " and "East.", and for 2 and 2.0."""
    plain = " ".join(fold(text).replace("_", " ").replace("’", "'").split())
    whole = _WHOLE.fullmatch(plain)
    return whole[1] if whole else plain.rstrip(".,;") or plain


def meaning(text: str, yes_or_no: bool = False) -> str:
    """The same for "Yes", "y" and "1". "F" is female and "-" nothing, unless `yes_or_no`."""
    key = answer_key(text)
    return NO if yes_or_no and key in ("f", "-") else _MEANINGS.get(key, key)
