import collections
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from gensim.models import Doc2Vec, FastText, KeyedVectors, Word2Vec

from blanket_desktop.errors import BlanketError
from blanket_desktop.readers.vectors import word2vec

KEYS = ["001.0", "250.00", "V58.67", "ménière", ",", '"']
MATRIX = np.random.default_rng(0).normal(size=(len(KEYS), 8)).astype(np.float32)
BY_KEY = dict(zip(KEYS, MATRIX, strict=True))


@pytest.fixture
def assert_read(read):
    def assert_read(path, keys=KEYS, matrix=MATRIX):
        vectors = read(path)
        assert (None if vectors.keys is None else vectors.keys.tolist()) == keys
        np.testing.assert_allclose(vectors.matrix, matrix, rtol=0, atol=1e-7)

    return assert_read


def keyed(keys=KEYS, matrix=MATRIX):
    vectors = KeyedVectors(matrix.shape[1])
    vectors.add_vectors(keys, matrix)
    return vectors


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
@pytest.mark.parametrize(
    "keys", [KEYS, [f"{n}.0" for n in range(6)], [*KEYS[:5], "type 2 diabetes"]]
)
def test_files_that_gensim_writes(assert_read, tmp_path, options, keys):
    keyed(keys).save_word2vec_format(str(tmp_path / "vectors.vec"), **options)
    assert_read(tmp_path / "vectors.vec", keys)


@pytest.mark.parametrize("last", ["plain", "two words"])
def test_large_text_files_in_blocks(assert_read, tmp_path, monkeypatch, last):
    monkeypatch.setattr(word2vec, "_BLOCK_BYTES", 100)
    keyed([*KEYS[:5], last]).save_word2vec_format(str(tmp_path / "vectors.vec"))
    assert_read(tmp_path / "vectors.vec", [*KEYS[:5], last])


def test_binary_vectors_that_look_like_text_are_not_taken_for_keys(assert_read, tmp_path):
    matrix = np.random.default_rng(1).normal(size=(20_000, 4)).astype(np.float32)
    keys = [f"w{n}" for n in range(len(matrix))]
    keyed(keys, matrix).save_word2vec_format(str(tmp_path / "many.bin"), binary=True)
    assert_read(tmp_path / "many.bin", keys, matrix)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("gap", [" ", "\t", "  "])
def test_encodings_and_gaps(assert_read, write, encoding, gap):
    text = f"2 2\r\ncafé{gap}1 2 \r\nsjögren{gap}3 4 \r\n"
    assert_read(write(text, "v.txt", encoding), ["café", "sjögren"], [[1, 2], [3, 4]])


@pytest.mark.parametrize("model_type", [Word2Vec, FastText])
@pytest.mark.parametrize("separately", [{}, {"sep_limit": 1}])
def test_gensim_4_models(assert_read, tmp_path, model_type, separately):
    options = {"bucket": 10} if model_type is FastText else {}
    model = model_type([KEYS], min_count=1, vector_size=4, workers=1, **options)
    for name, saved in (("a.model", model), ("a.kv", model.wv)):
        saved.save(str(tmp_path / name), **separately)
        assert_read(tmp_path / name, model.wv.index_to_key, model.wv.vectors)


def test_doc2vec_gives_the_documents(assert_read, awkward):
    model = Doc2Vec.load(str(awkward / "exports" / "doc2vec.model"))
    assert_read(awkward / "exports" / "doc2vec.model", model.dv.index_to_key, model.dv.vectors)


def test_a_key_cut_inside_a_letter_spoils_no_other(read, awkward):
    keys = read(awkward / "exports" / "truncated_key.vec").keys
    assert (len(keys), keys[-3], keys[-1][:4]) == (63, "ménière", "болк")


def test_a_model_without_its_array_names_the_missing_file(read, tmp_path):
    keyed().save(str(tmp_path / "a.kv"), sep_limit=1)
    (tmp_path / "a.kv.vectors.npy").unlink()
    with pytest.raises(BlanketError, match=r"a\.kv\.vectors\.npy"):
        read(tmp_path / "a.kv")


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
def test_pickles(assert_read, write, content, protocol):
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
def test_npy(assert_read, tmp_path, array):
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
def test_npz(assert_read, tmp_path, arrays):
    np.savez_compressed(tmp_path / "a.npz", **arrays)
    assert_read(tmp_path / "a.npz")


def test_a_large_array_needs_no_second_copy(read, tmp_path):
    np.save(tmp_path / "a.npy", np.ones((20_000, 400)))
    tracemalloc.start()
    vectors = read(tmp_path / "a.npy").matrix
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.4 * vectors.nbytes


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("name", ["a.pkl", "a.npy", "a.npz", "a.kv"])
def test_a_file_that_would_run_code_is_refused(read, tmp_path, name):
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
        read(path)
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
def test_bad_vectors_are_located(read, write, content, cause):
    with pytest.raises(BlanketError, match=cause):
        read(write(content, "vectors"))
