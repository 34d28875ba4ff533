import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QToolTip

from ui.views import scatter
from ui.views.cloud import MOST_WHILE_MOVING
from ui.widgets.theme import DARK, apply_theme

COLOURS = ["#ff0000", "#00aa00", "#0000ff"]
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(params=["GlCanvas", "FlatCanvas"])
def view(request, qtbot, monkeypatch):
    if request.param == "FlatCanvas":
        monkeypatch.setattr(scatter, "has_opengl", lambda: False)
    elif not scatter.has_opengl():
        pytest.skip("This display has no OpenGL.")
    made = scatter.ScatterView()
    assert type(made.canvas).__name__ == request.param
    qtbot.addWidget(made)
    made.resize(600, 400)
    with qtbot.waitExposed(made):
        made.show()
    made.set_points(np.eye(3), np.arange(3), COLOURS, ["red", "<img src=x>", "blue"])
    qtbot.wait(1)
    return made


def colours_at_points(view):
    picture = view.canvas.grab().toImage()
    return [picture.pixelColor(view.pixel_of(item)).name() for item in range(3)]


def test_points_are_drawn_where_they_are_picked_also_after_turning(view, qtbot):
    before = view.pixel_of(0)
    assert colours_at_points(view) == COLOURS
    with qtbot.assertNotEmitted(view.point_clicked):
        qtbot.mousePress(view.canvas, LEFT, pos=QPoint(20, 20))
        qtbot.mouseMove(view.canvas, QPoint(90, 40))
        qtbot.mouseRelease(view.canvas, LEFT, pos=QPoint(90, 40))
    assert view.pixel_of(0) != before
    assert colours_at_points(view) == COLOURS
    for place, item in ((view.pixel_of(2), 2), (QPoint(3, 3), -1)):
        with qtbot.waitSignal(view.point_clicked) as clicked:
            qtbot.mouseClick(view.canvas, LEFT, pos=place)
        assert clicked.args == [item]
    qtbot.keyClick(view.canvas, Qt.Key.Key_Home)
    assert view.pixel_of(0) == before


def test_a_highlight_fades_the_rest_and_a_marked_point_is_a_ring(view):
    view.highlight(np.array([1]))
    assert [a == b for a, b in zip(colours_at_points(view), COLOURS, strict=True)] == [0, 1, 0]
    marked = np.array([True, False, False])
    view.set_points(np.eye(3), np.arange(3), COLOURS, list("abc"), marked, "Removed")
    apply_theme("dark")
    # Pure blue would be lost on the dark ground, and the legend follows the points.
    assert colours_at_points(view) == [DARK.surface, COLOURS[1], "#6060ff"]
    assert view.legend.entries[2].colour == "#6060ff"
    assert view.legend.item(3).text() == "Removed"


def test_hover_and_legend_keep_markup_as_text(view, qtbot):
    view.describe = lambda item: f"<img src=x> {item}"
    for item in (0, 1):
        qtbot.mouseMove(view.windowHandle(), view.canvas.mapTo(view, view.pixel_of(item)))
    qtbot.waitUntil(lambda: "&lt;img src=x&gt; 1" in QToolTip.text())
    QToolTip.hideText()
    assert "<img" not in view.legend.item(1).toolTip()


def test_a_large_cloud_turns_as_a_sample_and_rests_in_full(view, qtbot):
    count = MOST_WHILE_MOVING + 500
    positions = np.random.default_rng(0).normal(size=(count, 3))
    view.set_points(positions, np.zeros(count, np.intp), COLOURS[:1], ["all"])
    qtbot.keyClick(view.canvas, Qt.Key.Key_Left)
    assert len(view.layers[0].items) == MOST_WHILE_MOVING
    qtbot.waitUntil(lambda: len(view.layers[0].items) == count)
