"""Texts through to clusters, with each way of embedding them."""

import itertools
import os
import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import blanket_desktop as blanket
from blanket_desktop.models.registry import MINILM
from blanket_desktop.text.embedder import restore_embedder
from blanket_desktop.text.sentences import SentenceModel


def topics(*vocabularies, joint=" "):
    """Every three words of each vocabulary, and the vocabulary that each text came from."""
    made = [
        [joint.join(three) for three in itertools.combinations(words.split(), 3)]
        for words in vocabularies
    ]
    return [text for texts in made for text in texts], np.repeat(
        range(len(made)), list(map(len, made))
    )


ENGLISH = topics(
    "fracture femur tibia broken bone splint", "cough lung asthma wheezing bronchitis breath"
)
RUSSIAN = topics(
    "перелом бедра голени кости шина гипс", "кашель лёгких астма одышка бронхит дыхание"
)
CHINESE = topics("骨折 股骨 胫骨 石膏 夹板 脱位", "咳嗽 肺炎 哮喘 气短 支气管 呼吸", joint="")


@pytest.mark.parametrize("embedding", ["minilm", "word2vec"])
@pytest.mark.parametrize(
    "corpus", [ENGLISH, RUSSIAN, CHINESE], ids=["English", "Russian", "Chinese"]
)
def test_texts_are_clustered_by_their_content(corpus, embedding):
    texts, truth = corpus
    result = blanket.cluster(texts, clusters=2, embedding=embedding)
    assert adjusted_rand_score(result.tree.labels(1), truth) == 1
    is_announced = any("MiniLM cannot read" in notice for notice in result.notices)
    assert is_announced == (embedding == "minilm" and corpus is not ENGLISH)
    members = result.tree.members(1)
    assert any(result.names[1].parts[0].lower() in texts[item] for item in members)


def test_a_few_unreadable_texts_among_english_ones_keep_their_content():
    result = blanket.cluster(ENGLISH[0] + RUSSIAN[0][2:], clusters=4, embedding="minilm")
    truth = [*ENGLISH[1], *(RUSSIAN[1][2:] + 2)]
    assert adjusted_rand_score(result.tree.labels(1), truth) == 1
    assert any(notice.startswith("38 of the texts") for notice in result.notices)
    restored = restore_embedder(*result.embedding.embedder.state())
    probes = ["broken bone", "кашель"]
    assert (restored.embed(probes) == result.embedding.embedder.embed(probes)).all()


@pytest.mark.parametrize("embedding", ["minilm", "word2vec"])
def test_order_case_and_spacing_have_no_effect(embedding):
    texts = ENGLISH[0]
    tree = blanket.cluster(texts, embedding=embedding, max_items=4).tree
    retyped = [f" {text.upper().replace(' ', '  ')}" for text in reversed(texts)]
    other = blanket.cluster(retyped, embedding=embedding, max_items=4).tree
    assert (other.leaf_of[::-1] == tree.leaf_of).all()


@pytest.mark.parametrize("embedding", ["minilm", "word2vec"])
def test_one_character_counts_and_an_empty_text_is_set_aside(embedding):
    table = {
        "1": "Hepatitis A",
        "2": "Hepatitis B",
        "3": "Type 1",
        "4": "Type 2",
        "5": " ",
        "6": "??",
    }
    result = blanket.cluster(table, embedding=embedding)
    assert len(np.unique(result.embedding.vectors[:4], axis=0)) == 4
    assert result.embedding.set_aside == {4: "no text"}
    assert result.titles[result.tree.leaf_of[5]] == "No answer given"


@pytest.mark.parametrize("embedding", ["minilm", "word2vec"])
def test_one_text_many_times_is_one_leaf(embedding):
    assert blanket.cluster(["cholera"] * 30, embedding=embedding).tree.sizes.tolist() == [30]


def test_minilm_knows_synonyms_and_reads_long_texts_to_the_end():
    opening = "the patient was seen today and " * 60
    texts = ["heart attack", "myocardial infarction", "ingrown toenail"]
    vectors = SentenceModel(MINILM).embed(
        [*texts, opening + "heart attack " * 90, opening + "ingrown toenail " * 90]
    )
    likeness = vectors @ vectors.T
    assert likeness[0, 1] > likeness[0, 2] + 0.3
    assert likeness[3, 0] > likeness[4, 0] + 0.1


def test_pretrained_word_vectors_embed_the_texts(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("4 2\nCat 1 0.1\ndog 1 -0.1\nbus 0.1 1\ntram -0.1 1\n")
    result = blanket.cluster(
        ["a cat", "Dog", "the bus", "tram", "xyzzy"], word_vectors=path, clusters=2
    )
    assert adjusted_rand_score(result.tree.labels(1), [0, 0, 1, 1, -1]) == 1
    assert list(result.embedding.set_aside) == [4]


def test_without_the_model_word2vec_stands_in_and_says_so(tmp_path, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("BLANKET_DATA_DIR", str(tmp_path))
        patched.setenv("BLANKET_OFFLINE", "1")
        result = blanket.cluster(ENGLISH[0], clusters=2)
    assert "Word2Vec" in result.embedding.embedder.description
    assert any("blanket setup" in notice for notice in result.notices)
    assert "MiniLM" in blanket.cluster(result).embedding.embedder.description


def test_changing_a_clustering_setting_does_not_embed_again(monkeypatch):
    first = blanket.cluster(ENGLISH[0], clusters=2)
    monkeypatch.delattr("blanket_desktop.clustering.embedding._chosen_embedder")
    second = blanket.cluster(first, algorithm="birch", metric="euclidean", seed=3)
    assert second.embedding.vectors is first.embedding.vectors
    assert second.settings.clusters == 2


def test_telemetry_is_off_before_onnxruntime_loads():
    script = (
        "import os, sys\n"
        "sys.addaudithook(lambda event, details: event == 'import' and details[0] == 'onnxruntime'"
        " and print(os.environ.get('ORT_DISABLE_TELEMETRY')))\n"
        "import blanket_desktop; blanket_desktop.cluster(['fever', 'cough'])"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["1"]
