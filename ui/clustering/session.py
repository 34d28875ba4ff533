"""What the tab is showing: one result with its history, and one selection. No Qt."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Flag, auto

import numpy as np

from blanket_desktop.arrays import Ints, Matrix
from blanket_desktop.clustering.edit.edits import follow, regroup
from blanket_desktop.clustering.edit.history import History
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT, Tree

from ..inputs.items import same_items
from .colouring import Colouring
from .filtering import Filter
from .known import Known, differs_only_in_groups


class Change(Flag):
    """A new result is also a change of everything below it."""

    RESULT = auto()
    TREE = auto()
    SCORES = auto()
    MAP = auto()
    COLOURS = auto()
    SELECTION = auto()
    FILTER = auto()
    NEWS = auto()


@dataclass(frozen=True, eq=False)
class Selection:
    """Some clusters, or some items, or nothing.

    A `caption` marks items that were found rather than picked, such as a search's or a group's.
    `named` holds the clusters whose name a search matched, and `similarity` says how near each item
    is to a search by meaning.
    """

    nodes: tuple[int, ...] = ()
    items: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    caption: str = ""
    named: tuple[int, ...] = ()
    similarity: Matrix | None = None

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
        self.filter = Filter()
        self.chooser: object = None
        self.news = ""
        self.known: Known | None = None
        self._being_saved: History | None = None
        self._before: Clustering | None = None
        self._subscribers: list[tuple[Change, Callable[[Change], object]]] = []

    def subscribe(self, interests: Change, callback: Callable[[Change], object]) -> None:
        self._subscribers.append((interests, callback))

    @property
    def result(self) -> Clustering:
        return self.history.current

    @property
    def positions(self) -> Matrix | None:
        return self.outline if self.result.positions is None else self.result.positions

    @property
    def is_modified(self) -> bool:
        return self.has_result and self.history.modified

    def shows(self, dataset: Dataset) -> bool:
        return self.has_result and same_items(self.result.dataset, dataset)

    def was_regrouped_as(self, dataset: Dataset) -> bool:
        edits = self.result.edits
        return (
            bool(edits)
            and edits[-1].action == "regroup"
            and self.result.dataset.keys is dataset.keys
        )

    def known_of(self, dataset: Dataset) -> Known | None:
        return self.known if self.known and same_items(self.known.dataset, dataset) else None

    def learn(self, known: Known) -> None:
        self.known = known
        if self.has_result and known.fits(self.result.embedding):
            self.add_places(known.outline, known.positions)

    def known_for(self, result: Clustering) -> Known:
        if self.known is None or not self.known.fits(result.embedding):
            self.known = Known(result.dataset, result.embedding, positions=result.positions)
        return self.known

    def begin_save(self) -> Clustering:
        self._being_saved = self.history
        return self.result

    def end_save(self) -> bool:
        """False if a run ended meanwhile: its result is not the one in the file."""
        saved, self._being_saved = self._being_saved, None
        if saved is self.history:
            saved.mark_saved()
        return saved is self.history

    def regroup(self, dataset: Dataset, *, has_file: bool) -> bool:
        """If only the groups have changed, give them to the result, and say so."""
        result = self.result
        if not differs_only_in_groups(result.dataset, dataset):
            return False
        if (regrouped := regroup(result, dataset)) is result:
            return False
        if result.edits or has_file or self.history.can_redo:
            self.select(Selection())
            self.apply(regrouped)
            self.tell(regrouped.edits[-1].done)
        else:  # With no work in it, the result gains nothing that must be saved.
            self.open(replace(regrouped, edits=()))
        return True

    def open(self, result: Clustering, *, saved: bool = False) -> None:
        """With whatever is known of its map."""
        known = self.known_for(result)
        outline = known.outline
        if result.positions is None:
            result = replace(result, positions=known.positions)
        by_group = self.has_result and self.colouring.by_group
        self.history, self.outline, self.has_result = History(result, saved), outline, True
        self.selection, self.chooser, self._before = Selection(), None, None
        self.colouring, self.news = Colouring(result, by_group), ""
        self.filter = Filter()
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

    def set_filter(self, chosen: Filter) -> None:
        self.filter, self.chooser = chosen, None
        self._announce(Change.FILTER)

    def colour_by_group(self, by_group: bool) -> None:
        self.colouring = Colouring(self.result, by_group)
        self._announce(Change.COLOURS)

    def apply(self, edited: Clustering) -> None:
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
        self.colouring = Colouring(self.result, self.colouring.by_group)
        self._announce(Change.TREE | Change.SCORES | Change.COLOURS | Change.SELECTION)

    def _announce(self, change: Change) -> None:
        for interests, callback in self._subscribers:
            if change & interests:
                callback(change)
