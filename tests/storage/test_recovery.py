import stat
import subprocess
import sys
from pathlib import Path

import pytest

from blanket_desktop.clustering.edit import edits
from blanket_desktop.storage.project import save_project
from blanket_desktop.storage.recovery import Recovery, abandoned
from tests.projects import clustered, contents, topics

CRASHING_WINDOW = """
import os, sys
from blanket_desktop.clustering.edit import edits
from blanket_desktop.storage.project import open_project
from blanket_desktop.storage.recovery import Recovery

recovery, result = Recovery(), open_project(sys.argv[1])
for title in ("First", "Second"):
    result = edits.rename(edits.merge(result, [2, 3]), 1, title)
    recovery.keep(result, result.dataset.origins[-1])
    recovery.flush()
os._exit(1)
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BLANKET_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data" / "recovery"


def test_the_last_edit_is_found_after_a_crash(tmp_path, home):
    path, expected = tmp_path / "saved.blanket", topics()
    save_project(expected, path)
    command = [sys.executable, "-c", CRASHING_WINDOW, str(path)]
    subprocess.run(command, check=False, cwd=Path(__file__).parents[2])
    path.unlink()
    for title in ("First", "Second"):
        expected = edits.rename(edits.merge(expected, [2, 3]), 1, title)
    (found,) = abandoned()
    assert (found.source, found.project.path) == ("items.npy", path)
    assert contents(found.open()) == contents(expected)
    found.discard()
    assert not any(home.iterdir())


def test_running_windows_keep_private_files_that_they_alone_delete(home):
    first, second = Recovery(), Recovery()
    for recovery in (first, second, first):
        recovery.keep(topics())
        recovery.flush()
    assert abandoned() == [] and len(list(home.iterdir())) == 2
    if sys.platform != "win32":
        assert {stat.S_IMODE(path.stat().st_mode) for path in home.rglob("*")} == {0o600, 0o700}
    first.keep(topics())
    first.clear()
    assert len(list(home.iterdir())) == 1
    second.clear()
    assert not any(home.iterdir())


def test_a_new_run_replaces_the_last_one_and_its_edits(home):
    recovery, other = Recovery(), clustered(topics().dataset, clusters=2)
    for result in (topics(), edits.rename(topics(), 1, "Old"), other):
        recovery.keep(result)
        recovery.flush()
    (folder,) = home.iterdir()
    # The same process number with another start time is a later process.
    folder.rename(home / f"{folder.name.split('-')[0]}-1-0")
    assert contents(abandoned()[0].open()) == contents(other)


def test_a_failure_to_write_is_reported(home):
    home.parent.mkdir()
    home.touch()
    failures = []
    recovery = Recovery(failures.append)
    recovery.keep(topics())
    recovery.flush()
    assert len(failures) == 1 and "save soon" in failures[0]
