"""Choosing and fitting the embedder for a set of texts."""

from collections.abc import Sequence

from ..assets import TEXT_MODEL
from ..errors import BlanketError
from ..progress import Progress
from .embedder import ByScript, Embedder
from .minilm import MiniLM
from .scripts import is_latin
from .token_vectors import fit_pieces, train_word2vec


def fit_embedder(
    texts: Sequence[str], method: str, seed: int, progress: Progress
) -> tuple[Embedder, list[str]]:
    """The embedder for these distinct, plain texts, with notices if it is not the one asked for."""
    if method == "word2vec":
        return train_word2vec(texts, seed, progress), []

    unreadable = [text for text in texts if not is_latin(text)]
    if not unreadable:
        return _minilm_or_word2vec(texts, seed, progress)
    progress("Learning word pieces", 0.0)
    by_pieces = "MiniLM cannot read, so they were compared by {}"
    # Where other scripts prevail, one space serves best: Latin terms are shared with the rest.
    if 2 * len(unreadable) > len(texts):
        other = fit_pieces(texts, seed)
        return other, [f"The texts are in a script that {by_pieces.format(other.description)}."]
    other = fit_pieces(unreadable, seed)
    latin, notices = _minilm_or_word2vec(list(filter(is_latin, texts)), seed, progress)
    notices.append(
        f"{len(unreadable):,} of the texts are in a script that "
        f"{by_pieces.format(other.description)}, apart from the rest."
    )
    return ByScript(latin, other), notices


def _minilm_or_word2vec(
    texts: Sequence[str], seed: int, progress: Progress
) -> tuple[Embedder, list[str]]:
    try:
        TEXT_MODEL.obtain(progress)
    except BlanketError as missing:
        return train_word2vec(texts, seed, progress), [str(missing)]
    return MiniLM(), []
