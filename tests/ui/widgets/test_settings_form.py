from dataclasses import dataclass
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.settings import AUTO, Settings, setting
from ui.widgets.settings_form import SettingsForm


@dataclass(frozen=True)
class Sample(Settings):
    method: str = setting("a", "Method", "Which.", choices={"a": "First", "b": "Second"})
    depth: int = setting(3, "Depth", "How <b>deep</b>.", minimum=1, only_when=("method", ("b",)))
    count: int | str = setting(AUTO, "Count", "How many.", kind=int, minimum=2, allows_auto=True)
    share: float = setting(0.125, "Share", "How much.", minimum=0, maximum=1, advanced=True)
    strict: bool = setting(True, "Strict", "Whether.")
    columns: tuple = setting((), "Columns", "Which ones.")
    file: str = setting("", "File", "Where.", is_file=True)


@pytest.fixture
def form(qtbot):
    made = SettingsForm(Sample)
    qtbot.addWidget(made)
    made.show()
    return made


@pytest.mark.parametrize("kind", [Sample, ClusterSettings])
def test_a_new_form_holds_the_defaults(qtbot, kind):
    assert SettingsForm(kind).settings() == kind()


def test_settings_come_back_as_they_were_set(form):
    chosen = Sample("b", 2_000_000, 7, 0.000125, False, ("age", "<b>mass"), "a b.txt")
    form.set_settings(chosen)
    assert form.settings() == chosen
    form.set_settings(Sample())
    assert form.settings() == Sample()


def test_a_field_shows_only_while_it_matters(form):
    assert not form.editor("depth").isVisible()
    form.editor("method").set_value("b")
    assert form.editor("depth").isVisible()
    form.set_field_visible("method", False)
    assert not form.editor("depth").isVisible()
    assert not form.editor("share").isVisible()
    form.advanced.toggle.click()
    assert form.editor("share").isVisible()


def test_a_typed_number_counts_at_once_and_outlasts_auto(qtbot, form):
    editor = form.editor("count")
    assert editor.control.text() == "–"
    editor.automatic.click()
    editor.control.selectAll()
    with qtbot.waitSignal(form.changed):
        qtbot.keyClicks(editor.control, "19")
    assert form.settings().count == 19
    editor.automatic.click()
    assert form.settings().count == AUTO
    editor.automatic.click()
    assert (editor.control.text(), form.settings().count) == ("19", 19)


def test_scrolling_past_a_field_leaves_it_alone(form):
    buttons, keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    turn = (QPoint(), QPoint(0, 120), buttons, keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(form.editor("depth").control, QWheelEvent(QPointF(), QPointF(), *turn))
    assert form.settings() == Sample()


def test_names_of_other_data_are_forgotten(form):
    form.set_settings(Sample(columns=("age", "mass")))
    form.offer_names("columns", ["mass", "height"])
    assert form.settings().columns == ("mass",)


def test_a_file_is_chosen_in_a_dialog(form, answers):
    answers.append(Path("vectors.txt"))
    form.editor("file").browse.click()
    assert form.settings().file == "vectors.txt"


def test_a_folder_joins_the_text_models_and_cancelling_keeps_the_choice(qtbot, answers, tmp_path):
    form = SettingsForm(ClusterSettings)
    qtbot.addWidget(form)
    box = form.editor("embedding").control
    for answer in (tmp_path, None):
        answers.append(answer)
        box.setCurrentIndex(box.count() - 1)
        box.activated.emit(box.count() - 1)
        assert (form.settings().embedding, box.currentText()) == (str(tmp_path), tmp_path.name)
