from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import blanket_desktop as blanket
from blanket_desktop.data.bands import bands_of
from tests.projects import mapped
from ui.clustering.filtering import Condition, Filter


@pytest.fixture(scope="module")
def result():
    rng, kind = np.random.default_rng(0), np.arange(120) % 3
    table = {
        "age": rng.normal(30 + 25 * kind, 2).round(),
        "sbp": rng.normal(110 + 30 * kind, 3).round(),
        "site": np.where(kind == 0, "<b>East</b>", "West"),
        "seen": [f"2024-0{1 + row // 20}-{1 + row % 20:02}" for row in range(120)],
    }
    return mapped(blanket.cluster(pd.DataFrame(table), measurements=["age", "sbp"], clusters=3))


@pytest.fixture
def workspace(tab, result, tmp_path):
    blanket.save_project(result, tmp_path / "a.blanket")
    tab.open_file(tmp_path / "a.blanket")
    yield tab.workspace
    tab.session.history.mark_saved()


@pytest.fixture
def panel(tab, workspace, hand):
    tab.pages.setCurrentWidget(workspace.breakdown)
    hand.until(lambda: workspace.breakdown.counted)
    return workspace.breakdown


def choose(panel, hand, name):
    panel.controls.column.setCurrentText(name)
    hand.until(lambda: panel.counted and panel.counted.choice.column == name)


def test_a_cell_lists_its_rows_and_the_counts_follow_an_edit(tab, workspace, panel, hand):
    assert panel.counted.choice.column == "site", "the inputs would differ by construction"
    assert "where site is “<b>East</b>”" in panel.words.toPlainText()
    table, found = panel.view.table, panel.counted.breakdown
    panel.view.pages.setCurrentWidget(table)
    theme, band = int(found.counts[:, 0].argmax()), 0
    place = table.visualRect(table.source.index(theme, band + 2)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert workspace.session.selection.items.tolist() == list(range(0, 120, 3))
    panel.words.anchorClicked.emit(QUrl("list:"))
    assert workspace.items.isVisible()

    result = workspace.session.result
    workspace.session.apply(blanket.merge(result, result.tree.children(0)[:2]))
    tab.pages.setCurrentWidget(panel)
    hand.until(lambda: panel.counted and table.source.rowCount() == 2)


def test_adding_to_the_report_can_be_undone(workspace, panel, hand):
    choose(panel, hand, "seen")
    assert len(panel.view.chart.figure.panels) == 3
    panel.add_button.click()
    hand.until(lambda: panel.counted and panel.remove_button.isVisible())
    assert [each.column for each in workspace.session.result.breakdowns] == ["seen"]
    workspace.session.undo()
    hand.until(lambda: panel.counted and panel.add_button.isVisible())
    assert not workspace.session.result.breakdowns


def test_the_filter_narrows_the_counts_and_is_named(workspace, panel, hand, result):
    choose(panel, hand, "seen")
    sites = bands_of(result.dataset.table, "site")
    workspace.session.set_filter(Filter((Condition(sites, (1,)),)))
    hand.until(lambda: panel.counted)
    assert panel.counted.breakdown.counts.sum() == 80 and "site: West" in panel.view.note.text()
    workspace.session.set_filter(Filter((Condition(sites, ()),)))
    hand.until(lambda: panel.counted)
    assert not panel.counted.breakdown.counts.any() and not panel.view.grab().isNull()


def test_typed_bands_are_used_or_explained(panel, hand):
    choose(panel, hand, "age")
    QTest.keyClicks(panel.controls.edges, "40, 65\r")
    hand.until(lambda: panel.counted and panel.counted.choice.edges)
    assert panel.counted.breakdown.bands.names == ("Under 40", "40 to 64", "65 and over")
    QTest.keyClicks(panel.controls.edges, " old\r")
    assert "such as 40" in panel.words.toPlainText() and not panel.add_button.isEnabled()


def test_data_without_columns_says_so(workspace, panel, hand, result):
    roles = replace(result.dataset.roles, inputs=())
    dataset = replace(result.dataset, table=None, scales=(), roles=roles, kind="vectors")
    workspace.session.open(replace(result, dataset=dataset))
    assert "no column" in panel.words.toPlainText() and not panel.add_button.isEnabled()


def test_table_one_is_copied_whole(tab, workspace, hand, result):
    tab.pages.setCurrentWidget(workspace.table_one)
    hand.until(lambda: workspace.table_one.summary)
    workspace.table_one.copy_button.click()
    copied = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert copied[1:] == blanket.table_one(result).rows() and copied[1][:2] == ["n", "120"]
