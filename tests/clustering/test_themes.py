import re
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import blanket_desktop as blanket
from blanket_desktop.clustering.describe import reading
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.exports.methods import methods_paragraph
from blanket_desktop.exports.report import report_html
from blanket_desktop.spelling.non_answers import declining
from blanket_desktop.spelling.nothing import saying_nothing
from blanket_desktop.text.phrases import Phrases
from tests.projects import clustered, vector_dataset

NEGATION = Path(__file__).parents[1] / "data" / "negation.csv"
COMMENTS = [
    f"{subject} {verdict}"
    for subject, verdict in product(
        ("The car park", "The evening meal", "The waiting room"),
        ("was cold", "was awful", "was too small", "was dirty", "was dear", "was crowded"),
    )
]
NON_ANSWERS = ["N/A", "No comment.", "-", "Did not answer because I was asleep", "Not sure"]


def titles_of(*sets):
    vectors = np.repeat(np.eye(len(sets)), list(map(len, sets)), axis=0)
    texts = [text for own in sets for text in own]
    result = clustered(vector_dataset(vectors, texts), clusters=len(sets))
    return [result.titles[result.tree.labels(1)[texts.index(own[0])]] for own in sets]


@cache
def with_non_answers():
    return blanket.cluster([*COMMENTS, *NON_ANSWERS * 6, *["Nothing"] * 6], clusters=4)


@pytest.mark.parametrize(
    ("frames", "topics"),
    [
        (("The {} was bad", "I hated the {}", "Very poor {}"), ("waiting room", "car park")),
        (("O {} foi mau", "Que não gostei do {}", "{} que é"), ("tempo de espera", "atendimento")),
        (("Die {} war mies", "Ich fand die {} zu", "{} ist es"), ("wartezeit", "verpflegung")),
        (("{} у меня", "{}, и уже давно", "{} была всегда"), ("боль в горле", "головная боль")),
        (("كان {} هنا", "{} في هذا", "عن {} جدا"), ("وقت الانتظار", "موقف السيارات")),
        (("{}太差了", "我觉得{}很糟", "这个{}是问题"), ("等待时间", "服务态度")),
        (("[name] {} <URL>", "{} https://a.example/b", "[name]: {}"), ("parking", "food")),
    ],
)
def test_a_title_is_the_whole_phrase_without_function_words_or_markup(frames, topics):
    titles = titles_of(*([frame.format(topic) for frame in frames] for topic in topics))
    assert [title.lower() for title in titles] == list(topics)


def test_boilerplate_is_found_from_the_data():
    organs = ["liver", "kidney", "spleen", "lung", "heart", "brain"]
    # "Nos" is in half of every cluster, and in all of the first.
    sets = [
        [f"{organ} q{organ}{case}" + ", nos" * (case % 2 or organ == "liver") for case in range(12)]
        for organ in organs
    ]
    assert titles_of(*sets)[0] == "Liver"
    assert titles_of(["nos 1", "nos 2", "nos 3"], ["eye 1", "eye 2"])[0] == "Nos"


def test_a_cluster_with_no_common_theme_is_called_mixed():
    things = ["tea", "bus", "pen", "dog", "sky", "map", "jam", "oak"]
    odd = [f"{word} {case}" for word in things for case in "12"]
    mixed, plain = titles_of(odd, ["parking 1", "parking 2", "parking 3"])
    assert mixed.startswith("Mixed: ") and plain == "Parking"


@pytest.mark.parametrize(
    ("text", "denied", "asserted"),
    [
        ("Denies fever, cough or chills", ["fever", "cough", "chills"], []),
        ("No fever, feels dizzy", ["fever"], ["dizzy"]),
        ("The staff were not helpful but the food was hot", ["helpful"], ["staff", "food"]),
        ("They could not have been more helpful", [], ["helpful"]),
        ("Rash absent. Itch is mild", ["rash"], ["itch"]),
        ("Rash not present. Itch is mild", ["rash"], ["itch"]),
        ("Without transport I could not come", [], ["transport"]),
        ("У него жалоб нет, но есть кашель", ["жалоб"], ["кашель"]),
        ("Eu fiquei no hospital e não tive dor", ["dor"], ["hospital"]),
    ],
)
def test_the_reach_of_a_negation(text, denied, asserted):
    phrases = Phrases([text])
    said = {phrases.wording(number).text for number in phrases.asserted.data}
    assert said.isdisjoint(denied) and said.issuperset(asserted)


@pytest.mark.parametrize("most", [19, 100])
def test_denials_are_parted_from_reports_and_never_asserted(most):
    result = blanket.cluster(NEGATION, clusters=6, max_items=most)
    tree = result.tree
    denies = np.array([bool(re.search("denies|has no", text)) for text in result.dataset.texts])
    assert "Suicidal thoughts, reported or denied" in result.titles
    for top in tree.children(ROOT):
        if len(set(denies[tree.members(top)])) == 1:
            continue
        assert result.titles[top].endswith(", reported or denied")
        for child in tree.children(top):
            (is_denial,) = set(denies[tree.members(child)])
            assert result.titles[child].startswith(("No ", "Denies ")) == is_denial
        assert len(tree.children(top)) == 2


def test_non_answers_are_counted_together_and_take_no_place(tmp_path):
    result = with_non_answers()
    *themes, last = result.tree.children(ROOT)
    assert len(themes) == 4 and "Nothing" in [result.titles[node] for node in themes]
    assert set(result.dataset.texts[result.tree.members(last)]) == set(NON_ANSWERS)
    assert result.titles[last] == "No answer given" and not result.embedding.set_aside
    assert "No answer given" in report_html(result)
    assert "30 items gave no answer" in methods_paragraph(result)
    blanket.save_project(blanket.rename(result, last, "Blank"), tmp_path / "a.blanket")
    new = ["Kein Kommentar", "???", "The car park was full"]
    placed = blanket.assign(blanket.open_project(tmp_path / "a.blanket"), new).leaf_of
    assert (placed == last).tolist() == [True, True, False]


def test_non_answers_do_not_sway_auto():
    alone, among = blanket.cluster(COMMENTS), blanket.cluster(COMMENTS + NON_ANSWERS * 40)
    assert (among.tree.leaf_of[: len(COMMENTS)] == alone.tree.leaf_of).all()


def test_splitting_everything_again_leaves_the_non_answers_alone():
    result = blanket.split_again(with_non_answers(), ROOT, 2)
    assert result.tree.sizes[result.titles.index("No answer given")] == 30


def test_what_counts_as_a_non_answer():
    declines = ["n.a.", "Don’t know", "Затрудняюсь ответить", "لا تعليق", "不适用。", "k. A.", "…"]
    answers = [
        "Nothing",
        "None",
        "No",
        "Did not answer the phone",
        "No comment, all fine",
        "",
        "👍",
    ]
    assert declining(np.array(declines)).all() and not declining(np.array(answers)).any()


def test_many_texts_are_named_from_a_sample(monkeypatch):
    monkeypatch.setattr(reading, "READ_IN_FULL", 50)
    monkeypatch.setattr(reading, "_MOST_PER_CLUSTER", 30)
    read = []
    monkeypatch.setattr(reading, "Phrases", lambda texts: read.extend(texts) or Phrases(texts))
    sets = [[f"{topic}, q{case}" for case in range(400)] for topic in ("parking", "cold food")]
    assert titles_of(*sets) == ["Parking", "Cold food"] and len(read) < 100


def test_what_counts_as_saying_nothing():
    nothing = [
        "None.",
        "Nothing, all fine",
        "Can't think of anything",
        "Could not be better",
        "Nada",
    ]
    something = [
        "No parking",
        "No good",
        "Nothing was good",
        "Nothing was done about my pain",
        "Nothing, except the food",
        "No, the food was cold",
        "I am not getting better",
        "Everything",
    ]
    assert saying_nothing(np.array(nothing)).all() and not saying_nothing(np.array(something)).any()


def test_nothing_is_a_theme_that_holds_no_other_short_answer():
    nothing = ["Nothing", "None", "Nothing at all", "I cannot think of anything"] * 5
    others = [*COMMENTS, *(f"{each} again" for each in COMMENTS), "Everything", "Noise", "Yes"]
    result = blanket.cluster(nothing + others, clusters=4)
    node = result.tree.labels(1)[0]
    assert result.tree.members(node).tolist() == list(range(len(nothing)))
    assert result.titles[node] == "Nothing" and result.tree.is_leaf[node]


@pytest.mark.parametrize(
    ("texts", "title"),
    [
        (["More staff", "We need more staff", "More staff please", "More staff!"], "More staff"),
        (["The loss of sight", "A loss of sight", "Her loss of sight", "Sight"], "Loss of sight"),
        (["I fell", "He fell", "She fell", "A fall", "The fall"], "Fall"),
        (["My HbA1c", "The HbA1c", "Her HbA1c"], "HbA1c"),
    ],
)
def test_a_title_is_a_whole_thing(texts, title):
    assert titles_of(texts, ["parking 1", "parking 2"])[0] == title


def test_a_verb_is_not_listed_among_things():
    texts = ["The nurse", "A nurse", "My nurse", "She spoke", "He spoke", "They spoke"]
    assert " and " not in titles_of(texts, ["parking 1", "parking 2"])[0]
