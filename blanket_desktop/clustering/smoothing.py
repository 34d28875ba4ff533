"""Drawing items toward their neighbours, so that broad topics stand out from wording."""

import numpy as np

from ..arrays import Floats, Matrix
from ..numerics.neighbours import neighbour_graph
from ..numerics.pca import pca
from ..numerics.rows import unit_rows


def smoothed(points: Matrix, cosine: bool) -> tuple[Matrix, Matrix, Floats, tuple[str, ...]]:
    k = min(30, len(points) // 50)
    if k < 2:
        return points, points, np.ones(len(points)), ()
    reduced = unit_rows(pca(points, 96))
    found = neighbour_graph(reduced, k)[0]
    for _ in range(4):
        reduced = unit_rows(reduced + sum(reduced[column] for column in found.T))
    return reduced, points, np.ones(len(points)), ()
