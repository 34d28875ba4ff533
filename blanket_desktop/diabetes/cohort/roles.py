"""Which variables are the outcome, the patient's ID and the predictors."""

import re
from dataclasses import replace

from ...arrays import Ints
from ...data.guess import as_category
from ...data.roles import BY_CHOICE, Choices, check_input, unusable
from ...data.table import Table
from ...errors import BlanketError
from ...spelling.names import names_key, names_person, word_set, words_of
from .diagnostic import predicts_diabetes
from .giveaways import giveaway
from .later_events import LATER_EVENT, is_later_event
from .outcome import Outcome, guess_outcome, guess_positive, level_meant, read_outcome
from .study import BMI, Study, StudyRoles

_SCORE = re.compile(
    r"score|risk|prob|predict|points|existing|model|findrisc|qdiab|\b(ada|idrs|lace)\b"
)
_PERSONAL_NAMES = word_set("name first last full surname patient")
_ROW_WORDS = word_set("id identifier record key case chart ref study medical no nr number")


def find_roles(table: Table, choices: Choices) -> StudyRoles:
    """What the user has said, with the rest recognised. An open outcome or positive is None."""
    study = Study.of(choices).resolved(table)
    outcome = study.outcome or guess_outcome(table)
    positive = None
    if outcome and study.cutoff is None:
        answers = as_category(table, outcome)
        is_said = study.positive is not None
        positive = (
            level_meant(answers, study.positive or "")
            if is_said
            else guess_positive(answers.levels)
        )
    key = find_key(table, replace(study, outcome=outcome))
    wanted, other_uses = {*study.added, *(study.inputs or ())}, _other_uses(table, study)
    inputs, left_out = [], {}
    for name, variable in table.variables.items():
        if name in (outcome, key) or variable.parts:
            continue
        is_refused = name in study.ignored or study.inputs is not None
        if name in wanted and name not in study.ignored:
            check_input(table, name)
        elif reason := BY_CHOICE * is_refused or other_uses.get(name) or unusable(table, variable):
            left_out[name] = reason
            continue
        inputs.append(name)
    roles = StudyRoles(key, None, None, outcome, positive, tuple(inputs), left_out, study)
    try:
        event, codes = study_outcome(table, roles)
    except BlanketError:  # The outcome is still to be settled.
        return roles
    found = {name: why for name in inputs if (why := giveaway(table, table[name], event, codes))}
    later = {name: LATER_EVENT for name in inputs if is_later_event(table[name])}
    barred = {name: why for name, why in (later | found).items() if name not in wanted}
    kept = tuple(name for name in inputs if name not in barred)
    return replace(roles, inputs=kept, left_out=left_out | barred, giveaways=found)


def study_outcome(table: Table, roles: StudyRoles) -> tuple[Outcome, Ints]:
    """A test that is left out still shows that a bare "Outcome" is diabetes."""
    outcome, codes = read_outcome(table, roles)
    is_diabetes = predicts_diabetes(outcome, [table[n] for n in (*roles.inputs, *roles.giveaways)])
    return replace(outcome, is_diabetes=is_diabetes, label=table[outcome.column].label), codes


def find_key(table: Table, study: Study) -> str | None:
    if study.key is not None:
        return study.key or None
    taken = {study.outcome, study.site, *study.added, *study.ignored, *(study.inputs or ())}
    fitting = [name for name in table.variables if name not in taken and _is_an_id(table, name)]
    return max(fitting, key=lambda name: _merit(table, name), default=None)


def _other_uses(table: Table, study: Study) -> dict[str, str]:
    uses = {
        name: "an existing score to compare with"
        for name in study.against
        if name in table.variables and _SCORE.search(" ".join(words_of(table[name].label)))
    }
    if study.bmi_from:
        uses |= dict.fromkeys(study.bmi_from, "used for BMI")
        uses[table.find(BMI) or ""] = "BMI is computed"
    return uses | {study.site or "": "the site, which a new site could not give"}


def _is_an_id(table: Table, name: str) -> bool:
    """Of a patient, and not of the postcode or the clinic that many of them share."""
    words = set(words_of(name))
    is_name = table[name].kind == "text" and bool(words) and words <= _PERSONAL_NAMES
    if table[name].kind != "key" and not is_name:
        return False
    if not is_name and (names_person(name) or words <= _ROW_WORDS):
        return True
    filled = [text for text in table.texts(name).tolist() if text]
    # A name, or a code such as P-17, repeats with each visit.
    is_personal = is_name or not (names_key(name) or all(map(str.isdecimal, filled)))
    return len(set(filled)) > (0.2 if is_personal else 0.8) * len(filled)


def _merit(table: Table, name: str) -> tuple[bool, bool, bool]:
    words = set(words_of(name))
    return table[name].kind == "key", names_person(name), words <= _ROW_WORDS and "id" in words
