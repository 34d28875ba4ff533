"""The items to cluster, whatever file they came from."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ...arrays import Ints, Matrix, Strings
from ...data.roles import Content, Roles
from ...data.table import Table
from ...messages import Notice
from ...origin import Origin
from ...readers.cells import packed, unpacked
from .scales import Scale


@dataclass(frozen=True)
class Match:
    """How a names or groups file fitted: the items' keys that it lacks, and its unused keys."""

    source: str
    what: Literal["name", "group"]
    matched: int
    missing: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Dataset:
    """One entry per input item, in input order.

    `texts` is what is embedded for the kind "texts", and otherwise the item's name, or empty.
    `groups` indexes `group_names`, with -1 for none. `vectors` is None for texts; `scales` made
    it from measurements. `table` is the user's own table, row for row, if there was one,
    without any columns of vectors. Without `has_keys`, the keys are row numbers. `origins` are
    the files that were read, with those of names and groups.
    """

    source: str
    kind: Content
    keys: Strings
    texts: Strings
    groups: Ints
    group_names: tuple[str, ...] = ()
    vectors: Matrix | None = None
    table: Table | None = None
    notices: tuple[Notice, ...] = ()
    roles: Roles = field(default_factory=Roles)
    scales: tuple[Scale, ...] = ()
    matches: tuple[Match, ...] = ()
    has_keys: bool = True
    origins: tuple[Origin, ...] = ()

    def __len__(self) -> int:
        return len(self.keys)

    def label(self, item: int) -> str:
        """What to call the item on screen."""
        return str(self.texts[item] or self.keys[item])

    def column_holding(self, texts: Strings) -> str | None:
        """Keys and texts are usually columns of the table, and then need no second copy."""
        content = self.table.grid.content if self.table else {}
        return next((name for name, column in content.items() if column.typed is texts), None)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        for name in ("keys", "texts"):
            column = self.column_holding(state[name])
            state[name] = column, packed(state[name]) if column is None else None
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name in ("keys", "texts"):
            column, texts = state[name]
            state[name] = unpacked(texts) if column is None else state["table"].texts(column)
        vars(self).update(state)
