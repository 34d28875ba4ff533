from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError
from blanket_desktop.spelling.markup import without_markup

SPELLINGS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%d %b %Y"),
    *("%d-%b-%y", "%B %d, %Y", "%d%b%Y", "%A, %d %B %Y", "%Y%m%d", "%Y-%m-%dT00:00:00Z"),
    *("%m/%d/%Y 12:00:00 AM", "%Y/%m/%d 12:00:00 AM GMT+1"),
]


def dates(cells, name="Visit date", **options):
    table = open_table({name: cells}, **options)
    assert table[name].kind == "date"
    return table.dates(table[name]).tolist()


@pytest.mark.parametrize("spelling", SPELLINGS)
@given(days=st.lists(st.dates(date(1950, 1, 1), date(2025, 12, 31)), max_size=6))
def test_dates_in_any_spelling(spelling, days):
    days = [date(2024, 3, 28), *days]
    assert [each.date() for each in dates([day.strftime(spelling) for day in days])] == days


def test_excels_day_numbers_are_dates_only_under_a_dates_name():
    assert dates([45353, 45122]) == [datetime(2024, 3, 2), datetime(2023, 7, 15)]
    assert open_table({"salary": [45353, 45122]})["salary"].kind == "number"


def test_dates_that_could_be_either_are_not_guessed():
    cells = ["01/02/2024", "03/04/2024"]
    assert dates(cells) == [None, None]
    assert open_table({"seen": cells}).assumed[0].option == "date_order"
    assert dates(cells, date_order="mdy")[0] == datetime(2024, 1, 2)
    table = open_table({"seen": cells, "born": ["25/12/1970", "01/01/1980"]})
    assert table.dates(table["seen"])[0] == np.datetime64("2024-02-01")


def test_joined_exports_keep_each_ones_order():
    days = [date(2021, 6, 20) + timedelta(days=3 * n) for n in range(90)]
    cells = [day.strftime("%m/%d/%Y" if 35 <= n < 70 else "%d/%m/%Y") for n, day in enumerate(days)]
    assert [each.date() for each in dates(cells)] == days


@pytest.fixture(scope="module")
def visits():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": range(1, 201),
            "site": random.choice(["North", "South", "East"], 200),
            "age": random.integers(20, 80, 200),
            "pain": random.choice(["Mild", "Moderate", "Severe"], 200),
            "seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(range(200), unit="D"),
        }
    )


@pytest.mark.parametrize(
    ("where", "query"),
    [
        ("SITE=north", "site == 'North'"),
        (["site=North", "site = East"], "site != 'South'"),
        (["site!=East", "age>=40", "age<65"], "site != 'East' and 40 <= age < 65"),
        ({"site": ["North", "East"], "id": 7}, "site != 'South' and id == 7"),
        ("pain>Mild", "pain != 'Mild'"),
        ("seen<=1 March 2024", "seen <= '2024-03-01'"),
    ],
)
def test_where_keeps_the_rows_that_pandas_does(visits, where, query):
    visits = visits.assign(site=visits.site.mask(visits.id == 7, "East"))
    table = open_table(visits, where=where)
    assert table.texts("id").astype(int).tolist() == visits.query(query).id.tolist()
    assert f"of {len(visits)} rows" in table.grid.notices[-1].text


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("site=West", "has no “West”"),
        ("ward=1", "no column “ward”"),
        ("site>East", "no order"),
        ("age>100", "No row"),
        ("age=old", "holds numbers"),
        ("North", "no condition"),
    ],
)
def test_a_condition_that_cannot_hold_names_the_cause(visits, where, cause):
    with pytest.raises(BlanketError, match=cause):
        open_table(visits, where=where)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ('<p><span style="a: b;">Kind</span>&nbsp;staff<br/>here</p>', "Kind staff here"),
        ("A&amp;E, caf&#233;, &amp;quot;ok&amp;quot;", 'A&E, café, "ok"'),
        ("un<b>kind</b>_x000D_words", "unkind words"),
        ("&lt;p&gt;Late&lt;/p&gt;", "Late"),
        ("BP <120 and >80, R&D; <NAME> was  a<b or c>d", None),
    ],
)
def test_markup_goes_and_other_text_stays(text, plain):
    assert without_markup(text) == (plain or text)
