"""What each column of a patient table is for: recognised where that is plain, else asked."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from ..inputs.profile import Holds, holds, is_identifier
from ..inputs.table import Table
from ..inputs.vocabulary import word_set
from ..numerics.rows import sample_rows
from . import pima
from .spelling import NO, YES, Answers, answer_key, name_key, name_words, read_answers

MOST_CATEGORIES = 40
_GLANCE_ROWS = 5_000


DIABETES_WORDS = word_set("diabetes diabetic dm")
_OUTCOME_WORDS = DIABETES_WORDS | word_set("outcome class target label diagnosis result y")
_OUTCOME_TRIMMINGS = word_set(
    "has is type t 2 ii status binary mellitus onset incident diagnosed final variable test flag "
    "gestational developed 0 1 yes n"
)
_NEVER_THE_OUTCOME = word_set("sex gender male female smoker smoking smokes history family")
_POSITIVE = {YES, "tested positive", "diabetic", "diabetes", "t2dm", "t2d", "dm", "case", "sick"}
_NEGATIVE = {NO, "-1", "tested negative", "healthy", "normal", "control", "none"}
_NEGATED = re.compile(r"(?:non?|not)[ -]?(.+)")
_PERSON_WORDS = word_set("patient pt pat subject participant person mrn nhs seqn pid patid ssn")
_ID_WORDS = _PERSON_WORDS | word_set(
    "id identifier patientid subjectid no nr nbr num number code record medical hospital study "
    "case chart name first last full surname unnamed 0 index row serial s sl key ref reference"
)
# Alone, these more often name the site that many patients share than one patient.
_PLACE_WORDS = word_set("hospital study")
_CODE = re.compile(r"[A-Za-z]{1,6}[-_ /]?\d[\w-]*")
# In a living patient none of these is zero, so a zero stands for a test that was not done.
_NEVER_ZERO = word_set(
    "glucose sugar fpg fbg fbs ogtt hba hb bmi pressure bp sbp dbp systolic diastolic cholesterol "
    "chol hdl ldl triglycerides creatinine weight height waist hip skinfold pulse"
)
_MAY_BE_ZERO = word_set(
    "change loss gain difference delta dose years days times count score intake high z "
    "urine urinary drinks servings training medications"
)


class Use(StrEnum):
    NUMBER = "number"
    NONZERO = "nonzero"
    CATEGORY = "category"
    PATIENT_ID = "patient_id"
    LEFT_OUT = "left_out"


USE_LABELS = {
    Use.NUMBER: "Number",
    Use.NONZERO: "Number; 0 is blank",
    Use.CATEGORY: "Category",
    Use.PATIENT_ID: "Patient ID",
    Use.LEFT_OUT: "Left out",
}


@dataclass(frozen=True)
class Roles:
    """`uses` covers every column; the outcome's entry has no effect. None means "ask the user"."""

    outcome: str | None
    positive: str | None
    uses: Mapping[str, Use]
    reasons: Mapping[str, str] = field(default_factory=dict)

    def columns(self, *uses: Use) -> list[str]:
        return [name for name, use in self.uses.items() if use in uses and name != self.outcome]

    @property
    def id_column(self) -> str | None:
        return next(iter(self.columns(Use.PATIENT_ID)), None)

    def with_use(self, column: str, use: Use) -> "Roles":
        roles = self.with_id(None) if use is Use.PATIENT_ID else self
        return replace(roles, uses={**roles.uses, column: use})

    def with_id(self, column: str | None) -> "Roles":
        """The ID that it replaces is left out: it does not become a predictor."""
        if column is not None:
            return self.with_use(column, Use.PATIENT_ID)
        return self.with_use(self.id_column, Use.LEFT_OUT) if self.id_column else self


def glance_at(table: Table) -> Table:
    """Enough rows, from all over the table, to tell what each column holds."""
    if len(table) <= _GLANCE_ROWS:
        return table
    return table.take(sample_rows(np.arange(len(table)), _GLANCE_ROWS, 0))


def choose_roles(
    table: Table,
    *,
    outcome_column: str | None = None,
    positive: str | None = None,
    id_column: str | None = None,
    ignore: Iterable[str] = (),
    categories: Iterable[str] = (),
    numbers: Iterable[str] = (),
    zero_is_blank: Iterable[str] = (),
) -> Roles:
    """What the user has said, with the rest recognised. `id_column=""` means that there is none."""
    glance = glance_at(table)
    guessed = {column: _guess_use(glance, column) for column in table.columns}
    uses = {column: use for column, (use, _) in guessed.items()}
    reasons = {column: reason for column, (_, reason) in guessed.items() if reason}
    identifiers = [column for column, use in uses.items() if use is Use.PATIENT_ID]
    uses.update(dict.fromkeys(identifiers, Use.LEFT_OUT))
    if id_column is None and identifiers:
        id_column = max(identifiers, key=_names_a_patient)
    for use, names in {
        Use.PATIENT_ID: [id_column] if id_column else [],
        Use.CATEGORY: categories,
        Use.NUMBER: numbers,
        Use.NONZERO: zero_is_blank,
        Use.LEFT_OUT: ignore,
    }.items():
        uses.update({table.require(name): use for name in names})
    outcome = table.require(outcome_column) if outcome_column else _guess_outcome(glance)
    if outcome and positive is None:
        positive = guess_positive(read_answers(table, outcome))
    return Roles(outcome, positive, uses, reasons)


def two_valued(table: Table) -> list[str]:
    return [name for name in table.columns if len(read_answers(table, name).keys) == 2]


def names_an_outcome(column: str) -> bool:
    words = set(name_words(column))
    return bool(words & _OUTCOME_WORDS) and words <= _OUTCOME_WORDS | _OUTCOME_TRIMMINGS


def polarity(answer: str) -> bool | None:
    """Whether an outcome's value says "has the condition", or None if it does not say."""
    key = answer_key(answer)
    negated = _NEGATED.fullmatch(key)
    if key in _NEGATIVE or (negated and negated[1] in _POSITIVE):
        return False
    return True if key in _POSITIVE else None


def guess_positive(answers: Answers) -> str | None:
    # Studies that code 1 and 2 do so in both directions.
    if len(answers.keys) != 2 or "2" in answers.keys:
        return None
    first, second = ({True: 1, None: 0, False: -1}[polarity(key)] for key in answers.keys)
    return None if first == second else answers.spellings[second > first]


def _guess_outcome(table: Table) -> str | None:
    named = [column for column in table.columns if names_an_outcome(column)]
    if len(named) == 1:
        return named[0]
    fitting = two_valued(table.select(named) if named else table)
    if len(fitting) == 1 and not _NEVER_THE_OUTCOME & set(name_words(fitting[0])):
        return fitting[0]
    return None


def _names_a_patient(column: str) -> tuple[bool, bool, bool]:
    words = set(name_words(column))
    return words <= _ID_WORDS and "name" not in words, bool(words & _PERSON_WORDS), "id" in words


def _guess_use(table: Table, column: str) -> tuple[Use, str]:
    answers = read_answers(table, column)
    filled, distinct = int(answers.counts.sum()), len(answers.keys)
    if set(answers.keys) <= {YES, NO}:
        return Use.CATEGORY, ""
    if distinct > 2 and _identifies(table, column, answers):
        return Use.PATIENT_ID, "it identifies patients or rows"
    if {"id", "zip", "postcode", "phone", "date", "dob"} & set(name_words(column)):
        return Use.LEFT_OUT, "it is an identifier or a date"
    if table.is_numeric(column):
        return Use.NONZERO if _cannot_be_zero(column, distinct) else Use.NUMBER, ""
    if holds(table, column) is Holds.DATES:
        return Use.LEFT_OUT, "it holds dates"
    if distinct <= min(MOST_CATEGORIES, max(2, filled // 4)):
        return Use.CATEGORY, ""
    return Use.LEFT_OUT, "it holds text with too many different values"


def _identifies(table: Table, column: str, answers: Answers) -> bool:
    words, unique = set(name_words(column)), len(answers.keys) / answers.counts.sum()
    if words and words <= _PLACE_WORDS:
        return bool(unique > 0.5)
    if words and words <= _ID_WORDS:
        return bool(unique > 0.05 or words & {"id", *_PERSON_WORDS})
    if "id" in words and words & _PERSON_WORDS:
        return True
    if words & {"no", "nr", "nbr", "number"} and "of" not in words and unique > 0.8:
        return True
    if not table.is_numeric(column):
        return unique > 0.2 and all(map(_CODE.fullmatch, answers.spellings))
    is_long = all(key.isdecimal() and len(key) > 6 for key in answers.keys)
    return unique > 0.9 and (is_long or is_identifier(table, column))


def _cannot_be_zero(column: str, distinct: int) -> bool:
    if distinct < 8:
        return False
    if known := pima.namesake(column):
        return not known.can_be_zero
    words = {*name_words(column), name_key(column)}
    is_blood_insulin = "insulin" in words and bool(words & {"serum", "fasting", "plasma"})
    return (bool(words & _NEVER_ZERO) or is_blood_insulin) and not words & _MAY_BE_ZERO
