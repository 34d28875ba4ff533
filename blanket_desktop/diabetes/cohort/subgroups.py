"""The groups of patients in which a model is also checked apart: sex, age band and site."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints
from ...data.guess import as_category
from ...data.kinds import FEW_LEVELS
from ...data.table import Table
from ...data.variable import Variable
from ...errors import BlanketError
from ...messages import quoted
from ...spelling.names import words_of
from .pooling import FEWEST_PATIENTS, patients_per_level, round_step

SEX = re.compile(
    r"(patient |is )?(sex|gender|male|female|riagendr|geschlecht|sexe|sexo)( at birth)?"
)
_AGE = re.compile(
    r"(patient )?(age|ridageyr|alter|edad)( (in )?(years|yrs)| group| band| category)?"
)
_SITE = re.compile(r"(study )?(site|cent(re|er)|hospital|clinic|practice)( id| name| code)?")


@dataclass(frozen=True, eq=False)
class Grouping:
    """`codes` is each row's place among the `levels`; -1 for a blank or a rare value."""

    name: str
    levels: tuple[str, ...]
    codes: Ints

    def take(self, rows: Ints) -> "Grouping":
        return replace(self, codes=self.codes[rows])


def is_named(variable: Variable, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(" ".join(words_of(n))) for n in (variable.name, variable.label))


def usual_subgroups(table: Table) -> list[str]:
    return [
        name
        for pattern in (SEX, _AGE, _SITE)
        for name, variable in table.variables.items()
        if is_named(variable, pattern)
    ]


def groupings(
    table: Table, names: Sequence[str] | None, rows: Ints, groups: Ints
) -> tuple[Grouping, ...]:
    """For these `rows` of the table. With no `names`, the usual ones that can be read."""
    if names is not None:
        return tuple(grouping(table, name, rows, groups) for name in names)
    found = []
    for name in usual_subgroups(table):
        try:
            found.append(grouping(table, name, rows, groups))
        except BlanketError:
            continue
    return tuple(each for each in found if len(each.levels) > 1)


def grouping(
    table: Table, name: str, rows: Ints, groups: Ints, are_codes: bool = False
) -> Grouping:
    variable = table[name]
    if variable.kind == "number" and not (are_codes or is_named(variable, _SITE)):
        values = table.values(variable)[rows]
        if len(np.unique(values[~np.isnan(values)])) > 6:
            return _shared(*_bands(variable, values), groups)
    variable = as_category(table, name)
    found = _shared(variable, table.values(variable)[rows], groups)
    if len(found.levels) > 5 * FEW_LEVELS:
        raise BlanketError(f"{quoted(name)} has too many values to group by.", column=name)
    return found


def _bands(variable: Variable, values: Floats) -> tuple[Variable, Floats]:
    """Thirds, cut at round numbers."""
    low, *thirds, high = np.nanquantile(values, [0.05, 1 / 3, 2 / 3, 0.95])
    step = round_step((high - low) / 7 or 1)
    cuts = np.unique(np.round(np.array(thirds) / step) * step)
    between = (f"{start:g} to under {end:g}" for start, end in pairwise(cuts))
    levels = f"under {cuts[0]:g}", *between, f"{cuts[-1]:g} or more"
    codes = np.where(np.isnan(values), np.nan, np.searchsorted(cuts - 1e-9 * step, values))
    return replace(variable, levels=levels), codes


def _shared(variable: Variable, codes: Floats, groups: Ints) -> Grouping:
    common = np.flatnonzero(patients_per_level(variable, codes, groups) >= FEWEST_PATIENTS)
    places = np.full(len(variable.levels) + 1, -1)
    places[common] = np.arange(len(common))
    levels = tuple(variable.levels[place] for place in common)
    return Grouping(variable.label, levels, places[np.nan_to_num(codes, nan=-1).astype(np.intp)])
