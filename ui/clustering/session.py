"""What the tab is showing: one result with its history, and one selection. No Qt."""

from collections.abc import Callable
from dataclasses import fields, replace
from enum import Flag, auto

import numpy as np

from blanket_desktop.arrays import Matrix
from blanket_desktop.clustering.edit.edits import follow, regroup
from blanket_desktop.clustering.edit.history import History
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT, Tree

from ..frame.announcer import Announcer
from ..inputs.items import same_items
from .colouring import Colouring
from .filtering import Filter, bands_named
from .known import Known, differs_only_in_groups
from .selection import Selection


class Change(Flag):
    """A new result is also a change of everything below it."""

    RESULT = auto()
    TREE = auto()
    SCORES = auto()
    MAP = auto()
    COLOURS = auto()
    SELECTION = auto()
    FILTER = auto()
    COLUMNS = auto()
    REMARKS = auto()
    NEWS = auto()


class Session(Announcer[Change]):
    """Views subscribe, and change the selection only through `select`, so they never disagree.

    The selection holds no item that the filter hides, so no edit of items reaches one unseen.
    """

    history: History
    colouring: Colouring
    outline: Matrix | None
    """Where the items stand until the map is ready."""

    def __init__(self) -> None:
        super().__init__()
        self.has_result = False
        self.selection = self.unfiltered = Selection()
        self.filter = Filter()
        self.chooser: object = None
        self.news = ""
        self.known: Known | None = None
        self._being_saved: History | None = None
        self._before: Clustering | None = None

    @property
    def result(self) -> Clustering:
        return self.history.current

    @property
    def tree(self) -> Tree:
        """As the filter leaves it."""
        return self.colouring.tree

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
            result = result.completed(positions=known.positions)
        column = self.colouring.column if self.has_result else None
        if not saved and result.ranking is None and self._has_same_groups(result.dataset):
            result = result.completed(ranking=self.result.ranking)
        self.history, self.outline, self.has_result = History(result, saved), outline, True
        self.selection, self.chooser, self._before = Selection(), None, None
        self.colouring, self.news = Colouring(result, bands_named(result.dataset, column)), ""
        self.filter, self.unfiltered = Filter(), self.selection
        self._announce(~Change(0))

    def select(self, selection: Selection, chooser: object = None) -> None:
        """`chooser` is the view that the user made the choice in, which need not move."""
        self.unfiltered, self.chooser = selection, chooser
        self.selection = selection.within(self.filter) if selection.caption else selection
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

    def select_band(self, band: int, chooser: object = None) -> None:
        """The items of one colour."""
        if (bands := self.colouring.bands) is None:
            self.select_node(self.colouring.top[band], chooser)
        else:
            caption = f"{bands.variable.label}: {bands.names[band]}"
            self.select(
                Selection(items=np.flatnonzero(bands.holds(band)), caption=caption), chooser
            )

    def set_filter(self, chosen: Filter) -> None:
        self.filter, self.chooser = chosen, None
        self.selection = self.unfiltered.within(chosen)
        if not self.selection.caption:
            self.unfiltered = self.selection
        self._recolour(self.colouring.column, chosen.applied_to(self.result.tree))
        self._announce(Change.FILTER | Change.COLOURS | Change.SELECTION)

    def colour_by(self, column: str | None) -> None:
        """None colours by cluster."""
        self._recolour(column, self.tree)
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
        result = self.result
        if _differ_only_in_remarks(before, result):
            self._announce(Change.REMARKS)
            return
        self._before, self.chooser = before, None
        nodes = tuple(dict.fromkeys(map(self.follow, self.selection.nodes)))
        self.selection = replace(self.selection, nodes=nodes, named=())
        self.unfiltered = replace(self.unfiltered, nodes=nodes, named=())
        change = Change.TREE | Change.SCORES | Change.COLOURS | Change.SELECTION | Change.REMARKS
        if result.dataset is not before.dataset:
            self.filter = self.filter.carried_to(result.dataset)
            change |= Change.COLUMNS | Change.FILTER
        self._recolour(self.colouring.column, self.filter.applied_to(result.tree))
        self._announce(change)

    def _has_same_groups(self, dataset: Dataset) -> bool:
        return self.shows(dataset) and np.array_equal(dataset.groups, self.result.dataset.groups)

    def _recolour(self, column: str | None, tree: Tree) -> None:
        self.colouring = Colouring(self.result, bands_named(self.result.dataset, column), tree)


def _differ_only_in_remarks(one: Clustering, other: Clustering) -> bool:
    rest = {each.name for each in fields(one)} - {"starred", "notes", "edits", "earlier"}
    return all(getattr(one, name) is getattr(other, name) for name in rest)
