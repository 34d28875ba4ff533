import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QGuiApplication, QHelpEvent
from PySide6.QtWidgets import QMenu, QToolTip

from blanket_desktop.figures.figure import Axis, Figure
from blanket_desktop.figures.marks import Bars
from blanket_desktop.figures.palette import BLUE
from tests.gallery import gallery
from ui.views.figure import FigureView
from ui.widgets import theme

BARS = Figure("a/b: <c>", [Bars([5], keys=["key"], notes=["<b>note"])], y=Axis(names=["one"]))
ON_THE_BAR = QPoint(200, 18)


@pytest.fixture
def view(qtbot):
    qtbot.addWidget(view := FigureView())
    view.resize(600, 400)
    view.show()
    return view


def test_every_kind_is_drawn_in_both_themes(view):
    for name, colours in (("light", theme.LIGHT), ("dark", theme.DARK)):
        theme.apply_theme(name)
        for figure in gallery().values():
            view.show_figure(figure)
            image = view.grab().toImage()
            seen = {image.pixel(x, y) for x in range(0, 570, 6) for y in range(0, 400, 3)}
            assert image.pixelColor(598, 398) == QColor(colours.surface) and len(seen) > 5


def test_a_bar_gives_its_key_and_its_note_as_text(view, qtbot):
    view.show_figure(BARS)
    assert view.grab().toImage().pixelColor(ON_THE_BAR) == QColor(BLUE)
    with qtbot.waitSignal(view.clicked) as click:
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=ON_THE_BAR)
    view.viewportEvent(QHelpEvent(QEvent.Type.ToolTip, ON_THE_BAR, ON_THE_BAR))
    assert click.args == ["key"] and "&lt;b&gt;note" in QToolTip.text()
    QToolTip.hideText()


def test_the_menu_copies_and_saves(window, answers, tmp_path):
    view = FigureView()
    view.setParent(window.show_tab("diabetes"))
    view.show_figure(BARS)
    view.button.click()
    copy, *saves = (menu := view.button.findChild(QMenu)).actions()
    copy.trigger()
    assert QGuiApplication.clipboard().image().width() > 1500
    starts = {"a.svg": b"<?xml", "a.pdf": b"%PDF", "a.png": b"\x89PNG"}
    for save, (name, start) in zip(saves, starts.items(), strict=True):
        answers.append(tmp_path / name)
        save.trigger()
        assert (tmp_path / name).read_bytes().startswith(start)
    menu.close()
    assert answers.asked[0][1].endswith("a b c.svg")
