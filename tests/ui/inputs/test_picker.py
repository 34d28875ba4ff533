import pytest
import xlsxwriter
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication

from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.locations import resource
from ui.inputs.picker import DataPicker, TablePicker

TEXTS = "key,text\n001,Cholera\n002,<img src=x>\nV10,History of cancer\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def settle(qtbot):
    return lambda picker: qtbot.waitUntil(lambda: not picker.busy, timeout=60_000)


@pytest.fixture
def picker(qtbot):
    picker = DataPicker()
    qtbot.addWidget(picker)
    picker.setFixedWidth(276)
    picker.show()
    return picker


def choose(box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


def drop(widget, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path))])
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    widget.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, buttons, keys))


def test_files_are_chosen_or_dropped_and_a_failure_loses_nothing(picker, write, settle, answers):
    loaded, path = [], write("a very long name " * 8 + ".csv", TEXTS)
    picker.loaded.connect(loaded.append)
    answers.append(path)
    picker.choose_button.click()
    settle(picker)
    assert picker.summary.text() == "3 texts in “text”"
    assert picker.minimumSizeHint().width() <= 276

    groups = write("groups.csv", "001-139,Infections\n140-239,Neoplasms\n")
    drop(picker.groups, groups)
    settle(picker)
    assert picker.dataset.groups.tolist() == [0, 0, -1]
    assert "“V10”" in picker.notices.text()

    drop(picker, write("empty.csv", ""))
    settle(picker)
    assert picker.banner.text() == "empty.csv is empty."
    assert (len(loaded), picker.dataset, picker.inputs) == (2, loaded[-1], (path, groups))

    picker.preview_button.click()
    unmatched = picker.dialog.unmatched.source
    assert unmatched.columns[0].values == ["V10", "140-239"]
    picker.dialog.reject()

    picker.groups.remove_button.click()
    settle(picker)
    assert (picker.dataset.group_names, picker.banner.has_error) == ((), False)


def test_an_ambiguous_table_is_settled_in_the_preview(picker, write, settle):
    picker.open(
        write(
            "two.csv", "a,b\n" + "".join(f"pain in joint {n},seen on day {n}\n" for n in range(9))
        )
    )
    settle(picker)
    assert "several columns" in picker.banner.text()
    assert "--" not in picker.banner.text()
    picker.preview_button.click()
    dialog = picker.dialog
    assert not dialog.use_button.isEnabled()
    choose(dialog.corrections.boxes["text"], "b")
    settle(picker)
    assert picker.dataset is None
    assert dialog.rows.source.columns[2].title == "b\n(text)"
    dialog.use_button.click()
    assert picker.dataset.texts[0] == "seen on day 0"


def test_measurements_are_ticked_and_cancel_changes_nothing(picker, settle):
    picker.open(resource("samples", "pima_diabetes.arff"))
    settle(picker)
    for finish, count in (("reject", 8), ("accept", 7)):
        picker.preview_button.click()
        picker.dialog.corrections.measurements.item(0).setCheckState(Qt.CheckState.Unchecked)
        settle(picker)
        getattr(picker.dialog, finish)()
        assert len(picker.dataset.features) == count
    assert "preg" not in picker.dataset.features


def test_pasted_cells_and_a_saved_dataset(picker, settle):
    QGuiApplication.clipboard().clear()
    picker.paste_button.click()
    assert "clipboard" in picker.banner.text()
    QGuiApplication.clipboard().setText(TEXTS.replace(",", "\t"))
    picker.paste_button.click()
    settle(picker)
    assert (picker.dataset.keys.tolist(), picker.inputs) == (["001", "002", "V10"], ())
    picker.show_dataset(load_dataset(["gout", "flu"], source="<b>saved</b>"))
    assert picker.file_name.textFormat() == Qt.TextFormat.PlainText
    assert (picker.file_name.name, picker.preview_button.isEnabled()) == ("<b>saved</b>", False)


def test_the_sheet_and_the_header_row_can_be_chosen(qtbot, tmp_path, settle):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("First").write_column(0, 0, ["age", 30, 40])
        book.add_worksheet("Second").write_column(0, 0, ["bmi", 20, 25, 30])
    picker = TablePicker()
    qtbot.addWidget(picker)
    picker.open(tmp_path / "book.xlsx")
    settle(picker)
    choose(picker.sheets, "Sheet: Second")
    settle(picker)
    assert picker.table.columns == ("bmi",)
    picker.preview_button.click()
    choose(picker.dialog.corrections.boxes["header"], "None")
    settle(picker)
    picker.dialog.accept()
    assert picker.table.texts("Column 1").tolist() == ["bmi", "20", "25", "30"]
