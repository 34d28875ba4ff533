"""The items to cluster, whatever file they came from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ..arrays import Ints, Matrix, Strings

if TYPE_CHECKING:
    from .table import Table

Kind = Literal["texts", "measurements", "vectors"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """One entry per input item, in input order.

    `texts` is what is embedded for the kind "texts", and otherwise the item's name, or empty.
    `groups` indexes `group_names`, with -1 for none. `vectors` is None for texts; `features` names
    its columns for measurements. `table` is the user's own table, row for row, if there was one.
    """

    source: str
    kind: Kind
    keys: Strings
    texts: Strings
    groups: Ints
    group_names: tuple[str, ...] = ()
    vectors: Matrix | None = None
    features: tuple[str, ...] = ()
    table: "Table | None" = None
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.keys)

    def label(self, item: int) -> str:
        """What to call the item on screen."""
        return str(self.texts[item] or self.keys[item])
