"""A clustering's levels as themes, to break down and summarise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Bools
from ...data.bands import Bands, bands_of, can_be_banded
from ...data.guess import as_category
from ...data.periods import PERIODS, Period
from ...data.table import Table
from ...data.variable import Variable
from ...errors import BlanketError
from ...findings.breakdown import Breakdown, BreakdownChoice, break_down
from ...findings.table_one import TableOne, summarise
from ...findings.themes import Themes
from ...readers.cells import Cells, strings
from ...readers.tables.grid import Grid, distinct_names
from ...spelling.names import name_words, word_set
from ..items.dataset import Dataset
from ..result import Clustering

_NOUNS = word_set("comments responses answers reviews complaints narratives notes messages")

_tables: WeakKeyDictionary[Dataset, Table] = WeakKeyDictionary()


def breakdown(
    result: Clustering,
    by: str,
    *,
    level: int = 1,
    period: Period | None = None,
    edges: Sequence[float] = (),
) -> Breakdown:
    """The clusters at a level against a column. `edges` are the lowest values of its bands."""
    return breakdown_of(result, BreakdownChoice(by, level, period, tuple(edges)))


def breakdown_of(
    result: Clustering, choice: BreakdownChoice, kept: Bools | None = None, scope: str = ""
) -> Breakdown:
    bands = bands_for(result.dataset, choice)
    return break_down(
        themes_at(result, choice.level).within(kept, scope), bands, table_of(result.dataset)
    )


def chosen_breakdowns(result: Clustering) -> list[Breakdown]:
    return [breakdown_of(result, choice) for choice in result.breakdowns]


def table_one(result: Clustering, *, level: int = 1) -> TableOne:
    """Every number and category in the table, for each cluster at a level and overall."""
    return summarise(themes_at(result, level), table_of(result.dataset))


def themes_at(result: Clustering, level: int = 1) -> Themes:
    """Largest first, and then what is no theme. Items that were set aside do not count."""
    if level < 1:
        raise BlanketError("The top level is 1.", option="level")
    tree, dataset = result.tree, result.dataset
    nodes = np.flatnonzero((tree.depth == level) | (tree.is_leaf & (tree.depth < level)))
    tops = tree.ancestors_at(1)[nodes].tolist()
    apart = tree.unclustered[nodes] | [result.names[top].origin == "non_answers" for top in tops]
    nodes = nodes[np.lexsort((-tree.sizes[nodes], apart))].tolist()
    return Themes(
        tuple(tree.paths[node] for node in nodes),
        told_apart(result, nodes, [result.titles[node] for node in nodes]),
        tuple(result.colours[node] for node in nodes),
        tuple(map(tree.members, nodes)),
        tree.order,
        _noun(dataset),
        kind_of(dataset),
        frozenset(filter(None, [dataset.roles.text]))
        if dataset.kind == "texts"
        else frozenset(dataset.roles.inputs),
        int(apart.sum()),
    )


def kind_of(dataset: Dataset) -> str:
    return "theme" if dataset.kind == "texts" else "cluster"


def nodes_of(result: Clustering, themes: Themes) -> list[int]:
    node_of = {path: node for node, path in enumerate(result.tree.paths)}
    return [node_of[path] for path in themes.ids if path]


def told_apart(result: Clustering, nodes: list[int], titles: list[str]) -> tuple[str, ...]:
    """Clusters in different branches may share a title."""
    seen, pairs = Counter(titles), zip(nodes, titles, strict=True)
    return tuple(f"{t} ({result.tree.paths[node]})" if seen[t] > 1 else t for node, t in pairs)


def table_of(dataset: Dataset) -> Table:
    """The user's table, with the groups as they are now: from another file, or corrected."""
    if dataset not in _tables:
        _tables[dataset] = _with_groups(dataset)
    return _tables[dataset]


def breakdown_columns(dataset: Dataset) -> list[str]:
    """Those worth offering. The inputs come last, since clusters differ in them anyway."""
    table = table_of(dataset)
    taken = dataset.roles.key, dataset.roles.text if dataset.kind == "texts" else None
    names = [name for name in table.variables if name not in taken and can_be_banded(table, name)]
    return sorted(names, key=lambda name: dataset.roles.of(table[name]) == "input")


def breakdown_variables(dataset: Dataset) -> list[Variable]:
    return [table_of(dataset)[name] for name in breakdown_columns(dataset)]


def bands_for(dataset: Dataset, choice: BreakdownChoice) -> Bands:
    table = table_of(dataset)
    if not table.variables:
        raise BlanketError(f"{dataset.source} has no columns or groups to break down by.")
    if choice.period not in (None, *PERIODS):
        raise BlanketError(f"The period must be one of: {', '.join(PERIODS)}.", option="period")
    if not np.isfinite(choice.edges).all():
        raise BlanketError("The edges of bands must be numbers.", option="edges")
    return bands_of(table, table.require(choice.column, "by"), choice.period, choice.edges)


def checked(dataset: Dataset, choice: BreakdownChoice) -> BreakdownChoice:
    """With the table's own spelling of the column, and without what does not apply to it."""
    bands = bands_for(dataset, choice)
    period, edges = bands.period and choice.period, bands.edges if choice.edges else ()
    return replace(choice, column=bands.variable.name, period=period, edges=edges)


def _with_groups(dataset: Dataset) -> Table:
    table = dataset.table or Table(Grid(dataset.source, {}, np.arange(1, len(dataset) + 1)))
    if table.origins != dataset.origins:
        table = replace(table, origins=dataset.origins)
    if not dataset.group_names:
        return table
    name = dataset.roles.group
    if name:
        own = as_category(table, name)
        typed = np.nan_to_num(table.values(own), nan=-1)
        if own == table[name] and np.array_equal(typed, dataset.groups):
            return table
    name = name or distinct_names([*table.variables, "group"])[-1]
    own = table.variables.get(name, Variable(name, "category"))
    variable = Variable(name, "category", own.label, levels=dataset.group_names)
    cells = Cells(strings([*dataset.group_names, ""])[dataset.groups])
    return replace(
        table,
        grid=replace(table.grid, content={**table.grid.content, name: cells}),
        variables={**table.variables, name: variable},
        _codes={variable: dataset.groups},
    )


def _noun(dataset: Dataset) -> str:
    """What the text's column or the file calls its rows, if either says."""
    if dataset.kind != "texts":
        return "rows" if dataset.kind == "measurements" else "items"
    words = name_words(f"{dataset.roles.text or ''} {dataset.source}")
    plurals = (word.removesuffix("s") + "s" for word in words)
    return next((word for word in plurals if word in _NOUNS), "texts")
