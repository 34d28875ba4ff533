"""Reading comments through the window: filter, colour, star, note, enlarge."""

import shutil

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

import blanket_desktop as blanket
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.storage.recovery import abandoned
from tests.projects import mapped
from tests.ui.driving import choose
from ui.clustering.parts.tiles import Place, Tiles
from ui.clustering.selection import Selection

LEFT = Qt.MouseButton.LeftButton
TOPICS = ("waited hours for the ambulance", "the food was cold", "kind and caring nurses")
ROWS = np.arange(90)
FRAME = pd.DataFrame(
    {
        "comment": [f"{TOPICS[row % 3]} on visit {row}" for row in ROWS],
        "site": np.array(["North", "South", "<b>East</b>", "North", ""])[ROWS % 5],
        "seen": [f"{13 + row % 9}/{1 + row % 4:02}/2024" for row in ROWS],
        "ward": np.where(ROWS % 5 == 1, "B", "A"),
        "age": 20 + ROWS * 7 % 60,
    }
)
NORTH = FRAME.index[FRAME.site == "North"]


@pytest.fixture(scope="module")
def comments(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comments")
    FRAME.to_csv(folder / "comments.csv", index=False)
    result = blanket.cluster(folder / "comments.csv", clusters=3, embedding="word2vec")
    blanket.save_project(mapped(result), folder / "comments.blanket")
    return folder / "comments.blanket"


@pytest.fixture
def views(tab, comments, until, tmp_path):
    tab.open_file(tmp_path / shutil.copy(comments, tmp_path))
    until(lambda: tab.workspace.filter_bar.button.isEnabled() and tab.workspace.colour_by.count())
    return tab.workspace


def click(view, index):
    view.scrollTo(index)
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())


def tick(views, until, column, value):
    popup, exactly = views.filter_bar.popup, Qt.MatchFlag.MatchExactly
    views.filter_bar.button.click()
    click(popup.columns, popup.columns.indexFromItem(*popup.columns.findItems(column, exactly)))
    until(lambda: popup.values.findItems(value, exactly))
    click(popup.values, popup.values.indexFromItem(*popup.values.findItems(value, exactly)))
    popup.hide()


def listed(views):
    return views.items.table.source.rows.tolist()


def test_a_filter_reaches_every_view_and_names_its_base(views, until):
    session, bar = views.session, views.filter_bar
    tick(views, until, "site", "North")
    assert (bar.base.text(), bar.summary.text()) == ("36 of 90", "site: North")
    assert bar.chip.isVisible() and listed(views) == NORTH.tolist()
    assert set(views.map.scatter.layers[-1].items) == set(NORTH)
    until(lambda: views.details.page.toPlainText().startswith("36 of 90 items"))
    expected = pd.Series(session.result.tree.labels(1))[NORTH].value_counts()
    cells = Tiles(session.result, session.colouring).view(Place(ROOT))["group"]["groups"]
    assert {int(cell["id"][1:]): cell["weight"] for cell in cells} == expected.to_dict()
    for node, count in expected.items():
        assert views.tree.clusters.index_of(node).siblingAtColumn(1).data() == str(count)

    tick(views, until, "age", "Under 30")
    assert listed(views) == FRAME.query("site == 'North' and age < 30").index.tolist()
    bar.clear_button.click()
    assert len(listed(views)) == 90 and not bar.chip.isVisible() and not session.is_modified


def test_a_filter_that_keeps_nothing_breaks_no_view(views, until):
    session = views.session
    choose(views.colour_by, "site")
    until(lambda: session.colouring.column)
    tick(views, until, "site", "South")
    tick(views, until, "ward", "A")
    for node in range(len(session.result.tree)):
        session.select_node(node)
        views.grab()
    assert not listed(views) and views.filter_bar.base.text() == "0 of 90"


def test_an_edit_under_a_filter_moves_only_the_items_in_sight_but_whole_clusters(views, until):
    session = views.session
    views.items.query.setText("food")
    until(lambda: len(listed(views)) == 30)
    tick(views, until, "site", "North")
    found = [row for row in NORTH if row % 3 == 1]
    assert listed(views) == found and views.items.query.text() == "food"
    views.corrections.actions["Move to a New Cluster"].trigger()
    tree = session.result.tree
    assert sorted(tree.members(tree.leaf_of[found[0]])) == found

    first, second = tree.labels(1)[[0, 2]]
    session.select(Selection(nodes=(first, second)))
    views.corrections.actions["Merge"].trigger()
    tops = session.result.tree.labels(1)
    assert np.count_nonzero(tops == tops[0]) == tree.sizes[[first, second]].sum()
    assert "that the filter hides" in views.news.text() and set(listed(views)) <= set(NORTH)


def test_colours_by_an_ordered_column_darken_and_show_each_clusters_mix(views, until):
    session, legend = views.session, views.map.scatter.legend
    choose(views.colour_by, "age")
    until(lambda: legend.entries[0].name == "Under 30")
    greys = [
        QColor(each.colour).getRgbF()[:3] @ np.array([0.2, 0.7, 0.1]) for each in legend.entries
    ]
    assert greys == sorted(greys, reverse=True)
    table = pd.crosstab(session.result.tree.labels(1), FRAME.age // 10)
    for cell in Tiles(session.result, session.colouring).view(Place(ROOT))["group"]["groups"]:
        counts = table.loc[int(cell["id"][1:])]
        assert [part["weight"] for part in cell["groups"]] == counts[counts > 0].tolist()
    views.enlarger.buttons[views.treemap].click()
    assert views.treemap.legend.isVisible() and views.treemap.legend.entries == legend.entries


def test_columns_are_chosen_and_sorted_by_what_they_mean(views):
    table, menu = views.items.table, views.items.columns
    next(each for each in menu.actions() if each.text() == "site").trigger()
    titles = [each.title for each in table.source.columns]
    assert titles == ["★", "Text", "Cluster", "seen", "ward"]
    click(table, table.source.index(4, 1))
    table.sortByColumn(3, Qt.SortOrder.AscendingOrder)
    days = pd.to_datetime(FRAME.seen, dayfirst=True)
    assert listed(views) == days.sort_values(kind="stable").index.tolist()
    assert table.selected_rows().tolist() == views.session.selection.items.tolist() == [4]


def test_stars_and_notes_are_undone_recovered_and_exported(
    views, tab, until, answers, private_folders, tmp_path
):
    session, table = views.session, views.items.table
    for row in (70, 72):
        click(table, table.source.index(row, 0))
    assert session.result.starred == {70, 72} and table.rowAt(0) > 0 and len(listed(views)) == 90
    views.items.starred.click()
    assert listed(views) == [70, 72]
    session.select_node(1)
    answers.append("Ask <i>why</i>")
    views.note_button.click()
    until(lambda: "Ask <i>why</i>" in views.details.page.toPlainText())

    tab.recovery.flush()
    (kept,) = (private_folders / "recovery").iterdir()
    shutil.copytree(kept, kept.with_name("1-1-crashed"))
    recovered = abandoned()[0].open()
    assert (recovered.starred, recovered.notes) == ({70, 72}, {1: "Ask <i>why</i>"})
    blanket.export_table(recovered, tmp_path / "a.xlsx")
    sheets = pd.read_excel(tmp_path / "a.xlsx", sheet_name=None, engine="openpyxl")
    assert sheets["Items"].query("starred in ['yes', True]").index.tolist() == [70, 72]
    assert sheets["Clusters"].note.dropna().to_dict() == {1: "Ask <i>why</i>"}
    tab.undo()
    tab.undo()
    assert (session.result.starred, session.result.notes) == ({70}, {})
    assert views.items.starred.text() == "★ 1" and tab.is_modified()


def test_a_star_and_a_click_on_a_text_leave_the_note_on_the_cluster_being_read(views, answers):
    session, table = views.session, views.items.table
    session.select_node(1)
    click(table, table.source.index(0, 0))
    assert session.selection.nodes == (1,) and session.result.starred == {listed(views)[0]}
    click(table, table.source.index(1, 1))
    answers.append("For the board")
    views.note_button.click()
    assert session.result.notes == {1: "For the board"}


def test_the_list_names_each_items_theme_and_within_one_its_part(views):
    result, source = views.session.result, views.items.table.source
    for node, level in ((ROOT, 1), (1, 2)):
        views.session.select_node(node)
        expected = [result.titles[each] for each in result.tree.labels(level)[listed(views)]]
        assert list(map(source.columns[2].text, listed(views))) == expected


def test_any_panel_is_enlarged_and_returns(views, tab, qtbot):
    assert not tab.side.isVisible()
    parts = views.treemap, views.map, views.tree, views.details, views.items
    sizes = [part.size() for part in parts]
    for panel, button in views.enlarger.buttons.items():
        button.click()
        qtbot.waitUntil(lambda panel=panel: panel.width() > 0.95 * views.width())
        assert button.isVisible()
        button.click()
        qtbot.waitUntil(lambda: [part.size() for part in parts] == sizes)
    views.enlarger.buttons[views.map].click()
    tab.focus_search()
    assert all(part.isVisible() for part in parts)


def test_banners_move_nothing_and_hide_no_other(views, tab, window, qtbot):
    def places():
        parts = views.items.query, views.treemap, views.details
        return [(part.mapTo(window, QPoint()), part.size()) for part in parts]

    before, banners = places(), (tab.banner, window.banner, views.news)
    for banner in banners:
        banner.show_error("Something went wrong. " * 12)
    qtbot.wait(20)
    boxes = [each.rect().translated(each.mapTo(window, QPoint())) for each in banners]
    assert places() == before and all(map(window.rect().contains, boxes))
    assert not any(a.intersects(b) for a in boxes for b in boxes if a is not b)


def test_the_ranking_is_saved_and_its_rows_can_be_run_again(views, tab, until):
    tab.compare()
    until(lambda: not tab.worker.busy)
    ranking, compare = views.compare.ranking, views.compare
    assert tab.save()
    tab.open_file(tab.project_path)
    assert compare.comparison is None and compare.ranking == ranking == views.session.result.ranking
    compare.table.select_row(2)
    compare.open_button.click()
    until(lambda: not tab.worker.busy)
    assert views.session.result.method == ranking.rows[2].name and compare.ranking == ranking
