"""The automatic count, the treatment of columns, and what is said of the result."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

import blanket_desktop as blanket
from benchmarks import shapes
from blanket_desktop.clustering.build.count import choose_themes
from blanket_desktop.clustering.build.space import prepare
from blanket_desktop.clustering.describe.profiles import column_means
from blanket_desktop.clustering.describe.quality import verdict
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.embedding import Embedding
from blanket_desktop.clustering.evidence import Resamples
from blanket_desktop.clustering.items.transforms import fit_transform
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.exports.methods import methods_paragraph
from blanket_desktop.exports.report import report_html
from blanket_desktop.exports.results import metrics
from blanket_desktop.storage.project import open_project, save_project


def frame(values):
    return pd.DataFrame(values).add_prefix("test ")


def run(values, **options):
    return blanket.cluster(frame(values), max_depth=1, **options)


def top_sizes(result):
    return result.tree.sizes[result.tree.children(ROOT)].tolist()


@pytest.fixture(scope="module")
def thyroid():
    values, groups = shapes.WITH_GROUPS["Thyroid function"](np.random.default_rng(1))
    return values, groups, run(values)


@pytest.mark.parametrize(
    ("centres", "distinct", "rows"), [(2, 300, 300), (55, 500, 500), (3, 12, 2_000)]
)
def test_texts_get_five_to_twenty_five_themes(centres, distinct, rows):
    vectors = datasets.make_blobs(distinct, 20, centers=centres, random_state=0)[0]
    embedding = Embedding(np.resize(vectors, (rows, 20)).astype(np.float32), "cosine", {})
    choice = choose_themes(prepare(embedding, np.arange(rows), ClusterSettings()))
    assert 5 <= choice.chosen <= 25 and str(choice.chosen) in choice.reason


def test_missing_codes_do_not_decide_even_if_taken_for_values():
    path = Path(__file__).parents[1] / "data" / "three_groups_codes.csv"
    for options in ({}, {"not_missing": ["999", "-999"]}):
        assert top_sizes(blanket.cluster(path, **options)) == pytest.approx([60] * 3, abs=3)


@pytest.mark.parametrize("make", [shapes.heavy_tails, shapes.slips, shapes.rare_group])
def test_extreme_rows_do_not_decide_but_a_rare_group_is_found(make):
    values, groups = make(np.random.default_rng(0))
    assert adjusted_rand_score(run(values).tree.labels(1), groups) > 0.75


def test_a_tight_group_beside_loose_ones_gets_a_mixture(thyroid):
    values, groups, result = thyroid
    assert adjusted_rand_score(result.tree.labels(1), groups) > 0.9
    assert metrics(result)["algorithm"] == "mixture"
    said = methods_paragraph(result)
    assert "Gaussian mixture" in said and "logarithmic" in said
    assert "mixture" not in methods_paragraph(run(values, algorithm="kmeans"))


def test_a_mixture_does_not_shrink_onto_a_category_or_a_tie():
    random = np.random.default_rng(0)
    values, groups = datasets.make_blobs(400, centers=[[0, 0, 0], [5, 5, 5]], random_state=0)
    table = frame(values).assign(
        ward=random.choice(list("ABC"), 400), drinks=random.poisson(0.4, 400)
    )
    result = blanket.cluster(table, algorithm="mixture", max_depth=1)
    assert adjusted_rand_score(result.tree.labels(1), groups) == 1


def test_the_treatment_is_saved_and_applies_to_new_rows(thyroid, tmp_path):
    values, _, result = thyroid
    save_project(result, tmp_path / "p.blanket")
    again = open_project(tmp_path / "p.blanket")
    assert (again.stability, again.structure) == (result.stability, result.structure)
    placed = blanket.assign(again, frame(values[::7]))
    np.testing.assert_array_equal(placed.dataset.vectors, result.dataset.vectors[::7])
    means = [float(mean) for _, mean in column_means(again.dataset, np.arange(len(values)))]
    assert means == pytest.approx(values.mean(axis=0), rel=0.02)


@given(st.lists(st.integers(-(10**6), 10**9), min_size=1, max_size=80), st.booleans())
def test_a_transform_keeps_order_and_ignores_that_of_the_rows(numbers, positive):
    values = np.abs(numbers) / 7 if positive else np.array(numbers) / 7
    transform = fit_transform(values)
    changed = transform(np.sort(values))
    assert np.isfinite(changed).all() and (np.diff(changed) >= 0).all()
    assert (np.ptp(changed) > 0) == (np.ptp(values) > 0)
    assert fit_transform(values[::-1]) == transform


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("make", "expected"),
    [(shapes.noise, "none"), (shapes.one_cloud, "continuum"), (shapes.round_groups, "subgroups")],
)
def test_only_subgroups_are_called_subgroups(make, expected, seed):
    assert run(make(np.random.default_rng(seed))[0]).structure.verdict == expected


def test_groups_in_one_column_are_found_although_shuffling_keeps_them():
    values = np.random.default_rng(0).normal(size=(200, 3))
    values[:100, 0] += 8
    assert run(values).structure.verdict == "subgroups"


def test_noise_is_said_to_have_no_subgroups():
    result = run(np.random.default_rng(0).normal(size=(300, 8)))
    for said in (verdict(result).headline, report_html(result), metrics(result)["verdict"]):
        assert "No subgroups were found" in said


def test_noise_under_cosine_distance_is_noise():
    assert (
        blanket.cluster(np.random.default_rng(0).normal(size=(300, 3))).structure.verdict == "none"
    )


def test_stability_is_the_jaccard_overlap():
    rounds = Resamples(np.arange(6), np.array([[0, 0, 1, 1, 1, 1], [0, 0, 0, 1, -1, 1]]))
    shares = rounds.stability(np.array([0, 0, 0, 1, 1, 1]), 2)
    assert shares == pytest.approx([(2 / 3 + 1) / 2, (3 / 4 + 1) / 2])


def test_stability_follows_edits():
    result = run(datasets.make_blobs(150, centers=20 * np.eye(3), random_state=0)[0])
    first, second, third = result.tree.children(ROOT).tolist()
    assert list(edits.merge(result, [first, second]).stability.values()) == [1, 1]
    mixed = edits.move_items(result, result.tree.members(first)[:30], third)
    assert sorted(mixed.stability.values()) == pytest.approx([0.4, 0.8, 1], abs=0.07)


def titles_of(first, second, **shared):
    """Of two halves that differ in these columns."""
    table = pd.DataFrame([first | shared] * 20 + [second | shared] * 20)
    result = blanket.cluster(table, clusters=2, max_depth=1, measurements=list(table))
    return [result.titles[node] for node in result.tree.labels(1)[[0, -1]]]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"Sex": "F", "Age": 70}, {"Sex": "M", "Age": 30}, ["Women, older", "Men, younger"]),
        ({"male": 1, "age": 9}, {"male": 0, "age": 4}, ["Male, older", "Female, younger"]),
        ({"Sex": 0}, {"Sex": 1}, ["Sex = 0", "Sex = 1"]),
        ({"Cough": "Yes"}, {"Cough": "No"}, ["Cough", "No cough"]),
        ({"In pain?": "Yes"}, {"In pain?": "No"}, ["In pain?: yes", "In pain?: no"]),
        ({"Thal": 3}, {"Thal": 7}, ["Thal = 3", "Thal = 7"]),
        ({"Safe": "Agree"}, {"Safe": "Disagree"}, ["Safe: Agree", "Safe: Disagree"]),
    ],
)
def test_titles_are_in_the_users_terms(first, second, expected):
    assert titles_of(first, second) == expected


@settings(max_examples=10)
@given(st.integers(0, 1_000))
def test_every_term_is_true_of_most_of_its_cluster(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "level": random.normal(50, 9, 200).round(1),
            "slope": random.integers(4, size=200),
            "ward": random.choice(["East", "West", "North"], 200),
        }
    ).mask(random.random((200, 3)) < 0.04)
    result = blanket.cluster(table, max_items=8, measurements=list(table))
    tree = result.tree
    for node, title in list(enumerate(result.names))[1:]:
        for term in title.parts:
            own, parent = (
                table[term.column].iloc[tree.members(n)] for n in (node, tree.parent[node])
            )
            if term.relation == "range":
                ends = [float(word) for word in term.text.split()[1::2]]
                holds = own.between(ends[0], ends[-1])
            elif term.column == "level":
                middle = parent.fillna(table["level"].mean()).mean()
                holds = own > middle - 0.1 if "high" in term.relation else own < middle + 0.1
            elif term.column == "slope":
                holds = own.between(int(term.levels[0]), int(term.levels[-1]))
            else:
                holds = own.notna() & (own.isin(term.levels) == (term.relation == "="))
            assert holds.mean() > 0.5, term
