"""The figures of a clustering, which the window and the reports both show."""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Ints, Matrix
from ..figures.figure import HIDDEN, Axis, Figure
from ..figures.marks import Bars, Cells, Histogram, Labels, Line, Mark, Points, Rule, Tiles
from ..figures.palette import BLUE, GREY, INK
from ..findings.charts import size_chart
from ..findings.themes import Themes
from ..messages import counted, shown
from ..numerics.rows import evenly_spaced
from .build.compare import Comparison
from .build.layout import flat_positions
from .describe.findings import themes_at
from .ranking import Ranking
from .result import Clustering, CountChoice
from .tree import ROOT, Tree

_MOST_TILES, _MOST_GROUPS = 100, 200
_MOST_LABELS, _MOST_COMPARED = 40, 300
# A name lies just above its place, or it would cover a small island.
_DOT, _ABOVE = 0.42, 0.04
_STEPS, _MOST_MEASURED = 700, 20_000


def treemap_chart(
    tree: Tree,
    title: Callable[[int], str],
    colours: Sequence[str],
    opened: int = ROOT,
    inside: Callable[[int], Tiles] | None = None,
) -> Figure:
    """Two levels under `opened`. `colours` has one for each node; `inside` replaces level two."""

    def tiles(parent: int, depth: int) -> Tiles | None:
        nodes = tree.children(parent).tolist() or [parent] * (not depth)
        nodes = [node for node in nodes if tree.sizes[node]]
        if not nodes or depth > 1 or (depth and len(nodes) > _MOST_TILES):
            return None
        return Tiles(
            tree.sizes[nodes],
            [title(node) + f" ({tree.sizes[node]:,})" * (not depth) for node in nodes],
            [colours[node] for node in nodes],
            parts=[inside(node) if inside else tiles(node, depth + 1) for node in nodes],
            keys=nodes,
        )

    name = "Clusters by size" if opened == ROOT else title(opened)
    return Figure(name, list(filter(None, [tiles(opened, 0)])))


def themes_chart(result: Clustering) -> Figure:
    return size_chart(themes_at(result))


def map_chart(result: Clustering, themes: Themes | None = None) -> Figure:
    """A flat map for paper, with the name of each of the `themes` where it is densest."""
    themes = themes or themes_at(result)
    # A map that keeps neighbours together would show gaps between patients where there are none.
    is_linear = result.dataset.kind == "measurements"
    items, places = flat_positions(result.embedding, is_linear)
    theme_of = np.zeros(len(result.dataset), dtype=np.intp)
    for theme, rows in enumerate(themes.rows):
        theme_of[rows] = theme
    own, colours = theme_of[items], np.array(themes.colours, dtype=object)
    named = np.unique(own)[:_MOST_LABELS].tolist()
    x, y = np.array([_densest(places[own == theme]) for theme in named]).T
    how = "The first two principal components" if is_linear else "Similar ones lie close together"
    sample = f"a sample of {len(items):,} of " * (len(items) < len(themes.base))
    return Figure(
        f"Map of the {themes.kind}s",
        [
            Points(places[:, 0], places[:, 1], colours[own], size=_DOT),
            Labels(
                x,
                y + _ABOVE * np.ptp(places[:, 1]),
                [themes.names[theme] for theme in named],
                colours[named],
            ),
        ],
        HIDDEN,
        HIDDEN,
        square=True,
        caption=f"A dot for each of {sample}the {len(themes.base):,} {themes.noun}. {how}"
        + ("." if is_linear else "; the gaps between distant islands mean little."),
    )


def _densest(places: Matrix) -> Matrix:
    """The median may lie in the gap between two islands."""
    places = places[:_MOST_COMPARED]
    gaps = np.linalg.norm(places - places[:, None], axis=2)
    return np.asarray(places[np.quantile(gaps, 0.4, axis=1).argmin()])


def silhouette_chart(result: Clustering, parent: int, colour: Callable[[int], str]) -> Figure:
    """The children of `parent`, best first, each as a few quantiles however many items it has."""
    tree, scores = result.tree, result.scores
    assert scores is not None
    children = tree.children(parent)
    children = children[~np.isnan(scores.nodes[children])]
    shares = tree.sizes[children] / max(tree.sizes[children].sum(), 1)
    marks: list[Mark] = []
    left = 0.0
    for place in np.argsort(-scores.nodes[children], kind="stable"):
        node, width = int(children[place]), shares[place]
        values = scores.items[tree.depth[parent]][tree.members(node)]
        values = values[~np.isnan(values)]
        values = np.sort(values[:: len(values) // _MOST_MEASURED + 1])[::-1]
        heights = values[evenly_spaced(len(values), max(2, round(width * _STEPS)))]
        edges, name = np.linspace(left, left + width, len(heights) + 1), result.titles[node]
        note = f"{name}\nSilhouette {scores.nodes[node]:z.2f}"
        marks.append(Histogram(edges, heights, colour(node), name=name, key=node, note=note))
        left += width + 0.1 / max(len(children), 10)
    if marks:
        marks.append(Rule(y=scores.levels[tree.depth[parent]], text="mean", colour=INK))
    return Figure("Silhouettes", marks, HIDDEN, Axis("Silhouette"))


def count_chart(choice: CountChoice) -> Figure:
    pairs = zip(choice.counts, choice.scores, strict=True)
    notes = [f"{counted(count, 'cluster')}: {value:z.3f}" for count, value in pairs]
    return Figure(
        "Choice of the number of clusters",
        [
            Line(choice.counts, choice.scores, dots=True, notes=notes),
            Rule(x=choice.chosen, text=f"chosen: {choice.chosen}", colour=INK),
        ],
        Axis("Number of top-level clusters", "count"),
        Axis("Silhouette"),
    )


def ranking_chart(comparison: Comparison | Ranking) -> Figure:
    scores = [row.overall for row in comparison.rows]
    return Figure(
        "Overall score by algorithm",
        [Bars(scores, [BLUE] + [GREY] * (len(scores) - 1), texts=list(map(shown, scores)))],
        Axis(range=(0, 1)),
        Axis(names=[row.name for row in comparison.rows]),
        caption="The overall score weighs the measures below. It would be 1 for an algorithm that "
        "led on all of them.",
    )


def groups_chart(
    counts: Ints, clusters: Sequence[str], colours: Sequence[str], groups: Sequence[str]
) -> Figure:
    """`counts` is clusters by groups, and a cell's key its place there. Matches lie on a diagonal.

    Of very many groups, the largest are shown.
    """
    totals = counts.sum(axis=0)
    largest = np.argsort(-totals, kind="stable")[:_MOST_GROUPS]
    rows = np.sort(largest[totals[largest] > 0])
    columns = np.argsort(counts[:, rows].argmax(axis=1), kind="stable") if len(rows) else rows
    shares = (counts[:, rows] / totals[rows])[columns].T

    def key(row: int, column: int) -> tuple[int, int]:
        return int(columns[column]), int(rows[row])

    def note(row: int, column: int) -> str:
        cluster, group = key(row, column)
        items = counted(int(counts[cluster, group]), "item")
        names = f"Cluster: {clusters[cluster]}\nGroup: {groups[group]}"
        return f"{names}\n{items}, {shares[row, column]:.0%} of the group’s {totals[group]:,}"

    texts = [[f"{share:.0%}" * (share >= 0.05) for share in row] for row in shares.tolist()]
    return Figure(
        "Share of each group in each cluster",
        [Cells(shares, texts, key=key, note=note)],
        Axis(names=[clusters[at] for at in columns], colours=[colours[at] for at in columns]),
        Axis(names=[groups[at] for at in rows]),
    )
