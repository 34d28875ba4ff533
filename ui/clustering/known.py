"""What no clustering setting changes, and so is kept from one run to the next."""

from dataclasses import dataclass

import numpy as np

from blanket_desktop.arrays import Matrix
from blanket_desktop.clustering.embedding import Embedding
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.result import Clustering

from ..inputs.items import same_items


@dataclass(frozen=True, eq=False)
class Known:
    """A dataset's vectors, with their PCA `outline` and their map once those are ready."""

    dataset: Dataset
    embedding: Embedding
    outline: Matrix | None = None
    positions: Matrix | None = None

    def fits(self, embedding: Embedding) -> bool:
        own = self.embedding
        return own.vectors is embedding.vectors and own.metric == embedding.metric


def ready_to_show(result: Clustering) -> Clustering:
    """Works out what the views will ask for first. It is for any thread but the window's."""
    tree = result.tree
    _ = result.titles, result.colours, result.groups, result.stability
    _ = tree.sizes, tree.order, tree.is_leaf
    return result


def differs_only_in_groups(one: Dataset, other: Dataset) -> bool:
    """Whether a tree of one, and its titles, are as true of the other."""
    return (
        (one.source, one.scales) == (other.source, other.scales)
        and same_items(one, other)
        and np.array_equal(one.keys, other.keys)
        and np.array_equal(one.texts, other.texts)
    )
