"""What was read, in a line or two."""

import re

from blanket_desktop.clustering.items.dataset import Dataset, Match
from blanket_desktop.data.roles import Roles
from blanket_desktop.data.table import Table
from blanket_desktop.messages import counted, quoted

KIND_LABELS = {"texts": "Texts", "measurements": "Measurements", "vectors": "Ready-made vectors"}
SEPARATOR_LABELS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Vertical bar",
    " ": "Spaces",
    "code": "Code, then text",
    "none": "One item a line",
}
DECIMAL_LABELS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}


def summary(result: Dataset | Table) -> str:
    if isinstance(result, Table):
        return f"{counted(len(result), 'row')}, {counted(len(result.columns), 'column')}"
    roles = result.roles or Roles(result.kind)
    if result.vectors is None:
        text = f"{counted(len(result), 'text')} in {quoted(roles.text or 'text', 24)}"
    elif result.kind == "vectors":
        dimensions = counted(result.vectors.shape[1], "dimension")
        text = f"{counted(len(result), 'vector')} of {dimensions}"
    else:
        text = f"{counted(len(result), 'row')} of {counted(len(result.scales), 'measurement')}"
    return f"{text}, {counted(len(result.group_names), 'group')}" if result.group_names else text


def for_the_window(message: str) -> str:
    """The readers' messages also name the command line's options."""
    return re.sub(r", or with --[^.]*| \(--[a-z-]+\)", "", message)


def role_of(column: str, roles: Roles) -> str:
    if column in roles.measurements:
        return "vector" if roles.kind == "vectors" else "measurement"
    text = "text" if roles.kind == "texts" else "name"
    return {roles.group: "group", roles.key: "key", roles.text: text}.get(column, "not used")


def match_summary(match: Match) -> str:
    total = match.matched + len(match.missing)
    return f"{match.matched:,} of {counted(total, 'item')} found a {match.what} in {match.source}."
