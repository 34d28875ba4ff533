import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.data.opening import open_table

RANDOM = np.random.default_rng(0)
AGES = RANDOM.integers(25, 76, 150)
GLUCOSE = RANDOM.normal(105, 22, 150).round()
SKEWED = np.append(RANDOM.lognormal(5, 0.7, 150).round().clip(max=800), 846)
ANSWERS = RANDOM.integers(1, 6, 150)
COUNTS = np.repeat([0, 1, 2, 3, 4], [110, 25, 10, 4, 1])


def missing(values, added, name="x", **options):
    return open_table({name: np.append(values, added)}, **options)[name].missing


@pytest.mark.parametrize(
    ("values", "added", "codes"),
    [
        (GLUCOSE, [999], ("999",)),
        (GLUCOSE, [-99, -9, 9999, 888, 888], ("-99", "-9", "888", "9999")),
        (AGES, [99] * 12, ("99",)),
        (AGES, [99, 999], ("999",)),
        (AGES, [-1], ("-1",)),
        (ANSWERS, [9, 9, 8], ("8", "9")),
        (ANSWERS, [99, 98, 98], ("98", "99")),
        (ANSWERS % 2, [9], ("9",)),
        (RANDOM.normal(0, 4, 150).round(), [-99, 99], ("-99", "99")),
        (RANDOM.normal(28, 4, 150).round(1), [99.9], ("99.9",)),
        (SKEWED, [9999], ("9999",)),
    ],
)
def test_a_code_that_does_not_fit_is_blank(values, added, codes):
    assert missing(values, added) == codes


@pytest.mark.parametrize(
    ("values", "added"),
    [
        (SKEWED, [999]),
        (GLUCOSE, [99] * 10),
        (AGES, [99]),
        (AGES, [77, 88]),
        (COUNTS, [9]),
        (ANSWERS % 2, [-1] * 50),
        (ANSWERS - 3, []),
        (RANDOM.integers(0, 11, 150), []),
        (RANDOM.normal(0, 50, 150).round(), [-99, -9, -1]),
        (RANDOM.integers(0, 2000, 150), [999] * 3),
    ],
)
def test_a_value_that_fits_stays(values, added):
    assert missing(values, added) == ()


@given(
    seed=st.integers(0, 10**6),
    mean=st.sampled_from([3, 20, 60, 100, 500, 1000]),
    rows=st.integers(30, 400),
    shape=st.sampled_from(["normal", "poisson", "uniform"]),
)
def test_real_measurements_lose_nothing_and_codes_among_them_are_found(seed, mean, rows, shape):
    random = np.random.default_rng(seed)
    values = {
        "normal": random.normal(mean, mean / 5, rows),
        "poisson": random.poisson(mean, rows),
        "uniform": random.uniform(0, 2 * mean, rows),
    }[shape].round()
    assert missing(values, []) == ()
    assert missing(values, [99999, -999]) == ("-999", "99999")


def test_the_notice_counts_the_cells_and_the_user_can_overrule_it():
    table = open_table({"glucose": np.append(GLUCOSE, [999] * 3)})
    (notice,) = table.assumed
    assert "3 cells of “999”" in notice.text and notice.option == "not_missing"
    assert np.isnan(table.values(table["glucose"])).sum() == 3
    assert missing(GLUCOSE, [999], not_missing=999) == ()
    assert missing(GLUCOSE, [555], missing=[555]) == ("555",)


@pytest.mark.parametrize(
    ("name", "is_blank"), [("BMI", True), ("sysBP", True), ("Weight loss", False), ("x", False)]
)
def test_a_zero_is_blank_where_no_living_patient_has_one(name, is_blank):
    table = open_table({name: np.append(GLUCOSE, 0)})
    assert np.isnan(table.values(table[name])[-1]) == is_blank
