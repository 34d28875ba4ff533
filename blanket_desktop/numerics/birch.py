"""BIRCH's first phase (Zhang et al., 1996): one scan that gathers rows into tight subclusters.

Rows arrive in batches and meet all subclusters in one matrix product, which takes the place of
the paper's tree of summaries.
"""

import numpy as np

from ..arrays import Floats, Ints, Matrix
from ..parallel import blocks
from .neighbours import nearest
from .rows import centred, label_sums, squared_norms

_MAX_BATCH = 1024


def birch_subclusters(points: Matrix, weights: Floats, threshold: float, most: int) -> Ints:
    """Each row's subcluster. A row joins its nearest if the radius stays within `threshold`.

    While there are more than `most` subclusters, the threshold rises.
    """
    points = centred(points)
    labels = np.empty(len(points), dtype=np.intp)
    # Per subcluster: the weighted sums of its rows, of their squared norms, and of ones.
    features = np.empty((0, points.shape[1] + 2))
    for rows in blocks(len(points), min(_MAX_BATCH, max(16, len(points) // 16))):
        batch, mass = points[rows], weights[rows]
        own = np.column_stack([batch, squared_norms(batch), np.ones(len(batch))]) * mass[:, None]
        found = np.full(len(batch), -1)
        if len(features):
            centres = (features[:, :-2] / features[:, -1:]).astype(np.float32)
            closest = nearest(batch, centres, 1)[0][:, 0]
            fits = _squared_radii(features[closest] + own) <= threshold**2
            # Rows that each fit may be too many together.
            joined = features + label_sums(own, np.where(fits, closest, -1), len(features))
            fits &= (_squared_radii(joined) <= threshold**2)[closest]
            found[fits] = closest[fits]
        left_over = np.flatnonzero(found < 0)
        if len(left_over):
            found[left_over] = len(features) + _gather(batch[left_over], threshold)
        labels[rows] = found
        grown = label_sums(own, found, max(len(features), found.max() + 1))
        grown[: len(features)] += features
        features = grown
        if len(features) > most:
            threshold *= 1.1
    return labels


def _squared_radii(features: Floats) -> Floats:
    totals = features[:, -1]
    return np.asarray(features[:, -2] / totals - squared_norms(features[:, :-2]) / totals**2)


def _gather(points: Matrix, threshold: float) -> Ints:
    """New subclusters: a row joins the first row within the threshold, if that row starts one."""
    norms = squared_norms(points)
    is_near = norms[:, None] + norms - 2 * points @ points.T <= threshold**2
    np.fill_diagonal(is_near, True)
    first = is_near.argmax(axis=1)
    leader = np.where(first[first] == first, first, np.arange(len(points)))
    return np.unique(leader, return_inverse=True)[1]
