"""Google's and Microsoft's forms put what they recorded themselves before the questions."""

import re
from dataclasses import replace

from ....spelling.dates import is_date
from ..grid import Grid

_OWN = {"timestamp", "username", "email address", "total score"}
_OWN |= {"start time", "completion time", "last modified time", "email", "name"}
_GRID_ROW = re.compile(r".{12,} \[(.+ .+)\]")


def with_form_columns(grid: Grid) -> Grid:
    names = [name.casefold() for name in grid.columns]
    is_google = names[0] == "timestamp" and all(
        map(is_date, grid.content[grid.columns[0]].sample(9))
    )
    if not (is_google or names[:3] == ["id", "start time", "completion time"]):
        return grid
    for place, (name, cells) in enumerate(grid.content.items()):
        if name.casefold() in _OWN and place < 6:
            cells.declared = replace(cells.declared, purpose="bookkeeping")
        elif row := _GRID_ROW.fullmatch(name):
            cells.declared = replace(cells.declared, label=row[1])
    return grid
