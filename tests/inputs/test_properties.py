import contextlib
import csv
import io
from pathlib import Path
from unittest import mock

import arff
import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from blanket_desktop.errors import BlanketError
from blanket_desktop.inputs import bulk, delimited
from blanket_desktop.inputs.load import load_dataset
from blanket_desktop.inputs.tables import read_table

FILES = sorted(
    p for p in (Path(__file__).parent.parent / "data" / "inputs").rglob("*") if p.is_file()
)
NAMES = ["key", "text", "weight"]

keys = st.from_regex(r"[VE]?[0-9]{1,4}(\.[0-9]{1,2})?", fullmatch=True)
texts = st.text("abcé中я ,;|\t\"'%{}\\\n", max_size=12).map(lambda middle: f"x{middle}z")
weights = st.integers(-99_999, 99_999).map(lambda hundredths: hundredths / 100)
tables = st.lists(st.tuples(keys, texts, weights), min_size=1, max_size=12)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def assert_equal(table, rows):
    key, text, weight = table.columns
    assert (
        list(zip(table.texts(key), table.texts(text), table.numbers(weight), strict=True)) == rows
    )


@settings(max_examples=200)
@given(
    rows=tables,
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    above=st.sampled_from([[NAMES], [["Ward report"], [], NAMES], [[], NAMES, []]]),
    in_bulk=st.booleans(),
)
def test_text_tables_read_back(
    folder, rows, separator, decimal, quoting, line_end, encoding, above, in_bulk
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows(above + [[k, t, str(w).replace(".", decimal)] for k, t, w in rows])
    (folder / "table.csv").write_bytes(text.getvalue().encode(encoding))
    with mock.patch.object(delimited, "_BULK_BYTES", 0 if in_bulk else 10**9):
        assert_equal(read_table(folder / "table.csv"), rows)


@given(rows=tables)
def test_workbooks_read_back(folder, rows):
    with xlsxwriter.Workbook(folder / "table.xlsx", {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([NAMES, *rows]):
            sheet.write_row(place, 0, row)
    assert_equal(read_table(folder / "table.xlsx"), rows)


@given(rows=tables)
def test_arff_reads_back(folder, rows):
    attributes = list(zip(NAMES, ["STRING", "STRING", "REAL"], strict=True))
    quoted = [[f"'{key}'", "'" + text.translate(ESCAPES) + "'", str(w)] for key, text, w in rows]
    head = arff.dumps({"relation": "r", "attributes": attributes})
    (folder / "table.arff").write_text(head + "\n".join(map(",".join, quoted)), encoding="utf-8")
    assert_equal(read_table(folder / "table.arff"), rows)


ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t"})


@pytest.mark.parametrize(
    "odd_line",
    [
        "",
        "7,plain,1.50",
        '7,"a, ""b""","2"',
        "7,blank,",
        "7,missing,n/a",
        "7,typo,1.x",
        '7,"stray,1',
        '7,"two\nlines",1',
        "7,short",
        "7,one, more,1",
        ",,",
        "id,text,x",
        "007, padded , 1",
        '7," Me\u0301nie\u0300re\u00a0x ",1\r',
        "7,lone\r8,return,1",
        "7,nul\0,1",
        "7,\x1b[31mred\x1b[0m,1",
        "7,\ttabbed\t,1",
    ],
)
def test_the_quick_reader_agrees_with_the_careful_one(write, cells, monkeypatch, odd_line):
    lines = [f"{n},text {n},{n / 4}" for n in range(600)]
    path = write("\n".join(["id,text,x", *lines[:400], odd_line, *lines[400:], "Total,,3\n"]))
    careful = read_table(path)
    monkeypatch.setattr(delimited, "_BULK_BYTES", 0)
    monkeypatch.setattr(bulk, "_SLICE_BYTES", 3000)
    quick = read_table(path)
    if "typo" not in odd_line:
        np.testing.assert_array_equal(quick.numbers("x"), careful.numbers("x"))
    assert (cells(quick), quick.notices) == (cells(careful), careful.notices)
    assert quick.lines.tolist() == careful.lines.tolist()


@settings(max_examples=600)
@given(
    original=st.sampled_from(FILES),
    changes=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3)), max_size=4
    ),
    kept=st.sampled_from([1, 1, 1, 0.9, 0.5]),
    role=st.sampled_from(["data", "data", "names", "groups"]),
)
def test_damaged_bytes_give_our_own_error(folder, awkward, original, changes, kept, role):
    data = bytearray(original.read_bytes())
    for share, removed, added in changes:
        start = int(share * len(data))
        data[start : start + removed] = added
    damaged = folder / original.name
    damaged.write_bytes(data[: int(kept * len(data))])
    with contextlib.suppress(BlanketError):
        if role == "data":
            dataset = load_dataset(damaged)
        else:
            dataset = load_dataset(awkward / "pickles" / "gensim3.kv", **{role: damaged})
        assert len(dataset.keys) == len(dataset.texts) == len(dataset.groups) > 0
        assert dataset.vectors is None or np.isfinite(dataset.vectors).all()
