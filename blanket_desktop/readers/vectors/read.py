"""Any vector file to `Vectors`."""

from pathlib import Path

from ...progress import Progress
from ..formats import Format
from .matrix import Vectors, checked
from .numpy_files import read_npy, read_npz, read_pickle
from .word2vec import read_vector_binary, read_vector_text


def vectors_in(path: Path, found: Format, progress: Progress) -> Vectors:
    if found is Format.VECTOR_TEXT:
        return read_vector_text(path, progress)
    if found is Format.VECTOR_BINARY:
        return read_vector_binary(path, progress)
    read = {Format.NPY: read_npy, Format.NPZ: read_npz, Format.PICKLE: read_pickle}[found]
    return checked(read(path))
