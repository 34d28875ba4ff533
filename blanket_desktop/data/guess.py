"""The one guesser: a column's variable, from its file, its cells and what the user has said."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..messages import Notice, counted, listed, quoted
from ..spelling.answers import answer_key
from ..spelling.dates import is_date, proven_orders
from ..spelling.names import name_words, names_units
from ..spelling.non_answers import lacks_number, may_be_undetected
from ..spelling.numbers import plain_number
from ..spelling.units import split_unit
from .guidance import ColumnChoice
from .kinds import Evidence
from .levels import as_chosen, non_answers, with_levels
from .missing_codes import cannot_be_zero, missing_codes
from .table import Table, blank_numbers
from .ticks import options_in
from .variable import PAIR_PARTS, TICK_LEVELS, Variable

_NO_CHOICE = ColumnChoice()


class Guess:
    """`variables` is the column's own and then any derived from it."""

    def __init__(self, table: Table, column: str, choice: ColumnChoice | None = None) -> None:
        self._table, guidance = table, table.guidance
        choice = choice or guidance.columns.get(column, _NO_CHOICE)
        declared = table.grid.content[column].declared
        own = filter(guidance.may_blank, declared.missing)
        missing = (*(own if choice.missing is None else choice.missing), *guidance.missing)
        self._evidence = Evidence(table, column, missing)
        self.notices: list[Notice] = []
        variable = Variable(
            column,
            choice.kind or self._evidence.kind(),
            declared.label,
            missing=tuple(dict.fromkeys(missing)),
            purpose=declared.purpose,
        )
        variable = self._completed(variable, choice)
        self.variables = [variable, *self._derived(variable)]

    def _completed(self, variable: Variable, choice: ColumnChoice) -> Variable:
        evidence = self._evidence
        if variable.kind == "number" and evidence.has_pairs and not variable.source:
            variable = replace(variable, parts=PAIR_PARTS)
        elif variable.kind == "number":
            variable = self._number(variable, choice)
        elif variable.kind == "ticks" and not variable.source:
            parts = options_in(evidence.counts, is_sure=True) if evidence.distinct > 1 else ()
            variable = replace(variable, parts=parts, levels=() if parts else TICK_LEVELS)
        elif variable.kind == "date":
            self._note_dates(variable)
        if variable.kind == "category":
            variable = self._category(variable, choice)
        unit = variable.unit if choice.unit is None else choice.unit
        return replace(variable, label=choice.label or variable.label, unit=unit)

    def _number(self, variable: Variable, choice: ColumnChoice) -> Variable:
        found, declared = self._table.numbers_in(variable), self._evidence.declared
        values = found.values
        if choice.missing is None:
            codes = missing_codes(variable.name, values)
            counts = {plain_number(code): int((values == code).sum()) for code in codes}
            counts |= {text: count for text, count in found.others.items() if lacks_number(text)}
            variable = self._blanking(variable, counts)
        if variable.missing:
            values = values[~np.isin(values, blank_numbers(variable))]
        is_plain = not (found.units or found.others.keys() - {*variable.missing} or variable.source)
        if choice.kind is None and is_plain and _is_two_answers(values):
            return replace(variable, kind="category")
        if found.bounded:
            self._note(
                variable,
                f"has {counted(found.bounded.total(), 'cell')} with a limit in place of a value. "
                "One like >400 or 90+ counts as its limit, and one like <5 as its limit ÷ √2.",
            )
        is_blank = choice.zero_is_blank
        if is_blank is None:
            is_blank = self._table.guidance.may_blank("0") and cannot_be_zero(variable.name, values)
        if (after := self._table.following.get(variable.name)) and names_units(
            after, variable.name
        ):
            variable = replace(variable, units_in=after)
        named = split_unit(variable.name)[1] or split_unit(variable.label)[1]
        unit = next(
            iter(found.units or self._table.units_beside(variable)),
            declared.unit or named or variable.unit,
        )
        return replace(variable, unit=unit, zero_is_blank=is_blank)

    def _category(self, variable: Variable, choice: ColumnChoice) -> Variable:
        counts, declared = self._evidence.counts, self._evidence.declared
        if choice.missing is None:
            found = {text: counts[text] for text in non_answers(counts, declared)}
            variable = self._blanking(variable, found)
        return as_chosen(with_levels(variable, counts, declared), choice)

    def _derived(self, source: Variable) -> Iterator[Variable]:
        is_pair = source.kind == "number"
        endings = [f": {part}" for part in source.parts]
        if is_pair and endings:
            is_pressure = {"bp", "pressure", "rr", "nibp"} & set(name_words(source.label))
            endings = [" systolic", " diastolic"] if is_pressure else [" before /", " after /"]
        if endings:
            what = "two numbers in a cell" if is_pair else "several ticks in a cell"
            self._note(source, f"has {what}, and is read as {len(endings)} columns.")
        for part, ending in zip(source.parts, endings, strict=True):
            name = source.name + ending
            if name not in self._table.grid.content:
                derived = replace(
                    source,
                    name=name,
                    label=split_unit(source.label)[0] + ending,
                    unit=source.unit
                    or split_unit(source.name)[1]
                    or "mmHg" * (ending[-3:] == "lic"),
                    levels=() if is_pair else TICK_LEVELS,
                    parts=(),
                    source=source.name,
                    part=part,
                )
                choice = self._table.guidance.columns.get(name, _NO_CHOICE)
                yield self._completed(derived, replace(choice, kind=None))

    def _blanking(self, variable: Variable, counts: Mapping[str, int]) -> Variable:
        known = set(map(answer_key, variable.missing))
        allowed = filter(self._table.guidance.may_blank, counts)
        codes = [code for code in allowed if answer_key(code) not in known]
        if codes:
            cells = counted(sum(counts[code] for code in codes), "cell")
            text = f"has {cells} of {listed(codes)}, read as blank."
            if variable.kind == "number" and any(map(may_be_undetected, codes)):
                text += " If ND means not detected, write the limit in its place, as in <0.5."
            self._note(variable, text, "not_missing")
        return replace(variable, missing=(*variable.missing, *codes))

    def _note_dates(self, variable: Variable) -> None:
        evidence = self._evidence
        if not any(map(is_date, evidence.filled)):
            self._note(variable, "holds numbers that are read as dates.", "numbers")
        elif None in proven_orders(evidence.filled):
            orders = self._table.date_orders(evidence.counts)
            if not orders:
                self._note(
                    variable,
                    "has dates in which the day or the month may come first. Until you say "
                    "which, they stay as typed.",
                    "date_order",
                )
            elif len(orders) > 1:
                self._note(
                    variable,
                    "has dates with the day first and others with the month first. One that "
                    "could be either is read like the rows around it.",
                    "date_order",
                )

    def _note(self, variable: Variable, text: str, option: str = "") -> None:
        sentence = f"{quoted(variable.name)} {text}"
        self.notices.append(Notice(sentence, option, variable.name, private=False))


def as_category(table: Table, name: str) -> Variable:
    """The column's answers, whatever its kind: for groups, outcomes and patients' IDs."""
    variable = table[name]
    if variable.kind == "category" or variable.source:
        return variable
    choice = ColumnChoice("category", variable.label, missing=variable.missing)
    return Guess(table, name, choice).variables[0]


def _is_two_answers(values: Floats) -> bool:
    """0 and 1, or 1 and 2, stand for two answers and not for amounts."""
    values = values[~np.isnan(values)]
    if len(values) < 10 or not 0 <= values.min() <= 1 or values.max() != values.min() + 1:
        return False
    return bool(np.isin(values, (0, 1, 2)).all())
