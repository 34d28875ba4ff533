"""The frame, with two small tabs in place of the real ones."""

from datetime import datetime

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QWidget

from blanket_desktop.locations import resource
from blanket_desktop.storage import recovery
from blanket_desktop.storage.archive import write_archive
from ui.frame.tab import Tab
from ui.log import log
from ui.shell.about import TextDialog
from ui.shell.add_ons import AddOnsDialog
from ui.shell.manual import Manual, manual_pages
from ui.shell.recent import recent_files
from ui.shell.self_check import SelfCheck
from ui.shell.tabs import Page
from ui.shell.window import MainWindow
from ui.widgets import theme


class Notepad(Tab):
    def __init__(self):
        super().__init__()
        self.events = []
        self.text = self.saved_text = ""
        self.export = QAction("Export", self)
        self.splitter = QSplitter(objectName="sides")
        self.splitter.addWidget(QWidget())
        self.splitter.addWidget(QWidget())
        QHBoxLayout(self).addWidget(self.splitter)
        self.layout().addWidget(self.banner)

    def write(self, text):
        self.text = text
        self.changed.emit()

    def open_file(self, path):
        self.events.append(path)
        self.file_used.emit(path)

    def can_save(self):
        return bool(self.text)

    def is_modified(self):
        return self.text != self.saved_text

    def project_writer(self):
        return lambda path: path.write_text(self.text)

    def mark_saved(self):
        self.saved_text = self.text

    def discard_edits(self):
        self.events.append("discarded")

    def undo_label(self):
        return "R&D" if self.text else None

    def undo(self):
        self.write("")

    def export_actions(self):
        return [self.export]

    def restore(self, abandoned):
        self.events.append(abandoned)

    def assets_changed(self):
        self.events.append("assets")

    def self_check(self):
        yield "The first step works."
        yield lambda: True


class Broken(Notepad):
    def self_check(self):
        self.banner.show_error("The example is missing.")
        yield lambda: False


PAGES = (
    Page("clustering", "Clustering", "Texts", Notepad),
    Page("diabetes", "Diabetes", "Patients", Broken),
)


@pytest.fixture
def frame(open_window):
    return open_window(PAGES)


@pytest.fixture
def tab(frame):
    return frame.show_tab("clustering")


def test_tabs_are_built_after_the_window_shows_and_only_when_needed(qtbot, frame):
    assert (frame.windowTitle(), frame.pages.tabs) == ("Blanket Desktop", {})
    frame.hide()
    frame.start()
    qtbot.waitUntil(lambda: list(frame.pages.tabs) == ["clustering"])


def test_the_menus_follow_the_tab_in_sight(frame, tab):
    actions = frame.menus.actions
    assert not actions["Save"].isEnabled()
    tab.write("edit")
    assert actions["Save"].isEnabled()
    assert actions["Undo"].text() == "&Undo R&&D"
    other = frame.show_tab("diabetes")
    assert not actions["Undo"].isEnabled()
    assert frame.menus.export.actions() == [other.export]
    actions["Clustering"].trigger()
    actions["Undo"].trigger()
    assert tab.text == ""


def test_saving_asks_for_a_name_once(frame, tab, answers, tmp_path):
    answers.append(tmp_path / "mine.blanket")
    for text in ("first", "second"):
        tab.write(text)
        assert frame.windowTitle().startswith("•")
        frame.menus.actions["Save"].trigger()
    assert (tmp_path / "mine.blanket").read_text() == "second"
    assert frame.windowTitle() == "mine.blanket – Blanket Desktop"
    assert recent_files() == {tmp_path / "mine.blanket": "clustering"}


def test_closing_loses_no_edit_unless_told_to(frame, tab, answers, tmp_path):
    tab.write("edit")
    frame.show_tab("diabetes")
    for replies in (["Cancel"], ["Save", None], ["Save", tmp_path / "no folder" / "a.blanket"]):
        answers.extend(replies)
        assert not frame.close()
        assert (frame.tab, tab.events) == (tab, [])
    assert tab.banner.has_error
    answers.append("Discard")
    assert frame.close()
    assert tab.events == ["discarded"]
    tab.mark_saved()


def test_a_project_goes_to_its_own_tab_and_a_damaged_one_gets_a_message(frame, tab, tmp_path):
    path = tmp_path / "study.blanket"
    path.write_text("not a project")
    frame.open_file(path)
    assert "study.blanket" in tab.banner.text()
    path.unlink()
    write_archive(path, "diabetes", {}, {})
    frame.open_file(path)
    assert (frame.pages.current_name, frame.tab.events) == ("diabetes", [path])


def test_a_dropped_file_opens_and_reopens_in_the_same_tab(qtbot, frame, tab, tmp_path):
    path = tmp_path / "données & more.csv"
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path)])
    keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    frame.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *keys))
    qtbot.waitUntil(lambda: tab.events == [path])
    frame.show_tab("diabetes")
    frame.menus.recent.aboutToShow.emit()
    frame.menus.recent.actions()[0].trigger()
    assert (frame.tab, tab.events) == (tab, [path, path])


def test_the_layout_and_the_theme_are_remembered(qtbot, frame, tab, open_window):
    qtbot.waitUntil(lambda: tab.splitter.width() > 1000)
    tab.splitter.moveSplitter(200, 1)
    frame.menus.actions["Dark"].trigger()
    frame.close()
    theme.apply_theme("light")
    theme.apply_chosen_theme()
    assert theme.is_dark()
    again = open_window(PAGES).show_tab("clustering")
    qtbot.waitUntil(lambda: again.splitter.sizes()[0] == pytest.approx(200, abs=5))


@pytest.mark.parametrize("answer", ["Restore", "Discard", "Later"])
def test_edits_left_by_a_crash_are_offered(frame, tab, answers, tmp_path, monkeypatch, answer):
    left = recovery.Abandoned(tmp_path, "notes.csv", datetime(2026, 3, 1), None)
    monkeypatch.setattr(recovery, "abandoned", lambda: [left])
    answers.append(answer)
    frame.offer_recovery()
    assert "notes.csv" in answers.asked[0][1]
    assert tab.events == ([left] if answer == "Restore" else [])
    assert tmp_path.exists() == (answer != "Discard")


def test_missing_foamtree_is_explained_and_a_copy_is_taken(
    without_assets, frame, tab, answers, tmp_path
):
    assert frame.banner.text() == ""
    tab.write("a result")
    assert "built-in treemap" in frame.banner.text()
    frame.banner.action_button.click()
    dialog = frame.findChild(AddOnsDialog)
    asset, state = next(iter(dialog.states.items()))
    assert "Not installed" in state.text()
    (tmp_path / "foamtree.js").write_text("function CarrotSearchFoamTree() {}")
    answers.append(tmp_path / "foamtree.js")
    frame.add_ons.adopt(asset, dialog.banner)
    assert (state.text(), tab.events) == ("✓ Installed", ["assets"])


def test_foamtree_is_fetched_only_once_its_terms_are_accepted(
    without_assets, frame, tab, answers, monkeypatch
):
    fetched = []
    monkeypatch.setattr("blanket_desktop.assets.can_fetch_foamtree", lambda: True)
    monkeypatch.setattr(frame.add_ons, "_start", lambda title, *_: fetched.append(title))
    tab.write("a result")
    answers.extend(["Cancel", "Accept and fetch"])
    frame.banner.action_button.click()
    assert "By downloading" in answers.asked[0][1] and fetched == []
    frame.banner.action_button.click()
    assert fetched == ["FoamTree"]


def test_a_failed_fetch_says_what_to_do(qtbot, without_assets, frame):
    frame.menus.actions["Add-ons"].trigger()
    dialog = frame.findChild(AddOnsDialog)
    list(dialog.fetch_buttons.values())[1].click()
    assert "Fetching the MiniLM text model" in dialog.banner.text()
    qtbot.waitUntil(lambda: dialog.banner.has_error, timeout=60_000)
    assert "blanket setup" in dialog.banner.text()


def test_an_unexpected_error_is_shown_and_logged_without_its_text(frame, monkeypatch):
    logged = []
    monkeypatch.setattr(log, "error", lambda text, *values: logged.append(text % values))
    with pytest.raises(KeyError) as caught:
        {}["Mrs Smith"]
    frame.report_unexpected(caught.type, caught.value, caught.tb)
    assert frame.banner.has_error
    assert "KeyError" in logged[0]
    assert "Smith" not in logged[0]


def test_help_shows_every_page_and_follows_only_its_own_links(frame):
    frame.menus.actions["Manual"].trigger()
    manual = frame.findChild(Manual)
    assert manual.reader.toPlainText().startswith("Find themes")
    for page in manual_pages():
        manual.open_page(page.stem)
        title = manual.contents.currentItem().text()
        assert page.read_text("utf-8").startswith(f"# {title}")
        assert manual.reader.toPlainText().startswith(title)
    manual.search.setText("Bloom filter")
    manual.reader.anchorClicked.emit(QUrl("formats.md"))
    page = manual.reader.toPlainText()
    assert page.startswith("File formats") and not manual.contents.currentItem().isHidden()
    manual.reader.anchorClicked.emit(QUrl("https://example.invalid/columns.md"))
    assert manual.reader.toPlainText() == page


def test_about_gives_credit(frame):
    frame.menus.actions["About Blanket Desktop"].trigger()
    text = frame.findChild(TextDialog).page.toPlainText()
    assert all(name in text for name in ("Bogdanoski", "Carrot Search", "LGPL", "gensim"))


def test_the_self_check_reports_a_problem_and_goes_on(qtbot):
    window = MainWindow(PAGES, remembers=False)
    check, lines = SelfCheck(window, window.pages), []
    check.found.connect(lines.append)
    with qtbot.waitSignal(check.finished, timeout=120_000):
        check.start()
    assert check.verdict == "The self-check found 1 problem."
    expected = [
        "The first step works.",
        "PROBLEM: The example is missing.",
        "Printing to PDF works.",
    ]
    assert [line.strip() for line in lines if line.strip() in expected] == expected


def test_a_risk_model_opens_in_the_diabetes_tab(frame, tab, tmp_path):
    frame.open_file(tmp_path / "model.json")
    assert (frame.pages.current_name, tab.events) == ("diabetes", [])


def test_a_change_of_theme_reaches_an_open_window(window):
    tab = window.show_tab("clustering")
    for name, shades in (("dark", theme.DARK), ("light", theme.LIGHT)):
        theme.apply_theme(name)
        picture = tab.welcome.grab().toImage()
        assert picture.pixelColor(3, 3).name() == shades.window
        assert tab.picker.choose_button.palette().buttonText().color().name() == shades.text


@pytest.mark.parametrize("name", ["clustering", "coding", "diabetes"])
def test_a_tab_with_data_fits_a_small_laptop(qtbot, window, name):
    tab = window.show_tab(name)
    tab.open_file(
        resource("samples", "pima_diabetes.arff" if name == "diabetes" else "made_up_comments.csv")
    )
    qtbot.waitUntil(lambda: bool(tab.source.reading), timeout=60_000)
    qtbot.wait(300)
    assert window.minimumSizeHint().width() < 1280 and window.minimumSizeHint().height() < 700
