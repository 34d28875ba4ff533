"""A project has two halves, a tree and codebooks. A tab edits one, and always saves both."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent

from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.coding.result import Coding
from blanket_desktop.origin import Origin
from blanket_desktop.storage.recovery import Recovery

from ..columns.view import ColumnsDialog
from ..inputs.items import read_new_items, same_items
from ..inputs.picker import DATA_FILTERS, Picker
from ..inputs.reading import Request
from ..inputs.source import Source
from ..widgets import dialogs
from .data_tab import DataTab
from .waiting import is_waiting

Project = Clustering | Coding
_READING = "Reading the file…"


class ItemsTab(DataTab):
    """`kept` is the project as last opened or saved. It has the other half if no tab does."""

    _recovery_failed = Signal(object)

    def __init__(self, job: str, picker: type[Picker], preload: tuple[str, ...]) -> None:
        super().__init__(job, ClusterSettings, "Data", picker, preload)
        self.kept: Project | None = None
        self.recovery = Recovery(self._recovery_failed.emit)
        self.new_items = Source(self, f"{read_new_items.__module__}:read_new_items")
        self._discarded: Project | None = None
        self._recovery_failed.connect(self.banner.show_error)
        self.new_items.failed.connect(self.banner.show_error)
        for source in (self.source, self.new_items):
            source.changed.connect(self._say_if_reading)

    def work(self) -> Project | None:
        """What the tab shows. Only its own half is up to date."""
        raise NotImplementedError

    def _assign(self) -> None:
        """Deal with the rows that `new_items` has read."""
        raise NotImplementedError

    def _join(self, other: "ItemsTab") -> None:
        """Show this tab's half of the other's project, if it has one."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._look_next_door)

    def _look_next_door(self) -> None:
        other = self.other_tab
        has_its_own = self.work() or self.source.reading or self.source.busy or is_waiting(self)
        if other and other.work() and not has_its_own:
            self._join(other)

    def _say_if_reading(self) -> None:
        """Where no progress bar is in sight."""
        if self.new_items.is_opening or (self.source.is_opening and self.side.isHidden()):
            self.banner.show_notice(_READING)
        elif self.banner.text() == _READING:
            self.banner.clear()

    def is_saved(self) -> bool:
        return bool(self.project_file) and not self.is_modified()

    @cached_property
    def new_items_dialog(self) -> ColumnsDialog:
        dialog = ColumnsDialog(self, self.new_items)
        dialog.accepted.connect(self._assign)
        self.new_items.opened.connect(self._assign)
        return dialog

    @property
    def other_tab(self) -> "ItemsTab | None":
        tabs = self.neighbours.values()
        return next((tab for tab in tabs if isinstance(tab, ItemsTab) and tab is not self), None)

    def partner(self) -> "ItemsTab | None":
        """The other tab, if it is editing the other half of this project."""
        other, own = self.other_tab, self.work()
        theirs = other.work() if other else None
        if not (other and own and theirs) or theirs is other._discarded:
            return None
        if not same_rows(own.dataset, theirs.dataset):
            return None
        if self.project_file and other.project_file:
            if self.project_path != other.project_path:
                return None
            if not other.project_file.has_changed():
                return other
        return other if self.kept is None or _includes(theirs, self.kept) else None

    def whole(self) -> Project:
        own, partner = self.work(), self.partner()
        assert own is not None
        other = partner.work() if partner else self.kept
        if other is None or not same_rows(own.dataset, other.dataset):
            return own
        tree, codes = (other, own) if isinstance(own, Coding) else (own, other)
        if (found := tree_of(tree)) is None:
            return own
        edits = codes.edits if isinstance(codes, Coding) else codes.code_edits
        return replace(found, codebooks=codes.codebooks, code_edits=edits)

    def _keep_for_recovery(self, whole: Project) -> None:
        partner = self.partner()
        self.recovery.keep(whole, self.project_file, partner.recovery if partner else None)

    def project_writer(self) -> Callable[[Path], object]:
        from blanket_desktop.storage.project import save_project

        whole = self.whole()

        def write(path: Path) -> None:
            save_project(whole, path)
            self.recovery.clear()  # Here, since a large one takes a while to delete.

        return write

    def save_to(self, path: Path) -> bool:
        whole, partner = self.whole(), self.partner()
        # A partner with a file of its own stays with it; this one then has a copy of its work.
        if partner and partner.project_path not in (None, self.project_path, path.resolve()):
            partner = None
        if partner:
            partner.project_writer()
        if not super().save_to(path):
            return False
        self.kept = whole
        if partner:
            partner.kept, partner.project_path = whole, path
            partner.mark_saved()
            partner.changed.emit()
        return True

    def confirm_discard(self) -> bool:
        if (is_free := super().confirm_discard()) and self.is_modified():
            self._discarded = self.work()
        return is_free

    def discard_edits(self) -> None:
        self.recovery.clear()

    def can_save(self) -> bool:
        return self.work() is not None

    def origins(self) -> tuple[Origin, ...]:
        return work.dataset.origins if (work := self.work()) else ()

    def suggested_name(self) -> str:
        return Path(work.dataset.source).stem if (work := self.work()) else "project"

    def input_paths(self) -> list[Path]:
        word_vectors = self.form.settings().word_vectors
        return [*super().input_paths(), *([Path(word_vectors)] if word_vectors else [])]

    def assign_new_items(self) -> None:
        work = self.work()
        if work and (path := dialogs.choose_file(self, "Choose the new items", DATA_FILTERS)):
            self.banner.clear()
            _ = self.new_items_dialog  # It has to hear of any question.
            self.new_items.context = work.dataset
            self.new_items.open(Request(path))

    def _forget_new_items(self) -> None:
        """They were read with the last result's columns and scales."""
        self.new_items.context = self._discarded = None
        self.new_items.adopt(None)
        if self.kept and (work := self.work()) and not same_rows(work.dataset, self.kept.dataset):
            self.kept = None


def tree_of(project: Project | None) -> Clustering | None:
    return project.clustering if isinstance(project, Coding) else project


def same_rows(one: Dataset, other: Dataset) -> bool:
    return same_items(one, other) and (
        one.keys is other.keys or np.array_equal(one.keys, other.keys)
    )


def project_origin(dataset: Dataset) -> Origin | None:
    """The project file that it came from."""
    return next((each for each in dataset.origins if each.path and not each.digest), None)


def _includes(work: Project, kept: Project) -> bool:
    """Whether a tab's half can take the place of the kept one, and lose nothing done by hand."""
    if isinstance(work, Coding):
        edits = kept.edits if isinstance(kept, Coding) else kept.code_edits
        names = {book.name for book in work.codebooks}
        return edits[-1] in work.edits if edits else all(b.name in names for b in kept.codebooks)
    tree = tree_of(kept)
    return (
        not (tree and tree.edits) or tree.record is work.record or tree.fingerprint in work.lineage
    )
