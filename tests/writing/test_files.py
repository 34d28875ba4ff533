import errno
import json
import os
import stat
import sys

import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.writing.files import atomic_file, confirmed, write_bytes, write_json
from blanket_desktop.writing.folders import output_folder

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


def names_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".blanket-written")


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "out.csv"
    write_bytes(path, b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BlanketError, match=r"out\.csv.*disk is full"):
        write_bytes(path, b"new")
    assert path.read_bytes() == b"old"
    assert names_in(tmp_path) == ["out.csv"]


def test_the_old_file_stands_until_the_new_one_is_complete(tmp_path):
    path = tmp_path / "out.csv"
    write_bytes(path, b"old")
    with atomic_file(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert path.read_bytes() == b"new"


@posix_only
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_not_overwritten_under_another_name(tmp_path, link):
    source = tmp_path / "data.csv"
    source.write_bytes(b"data")
    link(source, tmp_path / "alias.csv")
    with pytest.raises(BlanketError, match="input"):
        write_bytes(tmp_path / "alias.csv", b"new", [None, tmp_path / "gone.csv", source])
    assert source.read_bytes() == b"data"


@posix_only
def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    path = tmp_path / "private.csv"
    path.touch(mode=0o600)
    (tmp_path / "link.csv").symlink_to(path)
    write_bytes(tmp_path / "link.csv", b"new")
    assert path.read_bytes() == b"new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_folder_is_not_taken_for_a_file_nor_a_file_for_a_folder(tmp_path):
    with pytest.raises(BlanketError, match="not a file"):
        write_bytes(tmp_path, b"")
    (tmp_path / "file").touch()
    with (
        pytest.raises(BlanketError, match="is a file"),
        output_folder(tmp_path / "file" / "out", "risk"),
    ):
        pass


def test_a_failure_leaves_no_output_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), output_folder(tmp_path / "a" / "b", "risk") as staging:
        write_bytes(staging / "first.csv", b"1")
        raise KeyboardInterrupt
    assert names_in(tmp_path) == []


def test_no_file_is_replaced_if_one_of_them_is_an_input(tmp_path):
    for name in ("a.csv", "z.csv"):
        (tmp_path / name).write_bytes(b"old")
    with (
        pytest.raises(BlanketError, match="input"),
        output_folder(tmp_path, "risk", [tmp_path / "z.csv"]) as staging,
    ):
        write_bytes(staging / "a.csv", b"new")
        write_bytes(staging / "z.csv", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old", b"old"]


def test_other_files_in_the_output_folder_stay(tmp_path):
    (tmp_path / "notes.txt").touch()
    with output_folder(tmp_path, "risk") as staging:
        write_json(staging / "metrics.json", {"items": 3})
    assert names_in(tmp_path) == ["metrics.json", "notes.txt"]
    assert json.loads((tmp_path / "metrics.json").read_text()) == {"items": 3}


def test_only_an_unchanged_export_is_replaced_unless_the_user_agrees(tmp_path):
    path = tmp_path / "secret name.csv"
    for content in (b"first", b"second"):
        write_bytes(path, content)
    assert b"secret" not in (tmp_path / ".blanket-written").read_bytes()
    path.write_bytes(b"edited")
    with pytest.raises(BlanketError, match="already there"):
        write_bytes(path, b"third")
    with pytest.raises(BlanketError, match="input"), confirmed(path, (), [path]):
        write_bytes(path, b"third")
    assert path.read_bytes() == b"edited"
    with confirmed(path, (), ()):
        write_bytes(path, b"third")
    assert path.read_bytes() == b"third"
