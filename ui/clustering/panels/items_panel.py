"""The items of the selected cluster, or those that a search found."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy

from blanket_desktop.arrays import Floats, Ints
from blanket_desktop.clustering.describe.search import Search, clusters_named, spans_found
from blanket_desktop.clustering.edit.edits import follow
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.messages import counted
from blanket_desktop.readers.cells import strings

from ...views.item_columns import further_columns, lead_column
from ...views.own_columns import ColumnsMenu
from ...views.reading import ReadingTable
from ...widgets.layouts import column, row
from ...widgets.plain import button, label, menu_button, tooltip
from ...widgets.table import Index, TableColumn, text_ranks
from ...widgets.theme import colours
from ...workers.task import Task
from ..parts.cluster_tree import drag_selection
from ..parts.item_text import cluster_of
from ..selection import Selection
from ..session import Change, Session
from .panel import Panel

_STAR, _NO_STAR, _GOLD = "★", "☆", "#d99a00"
_STARRING = "Click to star an item as a quotation for the report (Ctrl+D)."
_MODES = "Words finds what contains every word you type. Meaning also finds other ways to say it."


class _ItemTable(ReadingTable):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag_selection(self, self._session)

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """A click on a star leaves the other views where they are."""
        if index.column() == 0 and isinstance(event, QMouseEvent):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)


def _cluster_column(result: Clustering, listed: Selection) -> TableColumn:
    """The top-level cluster or, in the list of one cluster, the part of it."""
    tree = result.tree
    level = int(max(tree.depth[list(listed.nodes)], default=0)) + (len(listed.nodes) <= 1)

    def keys() -> Floats:
        return np.append(text_ranks(strings(result.titles)), np.nan)[tree.labels(level)]

    return TableColumn("Cluster", lambda item: cluster_of(result, item, level), keys=keys)


def _find(search: Search, result: Clustering, query: str, by_meaning: bool) -> Selection:
    if by_meaning:
        items, similarity = search.by_meaning(query)
        return Selection(
            items=items, caption=f"Near in meaning to “{query}”", similarity=similarity
        )
    named = tuple(clusters_named(result, query).tolist())
    return Selection(items=search.containing(query), caption=f"Containing “{query}”", named=named)


class ItemsPanel(Panel):
    failed = Signal(object)
    star_clicked = Signal(object)
    _listed_in: Clustering
    _further: list[TableColumn]

    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.SELECTION | Change.REMARKS, lag=30)
        self.query = QLineEdit(placeholderText="Search the items", clearButtonEnabled=True)
        self.query.setAccessibleName("Search the items")
        self.mode = QComboBox()
        self.mode.addItems(["Words", "Meaning"])
        self.mode.setAccessibleName("Search by")
        self.mode.setToolTip(tooltip(_MODES))
        self.heading = label(role="muted", wrap=False)
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.table = _ItemTable(session)
        self.table.setAccessibleName("Items")
        self.table.setDragEnabled(True)
        self.table.ink = self._ink
        self.starred = button(_STAR, self._list_starred)
        self.starred.setProperty("role", "small")
        self.starred.setAccessibleName("List the starred items")
        self.starred.setToolTip("List the starred items")
        self.columns = ColumnsMenu(self)
        chooser = menu_button("Columns", self.columns)
        self.header = row((self.query, 1), self.mode, self.starred, chooser)
        self.setLayout(column(self.header, (self.table, 1), self.heading))
        self._star = TableColumn(_STAR, self._star_of, help=_STARRING, keys=self._star_keys)

        self._listed = Selection()
        self._picked: Ints | None = None
        self._following = False
        self._task = Task(self)
        self._pause = QTimer(self, singleShot=True, interval=25)
        self._pause.timeout.connect(self._search)
        self.query.textChanged.connect(lambda: self._pause.start())
        self.query.returnPressed.connect(self._search)
        self.mode.activated.connect(self._search)
        self.table.selectionModel().selectionChanged.connect(self._announce)
        self.table.clicked.connect(self._click)
        self.table.source.modelReset.connect(self._mark_picked)
        self.columns.changed.connect(self._relist)

    def forget(self) -> None:
        result = self._listed_in = self.session.result
        self._listed, self._picked = Selection(), None
        self._forget_query()
        self.table.forget()
        self.table.source.column_length = len(result.dataset)
        self._lead, self._further = lead_column(result.dataset), []
        self._finder = Search(result.dataset, result.embedding)
        self.mode.setVisible(self._finder.has_meaning)
        self.mode.setCurrentIndex(0)

    def warm_up(self) -> None:
        if not self._task.busy:
            self._task.start(self._finder.prepare)

    def refresh(self, change: Change) -> None:
        session = self.session
        result, selection = session.result, session.selection
        self._finder.follow(result)
        self.starred.setText(f"{_STAR} {len(result.starred):,}")
        self.table.viewport().update()
        if Change.COLUMNS in change:
            self._offer_columns()
        if Change.SELECTION not in change or (
            session.chooser is self.table and change == Change.SELECTION
        ):
            return
        is_same_list = change & (Change.TREE | Change.FILTER) and self._listed.caption
        if session.chooser is not self and not is_same_list and Change.RESULT not in change:
            self._forget_query()
        is_picked = self._picked is not None and (
            selection.items is self._picked or Change.FILTER in change
        )
        if is_picked and Change.RESULT not in change:
            self._relist(keep_place=Change.FILTER not in change)
            return
        self._picked = None
        if selection.item is None:
            self._list(session.unfiltered)
        elif (leaf := int(result.tree.leaf_of[selection.item])) >= 0:
            self._list(Selection(nodes=(leaf,)))
        if selection.item is not None:
            self._following = True
            self.table.select_row(selection.item)
            self._following = False

    def _offer_columns(self) -> None:
        """A column that was on offer before stays as the user left it."""
        ticked = self.columns.ticked()
        was = {each.title: place in ticked for place, each in enumerate(self._further, 1)}
        offered = further_columns(self.session.result.dataset)
        shown = [0 in ticked or not was, *(was.get(at.title, on) for at, on in offered.items())]
        self._further = list(offered)
        titles = ["Cluster", *(each.title for each in offered)]
        self.columns.offer(titles, np.flatnonzero(shown).tolist())

    def _relist(self, keep_place: bool = True) -> None:
        """After items were moved, stay with the list that they were picked from."""
        result, top = self.session.result, self.table.rowAt(0)
        nodes = tuple(follow(self._listed_in, node, result) for node in self._listed.nodes)
        self._list(replace(self._listed, nodes=nodes, named=()))
        if keep_place:
            self.table.scroll_to_place(top)

    def _list(self, unfiltered: Selection) -> None:
        session = self.session
        result = self._listed_in = session.result
        self._listed, listed = unfiltered, unfiltered.within(session.filter)
        dataset, everything = result.dataset, unfiltered.members(result.tree)
        if unfiltered.is_everything:
            everything = np.argsort(result.tree.leaf_of < 0, kind="stable")
        items = session.filter.among(everything)
        offered = [_cluster_column(result, listed), *self._further]
        columns = [self._star, self._lead, *(offered[at] for at in self.columns.ticked())]
        if listed.similarity is not None:
            similarity = np.zeros(len(dataset))
            similarity[listed.items] = listed.similarity
            columns.insert(2, TableColumn("Similarity", similarity, ".2f"))
        words = self.query.text() if self.mode.currentIndex() == 0 else ""
        self.table.hits = partial(spans_found, query=words) if words else lambda _: ()
        self.table.show_rows(columns, items, None if self._lead.title == "ID" else self._lead)
        where = listed.caption or ", ".join(result.titles[node] for node in listed.nodes[:5])
        if words and not len(everything) and self._finder.has_meaning:
            where = "Switch Words to Meaning to find similar texts"
        elif listed.similarity is not None and not len(everything):
            where = "No text is near enough in meaning. Try other words"
        count = f"{len(items):,} of " * bool(session.filter) + counted(len(everything), "item")
        aside = np.count_nonzero(result.tree.leaf_of[items] < 0) * unfiltered.is_everything
        where = f"{aside:,} set aside, in no cluster" if aside else where
        self.heading.setText(" · ".join(filter(None, [count, where])))

    def _mark_picked(self) -> None:
        """Sorting and editing fill the table afresh, while commands still act on these rows."""
        if self._picked is not None and not self.session.selection.caption:
            self._following = True
            self.table.select_rows(self.session.selection.items)
            self._following = False

    def _announce(self) -> None:
        if not self._following:
            items = self.table.selected_rows()
            self._picked = items if len(items) else None
            self.session.select(Selection(items=items) if len(items) else self._listed, self.table)

    def _star_of(self, item: int) -> str:
        return _STAR if item in self.session.result.starred else _NO_STAR

    def _star_keys(self) -> Floats:
        keys = np.ones(len(self.session.result.dataset))
        keys[list(self.session.result.starred)] = 0
        return keys

    def _ink(self, shown: TableColumn, item: int) -> str:
        if shown is not self._star:
            return ""
        return _GOLD if item in self.session.result.starred else colours().muted

    def _click(self, index: QModelIndex) -> None:
        if index.column() == 0:
            self.star_clicked.emit(self.table.source.rows[[index.row()]])

    def _list_starred(self) -> None:
        items = np.array(sorted(self.session.result.starred), dtype=np.intp)
        caption = "Starred" if len(items) else f"None is starred yet: click an item’s {_NO_STAR}"
        is_listed = self._listed.caption == caption
        self.session.select(Selection() if is_listed else Selection(items=items, caption=caption))

    def _forget_query(self) -> None:
        if self.query.text():
            self.query.clear()
            self._pause.stop()
            self._task.cancel()

    def _search(self) -> None:
        self._pause.stop()
        if not (query := self.query.text().strip()):
            self._task.cancel()
            self.session.select(Selection(), self)
            return
        result = self.session.result

        def show(found: Selection) -> None:
            if result.tree is self.session.result.tree:
                if by_meaning:  # The best comes first.
                    self.table.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
                self.session.select(found, self)
            else:
                self._search()

        by_meaning = self.mode.currentIndex() == 1
        self._task.start(
            _find, self._finder, result, query, by_meaning, on_done=show, on_failed=self.failed.emit
        )
