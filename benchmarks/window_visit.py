"""One timed visit to the Clustering tab. A time ends once the window and the treemap have drawn."""

import json
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from blanket_desktop.locations import data_folder

from .data import texts_file

_EXAMPLE = 17_553
_REPEATS = 5


def wait(condition: Callable[[], object]) -> None:
    loop = QEventLoop()
    while not condition():
        QTimer.singleShot(1, loop.quit)
        loop.exec()


def rest(seconds: float = 0.6) -> None:
    end = perf_counter() + seconds
    wait(lambda: perf_counter() > end)


def memory_in_use() -> float:
    """Of all the window's processes, in MB; shared pages count once where the system tells."""
    total = 0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            usage = process.memory_full_info()
            total += getattr(usage, "pss", usage.rss)
    return total / 1e6


@contextmanager
def peak_memory(figures: dict[str, float], doing: str) -> Iterator[None]:
    samples, finished = [], threading.Event()

    def sample() -> None:
        while not finished.wait(0.3):
            samples.append(memory_in_use())

    threading.Thread(target=sample, daemon=True).start()
    yield
    finished.set()
    figures[f"Peak memory {doing} (MB)"] = max(samples, default=memory_in_use())


class Visit:
    def __init__(self, tab: Any) -> None:
        self.tab = tab
        self.figures: dict[str, float] = {}

    def time(
        self,
        name: str,
        action: Callable[[Any], object],
        cases: Iterable[Any] = (None,),
        done: Callable[[Any], object] = lambda _: True,
    ) -> None:
        """The median over the cases, with a pause before each as a user would make."""
        times = []
        for case in cases:
            rest()
            start = perf_counter()
            action(case)
            wait(lambda case=case: done(case))
            if self.tab.can_save():
                wait(lambda: self.tab.workspace.treemap.view.is_settled)
            rest(0.001)
            times.append(perf_counter() - start)
            assert not self.tab.banner.has_error, self.tab.banner.text()
        self.figures[f"{name} (ms)"] = 1000 * median(times)

    def run(self, size: int) -> None:
        tab = self.tab
        if size == _EXAMPLE:
            self.time("Open the file", lambda _: tab.open_example(), done=lambda _: tab.can_run())
        else:
            path = texts_file(size)
            self.time("Open the file", tab.open_file, [path], lambda _: tab.can_run())
        wait(lambda: tab.workspace.treemap.view.is_ready)

        ticks: list[float] = []
        clock = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        clock.timeout.connect(lambda: ticks.append(perf_counter()))
        clock.start()
        arrivals: list[int] = []
        tab.runs.finished.connect(lambda _: arrivals.append(len(ticks)))
        self.time("Run, until the tree shows", lambda _: tab.run(), done=lambda _: tab.can_save())
        shown = perf_counter()
        wait(lambda: not tab.is_running())
        self.figures["Then, until the map shows (ms)"] = 1000 * (perf_counter() - shown)
        clock.stop()
        gaps = [1000 * (later - tick) for tick, later in pairwise(ticks)]
        self.figures["Longest stall while it runs (ms)"] = max(gaps[: arrivals[0] - 1])
        self.figures["Longest stall as results arrive (ms)"] = max(gaps[arrivals[0] - 1 :])

    def explore(self) -> None:
        workspace = self.tab.workspace
        session, query = workspace.session, workspace.items.query
        tree, dataset = session.result.tree, session.result.dataset
        top = tree.children(0)[:_REPEATS].tolist()
        items = tree.order[:: len(tree.order) // _REPEATS][:_REPEATS].tolist()
        self.time("Select a cluster", session.select_node, top)
        self.time("Select an item", session.select_item, items)
        self.time("Drill down", workspace.treemap.view.cell_opened.emit, [f"n{at}" for at in top])

        def found(words: str) -> bool:
            return f"“{words}”" in session.selection.caption

        words = [dataset.label(item).split()[0] for item in items]
        self.time("Search for words", query.setText, dict.fromkeys(words), found)
        if dataset.kind == "texts":
            workspace.items.mode.setCurrentText("Meaning")
            self.time("Search by meaning", query.setText, ["broken leg", "flu", "sugar"], found)
        session.select_node(0)
        canvas = workspace.map.scatter.canvas
        self.time("Turn the map", lambda key: QTest.keyClick(canvas, key), [Qt.Key.Key_Left] * 5)
        self.time("Show Quality", workspace.panels.setCurrentWidget, [workspace.quality])

    def findings(self, size: int) -> None:
        from blanket_desktop.storage.project import save_project
        from ui.clustering.filtering import Condition, Filter, bands_named

        from .findings import patients

        tab, project = self.tab, data_folder() / "patients.blanket"
        save_project(patients(size), project)
        tab.open_file(project)
        workspace, session = tab.workspace, tab.session
        wait(lambda: workspace.treemap.view.is_ready)
        sites = bands_named(session.result.dataset, "site")
        assert sites is not None
        filters = [Filter((Condition(sites, (band,)),)) for band in range(_REPEATS)]
        self.time("Filter", session.set_filter, [*filters, Filter()])
        self.time("Colour by a column", session.colour_by, ["site", "date", "age", None])
        self.time("Star", workspace.items.star_clicked.emit, session.tree.order[:_REPEATS, None])
        panel, table = workspace.breakdown, workspace.table_one
        self.time("Show Breakdown", tab.pages.setCurrentWidget, [panel], lambda _: panel.counted)
        choose = panel.controls.column.setCurrentText
        self.time("Break down", choose, ["date", "sent", "age"], lambda _: panel.counted)
        self.time("Show Table 1", tab.pages.setCurrentWidget, [table], lambda _: table.summary)
        tab.save_to(project)

    def review(self) -> None:
        workspace = self.tab.workspace
        panels = workspace.panels
        self.time(
            "Make the Review list",
            panels.setCurrentWidget,
            [workspace.review],
            lambda review: review.review is not None,
        )
        panels.setCurrentWidget(workspace.explore)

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
        project = data_folder() / "visit.blanket"
        self.time("Save", tab.save_to, [project])
        self.time("Reopen", tab.open_file, [project])

    def run_again(self) -> None:
        tab = self.tab
        tab.form.editor("max_items").set_value(30)
        self.time(
            "Run with another setting", lambda _: tab.run(), done=lambda _: not tab.is_running()
        )
        tab.compare()
        self.time("Cancel", lambda _: tab.cancel(), done=lambda _: not tab.is_running())


def main(size: int, until_map: bool, only_findings: bool) -> None:
    from ui.app import create_application
    from ui.shell.window import MainWindow

    _application = create_application()
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    visit = Visit(window.show_tab("clustering"))
    memory: dict[str, float] = {}
    steps: list[tuple[str, Callable[[], object]]] = [
        ("from file to map", lambda: visit.run(size)),
        ("exploring", visit.explore),
        ("reviewing", visit.review),
        ("correcting and reopening", visit.correct),
        ("running again", visit.run_again),
    ]
    for doing, step in [("findings", lambda: visit.findings(size))] if only_findings else steps:
        with peak_memory(memory, doing):
            step()
        if until_map:
            break
    window.close()
    Path(data_folder(), "figures.json").write_text(json.dumps(visit.figures | memory))


if __name__ == "__main__":
    main(int(sys.argv[1]), "--until-map" in sys.argv, "--findings" in sys.argv)
