"""What a job uses each variable for. Each job has its own rules; these are their terms."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from ..errors import BlanketError
from ..messages import Notice, listed, quoted
from .kinds import FEW_LEVELS
from .table import Table, blank_numbers
from .variable import Variable

Role = Literal["input", "key", "text", "group", "outcome", "unused"]
Content = Literal["texts", "measurements", "vectors"]
_SINGLE_ROLES: tuple[Role, ...] = ("outcome", "text", "key", "group")
BY_CHOICE = "as you chose"
_WHY_NOT = {"key": "IDs or codes", "date": "dates", "text": "free text"}


@dataclass(frozen=True)
class Roles:
    """`inputs` are the measurements, dimensions or predictors.

    `left_out` says, for each variable without a role, why not: it completes "left out (...)".
    """

    key: str | None = None
    text: str | None = None
    group: str | None = None
    outcome: str | None = None
    positive: str | None = None
    inputs: tuple[str, ...] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)

    @property
    def named(self) -> list[str]:
        singles = (getattr(self, role) for role in _SINGLE_ROLES)
        return [*filter(None, singles), *self.inputs]

    def of(self, variable: Variable) -> Role:
        """A column with parts is an input if one of them is."""
        name = variable.name
        if name in self._inputs or (
            variable.parts and any(n.startswith(name) for n in self.inputs)
        ):
            return "input"
        return next((role for role in _SINGLE_ROLES if getattr(self, role) == name), "unused")

    @cached_property
    def _inputs(self) -> frozenset[str]:
        return frozenset(self.inputs)

    def notices(self) -> list[Notice]:
        """One for each reason that was not the user's own."""
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.left_out.items():
            by_reason.setdefault(reason, []).append(name)
        return [
            Notice(f"Left out ({reason}): {listed(names, 30)}.", private=False)
            for reason, names in by_reason.items()
            if reason != BY_CHOICE
        ]


@dataclass(frozen=True)
class Choices:
    """What the user said about the roles. None leaves one open; an empty name means "none".

    `inputs` lists them all, while `added` and `ignored` correct those that were found.
    """

    kind: Content | None = None
    key: str | None = None
    text: str | None = None
    group: str | None = None
    outcome: str | None = None
    positive: str | None = None
    inputs: tuple[str, ...] | None = None
    added: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    def with_role(self, name: str, role: Role) -> Self:
        """A variable has one role, and whichever it had is found anew."""
        changes: dict[str, Any] = {
            each: None for each in _SINGLE_ROLES if getattr(self, each) == name
        }
        for listing, own in (("added", "input"), ("ignored", "unused"), ("inputs", "input")):
            if (names := getattr(self, listing)) is not None:
                changes[listing] = tuple(each for each in names if each != name) + (name,) * (
                    role == own
                )
        if role in _SINGLE_ROLES:
            changes[role] = name
        if "outcome" in changes:
            changes["positive"] = None
        return replace(self, **changes)

    def resolved(self, table: Table) -> Self:
        """With the table's own spelling of each name, and a column with parts as those parts."""
        changes: dict[str, Any] = {
            role: table.require(name) for role in _SINGLE_ROLES if (name := getattr(self, role))
        }
        for listing in ("inputs", "added", "ignored"):
            if names := getattr(self, listing):
                wanted = list(map(table.require, names))
                parts = [each.name for each in table.variables.values() if each.source in wanted]
                changes[listing] = (*(each for each in wanted if not table[each].parts), *parts)
        return replace(self, **changes)


def unusable(table: Table, variable: Variable) -> str:
    """Why a variable is no input unless the user asks; empty if it can be one."""
    if variable.purpose == "bookkeeping":
        return "the exporting program's own record"
    if variable.kind == "text" and table.grid.content[variable.column].blanks().all():
        return "empty"
    if len(variable.levels) > FEW_LEVELS:
        return f"more than {FEW_LEVELS} different values"
    if variable.kind == "number" and not variable.parts:
        found = table.numbers_in(variable)
        values = found.values[
            ~np.isnan(found.values) & ~np.isin(found.values, blank_numbers(variable))
        ]
        if not found.others and not (len(values) and np.ptp(values) > 0):
            return "constant" if len(values) else "empty"
    if variable.kind == "category" and len(variable.levels) < 2:
        return "constant"
    return _WHY_NOT.get(variable.kind, "")


def check_input(table: Table, name: str) -> None:
    if not table[name].is_measurable:
        raise BlanketError(
            f"{table.source}: {quoted(name)} holds {_WHY_NOT[table[name].kind]}. To use it, make "
            "it a category or a number.",
            option="categories",
            column=name,
        )


def column_figures(table: Table, roles: Roles, used: tuple[str, ...]) -> list[dict[str, Any]]:
    """The `columns` of metrics.json. They hold no cell of the table but a scale's levels."""
    sources = {table[name].source for name in used if name in table.variables}
    return [
        {
            "name": each.name,
            "kind": each.kind,
            "used": each.name in used or each.name in sources,
            "role": roles.of(each),
            "label": each.label,
            "unit": each.unit,
            **({"levels": each.levels, "ordered": True} if each.ordered else {}),
        }
        for each in table.variables.values()
    ]
