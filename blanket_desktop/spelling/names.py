"""What a column's name says about its content."""

import re
from functools import lru_cache


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_KEY = word_set("key id identifier code uuid guid mrn icd range ranges codes sku doi pmid seqn")
_NUMBERED = word_set(
    "patient pt subject participant case record row sample study serial person respondent item "
    "hospital nhs account order encounter chart s sl sr"
)
_NUMBER = word_set("no nr nbr num number")
_LONE_KEY = _NUMBER | word_set("index idx row patient subject participant case record pid serial")
_LONE_KEY |= word_set("patientid subjectid caseid recordid userid usubjid subjid rownames")
_LONE_KEY |= word_set("ref patid ssn")
_TEXT_RANKS = (
    word_set("text texts sentence utterance tweet document narrative abstract content body"),
    word_set("description descriptions desc descr definition value beschreibung descripción texto"),
    word_set("title term phrase question answer response message review complaint summary query")
    | word_set("diagnosis diagnoses procedure disease condition symptom symptoms"),
    word_set("name names label item word"),
    word_set("comment comments note notes remark remarks feedback"),
)
_GROUP_RANKS = (
    word_set("group groups grouping gruppe groupe grupo"),
    word_set("class chapter category outcome target species cluster"),
    word_set("label section topic domain department specialty speciality cohort arm"),
)
_GROUP_QUALIFIERS = word_set(
    "name title id code no number true known reference icd variable main treatment study patient "
    "disease diagnosis diagnostic"
)
_OTHER = word_set(
    "long short full primary main free parent column field data clinical medical first last "
    "age sex gender date start end from to low high type result status cm"
)
_KNOWN = _KEY.union(_NUMBERED, _LONE_KEY, _OTHER, *_TEXT_RANKS, *_GROUP_RANKS)

CONTENT_RANK = 2
"""Texts ranked up to here are what a table is about; later ones may be mere labels."""
REMARK_RANK = 4
UNRANKED = 5


_FACT = word_set(
    "service site ward trust hospital clinic practice department specialty speciality unit team "
    "location region area country city school branch store provider clinician doctor source "
    "sex gender age ethnicity race language arm cohort treatment outcome status rating score stars "
    "question date day week month quarter year wave channel"
)
_CODING = word_set(
    "code codes coding category topic theme label class chapter section intent tag sentiment"
)
_PERSON = word_set("patient pt pat subject participant person mrn nhs seqn pid patid ssn")
_DATE = word_set("date dates dob dt datum fecha timestamp datetime birthdate")
_UNIT = word_set("unit units uom valueuom einheit unité unidad unidades")
_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[^\W\d_][^\WA-Z\d_]*|\d+")


def name_words(name: str) -> list[str]:
    """`PatientID`, `patient_id` and `Patient ID` all give ["patient", "id"]."""
    return [word.casefold() for word in _WORD.findall(name[:200])]


def name_key(name: str) -> str:
    """The same for a name in any letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """The name's words without its numbers and brackets."""
    return tuple(word for word in name_words(re.sub(r"\(.*?\)", "", name[:100])) if word.isalpha())


def names_person(name: str) -> bool:
    return not _PERSON.isdisjoint(words_of(name))


def names_coding(name: str) -> bool | None:
    """True of "theme", False of a fact such as "service" or "age group", and None if unclear."""
    words = words_of(name)
    return False if _FACT.intersection(words) else True if _CODING.intersection(words) else None


def names_date(name: str) -> bool:
    return not _DATE.isdisjoint(words_of(name))


def names_birth(name: str) -> bool:
    return (
        re.search(r"birth|\bdob\b|born|geburt|naissance|nacimiento", " ".join(words_of(name)))
        is not None
    )


def names_units(name: str, measured: str) -> bool:
    """True of "Units" and "Glucose unit" for "Glucose", but not of "Weight unit"."""
    *rest, last = words_of(name) or ("",)
    return last in _UNIT and {*rest} <= {*words_of(measured), "result"}


def is_known_name(name: str) -> bool:
    """Whether the text is made only of words that column names are made of."""
    words = words_of(name)
    return 0 < len(words) <= 4 and all(word in _KNOWN for word in words)


def names_key(name: str) -> bool:
    words = words_of(name)
    if words == ("no",) and name[-1].isdigit():  # Nitrogen dioxide.
        return False
    if len(words) < 2:
        return name == "#" or bool(words and words[0] in _KEY | _LONE_KEY | {"unnamed"})
    if words[0] in _NUMBERED and words[-1] in _NUMBER:
        return True
    ends_with_key = words[-1] in _KEY and words[-2] != "of"  # Lines of code.
    return ends_with_key or words[0] == "id" or words == ("icd", "cm")


def text_rank(name: str) -> int:
    """How surely the name announces the text to cluster: 0 is surest."""
    rank = _rank(name, _TEXT_RANKS)
    return UNRANKED if rank is None else rank


def group_rank(name: str) -> int | None:
    """How surely the name announces known groups. "Blood group" is a measurement, not one."""
    words = [word for word in words_of(name) if word not in _GROUP_QUALIFIERS]
    if name[-1:].isdigit() and not name.casefold().startswith("group"):
        return None
    if words == ["class", "label"]:
        return 1
    return _rank(words[0], _GROUP_RANKS) if len(words) == 1 else None


def _rank(name: str, ranks: tuple[frozenset[str], ...]) -> int | None:
    words = words_of(name)
    return next((rank for rank, known in enumerate(ranks) if known.intersection(words)), None)
