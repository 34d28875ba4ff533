"""A layout that keeps neighbours together, after UMAP (McInnes et al., 2018).

Every row moves at once in each step. Rows are repelled by those a random distance further down the
list, which is a plain shift of the array, so the rows must come in random order.
"""

import numpy as np

from ..arrays import Ints, Matrix
from ..progress import Progress, silent

_STEPS = 300
_PULLS = 3
_PUSHES = 5
_SPREAD = 10.0


def graph_layout(start: Matrix, neighbours: Ints, seed: int, progress: Progress = silent) -> Matrix:
    """Positions refined from `start`, given each row's neighbours, nearest first."""
    count, k = neighbours.shape
    random = np.random.default_rng(seed)
    here = np.ascontiguousarray(
        start.T * (_SPREAD / max(np.abs(start).max(), 1e-30)), dtype=np.float32
    )
    here += random.normal(0, 1e-3, here.shape).astype(np.float32)
    by_rank = np.ascontiguousarray(neighbours.T)
    odds = 1 / np.arange(2, k + 2)
    for step in range(_STEPS):
        rate = np.float32(1 - step / _STEPS)
        for rank in random.choice(k, _PULLS, p=odds / odds.sum()):
            gaps = here.take(by_rank[rank], axis=1) - here
            gaps *= rate * 0.8 / (1 + np.einsum("ij,ij->j", gaps, gaps))
            here += gaps
            for axis in range(len(here)):
                here[axis] -= 0.5 * np.bincount(by_rank[rank], gaps[axis], count) / np.sqrt(k)
        for shift in random.integers(1, count, _PUSHES):
            gaps = here - np.roll(here, shift, axis=1)
            squares = np.einsum("ij,ij->j", gaps, gaps)
            gaps *= rate / ((0.05 + squares) * (1 + squares))
            here += gaps
            here -= np.roll(gaps, -shift, axis=1)
        if step % 20 == 0:
            progress("Drawing the map", step / _STEPS)
    return np.ascontiguousarray(here.T)
