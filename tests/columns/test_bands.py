from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.data.bands import bands_of, can_be_banded
from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError


def counts(cells, name="x", options=None, **how):
    bands = bands_of(open_table({name: cells}, **options or {}), name, **how)
    return dict(zip(bands.names, bands.sizes.tolist(), strict=True))


def test_a_scale_keeps_its_order_and_blanks_come_last():
    found = counts(["Poor", "good", "", "Very good", "Good", "Good", "Poor", "Very good"] * 3)
    assert list(found.items()) == [("Poor", 6), ("Good", 9), ("Very good", 6), ("(blank)", 3)]


def test_ticks_overlap():
    found = counts(["Bus; Car", "Car; Bus", "Car", "", "Walk; Bus", "Bus; Walk"] * 4)
    assert found == {"Bus": 16, "Car": 12, "Walk": 8, "(blank)": 4}


def test_ages_fall_into_decades():
    found = counts(list(range(29, 78)) * 2, "age")
    assert list(found) == ["Under 40", "40 to 49", "50 to 59", "60 to 69", "70 and over"]
    assert counts(list(range(29, 78)) * 2, "age", edges=[65]) == {"Under 65": 72, "65 and over": 26}


@given(st.lists(st.floats(-1e6, 1e6, width=32) | st.just(0.0), min_size=1, max_size=60))
def test_bands_of_numbers_equal_pandas(values):
    table = open_table({"x": values}, numbers="x", not_missing=list(map(str, values)))
    bands, values = bands_of(table, "x"), table.values(table["x"])
    assert len(set(bands.names)) == len(bands) and bands.sizes.sum() == len(values)
    if bands.edges and not bands.has_blank:
        cut = pd.cut(values, [-np.inf, *bands.edges, np.inf], right=False)
        assert bands.codes.tolist() == cut.codes.tolist()


def test_skewed_numbers_do_not_share_one_band():
    costs = np.random.default_rng(0).lognormal(5, 2, 500).round(2)
    assert max(counts(costs).values()) < 175


@pytest.mark.parametrize(
    ("period", "rule"), [("week", "W"), ("month", "M"), ("quarter", "Q"), ("year", "Y")]
)
@given(days=st.lists(st.dates(date(1968, 6, 1), date(1971, 1, 1)), min_size=1, max_size=9))
def test_periods_equal_pandas(period, rule, days):
    bands = bands_of(open_table({"day": list(map(str, days))}), "day", period)
    periods = pd.PeriodIndex(days, freq=rule)
    assert bands.starts[bands.codes].tolist() == [each.start_time.date() for each in periods]
    assert len(bands) == len(pd.period_range(periods.min(), periods.max()))


@pytest.mark.parametrize(
    ("days", "step", "period"),
    [(10, "D", "day"), (60, "D", "week"), (182, "D", "month"), (3, "ME", "month"),
     (4000, "D", "year")],
)  # fmt: skip
def test_the_period_suits_the_dates(days, step, period):
    cells = pd.date_range("2024-01-01", periods=days, freq=step).strftime("%Y-%m-%d")
    assert bands_of(open_table({"day": list(cells)}), "day").period == period


def test_empty_months_stay_and_a_mistyped_year_adds_no_century():
    cells = ["15/01/2024", "20/01/2024", "14/03/2024", "30/06/2024"] * 10 + ["15/01/1924", ""]
    found = counts(cells, "date")
    assert list(found.values()) == [1, 20, 0, 10, 0, 0, 10, 1]
    assert list(found)[:3] == ["Before Jan 2024", "Jan 2024", "Feb 2024"]


def test_dates_that_could_be_two_are_not_guessed():
    cells = ["01/02/2024", "01/03/2024", "01/04/2024"]
    with pytest.raises(BlanketError, match="day or the month"):
        counts(cells, "date")
    assert next(iter(counts(cells, "date", {"date_order": "dmy"}))) == "Feb 2024"


def test_free_texts_are_not_offered():
    table = open_table({"text": [f"a comment on {n}" for n in range(30)], "site": list("ab") * 15})
    assert [can_be_banded(table, name) for name in ("text", "site")] == [False, True]


@pytest.mark.parametrize(
    "form", ["%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M", "%b %d, %Y at %I:%M %p", "%d%b%Y:%H:%M:%S"]
)
def test_timestamps_count_on_their_own_day(form):
    sent = pd.Series(pd.date_range("2023-12-25", periods=300, freq="67min"))
    days = sent.dt.date.value_counts().sort_index()
    found = counts(sent.dt.strftime(form).tolist(), period="day")
    assert found == {f"{day.day} {day:%b %Y}": count for day, count in days.items()}
