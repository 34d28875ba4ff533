"""Which of the coded rows are a random sample, and so may be used for the figures.

The rows are shuffled once, and those at the start of that order that are all coded are a random
sample, whoever chose them. The queue keeps asking for the next one. Rows that arrived coded are
added to it, unless they plainly were not drawn at random.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..clustering.items.codes import Codebook
from ..messages import Notice, counted
from .features import Features

_DRAWS = 100
_PLAINLY = 4.5
_MOST_COMPARED = 5_000


@dataclass(frozen=True, eq=False)
class Sample:
    """`rows` stand for all rows but those `apart`, which arrived coded and are not typical."""

    rows: Ints
    apart: Ints
    notices: tuple[Notice, ...] = ()


def random_rows(order: Ints, book: Codebook, more: int = 0) -> tuple[Ints, Ints]:
    """The coded rows at the start of the order, and `more` of the uncoded ones that follow."""
    start = order[: len(book.rows) + len(book.skipped) + more + 1]
    # A skipped second look stays in: leaving out the rows that the model doubts would flatter it.
    start = start[np.isin(start, book.rows) | ~np.isin(start, list(book.skipped))]
    is_coded = np.isin(start, book.rows)
    return start[np.logical_and.accumulate(is_coded)], start[~is_coded][:more]


def sample_of(features: Features, book: Codebook) -> Sample:
    drawn = random_rows(features.order, book)[0]
    arrived = book.arrived[features.point_of[book.arrived] >= 0]
    total, count = len(features.order), counted(len(arrived), "row")
    if len(arrived) in (0, total):
        return Sample(drawn, arrived[:0])
    if len(arrived) == 1:
        return Sample(np.union1d(drawn, arrived), arrived[:0])
    # So long a run is no chance: an earlier run asked for these rows, and for hard ones with them.
    run = np.logical_and.accumulate(np.isin(drawn, arrived)).sum()
    if (len(arrived) / total) ** run < 1e-4:
        text = (
            f"Some of the {count} that came coded were chosen by the app for being hard, so the "
            "figures rest on those that it drew at random."
        )
        return Sample(drawn, arrived[:0], (Notice(text, private=False),))
    is_block = np.ptp(arrived) < 1.2 * len(arrived)
    if not _are_unlike_the_rest(features, arrived):
        text = f"The {count} that came coded are taken for a random sample. " + (
            "They lie together in the file: if its order means anything, the figures will be off."
            if is_block
            else "If they were picked, say for being clear cases, the figures will be off."
        )
        return Sample(np.union1d(drawn, arrived), arrived[:0], (Notice(text, private=False),))
    text = (
        f"The {count} that came coded are not a random sample: they "
        + ("lie together, as at the top of a sorted file, and " if is_block else "")
        + "differ from the other rows. The model learns from them, but the figures cannot."
    )
    return Sample(drawn[~np.isin(drawn, arrived)], arrived, (Notice(text, private=False),))


def _are_unlike_the_rest(features: Features, rows: Ints) -> bool:
    """Whether their mean lies much farther from the others' than that of rows drawn at random."""
    random = np.random.default_rng(0)
    others = features.order[: len(rows) + _MOST_COMPARED]
    others = others[~np.isin(others, rows)][: _MOST_COMPARED // 2]
    rows = random.permutation(rows)[: _MOST_COMPARED // 2]
    points = features.dense(np.concatenate([rows, others]))
    sides = np.repeat([1 / len(rows), -1 / len(others)], [len(rows), len(others)])
    splits = np.vstack([sides, random.permuted(np.tile(sides, (_DRAWS, 1)), axis=1)])
    gaps = np.log(np.square(splits.astype(np.float32) @ points).sum(axis=1) + 1e-6)
    return bool(gaps[0] > gaps[1:].mean() + _PLAINLY * gaps[1:].std() + 1e-6)
