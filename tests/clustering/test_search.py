from dataclasses import replace

import numpy as np
import pytest

from blanket_desktop.assets import TEXT_MODEL
from blanket_desktop.clustering.describe.search import Search, clusters_named
from blanket_desktop.clustering.items.load import load_dataset
from tests.projects import clustered, top_of, topic_dataset, topics, vector_dataset


def test_every_word_must_occur_whatever_its_case_or_accents():
    texts = ["Ménière's disease", "MENIERE (left ear)", "Straße .*", "ear disease"]
    result = clustered(vector_dataset(np.eye(4), texts))
    search = Search(result.dataset, result.embedding)
    expected = {
        "menière": [0, 1],
        "disease  EAR": [3],
        "strasse": [2],
        ".*": [2],
        "k0001": [1],
        " ": [],
    }
    assert {query: search.containing(query).tolist() for query in expected} == expected
    assert not search.has_meaning and len(search.by_meaning("ear").items) == 0


def test_meaning_ranks_the_items_and_finds_none_for_an_unknown_word():
    result = clustered(replace(topic_dataset(), kind="texts", vectors=None), embedding="word2vec")
    search = Search(result.dataset, result.embedding)
    assert search.by_meaning(result.dataset.texts[40].upper()).items[0] == 40
    assert len(search.by_meaning("zebra").items) == 0


@pytest.mark.skipif(TEXT_MODEL.folder() is None, reason="needs the text model")
def test_meaning_says_how_near_each_hit_is_and_stops_at_unrelated_texts():
    bones = ["fractured femur", "fracture of the tibia", "my leg is broken"]
    others = ["asthma", "the food was cold", "rude receptionist", "ear wax", "no parking", ""]
    result = clustered(load_dataset(others + bones))
    search = Search(result.dataset, result.embedding)
    items, similarity = search.by_meaning("Broken leg")
    assert sorted(result.dataset.texts[items]) == sorted(bones)
    query = result.embedding.embed_texts(["broken leg"])[0]
    np.testing.assert_allclose(similarity, result.embedding.vectors[items] @ query, atol=1e-5)
    assert (np.diff(similarity) <= 0).all()
    assert not len(search.by_meaning("quantum physics").items)


def test_clusters_are_found_by_name():
    assert clusters_named(topics(), "POISON")[0] == top_of(topics(), 3)


def test_a_typed_apostrophe_finds_a_curly_one():
    result = clustered(vector_dataset(np.eye(3), ["Crohn’s disease", "Crohn's ileitis", "gout"]))
    search = Search(result.dataset, result.embedding)
    assert search.containing("crohn's").tolist() == search.containing("crohn’s").tolist() == [0, 1]
