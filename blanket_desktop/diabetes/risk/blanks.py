"""What a blank could be, given the rest of its row, under a multivariate normal."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Ints
from ...numerics.rows import sample_rows
from ...parallel import blocks

_FITTED_ROWS = 5_000
_BLOCK_VALUES = 1 << 20
_ROUNDS = 15
_RIDGE = 1e-3


def conditionals(
    rows: Floats, mean: Floats, covariance: Floats
) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
    """Batches of rows with k blanks each.

    Yields the rows, their blank columns (rows x k), and those blanks' means (rows x k) and
    covariances (rows x k x k).
    """
    is_blank = np.isnan(rows)
    counts = is_blank.sum(axis=1)
    precision = np.linalg.inv(covariance)
    for count in np.unique(counts[counts > 0]):
        alike = np.flatnonzero(counts == count)
        for part in blocks(len(alike), _BLOCK_VALUES // (count * rows.shape[1])):
            batch = alike[part]
            blank = is_blank[batch]
            columns = np.nonzero(blank)[1].reshape(len(batch), count)
            # Most rows share their pattern of blanks with others, and so their covariance.
            packed = np.packbits(blank, axis=1)
            keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
            _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
            distinct = columns[first]
            spread = np.linalg.inv(precision[distinct[:, :, None], distinct[:, None]])[pattern]
            pull = (np.where(blank, 0, rows[batch] - mean) @ precision)[blank].reshape(
                columns.shape
            )
            yield batch, columns, mean[columns] - np.einsum("rij,rj->ri", spread, pull), spread


def expected_rows(rows: Floats, mean: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    """The rows with each blank at its expected value, and the sum of the blanks' covariances."""
    filled, width = rows.copy(), rows.shape[1]
    doubt = np.zeros(width * width)
    for batch, columns, means, spread in conditionals(rows, mean, covariance):
        filled[batch[:, None], columns] = means
        cells = columns[:, :, None] * width + columns[:, None]
        doubt += np.bincount(cells.ravel(), spread.ravel(), len(doubt))
    return filled, doubt.reshape(width, width)


def fit_normal(rows: Floats) -> tuple[Floats, Floats]:
    """The mean and covariance of z-scored rows with blanks, by expectation-maximisation."""
    rows = sample_rows(rows, _FITTED_ROWS, 0)
    identity = np.eye(rows.shape[1])
    mean, covariance = np.zeros(rows.shape[1]), identity
    for _ in range(_ROUNDS):
        filled, doubt = expected_rows(rows, mean, covariance)
        mean, before = filled.mean(axis=0), covariance
        filled -= mean
        covariance = (filled.T @ filled + (doubt + doubt.T) / 2) / len(rows) + _RIDGE * identity
        if not doubt.any() or np.abs(covariance - before).max() < 5e-3:
            break
    return mean, covariance
