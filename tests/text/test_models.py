"""The sentence models: their graphs, the user's own, the choice among them and the budget."""

import itertools
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from scipy.special import erf, softmax
from sklearn.metrics import adjusted_rand_score

import blanket_desktop as blanket
from blanket_desktop import assets, cli
from blanket_desktop.clustering.describe.search import Search
from blanket_desktop.models.own import own_files, own_model
from blanket_desktop.models.registry import MINILM, MODELS, MULTILINGUAL, THOROUGH
from blanket_desktop.text import learnt
from blanket_desktop.text.sentences import SentenceModel

BONES = "fracture femur tibia broken bone splint cast wrist"
LUNGS = "cough lung asthma wheezing bronchitis breath sputum chest"
BONES_RU = "перелом бедра голени кости шина гипс"
LUNGS_RU = "кашель лёгких астма одышка бронхит дыхание"


def corpus(*vocabularies):
    made = [list(map(" ".join, itertools.combinations(each.split(), 3))) for each in vocabularies]
    return list(itertools.chain(*made)), np.repeat(range(len(made)), list(map(len, made)))


def saved_and_opened(result, tmp_path):
    blanket.save_project(result, tmp_path / "project.blanket")
    return blanket.open_project(tmp_path / "project.blanket")


@pytest.fixture
def install(made_up_model, data_folder):
    """Puts a made-up model where the fetched one would be."""

    def install(model):
        subjects = f"{BONES} {BONES_RU}", f"{LUNGS} {LUNGS_RU}"
        source = made_up_model(*subjects, width=model.dimensions, name=model.name)
        files = dict.fromkeys(model.files, b"") | own_files(source, own_model(source))
        for name, content in files.items():
            assets.write_whole(data_folder / model.folder_name / name, content)

    return install


def plain_bert(weights, ids):
    def affine(rows, name):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalised(rows, name):
        rows = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
        return rows * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    layer = "encoder.layer.0"
    rows = weights["embeddings.word_embeddings.weight"][ids]
    rows += weights["embeddings.position_embeddings.weight"][: len(ids)]
    rows = normalised(rows + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
    parts = (affine(rows, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
    heads = zip(*(np.hsplit(part, 4) for part in parts), strict=True)
    heard = np.hstack([softmax(q @ k.T / q.shape[1] ** 0.5, axis=1) @ v for q, k, v in heads])
    heard = affine(heard, f"{layer}.attention.output.dense")
    rows = normalised(rows + heard, f"{layer}.attention.output")
    wide = affine(rows, f"{layer}.intermediate.dense")
    change = affine(wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output.dense")
    return normalised(rows + change, f"{layer}.output")


@pytest.mark.parametrize("pools_first", [False, True])
def test_the_graph_computes_what_bert_does(made_up_model, pools_first):
    folder = made_up_model(BONES, LUNGS)
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(
        json.dumps({"pooling_mode_cls_token": pools_first})
    )
    found = SentenceModel(assets.adopt_own_model(folder)).embed(["femur cough fracture"])[0]
    rows = plain_bert(load_file(folder / "model.safetensors"), [1, 4, 11, 3, 2])
    expected = rows[0] if pools_first else rows.mean(axis=0)
    assert found @ expected / np.linalg.norm(expected) > 0.999


@pytest.mark.skipif(assets.TEXT_MODEL.folder() is None, reason="needs the text model")
def test_a_text_has_the_same_vector_alone_as_among_others():
    texts, model = corpus(BONES, LUNGS)[0], SentenceModel(MINILM)
    alone = np.vstack([model.embed([text]) for text in texts[::9]])
    np.testing.assert_allclose(alone, model.embed(texts)[::9], atol=1e-6)


def test_a_project_keeps_its_own_model_when_the_folder_goes(made_up_model, tmp_path, data_folder):
    folder, (texts, truth) = made_up_model(BONES, LUNGS), corpus(BONES, LUNGS)
    (folder / "modeling.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    result = blanket.cluster(texts, embedding=folder, clusters=2)
    assert adjusted_rand_score(result.tree.labels(1), truth) == 1
    moved = folder.rename(tmp_path / "moved")
    opened = saved_and_opened(result, tmp_path)
    assert "my-model" in opened.embedding.embedder.description
    assert truth[blanket.assign(opened, ["cough lung"]).nearest[0]] == 1

    shutil.rmtree(data_folder)
    with pytest.raises(blanket.BlanketError, match="choose the folder “my-model”"):
        blanket.assign(opened, ["cough lung"])
    assert cli.main(["setup", "--embedding", str(moved)]) == 0
    assert truth[blanket.assign(opened, ["cough lung"]).nearest[0]] == 1
    assert not (tmp_path / "ran").exists()


def test_an_onnx_file_in_the_folder_is_used_as_it_is(made_up_model):
    folder = made_up_model(BONES, width=11)
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [None, None])
        for name in ("input_ids", "attention_mask")
    ]
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])],
        "counts",
        inputs,
        [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(np.eye(11, dtype=np.float32), "table")],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    found = SentenceModel(assets.adopt_own_model(folder)).embed(["femur tibia"])
    assert found[0].tolist() == [0, 0.5, 0.5, 0, 0.5, 0.5, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tokenizer.json", None, "has no tokenizer.json"),
        ("model.safetensors", None, "has no ONNX file"),
        ("model.safetensors", "cut off", "cannot be used"),
        ("model.onnx", "cut off", "cannot be run"),
        ("config.json", '{"model_type": "t5"}', "not a BERT"),
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "Dense layer"),
    ],
)
def test_a_folder_that_will_not_do_says_why(made_up_model, name, content, cause):
    path = made_up_model(BONES) / name
    path.unlink() if content is None else path.write_text(content)
    with pytest.raises(blanket.BlanketError, match=cause):
        blanket.cluster(["femur", "tibia"], embedding=path.parent)


def test_a_misspelt_model_is_not_taken_for_a_folder():
    with pytest.raises(blanket.BlanketError, match="one of auto, minilm"):
        blanket.cluster(["femur", "tibia"], embedding="multilingal")


def test_a_mixed_file_clusters_by_subject(install):
    install(MULTILINGUAL)
    texts, truth = corpus(BONES, LUNGS, BONES_RU, LUNGS_RU)
    result = blanket.cluster(texts, clusters=2)
    assert adjusted_rand_score(result.tree.labels(1), truth % 2) == 1
    assert result.embedding.languages[:2] == ("en", "ru")
    assert "pieces" not in result.embedding.embedder.description
    assert "multilingual" in result.notices[0]


def test_a_file_in_one_language_is_joined_with_word_pieces(install, tmp_path):
    install(MULTILINGUAL)
    texts = corpus(BONES_RU, LUNGS_RU)[0]
    embedding = saved_and_opened(blanket.cluster(texts), tmp_path).embedding
    assert "pieces" in embedding.embedder.description
    np.testing.assert_allclose(embedding.embed_texts(texts[:1]), embedding.vectors[:1], atol=1e-5)


@pytest.mark.parametrize(
    ("asked", "vocabularies", "used"),
    [
        ("auto", (BONES_RU, LUNGS_RU), "word pieces"),
        ("auto", (BONES, LUNGS, BONES_RU), "MiniLM"),
        ("thorough", (BONES, LUNGS), "MiniLM"),
    ],
)
def test_a_missing_model_has_a_stand_in_until_it_is_there(install, asked, vocabularies, used):
    install(MINILM)
    result = blanket.cluster(corpus(*vocabularies)[0], embedding=asked)
    assert used in result.embedding.embedder.description
    assert "blanket setup --embedding" in result.notices[0]
    wanted = MODELS.get(asked, MULTILINGUAL)
    install(wanted)
    assert wanted.description in blanket.cluster(result).embedding.embedder.description


def test_phrases_are_placed_without_the_slow_model(install, tmp_path, data_folder):
    install(MINILM)
    install(THOROUGH)
    texts, truth = corpus(BONES, LUNGS)
    embedding = saved_and_opened(blanket.cluster(texts, embedding="thorough"), tmp_path).embedding
    shutil.rmtree(data_folder / THOROUGH.folder_name)
    nearest = (embedding.embed_texts(["femur", "asthma"]) @ embedding.vectors.T).argmax(axis=1)
    assert truth[nearest].tolist() == [0, 1]


@pytest.mark.parametrize("model", [MINILM, THOROUGH], ids=["alone", "guided"])
def test_past_the_budget_a_sample_is_read_and_the_rest_learnt(
    install, monkeypatch, tmp_path, model
):
    for each in {MINILM, model}:
        install(each)
    monkeypatch.setitem(MODELS, model.name, replace(model, budget=10))
    monkeypatch.setattr(learnt, "_FEWEST_READ", 50)
    texts, truth = corpus(BONES, LUNGS)
    result = saved_and_opened(blanket.cluster(texts, embedding=model.name, clusters=2), tmp_path)
    embedding = result.embedding
    assert "read a random 50 of the 112" in result.notices[0]
    assert adjusted_rand_score(result.tree.labels(1), truth) == 1
    read = SentenceModel(model).embed(texts) @ embedding.embedder.axes
    assert np.vecdot(read, embedding.vectors).min() > 0.95
    np.testing.assert_allclose(embedding.embed_texts(texts[7:8]), embedding.vectors[7:8], atol=1e-5)
    assert set(truth[Search(result.dataset, embedding).by_meaning("cough lung").items]) == {1}
    assert truth[blanket.assign(result, ["wrist bone cast femur"]).nearest[0]] == 0
