"""A small data set of three well-separated topics, and the means to click through its views."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from blanket_desktop.clustering.build.run import run_clustering
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.clustering.settings import ClusterSettings
from tests.projects import mapped
from ui.clustering.session import Session
from ui.clustering.workspace import Workspace
from ui.widgets.theme import dress

TOPICS = ("fracture", "infection", "tumour")
PARTS = ("arm", "leg", "skull")


@pytest.fixture(scope="session")
def result():
    """Item 0 is called `<img src=x>`, item 1 is in the wrong group, and the last has no place."""
    topic, part = np.divmod(np.arange(90) // 10, 3)
    noise = np.random.default_rng(0).normal(scale=0.03, size=(90, 6))
    vectors = np.vstack([np.eye(6)[topic] + 0.4 * np.eye(6)[3 + part] + noise, np.zeros(6)])
    names = [f"{TOPICS[a]} of {PARTS[b]}" for a, b in zip(topic, part, strict=True)] + ["nothing"]
    groups = [TOPICS[a].title() for a in topic] + ["Tumour"]
    names[0], groups[1] = "<img src=x>", "Tumour"
    dataset = load_dataset(vectors, keys=[f"k{n}" for n in range(91)], names=names, groups=groups)
    return mapped(run_clustering(dataset, ClusterSettings(clusters=3, max_items=12)))


class Hand:
    """Clicks as a user does: through the window, at the place where a thing is drawn."""

    def __init__(self, qtbot, workspace):
        self._qtbot, self._workspace = qtbot, workspace

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def cells(self, expected):
        view, expected = self._workspace.treemap.view, set(expected)
        self.until(lambda: set(view.cells()) == expected)

    def click_cell(self, cell, double=False):
        view = self._workspace.treemap.view
        place = view.mapTo(view.window(), QPoint(*map(round, view.cells()[cell])))
        QTest.mouseMove(view.window().windowHandle(), place)
        click = QTest.mouseDClick if double else QTest.mouseClick
        click(view.window().windowHandle(), Qt.MouseButton.LeftButton, pos=place)

    def row_of(self, node):
        tree = self._workspace.tree
        tree.scrollTo(tree.clusters.index_of(node))
        return tree.visualRect(tree.clusters.index_of(node)).center()

    def click_row(self, node, modifier=Qt.KeyboardModifier.NoModifier):
        viewport = self._workspace.tree.viewport()
        QTest.mouseClick(viewport, Qt.MouseButton.LeftButton, modifier, self.row_of(node))

    def command(self, name):
        action = self._workspace.corrections.actions[name]
        assert action.isEnabled()
        action.trigger()


@pytest.fixture
def workspace(qtbot, result):
    made = Workspace(Session())
    list(made.build())
    qtbot.addWidget(made)
    dress(made)
    made.resize(1070, 720)
    made.session.open(result)
    with qtbot.waitExposed(made):
        made.show()
    qtbot.waitUntil(lambda: not (made.map.missed or made.items.missed))
    return made


@pytest.fixture
def hand(qtbot, workspace):
    return Hand(qtbot, workspace)


@pytest.fixture
def tab(window):
    return window.show_tab("clustering")


@pytest.fixture
def until(qtbot):
    return Hand(qtbot, None).until
