from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import silhouette_score

import blanket_desktop as blanket
from blanket_desktop.clustering.describe.disclosure import Disclosure
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.exports.methods import methods_paragraph
from tests.projects import (
    clustered,
    contents,
    leaf_of,
    random_edit,
    top_of,
    topics,
    vector_dataset,
)


def reopened(result, folder):
    blanket.save_project(result, folder / "a.blanket")
    return blanket.open_project(folder / "a.blanket")


def outline(result):
    tree = result.tree
    return {(result.titles[node], *sorted(tree.members(node))) for node in range(len(tree))}


def two_themes():
    texts = [f"parking, {other}" for other in ["fines", "fines x", "meters", "meters y", "z"]]
    texts += ["no parking"] + [f"soup {case}" for case in range(5)]
    return clustered(vector_dataset(np.repeat(np.eye(2), [6, 5], axis=0), texts))


def test_support_counts_the_items_that_have_or_deny_each_phrase():
    found = [
        (each.phrase, each.items, each.denying) for each in blanket.phrase_support(two_themes(), 1)
    ]
    assert found[0] == ("parking", 5, 1) and ("fines", 2, 0) in found


def test_a_chosen_title_is_saved_and_still_checked_before_it_is_shared(tmp_path):
    result = two_themes()
    offered = next(each for each in blanket.offered_titles(result, 1) if "fines" in each.parts)
    chosen = reopened(blanket.choose_title(result, 1, offered), tmp_path)
    assert chosen.titles[1] == offered.text and chosen.earlier == result.lineage
    assert chosen.fingerprint != result.fingerprint
    assert Disclosure(chosen).title(1) == "Cluster c0"
    assert blanket.rename(chosen, 1, "").titles == result.titles
    with pytest.raises(blanket.BlanketError, match="not on offer"):
        blanket.choose_title(result, 1, "Anything")


def test_an_ignored_word_stays_out_of_later_titles_but_not_typed_ones(tmp_path):
    result = blanket.rename(topics(), leaf_of(topics(), 0, 0), "My skin")
    ignoring = reopened(blanket.ignore_words(result, "Skins"), tmp_path)
    later = blanket.split_again(ignoring, top_of(ignoring, 1), 3)
    assert [title for title in later.titles if "skin" in title.lower()] == ["My skin"]
    assert ignoring.earlier == result.lineage and "1 word chosen" in methods_paragraph(ignoring)
    assert blanket.restore_words(ignoring, "skins").titles == result.titles


def test_rows_set_aside_leave_the_scores_and_say_why(tmp_path):
    result = blanket.scored(reopened(blanket.set_aside(topics(), range(5)), tmp_path))
    kept = slice(5, -1)
    expected = silhouette_score(
        result.embedding.vectors[kept], result.tree.labels(1)[kept], metric="cosine"
    )
    assert result.scores.levels[0] == pytest.approx(expected, abs=1e-4)
    assert result.earlier == topics().lineage
    blanket.export_table(result, tmp_path / "rows.csv")
    assert (tmp_path / "rows.csv").read_text(encoding="utf-8").count("set aside by hand") == 5
    assert "5 items had been clustered when set aside by hand" in methods_paragraph(result)
    assert outline(blanket.bring_back(result)) == outline(topics())


@pytest.mark.parametrize("node", [1, 2])
def test_a_cluster_comes_back_as_it_was(node, tmp_path):
    named = blanket.write_note(blanket.rename(topics(), 2, "Mine"), 2, "Ask the ward")
    without = reopened(blanket.set_clusters_aside(named, [node]), tmp_path)
    assert "Mine" not in without.titles and not without.notes
    back = blanket.bring_back(without)
    assert outline(back) == outline(named)
    assert back.notes == {back.titles.index("Mine"): "Ask the ward"}


def test_not_everything_can_be_set_aside():
    with pytest.raises(blanket.BlanketError, match="every item"):
        blanket.set_clusters_aside(topics(), [ROOT])


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.data())
def test_every_item_is_placed_or_has_a_reason_whatever_the_edits(data):
    result = topics()
    for _ in range(3):
        with suppress(blanket.BlanketError):
            node = data.draw(st.integers(0, len(result.tree) - 1))
            result = blanket.set_clusters_aside(result, [node])
            result = blanket.set_aside(result, data.draw(st.lists(st.integers(0, 96), max_size=4)))
        result = random_edit(result, data)
        result = blanket.bring_back(result, data.draw(st.lists(st.integers(0, 96), max_size=3)))
        assert list(np.flatnonzero(result.tree.leaf_of < 0)) == list(result.embedding.set_aside)
    result = blanket.bring_back(result)
    assert contents(result.embedding) == contents(topics().embedding) and not result.shelved
    assert result.tree.is_leaf[result.tree.leaf_of[:-1]].all() and result.tree.sizes[ROOT] == 96


def test_a_note_comes_back_even_if_its_cluster_came_back_item_by_item():
    result = topics()
    leaf = leaf_of(result, 0, 0)
    items = result.tree.members(leaf)
    away = blanket.set_clusters_aside(blanket.write_note(result, leaf, "Ask"), [top_of(result, 0)])
    back = blanket.bring_back(blanket.bring_back(away, items))
    assert list(back.notes.values()) == [f"On “{result.titles[leaf]}”: Ask"]
