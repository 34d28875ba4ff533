"""What the model sees of each row. Smoothing brings in what the uncoded rows know."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, Matrix, Strings
from ..clustering.build.space import prepare
from ..clustering.embedding import BY_HAND, NO_TEXT, Embedding
from ..clustering.settings import ClusterSettings
from ..numerics.kmeans import kmeans
from ..numerics.neighbours import nearest
from ..numerics.rows import label_sums, unit_rows
from ..progress import Progress, silent
from .result import Coding
from .wording import WordPieces, wording_of

_POOL = 30_000
_CENTRES = 50
_NEAREST = 10
_SHARES = [0.6, 0.5, 2.0]


@dataclass(frozen=True, eq=False)
class Features:
    """`order` has the rows that can be coded, shuffled once: its start is the random sample."""

    embedding: Embedding
    texts: Strings | None
    centre: Matrix
    smoothed: tuple[Matrix, ...]
    point_of: Ints
    order: Ints
    spread: float
    _around: dict[str, Matrix] = field(default_factory=dict)

    @cached_property
    def distinct(self) -> Ints:
        """Enough rows to stand for them all, with no text twice, in random order."""
        rows = self.order[:_POOL]
        return rows[np.sort(np.unique(self.point_of[rows], return_index=True)[1])]

    def dense(self, rows: Ints) -> Matrix:
        """The row's own vector, beside its fine and its broad smoothed one."""
        own = self.embedding.points[rows] - self.centre
        own = own / np.float32(self.spread) if self.texts is None else unit_rows(own)
        if not self.smoothed:
            return np.asarray(own * np.float32(np.sum(_SHARES) ** 0.5))
        parts = own, *(block[self.point_of[rows]] for block in self.smoothed)
        return np.hstack([part * share**0.5 for part, share in zip(parts, _SHARES, strict=True)])

    @cached_property
    def wording(self) -> WordPieces:
        return wording_of([""] * len(self.point_of) if self.texts is None else self.texts.tolist())

    @cached_property
    def centres(self) -> Ints:
        """Typical rows of every kind, those of the commonest kinds first."""
        rows = self.distinct[:5_000]
        return rows[typical(self.dense(rows), _CENTRES)]

    def around(self, phrases: Sequence[str]) -> Matrix:
        """The mean features of the rows nearest to each phrase; zero for an unreadable one."""
        if fresh := [phrase for phrase in phrases if phrase not in self._around]:
            vectors = self.embedding.to_points(self.embedding.embed_texts(fresh))
            rows = self.distinct
            own = unit_rows(self.embedding.points[rows] - self.centre)
            count = min(_NEAREST, len(rows) // 20 + 1)
            found = nearest(unit_rows(vectors - self.centre), own, count)[0]
            for phrase, vector, near in zip(fresh, vectors, found, strict=True):
                self._around[phrase] = self.dense(rows[near]).mean(axis=0) * vector.any()
        return np.array([self._around[phrase] for phrase in phrases])


def features_of(coding: Coding, progress: Progress = silent) -> Features:
    """Made once for all edits and codebooks of a project."""
    cache = coding.cached()
    if "features" not in cache:
        progress("Preparing the rows", 0.0)
        texts = coding.dataset.texts if coding.dataset.kind == "texts" else None
        cache["features"] = make_features(coding.embedding, texts, coding.settings.seed)
    features: Features = cache["features"]
    return features


def make_features(embedding: Embedding, texts: Strings | None, seed: int) -> Features:
    embedding = _with_all_readable(embedding)
    placed = embedding.placed
    prepared = prepare(embedding, placed, ClusterSettings(), texts)
    point_of = np.full(len(embedding.vectors), -1)
    point_of[placed] = prepared.point_of
    order = shuffled(embedding, seed)
    # Texts such as "N/A" or "..." have no place of their own, yet people give them a code.
    point_of[order[point_of[order] < 0]] = len(prepared.fine.points)
    sample = embedding.points[placed[prepared.sample(_POOL)]]
    blocks = (prepared.fine.points, prepared.broad.points) if prepared.smoothed else ()
    smoothed = tuple(np.vstack([block, block[:1] * 0]) for block in blocks)
    spread = float(np.sqrt(sample.var(axis=0).sum())) or 1.0
    return Features(embedding, texts, sample.mean(axis=0), smoothed, point_of, order, spread)


def shuffled(embedding: Embedding, seed: int) -> Ints:
    """The rows that have anything to code."""
    blank = [row for row, why in embedding.set_aside.items() if why == NO_TEXT]
    rows = (
        np.delete(np.arange(len(embedding.vectors)), blank)
        if embedding.embedder
        else _with_all_readable(embedding).placed
    )
    # A stream of its own, since the user may have drawn the coded rows with the same seed.
    return np.random.default_rng([seed, *b"coding"]).permutation(rows)


def _with_all_readable(embedding: Embedding) -> Embedding:
    """Setting a row aside corrects the tree. It must not change the codes or the random sample."""
    reasons = embedding.set_aside.items()
    return embedding.setting_aside({row: why for row, why in reasons if why != BY_HAND})


def typical(points: Matrix, count: int, weights: Floats | None = None) -> Ints:
    """The row nearest to the centre of each of `count` clusters, heaviest cluster first."""
    if len(points) <= count:
        return np.arange(len(points))
    weights = np.ones(len(points)) if weights is None else weights
    labels = kmeans(points, count, weights=weights, tolerance=0.02)
    mass = np.bincount(labels, weights)
    heaviest = np.argsort(-mass, kind="stable")[: np.count_nonzero(mass)]
    centres = label_sums(points, labels, len(mass), weights / mass[labels])[heaviest]
    return np.array(list(dict.fromkeys(nearest(centres, points, 1)[0][:, 0].tolist())))
