"""The files in tests/data/inputs, as items to cluster."""

import numpy as np
import pytest

from blanket_desktop.clustering.build.run import run_clustering
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError


def numbers(path, name):
    table = open_table(path)
    return table.values(table[name])


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("codes_look_like_numbers.csv", ["001", "042", "0042", "250.0", "250.00"]),
        ("codes_in_text_cells.xlsx", ["0010", "010", "250.00"]),
        ("zeros_only_in_cell_format.xlsx", ["001", "250.00"]),
        ("keys_spelled_na.csv", ["NA", "null", "None", "nan", "K"]),
        ("headerless_ranges.csv", ["001-009", "010-018"]),
    ],
)
def test_keys_stay_as_typed(awkward, name, keys):
    assert load_dataset(awkward / name).keys.tolist() == keys


def test_headerless_ranges_keep_the_first(awkward):
    items = {"001.0": "Cholera", "011": "Pulmonary tuberculosis"}
    dataset = load_dataset(items, groups=awkward / "headerless_ranges.csv")
    assert dataset.group_names == ("Intestinal infectious diseases", "Tuberculosis")
    assert dataset.groups.tolist() == [0, 1]


def test_range_that_became_a_date_is_named(awkward):
    path = awkward / "range_became_date.xlsx"
    with pytest.raises(BlanketError, match=r"cell A2.*date"):
        load_dataset(path)
    with pytest.raises(BlanketError, match=r"cell A2.*date"):
        load_dataset({"21.1": "Nose"}, groups=path)


def test_decimal_commas(awkward):
    assert numbers(awkward / "semicolon_decimal_comma.csv", "bmi").tolist() == [
        31.5,
        24.2,
    ]


def test_comma_in_a_name(awkward):
    texts = load_dataset(awkward / "comma_in_name.csv").texts
    assert texts.tolist() == ["Cholera, unspecified", "Typhoid fever"]


def test_short_texts_differ_and_the_empty_one_is_set_aside(awkward):
    dataset = load_dataset(awkward / "short_and_empty_texts.csv")
    embedding = run_clustering(dataset, ClusterSettings(embedding="word2vec")).embedding
    assert list(embedding.set_aside) == [5]
    assert len(np.unique(embedding.vectors[:4], axis=0)) == 4


def test_zero_vector_is_set_aside(awkward):
    result = run_clustering(load_dataset(awkward / "zero_vector.csv"), ClusterSettings())
    assert list(result.embedding.set_aside) == [0]


def test_duplicate_vectors_give_two_clusters(awkward):
    dataset = load_dataset(awkward / "duplicate_vectors.csv")
    leaves = run_clustering(dataset, ClusterSettings(clusters=5)).tree.leaf_of.tolist()
    assert leaves == [leaves[0]] * 4 + [leaves[5]] * 2
    assert leaves[0] != leaves[5]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("key_with_space.w2v.txt", {"heart failure": [0.1, 0.2, 0.3], "asthma": [0.4, 0.5, 0.6]}),
        ("key_with_space.w2v.bin", {"asthma": [0.4, 0.5, 0.6], "heart failure": [0.1, 0.2, 0.3]}),
        ("header_count_low.w2v.txt", {"a": [1, 2], "b": [3, 4], "c": [5, 6]}),
        ("glove.txt", {"a": [1, 2], "b": [3, 4]}),
    ],
)
def test_word_vectors(awkward, name, expected):
    dataset = load_dataset(awkward / name)
    assert dataset.keys.tolist() == list(expected)
    np.testing.assert_allclose(dataset.vectors, list(expected.values()), rtol=1e-6)
    assert bool(dataset.notices) == name.startswith("header_count_low")


@pytest.mark.parametrize("given", [True, False])
def test_projector_files(awkward, given):
    names = awkward / "projector_metadata.tsv" if given else None
    dataset = load_dataset(awkward / "projector_vectors.tsv", names=names)
    assert dataset.texts.tolist() == ["asthma", "", "gout"]
    assert dataset.vectors.tolist() == [[1, 0], [0, 1], [1, 1]]


@pytest.mark.parametrize("name", ["dict_in_npy.npy", "dict_numpy1.pkl", "dict_python2.pkl"])
def test_pickled_dictionaries(awkward, name):
    dataset = load_dataset(awkward / "pickles" / name)
    assert dataset.keys.tolist() == ["001.0", "250.00", "V58.67"]
    np.testing.assert_allclose(dataset.vectors, np.arange(12).reshape(3, 4) / 7, rtol=1e-6)


@pytest.mark.parametrize("name", ["gensim3.kv", "gensim3.model"])
def test_gensim_3(awkward, name):
    expected = np.loadtxt(awkward / "pickles" / "gensim3_expected.txt", dtype=str, skiprows=1)
    dataset = load_dataset(awkward / "pickles" / name)
    assert dataset.keys.tolist() == expected[:, 0].tolist()
    np.testing.assert_array_equal(dataset.vectors, expected[:, 1:].astype(np.float32))


def test_arff_integers_are_not_truncated(awkward):
    assert numbers(awkward / "arff/integer_fraction.arff", "bmi").tolist() == [33.6, 0.9]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("short_row.w2v.txt", "line 3"),
        ("arff/bad_number.arff", "line 5"),
        ("arff/relational.arff", "relational attributes"),
    ],
)
def test_refusals_name_the_cause(awkward, name, cause):
    with pytest.raises(BlanketError, match=cause):
        load_dataset(awkward / name)
