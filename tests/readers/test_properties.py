import contextlib
import csv
import io
from pathlib import Path

import arff
import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from blanket_desktop.errors import BlanketError
from blanket_desktop.readers.tables.read import Pasted, read_grid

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
    weights = [float(cell.replace(",", ".")) for cell in table.texts(weight)]
    assert list(zip(table.texts(key), table.texts(text), weights, strict=True)) == rows


@settings(max_examples=200)
@given(
    rows=tables,
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    above=st.sampled_from([[NAMES], [["Ward report"], [], NAMES], [[], NAMES, []]]),
)
def test_text_tables_read_back(
    folder, rows, separator, decimal, quoting, line_end, encoding, above
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows(above + [[k, t, str(w).replace(".", decimal)] for k, t, w in rows])
    (folder / "table.csv").write_bytes(text.getvalue().encode(encoding))
    assert_equal(read_grid(folder / "table.csv"), rows)


@given(rows=tables)
def test_workbooks_read_back(folder, rows):
    with xlsxwriter.Workbook(folder / "table.xlsx", {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([NAMES, *rows]):
            sheet.write_row(place, 0, row)
    assert_equal(read_grid(folder / "table.xlsx"), rows)


@given(rows=tables)
def test_arff_reads_back(folder, rows):
    attributes = list(zip(NAMES, ["STRING", "STRING", "REAL"], strict=True))
    quoted = [[f"'{key}'", "'" + text.translate(ESCAPES) + "'", str(w)] for key, text, w in rows]
    head = arff.dumps({"relation": "r", "attributes": attributes})
    (folder / "table.arff").write_text(head + "\n".join(map(",".join, quoted)), encoding="utf-8")
    assert_equal(read_grid(folder / "table.arff"), rows)


ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t"})


@settings(max_examples=300)
@given(
    rows=st.lists(st.lists(texts | st.just(""), min_size=2, max_size=2) | st.just([]), max_size=9),
    has_stray_quote=st.booleans(),
)
def test_rows_know_their_lines_on_the_quick_and_the_careful_way(cells, rows, has_stray_quote):
    text, expected = io.StringIO(), {}
    text.write("key,text,note\n")
    for key, row in enumerate([["a", "b"], *rows]):
        if row:
            expected[text.getvalue().count("\n") + 1] = [str(key), *row]
        csv.writer(text, lineterminator="\n").writerow(row and [key, *row])
    if has_stray_quote:
        expected[text.getvalue().count("\n") + 1] = ["99", 'a 5" nail', ""]
        text.write('99,a 5" nail,\n')
    grid = read_grid(Pasted(text.getvalue()))
    assert dict(zip(grid.lines.tolist(), cells(grid), strict=True)) == expected


@settings(max_examples=600)
@given(
    original=st.sampled_from(FILES),
    changes=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3)), max_size=4
    ),
    kept=st.sampled_from([1, 1, 1, 0.9, 0.5]),
)
def test_damaged_bytes_give_our_own_error(folder, read, original, changes, kept):
    data = bytearray(original.read_bytes())
    for share, removed, added in changes:
        start = int(share * len(data))
        data[start : start + removed] = added
    damaged = folder / original.name
    damaged.write_bytes(data[: int(kept * len(data))])
    with contextlib.suppress(BlanketError):
        found = read(damaged)
        if hasattr(found, "matrix"):
            assert np.isfinite(found.matrix).all()
        else:
            assert {len(cells) for cells in found.content.values()} == {len(found)} != {0}
