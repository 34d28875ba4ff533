"""The commands that star items and write notes."""

from PySide6.QtCore import QObject

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.edit.remarks import star, unstar, write_note
from blanket_desktop.clustering.tree import ROOT

from ..widgets import dialogs
from .corrections import Corrections
from .parts.cluster_tree import ClusterList
from .parts.item_text import shortened
from .selection import Selection
from .session import Change, Session


class Remarks(QObject):
    """Its commands join the menu of corrections. A note is on the cluster marked in `clusters`."""

    def __init__(self, session: Session, corrections: Corrections, clusters: ClusterList) -> None:
        super().__init__(clusters)
        self._session, self._corrections, self._clusters = session, corrections, clusters
        corrections.menu.addSeparator()
        self.star = corrections.actions["Star"] = corrections.menu.addAction("Sta&r")
        self.star.setShortcut("Ctrl+D")
        self.star.triggered.connect(lambda: self.toggle_stars(session.selection.items))
        self.note = corrections.actions["Note"] = corrections.menu.addAction("N&ote…")
        self.note.setShortcut("Ctrl+N")
        self.note.triggered.connect(self._write_note)
        session.subscribe(Change.SELECTION | Change.REMARKS, lambda _: self._enable_commands())

    def toggle_stars(self, items: Ints) -> None:
        self._corrections.apply(unstar if self._are_starred(items) else star, items)

    def _are_starred(self, items: Ints) -> bool:
        starred = self._session.result.starred
        return 0 < len(items) <= len(starred) and starred.issuperset(items.tolist())

    def _noted_node(self) -> int | None:
        marked = self._clusters.selected_nodes()
        return ROOT if self._session.selection.is_everything else Selection(marked).node

    def _enable_commands(self) -> None:
        items, node = self._session.selection.items, self._noted_node()
        self.star.setEnabled(len(items) > 0)
        self.star.setText(
            "Remove the Sta&r" if self._are_starred(items) else "Sta&r as a Quotation"
        )
        self.note.setEnabled(node is not None)
        has_note = node in self._session.result.notes
        self.note.setText("Edit the N&ote…" if has_note else "Write a N&ote…")
        self.note.setIconText("Edit the note…" if has_note else "Write a note…")

    def _write_note(self) -> None:
        result, node = self._session.result, self._noted_node()
        # The note would be about a cluster that is gone by the time it is written.
        if node is None or self._corrections.refuses():
            return
        about = "the whole result" if node == ROOT else f"“{shortened(result.titles[node])}”"
        prompt = f"Your note on {about}. It goes into the report and the workbook."
        earlier = result.notes.get(node, "")
        note = dialogs.ask_text(self._clusters.window(), "Note", prompt, earlier, long=True)
        if note is not None:
            self._corrections.apply(write_note, node, note)
