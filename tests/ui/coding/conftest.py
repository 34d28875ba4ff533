"""A table of made-up measurements with known codes, open in the Coding tab."""

from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtTest import QTest

NAMES = ("Falls", "Burns", "Cuts")


def write_rows(path, count, coded=0, shift=0):
    """Row n is of kind n % 3, which lies far from the other two."""
    points = 9 * np.eye(3)[np.arange(count) % 3] + shift
    points += np.random.default_rng(count).normal(size=points.shape)
    lines = [
        f"R{n},{a:.2f},{b:.2f},{c:.2f},{'NS'[n % 2]} site,{NAMES[n % 3] * (n < coded)}"
        for n, (a, b, c) in enumerate(points)
    ]
    path.write_text("\n".join(["id,a,b,c,site,code", *lines]))
    return path


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)


@pytest.fixture
def tab(window):
    return window.show_tab("coding")


@pytest.fixture
def user(tab, until, tmp_path):
    """Has started from a column in which the first 30 of 150 rows are coded."""
    tab.open_file(write_rows(tmp_path / "rows.csv", 150, coded=30))
    until(tab.can_run)
    tab.run()

    def settle():
        until(lambda: tab.session.has_work and tab.workspace.learner.is_idle)

    def press(*keys):
        for key in keys:
            send = QTest.keyClicks if isinstance(key, str) else QTest.keyClick
            send(tab.window().focusWidget(), key)

    def visit(page):
        tab.workspace.setCurrentWidget(panel := getattr(tab.workspace, page))
        return panel

    settle()
    return SimpleNamespace(settle=settle, press=press, visit=visit)
