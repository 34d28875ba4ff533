"""Finding people's names in texts, so that no title is made of one.

Three kinds of word need different evidence. A listed name that is no ordinary word ("Priya") needs
none. One that is also a word ("Grace", "Brown") needs its context, each time. A word that no list
knows may be a name or a drug, so its contexts in the whole file decide.
"""

import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats
from ..spelling.names import word_set
from .scripts import words
from .tokens import Tokens, word_list

_HONORIFICS = word_set("dr drs mr mrs mx prof professor sra dra dott herr frau mme")
# These are often followed by other words too: "MS symptoms", "nurse came".
_ROLES = word_set(
    """ms miss sir nurse doctor doc sister matron midwife consultant surgeon gp physio dentist hca
    physiotherapist therapist paramedic paramedics receptionist pharmacist counsellor psychiatrist
    psychologist cpn carer worker driver practitioner student manager coordinator colleague friend
    husband wife son daughter brother partner named dear sr doutor doutora доктор врач"""
)
_THANKS = word_set("thank thanks thankyou grateful praise")
_CONTACT = word_set("spoke speak spoken talked talk seen saw met ask asked greeted")
_LINKS = word_set("to you by with for")
_IS = word_set("was is were are has been")
_VERY = word_set("very so really extremely always such a an the absolutely most incredibly")
_MANNERS = word_set(
    """kind lovely rude caring friendly polite helpful attentive professional compassionate gentle
    supportive understanding reassuring dismissive knowledgeable patient thorough empathetic
    amazing wonderful brilliant fantastic star angel unhelpful respectful cheerful"""
)
_DEEDS = word_set(
    "said says told listened listens explained explains spoke answered phoned rang reassured "
    "greeted ignored shouted smiled apologised apologized who"
)
_ACTS = word_set("took gave came made went did helped looked called visited arrived")
_BEFORE_ILLS = word_set("have has had having with from for diagnosed")
_BEFORE_THINGS = word_set("the a an my your our this on in of take takes taking took prescribed mg")
_AFTER_EPONYMS = word_set(
    """disease diseases syndrome syndromes palsy lymphoma sarcoma tumor tumour esophagus oesophagus
    cyst virus fever ataxia chorea thyroiditis encephalitis angina diverticulum contracture neuroma
    dystrophy phenomenon anomaly pupil reflex sign score scale catheter tendon gland procedure"""
)
_NARRATIVE = word_set("i my me was were we she he thank thanks")
_PERSON_HEADERS = (_ROLES - {"ms", "miss"}) | word_set(
    "surname forename first last full dr clinician physician provider patient author staff by"
)
_PARTS = re.compile(r"'s\b|[.-]")
# Abbreviations, such as "mvc" and "mva", and the endings of drugs and diseases.
_NO_NAME = re.compile(
    r"^.{1,2}$|^[b-df-hj-np-tv-xz]+.$|\d|(?:mab|nib|olol|pril|sartan|statin|azole|cillin|mycin|oxacin"
    r"|azepam|oxetine|opram|apine|aline|sone|olone|gabalin|pentin|formin|glutide|flozin|itis|osis"
    r"|ectomy|scopy|plasty|ology|ologist)s?$"
)
_LONGEST_NAME = 3
_RECURRING = 2
_FEW_MENTIONS = 12
_TELLING_SHARE = 0.25


def name_tokens(tokens: Tokens) -> Bools:
    """Per token, whether it is part of a person's name."""
    if not len(tokens.word_of):
        return np.zeros(0, dtype=bool)
    row = _Row(tokens)
    ordinary, given, family, listed = _kinds(tokens)
    capital = tokens.capitalised()[row.kept]
    readable = ~tokens.is_break & np.array([word[0].isalpha() for word in tokens.words])
    capitals, within = row.shares(capital), row.shares(row.at(-1, readable))
    mostly_capital = (capitals > 0) & (2 * capitals >= within)
    is_english = 3 * tokens.counts[readable & ordinary].sum() >= 2 * tokens.counts[readable].sum()
    unknown = readable & ~ordinary & ~tokens.is_acronym
    unknown[unknown] = [not _NO_NAME.search(tokens.words[at]) for at in np.flatnonzero(unknown)]
    if not is_english:  # The lists cannot tell another language's words from names.
        listed &= (capitals > 0) | (within == 0)
        unknown &= mostly_capital

    titled, after_role = row.after(_HONORIFICS), row.after(_ROLES)
    after_role &= ~tokens.among({"will", "may"})[row.word_of]
    of_thing, personal = row.after(_BEFORE_THINGS), _personal(row)
    owns = np.array([word.endswith("'s") for word in tokens.words])[row.word_of]
    owns &= (given | unknown)[row.word_of]
    personal |= owns & ~row.after(_BEFORE_ILLS) | given[row.word_of] & row.after(_ACTS, -1)
    cued = titled | after_role | (personal & ~of_thing)
    is_never_thing = (row.shares(of_thing) == 0) & (tokens.counts <= _FEW_MENTIONS)
    everywhere = listed | (unknown & (row.shares(cued) >= _TELLING_SHARE))
    everywhere |= unknown & (row.shares(cued) > 0) & (mostly_capital | is_never_thing)
    # In a catalogue of terms, a capital marks a germ or a method rather than a person.
    narratives = np.unique(tokens.text_of[tokens.among(_NARRATIVE)[tokens.word_of]])
    if is_english and 10 * len(narratives) > tokens.text_of[-1]:
        everywhere |= unknown & mostly_capital & (row.shares(of_thing) < _TELLING_SHARE)

    is_given, is_family, is_unknown = (kind[row.word_of] for kind in (given, family, unknown))
    is_surname = is_family | is_unknown
    found = everywhere[row.word_of] | (cued & (is_given | is_unknown))
    found |= titled & (capital | is_family) | capital & ~of_thing & is_given
    found |= (
        is_family & cued & (capital | after_role & row.after(_DEEDS | _ACTS, -1))
        | titled & ~ordinary[row.word_of]
    )
    found |= row.after(frozenset({"ms", "sister"})) & is_family & ~_is_spoken(row)
    for _ in range(_LONGEST_NAME - 1):
        found |= row.shifted(found, -1) & (is_unknown | is_family & (capital | ~_is_spoken(row)))
        found |= row.shifted(found, 1) & (is_given & ~of_thing | is_unknown & capital)
        found |= (
            row.shifted(found, -1) & capital & (is_surname | is_given | row.shifted(titled, -1))
        )
        found |= row.at(-1, tokens.among({"and"})) & row.shifted(found, -2) & is_given
    # "Will Brown", where neither word would be enough alone.
    pair = is_given & row.shifted(is_family & (capital | personal), 1) & ~of_thing
    found |= pair | row.shifted(pair, -1)
    shares = row.shares(found)
    recurs = (given | family) & (shares * tokens.counts >= _RECURRING)
    found |= ((recurs | unknown) & (shares >= 0.5))[row.word_of]

    noun = tokens.among(_AFTER_EPONYMS)
    eponym = row.at(1, noun) & (is_family | ~is_given) & ~titled & ~after_role
    found &= ~(eponym & ~row.shifted(found & is_given, -1))
    marks = np.zeros(len(tokens.word_of), dtype=bool)
    marks[row.kept] = found & readable[row.word_of]
    return marks


def naming_people(values: Sequence[str], header: str | None = None) -> Bools:
    """Which of a column's values name a person. If half of them do, all are taken to."""
    heading = [word for word in words((header or "").lower()) if word not in ("name", "names")]
    named = holding_names(values)
    if heading and heading[-1] in _PERSON_HEADERS:
        # Under such a header, "Brown" is a name if most of the others could be too.
        titled = holding_names([f"dr {value.lower()}" for value in values])
        named |= 2 * titled.sum() > len(values)
    named |= 2 * named.sum() >= max(len(values), 3)
    return named


def holding_names(texts: Sequence[str]) -> Bools:
    tokens = Tokens(texts)
    return np.bincount(tokens.text_of[name_tokens(tokens)], minlength=len(texts)) > 0


class _Row:
    """The tokens without what parts an honorific from its name, as in "Dr. K. Rao"."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.text_of, self.word_of = tokens, tokens.text_of, tokens.word_of
        slight = np.array([len(word.replace(".", "")) < 2 for word in tokens.words])
        slight &= ~tokens.among({"i", ",", "!", "?"})
        dropped, reach = np.zeros(len(self.word_of), dtype=bool), self.after(_HONORIFICS | {"ms"})
        while (reach := reach & slight[self.word_of]).any():
            dropped |= reach
            reach = self.shifted(reach, -1)
        self.kept = np.flatnonzero(~dropped)
        self.text_of, self.word_of = self.text_of[self.kept], self.word_of[self.kept]

    def shifted(self, marks: Bools, step: int) -> Bools:
        """Per token, the mark of the one `step` further on in the same text."""
        moved = np.zeros(len(marks), dtype=bool)
        own, other = slice(None, -abs(step)), slice(abs(step), None)
        own, other = (own, other) if step > 0 else (other, own)
        moved[own] = marks[other] & (self.text_of[own] == self.text_of[other])
        return moved

    def at(self, step: int, kind: Bools) -> Bools:
        return self.shifted(kind[self.word_of], step)

    def after(self, others: frozenset[str], step: int = 1) -> Bools:
        return self.at(-step, self.tokens.among(others))

    def shares(self, marks: Bools) -> Floats:
        """Per word, the share of its tokens that are marked."""
        counts = self.tokens.counts
        return np.asarray(np.bincount(self.word_of[marks], minlength=len(counts)) / counts)


def _personal(row: _Row) -> Bools:
    """Where a token is thanked or spoken to, or speaks, or has a person's manners."""
    link, verb, very = row.after(_LINKS), row.after(_IS, -1), row.after(_VERY | _IS, -2)
    return (
        row.after(_THANKS | {"saw", "see", "met"})
        | link & row.after(_THANKS | _CONTACT, 2)
        | link & row.after(_LINKS, 2) & row.after(_THANKS, 3)
        | row.after(_DEEDS, -1)
        | verb & (row.after(_MANNERS, -2) | very & row.after(_MANNERS, -3))
    )


def _is_spoken(row: _Row) -> Bools:
    """Surnames that so often follow a name as plain words that only a capital makes them one."""
    common = word_set("good best may love long short little small read ward case day weeks strong")
    return row.tokens.among(common)[row.word_of]


def _kinds(tokens: Tokens) -> tuple[Bools, Bools, Bools, Bools]:
    """Per word: whether it is ordinary, a given name, a family name, and nothing but a name."""
    ordinary, given, family = map(word_list, ("ordinary_words", "given_names", "family_names"))
    kinds = []
    for word in tokens.words:
        if word.isalpha():
            is_ordinary, is_given, is_family = word in ordinary, word in given, word in family
            kinds.append(
                (is_ordinary, is_given, is_family, not is_ordinary and is_given | is_family)
            )
            continue
        parts = list(filter(None, _PARTS.split(word)))
        # "Didn't" is ordinary and "O'Neill" is not.
        strange = [part for part in parts if not _is_plain(part, ordinary)]
        is_name = any(part in given or part in family for part in strange)
        is_name |= len(parts) > 1 and parts[0] in _HONORIFICS
        is_given, is_family = (bool(parts) and names.issuperset(parts) for names in (given, family))
        kinds.append((not strange, is_given, is_family, is_name))
    table = np.array(kinds, dtype=bool).T
    return table[0], table[1], table[2], table[3] & ~_is_abbreviation(tokens)


def _is_plain(part: str, ordinary: frozenset[str]) -> bool:
    is_contraction = part.endswith(("n't", "'ll", "'ve", "'re", "'d", "'m"))
    return part in ordinary or is_contraction or len(part) < 3 or part[0].isdigit()


def _is_abbreviation(tokens: Tokens) -> Bools:
    return np.asarray(tokens.is_acronym & [len(word) < 4 for word in tokens.words])
