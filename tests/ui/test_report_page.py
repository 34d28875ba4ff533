"""The exported report and the built-in treemap, in a real browser engine."""

import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QUrl

from blanket_desktop.exports.report import write_report
from tests.projects import clustered, topic_dataset
from ui.widgets.web import LockedView

MARKUP = "</script><img src=x>"
LISTED = "[...document.querySelectorAll('#listing button')].map((b) => b.firstChild.textContent)"


@pytest.fixture
def evaluate(qtbot, tmp_path):
    dataset = topic_dataset()
    texts = dataset.texts.copy()
    texts[0] = MARKUP
    write_report(clustered(replace(dataset, texts=texts)), tmp_path / "report.html", True)
    view = LockedView(None, folders=[tmp_path])
    qtbot.addWidget(view)
    view.resize(1000, 800)
    view.show()
    with qtbot.waitSignal(view.loadFinished, timeout=60_000):
        view.load(QUrl.fromLocalFile(str(tmp_path / "report.html")))

    def run(script):
        with qtbot.waitCallback(timeout=30_000) as answer:
            view.page().runJavaScript(f"JSON.stringify((() => {{ {script} }})())", 0, answer)
        return json.loads(answer.args[0])

    return run


def test_the_report_zooms_searches_and_shows_markup_as_text(evaluate):
    assert len(evaluate(f"return {LISTED}")) == 4
    zoomed = evaluate(f"""
        const canvas = document.querySelector('#treemap canvas:last-child');
        const {{ left, top }} = canvas.getBoundingClientRect();
        canvas.dispatchEvent(new MouseEvent('dblclick', {{ clientX: left + 9, clientY: top + 9 }}));
        return {LISTED};""")
    assert len(zoomed) == 3
    found = evaluate(f"""
        const box = document.getElementById('search');
        box.value = 'SRC img';
        box.dispatchEvent(new Event('input'));
        const listed = {LISTED};
        document.querySelector('#listing button').click();
        return [listed, document.querySelectorAll('nav button').length, document.images.length];""")
    assert found == [[MARKUP], 3, 0]


def test_tiles_fill_the_box_without_overlap_in_proportion_to_their_weights(evaluate):
    tiles = evaluate("""
        const cells = Array.from({ length: 300 }, (_, at) => ({ weight: 1 + (at * at) % 97 }));
        return squarify(cells, { x: 0, y: 0, width: 600, height: 400 });""")
    total = sum(tile["cell"]["weight"] for tile in tiles)
    assert len(tiles) == 300
    for place, tile in enumerate(tiles):
        right, bottom = tile["x"] + tile["width"], tile["y"] + tile["height"]
        area = tile["width"] * tile["height"]
        assert area == pytest.approx(600 * 400 * tile["cell"]["weight"] / total)
        assert right < 600.001 and bottom < 400.001
        assert all(max(o["x"] - right, o["y"] - bottom) > -0.001 for o in tiles[place + 1 :])
