"""The Coding tab: first the data and a codebook, and then the whole window for the work."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QSizePolicy

from blanket_desktop.clustering.items.codes import Codebook
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.settings import FOR_CODING, ClusterSettings
from blanket_desktop.coding import edits, start
from blanket_desktop.coding.result import Coding
from blanket_desktop.errors import BlanketError
from blanket_desktop.locations import resource
from blanket_desktop.origin import Origin
from blanket_desktop.storage.recovery import Abandoned

from ..frame.items_tab import ItemsTab, project_origin, same_rows, tree_of
from ..frame.tab import PROJECT_SUFFIX, CheckStep
from ..frame.waiting import wait_for
from ..inputs.items import reading_of
from ..inputs.picker import RowsPicker
from ..inputs.reading import Reading
from ..widgets.empty_state import EmptyState
from ..widgets.plain import button
from ..widgets.tab_pages import TabPages
from ..workers.turns import Steps, Turns
from .jobs import for_coding
from .session import Change, Session
from .start_page import StartPage

if TYPE_CHECKING:
    from ..frame.exporting import Exporter
    from .workspace import Workspace

_PURPOSE = (
    "Open a spreadsheet of texts, and code a few hundred rows with your own codes. Blanket Desktop "
    "codes the rest, and tells you how often it is right. Your data never leaves this computer."
)
_EXAMPLE = resource("samples", "made_up_comments.csv")
_EXAMPLE_CODES = """\
Staff = kind, caring or friendly nurses and doctors
Waiting = long waits and delays
Food = meals and drinks
Parking = the car park and its charges
Phones = getting through by telephone to book
Cleanliness = dirty or clean wards and toilets
Information = explanations of the treatment"""


class CodingTab(ItemsTab):
    """`workspace` and `exports` exist once there is data: they would slow the start."""

    exports: "Exporter"
    work_name = "codes"

    def __init__(self) -> None:
        super().__init__(f"{__package__}.jobs:read_rows", RowsPicker, (start.__name__,))
        self.session = Session()
        self._being_saved: Coding | None = None
        for name in ClusterSettings.declared().keys() - FOR_CODING:
            self.form.set_field_visible(name, False)
        self.run_bar.run_button.setText("Start coding")
        actions = (
            ("Open the example", self.open_example),
            ("Open your own file…", self.picker.browse),
        )
        self.welcome = EmptyState(
            "Code some rows, and get the rest coded",
            _PURPOSE,
            [*actions, ("Use the clusters", self.take_over)],
        )
        self.start_page, self.setup = StartPage(), TabPages()
        self.setup.addTab(self.start_page, "Codebook")
        self.back_button = button("Back to coding", self._show_work)
        self.setup.setCornerWidget(self.back_button)
        self.back_button.hide()
        self.views.addWidget(self.welcome)
        self.views.addWidget(self.setup)

        self.start_page.failed.connect(self.banner.show_error)
        self.start_page.clusters_requested.connect(self.take_over)
        self.source.changed.connect(Turns(self, self._build_ahead()).begin)
        self.source.opened.connect(self._take_file)
        self.source.corrected.connect(self._take_items)
        self.changed.connect(self._enable)
        self.worker.busy_changed.connect(self._enable)

    @cached_property
    def workspace(self) -> "Workspace":
        from .exports import connect_exports
        from .workspace import Workspace

        made = Workspace(self.session, self.worker)
        # It is shown without the side panel, but the stack would keep room for both.
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.views.addWidget(made)
        self.exports = connect_exports(self, made)
        self.session.subscribe(Change.WORK, lambda _: self._follow_edit())
        self.session.subscribe(Change.PROJECT, lambda _: self._forget_new_items())
        made.commands.failed.connect(self.banner.show_error)
        made.commands.new_book_requested.connect(self._ask_for_book)
        made.new_file.file_requested.connect(self.assign_new_items)
        made.new_file.again_requested.connect(self._assign)
        made.new_file.columns_requested.connect(lambda: self.new_items_dialog.show())
        return made

    def modules_ahead(self) -> list[str]:
        return [f"{__package__}.workspace", f"{__package__}.exports"]

    def work(self) -> Coding | None:
        return self.session.coding if self.session.has_work else None

    def open_file(self, path: Path) -> None:
        """New data leaves the work as it is until coding starts, so only a project needs asking."""
        if path.suffix.lower() != PROJECT_SUFFIX:
            self.picker.open(path)
            return
        from blanket_desktop.storage.project import open_coding

        if self._reopen(partial(open_coding, path), saved=True):
            self.file_used.emit(path)

    def open_example(self) -> None:
        self.start_page.clear()
        self.start_page.names.setPlainText(_EXAMPLE_CODES)
        self.start_page.name.setText("Topic")
        self.picker.open(_EXAMPLE)

    def restore(self, abandoned: Abandoned) -> None:
        if self._reopen(abandoned.open_coding, saved=False):
            wait_for(self, "Restoring your codes…", self.recovery.flush)
            abandoned.discard()

    def take_over(self) -> None:
        """Make a codebook of the top-level clusters, unless the project has that one already."""
        other, work = self.other_tab, self.work()
        if (tree := self._tree()) is None:
            return
        book = start.from_tree(tree, name="Clusters")
        if not (work and same_rows(work.dataset, tree.dataset)):
            if not (other and self.confirm_discard()):
                return
            self._join(other, book)
        self._add(book, unless_there=True)

    def can_run(self) -> bool:
        return super().can_run() and self.views.currentWidget() is self.setup

    def run(self) -> None:
        dataset: Dataset | None = self.source.result
        if dataset is None or self.worker.busy or not self.confirm_inputs(dataset.origins):
            return
        self.banner.clear()
        try:
            book = self.start_page.codebook(dataset)
        except BlanketError as error:
            self.banner.show_error(error)
            return
        work, settings = self.work(), self.form.settings()
        if work and same_rows(work.dataset, dataset) and settings == work.settings:
            self._add(book)
        elif self.confirm_discard():
            tree = self._tree()
            earlier = tree.embedding if tree and same_rows(tree.dataset, dataset) else None
            self.worker.start(
                *(start.start_coding, dataset, settings),
                earlier=earlier,
                on_done=partial(self._begin, book),
                on_failed=self.banner.show_error,
            )

    def is_modified(self) -> bool:
        return self.session.is_modified

    def mark_saved(self) -> None:
        if self.work() is self._being_saved:
            self.session.steps.mark_saved()
            self.recovery.clear()
        else:  # A run ended meanwhile, and its work is not the one in the file.
            self.project_path = None

    def project_writer(self) -> Callable[[Path], object]:
        self._being_saved = self.work()
        return super().project_writer()

    def export_actions(self) -> list[QAction]:
        return self.workspace.export_menu.actions() if self.session.has_work else []

    def edit_actions(self) -> list[QAction]:
        return self.workspace.commands.menu.actions() if self.can_search() else []

    def undo_label(self) -> str | None:
        return self.session.steps.undo_label or None if self.can_search() else None

    def redo_label(self) -> str | None:
        return self.session.steps.redo_label or None if self.can_search() else None

    def undo(self) -> None:
        self.session.undo()

    def redo(self) -> None:
        self.session.redo()

    def can_search(self) -> bool:
        return self.session.has_work and self.views.currentWidget() is self.workspace

    def focus_search(self) -> None:
        self.workspace.setCurrentWidget(self.workspace.rows)
        self.workspace.rows.query.setFocus()
        self.workspace.rows.query.selectAll()

    def self_check(self) -> Iterator[CheckStep]:
        self.open_example()
        yield self.can_run
        self.run()
        yield lambda: self.session.card
        for _ in range(3):
            assert self.session.card
            self.session.give([self.session.card.row], self.session.codebook.names[:1])
        yield lambda: self.workspace.learner.is_idle
        if (learnt := self.session.learnt) is None:
            raise BlanketError(self.session.problem)
        yield f"The model coded {(learnt.sources == 'predicted').sum():,} made-up comments."

    def showEvent(self, event: QShowEvent) -> None:
        self._enable()
        super().showEvent(event)

    def _tree(self) -> Clustering | None:
        """That of the Clustering tab, or else the one that came with the project."""
        other = self.other_tab
        return tree_of(other.work() if other else None) or tree_of(self.kept)

    def _join(self, other: ItemsTab, first: Codebook | None = None) -> None:
        if (tree := tree_of(other.whole())) is None or not (first or tree.codebooks):
            return
        coding, saved = start.coding_of(tree), other.is_saved()
        if first and not coding.codebooks:
            coding, saved = edits.add_codebook(coding, first), False
        self._adopt(coding, other.project_file, saved)

    def _reopen(self, read: Callable[[], Coding], saved: bool) -> bool:
        if not self.confirm_discard():
            return False
        try:
            coding = wait_for(self, "Opening the project…", read)
        except BlanketError as error:
            self.banner.show_error(error)
            return False
        if coding.clustering and not coding.codebooks:
            coding = edits.add_codebook(coding, start.from_tree(coding.clustering, name="Clusters"))
        elif not coding.codebooks:
            coding = edits.add_codebook(coding, start.from_names([]))
        self._adopt(coding, project_origin(coding.dataset), saved)
        return True

    def _adopt(self, coding: Coding, project: Origin | None, saved: bool) -> None:
        self.cancel()
        self.banner.clear()
        self._read_from(coding)
        self._show(coding, project, saved)

    def _read_from(self, coding: Coding) -> None:
        self.source.context = replace(coding.dataset, vectors=None, table=None)
        self.source.adopt(for_coding(reading_of(coding.dataset)))
        self.form.set_settings(coding.settings)

    def _begin(self, book: Codebook, coding: Coding) -> None:
        if notices := coding.embedding.notices:
            self.banner.show_notice("\n".join(notice.text for notice in notices))
        self._show(edits.add_codebook(coding, book), None, saved=False)

    def _show(self, coding: Coding, project: Origin | None, saved: bool) -> None:
        _ = self.workspace
        self.recovery.clear()
        self.kept, self.project_file = coding, project
        self.session.open(coding, saved=saved)
        self.workspace.setCurrentIndex(0)
        self._show_work()

    def _add(self, book: Codebook, unless_there: bool = False) -> None:
        coding = self.session.coding
        names = [each.names for each in coding.codebooks]
        if unless_there and book.names in names:
            self.session.choose_book(names.index(book.names))
        else:
            self.session.apply(edits.add_codebook(coding, book))
        self.workspace.setCurrentIndex(0)
        self._show_work()

    def _build_ahead(self) -> Steps:
        """While the first file is read."""
        _ = self.columns
        yield from self.modules_ahead()
        _ = self.workspace

    def _show_work(self) -> None:
        self.side.hide()
        self.views.setCurrentWidget(self.workspace)
        self.workspace.code.chooser.setFocus()
        self.changed.emit()

    def _show_setup(self) -> None:
        if self.setup.count() == 1:
            self.setup.addTab(self.columns, "Columns")
        self.side.show()
        self.back_button.setVisible(self.session.has_work)
        self.setup.setCurrentIndex(self.source.result is None)
        self.views.setCurrentWidget(self.setup)
        self.changed.emit()

    def _ask_for_book(self) -> None:
        coding, dataset = self.session.coding, self.source.result
        if dataset is None or not same_rows(dataset, coding.dataset):
            self._read_from(coding)
        self.start_page.clear()
        self.start_page.show_dataset(self.source.result, guess=False)
        self._show_setup()

    def _take_file(self, reading: Reading) -> None:
        page = self.start_page
        if self.source.path != _EXAMPLE and page.names.toPlainText() == _EXAMPLE_CODES:
            page.clear()
        if reading.result is not None:
            page.show_dataset(reading.result, guess=True)
        self._show_setup()

    def _take_items(self, reading: Reading) -> None:
        if reading.result is not None:
            guess = not self.start_page.column.currentData()
            self.start_page.show_dataset(reading.result, guess)

    def _enable(self) -> None:
        self.back_button.setEnabled(not self.worker.busy)
        for each in (self.welcome.buttons[-1], self.start_page.clusters_button):
            each.setVisible(self._tree() is not None)

    def _assign(self) -> None:
        if (dataset := self.new_items.result) is None or self.worker.busy:
            return
        book, panel = self.session.codebook, self.workspace.new_file
        if not book.codes:
            self.banner.show_error("This codebook has no codes yet. Code a few rows first.")
            return
        self.worker.start(
            "blanket_desktop.coding.apply:apply_codebooks",
            *(replace(self.session.coding, codebooks=(book,)), dataset),
            on_done=lambda applied: panel.show_applied(applied[0], book),
            on_failed=self.banner.show_error,
        )

    def _follow_edit(self) -> None:
        if self.banner.has_error:
            self.banner.clear()
        if self.is_modified():
            whole = self.whole()
            kept = whole if isinstance(whole, Coding) else start.coding_of(whole)
            self._keep_for_recovery(kept)
        else:
            self.recovery.clear()
        self.changed.emit()
