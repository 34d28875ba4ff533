"""A clustering as one self-contained HTML page, to explore in a browser or to print."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..clustering.describe import quality
from ..clustering.describe.explore import typical_items
from ..clustering.describe.profiles import means_of_sets
from ..clustering.describe.scores import describe_silhouette, scored
from ..clustering.result import Clustering
from ..clustering.tree import ROOT
from ..findings.small_counts import FEWEST
from ..storage.project import inputs_of
from ..writing.files import Inputs, Location, write_bytes
from .disclosure import Disclosure
from .methods import methods_paragraph, settings_used
from .pages import render_page

_LEGEND_GROUPS = 30
_EXAMPLES = 3
_EXAMPLE_LENGTH = 160


@dataclass(frozen=True)
class _TopCluster:
    node: int
    path: str
    title: str
    colour: str
    size: int
    silhouette: float
    groups: str
    parts: list[tuple[str, int]]
    examples: list[str]
    means: list[tuple[str, str]]


def write_report(
    result: Clustering, path: Location, include_texts: bool = False, inputs: Inputs = ()
) -> None:
    page = report_html(result, include_texts)
    write_bytes(path, page.encode(), inputs_of(result, inputs))


def report_html(result: Clustering, include_texts: bool = False, for_print: bool = False) -> str:
    """Without `include_texts`, no item's text or key is in the page, seen or unseen.

    `for_print` leaves out the deeper levels and the list of items, which paper would not show.
    """
    result = scored(result)
    tree, scores = result.tree, result.scores
    assert scores is not None
    nodes = np.flatnonzero(tree.depth <= (2 if for_print else tree.levels)).tolist()
    top_nodes = tree.children(ROOT).tolist()
    top_members = list(map(tree.members, top_nodes))
    title: Callable[[int], str]
    if include_texts:
        title, subtitle = result.titles.__getitem__, result.groups.subtitle
        means = means_of_sets(result.dataset, top_members)
    else:
        disclosure = Disclosure(result)
        title, subtitle = disclosure.title, disclosure.subtitle
        means = disclosure.means(top_members)
    titles, subtitles = ({node: name(node) for node in nodes} for name in (title, subtitle))
    top = [
        _TopCluster(
            node,
            tree.paths[node],
            titles[node],
            result.groups.colours[node],
            int(tree.sizes[node]),
            scores.nodes[node],
            subtitles[node],
            [(titles[child], int(tree.sizes[child])) for child in tree.children(node).tolist()],
            _examples(result, node) if include_texts else [],
            own_means,
        )
        for node, own_means in zip(top_nodes, means, strict=True)
    ]
    data = _tree_data(result, titles, subtitles)
    if include_texts and not for_print:
        data["items"] = _item_data(result)
    return render_page(
        "clustering.html",
        source=result.dataset.source,
        is_measured=result.dataset.kind == "measurements",
        placed=int(tree.sizes[ROOT]),
        set_aside=len(result.embedding.set_aside),
        leaves=int(tree.is_leaf.sum()),
        scores=scores,
        describe=describe_silhouette,
        verdict=quality.verdict(result),
        stability={
            node: f"{share:.2f}, {quality.describe_stability(share)}"
            for node, share in result.stability.items()
        },
        about_stability=quality.ABOUT_STABILITY,
        structure=result.structure and quality.describe_structure(result.structure),
        top=top,
        legend=_legend(result, subtitles),
        methods=methods_paragraph(result),
        settings=settings_used(result),
        notices=[each.text for each in result.all_notices if include_texts or not each.private],
        include_texts=include_texts,
        fewest=FEWEST,
        data=data,
    )


def printed_report(result: Clustering, include_texts: bool) -> str:
    return report_html(result, include_texts, for_print=True)


def _examples(result: Clustering, node: int) -> list[str]:
    labels = map(result.dataset.label, typical_items(result, node, _EXAMPLES).tolist())
    return [
        text if len(text) <= _EXAMPLE_LENGTH else f"{text[:_EXAMPLE_LENGTH]}…" for text in labels
    ]


def _legend(result: Clustering, subtitles: dict[int, str]) -> list[tuple[str, str]]:
    """The name and colour of the groups that prevail in the largest clusters."""
    groups, names = result.groups, result.dataset.group_names
    named = [node for node, subtitle in subtitles.items() if subtitle]
    named.sort(key=lambda node: -result.tree.sizes[node])
    colours = {int(groups.prevailing[node]): groups.colours[node] for node in named}
    return [(names[group], colours[group]) for group in sorted(list(colours)[:_LEGEND_GROUPS])]


def _tree_data(
    result: Clustering, titles: dict[int, str], subtitles: dict[int, str]
) -> dict[str, Any]:
    nodes, tree = list(titles), result.tree
    return {
        "parents": [-1, *np.searchsorted(nodes, tree.parent[nodes[1:]]).tolist()],
        "titles": list(titles.values()),
        "subtitles": list(subtitles.values()),
        "sizes": tree.sizes[nodes].tolist(),
        "colours": [result.groups.colours[node] for node in nodes],
    }


def _item_data(result: Clustering) -> dict[str, Any]:
    order = result.tree.order
    return {
        "leaves": result.tree.leaf_of[order].tolist(),
        "keys": result.dataset.keys[order].tolist(),
        "texts": result.dataset.texts[order].tolist(),
    }
