"""The registry's entries as a tab's commands."""

import pytest
from PySide6.QtGui import QImage

from blanket_desktop.exports import registry
from tests.projects import topics
from ui.frame.exporting import Exporter
from ui.frame.tab import Tab
from ui.widgets import dialogs

BEGINNINGS = {
    "xlsx": b"PK",
    "docx": b"PK",
    "csv": b"\xef\xbb\xbfkey",
    "html": b"<!doc",
    "pdf": b"%PDF",
}


@pytest.fixture
def tab(qtbot, monkeypatch, tmp_path):
    monkeypatch.setattr(dialogs, "choose_save_path", lambda _, __, name, ___: tmp_path / name)
    qtbot.addWidget(tab := Tab())
    return tab


def test_each_command_writes_its_format(tab, tmp_path):
    picture = QImage(4, 4, QImage.Format.Format_RGB32)
    exporter = Exporter(tab, "Clustering", topics, lambda: True, lambda _: picture)
    for entry in registry.exports_of("Clustering"):
        exporter.actions[entry.name].trigger()
        written = (tmp_path / f"project {entry.stem}{entry.suffixes[0]}").read_bytes()
        assert written.startswith(BEGINNINGS.get(entry.name, b"\x89PNG"))
    assert "K0007" in (tmp_path / "project report.html").read_text(encoding="utf-8")


def test_a_new_format_is_one_entry(tab, tmp_path, monkeypatch):
    entry = registry.Export(
        "Clustering", "xhtml", "Page", "page", (".xhtml",), "report:report_document", makes="html"
    )
    monkeypatch.setattr(registry, "EXPORTS", (*registry.EXPORTS, entry))
    Exporter(tab, "Clustering", topics).actions["xhtml"].trigger()
    registry.export(topics(), tmp_path / "script.xhtml")
    for name in ("project page.xhtml", "script.xhtml"):
        assert "split recursively" in (tmp_path / name).read_text(encoding="utf-8")
