"""A clustering as a report: to explore in a browser, to print, or to edit in Word."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..clustering.describe import quality
from ..clustering.describe.charts import treemap_chart
from ..clustering.describe.explore import typical_items
from ..clustering.describe.profiles import means_of_sets
from ..clustering.describe.scores import describe_silhouette, scored
from ..clustering.result import Clustering, Scores
from ..clustering.tree import ROOT
from ..documents.blocks import (
    Block,
    Document,
    Heading,
    Highlight,
    Highlights,
    Interactive,
    Paragraph,
    Span,
    Text,
    TextTable,
)
from ..documents.html import html_page
from ..findings.small_counts import FEWEST
from ..messages import counted, shown
from ..storage.project import inputs_of
from ..writing.files import Inputs, Location, write_bytes
from .disclosure import Disclosure
from .methods import methods_paragraph, settings_used

_LEGEND_GROUPS = 30
_EXAMPLES, _EXAMPLE_LENGTH = 3, 160
_NAMED_PARTS, _MOST_MEANS = 4, 60

_Namer = Callable[[int], str]


def write_report(
    result: Clustering, path: Location, include_texts: bool = False, inputs: Inputs = ()
) -> None:
    page = report_html(result, include_texts)
    write_bytes(path, page.encode(), inputs_of(result, inputs))


def report_html(result: Clustering, include_texts: bool = False) -> str:
    return html_page(report_document(result, include_texts))


def report_document(result: Clustering, include_texts: bool = False) -> Document:
    """Without `include_texts`, no item's text or key is in it, seen or unseen."""
    result = scored(result)
    tree, scores = result.tree, result.scores
    assert scores is not None
    top = tree.children(ROOT).tolist()
    members = list(map(tree.members, top))
    title: _Namer
    subtitle: _Namer
    if include_texts:
        title, subtitle = result.titles.__getitem__, cache(result.groups.subtitle)
        means = means_of_sets(result.dataset, members)
    else:
        disclosure = Disclosure(result)
        title, subtitle = cache(disclosure.title), cache(disclosure.subtitle)
        means = disclosure.means(members)
    legend = _legend(result, subtitle)
    treemap = replace(
        treemap_chart(tree, title, result.groups.colours),
        caption="Area shows the number of items"
        + ", and colour the commonest group" * bool(legend)
        + ".",
        legend=legend,
    )
    blocks = [
        *_opening(result, scores, include_texts),
        Interactive(
            "treemap.html", lambda: _tree_data(result, title, subtitle, include_texts), treemap
        ),
    ]
    if top:
        clusters = _clusters(result, scores, title, subtitle if legend else None, include_texts)
        blocks += [Heading("Top-level clusters"), clusters, *_means(result, title, means)]
        blocks += _scores(result, scores)
    notices = [each.text for each in result.all_notices if include_texts or not each.private]
    blocks += [
        Heading("Methods"),
        Paragraph(methods_paragraph(result)),
        *(Paragraph(notice, "note") for notice in notices),
        TextTable(["Setting", "Value"], settings_used(result), labels=2),
    ]
    return Document(f"Clusters in {result.dataset.source}", blocks)


def _opening(result: Clustering, scores: Scores, include_texts: bool) -> Iterator[Block]:
    tree, is_measured = result.tree, result.dataset.kind == "measurements"
    if include_texts:
        yield Paragraph(
            f"This report holds the items’ own {'names' if is_measured else 'texts'} and keys. "
            "Share it only with people who may see the data.",
            "warning",
        )
    elif is_measured:
        yield Paragraph(
            "Single items and their keys are left out. So is any mean or generated name that "
            f"rests on fewer than {FEWEST} items.",
            "note",
        )
    else:
        yield Paragraph(
            "The items’ texts and keys are left out. Titles were either typed by hand or made of "
            f"words that at least {FEWEST} items share; other clusters go by their number.",
            "note",
        )
    if verdict := quality.verdict(result):
        words = Span(f"{verdict.headline}. ", "bold"), verdict.advice
        yield Paragraph(words, "warning" if verdict.is_warning else "plain")
    aside = len(result.embedding.set_aside)
    figures = {
        "items" + f" ({aside:,} more set aside)" * bool(aside): f"{tree.sizes[ROOT]:,}",
        "top-level clusters": f"{len(tree.children(ROOT)):,}",
        "final clusters": f"{tree.is_leaf.sum():,}",
    }
    if scores.levels:
        figures["top-level silhouette"] = shown(scores.levels[0])
    if scores.agreement:
        figures["agreement with groups"] = shown(scores.agreement.ami)
    yield Highlights([Highlight(value, name, stressed=True) for name, value in figures.items()])


def _number(result: Clustering, node: int) -> Span:
    return Span(result.tree.paths[node], swatch=result.groups.colours[node])


def _clusters(
    result: Clustering, scores: Scores, title: _Namer, subtitle: _Namer | None, include_texts: bool
) -> TextTable:
    tree, stability = result.tree, result.stability
    rows: list[list[Text]] = []
    for node in tree.children(ROOT).tolist():
        cells: dict[str, Text] = {"No.": _number(result, node)}
        cells["Cluster"] = Span(title(node), "bold", target=f"n{node}")
        if subtitle:
            cells["Commonest groups"] = subtitle(node)
        cells["Items"] = f"{tree.sizes[node]:,}"
        cells["Share"] = f"{tree.sizes[node] / tree.sizes[ROOT]:.1%}"
        if stability:
            share = stability.get(node)
            cells["Stability"] = (
                "" if share is None else f"{share:.2f}, {quality.describe_stability(share)}"
            )
        cells["Silhouette"] = shown(scores.nodes[node])
        rows.append(list(cells.values()))
        details = []
        if parts := sorted(tree.children(node).tolist(), key=lambda part: -tree.sizes[part]):
            named = (
                f"“{title(part)}” ({counted(tree.sizes[part], 'item')})"
                for part in parts[:_NAMED_PARTS]
            )
            lead = f"Splits into {counted(len(parts), 'smaller cluster')}"
            details.append(
                f"{lead}{', the largest being' * (len(parts) > _NAMED_PARTS)}: {' · '.join(named)}"
            )
        if include_texts:
            details.append(f"Typical: {' · '.join(_examples(result, node))}")
        if details:
            rows.append(["", Span("\n".join(details), "faint")])
    return TextTable(list(cells), rows, labels=3 if subtitle else 2)


def _means(
    result: Clustering, title: _Namer, means: list[list[tuple[str, str]]]
) -> Iterator[Block]:
    if means[0]:
        yield Heading("Means of the top-level clusters")
        yield TextTable(
            ["No.", "Cluster", *(name for name, _ in means[0][:_MOST_MEANS])],
            [
                [_number(result, node), title(node), *(mean for _, mean in own[:_MOST_MEANS])]
                for node, own in zip(result.tree.children(ROOT).tolist(), means, strict=True)
            ],
            note="In each column’s own units, leaving blank cells out. A category shows its "
            "commonest value and that value’s share."
            + f" Only the first {_MOST_MEANS} columns are shown."
            * (len(means[0]) > _MOST_MEANS),
            labels=2,
        )


def _scores(result: Clustering, scores: Scores) -> Iterator[Block]:
    yield Heading("Scores")
    if result.stability:
        structure = quality.describe_structure(result.structure) if result.structure else ""
        yield Paragraph(f"{quality.ABOUT_STABILITY} {structure}")
    yield TextTable(
        ["Level", "Clusters", "Silhouette", "The clusters are"],
        [
            [
                str(level + 1),
                f"{scores.cluster_counts[level]:,}",
                shown(score),
                describe_silhouette(score),
            ]
            for level, score in enumerate(scores.levels)
        ],
        note="The silhouette runs from −1 to 1. It is high where items lie nearer to their own "
        "cluster than to any other."
        + " Some values are means over a sample of the items."
        * scores.sampled,
    )
    if agreement := scores.agreement:
        yield TextTable(
            ["Top level against the groups", "Score"],
            [
                ["Adjusted mutual information", shown(agreement.ami)],
                ["Adjusted Rand index", shown(agreement.ari)],
                ["Purity", shown(agreement.purity, ".1%")],
            ],
            note="The first two are 0 for chance and 1 for a perfect match. Purity is the share "
            "of items that belong to their cluster’s commonest group.",
        )


def _examples(result: Clustering, node: int) -> list[str]:
    labels = map(result.dataset.label, typical_items(result, node, _EXAMPLES).tolist())
    return [
        text if len(text) <= _EXAMPLE_LENGTH else f"{text[:_EXAMPLE_LENGTH]}…" for text in labels
    ]


def _legend(result: Clustering, subtitle: _Namer) -> list[tuple[str, str]]:
    """The name and colour of the groups that prevail in the largest clusters."""
    groups, names, tree = result.groups, result.dataset.group_names, result.tree
    named = list(filter(subtitle, np.flatnonzero(tree.depth <= 2).tolist()))
    named.sort(key=lambda node: -tree.sizes[node])
    colours = {int(groups.prevailing[node]): groups.colours[node] for node in named}
    return [(names[group], colours[group]) for group in sorted(list(colours)[:_LEGEND_GROUPS])]


def _tree_data(
    result: Clustering, title: _Namer, subtitle: _Namer, include_texts: bool
) -> dict[str, Any]:
    tree = result.tree
    data: dict[str, Any] = {
        "parents": [-1, *tree.parent[1:].tolist()],
        "titles": list(map(title, range(len(tree)))),
        "subtitles": list(map(subtitle, range(len(tree)))),
        "sizes": tree.sizes.tolist(),
        "colours": result.groups.colours,
    }
    if include_texts:
        data["items"] = {
            "leaves": tree.leaf_of[tree.order].tolist(),
            "keys": result.dataset.keys[tree.order].tolist(),
            "texts": result.dataset.texts[tree.order].tolist(),
        }
    return data
