"""What a run found out about how far its clusters can be trusted."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..numerics.agreement import adjusted_rand

ROUNDS = 8
RESAMPLED_SHARE = 2 / 3
# The bands of Hennig (2007).
STABLE = 0.75
DOUBTFUL = 0.6


@dataclass(frozen=True, eq=False)
class Resamples:
    """Top levels made from parts of `items`. `labels` is rounds by items, -1 where not drawn."""

    items: Ints
    labels: Ints

    def stability(self, clusters: Ints, count: int) -> Floats:
        """Per cluster, its mean Jaccard overlap with what a round made of it; NaN if never drawn.

        `clusters` has a number below `count` for each of `items`, or -1. The counterpart is the
        likeliest cluster of the round or, so that merging by hand costs nothing, all those that lie
        mostly inside.
        """
        totals, rounds = np.zeros(count), np.zeros(count)
        for labels in self.labels:
            shared = _crossed(clusters, labels, count)
            own, found = shared.sum(axis=1), shared.sum(axis=0)
            single = (shared / np.maximum(own[:, None] + found - shared, 1)).max(axis=1)
            inside = 2 * shared > found
            both = (shared * inside).sum(axis=1)
            totals += np.maximum(single, both / np.maximum(own + inside @ found - both, 1))
            rounds += own > 0
        return np.asarray(totals / np.where(rounds > 0, rounds, np.nan))

    @property
    def agreement(self) -> float:
        """The mean adjusted Rand index between two rounds."""
        tables = (_crossed(a, b, a.max() + 1) for a, b in combinations(self.labels, 2))
        return float(np.mean([adjusted_rand(each) if each.sum() > 1 else 1 for each in tables]))


@dataclass(frozen=True)
class Structure:
    """Whether the rows fall into subgroups, be they the tree's or others.

    The figures are the share of the variation that a few clusters account for: in the data, with
    each column shuffled, and in one cloud with the data's distributions and correlations. The
    stand-ins keep separate peaks in a column or along the main axis, so `peaked` tells of those.
    """

    verdict: Literal["none", "continuum", "subgroups"]
    explained: float
    shuffled: float
    one_cloud: float
    peaked: bool


def _crossed(first: Ints, second: Ints, height: int) -> Ints:
    both, width = (first >= 0) & (second >= 0), int(second.max()) + 1
    cells = first[both].astype(np.intp) * width + second[both]
    return np.bincount(cells, minlength=int(height) * width).reshape(-1, width)
