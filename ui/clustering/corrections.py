"""The commands that change the tree. They act on the selection, from any menu or from a drop."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCursor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QInputDialog, QMenu, QWidget

from blanket_desktop.clustering.describe.explore import offered_titles
from blanket_desktop.clustering.describe.scores import scored
from blanket_desktop.clustering.edit import aside, edits, retitle
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.errors import BlanketError
from blanket_desktop.settings import AUTO

from ..frame.waiting import wait_for
from ..widgets import dialogs
from ..widgets.layouts import column
from ..widgets.plain import label
from ..workers.task import Task
from .known import ready_to_show
from .parts.cluster_tree import ClusterList
from .parts.item_text import shortened
from .selection import Selection
from .session import Change, Session

_LONGEST_NAME = 60
_OFFERED_TITLES = 8
_PAINTING_MILLISECONDS = 350
_WHOLE = ". Clusters change whole, with the items that the filter hides."
_LOCKED = "A run is about to replace these clusters. Wait for it or cancel it, then correct them."


def choose_cluster(parent: QWidget, session: Session, prompt: str) -> int | None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Choose a cluster")
    dialog.resize(480, 520)
    clusters = ClusterList()
    clusters.show_session(session)
    clusters.setCurrentIndex(clusters.clusters.index_of(ROOT))
    standard = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(standard.Ok | standard.Cancel, dialog)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(label(prompt), clusters, buttons, margin=12))
    chosen = clusters.currentIndex().internalId() if dialog.exec() else None
    dialog.deleteLater()
    return chosen


class Corrections(QObject):
    """`actions` finds a command by its plain name. While `locked`, edits are refused."""

    failed = Signal(object)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._widget = session, parent
        self.locked = False
        self._scoring = Task(self)
        # Scoring cannot be stopped, so it waits until the edit is shown and no other follows.
        self._pause = QTimer(self, singleShot=True, interval=_PAINTING_MILLISECONDS)
        self._pause.timeout.connect(self._score)
        self.menu = QMenu(parent)
        self.actions: dict[str, QAction] = {}
        for text, keys, command in (
            ("Re&name…", "F2", self._rename),
            ("&Merge", "Ctrl+M", self._merge),
            ("&Split Again…", "Ctrl+K", self._split),
            ("Move &To…", "Ctrl+T", self._move),
            ("Move to a Ne&w Cluster", "Ctrl+G", self._move_to_new),
            ("Choose Another T&itle…", "", self._choose_title),
            ("I&gnore Words in Titles…", "", self._ignore_words),
            ("Set &Aside", "", self._set_aside),
            ("&Bring Back", "", self._bring_back),
        ):
            if command in (self._choose_title, self._set_aside):
                self.menu.addSeparator()
            action = self.actions[text.replace("&", "").rstrip("…")] = self.menu.addAction(text)
            action.setShortcut(keys)
            action.triggered.connect(command)
        session.subscribe(Change.SELECTION, lambda _: self._enable_commands())
        session.subscribe(Change.TREE, self._follow_tree)

    def lock(self, locked: bool) -> None:
        self.locked = locked
        self._enable_commands()

    def refuses(self) -> bool:
        """Whether edits are refused just now; if so, the user is told why."""
        if self.locked:
            self.failed.emit(_LOCKED)
        return self.locked

    def offer_menu(self) -> None:
        self.menu.popup(QCursor.pos())

    def offer_menu_in(self, view: QWidget) -> None:
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(lambda at: self.menu.popup(view.mapToGlobal(at)))

    def apply(
        self,
        edit: Callable[..., Clustering],
        *arguments: Any,
        where: Callable[[], str] = str,
        otherwise: str = "Nothing changed.",
    ) -> None:
        """Afterwards the user is told what was done and `where`, or else `otherwise`."""
        if self.refuses():
            return
        result = self._session.result
        hides_some = bool(self._session.filter and self._session.selection.nodes)

        def edited() -> Clustering:
            return ready_to_show(edit(result, *arguments))

        try:
            self._session.apply(wait_for(self._widget, "Changing the clusters…", edited))
        except BlanketError as error:
            self.failed.emit(error)
            return
        done = self._session.result.edits
        news = otherwise if done == result.edits else f"{done[-1].done} {where()}".strip()
        is_reshaped = self._session.result.tree is not result.tree
        self._session.tell(news + _WHOLE * (hides_some and is_reshaped))

    def choose_title(self, node: int, title: str) -> None:
        self.apply(retitle.choose_title, node, title, where=lambda: f"“{title}”")

    def drop_on(self, target: int) -> None:
        # The drag must end before the tree under it changes.
        QTimer.singleShot(0, self, lambda: self._move_to(target))

    def _enable_commands(self) -> None:
        # No dialog may be open when a run ends: its answer would be about clusters that are gone.
        selection = Selection() if self.locked else self._session.selection
        has_nodes = bool(selection.nodes) and ROOT not in selection.nodes
        has_items = len(selection.items) > 0
        self.actions["Rename"].setEnabled(has_nodes and selection.node is not None)
        self.actions["Merge"].setEnabled(has_nodes)
        self.actions["Merge"].setText("&Merge With…" if selection.node else "&Merge")
        self.actions["Split Again"].setEnabled(selection.node is not None)
        self.actions["Move To"].setEnabled(has_nodes or has_items)
        self.actions["Move to a New Cluster"].setEnabled(has_items)
        if not self._session.has_result:
            return
        result = self._session.result
        has_words = not self.locked and result.dataset.kind != "measurements"
        self.actions["Choose Another Title"].setEnabled(has_words and bool(selection.node))
        self.actions["Ignore Words in Titles"].setEnabled(has_words)
        is_placed = result.tree.leaf_of[selection.items] >= 0
        self.actions["Set Aside"].setEnabled(has_nodes or bool(is_placed.any()))
        has_aside = not self.locked and len(aside.set_aside_by_hand(result)) > 0
        self.actions["Bring Back"].setEnabled(has_aside)
        self.actions["Bring Back"].setText("&Bring All Back" if is_placed.all() else "&Bring Back")

    def _follow_tree(self, change: Change) -> None:
        self._scoring.cancel()
        self._pause.start()

    def _score(self) -> None:
        result, add = self._session.result, self._session.add_scores
        if result.scores is None:
            self._scoring.start(scored, result, on_done=add, on_failed=self.failed.emit)

    def _rename(self) -> None:
        node = self._session.selection.nodes[0]
        prompt = "The cluster’s name. Leave it blank for an automatic one."
        title = dialogs.ask_text(self._widget, "Rename", prompt, self._session.result.titles[node])
        if title is not None:
            self.apply(
                edits.rename, node, title, where=lambda: f"to {_name(self._session.result, node)}"
            )

    def _choose_title(self) -> None:
        result, node = self._session.result, self._session.selection.nodes[0]
        offered = wait_for(
            self._widget, "Finding titles…", lambda: offered_titles(result, node, _OFFERED_TITLES)
        )
        if not offered:
            self._session.tell("No other title is on offer. Use Rename to type one.")
            return
        titles = [title.text for title in offered]
        title, is_chosen = QInputDialog.getItem(
            self._widget, "Choose another title", "Titles from its items:", titles, editable=False
        )
        if is_chosen:
            self.choose_title(node, title)

    def _ignore_words(self) -> None:
        prompt = "Words to leave out of all automatic titles. Delete one to allow it again."
        listed = ", ".join(self._session.result.ignored_words)
        if (words := dialogs.ask_text(self._widget, "Ignore words", prompt, listed)) is not None:
            self.apply(retitle.ignore_only, words)

    def _set_aside(self) -> None:
        selection = self._session.selection
        edit = aside.set_clusters_aside if selection.nodes else aside.set_aside
        self.apply(edit, selection.nodes or selection.items)

    def _bring_back(self) -> None:
        items = self._session.selection.items
        is_all = (self._session.result.tree.leaf_of[items] >= 0).all()
        otherwise = "Nothing came back: these items cannot be placed."
        self.apply(aside.bring_back, None if is_all else items, otherwise=otherwise)

    def _merge(self) -> None:
        before, nodes = self._session.result, self._session.selection.nodes
        if len(nodes) == 1:
            prompt = f"Merge “{self._session.result.titles[nodes[0]]}” with:"
            if (other := choose_cluster(self._widget, self._session, prompt)) is None:
                return
            nodes = (other, *nodes)
        self.apply(edits.merge, nodes, where=lambda: f"into {self._merged_name(before, nodes)}")

    def _merged_name(self, before: Clustering, nodes: tuple[int, ...]) -> str:
        after, items = self._session.result, Selection(nodes).members(before.tree)
        return _name(after, Selection(items=items).enclosing(after.tree))

    def _split(self) -> None:
        node = self._session.selection.nodes[0]
        prompt = "Into how many parts? Type a number, or leave it at auto."
        if (answer := dialogs.ask_text(self._widget, "Split again", prompt, AUTO)) is not None:
            self.apply(_split_into, node, answer.strip().lower() or AUTO)

    def _move(self) -> None:
        prompt = "Move the selection into:"
        if (target := choose_cluster(self._widget, self._session, prompt)) is not None:
            self._move_to(target)

    def _move_to(self, target: int) -> None:
        selection, name = self._session.selection, _name(self._session.result, target)
        self.apply(
            edits.move_clusters if selection.nodes else edits.move_items,
            selection.nodes or selection.items,
            target,
            where=lambda: f"to {name}",
            otherwise=f"Nothing moved: the selection is already in {name}.",
        )

    def _move_to_new(self) -> None:
        """The new cluster goes into the smallest one that has clusters and holds all the items."""
        tree, selection = self._session.result.tree, self._session.selection
        home = selection.enclosing(tree)
        parent = max(int(tree.parent[home]), ROOT) if tree.is_leaf[home] else home
        self.apply(edits.move_to_new_cluster, selection.items, parent)


def _name(result: Clustering, node: int) -> str:
    return f"“{shortened(result.titles[node], _LONGEST_NAME)}”"


def _split_into(result: Clustering, node: int, typed: str) -> Clustering:
    allowed = result.settings.declared()["clusters"]
    return edits.split_again(
        result, node, allowed.checked(int(typed) if typed.isdecimal() else typed)
    )
