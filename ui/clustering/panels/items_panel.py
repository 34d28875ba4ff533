"""The items of the selected cluster, or those that a search found."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.describe.search import Search, clusters_named
from blanket_desktop.clustering.edit.edits import follow
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.messages import counted

from ...views.item_columns import FittedTable, group_columns, item_columns, measurement_columns
from ...widgets.layouts import column, row
from ...widgets.plain import label, tooltip
from ...widgets.table import TableColumn
from ...workers.task import Task
from ..parts.cluster_tree import drag_selection
from ..parts.item_text import cluster_of
from ..session import Change, Selection, Session
from .panel import Panel

_MODES = "Words finds what contains every word you type. Meaning also finds other ways to say it."


class _ItemTable(FittedTable):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag_selection(self, self._session)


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
    _listed_in: Clustering

    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.SELECTION)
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
        self.setLayout(column(row((self.query, 1), self.mode), (self.table, 1), self.heading))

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

    def forget(self) -> None:
        result = self._listed_in = self.session.result
        self._listed = Selection()
        self._forget_query()
        self.table.set_columns([])
        self._columns = item_columns(result.dataset)
        self._measurements = measurement_columns(result.dataset)
        self._finder = Search(result.dataset, result.embedding)
        self._task.start(self._finder.prepare)
        self.mode.setVisible(self._finder.has_meaning)
        self.mode.setCurrentIndex(0)

    def refresh(self, change: Change) -> None:
        session = self.session
        result, selection = session.result, session.selection
        self._finder.follow(result)
        if session.chooser is self.table:
            return
        if session.chooser is not self and not (Change.TREE in change and self._listed.caption):
            self._forget_query()
        self._following = True
        if selection.items is self._picked:
            self._relist()
        elif selection.item is None:
            self._list(selection)
        elif (leaf := int(result.tree.leaf_of[selection.item])) >= 0:
            self._list(Selection(nodes=(leaf,)))
        if selection.item is not None:
            self.table.select_row(selection.item)
        self._following = False

    def _relist(self) -> None:
        """After items were moved, stay with the list that they were picked from."""
        result, scrolled = self.session.result, self.table.verticalScrollBar().value()
        nodes = tuple(follow(self._listed_in, node, result) for node in self._listed.nodes)
        self._list(replace(self._listed, nodes=nodes, named=()))
        self.table.verticalScrollBar().setValue(scrolled)

    def _list(self, listed: Selection) -> None:
        result = self._listed_in = self.session.result
        dataset, self._listed = result.dataset, listed
        items: Ints = listed.members(result.tree)
        if listed.is_everything:
            items = np.arange(len(dataset))
        cluster = TableColumn("Cluster", lambda item: cluster_of(result, item))
        leading = [*self._columns, cluster]
        if listed.similarity is not None:
            similarity = np.zeros(len(dataset))
            similarity[listed.items] = listed.similarity
            leading.insert(-1, TableColumn("Similarity", similarity, ".2f"))
        self.table.in_view = len(leading)
        self.table.set_columns([*leading, *group_columns(dataset), *self._measurements], items)
        self.table.scrollToTop()
        where = listed.caption or ", ".join(result.titles[node] for node in listed.nodes[:5])
        by_words = self.query.text() and self.mode.currentIndex() == 0
        if by_words and not len(items) and self._finder.has_meaning:
            where = "Switch Words to Meaning to find similar texts"
        elif listed.similarity is not None and not len(items):
            where = "No text is near enough in meaning. Try other words"
        self.heading.setText(" · ".join(filter(None, [counted(len(items), "item"), where])))

    def _announce(self) -> None:
        if not self._following:
            items = self._picked = self.table.selected_rows()
            self.session.select(Selection(items=items) if len(items) else self._listed, self.table)

    def _forget_query(self) -> None:
        if self.query.text():
            self._pause.stop()
            self._task.cancel()
            with QSignalBlocker(self.query):
                self.query.clear()

    def _search(self) -> None:
        self._pause.stop()
        if not (query := self.query.text().strip()):
            self._task.cancel()
            self.session.select(Selection(), self)
            return
        result = self.session.result

        def show(found: Selection) -> None:
            if result.tree is self.session.result.tree:
                self.session.select(found, self)
            else:
                self._search()

        by_meaning = self.mode.currentIndex() == 1
        self._task.start(
            _find, self._finder, result, query, by_meaning, on_done=show, on_failed=self.failed.emit
        )
