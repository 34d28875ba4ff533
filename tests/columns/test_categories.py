import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.data.encoding import encode, match
from blanket_desktop.data.guidance import Guidance
from blanket_desktop.data.opening import open_table, understand

SCALES = [
    ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"],
    ["Very dissatisfied", "Somewhat dissatisfied", "Neutral", "Satisfied", "Very satisfied"],
    ["Extremely unlikely", "Unlikely", "Likely", "Extremely likely"],
    ["Very poor", "Poor", "Fair", "Good", "Very good", "Excellent"],
    ["Not at all important", "Slightly important", "Very important"],
    ["Never", "Rarely", "Sometimes", "Often", "Always"],
    ["Not at all", "Several days", "More than half the days", "Nearly every day"],
    ["None", "Mild", "Moderate", "Severe"],
    ["Low", "Medium", "High"],
    ["Under 18", "18-24", "25-64", "65+"],
    ["[0-10)", "[10-20)", "[20-30)", "[100-110)"],
    ["1 - Poor", "2", "3 - Fair", "4 - Good", "5 - Excellent"],
]


def variable_of(cells, name="x", **options):
    return open_table({name: list(cells) * 6}, **options)[name]


@pytest.mark.parametrize("scale", SCALES)
@given(random=st.randoms())
def test_a_scale_is_in_its_order_however_the_rows_come(scale, random):
    variable = variable_of([*random.sample(scale, len(scale)), "Don't know"])
    assert (variable.levels, variable.ordered) == (tuple(scale), True)


@pytest.mark.parametrize(
    "levels",
    [["Asian", "Black", "White"], ["1 - Asian", "2 - Black", "3 - White"], ["good", "red", "bad"]],
)
def test_other_categories_have_no_order(levels):
    assert not variable_of(levels).ordered


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (["East", "east ", "East.", "West"], 2),
        (["M", "male", "F", "Female", "Other"], 3),
        (["Y", "yes", "1", "no", "FALSE", "unknown"], 2),
        (["T", "F", "true"], 2),
        (["A", "N", "T", "Y"], 4),
        (["EU", "NA", "SA", "AF", "OC"], 5),
        (["None", "Some", "NA"], 2),
        (["0.0", "1.0", "1"], 2),
    ],
)
def test_spellings_of_one_answer_are_one_level(cells, count):
    table = open_table({"x": cells * 6})
    assert len(table["x"].levels) == count == len(set(table.codes(table["x"])) - {-1})


def test_the_user_labels_merges_and_orders_codes():
    table = open_table({"smoke": [1, 2, 3, 4, 2, 1] * 4})
    assert table["smoke"].kind == "number"
    labels = (("1", "Never"), ("2", "Former"), ("3", "Current"), ("4", "Current"))
    said = Guidance().about("Smoke", kind="category", renamed=labels, order=("Current",))
    table = understand(table.grid, said)
    assert table["smoke"].levels == ("Current", "Never", "Former")
    assert table.codes(table["smoke"])[:4].tolist() == [1, 2, 0, 0]
    later = open_table({"SMOKE": ["4", "never", "7"]})
    assert later.codes(match(later, table["smoke"])).tolist() == [0, 1, -2]


@pytest.mark.parametrize("separator", [";", ", ", "|", "; "])
@given(ticks=st.lists(st.sets(st.integers(0, 3)), min_size=10, max_size=30))
def test_several_ticks_in_a_cell_become_tick_boxes(separator, ticks):
    options = ["Gout", "Asthma", "High blood pressure", "Pain (back, neck)"]
    ticks = [{0}, {1}, {2}, {3}, {0, 1, 2, 3}, *ticks]
    table = open_table({"Has": [separator.join(options[n] for n in sorted(row)) for row in ticks]})
    found = [table.values(table[f"Has: {option}"]) for option in options]
    assert np.transpose(found).tolist() == [[n in row for n in range(4)] for row in ticks]


@pytest.mark.parametrize(
    "cells",
    [
        ["Leeds, UK", "York, UK", "Lyon, France", "Paris, France"],
        ["Cholera, unspecified", "Cholera", "Typhoid, unspecified", "Typhoid"],
        [
            "The wait was long, sadly",
            "Kind nurses, I must say",
            "Kind nurses",
            "It was cold, sadly",
        ],
    ],
)
def test_commas_alone_make_no_ticks(cells):
    assert variable_of(cells).kind != "ticks"


@given(cells=st.lists(st.sampled_from(["oak", "elm", "ash", ""]), max_size=30))
def test_the_encoder_equals_pandas(cells):
    frame = pd.DataFrame({"tree": ["oak", "elm", "ash"] * 2 + cells})
    table = open_table(frame)
    values = table.values(table["tree"])[:, None]
    for baseline in (False, True):
        dummies = pd.get_dummies(frame.tree.replace("", None), drop_first=baseline, dtype=float)
        dummies[frame.tree == ""] = np.nan
        np.testing.assert_array_equal(encode([table["tree"]], values, baseline=baseline), dummies)
