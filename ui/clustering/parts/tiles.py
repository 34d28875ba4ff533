"""The cells of one opened cluster, which is all that the treemap is ever sent."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.figures.palette import blend
from blanket_desktop.messages import counted, percent

from ..colouring import Colouring
from .item_text import item_facts, shortened, size_of

# Beyond this many cells no label is legible, so a cluster's content is shown in pages.
_MOST_CELLS = 150
_MOST_TEXTURE = 600
_UNCHOSEN, _MIXED = "#d9dde3", "#eef0f3"
_NAMED_SHARES = 5
_TINTS = (0.24, 0.44, 0.32, 0.52, 0.38)

Cell = dict[str, Any]


@dataclass(frozen=True)
class Place:
    """A cluster, or within a crowded one the page reached by choosing `pages` in turn."""

    node: int
    pages: tuple[int, ...] = ()

    @property
    def id(self) -> str:
        return "n" + "/".join(map(str, (self.node, *self.pages)))

    @classmethod
    def from_id(cls, cell: str) -> Self:
        node, *pages = map(int, cell[1:].split("/"))
        return cls(node, tuple(pages))


class Tiles:
    def __init__(self, result: Clustering, colouring: Colouring, most: int = _MOST_CELLS) -> None:
        self._most = most
        self._result, self._tree, self._colouring = result, colouring.tree, colouring

    def place_showing(self, node: int, entry: int) -> Place:
        """Where `entry`, a child or an item of `node`, has a cell."""
        entries = self._entries(node)
        position, span, chosen = int((entries == entry).argmax()), range(len(entries)), []
        while pages := self._pages(span):
            chosen.append((position - span.start) // len(pages[0]))
            span = pages[chosen[-1]]
        return Place(node, tuple(chosen))

    def view(self, place: Place, chosen: Ints | None = None) -> dict[str, Any]:
        """If some items are `chosen`, the cells that hold none of them are grey."""
        titles, node = self._result.titles, place.node
        trail = [{"id": f"n{step}", "label": titles[step]} for step in self._tree.lineage(node)]
        entries = self._entries(node)
        span = range(len(entries))
        for depth, page in enumerate(place.pages, 1):
            span = self._pages(span)[page]
            trail.append({"id": Place(node, place.pages[:depth]).id, "label": _page_name(span)})
        shown = entries[span.start : span.stop].tolist() if len(span) <= self._most else []
        if len(span) > self._most:
            cells = self._page_cells(place, entries, span)
        elif self._tree.is_leaf[node]:
            cells = [self._item_cell(item, rank) for rank, item in enumerate(shown)]
        else:
            cells = [self._cluster_cell(child, _MOST_TEXTURE // len(shown)) for child in shown]
        if chosen is not None:
            for cell, count in zip(cells, self._held(node, shown, chosen), strict=False):
                cell["note"] += f"\n{count:,} selected" * cell["opens"]
                if not count:
                    cell["color"] = _UNCHOSEN
                    cell.pop("groups", None)
        return {"trail": trail, "group": {**trail[-1], "groups": cells}}

    def _held(self, node: int, entries: list[int], chosen: Ints) -> list[int]:
        """How many of the chosen items each of the node's children or items holds."""
        tree = self._tree
        if tree.is_leaf[node]:
            return list(np.isin(entries, chosen).astype(int))
        leaves = tree.leaf_of[chosen]
        clusters = tree.ancestors_at(tree.depth[node] + 1)[leaves[leaves >= 0]]
        return list(np.bincount(clusters, minlength=len(tree))[entries])

    def _pages(self, span: range) -> list[range]:
        """The parts of a span that is too long to show, or none."""
        size = 1
        while len(span) > size * self._most:
            size *= self._most
        starts = range(0, len(span), size) if size > 1 else ()
        return [span[start : start + size] for start in starts]

    def _entries(self, node: int) -> Ints:
        tree, children = self._tree, self._tree.children(node)
        return tree.members(node) if tree.is_leaf[node] else children[tree.sizes[children] > 0]

    def _page_cells(self, place: Place, entries: Ints, span: range) -> list[Cell]:
        cells = []
        for number, page in enumerate(self._pages(span)):
            size = len(page)
            if not self._tree.is_leaf[place.node]:
                size = int(self._tree.sizes[entries[page.start : page.stop]].sum())
            cells.append(
                {
                    "id": Place(place.node, (*place.pages, number)).id,
                    "label": _page_name(page),
                    "weight": size,
                    "color": self._shade(place.node, number),
                    "opens": True,
                    "note": counted(size, "item"),
                }
            )
        return cells

    def _item_cell(self, item: int, rank: int) -> Cell:
        colour, bands = self._colouring.of_item(item), self._colouring.bands
        facts = item_facts(self._result, item)
        if bands is not None:
            facts.append(f"{bands.variable.label}: {bands.names[bands.codes[item]]}")
        return {
            "id": f"i{item}",
            "label": shortened(self._result.dataset.label(item)),
            "weight": 1,
            "color": _tinted(blend(colour, "#ffffff", 0.15), rank * (bands is None)),
            "opens": False,
            "note": "\n".join(facts),
        }

    def _cluster_cell(self, node: int, most_texture: int) -> Cell:
        tree, colouring = self._tree, self._colouring
        size, entries = int(tree.sizes[node]), self._entries(node)
        note = size_of(self._result, tree, node)
        if not tree.is_leaf[node]:
            note += f" in {counted(len(entries), 'cluster')}"
        if colouring.bands is not None:
            parts = [(count, _tinted(colour, 2)) for count, colour in colouring.shares(node)]
            for label, count in sorted(colouring.mix(node), key=lambda at: -at[1])[:_NAMED_SHARES]:
                note += f"\n{percent(count / size)} {shortened(colouring.names[label], 60)}"
        else:
            sizes = np.ones_like(entries) if tree.is_leaf[node] else tree.sizes[entries]
            largest = np.sort(sizes)[::-1][:most_texture].tolist()
            parts = [(part, self._shade(node, rank)) for rank, part in enumerate(largest)]
        return {
            "id": f"n{node}",
            "label": shortened(self._result.titles[node]),
            "weight": size,
            "color": self._shade(node, tree.rank[node] * (tree.depth[node] > 1)),
            "opens": True,
            "note": note,
            "mixed": colouring.bands is not None,
            "groups": [{"weight": weight, "color": colour} for weight, colour in parts],
        }

    def _shade(self, node: int, rank: int) -> str:
        """By a column, no one colour is true of a cluster: its parts carry them."""
        is_mixed = self._colouring.bands is not None
        return _MIXED if is_mixed else _tinted(self._colouring.of_node[node], rank)


def _tinted(colour: str, rank: int) -> str:
    """Neighbours of one colour differ a little, so that each can be made out."""
    return blend(colour, "#ffffff", _TINTS[rank % len(_TINTS)])


def _page_name(span: range) -> str:
    return f"{span.start + 1:,} to {span.stop:,}"
