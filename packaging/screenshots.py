"""Redraws the manual's pictures by driving the real window. Without a display, use xvfb-run."""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QImage

from blanket_desktop.assets import FOAMTREE, TEXT_MODEL
from blanket_desktop.locations import resource
from ui.app import create_application
from ui.shell.window import MainWindow
from ui.widgets.theme import apply_theme

_SIZE = (1366, 800)
_PATIENCE_SECONDS = 600
_SETTLE_SECONDS = 2.5
_DIABETES_PAGES = {
    "risk": "diabetes",
    "study": "diabetes-study",
    "results": "diabetes-pipeline",
    "filters": "diabetes-filters",
}
_PATIENT = {"preg": 2, "plas": 150, "pres": 72, "skin": 30, "mass": 34.5, "pedi": 0.5, "age": 45}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs" / "images")
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    parser.add_argument("--only", nargs="+", choices=_EXAMPLES, default=list(_EXAMPLES))
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as data:
        # The pictures must not depend on the layout that the developer last used.
        for asset in (FOAMTREE, TEXT_MODEL):
            shutil.copytree(asset.obtain(), Path(data, asset.name))
        os.environ["BLANKET_DATA_DIR"] = data
        create_application()
        apply_theme(arguments.theme)
        window = MainWindow(remembers=False)
        window.resize(*_SIZE)
        window.show()
        for example in arguments.only:
            for name in _EXAMPLES[example](window):
                pause(_SETTLE_SECONDS)
                _save_small(window.grab().toImage(), arguments.out / f"{name}.png")
        window.close()


def icd9_scenes(window: MainWindow) -> Iterator[str]:
    tab = run_example(window, "clustering")
    workspace = tab.workspace
    wait(lambda: workspace.treemap.view.is_ready and workspace.treemap.view.cells())
    yield "clustering"
    workspace.panels.setCurrentWidget(workspace.quality)
    workspace.quality.pictures.setCurrentIndex(1)
    yield "clustering-quality"
    workspace.panels.setCurrentWidget(workspace.review)
    pause(5)
    yield "clustering-review"


def comments_scenes(window: MainWindow) -> Iterator[str]:
    tab = open_sample(window, "made_up_comments.csv")
    workspace = run_clustering(tab)
    workspace.panels.setCurrentWidget(workspace.explore)
    workspace.tree.setCurrentIndex(workspace.tree.indexBelow(workspace.tree.model().index(0, 0)))
    yield "clustering-comments"
    tab.pages.setCurrentWidget(workspace.breakdown)
    workspace.breakdown.controls.column.setCurrentText("site")
    yield "breakdown"
    tab.compare()
    wait(lambda: not tab.is_running())
    yield "clustering-compare"


def subgroups_scenes(window: MainWindow) -> Iterator[str]:
    tab = open_sample(window, "pima_diabetes.arff")
    tab.columns.list.select("pres")
    yield "columns"
    tab.pages.setCurrentWidget(run_clustering(tab).table_one)
    tab.banner.clear()
    yield "table-one"


def coding_scenes(window: MainWindow) -> Iterator[str]:
    tab = run_example(window, "coding")
    wait(lambda: tab.session.card and tab.workspace.learner.is_idle)
    yield "coding"


def diabetes_scenes(window: MainWindow) -> Iterator[str]:
    pages = run_example(window, "diabetes").pages
    for page, name in _DIABETES_PAGES.items():
        pages.open_page(page)
        yield name
    form = pages.open_page("patient")
    form.choose_two_hour_glucose()
    for name, value in _PATIENT.items():
        form.fields[name].setText(str(value))
    yield "diabetes-patient"


_EXAMPLES = {
    "icd9": icd9_scenes,
    "comments": comments_scenes,
    "subgroups": subgroups_scenes,
    "coding": coding_scenes,
    "diabetes": diabetes_scenes,
}


def open_sample(window: MainWindow, file: str):
    tab = window.show_tab("clustering")
    tab.open_file(resource("samples", file))
    wait(tab.can_run)
    return tab


def run_clustering(tab):
    tab.run()
    wait(lambda: tab.session.shows(tab.source.result) and not tab.is_running())
    wait(lambda: tab.workspace.treemap.view.is_ready and tab.workspace.treemap.view.cells())
    return tab.workspace


def run_example(window: MainWindow, name: str):
    tab = window.show_tab(name)
    tab.open_example()
    wait(tab.can_run)
    tab.run()
    wait(lambda: tab.can_save() and not tab.is_running())
    return tab


def pause(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def wait(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The window never reached the next scene.")
        pause(0.1)


def _save_small(image: QImage, path: Path) -> None:
    """A palette makes the file a third of the size, and Pillow chooses a better one than Qt."""
    image.save(str(path))
    with Image.open(path) as full:
        small = full.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    small.save(path, optimize=True)
    print(f"{path}: {path.stat().st_size // 1000} kB", flush=True)


if __name__ == "__main__":
    main()
