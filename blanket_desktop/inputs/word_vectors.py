"""Pretrained word vectors, for embedding the user's texts."""

from pathlib import Path

from ..arrays import Matrix
from ..errors import BlanketError
from ..progress import Progress, silent
from .load import load_dataset


def read_word_vectors(path: str | Path, progress: Progress = silent) -> tuple[list[str], Matrix]:
    """The words, in the file's order, and one row for each."""
    dataset = load_dataset(path, kind="vectors", progress=progress)
    words = dataset.keys if dataset.has_keys else dataset.texts
    if dataset.vectors is None or not any(words):
        raise BlanketError(
            f"{dataset.source} has vectors but no words. Choose a word2vec, GloVe or gensim file."
        )
    return words.tolist(), dataset.vectors
