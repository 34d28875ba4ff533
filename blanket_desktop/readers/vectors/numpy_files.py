"""NumPy's .npy and .npz files, pickled dictionaries of vectors, and gensim's models."""

import math
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np

from ...arrays import Array, Matrix, Strings
from ...errors import BlanketError
from ...messages import Notice, listed
from ...spelling.names import UNRANKED, group_rank, text_rank
from .. import limits
from ..files import check_unpacked_size
from .matrix import BLOCK_NUMBERS, Vectors, as_matrix, checked_shape, key_texts, stacked
from .unpickle import Inert, StoredArray, unpickle

_GENSIM_KEYS = ("index_to_key", "index2word", "index2entity")


def read_npy(path: Path) -> Vectors:
    with path.open("rb") as file:
        array = _read_array(file, path.stat().st_size, path.name)
    return _vectors_in(array.item() if array.dtype.kind == "O" and not array.ndim else array, path)


def read_npz(path: Path) -> Vectors:
    arrays = {}
    with zipfile.ZipFile(path) as archive:
        check_unpacked_size(archive, path.name, limits.MAX_VECTOR_BYTES)
        for part in archive.infolist():
            with archive.open(part) as file:
                arrays[part.filename[:-4]] = _read_array(file, part.file_size, path.name)
    return _vectors_in(arrays, path)


def read_pickle(path: Path) -> Vectors:
    with path.open("rb") as file:
        return _vectors_in(unpickle(file, path.name), path)


def _read_array(file: IO[bytes], size: int, source: str) -> Array:
    """Rows of numbers are converted block by block, so a second copy is never held."""
    header = np.lib.format
    version = header.read_magic(file)
    read = header.read_array_header_1_0 if version == (1, 0) else header.read_array_header_2_0
    shape, fortran, dtype = read(file)
    if dtype.hasobject:
        return _as_array(unpickle(file, source))
    needed = math.prod(shape) * dtype.itemsize
    if needed > size - file.tell():
        raise BlanketError(
            f"{source} announces an array of shape {shape}, but is too short to hold it, "
            "so it seems cut off. Copy it again."
        )
    limits.check_count(source, max(shape, default=0), limits.MAX_ROWS, "rows")
    if len(shape) < 2 or dtype.kind not in "fiub":
        return np.frombuffer(file.read(needed), dtype).reshape(shape)
    matrix = np.empty(checked_shape(source, shape, dtype), dtype=np.float32)
    stored = matrix.T if fortran else matrix
    step = max(BLOCK_NUMBERS // stored.shape[1], 1)
    for start in range(0, len(stored), step):
        block = stored[start : start + step]
        if dtype == matrix.dtype and not fortran:
            file.readinto(block)  # type: ignore[attr-defined]
        else:
            with np.errstate(all="ignore"):
                raw = file.read(block.size * dtype.itemsize)
                block[:] = np.frombuffer(raw, dtype).reshape(block.shape)
    return matrix


def _as_array(value: Any) -> Array:
    """Lists are followed two levels deep only: a tiny pickle can nest them into billions."""
    if isinstance(value, StoredArray):
        return value.array()
    if isinstance(value, np.ndarray):
        return value
    if not isinstance(value, list | tuple):
        return np.array(None)
    if all(isinstance(each, int | float) for each in value):
        return np.array(value)
    return np.fromiter(value, dtype=object)


def _vectors_in(content: Any, path: Path) -> Vectors:
    source = path.name
    if isinstance(content, Inert) and isinstance(content.state, dict):
        return _gensim_vectors(content.state, path, path.name)
    if isinstance(content, dict):
        arrays = {key: _as_array(value) for key, value in content.items()}
        if (
            len(arrays) == 1
            and (only := next(iter(arrays.values()))).dtype.kind == "O"
            and not only.ndim
        ):
            return _vectors_in(only.item(), path)
        matrices = [key for key, each in arrays.items() if each.ndim == 2 and len(each) > 1]
        return _named_arrays(arrays, matrices, source) if matrices else stacked(source, arrays)
    array = _as_array(content)
    if array.dtype.kind == "O" and array.ndim:
        rows = {
            row: _as_array(each.tolist() if array.ndim > 1 else each)
            for row, each in enumerate(array, 1)
        }
        return Vectors(source, stacked(source, rows).matrix)
    if not array.ndim:
        raise BlanketError(f"{source} holds neither an array nor a dictionary of vectors.")
    return Vectors(source, as_matrix(source, array))


def _named_arrays(arrays: dict[Any, Array], matrices: list[Any], source: str) -> Vectors:
    """One matrix, and beside it perhaps lists of keys, texts and groups."""
    if len(matrices) > 1:
        raise BlanketError(
            f"{source} holds several arrays of vectors: {listed(matrices)}. Save one of them alone."
        )
    matrix = as_matrix(source, arrays[matrices[0]])
    lists: dict[str, Strings] = {}
    unused = []
    for name, array in arrays.items():
        singular = str(name).removesuffix("s")
        role = "keys"
        if singular == "y" or group_rank(singular) is not None or group_rank(str(name)) is not None:
            role = "groups"
        elif text_rank(singular) != UNRANKED and singular != "word":
            role = "texts"
        if array.shape == (len(matrix),) and role not in lists:
            lists[role] = key_texts(array.tolist(), source)
        elif name != matrices[0]:
            unused.append(name)
    # Labels that never repeat name the items; they are no groups.
    if "groups" in lists and "keys" not in lists and len(set(lists["groups"])) == len(matrix):
        lists["keys"] = lists.pop("groups")
    notices = (Notice(f"Did not use {listed(unused)} in {source}."),) if unused else ()
    return Vectors(
        source, matrix, lists.get("keys"), lists.get("texts"), lists.get("groups"), notices=notices
    )


def _gensim_vectors(state: dict[str, Any], path: Path, stem: str) -> Vectors:
    for part in ("dv", "docvecs", "wv"):
        if isinstance(state.get(part), Inert):
            return _gensim_vectors(state[part].state, path, f"{stem}.{part}")
    if "doctags" in state:
        # gensim 3 lists only the documents whose tags are not their row numbers.
        matrix = _gensim_array(state, path, stem, "vectors_docs")
        tags = [*range(len(matrix) - len(state["offset2doctag"])), *state["offset2doctag"]]
        return Vectors(path.name, matrix, key_texts(tags, path.name))
    keys = next((state[name] for name in _GENSIM_KEYS if state.get(name)), None)
    if keys is None:
        raise BlanketError(f"{path.name} is a gensim file without word vectors.")
    words = key_texts(keys, path.name)
    if "vectors" in state.get("__ignoreds", ()) and "bucket" in state:
        matrix = _fasttext_vectors(state, path, stem, words)
    else:
        matrix = _gensim_array(state, path, stem, "syn0" if "syn0" in state else "vectors")
    if len(words) != len(matrix):
        raise BlanketError(f"{path.name} has {len(words):,} keys for {len(matrix):,} vectors.")
    return Vectors(path.name, matrix, words)


def _gensim_array(state: dict[str, Any], path: Path, stem: str, name: str) -> Matrix:
    """gensim saves a large array beside the model, as in <model>.wv.vectors.npy."""
    if state.get(name) is not None:
        return as_matrix(path.name, _as_array(state[name]))
    beside = path.with_name(f"{stem}.{name}.npy")
    if not beside.is_file():
        raise BlanketError(
            f"{path.name} keeps its vectors in {beside.name}. Put that file beside it."
        )
    return read_npy(beside).matrix


def _fasttext_vectors(state: dict[str, Any], path: Path, stem: str, words: Strings) -> Matrix:
    """fastText does not save a word's vector: it is the mean over the word and its pieces."""
    from gensim.models.fasttext import ft_ngram_hashes

    matrix = _gensim_array(state, path, stem, "vectors_vocab").copy()
    if state["bucket"]:
        pieces = _gensim_array(state, path, stem, "vectors_ngrams")
        for row, word in enumerate(words):
            found = ft_ngram_hashes(word, state["min_n"], min(state["max_n"], 100), state["bucket"])
            matrix[row] = (matrix[row] + pieces[found].sum(axis=0)) / (len(found) + 1)
    return matrix
