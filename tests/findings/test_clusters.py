import numpy as np
import pandas as pd
import pytest

import blanket_desktop as blanket
from blanket_desktop.cli import main
from blanket_desktop.clustering.edit.history import History

USED = ["age", "sbp"]


@pytest.fixture(scope="module")
def visits(tmp_path_factory):
    rng, kind = np.random.default_rng(0), np.arange(240) % 3
    frame = pd.DataFrame(
        {
            "age": rng.normal(30 + 20 * kind, 3).round(),
            "sbp": rng.normal(110 + 25 * kind, 4).round(),
            "site": np.where(kind == 0, "=East", rng.choice(["West", "North", ""], 240)),
            "seen": pd.date_range("2024-01-01", "2024-06-30", 240).strftime("%d/%m/%Y"),
        }
    )
    frame.to_csv(path := tmp_path_factory.mktemp("visits") / "visits.csv", index=False)
    return path


@pytest.fixture(scope="module")
def result(visits):
    return blanket.cluster(visits, measurements=USED, clusters=3)


def run(visits, out, *more):
    return main(["cluster", str(visits), "--out", str(out), "--measurements", *USED, *more])


def test_the_command_writes_the_counts_of_its_own_assignments(visits, tmp_path):
    assert not run(visits, tmp_path, "--by", "Site", "seen")
    found, items = (pd.read_csv(tmp_path / f"{each}.csv") for each in ("breakdown", "assignments"))
    assert list(found) == ["cluster", "cluster_name", "column", "value", "count", "percent"]
    top = items.cluster.str.split("/").str[0]
    months = items.seen.str[:7]
    for column, values in (("site", items.site.fillna("(blank)")), ("seen", months)):
        own = found[found.column == column].pivot(index="cluster", columns="value")
        assert own["count"].to_dict() == pd.crosstab(top, values).to_dict()
        assert np.allclose(own["percent"].sum(axis=1), 100, atol=0.05)
    sheets = pd.read_excel(tmp_path / "assignments.xlsx", None)
    assert list(sheets)[3:] == ["Breakdowns", "1. By site", "2. By seen", "Table 1"]
    assert sheets["1. By site"]["=East"].iloc[-1] == 80

    assert not run(visits, tmp_path)
    assert not (tmp_path / "breakdown.csv").exists()


def test_a_misspelt_column_is_named_and_nothing_is_written(visits, tmp_path, capsys):
    assert run(visits, tmp_path / "out", "--by", "ward")
    assert "no column “ward”" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_chosen_breakdown_is_saved_and_undone(result, tmp_path):
    history = History(result)
    chosen = history.push(blanket.add_breakdown(result, "SEEN", period="quarter", shown="row"))
    blanket.save_project(chosen, tmp_path / "a.blanket")
    reopened = blanket.open_project(tmp_path / "a.blanket")
    assert reopened.breakdowns == chosen.breakdowns and reopened.fingerprint == chosen.fingerprint
    with pytest.raises(blanket.BlanketError, match="would be lost"):
        blanket.save_project(result, tmp_path / "a.blanket")
    assert history.undo().breakdowns == blanket.remove_breakdown(chosen, "seen").breakdowns == ()


def test_a_breakdown_follows_edits_and_levels(result):
    merged = blanket.merge(result, result.tree.children(0)[:2])
    assert blanket.breakdown(merged, "site").counts.shape[0] == 2
    assert blanket.breakdown(result, "site", level=9).counts.shape[0] == result.tree.is_leaf.sum()


def test_groups_from_outside_the_table_can_be_a_column():
    vectors = np.random.default_rng(0).normal(size=(40, 4)) + 9 * np.eye(4)[np.arange(40) % 2]
    result = blanket.cluster(vectors, groups=["a", "b"] * 20, clusters=2)
    assert sorted(blanket.breakdown(result, "group").counts.tolist()) == [[0, 20], [20, 0]]
