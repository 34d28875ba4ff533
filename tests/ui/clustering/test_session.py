from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import silhouette_samples

from blanket_desktop.clustering.charts import silhouette_chart
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.tree import ROOT, Tree
from ui.clustering.colouring import Colouring
from ui.clustering.filtering import Condition, Filter, bands_named
from ui.clustering.parts.tiles import Place, Tiles
from ui.clustering.selection import Selection
from ui.clustering.session import Change, Session


def test_the_selection_stays_with_its_cluster_through_edit_undo_and_redo(result):
    session = Session()
    session.open(result)
    first, second, last = result.tree.children(ROOT)
    session.select_node(last)
    members = set(result.tree.members(last))
    session.apply(edits.merge(result, [first, second]))
    assert session.selection.node != last
    for step in (lambda: None, session.undo, session.redo):
        step()
        assert set(session.selection.members(session.result.tree)) == members


def test_subscribers_hear_only_what_concerns_them(result):
    session, heard = Session(), []
    session.open(result)
    session.subscribe(Change.TREE, heard.append)
    session.select_node(1)
    session.colour_by("group")
    session.apply(result)
    session.undo()
    assert not heard
    session.apply(edits.rename(result, 1, "Mine"))
    assert len(heard) == 1


def test_a_filter_follows_its_values_through_a_change_of_groups(result):
    session, dataset = Session(), result.dataset
    session.open(result)
    bands = bands_named(dataset, "group")
    session.set_filter(Filter((Condition(bands, (bands.names.index("Tumour"),)),)))
    groups = (np.arange(91) >= 5).astype(np.intp)
    regrouped = replace(dataset, groups=groups, group_names=("Tumour", "Other"))
    session.apply(edits.regroup(result, regrouped))
    assert sorted(session.tree.order) == list(range(5))
    session.undo()
    assert sorted(session.tree.order) == [1, *range(60, 90)]


def test_a_cluster_selected_with_its_child_counts_each_item_once(result):
    assert sorted(Selection(nodes=(2, 1)).members(result.tree)) == sorted(result.tree.members(1))


def test_colours_by_cluster_agree_between_items_and_nodes(result):
    colouring = Colouring(result)
    for item in result.tree.order:
        assert colouring.of_item(item) == colouring.of_node[result.tree.leaf_of[item]]
    assert colouring.labels[-1] == -1


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(2, 100), st.booleans())
def test_opening_every_cell_reaches_each_item_once_and_where_it_is_sought(result, most, one_leaf):
    if one_leaf:
        leaf_of = np.minimum(result.tree.leaf_of, 0)
        result = replace(result, tree=Tree(np.array([-1]), leaf_of, np.array([False])))
    made, found = Tiles(result, Colouring(result, bands_named(result.dataset, "group")), most), []

    def visit(place):
        cells = made.view(place)["group"]["groups"]
        assert 0 < len(cells) <= most
        for cell in cells:
            if cell["opens"]:
                assert visit(Place.from_id(cell["id"])) == cell["weight"]
            else:
                found.append(int(cell["id"][1:]))
                assert made.place_showing(place.node, found[-1]) == place
        return sum(cell["weight"] for cell in cells)

    visit(Place(ROOT))
    assert sorted(found) == list(range(90))


def test_only_the_cells_that_hold_a_match_keep_their_colour(result):
    made = Tiles(result, Colouring(result))
    line = result.tree.lineage(result.tree.leaf_of[50])
    for node, inner in zip(line, [*(f"n{below}" for below in line[1:]), "i50"], strict=True):
        plain, searched = (
            made.view(Place(node), chosen)["group"]["groups"]
            for chosen in (None, np.array([50, 90]))
        )
        kept = [a["id"] for a, b in zip(plain, searched, strict=True) if a["color"] == b["color"]]
        assert kept == [inner]


def test_the_silhouette_plot_shows_scikit_learns_values(result):
    labels = result.tree.labels(1)[:90]
    expected = silhouette_samples(result.dataset.vectors[:90], labels, metric="cosine")
    *profiles, _ = silhouette_chart(result, ROOT, lambda _: "#000000").marks
    assert len(profiles) == 3
    for profile in profiles:
        assert np.allclose(profile.heights, -np.sort(-expected[labels == profile.key]), atol=1e-4)
