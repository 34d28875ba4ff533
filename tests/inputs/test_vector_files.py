import collections
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors, Word2Vec

from blanket_desktop.errors import BlanketError
from blanket_desktop.inputs import word2vec
from blanket_desktop.inputs.load import load_dataset
from blanket_desktop.inputs.word_vectors import read_word_vectors

KEYS = ["001.0", "250.00", "V58.67", "ménière", ",", '"']
MATRIX = np.random.default_rng(0).normal(size=(len(KEYS), 8)).astype(np.float32)
BY_KEY = dict(zip(KEYS, MATRIX, strict=True))


def assert_read(path, keys=KEYS, matrix=MATRIX):
    dataset = load_dataset(path)
    assert dataset.kind == "vectors"
    assert (dataset.keys.tolist() if dataset.has_keys else None) == keys
    np.testing.assert_allclose(dataset.vectors, matrix, rtol=0, atol=1e-7)


def keyed(keys=KEYS, matrix=MATRIX):
    vectors = KeyedVectors(matrix.shape[1])
    vectors.add_vectors(keys, matrix)
    return vectors


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
@pytest.mark.parametrize(
    "keys", [KEYS, [f"{n}.0" for n in range(6)], [*KEYS[:5], "type 2 diabetes"]]
)
def test_files_that_gensim_writes(tmp_path, options, keys):
    keyed(keys).save_word2vec_format(str(tmp_path / "vectors.vec"), **options)
    assert_read(tmp_path / "vectors.vec", keys)


@pytest.mark.parametrize("last", ["plain", "two words"])
def test_large_text_files_in_blocks(tmp_path, monkeypatch, last):
    monkeypatch.setattr(word2vec, "_QUICK_BYTES", 0)
    monkeypatch.setattr(word2vec, "_BLOCK_BYTES", 100)
    keyed([*KEYS[:5], last]).save_word2vec_format(str(tmp_path / "vectors.vec"))
    assert_read(tmp_path / "vectors.vec", [*KEYS[:5], last])


def test_binary_vectors_that_look_like_text_are_not_taken_for_keys(tmp_path):
    matrix = np.random.default_rng(1).normal(size=(20_000, 4)).astype(np.float32)
    keys = [f"w{n}" for n in range(len(matrix))]
    keyed(keys, matrix).save_word2vec_format(str(tmp_path / "many.bin"), binary=True)
    assert_read(tmp_path / "many.bin", keys, matrix)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("gap", [" ", "\t", "  "])
def test_encodings_and_gaps(write, encoding, gap):
    text = f"2 2\r\ncafé{gap}1 2 \r\nsjögren{gap}3 4 \r\n"
    assert_read(write(text, "v.txt", encoding), ["café", "sjögren"], [[1, 2], [3, 4]])


@pytest.mark.parametrize("model_type", [Word2Vec, FastText])
@pytest.mark.parametrize("separately", [{}, {"sep_limit": 1}])
def test_gensim_4_models(tmp_path, model_type, separately):
    options = {"bucket": 10} if model_type is FastText else {}
    model = model_type([KEYS], min_count=1, vector_size=4, workers=1, **options)
    for name, saved in (("a.model", model), ("a.kv", model.wv)):
        saved.save(str(tmp_path / name), **separately)
        assert_read(tmp_path / name, model.wv.index_to_key, model.wv.vectors)


def test_a_model_without_its_array_names_the_missing_file(tmp_path):
    keyed().save(str(tmp_path / "a.kv"), sep_limit=1)
    (tmp_path / "a.kv.vectors.npy").unlink()
    with pytest.raises(BlanketError, match=r"a\.kv\.vectors\.npy"):
        load_dataset(tmp_path / "a.kv")


@pytest.mark.parametrize("protocol", range(6))
@pytest.mark.parametrize(
    "content",
    [
        BY_KEY,
        collections.OrderedDict(BY_KEY),
        collections.defaultdict(list, BY_KEY),
        {np.str_(key): list(row) for key, row in BY_KEY.items()},
        {key: row[None].astype(">f8") for key, row in BY_KEY.items()},
        {"words": KEYS, "vectors": np.asfortranarray(MATRIX)},
    ],
)
def test_pickles(write, content, protocol):
    assert_read(write(pickle.dumps(content, protocol), "vectors.pkl"))


@pytest.mark.parametrize(
    "array",
    [
        MATRIX,
        MATRIX.astype(">f8"),
        np.asfortranarray(MATRIX),
        MATRIX[:, None],
        MATRIX.astype(object),
    ],
)
def test_npy(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    assert_read(tmp_path / "a.npy", None)


@pytest.mark.parametrize(
    "arrays",
    [
        {"vectors": MATRIX, "keys": KEYS},
        {"labels": np.array(KEYS, dtype=object), "X": MATRIX},
        {"arr_0": BY_KEY},
        BY_KEY,
    ],
)
def test_npz(tmp_path, arrays):
    np.savez_compressed(tmp_path / "a.npz", **arrays)
    assert_read(tmp_path / "a.npz")


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_plain_matrices_in_text(tmp_path, delimiter):
    np.savetxt(tmp_path / "a.txt", MATRIX, delimiter=delimiter)
    assert_read(tmp_path / "a.txt", None)


def test_a_large_array_needs_no_second_copy(tmp_path):
    np.save(tmp_path / "a.npy", np.ones((20_000, 400)))
    tracemalloc.start()
    vectors = load_dataset(tmp_path / "a.npy").vectors
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.4 * vectors.nbytes


def test_the_files_of_the_blanket_clusterer(tmp_path, write):
    Word2Vec([["1000", "1001", "2500"]], min_count=1, workers=1).save(str(tmp_path / "model"))
    names = write("key,value\n1000,First,\n1001,Second,\n2500,Third", "names.csv")
    groups = write("key,value\n1000-2000, Low\n2001-3000, High", "groups.csv")
    dataset = load_dataset(tmp_path / "model", names=names, groups=groups)
    found = {dataset.texts[n]: dataset.group_names[dataset.groups[n]] for n in range(3)}
    assert found == {"First": "Low", "Second": "Low", "Third": "High"}


def test_pretrained_vectors_need_words(awkward):
    words, matrix = read_word_vectors(awkward / "glove.txt")
    assert (words, matrix.tolist()) == (["a", "b"], [[1, 2], [3, 4]])
    with pytest.raises(BlanketError, match="no words"):
        read_word_vectors(awkward / "zero_vector.csv")


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("name", ["a.pkl", "a.npy", "a.npz", "a.kv"])
def test_a_file_that_would_run_code_is_refused(tmp_path, name):
    path, payload = tmp_path / name, Touches(tmp_path / "ran")
    model = keyed()
    model.extra = payload
    {
        "a.pkl": lambda: path.write_bytes(pickle.dumps({"a": payload})),
        "a.npy": lambda: np.save(path, {"a": payload}),
        "a.npz": lambda: np.savez(path, a=MATRIX, b=np.array([payload])),
        "a.kv": lambda: model.save(str(path)),
    }[name]()
    with pytest.raises(BlanketError, match="would run code"):
        load_dataset(path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("2 2\na 1 2\n\nb nan 4\n", "line 4: the vector contains NaN"),
        ("a 1 2\nb 3 1e99\n", "line 2: the vector contains an infinite"),
        ("2 2\na 1 2\nb 3 x\n", "line 3: expected 2 numbers, found “x”"),
        ("2 2\na 1 2\nb 0.125 3 4\n", "line 3 has more than"),
        ("3 2\na 1 2\nb 3 4\n", "announces 3 vectors.*cut off"),
        ("2 2\na 1 2 3\nb 3 4 5\n", "announces 2 dimensions"),
        (pickle.dumps({"a": [1, 2], "b": [3]}), "“b” has 1 number"),
        (pickle.dumps({"a": [1, 2], "b": [3, np.inf]}), r"row 2 \(key “b”\)"),
        (pickle.dumps({"a": "text", "b": "more"}), "“a” is not a vector"),
        (pickle.dumps("text"), "neither an array nor"),
    ],
)
def test_bad_vectors_are_located(write, content, cause):
    with pytest.raises(BlanketError, match=cause):
        load_dataset(write(content, "vectors"))
