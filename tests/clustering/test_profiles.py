import numpy as np

from blanket_desktop.clustering.describe.profiles import column_means
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.data.opening import open_table
from tests.projects import vector_dataset


def customers():
    table = {
        "Income": [20_000, None, 31_000, 90_000, 80_000],
        "Region": ["East", "East", "West", "", "West"],
    }
    return load_dataset(open_table(table), kind="measurements", key_column="", group_column="")


def test_means_are_in_the_users_units_and_leave_blanks_out():
    assert column_means(customers(), np.arange(4)) == [
        ("Income", "47,000"),
        ("Region", "East (67% of 3)"),
    ]
    assert column_means(customers(), np.array([1]))[0] == ("Income", "blank")
    assert column_means(vector_dataset([[1, 2]]), np.array([0])) == []


def test_a_mean_of_percentages_keeps_its_sign():
    dataset = load_dataset(open_table({"Discount": ["10%", "50%"]}), kind="measurements")
    assert column_means(dataset, np.arange(2)) == [("Discount", "30%")]
