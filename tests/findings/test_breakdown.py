from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from blanket_desktop.data.bands import Bands, bands_of
from blanket_desktop.data.opening import open_table
from blanket_desktop.data.variable import Variable
from blanket_desktop.findings.breakdown import break_down
from blanket_desktop.findings.charts import breakdown_chart
from blanket_desktop.findings.evidence import interval, lower_tail
from blanket_desktop.findings.sentences import findings, sentences


def by(themes, cells, name="site", **options):
    return break_down(themes, bands_of(open_table({name: list(cells)}, **options), name))


@given(
    st.lists(st.tuples(st.integers(-1, 3), st.sampled_from(["East", "West", "North", ""]))),
    st.integers(1, 3),
)
def test_counts_and_percentages_equal_pandas(themes_of, rows, step):
    labels, sites = map(np.array, zip((0, "East"), *rows, strict=True))
    kept = np.arange(len(labels)) % step == 0
    found = by(themes_of(labels).within(kept), sites, categories="site")
    kept &= labels >= 0
    names = [f"T{label}" for label in labels[kept]], [site or "(blank)" for site in sites[kept]]
    for shown, normalize in (("counts", False), ("row", "index"), ("column", "columns")):
        expected = pd.crosstab(*names, normalize=normalize) * (100 if normalize else 1)
        assert np.allclose(found.frame(shown).loc[expected.index, expected.columns], expected)
    assert found.counts.sum() == kept.sum()
    assert all(len(found.rows(*cell)) == count for cell, count in np.ndenumerate(found.counts))


def test_overlapping_themes_and_ticks_count_each_row_once_in_a_base(themes_of):
    themes = replace(themes_of([0, 0, 1, 1] * 5), rows=(np.arange(20), np.arange(0, 20, 4)))
    found = by(themes, ["Bus; Car", "Car; Bus", "Car", ""] * 5, "travel").frame("column")
    assert found.loc["T1"].to_dict() == pytest.approx({"Car": 100 / 3, "Bus": 50, "(blank)": 0})
    assert (found.loc["T0"] == 100).all()


@given(st.lists(st.integers(0, 3000), min_size=4, max_size=4))
def test_tails_and_intervals_equal_scipys(cells):
    a, b, c, d = cells if cells[0] * cells[3] < cells[1] * cells[2] else cells[1::-1] + cells[:1:-1]
    if a * d < b * c:
        found = lower_tail(*np.array([[a], [a + b], [c], [c + d]], dtype=float))
        expected = stats.fisher_exact([[a, b], [c, d]], "less").pvalue
        assert found[0] == pytest.approx(expected, rel=1e-6, abs=1e-200)
        wilson = stats.binomtest(a, a + b).proportion_ci(method="wilson")
        assert interval(np.array(a), a + b) == pytest.approx(tuple(wilson), abs=1e-9)


def test_a_real_difference_is_said_with_its_bases(themes_of):
    labels = [0] * 62 + [1] * 138 + ([0] * 48 + [1] * 352) * 2 + [1] * 30
    found = by(themes_of(labels), ["East"] * 200 + ["West"] * 400 + ["North"] * 400 + [""] * 30)
    assert sentences(found)[0] == (
        "The theme “T0” makes up 31% of the 200 comments where site is “East” (95% CI 25% to 38%) "
        "and 12% of the 800 elsewhere."
    )


def test_cells_without_a_shade_are_explained(themes_of):
    found = by(themes_of([0, 1] * 101), ["East"] * 100 + ["West"] * 100 + ["North"] * 2)
    assert "not shaded" in breakdown_chart(found, "column").caption
    assert "not shaded" not in breakdown_chart(found, "counts").caption


@pytest.mark.parametrize(("rows", "values"), [(60, 3), (400, 40), (5000, 12)])
def test_nothing_stands_out_in_a_shuffled_column(themes_of, rows, values):
    rng = np.random.default_rng(0)
    themes = themes_of(np.minimum(rng.geometric(0.2, rows) - 1, 19))
    codes = np.minimum(rng.geometric(3 / (values + 3), rows) - 1, values - 1)
    months = np.arange(values).astype("datetime64[M]").astype("datetime64[D]")
    bands = Bands(Variable("d", "date"), tuple(map(str, months)), codes, starts=months)
    shuffled = (replace(bands, codes=rng.permutation(codes)) for _ in range(300))
    assert sum(bool(findings(break_down(themes, each))) for each in shuffled) <= 3


def test_a_sure_but_trifling_difference_is_not_marked(themes_of):
    labels = np.repeat([0, 1, 0, 1], [51_000, 49_000, 49_000, 51_000])
    bands = Bands(Variable("site", "category"), ("A", "B"), np.repeat([0, 1], 100_000))
    assert not break_down(themes_of(labels), bands).marks.any()


def test_a_trend_compares_the_first_months_with_the_last(themes_of):
    labels = np.concatenate([np.arange(100) >= 5 + 5 * month for month in range(6)]).astype(int)
    found = by(themes_of(labels), np.repeat([f"2024-0{m}-15" for m in range(1, 7)], 100), "date")
    assert (
        "The theme “T0” rose from 8% of the 200 comments in Jan 2024 – Feb 2024 (95% CI 5% to 12%) "
        "to 28% of the 200 in May 2024 – Jun 2024 (95% CI 22% to 34%)."
    ) in sentences(found)


def test_rows_without_an_answer_do_not_lead_the_findings(themes_of):
    labels = np.repeat([0, 1, 2] * 2, [300, 50, 650, 900, 90, 10])
    sites = np.repeat(["East", "West"], 1000)
    assert findings(by(themes_of(labels), sites))[0].theme == 2
    assert findings(by(themes_of(labels, apart=1), sites))[-1].theme == 2


def test_a_narrow_interval_keeps_a_decimal(themes_of):
    labels = np.repeat([0, 1] * 2, [100, 9900, 10, 9990])
    said = sentences(by(themes_of(labels), np.repeat(["East", "West"], 10_000)))
    low, high = stats.binomtest(100, 10_000).proportion_ci(method="wilson")
    assert any(f"95% CI {low:.1%} to {high:.1%}" in each for each in said)


def test_a_column_that_made_the_themes_is_not_tested(themes_of):
    found = by(themes_of([0, 1] * 50, made_from=frozenset(["site"])), ["East", "West"] * 50)
    assert not found.marks.any() and "by construction" in sentences(found)[0]
