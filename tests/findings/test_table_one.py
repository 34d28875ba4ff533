from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

from blanket_desktop.data.opening import open_table
from blanket_desktop.findings.charts import profile_charts
from blanket_desktop.findings.contrasts import p_of_counts, p_of_numbers
from blanket_desktop.findings.table_one import summarise


@pytest.fixture(scope="module")
def patients():
    rng = np.random.default_rng(1)
    cluster = rng.integers(0, 3, 400)
    frame = pd.DataFrame(
        {
            "age": rng.normal(50 + 5 * cluster, 9).round(),
            "weight (kg)": rng.normal(80 + cluster, 8 + 3 * cluster).round(1),
            "crp": rng.lognormal(1 + cluster / 4, 1).round(2),
            "died": np.where(rng.random(400) < 0.1 + cluster / 8, "yes", "no"),
            "ward": rng.choice(["East", "North", "West"], 400),
        }
    )
    frame.loc[::13, "weight (kg)"] = np.nan
    frame.loc[::17, "ward"] = None
    return frame, cluster


@pytest.fixture(scope="module")
def table(patients, themes_of):
    return summarise(themes_of(patients[1], made_from=frozenset(["age"])), open_table(patients[0]))


def test_cells_equal_pandas(patients, table):
    frame, cluster = patients
    rows = table.rows()
    for place, part in enumerate([frame, *(frame[cluster == k] for k in range(3))], 1):
        weight, crp = part["weight (kg)"], part.crp.quantile([0.5, 0.25, 0.75])
        counts = [(part.died == each).sum() for each in ("no", "yes")]
        wards = [*part.ward.value_counts().sort_index(), part.ward.isna().sum()]
        assert [row[place] for row in rows] == [
            str(len(part)),
            f"{part.age.mean():.1f} ({part.age.std():.1f})",
            f"{weight.mean():.1f} ({weight.std():.1f})",
            str(weight.isna().sum()),
            "{:.1f} ({:.1f} to {:.1f})".format(*crp),
            *("", *(f"{n} ({n / len(part):.1%})" for n in counts)),
            *("", *(f"{n} ({n / len(part):.1%})" for n in wards)),
        ]
    assert [rows[at][0] for at in (1, 2, 4)] == [
        *("age, mean (SD)", "weight (kg) †, mean (SD)", "crp †, median (IQR)")
    ]


def test_standardised_differences(patients, table):
    frame, cluster = patients
    found = {each.variable.name: each.difference for each in table.summaries}

    def largest(columns, ddof):
        sets = [columns[cluster == k].dropna().astype(float) for k in range(3)]
        gaps = [
            (a.mean() - b.mean(), (np.cov(a.T, ddof=ddof) + np.cov(b.T, ddof=ddof)) / 2)
            for a, b in combinations(sets, 2)
        ]
        return max(np.sqrt(gap @ np.linalg.inv(np.atleast_2d(cov)) @ gap) for gap, cov in gaps)

    assert found["weight (kg)"] == pytest.approx(largest(frame[["weight (kg)"]], 1))
    assert found["died"] == pytest.approx(largest(frame[["died"]] == "yes", 0))
    wards = pd.get_dummies(frame.ward, drop_first=True).astype(float)
    wards[frame.ward.isna()] = np.nan
    assert found["ward"] == pytest.approx(largest(wards, 0))


def test_only_columns_that_were_not_clustered_have_p_values(patients, table):
    frame, cluster = patients
    found = {each.variable.name: each.p for each in table.summaries}
    weights, crp = ([frame[c][cluster == k].dropna() for k in range(3)] for c in frame.columns[1:3])
    assert np.isnan(found["age"])
    assert found["weight (kg)"] == pytest.approx(anova_oneway(weights, use_var="unequal").pvalue)
    assert found["crp"] == pytest.approx(stats.kruskal(*crp).pvalue)
    assert found["died"] == pytest.approx(
        stats.chi2_contingency(pd.crosstab(cluster, frame.died))[1]
    )


def test_a_typing_error_costs_only_its_column(themes_of):
    table = open_table({"age": [40, 51, 62] * 10, "dose": ["1..5", *map(str, range(2, 31))]})
    found = summarise(themes_of([0, 1] * 15), table)
    assert len(found.summaries) == 1 and "dose" in found.notices[0].text


def test_many_themes_get_several_heat_maps(patients, themes_of):
    charts = profile_charts(summarise(themes_of(np.arange(400) % 30), open_table(patients[0])))
    names = [name for chart in charts for name in chart.x.names[1:]]
    assert names == [f"T{k}" for k in range(30)] and len(charts) == 3


def test_a_few_whole_numbers_are_counted_and_not_averaged(themes_of):
    pain = pd.Series([0, 1, 3, 3, 2] * 20)
    rows = summarise(themes_of([0, 1] * 50), open_table({"pain": pain.tolist()})).rows()
    expected = pain.value_counts().sort_index()
    assert [(row[0].strip(), row[1]) for row in rows[2:]] == [
        (str(value), f"{count} ({count:.1f}%)") for value, count in expected.items()
    ]


@pytest.mark.parametrize("seed", range(5))
def test_p_values_equal_scipys_with_ties(seed):
    rng = np.random.default_rng(seed)
    sets = [rng.poisson(2 + at / 3, rng.integers(5, 60)) * 1.0 for at in range(2 + seed)]
    assert p_of_numbers(sets, True) == pytest.approx(stats.kruskal(*sets).pvalue)
    counts = rng.integers(10, 40, (2 + seed, 3))
    assert p_of_counts(counts) == pytest.approx(stats.chi2_contingency(counts).pvalue)
    assert np.isnan(p_of_numbers([np.ones(4), np.ones(3)], True))
