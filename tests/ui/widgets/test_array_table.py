import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextDocumentFragment

from ui.widgets.table import ArrayTable, TableColumn

DOWN = Qt.SortOrder.DescendingOrder


@pytest.fixture
def table(qtbot):
    made = ArrayTable()
    qtbot.addWidget(made)
    names = np.array(["=1+1", "b", "<img src=x>", "A"], object)
    scores = np.array([-0.5, np.nan, 0.25, 1.0])
    made.set_columns([TableColumn("Name", names), TableColumn("Score", scores, ".0%")])
    return made


def shown(table, column):
    model = table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def test_sorting_keeps_the_callers_row_numbers(qtbot, table):
    table.sortByColumn(1, DOWN)
    assert shown(table, 1) == ["100%", "25%", "-50%", ""]
    with qtbot.waitSignal(table.row_selected) as selection:
        table.selectRow(0)
    assert selection.args == [3]
    with qtbot.assertNotEmitted(table.row_selected):
        table.select_row(2)
    assert table.selected_rows().tolist() == [2]
    assert table.currentIndex().row() == 1


@given(st.lists(st.floats(-9, 9) | st.just(math.nan)), st.booleans(), st.booleans())
def test_the_order_is_that_of_sorted_with_blanks_last(values, descending, as_array):
    column = TableColumn("", np.array(values) if as_array else values)
    rows = range(len(values))
    filled = [row for row in rows if not math.isnan(values[row])]
    expected = sorted(filled, key=values.__getitem__, reverse=descending)
    expected += [row for row in rows if row not in filled]
    assert column.order(np.arange(len(values)), descending).tolist() == expected


def test_a_million_rows_are_not_read(table):
    asked = set()
    table.set_columns([TableColumn("Row", lambda row: asked.add(row))], np.arange(1_000_000))
    table.show()
    table.grab()
    assert 0 < len(asked) < 200


def test_text_stays_text_in_tooltips_and_in_a_spreadsheet(qtbot, table):
    tip = table.model().index(2, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert QTextDocumentFragment.fromHtml(tip).toPlainText() == "<img src=x>"
    table.select_row(0)
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "Name\tScore\n'=1+1\t-50%\n"
