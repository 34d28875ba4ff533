import io
import json
import random
import zipfile

import numpy as np
import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.storage.archive import archive_kind, read_archive, write_archive

ARRAYS = {
    "vectors": np.arange(12, dtype=np.float32).reshape(4, 3),
    "flags": np.array([True, False]),
    "nothing": np.zeros((0, 3), dtype=np.int64),
    "texts": np.array(["001.0", "", "naïve\x00\n😀", "\udc80"], dtype=object),
    "without a null": np.array(["", "naïve\n😀", "\udc80", ""], dtype=object),
    "no texts": np.array([], dtype=object),
}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "saved.blanket"
    write_archive(path, "clustering", {"seed": 3, "part": ARRAYS})
    return path


def contents(path, kind="clustering"):
    with read_archive(path, kind) as (saved, _):
        return {"seed": saved["seed"]}, {name: a.tolist() for name, a in saved["part"].items()}


def swap(path, name, data, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        others = {other: archive.read(other) for other in archive.namelist() if other != name}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(name, data, compression)
        for other, content in others.items():
            archive.writestr(other, content)


def test_what_was_saved_comes_back(path):
    assert archive_kind(path) == "clustering"
    assert contents(path) == ({"seed": 3}, {name: a.tolist() for name, a in ARRAYS.items()})


def test_another_kind_a_newer_version_and_a_missing_file_are_named(path):
    with pytest.raises(BlanketError, match="a clustering project, not a diabetes project"):
        contents(path, "diabetes")
    swap(path, "manifest.json", json.dumps({"format": "blanket", "version": 3}))
    with pytest.raises(BlanketError, match="newer"):
        contents(path)
    with pytest.raises(BlanketError, match="could not be opened"):
        contents(path.with_name("absent.blanket"))


def test_damage_is_reported_or_harmless(path):
    whole, expected, chance = path.read_bytes(), contents(path), random.Random(0)
    for trial in range(600):
        data = bytearray(whole[: chance.randrange(len(whole))] if trial % 6 == 0 else whole)
        if data:
            data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        path.write_bytes(data)
        try:
            found = contents(path)
        except BlanketError as error:
            assert "damaged" in str(error)
        else:
            assert found == expected


def test_a_pickled_array_is_refused(path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], dtype=object))
    swap(path, "0.npy", pickled.getvalue())
    with pytest.raises(BlanketError, match="damaged"):
        contents(path)


def test_an_array_that_claims_more_than_the_file_holds_is_refused(path):
    header = io.BytesIO()
    claim = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(header, claim)
    swap(path, "0.npy", header.getvalue())
    with pytest.raises(BlanketError, match="damaged"):
        contents(path)


def test_nothing_unpacks_beyond_the_size_of_the_file(path):
    swap(path, "3.json", json.dumps([""] * 100_000), zipfile.ZIP_DEFLATED)
    with pytest.raises(BlanketError, match="damaged"):
        contents(path)


@pytest.mark.parametrize("count", [2_000, 2_001, 4_000, 4_500])
def test_long_lists_and_texts_come_back_whole(tmp_path, count):
    titles = [{"parts": [f"é{number}"]} for number in range(count)]
    texts = np.array(["", *map(str, range(count - 2)), ""], dtype=object)
    write_archive(tmp_path / "long.blanket", "clustering", {"names": titles, "texts": texts})
    with read_archive(tmp_path / "long.blanket", "clustering") as (content, _):
        assert content["names"] == titles
        assert content["texts"].tolist() == texts.tolist()
