"""Which variables are the outcome, the patient's ID and the predictors."""

from ...data.guess import as_category
from ...data.roles import BY_CHOICE, Choices, Roles, check_input, unusable
from ...data.table import Table
from ...spelling.names import names_key, names_person, word_set, words_of
from .outcome import guess_outcome, guess_positive, level_meant

_PERSONAL_NAMES = word_set("name first last full surname patient")
_ROW_WORDS = word_set("id identifier record key case chart ref study medical no nr number")


def find_roles(table: Table, choices: Choices) -> Roles:
    """What the user has said, with the rest recognised. An open outcome or positive is None."""
    choices = choices.resolved(table)
    outcome = choices.outcome or guess_outcome(table)
    positive = None
    if outcome:
        answers = as_category(table, outcome)
        is_said = choices.positive is not None
        positive = (
            level_meant(answers, choices.positive or "")
            if is_said
            else guess_positive(answers.levels)
        )
    taken = {outcome, *choices.added, *choices.ignored}
    key = choices.key
    if key is None:
        fitting = [name for name in table.variables if name not in taken and _is_an_id(table, name)]
        key = max(fitting, key=lambda name: _merit(table, name), default=None)
    inputs, left_out = [], {}
    for name, variable in table.variables.items():
        if name in (outcome, key) or variable.parts:
            continue
        if name in choices.added:
            check_input(table, name)
        elif reason := BY_CHOICE * (name in choices.ignored) or unusable(table, variable):
            left_out[name] = reason
            continue
        inputs.append(name)
    return Roles(key or None, None, None, outcome, positive, tuple(inputs), left_out)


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
