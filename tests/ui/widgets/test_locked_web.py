import re
import socket
from pathlib import Path

import pytest
from PySide6.QtCore import QUrl

from blanket_desktop.locations import resource
from ui.log import log
from ui.views import treemap
from ui.widgets.pdf import html_to_pdf
from ui.widgets.web import LockedView, _Gate

PATIENCE = 60_000


@pytest.fixture
def listener():
    """A server of our own on this machine, which nothing may reach."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_page_loads_its_own_folder_and_nothing_else(qtbot, tmp_path, listener):
    folder = tmp_path / "pagé one"
    folder.mkdir()
    (folder / "inside.js").write_text("document.title += 'inside'")
    (tmp_path / "outside.js").write_text("document.title += 'outside'")
    (folder / "page.html").write_text(
        f'<script src="inside.js"></script><script src="../outside.js"></script>'
        f'<img src="{listener}"><a href="{listener}">away</a>'
    )
    view = LockedView(folders=[folder])
    qtbot.addWidget(view)
    with qtbot.waitSignal(view.loadFinished, timeout=PATIENCE):
        view.load(QUrl.fromLocalFile(folder / "page.html"))
    assert view.title() == "inside"
    assert view.page().profile().isOffTheRecord()

    click = "document.links[0].click(); setTimeout(() => document.title = 'stayed', 300)"
    view.page().runJavaScript(click)
    qtbot.waitUntil(lambda: view.title() == "stayed", timeout=PATIENCE)
    assert view.url().isLocalFile()


def test_a_folder_on_a_network_share_is_allowed_and_no_other_share(qapp):
    gate = _Gate(None, [Path("//server/apps/treemap")])
    assert gate.allows(QUrl("file://server/apps/treemap/page.html"))
    assert not gate.allows(QUrl("file://server/apps/treemap/../secret.js"))
    assert not gate.allows(QUrl("file://other/apps/treemap/page.html"))


def test_a_treemap_that_cannot_start_says_so_and_can_try_again(qtbot, monkeypatch):
    logged = []
    monkeypatch.setattr(log, "error", lambda text, *values: logged.append(text % values))
    view = treemap.TreemapView()
    qtbot.addWidget(view)
    with monkeypatch.context() as patch:
        patch.setattr(treemap, "resource", lambda *_: resource("treemap", "missing.html"))
        view.load_page()
    qtbot.waitUntil(lambda: view.banner.has_error, timeout=PATIENCE)
    assert "loading failed" in logged[0]
    view.banner.action_button.click()
    qtbot.waitUntil(lambda: view.is_ready, timeout=PATIENCE)
    assert not view.banner.text()


def test_a_long_page_prints_whole_without_the_network(listener):
    pages = '<p style="break-after: page">Größe</p>' * 3
    pdf = html_to_pdf(f'<!-- {"x" * 3_000_000} --><img src="{listener}">{pages}<p>End</p>')
    assert pdf.startswith(b"%PDF")
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 4
