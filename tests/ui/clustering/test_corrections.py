import re
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from blanket_desktop.clustering.describe.scores import scored
from blanket_desktop.clustering.tree import ROOT
from ui.clustering.parts.cluster_tree import ClusterList
from ui.clustering.selection import Selection

LEFT = Qt.MouseButton.LeftButton


def top_of(session, item):
    return int(session.result.tree.labels(1)[item])


def drag(source, start, target, end):
    """Qt runs a drag in a loop of its own, so the later steps come from timers."""
    if sys.platform == "win32":
        pytest.skip("Windows runs a drag itself, and follows only the real mouse.")
    window = source.window()
    handle, start, end = (
        window.windowHandle(),
        source.mapTo(window, start),
        target.mapTo(window, end),
    )
    QTest.mousePress(handle, LEFT, pos=start)
    steps = [
        lambda: QTest.mouseMove(handle, start + QPoint(3, 0)),
        lambda: QTest.mouseMove(handle, start + QPoint(30, 0)),
        lambda: QTest.mouseMove(handle, end + QPoint(1, 0)),
        lambda: QTest.mouseMove(handle, end),
        lambda: QTest.mouseRelease(handle, LEFT, pos=end),
    ]

    def take_step():
        if len(steps) > 1:
            QTimer.singleShot(20, take_step)
        steps.pop(0)()

    QTimer.singleShot(0, take_step)


def answer_with_cluster(node):
    def choose():
        dialog = QApplication.activeModalWidget()
        clusters = dialog.findChild(ClusterList)
        clusters.setCurrentIndex(clusters.clusters.index_of(node))
        dialog.accept()

    QTimer.singleShot(0, choose)


def test_edits_by_menu_reach_the_views_and_the_scores_follow(workspace, hand, answers, result):
    session, legend = workspace.session, workspace.map.scatter.legend
    hand.click_row(top_of(session, 0))
    answers.append("Broken <b>bones</b>")
    hand.command("Rename")
    assert workspace.tree.currentIndex().data() == "Broken <b>bones</b>"
    assert "Broken <b>bones</b>" in [entry.name for entry in legend.entries]

    hand.click_row(top_of(session, 40), Qt.KeyboardModifier.ControlModifier)
    hand.command("Merge")
    assert top_of(session, 0) == top_of(session, 40) == session.selection.node
    assert legend.count() == 2
    hand.cells(f"n{node}" for node in session.result.tree.children(ROOT))
    unscored = session.result
    hand.until(lambda: session.result.scores)
    assert session.result.scores.levels == scored(unscored).scores.levels != result.scores.levels

    answers.append("2")
    hand.command("Split Again")
    assert len(session.result.tree.children(top_of(session, 0))) == 2

    session.select_item(5)
    answer_with_cluster(top_of(session, 80))
    hand.command("Move To")
    assert top_of(session, 5) == top_of(session, 80)
    session.select(Selection(items=np.array([20, 70])))
    hand.command("Move to a New Cluster")
    assert set(session.result.tree.members(top_of(session, 20))) == {20, 70}

    while session.history.can_undo:
        session.undo()
    assert session.result.titles == result.titles
    assert legend.count() == 3


def test_items_and_clusters_move_by_drag_and_drop(workspace, hand):
    session, table, rows = workspace.session, workspace.items.table, workspace.tree.viewport()
    start = table.visualRect(table.source.index(2, 1)).center()
    drag(table.viewport(), start, rows, hand.row_of(top_of(session, 80)))
    hand.until(lambda: session.history.can_undo)
    assert top_of(session, 2) == top_of(session, 80)

    start, end = hand.row_of(top_of(session, 40)), hand.row_of(top_of(session, 0))
    drag(rows, start, rows, end)
    hand.until(lambda: len(session.result.edits) == 2)
    assert top_of(session, 40) == top_of(session, 0)


def test_an_impossible_edit_is_explained_and_changes_nothing(workspace, hand, qtbot, answers):
    hand.click_row(1)
    answers.append("many")
    with qtbot.waitSignal(workspace.failed) as failure:
        hand.command("Split Again")
    assert "whole number" in failure.args[0].message
    assert not workspace.session.history.modified


@pytest.mark.parametrize("limit", [1000, 10], ids=["in a thread", "in a process"])
def test_review_accepts_a_suggestion_in_one_click(workspace, hand, qtbot, monkeypatch, limit):
    monkeypatch.setattr("ui.clustering.panels.review_panel._MOST_IN_A_THREAD", limit)
    review, session = workspace.review, workspace.session
    workspace.panels.setCurrentWidget(review)
    hand.until(lambda: "the clearest first" in review.status.text())
    assert review.review.items.tolist() == [1]
    place = review.table.visualRect(review.table.source.index(0, 0)).center()
    qtbot.mouseClick(review.table.viewport(), LEFT, pos=place)
    dataset = session.result.dataset
    assert dataset.group_names[dataset.groups[1]] == "Fracture"
    hand.until(lambda: review.status.text().startswith("Nothing to review"))
    session.undo()
    hand.until(lambda: review.status.text().startswith("1 finding"))


def test_the_list_stays_still_under_a_drag_and_every_drop_says_what_it_did(workspace, hand):
    session, table, tree = workspace.session, workspace.items.table, workspace.tree
    start = table.visualRect(table.source.index(2, 1)).center()
    home, other = top_of(session, 2), top_of(session, 80)
    sizes = workspace.treemap.size(), workspace.panels.size()

    drag(table.viewport(), start, tree.viewport(), hand.row_of(home))
    hand.until(lambda: "already in" in workspace.news.text())
    assert not tree.isExpanded(tree.clusters.index_of(home))
    assert tree.selected_nodes() == (home,)
    drag(table.viewport(), start, workspace.details, QPoint(40, 40))
    hand.until(lambda: workspace.news.text().startswith("Nothing moved. Drop"))

    name = session.result.titles[other]
    drag(table.viewport(), start, tree.viewport(), hand.row_of(other))
    hand.until(lambda: session.history.can_undo)
    assert workspace.news.text() == f"Moved 1 item to “{name}”"
    session.undo()
    assert workspace.news.text() == "Undid: Move item"
    session.redo()
    assert workspace.news.text() == "Redid: Move item"
    assert workspace.news.isVisible()
    assert (workspace.treemap.size(), workspace.panels.size()) == sizes


def test_clusters_keep_their_colours_through_edits(workspace, hand):
    session = workspace.session

    def colours():
        return [session.colouring.of_item(item) for item in (0, 40, 80)]

    first = colours()
    session.select(Selection(nodes=(top_of(session, 0), top_of(session, 40))))
    hand.command("Merge")
    merged, name = colours(), session.result.titles[top_of(session, 0)]
    assert workspace.news.text() == f"Merged 2 clusters into “{name}”"
    assert merged[0] == merged[1] in first[:2] and merged[2] == first[2]
    session.select(Selection(items=np.array([20, 70])))
    hand.command("Move to a New Cluster")
    assert colours() == merged and session.colouring.of_item(20) not in merged
    session.undo()
    session.undo()
    assert colours() == first


def test_a_cluster_is_set_aside_and_brought_back(workspace, hand):
    session, before = workspace.session, workspace.session.result
    hand.click_row(top_of(session, 0))
    hand.command("Set Aside")
    assert session.result.tree.sizes[ROOT] == 60 and session.news == "Set 30 items aside"
    hand.until(lambda: "31 items set aside" in workspace.details.page.toPlainText())
    workspace.panels.setCurrentWidget(workspace.review)
    hand.until(lambda: workspace.review.review is not None)
    assert (workspace.review.review.items >= 30).all()
    hand.command("Bring Back")
    assert sorted(session.result.titles) == sorted(before.titles)
    session.undo()
    assert session.result.tree.sizes[ROOT] == 60


def test_details_counts_each_phrase_and_offers_titles(workspace, hand, answers):
    session, page = workspace.session, workspace.details.page
    node = top_of(session, 40)
    hand.click_row(node)
    hand.until(lambda: "30\n100%\ninfection" in page.toPlainText())
    link = re.search(r'href="(title:[^"]+)"', page.toHtml())[1]
    page.anchorClicked.emit(QUrl(link))
    assert session.result.names[node].chosen and session.result.titles[node] != "Infection"
    answers.append("infections")
    hand.command("Ignore Words in Titles")
    assert not any("infection" in title.lower() for title in session.result.titles)
    session.undo()
    session.undo()
    assert session.result.titles[node] == "Infection"
