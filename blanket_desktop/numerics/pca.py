"""Principal components from the covariance matrix, in blocks."""

import numpy as np

from ..arrays import Matrix
from ..parallel import map_threads, one_blas_thread
from .rows import row_blocks

_FITTED_ROWS = 50_000


@one_blas_thread
def pca(points: Matrix, dimensions: int) -> Matrix:
    """The points, centred, on their first axes; never more axes than they have columns or rows."""
    fitted = points[:: -(-len(points) // _FITTED_ROWS)]
    mean = fitted.mean(axis=0, dtype=np.float64).astype(np.float32)
    fitted = fitted - mean
    fitted /= max(np.abs(fitted).max(), np.float32(1e-30))
    if len(fitted) < fitted.shape[1]:
        axes = np.linalg.svd(fitted, full_matrices=False)[2].T
    else:
        axes = np.linalg.eigh((fitted.T @ fitted).astype(np.float64))[1][:, ::-1]
    axes = axes[:, :dimensions].astype(np.float32)
    # An axis has no direction of its own; fix one, so that results repeat.
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    reduced = np.empty((len(points), axes.shape[1]), dtype=np.result_type(points, axes))
    map_threads(
        lambda rows: np.matmul(points[rows] - mean, axes, reduced[rows]), row_blocks(points)
    )
    return reduced
