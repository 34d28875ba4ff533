"""What the tab is showing: one result with its history, and one selection. No Qt."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Flag, auto

import numpy as np

from blanket_desktop.arrays import Ints, Matrix
from blanket_desktop.clustering.edit.edits import follow
from blanket_desktop.clustering.edit.history import History
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT, Tree

from .colouring import Colouring, carried_palette


class Change(Flag):
    """A new result is also a change of everything below it."""

    RESULT = auto()
    TREE = auto()
    SCORES = auto()
    MAP = auto()
    COLOURS = auto()
    SELECTION = auto()
    NEWS = auto()


@dataclass(frozen=True, eq=False)
class Selection:
    """Some clusters, or some items, or nothing.

    A `caption` marks items that were found rather than picked, such as a search's or a group's.
    `named` holds the clusters whose name a search matched.
    """

    nodes: tuple[int, ...] = ()
    items: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    caption: str = ""
    named: tuple[int, ...] = ()

    @property
    def node(self) -> int | None:
        return self.nodes[0] if len(self.nodes) == 1 else None

    @property
    def item(self) -> int | None:
        return int(self.items[0]) if len(self.items) == 1 and not self.caption else None

    @property
    def is_everything(self) -> bool:
        return not self.caption and not len(self.items) and self.nodes in ((), (ROOT,))

    def members(self, tree: Tree) -> Ints:
        if self.is_everything:
            return tree.order
        chosen = set(self.nodes)
        outermost = [node for node in self.nodes if chosen.isdisjoint(tree.lineage(node)[:-1])]
        return np.concatenate([self.items, *map(tree.members, outermost)])

    def enclosing(self, tree: Tree) -> int:
        """The smallest cluster that holds all that is selected."""
        leaves = tree.leaf_of[self.members(tree)]
        leaves = leaves[leaves >= 0]
        if not len(leaves):
            return ROOT
        return max(node for node in tree.lineage(leaves.min()) if leaves.max() < tree.end[node])


class Session:
    """Views subscribe, and change the selection only through `select`, so they never disagree."""

    history: History
    colouring: Colouring
    outline: Matrix | None
    """Where the items stand until the map is ready."""

    def __init__(self) -> None:
        self.has_result = False
        self.selection = Selection()
        self.chooser: object = None
        self.news = ""
        self._before: Clustering | None = None
        # By the number of edits, so that undo and redo bring back the colours too.
        self._palettes: dict[int, list[str]] = {}
        self._subscribers: list[tuple[Change, Callable[[Change], object]]] = []

    def subscribe(self, interests: Change, callback: Callable[[Change], object]) -> None:
        self._subscribers.append((interests, callback))

    @property
    def result(self) -> Clustering:
        return self.history.current

    @property
    def positions(self) -> Matrix | None:
        return self.outline if self.result.positions is None else self.result.positions

    def open(self, result: Clustering, outline: Matrix | None, *, saved: bool = False) -> None:
        by_group = self.has_result and self.colouring.by_group
        self.history, self.outline, self.has_result = History(result, saved), outline, True
        self.selection, self.chooser, self._before = Selection(), None, None
        self.colouring, self.news = Colouring(result, by_group), ""
        self._palettes = {len(result.edits): self.colouring.palette}
        self._announce(~Change(0))

    def select(self, selection: Selection, chooser: object = None) -> None:
        """`chooser` is the view that the user made the choice in, which need not move."""
        self.selection, self.chooser = selection, chooser
        self._announce(Change.SELECTION)

    def select_node(self, node: int, chooser: object = None) -> None:
        self.select(Selection(nodes=(int(node),)), chooser)

    def select_item(self, item: int, chooser: object = None) -> None:
        self.select(Selection(items=np.array([item], dtype=np.intp)), chooser)

    def select_group(self, group: int, within: int = ROOT) -> None:
        result = self.result
        members = result.tree.members(within)
        caption = f"Group “{result.dataset.group_names[group]}”"
        caption += "" if within == ROOT else f" in “{result.titles[within]}”"
        items = members[result.dataset.groups[members] == group]
        self.select(Selection(items=items, caption=caption))

    def colour_by_group(self, by_group: bool) -> None:
        self.colouring = Colouring(self.result, by_group, self.colouring.palette)
        self._announce(Change.COLOURS)

    def apply(self, edited: Clustering) -> None:
        palette = carried_palette(self.result.tree, self.colouring.palette, edited.tree)
        self._palettes[len(edited.edits)] = palette
        self._step(lambda: self.history.push(edited))

    def undo(self) -> None:
        if label := self.history.undo_label:
            self._step(self.history.undo)
            self.tell(f"Undid: {label}")

    def redo(self) -> None:
        if label := self.history.redo_label:
            self._step(self.history.redo)
            self.tell(f"Redid: {label}")

    def tell(self, news: str) -> None:
        """Say what a command did, or that it did nothing."""
        self.news = news
        self._announce(Change.NEWS)

    def add_scores(self, scored: Clustering) -> None:
        self.history.add_scores(scored)
        self._announce(Change.SCORES)

    def add_places(self, outline: Matrix | None, positions: Matrix | None) -> None:
        shown, self.outline = self.positions, outline
        if positions is not None and self.result.positions is None:
            self.history.add_positions(positions)
        if self.positions is not shown:
            self._announce(Change.MAP)

    def follow(self, node: int) -> int:
        """A node's number after the latest edit, undo or redo, from its number before."""
        return ROOT if self._before is None else follow(self._before, node, self.result)

    def _step(self, move: Callable[[], Clustering]) -> None:
        before = self.result
        if move() is before:
            return
        self._before, self.chooser = before, None
        self.selection = replace(
            self.selection,
            nodes=tuple(dict.fromkeys(map(self.follow, self.selection.nodes))),
            named=(),
        )
        palette = self._palettes[len(self.result.edits)]
        self.colouring = Colouring(self.result, self.colouring.by_group, palette)
        self._announce(Change.TREE | Change.SCORES | Change.COLOURS | Change.SELECTION)

    def _announce(self, change: Change) -> None:
        for interests, callback in self._subscribers:
            if change & interests:
                callback(change)
