"""One timed visit to a tab, as `window` starts it. Nothing is imported that the app would not."""

import json
import subprocess
import sys
from pathlib import Path
from time import time
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabWidget

from .window_clock import Clock, wait

_SCRATCH = Path(__file__).resolve().parent.parent / "build" / "benchmarks"
_MAKERS = {"vectors": "data:vectors_file", "diabetes": "diabetes:patients_file"}
_REPEATS = 5
_CODES = "Infection\nCancer\nHeart\nLungs\nPregnancy\nFracture\nPoisoning\nSkin"
_WORDS = ("fracture", "acute", "of")


class Visit:
    def __init__(self, kind: str, size: int) -> None:
        self.kind, self.project = kind, _SCRATCH / f"visit-{kind}-{size}.blanket"
        maker = _MAKERS.get(kind, "data:records_file")
        script = f"import pkgutil; print(pkgutil.resolve_name('benchmarks.{maker}')({size}))"
        self.file = Path(subprocess.check_output([sys.executable, "-c", script], text=True).strip())

    def start(self, tab_name: str) -> None:
        began = time()
        from ui.app import create_application
        from ui.shell.window import MainWindow

        self._application = create_application()
        window = self.window = MainWindow(remembers=False)
        window.resize(1366, 768)
        window.start()
        QTest.qWaitForWindowExposed(window)
        line = {"name": "Show the window", "seconds": time() - began, "stall": 0}
        print(json.dumps({**line, "began": began, "ended": time()}))
        self.clock = Clock()
        self.clock.time("Show the first tab", lambda _: None, done=lambda _: window.tab, pause=2)
        if tab_name != window.pages.current_name:
            index = [page.name for page in window.pages.pages].index(tab_name)
            turn = window.pages.setCurrentIndex
            self.clock.time("Show this tab", turn, [index], lambda _: window.tab, pause=2)
        self.tab: Any = window.tab

    def time(self, *arguments: Any, **options: Any) -> None:
        self.clock.time(*arguments, **options)
        assert not self.tab.banner.has_error, self.tab.banner.text()

    def is_idle(self, _: object = None) -> bool:
        from ui.workers.runner import Runner

        return not any(runner.busy for runner in self.tab.findChildren(Runner))

    def open_file(self) -> None:
        tab = self.tab
        action = (lambda _: tab.open_example()) if self.kind == "icd9" else tab.open_file
        self.time("Open the file", action, [self.file], lambda _: tab.can_run(), pause=2)

    def show_pages(self, pages: QTabWidget, skipped: object = None) -> None:
        first = pages.currentIndex()
        for place in range(pages.count()):
            if place != first and pages.widget(place) is not skipped:
                name = f"First visit: {pages.tabText(place)}"
                self.time(name, pages.setCurrentIndex, [place], self.is_idle)
        self.time(f"Back to {pages.tabText(first)}", pages.setCurrentIndex, [first], self.is_idle)

    def sort(self, table: Any) -> None:
        def by(place: int) -> None:
            table.sortByColumn(place, Qt.SortOrder.DescendingOrder)

        for place, column in enumerate(table.source.columns[:6]):
            self.time(f"Sort by {column.title}", by, [place], self.is_idle)
        self.time("Sort no more", by, [-1])

    def break_down(self, panel: Any) -> None:
        box = panel.controls.column
        self.time("Break down", box.setCurrentIndex, range(1, box.count()), self.is_idle)


class ClusteringVisit(Visit):
    def make(self, options: tuple[str, ...]) -> None:
        self.start("clustering")
        tab = self.tab
        self.clock.is_drawn = self._is_drawn
        if "--saved" in options:
            self.time("Open the project", tab.open_file, [self.project], self.is_idle, pause=2)
        else:
            self.open_file()
            self.time(
                "Run, until the tree shows", lambda _: tab.run(), done=self._has_tree, pause=0
            )
            self.time("Then, until the map shows", lambda _: None, done=self.is_idle)
            self.project.unlink(missing_ok=True)
            self.time("Save", tab.save_to, [self.project])
        if "--until-map" not in options:
            for step in (self.explore, self.narrow, self.review, self.correct, self.run_again):
                step()

    def _has_tree(self, _: object) -> bool:
        return bool(self.tab.can_save() or self.tab.banner.has_error)

    def _is_drawn(self) -> bool:
        if not self.tab.can_save():
            return True
        workspace = self.tab.workspace
        if any(each.missed and each.isVisible() for each in (workspace.map, workspace.items)):
            return False
        view = workspace.treemap.view
        return bool(view.is_settled or not view.isVisible())

    def explore(self) -> None:
        workspace = self.tab.workspace
        session, query = workspace.session, workspace.items.query
        tree, dataset = session.result.tree, session.result.dataset
        top = tree.children(0)[:_REPEATS].tolist()
        items = tree.order[:: len(tree.order) // _REPEATS][:_REPEATS].tolist()
        self.sort(workspace.items.table)
        self.time("Select a cluster", session.select_node, top)
        self.time("Select an item", session.select_item, items)
        self.time("Star an item", workspace.remarks.toggle_stars, tree.order[:3, None])
        self.time("Drill down", workspace.treemap.view.cell_opened.emit, [f"n{at}" for at in top])

        def found(words: str) -> bool:
            return f"“{words}”" in session.selection.caption

        words = [dataset.label(item).split()[0] for item in items]
        self.time("Search for words", query.setText, dict.fromkeys(words), found)
        if dataset.kind == "texts":
            workspace.items.mode.setCurrentText("Meaning")
            self.time("Search by meaning", query.setText, ["broken leg", "flu", "sugar"], found)
        self.time("Select everything", session.select_node, [0])
        canvas = workspace.map.scatter.canvas
        self.time("Turn the map", lambda key: QTest.keyClick(canvas, key), [Qt.Key.Key_Left] * 3)

    def narrow(self) -> None:
        pages, workspace = self.tab.pages, self.tab.workspace
        choice, bar = workspace.colour_by, workspace.filter_bar

        def colour(place: int) -> None:
            choice.setCurrentIndex(place)
            choice.activated.emit(place)

        def tick(line: int) -> None:
            bar.popup.values.topLevelItem(line).setCheckState(0, Qt.CheckState.Checked)

        self.time("Colour by a column", colour, [*range(1, choice.count()), 0], self.is_idle)
        if bar.button.isEnabled():
            self.time("Open the filter", lambda _: bar.button.click(), done=self.is_idle)
            self.time("Filter", tick, range(3))
            bar.popup.hide()
            self.time("Remove the filter", lambda _: bar.clear_button.click())
        self.show_pages(workspace.panels, skipped=workspace.review)
        self.show_pages(pages)
        pages.setCurrentWidget(workspace.breakdown)
        self.break_down(workspace.breakdown)
        pages.setCurrentWidget(workspace.table_one)
        self.show_pages(workspace.table_one.pages)
        pages.setCurrentWidget(workspace)

    def review(self) -> None:
        workspace = self.tab.workspace
        show, review = workspace.panels.setCurrentWidget, workspace.review
        self.time("Review, first rows", show, [review], lambda _: review.review is not None)
        self.time("Review, the rest", lambda _: None, done=self.is_idle)
        show(workspace.explore)

    def correct(self) -> None:
        from blanket_desktop.clustering.edit import edits

        tab, session = self.tab, self.tab.workspace.session
        apply = tab.workspace.corrections.apply

        def last() -> int:
            return int(session.result.tree.children(0)[-1])

        def leaves(rank: int) -> list[int]:
            return session.result.tree.is_leaf.nonzero()[0][rank : rank + 2].tolist()

        items = session.result.tree.members(1)[:3].tolist()
        self.time("Rename", lambda title: apply(edits.rename, 1, title), "ABC")
        self.time("Move an item", lambda item: apply(edits.move_items, [item], last()), items)
        self.time("Merge", lambda rank: apply(edits.merge, leaves(rank)), range(3))
        self.time("Undo", lambda _: tab.undo(), range(3))
        copy = self.project.with_name(f"corrected-{self.project.name}")
        self.time("Save the corrections", tab.save_to, [copy])
        self.time("Reopen", tab.open_file, [copy], self.is_idle)
        self.time("Then, the scores", lambda _: None, done=lambda _: session.result.scores)
        copy.unlink()

    def run_again(self) -> None:
        tab = self.tab
        tab.form.editor("max_items").set_value(30)
        self.time("Run with another setting", lambda _: tab.run(), done=self.is_idle)
        self.time("Start a comparison", lambda _: tab.compare())
        self.time("Cancel", lambda _: tab.cancel(), done=lambda _: not tab.is_running())


class CodingVisit(Visit):
    def make(self, options: tuple[str, ...]) -> None:
        self.start("coding")
        tab, session = self.tab, self.tab.session
        self.open_file()
        tab.start_page.names.setPlainText(_CODES)
        self.time("Start, until the first row", lambda _: tab.run(), done=lambda _: session.card)
        workspace = tab.workspace

        def code(_: object) -> None:
            workspace.code.chooser.accept()

        self.time("The next row to code", code, range(60), pause=0.2)
        self.time("Then, the accuracy", lambda _: None, done=lambda _: workspace.learner.is_idle)
        self.time("Undo", lambda _: tab.undo(), range(3))
        wait(lambda: workspace.learner.is_idle)
        self.show_pages(workspace)
        workspace.setCurrentWidget(workspace.breakdown)
        self.break_down(workspace.breakdown)
        workspace.setCurrentWidget(rows := workspace.rows)
        self.sort(rows.table)
        self.time("Select a row", rows.table.selectRow, range(1, 100, 20))
        self.time("List a code's rows", rows.code.setCurrentIndex, (1, 2, 0))

        def search(words: str) -> None:
            rows.query.setText(words)
            rows.query.returnPressed.emit()

        self.time("Search for words", search, _WORDS, self.is_idle)
        self.time("Save", tab.save_to, [self.project])
        self.time("Reopen", tab.open_file, [self.project], lambda _: session.card)
        self.project.unlink()


class DiabetesVisit(Visit):
    def make(self, options: tuple[str, ...]) -> None:
        self.start("diabetes")
        tab, pages = self.tab, self.tab.pages
        self.open_file()
        self._visit("study", "check")
        self.time("Run, until the model shows", lambda _: tab.run(), done=lambda _: tab.can_save())
        self.time("Then, the comparison", lambda _: None, done=self.is_idle)
        self.time("Move the threshold", pages.built["risk"].slider.setValue, (30, 40, 50))
        self._visit("effects", "subgroups", "rivals", "patient", "results", "comparison", "filters")
        self.sort(pages.built["filters"].table)
        self._visit("file")
        self.time("Score a file", pages.built["file"].picker.open, [self.file], self.is_idle)
        self._visit("validation", "new_subgroups", "new_rivals")
        self.time("Save", tab.save_to, [self.project])
        self.time("Reopen", tab.open_file, [self.project], self.is_idle)
        self.project.unlink()

    def _visit(self, *names: str) -> None:
        for name in names:
            self.time(f"First visit: {name}", self.tab.pages.open_page, [name], self.is_idle)


def main(kind: str, size: str, *options: str) -> None:
    visitor = {"coding": CodingVisit, "diabetes": DiabetesVisit}.get(kind, ClusteringVisit)
    visit = visitor(kind, int(size))
    visit.make(options)
    visit.window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
