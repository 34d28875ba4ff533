"""Each thing that the user can settle by choosing from a list, and what choosing does. No Qt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from blanket_desktop.data.roles import Role
from blanket_desktop.diabetes.cohort.study import Study
from blanket_desktop.messages import listed
from blanket_desktop.readers.cells import Kind
from blanket_desktop.readers.tables.layout import Layout

from ..inputs.reading import MOST_GRADES, Reading, Request

KINDS: dict[Kind, str] = {
    "number": "Number",
    "category": "Category",
    "ticks": "Ticks",
    "text": "Text",
    "date": "Date",
    "key": "ID or code",
}
_CONTENTS = {"texts": "Texts", "measurements": "Measurements", "vectors": "Ready-made vectors"}
_HEADER_LINES = 40
_SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Vertical bar",
    " ": "Spaces",
    "code": "Code, then text",
    "none": "One item a line",
}
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows)",
    "mac_roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "gb18030": "Chinese (simplified)",
    "big5": "Chinese (traditional)",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_DECIMALS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}
_DATE_ORDERS = {"dmy": "Day first (31/01)", "mdy": "Month first (01/31)"}
_HIDDEN_ROWS = {"keep": "Use them", "skip": "Leave them out"}
_REPEATS = {"merge": "One row a record", "keep": "Keep every row"}
_TITLES = {
    "kind": ("Cluster by", "Texts by meaning, measurements after standardising, vectors as given."),
    "text_column": ("Text", "The column of texts or, beside numbers, each item's name."),
    "group_column": ("Group", "Known groups, used only to colour and to score the clusters."),
    "key_column": ("ID", "Each item's code or ID. It never influences the result."),
    "outcome_column": ("Outcome", "The column that holds the diagnosis."),
    "positive": ("Positive value", "The outcome of a patient who has the condition."),
    "outcome_cutoff": ("Cut-off", "This number or more is positive."),
    "id_column": ("Patient ID", "Never a predictor. Rows of one patient are tested together."),
    "sheet": ("Sheet", "The sheet of the workbook that holds the table."),
    "separator": ("Separator", "What stands between the cells of a line."),
    "header": ("Column names", "Where the column names are. Anything above them is skipped."),
    "decimal": ("Decimal mark", "Decides whether 1,234 is about one or about a thousand."),
    "encoding": ("Encoding", "Try another if letters with accents look wrong."),
    "date_order": ("Dates", "Decides whether 03/04 is in April or in March."),
    "hidden_rows": ("Hidden rows", "Rows of the sheet that are hidden or filtered out."),
    "repeats": ("Repeated rows", "REDCap writes a row for each of a record's forms or events."),
}
_ROLE_OF: dict[str, Role] = {
    "text_column": "text",
    "group_column": "group",
    "key_column": "key",
    "id_column": "key",
    "outcome_column": "outcome",
}
ROLE_OPTIONS, LAYOUT_OPTIONS = tuple(_TITLES)[:8], tuple(_TITLES)[8:]


@dataclass(frozen=True)
class Offer:
    """`answer` gives the request that follows from choosing one of `values`' keys."""

    title: str
    help: str
    values: Mapping[Any, str]
    current: Any
    answer: Callable[[Request, Any], Request]


def offer_for(reading: Reading, option: str) -> Offer | None:
    """None if this file or this tab has no such option."""
    if option not in _TITLES:
        return None
    is_role = option in ROLE_OPTIONS
    values, current = (_role_values if is_role else _layout_values)(reading, option)
    title, help = _TITLES[option]
    answer = partial(_with_role_option, reading, option) if is_role else partial(_laid_out, option)
    if option == "text_column" and reading.kind not in (None, "texts"):
        title = "Name"
    elif option == "kind" and reading.is_for_coding:
        title = "Code by"
    return Offer(title, help, values, current, answer) if values and reading.can_change else None


def kind_offer(reading: Reading, names: Sequence[str]) -> Offer:
    assert reading.table is not None
    table = reading.table
    own = [name for name in names if not table[name].source]

    def answer(request: Request, kind: Kind) -> Request:
        parts = {name for name, each in table.variables.items() if each.source in own}
        columns = {name: it for name, it in request.guidance.columns.items() if name not in parts}
        guidance, choices = replace(request.guidance, columns=columns), request.choices
        for name in own:
            guidance = guidance.about(name, kind=kind)
        if kind in ("text", "date", "key"):
            choices = replace(choices, added=tuple(it for it in choices.added if it not in own))
        return replace(request, guidance=guidance, choices=choices)

    values = KINDS if own and reading.can_change and not reading.follows else {}
    help = "What the column holds. Choose Category for numbers that are codes."
    return Offer("Kind", help, values, table[names[0]].kind, answer)


def role_offer(reading: Reading, names: Sequence[str]) -> Offer:
    assert reading.table is not None

    def answer(request: Request, role: Role) -> Request:
        for name in names:
            request = _with_role(reading, request, name, role)
        return request

    is_fixed = not reading.can_change or reading.follows
    values = {
        role: text
        for role, text in reading.uses.items()
        if not is_fixed and (len(names) == 1 or role in ("input", "unused"))
    }
    current = reading.roles.of(reading.table[names[0]])
    return Offer("Role", "What the column is used for.", values, current, answer)


def remedies(reading: Reading) -> Offer | None:
    """The answers to the reading's question, if a list can hold them."""
    problem, table = reading.problem, reading.table
    if problem is None or problem.option in ("where", "outcome_cutoff"):
        return None
    if offer := offer_for(reading, problem.option):
        values = {key: text for key, text in offer.values.items() if key not in (None, "")}
        return replace(offer, values=values, current=None)
    if table is None or (name := problem.column) not in table.variables:
        return None
    variable, strays = table[name], reading.glances[name].strays

    def answer(request: Request, remedy: str) -> Request:
        if remedy == "blank":
            return about(request, variable.column, missing=(*variable.missing, *strays))
        offer = role_offer if remedy == "unused" else kind_offer
        return offer(reading, [name]).answer(request, remedy)

    values = {"blank": f"Read {listed(strays, 2)} as blank"} if strays else {}
    if not reading.follows:
        if variable.kind != "category" and not variable.source:
            values["category"] = "Make the column a category"
        if problem.option == "categories":
            values["number"] = "Make the column a number"
        values["unused"] = "Leave the column out"
    return Offer("Your answer", "", values, None, answer) if values else None


def about(request: Request, column: str, **changes: Any) -> Request:
    return replace(request, guidance=request.guidance.about(column, **changes))


def studying(request: Request, **changes: Any) -> Request:
    return replace(request, choices=replace(Study.of(request.choices), **changes))


def positives_of(reading: Reading) -> tuple[str, ...]:
    positive, others = reading.roles.positive, _study_in(reading).also_positive
    return tuple(dict.fromkeys([positive, *others])) if positive else ()


def skipping(request: Request, lines: Sequence[int]) -> Request:
    return replace(request, layout=replace(request.layout, skip_lines=tuple(sorted(set(lines)))))


def _study_in(reading: Reading) -> Study:
    return getattr(reading.roles, "study", Study())


def _positive_values(reading: Reading, levels: Sequence[str]) -> tuple[dict[Any, str], Any]:
    """Each level and, for a few grades, each one together with all above it."""
    groups: list[tuple[str, ...]] = [(level,) for level in levels]
    if reading.table and (outcome := reading.roles.outcome) and len(levels) <= MOST_GRADES:
        is_ranked = reading.table[outcome].is_numeric or reading.table[outcome].ordered
        groups += [tuple(levels[start:]) for start in range(1, len(levels) - 1) if is_ranked]
    current = positives_of(reading)
    return {each: " or ".join(each) for each in (*groups, current) if each and levels}, current


def _role_values(reading: Reading, option: str) -> tuple[dict[Any, str], Any]:
    names = reading.candidates.get(option, ())
    if option == "kind":
        return {name: _CONTENTS[name] for name in names}, reading.kind
    if option == "positive":
        return _positive_values(reading, names)
    if option == "outcome_cutoff":
        return {name: name for name in names}, _study_in(reading).cutoff
    values = {name: name or "None" for name in names}
    current = getattr(reading.roles, _ROLE_OF.get(option, option))
    if current:
        values = values and values | {current: current}
    is_asked = reading.problem and reading.problem.option == option
    return values, current or ("" if "" in values and not is_asked else None)


def _layout_values(reading: Reading, option: str) -> tuple[dict[Any, str], Any]:
    request, table = reading.request, reading.table
    found = request.layout if table is None else table.grid.layout
    automatic: dict[Any, str] = {None: "Automatic"}
    if option == "date_order":
        has_dates = table and any(each.kind == "date" for each in table.variables.values())
        return automatic | _DATE_ORDERS if has_dates else {}, request.guidance.date_order
    if request.source is None or (table is None and reading.problem is None):
        return {}, None
    is_text = not reading.sheets and (table is None or found.separator is not None)
    # A file that declares its own layout leaves the header line unset.
    is_free = table is None or found.header is not None
    lines = {n: f"{'Line' if is_text else 'Row'} {n}" for n in range(1, _HEADER_LINES + 1)}
    offered: dict[str, tuple[bool, Mapping[Any, str], Layout]] = {
        "sheet": (len(reading.sheets) > 1, {name: name for name in reading.sheets}, found),
        "separator": (is_free and is_text, _SEPARATORS, found),
        "header": (is_free, {0: "None", **lines}, found),
        "decimal": (True, automatic | _DECIMALS, request.layout),
        "encoding": (is_text and bool(request.paths), automatic | _ENCODINGS, request.layout),
        "hidden_rows": (bool(reading.sheets), automatic | _HIDDEN_ROWS, request.layout),
        "repeats": (found.repeats is not None, _REPEATS, found),
    }
    applies, values, layout = offered[option]
    asked = (reading.problem, *reading.assumed.get("", ()))
    applies = applies or any(each and each.option == option for each in asked)
    current = getattr(layout, option)
    unlisted = {} if current is None or current in values else {current: str(current)}
    return {**values, **unlisted} if applies and values else {}, current


def _laid_out(option: str, request: Request, value: Any) -> Request:
    if option == "date_order":
        return replace(request, guidance=replace(request.guidance, date_order=value))
    layout = Layout(value) if option == "sheet" else replace(request.layout, **{option: value})
    if option in ("decimal", "hidden_rows", "repeats"):
        return replace(request, layout=layout)
    # The columns get other names, so what was said about them no longer applies.
    return Request(request.source, layout, names=request.names, groups=request.groups)


def _with_role_option(reading: Reading, option: str, request: Request, value: Any) -> Request:
    choices = request.choices
    if option == "kind":
        return replace(request, choices=replace(choices, kind=value, text=None, added=()))
    outcome = reading.roles.outcome
    if option == "positive":
        first, *others = value
        return studying(
            request, outcome=outcome, positive=first, also_positive=tuple(others), cutoff=None
        )
    if option == "outcome_cutoff":
        return studying(request, outcome=outcome, positive=None, also_positive=(), cutoff=value)
    if value:
        return _with_role(reading, request, value, _ROLE_OF[option])
    return replace(request, choices=replace(choices, **{str(_ROLE_OF[option]): value}))


def _with_role(reading: Reading, request: Request, name: str, role: Role) -> Request:
    """What is being clustered stays as it is: one column's role must not tip that guess."""
    if role == "outcome" and reading.is_graded(name) and not reading.follows:
        request = about(request, name, kind="category")  # So that its levels can be merged.
    choices = request.choices.with_role(name, role)
    return replace(request, choices=replace(choices, kind=choices.kind or reading.kind))
