"""A file as far as it is understood, even when that is not enough to use it. No Qt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from blanket_desktop.data.guidance import Guidance
from blanket_desktop.data.opening import corrected, table_of, understand
from blanket_desktop.data.roles import BY_CHOICE, Choices, Content, Role, Roles, unusable
from blanket_desktop.data.summary import Glance, glance_at
from blanket_desktop.data.table import Table
from blanket_desktop.data.variable import Variable
from blanket_desktop.errors import BlanketError
from blanket_desktop.messages import Notice
from blanket_desktop.readers.tables.grid import Grid
from blanket_desktop.readers.tables.layout import Layout
from blanket_desktop.readers.tables.read import Pasted, sheet_names

FIRST_ROWS = 200
MOST_GRADES = 6


@dataclass(frozen=True)
class Request:
    """A file and all that the user has said about it. A project's own table has no `source`."""

    source: Path | Pasted | None
    layout: Layout = field(default_factory=Layout)
    guidance: Guidance = field(default_factory=Guidance)
    choices: Choices = field(default_factory=Choices)
    names: Path | None = None
    groups: Path | None = None

    @property
    def paths(self) -> tuple[Path, ...]:
        files = self.source, self.names, self.groups
        return tuple(each for each in files if isinstance(each, Path))


@dataclass(frozen=True, eq=False)
class Reading:
    """Has a tab's `result`, or the `problem` that stands in its way.

    `grid` has every row, so that a correction needs no file, and `unfiltered` describes them all.
    The tab's job names the roles that it offers in `uses`, and lists in `candidates` the answers
    to each of its own options. `follows` marks new rows, whose variables are an earlier table's.
    """

    request: Request
    name: str
    grid: Grid | None = None
    table: Table | None = None
    glances: Mapping[str, Glance] = field(default_factory=dict)
    unfiltered: Mapping[str, Glance] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    rows: int = 0
    result: Any = None
    problem: BlanketError | None = None
    summary: str = ""
    notices: tuple[Notice, ...] = ()
    kind: Content | None = None
    roles: Roles = field(default_factory=Roles)
    uses: Mapping[Role, str] = field(default_factory=dict)
    candidates: Mapping[str, Sequence[str]] = field(default_factory=dict)
    unmatched: tuple[tuple[str, str], ...] = ()
    follows: bool = False
    is_for_coding: bool = False

    @property
    def is_unreadable(self) -> bool:
        """Nothing that the user could say would help."""
        return bool(self.problem and not self.problem.option) and self.table is None

    @property
    def can_change(self) -> bool:
        return self.request.source is not None or self.grid is not None

    def is_graded(self, name: str) -> bool:
        """Whether it holds so few different numbers that they may well be codes."""
        glance = self.glances.get(name)
        return bool(glance and glance.bars and 2 < glance.distinct <= MOST_GRADES)

    @cached_property
    def assumed(self) -> dict[str, list[Notice]]:
        """The notices by column; those on the whole file are under the empty name."""
        table, by_column = self.table, dict[str, list[Notice]]()
        own = (*table.grid.notices, *table.assumed) if table is not None else ()
        # Each column says for itself why it was left out.
        said = self.roles.notices()
        for notice in dict.fromkeys(self.notices if self.follows else (*self.notices, *own)):
            if notice not in said:
                is_shown = table is not None and notice.column in table.variables
                by_column.setdefault(notice.column * is_shown, []).append(notice)
        return by_column

    @cached_property
    def meaning(self) -> tuple[object, ...]:
        """Equal for two readings of one file if they give the same results."""
        if (table := self.table) is None:
            return (self.request,)
        roles, choices, common = self.roles, self.request.choices, vars(Choices())
        # A job may have choices of its own, beyond the roles.
        own = {it.name: it.default for it in fields(choices) if it.name not in common}
        return (
            (roles.key, roles.text, roles.group, roles.outcome, roles.positive, roles.inputs),
            {name: it for name, it in vars(choices).items() if it != own.get(name, it)},
            [table.variables.get(name) for name in roles.named],
            table.grid.layout,
            table.grid.lines.tobytes(),
        )


def read_table(
    request: Request,
    earlier: Reading | None,
    read: Callable[[Any, Layout, Guidance], Any] = table_of,
) -> Reading:
    """`earlier`, of the same file, spares whatever the correction leaves as it was.

    If `read` gives something other than a table, that is the `result`.
    """
    name = request.source.name if request.source else earlier.name if earlier else ""
    guidance, problem = request.guidance, None
    if earlier and earlier.grid and earlier.table and earlier.request.layout == request.layout:
        grid, table = earlier.grid, earlier.table
    else:
        earlier = None
        try:
            table = read(request.source, request.layout, replace(guidance, where=()))
        except BlanketError as error:
            sheets = sheet_names(request.source) if isinstance(request.source, Path) else ()
            if len(sheets) > 1 and not error.option:
                error = BlanketError(f"{error.message} Try another sheet.", option="sheet")
            return Reading(request, name, sheets=sheets, problem=error)
        if not isinstance(table, Table):
            return Reading(request, name, result=table)
        grid = table.grid
    is_same = earlier.request.guidance == guidance if earlier else not guidance.where
    if not is_same or (earlier and earlier.problem and earlier.problem.option == "where"):
        try:
            table = corrected(table, grid, guidance)
        except BlanketError as error:
            table, problem = understand(grid, replace(guidance, where=()), table.origins), error
    glances = glances_of(table, earlier)
    unfiltered = (guidance.where and earlier and earlier.unfiltered) or glances
    request = replace(request, choices=_among(request.choices, table))
    return Reading(
        request, name, grid, table, glances, unfiltered, grid.sheets, len(table), problem=problem
    )


def glances_of(table: Table, earlier: Reading | None = None) -> dict[str, Glance]:
    known: dict[Variable, Glance] = {}
    if earlier and earlier.table and earlier.table.grid is table.grid:
        pairs = ((earlier.table[name], glance) for name, glance in earlier.glances.items())
        # The order of day and month is not part of a variable.
        known = {variable: glance for variable, glance in pairs if variable.kind != "date"}
    return {name: known.get(it) or glance_at(table, it) for name, it in table.variables.items()}


def stored_reading(table: Table, roles: Roles, kind: Content | None = None) -> Reading:
    """For a table that came with a project: the request is one that gives the same roles."""
    choices = Choices(
        kind,
        roles.key or "",
        roles.text or "",
        roles.group or "",
        roles.outcome,
        roles.positive,
        added=tuple(
            name
            for name in roles.inputs
            if name in table.variables and (kind or unusable(table, table[name]))
        ),
        ignored=tuple(
            name
            for name, reason in roles.left_out.items()
            if name in table.variables and (reason == BY_CHOICE or not unusable(table, table[name]))
        ),
    )
    request = Request(None, table.grid.layout, replace(table.guidance, where=()), choices)
    return Reading(
        request, table.source, table.grid, table, rows=len(table), kind=kind, roles=roles
    )


def _among(choices: Choices, table: Table) -> Choices:
    """A column's parts go when it gets another kind, and their roles with them."""
    known = {"", *table.variables}
    changes: dict[str, Any] = {
        role: None
        for role in ("key", "text", "group", "outcome")
        if getattr(choices, role) not in known
    }
    for listing in ("added", "ignored"):
        changes[listing] = tuple(name for name in getattr(choices, listing) if name in known)
    return replace(choices, **changes)
