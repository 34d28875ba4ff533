"""The choices that define a study, beyond those of the Columns view. No Qt."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from blanket_desktop.data.roles import unusable
from blanket_desktop.diabetes.cohort.study import BMI, Study
from blanket_desktop.diabetes.cohort.subgroups import usual_subgroups

from ...columns.offers import Offer, offer_for, positives_of, studying
from ...inputs.reading import Reading, Request

# An offer of ticks has a tuple as its `current`, and its `answer` takes the name that was clicked.


def positive_ticks(reading: Reading) -> Offer | None:
    if (offer := offer_for(reading, "positive")) is None:
        return None
    levels, current = reading.candidates["positive"], positives_of(reading)

    def answer(request: Request, level: str) -> Request:
        chosen = _toggled(current, level) if len(levels) > 2 else (level,)
        return offer.answer(request, tuple(each for each in levels if each in chosen) or (level,))

    help = "Tick each value that means a patient has the condition. The others are negative."
    return Offer("Positive values", help, {each: each for each in levels}, current, answer)


def subgroup_ticks(reading: Reading) -> Offer:
    def chosen(request: Request) -> tuple[str, ...]:
        said = Study.of(request.choices).subgroups
        return usual if said is None else said

    def answer(request: Request, name: str) -> Request:
        names = _toggled(chosen(request), name)
        return studying(request, subgroups=None if set(names) == set(usual) else names)

    usual = tuple(usual_subgroups(reading.table)) if reading.table else ()
    help = "The model is also checked in each of these groups. A number is cut into thirds."
    return _ticks(reading, "Subgroups", help, _usable(reading), chosen(reading.request), answer)


def smaller_ticks(reading: Reading) -> Offer:
    def answer(request: Request, name: str) -> Request:
        study = Study.of(request.choices)
        # Or a predictor that is named like a score would be taken for one.
        added = tuple(dict.fromkeys((*study.added, name)))
        return studying(request, against=_toggled(study.against, name), added=added)

    names = [*reading.roles.inputs, *[BMI] * bool(Study.of(reading.request.choices).bmi_from)]
    current = [name for name in Study.of(reading.request.choices).against if name in names]
    help = "A model of these predictors alone is tested in the same folds."
    return _ticks(reading, "A smaller model of", help, names, current, answer)


def score_ticks(reading: Reading) -> Offer:
    table, predictors = reading.table, smaller_ticks(reading).current if not reading.follows else ()

    def answer(request: Request, name: str) -> Request:
        study = Study.of(request.choices)
        if name in study.against and name not in predictors:
            ignored = tuple(each for each in study.ignored if each != name)
            return studying(request, against=_toggled(study.against, name), ignored=ignored)
        request = replace(request, choices=study.with_role(name, "unused"))
        return studying(request, against=tuple(dict.fromkeys((*study.against, name))))

    names = [n for n in _usable(reading) if table and (table[n].is_numeric or table[n].ordered)]
    current = [n for n in Study.of(reading.request.choices).against if n not in predictors]
    help = "A column with the points or risks of a score that is in use. It is no predictor."
    return _ticks(reading, "An existing score", help, names, current, answer)


def site_offer(reading: Reading) -> Offer:
    def answer(request: Request, name: str) -> Request:
        added = tuple(each for each in request.choices.added if each != name)
        return studying(request, site=name or None, added=added)

    roles, current = reading.roles, Study.of(reading.request.choices).site or ""
    variables = reading.table.variables if reading.table else {}
    names = [
        n for n, it in variables.items() if n not in (roles.outcome, roles.key) and not it.parts
    ]
    help = "Each site is left out in turn, and gets its risks from a model of the others."
    values = labels_of(reading, ["", *names, current]) | {"": "None"}
    return Offer("Site", help, values, current, answer)


def with_predictor(reading: Reading, request: Request, name: str, wanted: bool) -> Request:
    """Taking a choice back leaves the column to the rules, which may know it as a giveaway."""
    study = Study.of(request.choices)
    if wanted and name in study.ignored and study.inputs is None:
        study = replace(study, ignored=_toggled(study.ignored, name))
    elif not wanted and name in getattr(reading.roles, "giveaways", ()) and study.inputs is None:
        study = replace(study, added=tuple(each for each in study.added if each != name))
    else:
        study = study.with_role(name, "input" if wanted else "unused")
    against = tuple(each for each in study.against if each != name)
    return replace(request, choices=replace(study, against=against))


def possible_predictors(reading: Reading) -> list[str]:
    table, inputs = reading.table, reading.roles.inputs
    return [n for n in _usable(reading) if n in inputs or (table and not unusable(table, table[n]))]


def labels_of(reading: Reading, names: Sequence[str]) -> dict[str, str]:
    """What the results call each column. Those that share a label also get their names."""
    variables = reading.table.variables if reading.table else {}
    labels = {name: variables[name].label if name in variables else name for name in names}
    uses = Counter(labels.values())
    return {name: text if uses[text] == 1 else f"{name}: {text}" for name, text in labels.items()}


def _usable(reading: Reading) -> list[str]:
    variables = reading.table.variables if reading.table else {}
    taken = reading.roles.outcome, reading.roles.key
    return [name for name, each in variables.items() if each.is_measurable and name not in taken]


def _ticks(
    reading: Reading,
    title: str,
    help: str,
    names: Sequence[str],
    current: Sequence[str],
    answer: Callable[[Request, str], Request],
) -> Offer:
    return Offer(title, help, labels_of(reading, [*names, *current]), tuple(current), answer)


def _toggled(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(each for each in names if each != name) if name in names else (*names, name)
