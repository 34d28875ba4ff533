"""Too many texts for a model to read: it reads a sample, and the rest are learnt from that.

A ridge regression predicts the model's vector from a text's weighted token counts and from a rough
vector: a quicker model's, or else the sum of the vectors that its tokens have alone.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np

from ..arrays import Array, Floats, Ints, Matrix, State
from ..models.registry import MODELS, Likeness
from ..numerics.rows import unit_rows
from ..parallel import blocks, map_threads, one_blas_thread
from ..progress import Progress, silent
from .base import Embedder
from .counting import count_table, word_counts
from .sentences import SentenceModel

DIMENSIONS = 192
_BLOCK_TEXTS = 50_000
_FEWEST_READ = 4_000
_COMMON_SHARE = 0.01
_ROUGH_PENALTY, _TOKEN_PENALTY, _GUIDE_PENALTY = 1.0, 0.3, 0.2
_ROUNDS = 8


def _sample_to_read(reader: SentenceModel, texts: Sequence[str]) -> list[str]:
    """All the texts if that is quick or they are few; else a random few thousand."""
    shuffled = np.random.default_rng(0).permutation(len(texts))
    length = 2 + np.mean([len(ids) for ids in reader.tokens([texts[at] for at in shuffled[:500]])])
    affordable = reader.model.budget / length
    if len(texts) <= max(affordable, 1.5 * _FEWEST_READ):
        return list(texts)
    return [texts[at] for at in shuffled[: max(int(affordable / 5), _FEWEST_READ)]]


@dataclass(frozen=True, eq=False)
class Estimated(Embedder):
    """`known` has the sample's tokens in order, each with its `weights` and its row of `table`.

    `mapping` takes a rough vector into this space, and `axes` one of the teacher's.
    """

    teacher: SentenceModel
    read_count: int
    known: Ints
    weights: Matrix
    table: Matrix
    mapping: Matrix
    offset: Matrix
    axes: Matrix

    @property
    def description(self) -> str:
        return (
            f"{self.teacher.description}, which read a random {self.read_count:,} of them, and a "
            "ridge regression that estimated its vectors for all"
        )

    @property
    def likeness(self) -> Likeness:
        return self.teacher.likeness

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        guide = _guide(self.teacher)
        vectors = np.empty((len(texts), len(self.offset)), dtype=np.float32)
        counts, tokens = _token_counts(self.teacher, texts)
        places = np.minimum(np.searchsorted(self.known, tokens), len(self.known) - 1)
        is_known = self.known[places] == tokens
        counts = _weighted(counts, np.where(is_known, self.weights[places], 1))
        table = self.table[places] * is_known[:, None]
        if guide is None and not is_known.all():
            table[~is_known] = _alone(self.teacher, tokens[~is_known]) @ self.mapping

        for rows in blocks(len(texts), _BLOCK_TEXTS):

            def report(stage: str, done: float, rows: slice = rows) -> None:
                progress(stage, (rows.start + done * (rows.stop - rows.start)) / len(texts))

            report("Estimating the texts' meaning", 0.0)
            estimates = counts[rows] @ table + self.offset
            if guide:
                estimates += guide.embed(texts[rows], report) @ self.mapping
            vectors[rows] = unit_rows(estimates * (np.diff(counts[rows].indptr) > 0)[:, None])
        return vectors

    def embed_query(self, query: str) -> Matrix:
        """The model's own reading, which knows the words that the sample lacks."""
        return self.teacher.embed([query]) @ self.axes

    def unreadable(self, texts: Sequence[str]) -> Floats:
        return self.teacher.unreadable(texts)

    def state(self) -> State:
        facts = {"method": "learnt", "teacher": self.teacher.state()[0], "read": self.read_count}
        return facts, {name: getattr(self, name) for name in _ARRAYS}

    @classmethod
    def restore(cls, facts: Mapping[str, Any], arrays: Mapping[str, Array]) -> Self:
        teacher = SentenceModel.restore(facts["teacher"])
        count, width = len(arrays["known"]), len(arrays["offset"])
        rough, full = (each.model.dimensions for each in (_guide(teacher) or teacher, teacher))
        shapes = [(count,), (count,), (count, width), (rough, width), (width,), (full, width)]
        if not count or [arrays[name].shape for name in _ARRAYS] != shapes:
            raise ValueError("the learnt vectors do not fit together")
        return cls(teacher, int(facts["read"]), *(arrays[name] for name in _ARRAYS))


_ARRAYS = ("known", "weights", "table", "mapping", "offset", "axes")


@dataclass(frozen=True, eq=False)
class Guided(Embedder):
    """A slow model that read every text. `mapping` turns its guide's vectors into its own."""

    teacher: SentenceModel
    mapping: Matrix
    offset: Matrix

    @property
    def description(self) -> str:
        return self.teacher.description

    @property
    def likeness(self) -> Likeness:
        return self.teacher.likeness

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        return self.teacher.embed(texts, progress)

    def embed_quickly(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        rough = SentenceModel(MODELS[self.teacher.model.guide]).embed(texts, progress)
        return unit_rows((rough @ self.mapping + self.offset) * rough.any(axis=1, keepdims=True))

    def unreadable(self, texts: Sequence[str]) -> Floats:
        return self.teacher.unreadable(texts)

    def state(self) -> State:
        facts = {"method": "guided", "teacher": self.teacher.state()[0]}
        return facts, {"mapping": self.mapping, "offset": self.offset}

    @classmethod
    def restore(cls, facts: Mapping[str, Any], arrays: Mapping[str, Array]) -> Self:
        teacher, mapping = SentenceModel.restore(facts["teacher"]), arrays["mapping"]
        shape = MODELS[teacher.model.guide].dimensions, teacher.model.dimensions
        if mapping.shape != shape or arrays["offset"].shape != shape[1:]:
            raise ValueError("the learnt vectors do not fit together")
        return cls(teacher, mapping, arrays["offset"])


def read_within_budget(
    teacher: SentenceModel, texts: Sequence[str], progress: Progress
) -> tuple[Embedder, Matrix | None]:
    """The embedder for these texts, and their vectors if fitting it took them."""
    sample, guide = _sample_to_read(teacher, texts), _guide(teacher)
    if len(sample) < len(texts):
        return _learn(teacher, sample, progress), None
    if guide is None:
        return teacher, None
    vectors = teacher.embed(texts, progress)
    return Guided(teacher, *_ridge(guide.embed(texts, progress), vectors, _GUIDE_PENALTY)), vectors


@one_blas_thread
def _learn(teacher: SentenceModel, sample: list[str], progress: Progress) -> Estimated:
    wanted = teacher.embed(sample, progress)
    axes = np.linalg.eigh(wanted.T @ wanted)[1][:, : -DIMENSIONS - 1 : -1].copy()
    wanted = wanted @ axes
    counts, known = _token_counts(teacher, sample)
    weights = _COMMON_SHARE / (_COMMON_SHARE + counts.sum(axis=0) / counts.sum())
    counts = _weighted(counts, weights)
    if guide := _guide(teacher):
        alone = np.zeros((len(known), guide.model.dimensions), dtype=np.float32)
        rough = guide.embed(sample, progress)
    else:
        alone = _alone(teacher, known)
        rough = counts @ alone
    mapping, offset = _ridge(rough, wanted, _ROUGH_PENALTY)
    table = alone @ mapping + _token_ridge(counts, wanted - rough @ mapping - offset)
    return Estimated(teacher, len(sample), known, weights, table, mapping, offset, axes)


def _guide(teacher: SentenceModel) -> SentenceModel | None:
    return SentenceModel(MODELS[teacher.model.guide]) if teacher.model.guide else None


def _alone(reader: SentenceModel, tokens: Ints) -> Matrix:
    return reader.embed_tokens(tokens[:, None].tolist())


def _token_counts(reader: SentenceModel, texts: Sequence[str]) -> tuple[Any, Ints]:
    """A sparse row per text, and each column's token. Each distinct word is tokenised once."""
    has_word, words = word_counts(texts, str.split)
    id_lists = reader.tokens(words)
    tokens, columns = np.unique(np.fromiter(chain(*id_lists), np.intp), return_inverse=True)
    rows = np.repeat(np.arange(len(words)), list(map(len, id_lists)))
    return has_word @ count_table(rows, columns, (len(words), len(tokens))), tokens


def _weighted(counts: Any, weights: Array) -> Any:
    """Rows of length 1."""
    counts.sort_indices()
    counts.data *= weights[counts.indices]
    counts.data /= np.repeat(np.sqrt(counts.power(2).sum(axis=1)), np.diff(counts.indptr))
    return counts


def _ridge(given: Matrix, wanted: Matrix, penalty: float) -> tuple[Matrix, Matrix]:
    centre = given.mean(axis=0)
    given = given - centre
    squares = given.T @ given + penalty * np.eye(len(centre))
    mapping = np.linalg.solve(squares, given.T @ wanted).astype(np.float32)
    return mapping, wanted.mean(axis=0) - centre @ mapping


def _token_ridge(counts: Any, wanted: Matrix) -> Matrix:
    """Conjugate gradients for all columns at once, where scikit-learn would solve each apart."""
    by_token = counts.T.tocsr()
    diagonal = counts.power(2).sum(axis=0)[:, None] + _TOKEN_PENALTY

    def solve(columns: slice) -> Matrix:
        left = by_token @ wanted[:, columns]
        table, direction = np.zeros_like(left), left / diagonal
        size = (left * direction).sum(axis=0)
        for _ in range(_ROUNDS):
            effect = by_token @ (counts @ direction) + _TOKEN_PENALTY * direction
            step = size / ((direction * effect).sum(axis=0) + 1e-20)
            table += step * direction
            left -= step * effect
            size, before = (left**2 / diagonal).sum(axis=0), size
            direction = left / diagonal + size / (before + 1e-20) * direction
        return np.asarray(table)

    return np.hstack(map_threads(solve, blocks(wanted.shape[1], 48)))
