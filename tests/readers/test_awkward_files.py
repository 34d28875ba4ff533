"""Each file in tests/data/inputs breaks some library's default call."""

import numpy as np
import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.readers.tables.read import read_grid


@pytest.mark.parametrize(
    ("name", "column", "texts"),
    [
        ("semicolon_decimal_comma.csv", "bmi", ["31,5", "24,2"]),
        ("comma_in_name.csv", "name", ["Cholera, unspecified", "Typhoid fever"]),
    ],
)
def test_cells_stay_in_their_columns(awkward, name, column, texts):
    assert read_grid(awkward / name).texts(column).tolist() == texts


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("key_with_space.w2v.txt", {"heart failure": [0.1, 0.2, 0.3], "asthma": [0.4, 0.5, 0.6]}),
        ("key_with_space.w2v.bin", {"asthma": [0.4, 0.5, 0.6], "heart failure": [0.1, 0.2, 0.3]}),
        ("header_count_low.w2v.txt", {"a": [1, 2], "b": [3, 4], "c": [5, 6]}),
        ("glove.txt", {"a": [1, 2], "b": [3, 4]}),
    ],
)
def test_word_vectors(read, awkward, name, expected):
    vectors = read(awkward / name)
    assert vectors.keys.tolist() == list(expected)
    np.testing.assert_allclose(vectors.matrix, list(expected.values()), rtol=1e-6)
    assert bool(vectors.notices) == name.startswith("header_count_low")


@pytest.mark.parametrize("name", ["dict_in_npy.npy", "dict_numpy1.pkl", "dict_python2.pkl"])
def test_pickled_dictionaries(read, awkward, name):
    vectors = read(awkward / "pickles" / name)
    assert vectors.keys.tolist() == ["001.0", "250.00", "V58.67"]
    np.testing.assert_allclose(vectors.matrix, np.arange(12).reshape(3, 4) / 7, rtol=1e-6)


@pytest.mark.parametrize("name", ["gensim3.kv", "gensim3.model"])
def test_gensim_3(read, awkward, name):
    expected = np.loadtxt(awkward / "pickles" / "gensim3_expected.txt", dtype=str, skiprows=1)
    vectors = read(awkward / "pickles" / name)
    assert vectors.keys.tolist() == expected[:, 0].tolist()
    np.testing.assert_array_equal(vectors.matrix, expected[:, 1:].astype(np.float32))


TWO_ROWS = [["1.5", "no"], ["2", "yes"]]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("comment_after_attr", TWO_ROWS),
        ("comment_after_data", TWO_ROWS[:1]),
        ("date", [["2020-01-02T03:04:05", "no"]]),
        ("integer_fraction", [["33.6", "no"], ["0.9", "yes"]]),
        ("no_space_brace", TWO_ROWS),
        (
            "quoted_values",
            [["a, b", "no"], ["it's", "yes"], ["it's", "no"], ["?", "no"], ["", "no"]],
        ),
        ("range", [["3", "no"]]),
        ("sparse", [["1.5", "no"], ["0", "yes"], ["0", "no"]]),
        ("tab_after_keyword", TWO_ROWS),
        ("tab_data", TWO_ROWS),
        ("trailing_comma", TWO_ROWS[:1]),
        ("weights", TWO_ROWS),
    ],
)
def test_arff_loads_as_in_weka(awkward, cells, name, rows):
    path = awkward / "arff" / f"{name}.arff"
    table = read_grid(path)
    assert cells(table) == rows
    assert any("weights" in notice.text for notice in table.notices) == (name == "weights")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("short_row.w2v.txt", "line 3"),
        ("arff/bad_number.arff", "line 5"),
        ("arff/relational.arff", "relational attributes"),
    ],
)
def test_refusals_name_the_cause(read, awkward, name, cause):
    with pytest.raises(BlanketError, match=cause):
        read(awkward / name)
