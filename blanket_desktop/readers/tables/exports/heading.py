"""What the rows above an export's data say of its columns."""

from collections.abc import Sequence
from typing import NamedTuple

from ...cells import Declared

Row = Sequence[str]


class Heading(NamedTuple):
    """`height` is how many rows it takes."""

    names: Row
    height: int
    declared: Sequence[Declared] = ()
