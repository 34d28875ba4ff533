"""What there is to say about the selection, as rich text in which every name is escaped."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from html import escape

import numpy as np

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.describe.explore import (
    keywords,
    neighbours_of,
    offered_titles,
    phrase_support,
    typical_items,
)
from blanket_desktop.clustering.describe.names import non_answer_node, theme_count
from blanket_desktop.clustering.describe.profiles import column_means
from blanket_desktop.clustering.describe.quality import describe_stability, verdict
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT, Tree
from blanket_desktop.messages import counted, percent

from ..colouring import Colouring
from ..selection import Selection
from .item_text import cluster_of, item_facts, shortened, size_of

_LISTED = 6
_OTHER_TITLES = 3
_NEAREST, _NEAREST_TO_FILTER = 10, 2_000
_LISTED_GROUPS = 4
_MOST_COLUMNS = 30
_LONGEST_TEXT = 2_000
_NON_ANSWERS = "Replies such as “N/A” and “No comment”. They are counted apart from the themes."
_HOW_TO_CORRECT = (
    "Click a cluster or an item in any view to read about it here. To correct the tree, "
    "right-click it, or drag it onto a cluster in the list."
)


def describe(result: Clustering, colouring: Colouring, selection: Selection) -> Iterator[str]:
    """The page so far, each time a part is ready: the quick parts come first."""
    if selection.is_everything:
        parts = _overview(result, colouring.tree)
    elif selection.node is not None:
        parts = _cluster(result, colouring, selection.node)
    elif selection.item is not None:
        parts = _item(result, colouring.tree, selection.item)
    else:
        parts = _several(result, colouring, selection)
    page = ""
    for part in parts:
        page += part
        yield page


def _overview(result: Clustering, shown: Tree) -> Iterator[str]:
    tree, aside = result.tree, len(result.embedding.set_aside)
    declined = non_answer_node(result.dataset, tree)
    shape = (
        f"{counted(theme_count(result.dataset, tree), 'top-level cluster')}, "
        f"{counted(tree.levels, 'level')} and {counted(int(tree.is_leaf.sum()), 'final cluster')}."
    )
    made = f"Made with {result.method} in {sum(result.seconds.values()):.1f} seconds."
    page = (
        _title(size_of(result, shown, ROOT)) + _note(result, ROOT) + _paragraph(f"{shape} {made}")
    )
    if judged := verdict(result):
        page += f"<p><b>{escape(judged.headline)}.</b> {escape(judged.advice)}</p>"
    if declined is not None:
        count = size_of(result, shown, declined)
        page += f"<p>{_link('node', declined, f'{count} gave no answer')}</p>"
    if result.ignored_words:
        page += _paragraph(f"Left out of titles: {', '.join(result.ignored_words)}.")
    if aside:
        words = counted(aside, "item") + " set aside" + " in all" * (shown is not tree)
        reasons = Counter(result.embedding.set_aside.values())
        why = "; ".join(f"{count:,}: " * (count < aside) + each for each, count in reasons.items())
        page += f"<p>{_link('aside', 0, words)} ({escape(why)})</p>"
    noted = {node: result.titles[node] for node in result.notes if node != ROOT}
    page += _section("Clusters with a note", _lines("node", noted))
    yield page + "".join(
        _quiet(text) for text in (*(each.text for each in result.all_notices), _HOW_TO_CORRECT)
    )


def _cluster(result: Clustering, colouring: Colouring, node: int) -> Iterator[str]:
    tree, dataset = colouring.tree, result.dataset
    facts = [size_of(result, tree, node)]
    if not tree.is_leaf[node]:
        facts.append(counted(len(tree.children(node)), "cluster"))
    if node in result.stability:
        facts.append(describe_stability(result.stability[node]))
    if result.scores is not None and not np.isnan(result.scores.nodes[node]):
        facts.append(f"silhouette {result.scores.nodes[node]:z.2f}")
    yield _title(result.titles[node]) + _quiet(" · ".join(facts)) + _note(result, node)
    if not tree.sizes[node]:
        return

    groups = colouring.groups.makeup(node)
    grouped = sum(count for _, count in groups)
    makeup = [
        (colouring.group_colours[group], _link("group", group, dataset.group_names[group]), count)
        for group, count in groups[:_LISTED_GROUPS]
    ]
    yield (
        _means(result, tree, node)
        + _wording(result, node)
        + _section(f"Groups, of the {counted(grouped, 'item')} with one", _shares(makeup, grouped))
        + _section(
            "Typical items",
            _items(result, typical_items(replace(result, tree=tree), node, _LISTED)),
        )
    )


def _wording(result: Clustering, node: int) -> str:
    """What the title rests on, and what else it could be."""
    if result.dataset.kind == "measurements":
        words = ", ".join(keywords(result, node))
        return _section("Keywords", words and _paragraph(words))
    if node == non_answer_node(result.dataset, result.tree):
        return _quiet(_NON_ANSWERS)
    rows, size = "", int(result.tree.sizes[node])
    for each in phrase_support(result, node, _LISTED):
        about, share = "about " * each.is_estimate, escape(percent(each.items / size))
        notes = {"more have a part": each.in_part, "negated": each.denying}
        said = ", ".join(f"{count:,} {what}" for what, count in notes.items() if count)
        note = said and f' <span class="quiet">({said})</span>'
        rows += (
            f'<tr><td align="right" style="white-space:nowrap">{about}{each.items:,}</td>'
            f'<td width="40" align="right" class="quiet">{share}</td>'
            f'<td style="padding-left:8px">{escape(each.phrase)}{note}</td></tr>'
        )
    table = rows and f'<table cellspacing="0">{rows}</table>'
    others = "".join(
        f'<p><a href="title:{node}#{title.text.encode().hex()}">{escape(title.text)}</a></p>'
        for title in offered_titles(result, node, _OTHER_TITLES)
    )
    heading = f"Items with each phrase, of all {size:,}"
    return _section(heading, table) + _section("Click for another title", others)


def _item(result: Clustering, shown: Tree, item: int) -> Iterator[str]:
    tree, dataset = result.tree, result.dataset
    facts = item_facts(result, item)
    if tree.leaf_of[item] < 0:
        facts.append(cluster_of(result, item))
    page = _title(shortened(dataset.label(item), _LONGEST_TEXT)) + _quiet(" · ".join(facts))
    steps = tree.lineage(tree.leaf_of[item])[1:] if tree.leaf_of[item] >= 0 else []
    place = " › ".join(_link("node", node, result.titles[node]) for node in steps)
    page += _section("In", place and f"<p>{place}</p>")
    if dataset.kind == "measurements" and dataset.table is not None:
        cells = dataset.table.take(np.array([item]))
        values = (f"{name}: {cells.texts(name)[0]}" for name in cells.grid.columns[:_MOST_COLUMNS])
        page += _section("Values", _paragraph(" · ".join(values)))
    yield page
    near = neighbours_of(result, item, _NEAREST if shown is tree else _NEAREST_TO_FILTER)[0]
    yield _section("Nearest items", _items(result, near[shown.leaf_of[near] >= 0][:_NEAREST]))


def _several(result: Clustering, colouring: Colouring, selection: Selection) -> Iterator[str]:
    tree, items = result.tree, selection.members(colouring.tree)
    picked = counted(len(selection.nodes), "cluster") if selection.nodes else "Several items"
    leaves = tree.leaf_of[items]
    counts = np.bincount(tree.ancestors_at(1)[leaves[leaves >= 0]], minlength=1)
    spread = [
        (colouring.of_node[node], _link("node", node, result.titles[node]), int(counts[node]))
        for node in np.argsort(-counts, kind="stable")[:_LISTED].tolist()
        if counts[node]
    ]
    named = sorted(selection.named, key=lambda node: -tree.sizes[node])[: 2 * _LISTED]
    yield (
        _title(selection.caption or picked)
        + _quiet(counted(len(items), "item"))
        + _section(f"Where the {len(items):,} are", _shares(spread, len(items)))
        + _section("Clusters so named", _lines("node", {at: result.titles[at] for at in named}))
    )


def _means(result: Clustering, shown: Tree, node: int) -> str:
    """Each measurement here, beside that among all that are shown; nothing for other data."""
    own, overall = (
        column_means(result.dataset, each) for each in (shown.members(node), shown.order)
    )
    rows = "".join(
        f'<tr><td>{escape(name)}</td><td align="right"><b>{_share_below(mean)}</b></td>'
        f'<td align="right" class="quiet">{_share_below(usual)}</td></tr>'
        for (name, mean), (_, usual) in zip(own, overall, strict=True)
    )
    return rows and (
        '<table width="100%" cellspacing="2"><tr class="quiet"><td>Mean</td>'
        f'<td align="right">Here</td><td align="right">Overall</td></tr>{rows}</table>'
    )


def _share_below(value: str) -> str:
    """Side by side, two of "Yes (63% of 168)" would run into each other."""
    return "<br>(".join(escape(value).rsplit(" (", 1))


def _note(result: Clustering, node: int) -> str:
    note = result.notes.get(node, "")
    return _section("Your note", note and f'<p style="white-space:pre-wrap">{escape(note)}</p>')


def _title(text: str) -> str:
    return f"<h3>{escape(text)}</h3>"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _quiet(text: str) -> str:
    return f'<p class="quiet">{escape(text)}</p>'


def _section(heading: str, body: str) -> str:
    return f"<h4>{heading}</h4>{body}" if body else ""


def _link(kind: str, number: int, text: str) -> str:
    return f'<a href="{kind}:{number}">{escape(shortened(text))}</a>'


def _lines(kind: str, texts: dict[int, str]) -> str:
    return "".join(f"<p>{_link(kind, number, text)}</p>" for number, text in texts.items())


def _items(result: Clustering, items: Ints) -> str:
    return _lines("item", {item: result.dataset.label(item) for item in items.tolist()})


def _shares(entries: list[tuple[str, str, int]], total: int) -> str:
    rows = "".join(
        f'<tr><td width="14" style="color:{colour}">●</td><td>{link}</td>'
        f'<td width="40" align="right">{escape(percent(count / total))}</td></tr>'
        for colour, link, count in entries
    )
    return rows and f'<table width="100%" cellspacing="0">{rows}</table>'
