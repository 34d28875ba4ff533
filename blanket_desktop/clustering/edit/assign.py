"""Placing new items in a finished tree.

An item goes to the leaf of the nearest item already there, so corrections by hand carry over. It
is unsure if it lies farther from that item than nearly all of the project's items lie from theirs.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints, Matrix, Strings
from ...errors import BlanketError
from ...numerics.neighbours import EXACT_GRAPH_ROWS, nearest, nearest_in_cells
from ...numerics.rows import distinct_rows
from ...parallel import blocks
from ...progress import Progress, silent
from ...spelling.non_answers import declining
from ...text.scripts import plain
from ..describe.names import non_answer_node
from ..embedding import Embedding
from ..items.dataset import Dataset
from ..items.empty_rows import NO_MEASUREMENTS, blank_cells, empty_rows
from ..result import Clustering
from ..tree import Tree

UNSURE = "unsure: unlike anything in the project"
NO_ANSWER = "no answer given"
MOSTLY_BLANK = "unsure: most of its measurements are blank"

_VOTERS = 10
_USUAL_SHARE = 0.98
_GAP_SAMPLE = 2_000
_MOST_UNKNOWN = 2 / 3
_MOST_BLANK = 1 / 2
_SAME = 0.01
_FITS = {0.8: "Close", 0.4: "Fair", 0.0: "Weak"}


@dataclass(frozen=True, eq=False)
class Assignment:
    """One entry per new item.

    `leaf_of` is -1 for an item that is `unsure` or was set aside, and `notes` says why. `nearest`
    is the most similar of the project's items, or -1. `confidence` runs from 0 to 1. It
    ranks the items and is no probability, so people are shown the `fit`.
    """

    dataset: Dataset
    leaf_of: Ints
    confidence: Floats
    unsure: Bools
    nearest: Ints
    notes: Mapping[int, str]

    def fit(self, item: int) -> str:
        """How well a placed item fits its cluster, in a word."""
        words = (word for least, word in _FITS.items() if self.confidence[item] >= least)
        return next(words) if self.leaf_of[item] >= 0 else ""

    def summary(self) -> str:
        placed, unsure = np.count_nonzero(self.leaf_of >= 0), np.count_nonzero(self.unsure)
        aside = len(self.dataset) - placed - unsure
        return f"{placed:,} of {len(self.dataset):,} items placed, {unsure:,} unsure" + (
            f", {aside:,} set aside." if aside else "."
        )


def assign(result: Clustering, dataset: Dataset, progress: Progress = silent) -> Assignment:
    """`dataset` must have been loaded with `like=result.dataset`, for its columns and scaling."""
    if (dataset.vectors is None) != (result.dataset.vectors is None):
        raise BlanketError(
            f"{dataset.source} holds {dataset.kind}, but the project's items are "
            f"{result.dataset.kind}."
        )
    # An item that the user placed speaks for all its copies.
    known = result.embedding.placed
    known = known[np.argsort(~np.isin(known, list(result.reviewed)), kind="stable")]
    closest = _copied_items(result, known, dataset)
    if (declined := non_answer_node(result.dataset, result.tree)) is not None:
        closest[(closest < 0) & declining(dataset.texts)] = result.tree.members(declined)[0]
        known = known[(result.tree.leaf_of[known] != declined) | (len(result.tree) == 1)]
    blanks = blank_cells(dataset)
    empty = empty_rows(dataset, blanks)
    closest[empty] = -1
    agreement, strangeness = (closest >= 0).astype(np.float64), np.zeros(len(dataset))
    set_aside = dict.fromkeys(np.flatnonzero(empty).tolist(), NO_MEASUREMENTS)
    if dataset.kind == "texts":  # The project may have no place for non-answers.
        empty = (closest < 0) & declining(dataset.texts)
        set_aside = dict.fromkeys(np.flatnonzero(empty).tolist(), NO_ANSWER)
    fresh = np.flatnonzero((closest < 0) & ~empty)
    blank: list[int] = []
    if len(fresh):
        embedding = result.embedding.embed_like(_only(dataset, fresh), progress)
        set_aside |= {int(fresh[row]): reason for row, reason in embedding.set_aside.items()}
        if dataset.scales:
            strangeness[fresh] = blanks[fresh] / len(dataset.scales) / _MOST_BLANK
            blank = np.flatnonzero(strangeness > 1).tolist()
        else:
            strangeness[fresh] = _unknown_wording(result.embedding, dataset.texts[fresh])
        if len(rows := fresh[embedding.placed]):
            queries = embedding.points[embedding.placed]
            closest[rows], agreement[rows], remoteness = _located(result, known, queries, progress)
            strangeness[rows] = np.maximum(strangeness[rows], remoteness)
    unsure = strangeness > 1
    return Assignment(
        dataset,
        leaf_of=np.where((closest >= 0) & ~unsure, result.tree.leaf_of[closest], -1),
        confidence=agreement * 0.5 ** np.minimum(strangeness, 10) ** 2,
        unsure=unsure,
        nearest=closest,
        notes=set_aside
        | dict.fromkeys(np.flatnonzero(unsure).tolist(), UNSURE)
        | dict.fromkeys(blank, MOSTLY_BLANK),
    )


def unlike_any(old: Embedding, new: Embedding, dataset: Dataset, progress: Progress) -> Bools:
    """Which of the dataset's items, embedded as `new`, `assign` would call unsure."""
    strangeness, rows = np.zeros(len(dataset)), new.placed
    if len(rows):
        points = old.points[old.placed]
        points = points[distinct_rows(points)[0]]
        distances = _neighbours(new.points[rows], points, progress)[1][:, 0]
        unread = _unknown_wording(old, dataset.texts[rows]) * (distances > _SAME)
        blank = blank_cells(dataset)[rows] / max(len(dataset.scales), 1) / _MOST_BLANK
        strangeness[rows] = np.max([_remoteness(old, points, distances), unread, blank], axis=0)
    return strangeness > 1


def _located(
    result: Clustering, known: Ints, queries: Matrix, progress: Progress
) -> tuple[Ints, Floats, Floats]:
    """Each query's nearest known item, how far its neighbours agree, and its remoteness."""
    point_of = distinct_rows(result.embedding.points)[1]
    known = known[np.unique(point_of[known], return_index=True)[1]]
    points = result.embedding.points[known]
    found, distances = _neighbours(queries, points, progress)
    return (
        known[found[:, 0]],
        _agreement(result.tree, result.tree.leaf_of[known[found]], distances),
        _remoteness(result.embedding, points, distances[:, 0]),
    )


def _copied_items(result: Clustering, known: Ints, dataset: Dataset) -> Ints:
    """For each new item, a known item with the same content, at best the same key too, or -1."""
    old = result.dataset
    contents: Sequence[Hashable]
    if old.vectors is None or dataset.vectors is None:
        contents = [plain(text) for text in (*old.texts[known], *dataset.texts)]
    elif old.vectors.shape[1] == dataset.vectors.shape[1]:
        places = distinct_rows(np.vstack([old.vectors, dataset.vectors]))[1]
        contents = [*places[known].tolist(), *places[len(old) :].tolist()]
    else:
        return np.full(len(dataset), -1)
    old_contents, new_contents = contents[: len(known)][::-1], contents[len(known) :]
    items = known[::-1].tolist()
    by_content = dict(zip(old_contents, items, strict=True))
    by_key = dict(zip(zip(old.keys[items], old_contents, strict=True), items, strict=True))
    pairs = zip(dataset.keys, new_contents, strict=True)
    return np.array([by_key.get(pair, by_content.get(pair[1], -1)) for pair in pairs], np.intp)


def _only(dataset: Dataset, items: Ints) -> Dataset:
    return replace(
        dataset,
        keys=dataset.keys[items],
        texts=dataset.texts[items],
        groups=dataset.groups[items],
        vectors=None if dataset.vectors is None else dataset.vectors[items],
        table=None,
    )


def _neighbours(queries: Matrix, points: Matrix, progress: Progress) -> tuple[Ints, Matrix]:
    is_large = min(len(queries), len(points)) > EXACT_GRAPH_ROWS
    parts = []
    for rows in blocks(len(queries), len(queries) if is_large else EXACT_GRAPH_ROWS // 4):
        progress("Placing the items", rows.start / len(queries))
        parts.append((nearest_in_cells if is_large else nearest)(queries[rows], points, _VOTERS))
    progress("Placing the items", 1.0)
    return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])


def _remoteness(embedding: Embedding, points: Matrix, distances: Matrix) -> Floats:
    """0 at the usual distance from one of the points to the next, and 1 at nearly the widest."""
    gaps = nearest(points[:: len(points) // _GAP_SAMPLE + 1], points, 2)[1][:, -1]
    usual, widest = np.quantile(gaps, [0.5, _USUAL_SHARE], method="higher").tolist()
    widest = max(widest, 1e-30)
    # A sentence model's distances mean the same however repetitive or varied the texts are.
    if likeness := embedding.embedder and embedding.embedder.likeness:
        widest = min(max(widest, (2 - 2 * likeness.alike) ** 0.5), (2 - 2 * likeness.unlike) ** 0.5)
    usual = min(usual, widest / 1.1)
    return np.asarray(np.maximum(distances.astype(np.float64) - usual, 0) / (widest - usual))


def _unknown_wording(embedding: Embedding, texts: Strings) -> Floats:
    """Above 1 for a text that the model mostly cannot read, so that chance would place it."""
    embedder = embedding.embedder
    if embedder is None:
        return np.zeros(len(texts))
    return embedder.unreadable([plain(text) for text in texts]) / _MOST_UNKNOWN


def _agreement(tree: Tree, leaves: Ints, distances: Matrix) -> Floats:
    """The share of the neighbours' votes for the first one's cluster, averaged over the levels."""
    distances = np.maximum(distances, 1e-30)
    votes = (distances[:, :1] / distances).astype(np.float64) ** 8
    total = np.zeros(len(leaves))
    for level in range(1, max(tree.levels, 1) + 1):
        clusters = tree.ancestors_at(level)[leaves]
        reached = np.maximum(tree.depth[leaves[:, 0]], 1) >= level
        total += (votes * (clusters == clusters[:, :1])).sum(axis=1) * reached
    return np.asarray(total / votes.sum(axis=1) / np.maximum(tree.depth[leaves[:, 0]], 1))
