"""A clustering as a report: to explore in a browser, to print, or to edit in Word."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..clustering.charts import map_chart, treemap_chart
from ..clustering.describe import quality
from ..clustering.describe.disclosure import Disclosure
from ..clustering.describe.scores import describe_silhouette, scored
from ..clustering.result import Clustering, Scores
from ..clustering.tree import ROOT
from ..documents.blocks import (
    Block,
    Document,
    Heading,
    Interactive,
    Paragraph,
    Span,
    Text,
    TextTable,
)
from ..documents.html import html_page
from ..findings.small_counts import FEWEST
from ..messages import shown
from ..storage.project import inputs_of
from ..writing.files import Inputs, Location, write_bytes
from .methods import methods_paragraph, settings_used
from .report_findings import Findings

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
    disclosure = None if include_texts else Disclosure(result)
    title: _Namer = cache(disclosure.title) if disclosure else result.titles.__getitem__
    subtitle = cache((disclosure or result.groups).subtitle)
    findings = Findings(result, title, disclosure)
    treemap = replace(
        treemap_chart(tree, title, result.colours), caption="Area shows the number of items."
    )
    blocks = [
        *_opening(result, include_texts),
        *findings.blocks(),
        Heading("Maps"),
        Interactive(
            "treemap.html", lambda: _tree_data(result, title, subtitle, include_texts), treemap
        ),
    ]
    if tree.levels:
        has_groups = any(map(subtitle, np.flatnonzero(tree.depth <= 2).tolist()))
        clusters = _clusters(result, scores, title, subtitle if has_groups else None)
        blocks += [map_chart(result, findings.themes), *_scores(result, scores, clusters)]
    notices = [each.text for each in result.all_notices if include_texts or not each.private]
    blocks += [
        Heading("Methods"),
        Paragraph(methods_paragraph(result)),
        *(Paragraph(notice, "note") for notice in notices),
        TextTable(["Setting", "Value"], settings_used(result), labels=2),
    ]
    return Document(f"Clusters in {result.dataset.source}", blocks)


def _opening(result: Clustering, include_texts: bool) -> Iterator[Block]:
    is_measured = result.dataset.kind == "measurements"
    if include_texts:
        yield Paragraph(
            f"This report may hold the items’ own {'names' if is_measured else 'texts'} and keys, "
            "and small counts. Share it only with people who may see the data.",
            "warning",
        )
    elif is_measured:
        yield Paragraph(
            "Single items and their keys are left out. So is any figure or generated name that "
            f"rests on fewer than {FEWEST} items, but for the clusters’ sizes.",
            "note",
        )
    else:
        yield Paragraph(
            "The items’ texts and keys are left out. Titles were either typed by hand or made of "
            f"words that at least {FEWEST} items share; other clusters go by their number.",
            "note",
        )
    if (verdict := quality.verdict(result)) and verdict.is_warning:
        yield Paragraph((Span(f"{verdict.headline}. ", "bold"), verdict.advice), "warning")


def _clusters(
    result: Clustering, scores: Scores, title: _Namer, subtitle: _Namer | None
) -> TextTable:
    tree, stability = result.tree, result.stability
    rows: list[list[Text]] = []
    for node in tree.children(ROOT).tolist():
        cells: dict[str, Text] = {"No.": tree.paths[node]}
        cells["Cluster"] = Span(title(node), target=f"n{node}")
        if subtitle:
            cells["Commonest groups"] = subtitle(node)
        cells["Items"] = f"{tree.sizes[node]:,}"
        if stability:
            share = stability.get(node)
            cells["Stability"] = (
                "" if share is None else f"{share:.2f}, {quality.describe_stability(share)}"
            )
        cells["Silhouette"] = shown(scores.nodes[node])
        rows.append(list(cells.values()))
    return TextTable(list(cells), rows, labels=3 if subtitle else 2)


def _scores(result: Clustering, scores: Scores, clusters: TextTable) -> Iterator[Block]:
    yield Heading("Scores")
    if (verdict := quality.verdict(result)) and not verdict.is_warning:
        yield Paragraph((Span(f"{verdict.headline}. ", "bold"), verdict.advice))
    if result.stability:
        structure = quality.describe_structure(result.structure) if result.structure else ""
        yield Paragraph(f"{quality.ABOUT_STABILITY} {structure}")
    yield clusters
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
            f"of the {agreement.counts.sum():,} items with a group that are in their cluster’s "
            "commonest one.",
        )


def _tree_data(
    result: Clustering, title: _Namer, subtitle: _Namer, include_texts: bool
) -> dict[str, Any]:
    tree = result.tree
    data: dict[str, Any] = {
        "parents": [-1, *tree.parent[1:].tolist()],
        "titles": list(map(title, range(len(tree)))),
        "subtitles": list(map(subtitle, range(len(tree)))),
        "sizes": tree.sizes.tolist(),
        "colours": result.colours,
    }
    if include_texts:
        data["items"] = {
            "leaves": tree.leaf_of[tree.order].tolist(),
            "keys": result.dataset.keys[tree.order].tolist(),
            "texts": result.dataset.texts[tree.order].tolist(),
        }
    return data
