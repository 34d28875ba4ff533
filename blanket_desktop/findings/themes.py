"""Named sets of a table's rows: the clusters at one level, or codes, which may overlap."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Ints
from ..figures.palette import GREY


@dataclass(frozen=True, eq=False)
class Themes:
    """`ids`, `names`, `colours` and `rows` have an entry for each theme, in the order to show.

    `base` has every row that counts, each once, in a theme or not. `noun` is what the rows are,
    in the plural, and `kind` what a theme is called. Differences in the columns that the themes
    were `made_from` are there by construction, and are never tested. The last `apart` sets are
    counted like the others but are no themes, such as the rows that gave no answer.
    """

    ids: tuple[str, ...]
    names: tuple[str, ...]
    colours: tuple[str, ...]
    rows: tuple[Ints, ...]
    base: Ints
    noun: str = "rows"
    kind: str = "theme"
    made_from: frozenset[str] = frozenset()
    apart: int = 0
    scope: str = ""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def sizes(self) -> Ints:
        return np.array([len(rows) for rows in self.rows], dtype=np.intp)

    @property
    def scope_note(self) -> str:
        return self.scope and f" Only these {self.noun} are counted: {self.scope}."

    def within(self, kept: Bools | None, scope: str = "") -> "Themes":
        """Counting only the rows that a filter keeps. `scope` says which, as "site: North"."""
        if kept is None:
            return self
        rows = tuple(each[kept[each]] for each in self.rows)
        return replace(self, rows=rows, base=self.base[kept[self.base]], scope=scope)

    def first(self, count: int) -> "Themes":
        """At most `count` themes, the last of which takes in all that follow it."""
        if len(self) <= count:
            return self
        kept = count - 1
        return replace(
            self,
            ids=(*self.ids[:kept], ""),
            names=(*self.names[:kept], f"{len(self) - kept:,} other {self.kind}s"),
            colours=(*self.colours[:kept], GREY),
            apart=0,
            rows=(*self.rows[:kept], np.unique(np.concatenate(self.rows[kept:]))),
        )
