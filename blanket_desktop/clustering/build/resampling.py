"""Making the top level again from random parts of the items."""

import numpy as np

from ...numerics.rows import renumbered
from ...parallel import one_blas_thread
from ..algorithms.base import make_splitter
from ..evidence import RESAMPLED_SHARE, ROUNDS, Resamples
from ..settings import ClusterSettings
from .space import Prepared

_ITEMS_PER_CLUSTER = 150
_FEWEST_ITEMS = 1_500
_MOST_ITEMS = 3_000


@one_blas_thread
def resample(prepared: Prepared, settings: ClusterSettings, count: int) -> Resamples:
    """Its `items` count among the prepared ones."""
    items = prepared.sample(int(np.clip(_ITEMS_PER_CLUSTER * count, _FEWEST_ITEMS, _MOST_ITEMS)))
    random = np.random.default_rng(settings.seed)
    labels = np.full((ROUNDS, len(items)), -1)
    for own in labels:
        drawn = random.permutation(len(items))[: max(1, round(RESAMPLED_SHARE * len(items)))]
        space, point_of = prepared.part(items[drawn])
        rows = np.arange(len(space.points))
        found = make_splitter(space, settings).split(rows, count) if len(rows) > 1 else rows
        own[drawn] = renumbered(found)[point_of]
    return Resamples(items, labels)
