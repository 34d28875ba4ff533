"""Orange's .tab files: the names, then each column's type, then its role."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from ...cells import Declared, Kind, Purpose
from .heading import Heading, Row

_KINDS: dict[str, Kind] = {"continuous": "number", "discrete": "category", "string": "text"}
_KINDS |= {"time": "date", "text": "text", "numeric": "number"}
_KINDS |= {"c": "number", "d": "category", "s": "text", "t": "date"}
_PURPOSES: dict[str, Purpose] = {"class": "target", "c": "target"}
_PURPOSES |= dict.fromkeys(("meta", "m", "ignore", "i", "weight", "w"), "bookkeeping")


def orange_heading(rows: Sequence[Row]) -> Heading | None:
    names, types, roles = rows[:3]
    typed = [cell for cell in types if cell in _KINDS]
    if not typed or not all(cell in _KINDS or " " in cell for cell in types if cell):
        return None
    has_roles = all(word in _PURPOSES or "=" in word for cell in roles for word in cell.split())
    # Single letters may as well be answers.
    is_plain = len(names) > 1 and (has_roles or {"continuous", "discrete"} & set(typed))
    if not is_plain or any(set(typed) & set(row) for row in rows[2 + has_roles :]):
        return None
    columns = zip_longest(types, roles if has_roles else (), *rows[2 + has_roles :], fillvalue="")
    return Heading(names, 2 + has_roles, [_declared(*column) for column in columns])


def _declared(kind: str, role: str, *cells: str) -> Declared:
    purpose: Purpose = next((_PURPOSES[word] for word in role.split() if word in _PURPOSES), "")
    # Orange makes every string a meta column, even the texts that the table is about.
    is_prose = sum(len(cell.split()) for cell in cells) > 3 * len(cells)
    if is_prose and {"meta", "m"} & set(role.split()):
        purpose = ""
    if " " not in kind:
        return Declared(_KINDS.get(kind), purpose=purpose)
    values = [value.replace("\\ ", " ") for value in re.split(r"(?<!\\) +", kind)]
    return Declared("category", levels=tuple(zip(values, values, strict=True)), purpose=purpose)
