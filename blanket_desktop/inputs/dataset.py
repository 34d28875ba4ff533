"""The items to cluster, whatever file they came from."""

from dataclasses import dataclass
from typing import Any, Literal

from ..arrays import Ints, Matrix, Strings
from ..origin import Origin
from .column import packed, unpacked
from .table import Table

Kind = Literal["texts", "measurements", "vectors"]
KINDS: tuple[Kind, ...] = ("texts", "measurements", "vectors")


@dataclass(frozen=True)
class Roles:
    """What a table's columns are used for. `measurements` also lists the columns of vectors."""

    kind: Kind
    key: str | None = None
    text: str | None = None
    group: str | None = None
    measurements: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scale:
    """How one column becomes features.

    A number becomes (value - centre) / spread. A category becomes one feature for each of
    `levels`: 1 or 0, less that level's share. A blank becomes zeros, which is the average.
    """

    column: str
    centre: float = 0.0
    spread: float = 1.0
    levels: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()

    @property
    def is_tick_box(self) -> bool:
        """A column with one value, whose blanks are answers too."""
        return len(self.levels) == 1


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
    `groups` indexes `group_names`, with -1 for none. `vectors` is None for texts; `features` names
    its columns for measurements. `table` is the user's own table, row for row, if there was one,
    without any columns of vectors. Without `has_keys`, the keys are row numbers. `origins` are
    the files that were read, with those of names and groups.
    """

    source: str
    kind: Kind
    keys: Strings
    texts: Strings
    groups: Ints
    group_names: tuple[str, ...] = ()
    vectors: Matrix | None = None
    features: tuple[str, ...] = ()
    table: Table | None = None
    notices: tuple[str, ...] = ()
    roles: Roles | None = None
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
        content = self.table.content if self.table else {}
        return next((name for name, column in content.items() if column.cells is texts), None)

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
