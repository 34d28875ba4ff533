"""The cells of one opened cluster, which is all that the treemap is ever sent."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.figures.palette import blend
from blanket_desktop.messages import counted

from ..colouring import Colouring
from .item_text import item_facts, shortened

# Beyond this many cells no label is legible, so a cluster's content is shown in pages.
_MOST_CELLS = 150
_MOST_TEXTURE = 600
_UNCHOSEN = "#d9dde3"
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
        self._result, self._tree, self._colouring = result, result.tree, colouring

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
        if not shown:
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
        return self._tree.members(node) if self._tree.is_leaf[node] else self._tree.children(node)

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
                    "color": _tinted(self._colouring.of_node[place.node], number),
                    "opens": True,
                    "note": counted(size, "item"),
                }
            )
        return cells

    def _item_cell(self, item: int, rank: int) -> Cell:
        return {
            "id": f"i{item}",
            "label": shortened(self._result.dataset.label(item)),
            "weight": 1,
            "color": _tinted(blend(self._colouring.of_item(item), "#ffffff", 0.15), rank),
            "opens": False,
            "note": "\n".join(item_facts(self._result, item)),
        }

    def _cluster_cell(self, node: int, most_texture: int) -> Cell:
        tree, colouring = self._tree, self._colouring
        size, entries = int(tree.sizes[node]), self._entries(node)
        note = counted(size, "item")
        if tree.is_leaf[node]:
            parts = [(1, colouring.of_item(item)) for item in entries[:most_texture].tolist()]
        else:
            note += f" in {counted(len(entries), 'cluster')}"
            largest = entries[(-tree.sizes[entries]).argsort(kind="stable")[:most_texture]]
            parts = [(int(tree.sizes[child]), colouring.of_node[child]) for child in largest]
        if (group := colouring.groups.prevailing[node]) >= 0:
            note += f"\nCommonest group: {self._result.dataset.group_names[group]}"
        return {
            "id": f"n{node}",
            "label": shortened(self._result.titles[node]),
            "weight": size,
            "color": _tinted(colouring.of_node[node], tree.rank[node] * (tree.depth[node] > 1)),
            "opens": True,
            "note": note,
            "groups": [
                {"weight": weight, "color": _tinted(colour, rank)}
                for rank, (weight, colour) in enumerate(parts)
            ],
        }


def _tinted(colour: str, rank: int) -> str:
    """Neighbours of one colour differ a little, so that each can be made out."""
    return blend(colour, "#ffffff", _TINTS[rank % len(_TINTS)])


def _page_name(span: range) -> str:
    return f"{span.start + 1:,} to {span.stop:,}"
