import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import blanket_desktop as blanket
from blanket_desktop.clustering.describe.explore import keywords
from blanket_desktop.clustering.edit.edits import rename
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.exports.report import report_html
from blanket_desktop.figures.palette import distinct_colours
from tests.projects import (
    SITES,
    TOPICS,
    clustered,
    leaf_of,
    top_of,
    topic_dataset,
    topics,
    vector_dataset,
)


def titles_of_two_halves(first, second):
    vectors = np.repeat(np.eye(2), [len(first), len(second)], axis=0)
    result = clustered(vector_dataset(vectors, first + second))
    return [result.titles[leaf] for leaf in result.tree.leaf_of[[0, -1]]]


def varied(text):
    return [f"{text}, {case}" for case in range(5)]


def test_a_title_says_what_sets_a_cluster_apart():
    result = topics()
    for topic, topic_name in enumerate(TOPICS):
        assert result.titles[top_of(result, topic)].lower() == topic_name
        for site, site_name in enumerate(SITES):
            assert site_name in result.titles[leaf_of(result, topic, site)].lower()


def test_a_negated_word_is_no_title():
    calm, severe = titles_of_two_halves(
        varied("diabetes without mention of coma"), varied("stroke with coma")
    )
    assert "coma" not in calm.lower()
    assert "coma" in severe.lower()


def test_a_single_letter_can_tell_clusters_apart():
    assert titles_of_two_halves(["Hepatitis A"] * 4, ["Hepatitis B"] * 4) == [
        "Hepatitis A",
        "Hepatitis B",
    ]


def test_siblings_differ_even_if_their_texts_do_not():
    assert len(set(titles_of_two_halves(["same"] * 4, ["same"] * 4))) == 2


def test_the_papers_names_list_groups_up_to_sixty_percent():
    groups = [0] * 5 + [1] * 3 + [2] * 2 + [3] * 6 + [0] * 4
    result = clustered(
        vector_dataset(np.repeat(np.eye(2), 10, axis=0), groups=groups), naming="groups"
    )
    first, second = result.tree.leaf_of[[0, -1]]
    assert (result.titles[first], result.titles[second]) == ("Chapter f / Chapter i", "Chapter p")
    assert result.groups.colours[second] == distinct_colours(4)[3]


def test_groups_and_keys_never_shape_the_tree():
    dataset = topic_dataset()
    bare = vector_dataset(dataset.vectors)
    assert (clustered(bare).tree.leaf_of == clustered(dataset).tree.leaf_of).all()


def test_measurements_are_named_by_what_is_high_and_low():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "glucose": np.repeat([90, 200], 40) + random.normal(0, 3, 80),
            "age": random.normal(50, 5, 80),
        }
    )
    result = blanket.cluster(table, clusters=2)
    assert {result.titles[node] for node in result.tree.children(ROOT)} == {
        "High glucose",
        "Low glucose",
    }
    assert result.titles[result.tree.labels(1)[-1]] == "High glucose"


def test_a_category_that_tells_siblings_apart_is_named_once():
    visits = np.repeat([2, 2, 2, 20], 20) + np.random.default_rng(0).normal(0, 0.1, 80)
    table = pd.DataFrame({"Visits": visits, "Sex": ["F", "M"] * 40})
    result = blanket.cluster(table, clusters=4)
    assert result.titles[result.tree.labels(1)[-1]] == "Male, high visits"
    assert result.titles[result.tree.labels(1)[0]] == "Female, low visits"


def test_an_equals_sign_does_not_make_a_column_a_category():
    result = blanket.cluster(pd.DataFrame({"pain (0 = none)": [0, 1, 8, 9] * 5}), clusters=2)
    assert result.titles[result.tree.labels(1)[0]] == "Pain (0 = none) = 0"


def test_a_name_made_after_regrouping_uses_the_new_groups():
    dataset = vector_dataset(np.repeat(np.eye(2), 3, axis=0), groups=[0, 0, 0, 1, 1, 1])
    result = clustered(dataset, naming="groups")
    leaf = result.tree.leaf_of[0]
    result = rename(rename(result, leaf, ""), leaf, "Mine")
    result = replace(result, dataset=replace(dataset, groups=np.array([2, 2, 2, 1, 1, 1])))
    assert rename(result, leaf, "").titles[leaf] == "Chapter n"


def test_an_accented_word_keeps_its_apostrophe():
    titles = titles_of_two_halves(varied("Ménière’s disease"), varied("Guillain-Barré syndrome"))
    assert titles == ["Ménière's disease", "Guillain-barré syndrome"]


def test_siblings_of_one_category_are_told_apart_by_their_numbers():
    table = pd.DataFrame({"Region": np.repeat(["East", "West"], 40), "Age": [30, 34] * 40})
    table.loc[[0, 40], "Age"] = 90
    result = blanket.cluster(table.assign(Visits=[1, 2] * 40), clusters=6, max_depth=1)
    assert not any(title.endswith(")") for title in result.titles)


def test_siblings_on_one_column_are_told_apart_by_their_values():
    table = pd.DataFrame({"glucose": np.repeat([70.0, 90, 180, 220], 10)})
    result = blanket.cluster(table, clusters=4, max_depth=1)
    assert result.titles[result.tree.labels(1)[0]] == "Glucose = 70"
    assert result.titles[result.tree.labels(1)[-1]] == "Glucose = 220"


def everything_named(result):
    nodes = range(len(result.tree))
    return " ".join(
        [*result.titles, *(word for n in nodes for word in keywords(result, n))]
    ).lower()


def test_comments_are_named_without_the_nurse():
    path = Path(__file__).parents[1] / "data" / "fillers_and_a_name.csv"
    result = blanket.cluster(path, embedding="word2vec", clusters=12)
    said = everything_named(result) + report_html(result).lower()
    assert not {"jane", "doe"} & set(re.findall(r"\w+", said))
    for answer in ("No comment", "Did not answer"):
        leaf = result.tree.leaf_of[result.dataset.texts.tolist().index(answer)]
        assert result.titles[leaf] == "No answer given" and "no answer given" in said


def test_an_answer_is_the_title_only_if_most_items_give_it():
    most, half = titles_of_two_halves(
        ["No comment", "no comment.", "No comment", "Parking"], ["Cold"] * 2 + ["Cold tea", "Soup"]
    )
    assert most == "No comment" and half.startswith("Cold")


def test_a_cluster_is_not_named_around_a_person():
    assert titles_of_two_halves(["It was Priya as I"] * 4, ["It was as it is"] * 4) == [
        "Group 1",
        "It was as it is",
    ]
    people = ["Sarah Jones", "Quillon Vask", "Priya Patel", "David Smith"]
    for given in ({"keys": people}, {"names": people}):
        result = blanket.cluster(np.eye(4), clusters=4, **given)
        assert not re.search("sarah|quillon|vask|priya|smith", everything_named(result))


@pytest.mark.parametrize(
    ("header", "levels"),
    [
        ("Seen by", ["Okwuosa", "Brown"]),
        ("Team", ["Dr Okwuosa", "Dr Brown"]),
        ("x", ["Priya", "Emma"]),
    ],
)
def test_a_column_of_people_names_no_cluster(header, levels):
    table = pd.DataFrame({"age": [30, 31, 70, 71] * 10, header: np.repeat(levels, 20)})
    result = blanket.cluster(table, clusters=4, measurements=["age", header])
    grouped = blanket.cluster(table, clusters=4, group_column=header, naming="groups")
    for each in (result, grouped):
        said = everything_named(each) + report_html(each).lower()
        assert "older" in said and not any(level.lower() in said for level in levels)


def test_a_comma_in_a_column_does_not_confuse_the_telling_apart():
    table = pd.DataFrame({"weight, kg": np.repeat([50.0, 60, 110, 130], 10)})
    result = blanket.cluster(table, clusters=4, max_depth=1)
    assert result.titles[result.tree.labels(1)[0]] == "Weight = 50 kg"
