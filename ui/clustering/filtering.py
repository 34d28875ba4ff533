"""Which items the views show: those in chosen groups of one or more columns. No Qt."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from blanket_desktop.arrays import Bools, Ints
from blanket_desktop.clustering.describe.findings import bands_for
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.tree import Tree
from blanket_desktop.data.bands import Bands
from blanket_desktop.errors import BlanketError
from blanket_desktop.findings.breakdown import BreakdownChoice

_NAMED = 3


def bands_named(dataset: Dataset, column: str | None) -> Bands | None:
    """None if the data has no such column, as after a change of groups."""
    try:
        return None if column is None else bands_for(dataset, BreakdownChoice(column))
    except BlanketError:
        return None


@dataclass(frozen=True, eq=False)
class Condition:
    """The rows in any of the `chosen` bands of a column."""

    bands: Bands
    chosen: tuple[int, ...]

    @property
    def column(self) -> str:
        return self.bands.variable.name

    @cached_property
    def holds(self) -> Bools:
        if self.bands.ticked is not None:
            return np.asarray(self.bands.ticked[list(self.chosen)].any(axis=0))
        return np.isin(np.arange(len(self.bands)), self.chosen)[self.bands.codes]

    def __str__(self) -> str:
        names, variable = self.bands.names, self.bands.variable
        chosen = [names[band] for band in self.chosen]
        others = [name for band, name in enumerate(names) if band not in self.chosen]
        if len(chosen) <= _NAMED:
            which = " or ".join(chosen)
        elif 0 < len(others) <= _NAMED and self.bands.ticked is None:
            which = f"not {' or '.join(others)}"
        else:
            which = f"{len(chosen)} of {len(names)} values"
        return f"{variable.label or variable.name}: {which}"


@dataclass(frozen=True, eq=False)
class Filter:
    """An item must meet every condition. Without any, the filter is false and keeps all."""

    conditions: tuple[Condition, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.conditions)

    def __str__(self) -> str:
        return "; ".join(map(str, self.conditions))

    @cached_property
    def kept(self) -> Bools | None:
        """Per item; None if there is no filter."""
        return np.logical_and.reduce([each.holds for each in self.conditions]) if self else None

    def titled(self, title: str) -> str:
        """A figure that leaves the window must still say what it shows."""
        return f"{title} ({self})" if self else title

    def among(self, items: Ints) -> Ints:
        return items if self.kept is None else items[self.kept[items]]

    def applied_to(self, tree: Tree) -> Tree:
        """The same nodes, with only the items that are kept."""
        if self.kept is None:
            return tree
        return replace(tree, leaf_of=np.where(self.kept, tree.leaf_of, -1))

    def carried_to(self, dataset: Dataset) -> "Filter":
        """The same values by name, once the groups have been corrected or replaced."""
        carried = Filter()
        for each in self.conditions:
            if bands := bands_named(dataset, each.column):
                names = {each.bands.names[band] for band in each.chosen}
                chosen = tuple(band for band, name in enumerate(bands.names) if name in names)
                carried = carried.with_condition(Condition(bands, chosen))
        return carried

    def without(self, column: str) -> "Filter":
        return Filter(tuple(each for each in self.conditions if each.column != column))

    def with_condition(self, condition: Condition) -> "Filter":
        """In the place of the column's earlier one. To choose all or none is no condition."""
        if len(condition.chosen) in (0, len(condition.bands)):
            return self.without(condition.column)
        by_column = {each.column: each for each in (*self.conditions, condition)}
        return Filter(tuple(by_column.values()))
