import numpy as np
import pytest

from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.errors import BlanketError
from blanket_desktop.locations import resource


def groups_of(keys, groups):
    dataset = load_dataset(np.ones((len(keys), 2)), keys=keys, groups=groups)
    return [(*dataset.group_names, None)[group] for group in dataset.groups]


@pytest.mark.parametrize("name", ["icd9_chapters.csv", "icd9_sections.csv"])
def test_every_diagnosis_is_in_its_range(name):
    ranges = load_dataset(resource("samples", name))
    by_stem = {}
    for key, title in zip(ranges.keys, ranges.texts, strict=True):
        low, _, high = key.partition("-")
        letter = low.rstrip("0123456789")
        for number in range(int(low.lstrip("EV")), int((high or low).lstrip("EV")) + 1):
            by_stem[letter + str(number).zfill(len(low) - len(letter))] = title
    dataset = load_dataset(
        resource("samples", "icd9_diagnoses.csv"), groups=resource("samples", name)
    )
    expected = [by_stem[key.partition(".")[0]] for key in dataset.keys]
    assert [dataset.group_names[group] for group in dataset.groups] == expected


@pytest.mark.parametrize(
    ("ranges", "expected"),
    [
        (
            ["001-139", "140-999"],
            {"139.8": 0, "1398": 0, "0010": 0, "8.45": 0, "140": 1, "V10": None},
        ),
        (["E800-E999", "V01–91"], {"e849.0": 0, "V58.67": 1, "849": None}),
        (["A00 - B99", "C00 to D48", "O00-O9A"], {"B99.9": 0, "D48": 1, "D50": None, "O9A.1": 2}),
        (["1-9", "10-99", "100-1000"], {"9": 0, "9.5": 0, "10": 1, "1000": 2, "1001": None}),
        (
            ["001-139", "010-018", "011", "011.0-011.1"],
            {"009": 0, "018.9": 1, "011.2": 2, "011.15": 3},
        ),
        (["001-139", "001-009"], {"001": 1}),
        (["00-00", "01-05"], {"00.01": 0, "0001": 0, "05.9": 1, "0601": None}),
        (["P-1", "P-2", "10-2"], {"p-1": 0, "10-2": 2, "5": None}),
    ],
)
def test_ranges(ranges, expected):
    found = groups_of(list(expected), {key: f"g{row}" for row, key in enumerate(ranges)})
    assert found == [None if row is None else f"g{row}" for row in expected.values()]


@pytest.mark.parametrize(
    "text",
    [
        "key,value\n1000-2000,Low,\n2001-3000,High,\n",
        "1000-2000,Low,\n2001-3000,High\n",
        "1000-2000, Low\n2001-3000, High\n",
        "Chapter;Range\nLow;1000-2000\nHigh;2001-3000\n",
        "from,to,name\n1000,2000,Low\n2001,3000,High\n",
        "key,text,group\n1500,Gout,Low\n3000,Flu,High\n",
        "Low\nHigh\n",
    ],
)
def test_forms_of_a_groups_file(write, text):
    assert groups_of(["1500", "3000"], write(text)) == ["Low", "High"]


def test_names_match_whatever_their_case_and_the_rest_is_listed(write):
    names = write("key,value\n V10 ,History\nab,Lower\nAB,Upper\n999,Spare\n")
    dataset = load_dataset(np.ones((4, 2)), keys=["v10", "AB", "ab", "042"], names=names)
    assert dataset.texts.tolist() == ["History", "Upper", "Lower", ""]
    (match,) = dataset.matches
    assert (match.matched, match.missing, match.unused) == (3, ("042",), ("999",))
    assert "1 item: “042”" in dataset.notices[0].text


def test_a_list_of_codes_is_clustered_by_its_names(write):
    names = write("key,value\n001,Cholera\n002,Typhoid\n", "names.csv")
    dataset = load_dataset(write("002\n001\n003\n"), names=names)
    assert dataset.keys.tolist() == ["002", "001", "003"]
    assert dataset.texts.tolist() == ["Typhoid", "Cholera", ""]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("gout\nflu\n\n", ["gout", "flu", ""]),
        ("\ngout\nflu\n", ["", "gout", "flu"]),
        ("name\ngout\nflu\ncold\n", ["gout", "flu", "cold"]),
        ("name\ngout\nflu\n", ["name", "gout", "flu"]),
        ("key,value\n274,gout\n487,flu\n460,cold\n", ["gout", "flu", "cold"]),
        ("key,value\n2,cold\n0,gout\n1,flu\n", ["gout", "flu", "cold"]),
        ("word\tcount\ngout\t9\nflu\t5\ncold\t5\n", ["gout", "flu", "cold"]),
    ],
)
def test_vectors_without_keys_take_names_in_order(write, text, names):
    assert load_dataset(np.eye(3), names=write(text)).texts.tolist() == names


def test_conflicting_entries_are_reported(write):
    dataset = load_dataset({"a1": [1, 2]}, names=write("key,value\na1,One\na1,Two\n"))
    assert dataset.texts.tolist() == ["One"]
    assert "different entries for “a1”" in dataset.notices[0].text


@pytest.mark.parametrize(
    ("keys", "text", "cause"),
    [
        (None, "gout\nflu\n", "2 rows for the 3 items"),
        (["a", "b", "c"], "key,value\nx,1\ny,2\n", r"No key in data.csv \(“x”, “y”\)"),
        (["01", "02", "21"], "key,value\n05-Jan,Nerves\n21-29,Nose\n", r"line 2.*date"),
    ],
)
def test_files_that_do_not_fit_are_refused(write, keys, text, cause):
    with pytest.raises(BlanketError, match=cause):
        load_dataset(np.eye(3), keys=keys, groups=write(text))
