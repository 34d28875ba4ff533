import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt, QUrl

import blanket_desktop as blanket
from blanket_desktop import assets
from blanket_desktop.clustering.build.layout import pca_positions
from blanket_desktop.clustering.build.run import run_clustering
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.clustering.tree import ROOT
from tests.ui.driving import choose
from ui.clustering.known import Known
from ui.clustering.self_check import check_treemap

LEFT = Qt.MouseButton.LeftButton
MARKUP = "<img src=x>"


def clusters_in(tree, node):
    return [f"n{child}" for child in tree.children(node)]


def highlighted(workspace):
    return set(workspace.map.scatter.layers[-1].items)


@pytest.fixture(params=["FoamTree", "built-in"])
def renderer(request):
    if request.param == "built-in":
        request.getfixturevalue("without_assets")
    elif not assets.foamtree_script():
        pytest.skip("FoamTree is not installed.")
    return request.param


@pytest.fixture
def damaged_foamtree(without_assets, tmp_path):
    (tmp_path / "foamtree.js").write_bytes(b"window.CarrotSearchFoamTree = {\xff")
    assets.FOAMTREE.adopt(tmp_path / "foamtree.js")


def test_a_damaged_foamtree_leaves_the_built_in_treemap_and_fails_the_self_check(
    damaged_foamtree, workspace, hand, result
):
    hand.cells(clusters_in(result.tree, ROOT))
    with pytest.raises(blanket.BlanketError, match="FoamTree is installed, but did not load"):
        list(check_treemap(workspace.treemap.view, len(result.tree.children(ROOT))))


def test_drilling_down_ends_in_a_polygon_for_every_item(renderer, workspace, hand, result):
    tree, view, session = result.tree, workspace.treemap.view, workspace.session
    _, top, leaf = tree.lineage(tree.leaf_of[0])
    session.apply(edits.rename(result, leaf, MARKUP))
    hand.cells(clusters_in(tree, ROOT))
    assert view.has_foamtree == (renderer == "FoamTree")
    hand.click_cell(f"n{top}", double=True)
    hand.cells(clusters_in(tree, top))
    assert highlighted(workspace) == set(tree.members(top))
    hand.click_cell(f"n{leaf}", double=True)
    hand.cells(f"i{item}" for item in tree.members(leaf))
    assert workspace.tree.selected_nodes() == (leaf,)

    hand.click_cell("i0")
    hand.until(lambda: session.selection.item == 0)
    assert highlighted(workspace) == {0}
    assert workspace.items.table.selected_rows().tolist() == [0]
    assert workspace.details.page.toPlainText().startswith(MARKUP)
    for part in ("tooltip strong", "trail button:disabled"):
        assert view.evaluate(f"document.querySelector('.explorer-{part}').textContent") == MARKUP
    assert view.evaluate("document.images.length") == 0
    assert view.image(3).width() == 3 * view.width()

    view.evaluate("document.querySelector('.explorer-trail button').click()")
    hand.cells(clusters_in(tree, ROOT))
    assert session.selection.is_everything


def test_a_choice_in_the_map_or_the_list_shows_in_every_view(workspace, hand, qtbot, result):
    tree, scatter, session = result.tree, workspace.map.scatter, workspace.session
    qtbot.mouseClick(scatter.canvas, LEFT, pos=scatter.pixel_of(45))
    item = session.selection.item
    leaf = tree.leaf_of[item]
    assert (scatter.pixel_of(item) - scatter.pixel_of(45)).manhattanLength() < 12
    hand.cells(f"i{each}" for each in tree.members(leaf))
    assert workspace.tree.selected_nodes() == (leaf,)
    assert workspace.items.table.selected_rows().tolist() == [item]
    hand.until(lambda: "Nearest items" in workspace.details.page.toPlainText())

    top = tree.lineage(tree.leaf_of[80])[1]
    hand.click_row(top)
    hand.cells(clusters_in(tree, ROOT))
    assert highlighted(workspace) == set(workspace.items.table.source.rows) == set(range(60, 90))
    hand.until(lambda: "Typical items" in workspace.details.page.toPlainText())
    assert "Tumour\n100%" in workspace.details.page.toPlainText()

    choose(workspace.colour_by, "group")
    hand.until(lambda: session.colouring.column)
    entry = scatter.legend.findItems("Tumour", Qt.MatchFlag.MatchExactly)[0]
    qtbot.mouseClick(
        scatter.legend.viewport(), LEFT, pos=scatter.legend.visualItemRect(entry).center()
    )
    assert highlighted(workspace) == {1, *range(60, 90)}


def test_search_lists_and_highlights_its_matches(workspace, hand, qtbot):
    items = workspace.items
    qtbot.keyClicks(items.query, "SKULL infec")
    hand.until(lambda: len(items.table.source.rows) == 10)
    assert highlighted(workspace) == set(items.table.source.rows) == set(range(50, 60))
    items.table.selectRow(3)
    assert workspace.session.selection.item == 53
    assert len(items.table.source.rows) == 10
    items.query.setText("no such thing")
    hand.until(lambda: items.heading.text().startswith("0 items"))
    assert not highlighted(workspace)
    items.query.clear()
    hand.until(lambda: len(items.table.source.rows) == 91)


def test_an_item_that_was_set_aside_is_listed_with_its_reason_and_not_drawn(workspace):
    assert highlighted(workspace) == set(range(90))
    workspace.details.page.anchorClicked.emit(QUrl("aside:0"))
    assert workspace.items.table.source.rows.tolist() == [90]
    workspace.items.table.selectRow(0)
    assert "Set aside: all zeros" in workspace.details.page.toPlainText()


def test_quality_gives_the_scores_and_its_heat_map_selects(workspace, qtbot, result):
    quality = workspace.quality
    workspace.panels.setCurrentWidget(quality)
    for score in (*result.scores.levels, result.scores.agreement.ami):
        assert f"{score:.2f}" in quality.words.toPlainText()
    assert not quality.pictures.isTabVisible(2)
    quality.pictures.setCurrentIndex(1)
    qtbot.wait(1)
    heat_map, result = quality.heat_map, workspace.session.result
    cell = result.tree.rank[result.tree.labels(1)[1]], result.dataset.group_names.index("Tumour")
    scene = heat_map.laid_out()
    places = np.mgrid[: heat_map.width() : 5, : heat_map.height() : 5].reshape(2, -1).T.tolist()
    place = next(each for each in places if (hit := scene.hit(*each)) and hit.key == cell)
    qtbot.mouseClick(heat_map.viewport(), LEFT, pos=QPoint(*place))
    assert np.array_equal(workspace.session.selection.items, [1])


AWKWARD = {
    "one row": (np.ones((1, 4)), {}, {}),
    "identical rows": (np.ones((400, 4)), {}, {}),
    "a group per row": (np.eye(250) + 0.1, {"groups": [f"g{row}" for row in range(250)]}, {}),
    "noise": (np.random.default_rng(0).normal(size=(200, 2)), {}, {"algorithm": "dbscan"}),
}


def test_awkward_results_show_in_every_view(workspace, hand):
    session = workspace.session
    for vectors, extras, settings in AWKWARD.values():
        result = run_clustering(load_dataset(vectors, **extras), ClusterSettings(**settings))
        session.learn(Known(result.dataset, result.embedding, pca_positions(result.embedding)))
        session.open(result)
        assert not workspace.map.scatter.layers  # The last result's points must not be clicked.
        hand.until(lambda: workspace.map.scatter.layers)
        assert len(highlighted(workspace)) == len(vectors)
        session.colour_by("group")
        session.select_item(len(vectors) - 1)
        hand.until(lambda: f"i{session.selection.item}" in workspace.treemap.view.cells())
        for panel in (workspace.quality, workspace.review, workspace.explore):
            workspace.panels.setCurrentWidget(panel)
            for picture in range(workspace.quality.pictures.count()):
                workspace.quality.pictures.setCurrentIndex(picture)
                panel.repaint()
        hand.until(lambda: workspace.review.review is not None)
        assert workspace.items.table.selected_rows().tolist() == [len(vectors) - 1]


def test_measurements_are_described_in_their_own_units(workspace, hand):
    table = pd.DataFrame({"Age": [19.5, 20.5] * 10 + [59.5, 60.5] * 10, "Visits": [1.5, 2.5] * 20})
    table["Visits"] += table["Age"] // 10 * 100
    result = run_clustering(load_dataset(table), ClusterSettings(clusters=2))
    workspace.session.open(result)
    workspace.session.select_node(result.tree.labels(1)[0])
    hand.until(lambda: "Age\n20\n40" in workspace.details.page.toPlainText())
    workspace.panels.setCurrentWidget(workspace.quality)
    assert "text" not in workspace.quality.words.toPlainText()


def test_the_cluster_column_is_in_view(workspace):
    table = workspace.items.table
    assert table.source.columns[2].title == "Cluster"
    assert table.columnViewportPosition(2) + table.columnWidth(2) <= table.viewport().width()


def test_noise_is_called_noise_in_details_and_quality(workspace, hand):
    noise = np.random.default_rng(0).normal(size=(200, 6))
    workspace.session.open(blanket.cluster(noise, metric="euclidean", clusters=3, max_depth=1))
    workspace.panels.setCurrentWidget(workspace.quality)
    for pane in (workspace.details.page, workspace.quality.words):
        hand.until(lambda pane=pane: "No subgroups were found" in pane.toPlainText())
    assert "unstable" in workspace.quality.words.toPlainText()
