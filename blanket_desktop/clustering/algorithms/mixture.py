"""scikit-learn's Gaussian mixture, whose clusters may differ in spread and shape."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints, Matrix
from ...numerics.kmeans import kmeans
from ...numerics.pca import pca
from ...numerics.rows import row_blocks
from ...parallel import one_blas_thread
from ...progress import Progress
from . import kmeans as by_kmeans
from .base import BaseSplitter

FITTED_ROWS = 1_500
MOST_DIMENSIONS = 40

_ROWS_PER_PART = 20
_LEAST_VARIANCE = 0.01
_TIED_SHARE = 0.15


@dataclass(frozen=True, eq=False)
class Mixture:
    """`cost` is the integrated completed likelihood (ICL): the BIC plus a charge for overlap.

    `lenient_cost` has the AIC in the BIC's place.
    """

    model: Any
    centre: Floats
    units: Floats
    cost: float
    lenient_cost: float

    def labels(self, points: Matrix) -> Ints:
        parts = ((points[rows] - self.centre) / self.units for rows in row_blocks(points))
        return np.concatenate([self.model.predict(part) for part in parts])


class Splitter(by_kmeans.Splitter):
    def split(self, rows: Ints, count: int) -> Ints:
        weights = self.space.weights[rows]
        if weights.sum() < _ROWS_PER_PART * count or len(rows) <= count:
            return super().split(rows, count)  # Too few rows to show a shape.
        points = self.space.points[rows]
        if points.shape[1] > MOST_DIMENSIONS:
            points = pca(points, MOST_DIMENSIONS)
        if weights.sum() > FITTED_ROWS:
            self.notices.add(
                f"Approximation: the Gaussian mixture was fitted to a sample of {FITTED_ROWS:,} "
                "items, and then applied to all."
            )
        # The model takes no weights, so a row is repeated as often as it counts.
        size = min(round(weights.sum()), FITTED_ROWS)
        marks = (np.arange(size) + 0.5) * weights.sum() / size
        sample = points[np.searchsorted(np.cumsum(weights), marks, side="right")]
        labels = fit_mixture(sample, count, self.settings.seed).labels(points)
        return labels if len(np.unique(labels)) == count else super().split(rows, count)

    def split_level(
        self, nodes: Sequence[Ints], counts: Sequence[int], stage: str, progress: Progress
    ) -> list[Ints]:
        is_large = [
            self.space.weights[rows].sum() >= _ROWS_PER_PART * count
            for rows, count in zip(nodes, counts, strict=True)
        ]
        answers: dict[int, Ints] = {}
        for large, method in ((True, BaseSplitter), (False, by_kmeans.Splitter)):
            if own := [place for place in range(len(nodes)) if is_large[place] == large]:
                asked = [nodes[place] for place in own], [counts[place] for place in own]
                answers.update(
                    zip(own, method.split_level(self, *asked, stage, progress), strict=True)
                )
        return [answers[place] for place in range(len(nodes))]


def fit_mixture(points: Matrix, count: int, seed: int) -> Mixture:
    """Started from K-Means, with or without correlations inside a cluster, whichever costs less."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    centre, units = points.mean(axis=0, dtype=np.float64), np.sqrt(_variance_floors(points))
    values = (points - centre) / units
    start = kmeans(points, count, seed=seed, starts=6)
    parts = [values[start == label] for label in np.unique(start)]
    precisions = [1 / (part.var(axis=0) + 1) for part in parts]
    fits = []
    for shape in ("diag", "full"):
        model = GaussianMixture(
            len(parts),
            covariance_type=shape,
            reg_covar=1.0,
            weights_init=[len(part) / len(values) for part in parts],
            means_init=[part.mean(axis=0) for part in parts],
            precisions_init=precisions if shape == "diag" else list(map(np.diag, precisions)),
            random_state=seed,
        )
        with one_blas_thread, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(values)
            overlap = -2 * np.log(model.predict_proba(values).max(axis=1)).sum()
            costs = [float(criterion(values) + overlap) for criterion in (model.bic, model.aic)]
        fits.append(Mixture(model, centre, units, *costs))
    return min(fits, key=lambda fit: fit.cost)


def tied_shares(points: Matrix) -> Floats:
    """Per column, the share of the rows with its commonest value; 0 if that is small."""
    shares = np.array([np.unique(each, return_counts=True)[1].max() for each in points.T])
    return np.asarray(np.where(shares > _TIED_SHARE * len(points), shares / len(points), 0))


def _variance_floors(points: Matrix) -> Floats:
    """A cluster that shrank onto one value of a category or a tied column would beat all others."""
    variances = points.var(axis=0, dtype=np.float64)
    return np.asarray(_LEAST_VARIANCE * variances + tied_shares(points) * variances.mean() + 1e-30)
