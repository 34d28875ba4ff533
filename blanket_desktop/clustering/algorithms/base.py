"""What the tree asks of an algorithm."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from ...arrays import Floats, Ints, Matrix
from ...numerics.dendrogram import Dendrogram
from ...numerics.kmeans import kmeans
from ...numerics.linkage import linkage
from ...numerics.rows import label_means, renumbered
from ...progress import Progress
from ..settings import ClusterSettings

_LINKED_CLUSTERS = 5_000


@dataclass(frozen=True, eq=False)
class Space:
    """Rows come in an order that looks random but depends only on their values.

    So the first rows of any subset are a fair sample, and the order of the user's rows has no
    effect. Under `cosine` the rows have length 1. `starts` is how many tries a top level is worth.
    """

    points: Matrix
    weights: Floats
    cosine: bool
    starts: int = 1


class BaseSplitter(ABC):
    """Splits nodes, each given as ascending rows of the space, at least two.

    The answer labels each row, with at most `count` labels, and -1 for "Unclustered". A node that
    gets one label becomes a leaf. An approximation is announced in `notices`.
    """

    def __init__(self, space: Space, settings: ClusterSettings) -> None:
        self.space = space
        self.settings = settings
        self.notices: set[str] = set()

    @abstractmethod
    def split(self, rows: Ints, count: int) -> Ints: ...

    def split_level(
        self, nodes: Sequence[Ints], counts: Sequence[int], stage: str, progress: Progress
    ) -> list[Ints]:
        """All nodes of one level; override it if they are faster together."""
        labels = []
        for rows, count in zip(nodes, counts, strict=True):
            labels.append(self.split(rows, count))
            progress(stage, len(labels) / len(nodes))
        return labels


def make_splitter(space: Space, settings: ClusterSettings) -> BaseSplitter:
    module = import_module(f"{__package__}.{settings.splitter}")
    splitter: BaseSplitter = module.Splitter(space, settings)
    return splitter


def group_surplus(points: Matrix, weights: Floats, labels: Ints, count: int) -> Ints:
    """Join whole clusters under at most `count` parents, for methods that find their own number."""
    clustered = labels >= 0
    found = renumbered(labels[clustered])
    if found.max(initial=0) < count:
        return labels
    centres, sizes = label_means(points[clustered], found, weights[clustered])
    if len(centres) <= _LINKED_CLUSTERS:
        parents = Dendrogram(linkage(centres, sizes, "ward")).labels(count)
    else:
        parents = kmeans(centres, count, weights=sizes, tolerance=0.01)
    grouped = np.full(len(labels), -1)
    grouped[clustered] = parents[found]
    return grouped
