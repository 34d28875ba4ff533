import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.optimize import linprog

from blanket_desktop.data.bands import bands_of
from blanket_desktop.data.opening import open_table
from blanket_desktop.findings.sentences import sentences
from blanket_desktop.findings.small_counts import hidden_counts, shareable
from blanket_desktop.findings.subtraction import gives_away
from blanket_desktop.findings.table_one import summarise


def shared(themes, cells, name="site"):
    return shareable(themes, bands_of(open_table({name: list(cells)}), name), 20, protect=True)


@given(arrays(int, array_shapes(min_dims=2, max_dims=2, min_side=2, max_side=4),
              elements=st.integers(0, 12), fill=st.nothing()))  # fmt: skip
def test_no_small_count_follows_from_the_totals(counts):
    counts = counts[counts.sum(axis=1) > 0][:, counts.sum(axis=0) > 0]
    if min(counts.shape) < 2:
        return
    hidden, (rows, columns) = hidden_counts(counts).ravel(), counts.shape
    sums = np.vstack([np.repeat(np.eye(rows), columns, axis=1), np.tile(np.eye(columns), rows)])
    flat = counts.ravel()
    bounds = [(0, None) if hide else (n, n) for n, hide in zip(flat, hidden, strict=True)]
    for cell in np.eye(counts.size)[(flat > 0) & (flat < 5)]:
        low, high = (linprog(c, A_eq=sums, b_eq=sums @ flat, bounds=bounds) for c in (cell, -cell))
        assert -high.fun - low.fun > 0.99


@pytest.mark.parametrize("seed", range(20))
def test_the_counts_that_hide_a_small_one_are_the_smallest_that_serve(seed):
    counts = np.random.default_rng(seed).integers(5, 500, (5, 4))
    counts[0, 0] = 3
    rectangles = (
        counts[np.ix_([0, row], [0, column])] for row, column in np.ndindex(5, 4) if row and column
    )
    least = min((each + 1).prod() for each in rectangles)
    assert (counts[hidden_counts(counts)] + 1).prod() == least


def test_large_counts_and_zeros_stay():
    assert not hidden_counts(np.array([[9, 0], [5, 30]])).any()


def test_rare_values_lose_their_names_and_their_total(themes_of):
    themes = themes_of([0, 1] * 31)
    found = shared(themes, ["East"] * 40 + ["West"] * 20 + ["Isle of Muck"] * 2)
    assert found.bands.names == ("East", "West or other") and found.totals.tolist() == [40, 22]
    found = shared(themes, ["East"] * 46 + [""] * 10 + ["Muck", "Eigg", "Rum"] * 2)
    assert found.bands.names == ("East", "(other)", "(blank)")
    assert found.totals.tolist() == [46, 6, 10]


def test_people_and_their_numbers_are_not_listed(themes_of):
    themes = themes_of([0, 1] * 30)
    assert shared(themes, ["Dr Patel", "Dr Okafor", "Dr Smith"] * 20, "seen by") is None
    assert shared(themes, ["P1001", "P1002", "P1003"] * 20, "patient_id") is None


def test_a_sentence_gives_no_hidden_count_away(themes_of):
    labels = [0] * 60 + [1] * 20 + [0] * 2 + [1] * 38 + [0] * 6 + [1] * 6
    found = shared(themes_of(labels), ["East"] * 80 + ["West"] * 40 + ["North"] * 12)
    assert found.hidden[0, 2] and not any("West”" in s and "%" in s for s in sentences(found))


@pytest.mark.parametrize(("monthly", "has_figures"), [(100, False), (400, True)])
def test_a_trend_over_hidden_counts_has_figures_only_if_they_are_rough(
    themes_of, monthly, has_figures
):
    labels = np.concatenate([np.arange(monthly) >= 2 + 15 * month for month in range(6)])
    days = np.repeat([f"2024-0{month}-15" for month in range(1, 7)], monthly)
    said = next(s for s in sentences(shared(themes_of(labels * 1), days, "date")) if "T0" in s)
    assert "rose" in said and "CI" not in said and ("%" in said) == has_figures


def test_table_one_hides_a_few_rows_mean_from_the_overall_one(themes_of):
    table = open_table({"weight": [*np.linspace(60, 90, 41), "", 77.5]})
    found = summarise(themes_of([0] * 30 + [1] * 12 + [2]), table, protect=True).rows()
    assert found[1][1] != "*" != found[1][2] and found[1][3:] == ["*", "*", "–"]
    assert found[2][1:4] == ["*", "*", "*"]


def test_a_pooled_ward_is_not_given_away_by_its_site(themes_of):
    """North's 32, less Ash's 30, would be the two from Muck, though neither table has a star."""
    themes = themes_of([0, 1] * 26)
    wards = shared(themes, ["Ash"] * 30 + ["Muck"] * 2 + ["Elm"] * 20, "ward")
    sites = shared(themes, ["North"] * 32 + ["South"] * 20)
    assert not wards.hidden.any() and not sites.hidden.any()
    assert gives_away(wards, sites) and gives_away(sites, wards)
    wards = shared(themes, ["Ash"] * 29 + ["Muck"] * 3 + ["Elm"] * 17 + ["Rum"] * 3, "ward")
    assert wards.bands.names[-1] == "(other)" and gives_away(wards, sites)


@pytest.mark.parametrize("skipped", [True, False])
def test_columns_that_are_blank_in_the_same_rows_fill_in_each_other(themes_of, skipped):
    themes = themes_of([0] * 42 + [1] * 38 + [0] * 10 + [1] * 10)
    sites = shared(themes, ["East"] * 40 + ["West"] * 40 + [""] * 20)
    shifts = shared(themes, ["day", "night"] * 40 + ["", "" if skipped else "day"] * 10, "shift")
    assert sites.hidden[:, -1].all() or sites.hidden[:, 0].all()
    assert gives_away(sites, shifts) == skipped


def test_table_one_leaves_out_columns_that_add_up_to_a_hidden_count(themes_of):
    themes = themes_of([0] * 60 + [1] * 60)
    smoking = np.repeat(["never", "former", "current"] * 2, [30, 28, 2, 20, 20, 20])
    columns = {each: np.where(smoking == each, "yes", "no") for each in np.unique(smoking)}
    table = open_table({**columns, "sex": ["F", "M"] * 60})
    assert len(summarise(themes, table).summaries) == 4
    assert [each.variable.name for each in summarise(themes, table, True).summaries] == ["sex"]


def test_the_mean_of_a_grade_does_not_give_its_counts_away(themes_of):
    table = open_table({"falls": [0] * 19 + [1] + [0, 1, 2, 3] * 5})
    found = summarise(themes_of([0] * 20 + [1] * 20), table, protect=True).rows()
    assert found[1][0] == "falls, n (%)" and found[3][1:4] == ["6 (15.0%)", "*", "*"]
