import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt

from blanket_desktop.clustering.describe.search import spans_found
from blanket_desktop.readers.cells import strings
from ui.views.reading import ReadingTable
from ui.widgets.table import TableColumn, text_ranks


@pytest.fixture
def table(qtbot):
    made = ReadingTable()
    qtbot.addWidget(made)
    made.resize(500, 400)
    with qtbot.waitExposed(made):
        made.show()
    return made


def test_of_a_million_texts_only_those_in_sight_are_read_and_each_is_whole(table, qtbot):
    asked = set()
    text = TableColumn("Text", lambda row: asked.add(row) or "a few words " * (1 + row % 40))
    table.show_rows([text, TableColumn("Row", str)], np.arange(1_000_000), text)
    for row in (0, 500_017, 999_999):
        table.select_row(row)
        box = table.visualRect(table.source.index(row, 0))
        assert table.viewport().rect().contains(box)
        for place in range(table.rowAt(0), row + 1):
            needed = table.laid_out(text.text(place), box.width()).boundingRect().height()
            assert needed <= table.rowHeight(place) < needed + 20
    assert len(asked) < 300


def test_a_column_that_fills_late_is_widened(table):
    codes, text = [""] * 9, TableColumn("Text", lambda _: "a few words " * 40)
    table.show_rows([text, TableColumn("Code", codes), TableColumn("Row", str)], np.arange(9), text)
    codes[:] = ["Waiting times"] * 9
    table.cells_changed()
    assert table.columnWidth(1) > table.fontMetrics().horizontalAdvance(codes[0])


def test_scrolling_back_moves_the_text_by_just_that_much(table):
    text = TableColumn("Text", lambda row: "a few words " * (1 + row * 7 % 40))
    table.show_rows([text], np.arange(5_000), text)
    bar = table.verticalScrollBar()
    bar.setValue(60_000)
    for _ in range(30):
        row = table.rowAt(0)
        before = table.rowViewportPosition(row)
        bar.setValue(bar.value() - 90)
        assert table.rowViewportPosition(row) == before + 90


def test_hits_are_marked_in_plain_text_whatever_comes_before_them(table):
    text = "😀 <b>Café</b> Straße\ncafe"
    layout = table.laid_out(text, 400, lambda shown: spans_found(shown, "CAFE strasse"))
    units = layout.text().encode("utf-16-le")
    marked = [units[2 * at.start : 2 * (at.start + at.length)] for at in layout.formats()]
    assert [each.decode("utf-16-le") for each in marked] == ["Café", "Straße", "cafe"]
    assert "<b>" in layout.text() and layout.lineCount() == 2


def test_a_long_list_is_sorted_in_a_thread_and_stays_sorted_in_the_next(table, qtbot):
    values = np.random.default_rng(0).permutation(40_000)
    columns = [TableColumn("Value", values)]
    table.show_rows(columns, np.arange(40_000))
    table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    assert table.source.sorting.busy
    qtbot.waitUntil(lambda: not table.source.sorting.busy)
    assert values[table.source.rows].tolist() == sorted(values, reverse=True)
    table.show_rows(columns, np.arange(5))
    assert values[table.source.rows].tolist() == sorted(values[:5], reverse=True)


@given(st.lists(st.text("abÉé Z", max_size=5)) | st.lists(st.integers(0, 999).map(str)))
def test_texts_sort_without_case_and_numbers_by_value(texts):
    column = TableColumn("", texts, keys=lambda: text_ranks(strings(texts)))
    order = [texts[row] for row in column.order(np.arange(len(texts)), False)]
    key = int if all(map(str.isdigit, texts)) else lambda text: (not text, text.casefold())
    assert order == sorted(texts, key=key)
