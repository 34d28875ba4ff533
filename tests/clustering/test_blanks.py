from pathlib import Path

import numpy as np
import pandas as pd

import blanket_desktop as blanket
from blanket_desktop.exports.methods import methods_paragraph

BLANK_ROWS = Path(__file__).parents[1] / "data" / "three_groups_blank_rows.csv"


def test_empty_rows_are_set_aside_and_change_nothing_else(tmp_path):
    table = pd.read_csv(BLANK_ROWS)
    empty = table.drop(columns="id").isna().all(axis=1).to_numpy()
    blanket.save_project(blanket.cluster(BLANK_ROWS), tmp_path / "saved.blanket")
    result, clean = blanket.open_project(tmp_path / "saved.blanket"), blanket.cluster(table[~empty])
    assert empty.sum() == 15
    assert result.embedding.set_aside == dict.fromkeys(np.flatnonzero(empty), "no measurements")
    assert np.array_equal(result.tree.leaf_of[~empty], clean.tree.leaf_of)
    assert (result.titles, result.scores.levels) == (clean.titles, clean.scores.levels)
    assert "blank cell" not in methods_paragraph(result)

    again = blanket.assign(result, BLANK_ROWS)
    assert np.array_equal(again.leaf_of, result.tree.leaf_of)
    assert again.notes == result.embedding.set_aside and (again.nearest[empty] == -1).all()


def test_a_row_with_far_fewer_measurements_than_usual_is_set_aside():
    values = np.random.default_rng(0).normal(50, 10, (40, 6))
    values[0, 2:] = values[1, 3:] = np.nan
    result = blanket.cluster(pd.DataFrame(values, columns=list("abcdef")), kind="measurements")
    assert result.embedding.set_aside == {0: "too few measurements"}


def test_rows_stay_where_everyone_skips_most_questions():
    values = np.random.default_rng(0).normal(50, 10, (40, 6))
    values[np.arange(40)[:, None] % 3 != np.arange(6) % 3] = np.nan
    result = blanket.cluster(pd.DataFrame(values, columns=list("abcdef")), kind="measurements")
    assert not result.embedding.set_aside


def test_no_tick_is_an_answer_but_no_tick_and_no_age_is_not():
    ticks = {"id": [f"P{n}" for n in range(40)], "cough": ["x", "", "", ""] * 10}
    table = pd.DataFrame(ticks | {"rash": ["", "x", "", ""] * 10})
    assert not blanket.cluster(table, measurements=["cough", "rash"]).embedding.set_aside
    table["age"] = [None, 30, None, *range(40, 77)]
    result = blanket.cluster(table, measurements=["cough", "rash", "age"])
    assert list(result.embedding.set_aside) == [2]
