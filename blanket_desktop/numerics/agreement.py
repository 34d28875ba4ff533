"""Agreement between two groupings, from their table of counts.

These equal scikit-learn's, whose import alone takes longer than a small job.
"""

from math import lgamma

import numpy as np

from ..arrays import Array, Ints


def purity(counts: Ints) -> float:
    """The share of items that belong to their row's largest column."""
    return float(counts.max(axis=1).sum() / counts.sum())


def adjusted_rand(counts: Ints) -> float:
    """Hubert and Arabie, 1985."""
    both, rows, columns = _pairs(counts), _pairs(counts.sum(axis=1)), _pairs(counts.sum(axis=0))
    if both == rows == columns:
        return 1.0
    expected = rows * columns / _pairs(counts.sum(keepdims=True))
    return (both - expected) / ((rows + columns) / 2 - expected)


def adjusted_mutual_information(counts: Ints) -> float:
    """Vinh et al., 2010, normalised by the mean of the two entropies."""
    rows, columns = (sums[sums > 0] for sums in (counts.sum(axis=1), counts.sum(axis=0)))
    if np.count_nonzero(counts) == len(rows) == len(columns):
        return 1.0
    entropies = _entropy(rows) + _entropy(columns)
    expected = _expected_information(rows, columns)
    return (entropies - _entropy(counts[counts > 0]) - expected) / (entropies / 2 - expected)


def _pairs(counts: Array) -> float:
    return float((counts * (counts - 1.0)).sum() / 2)


def _entropy(counts: Array) -> float:
    shares = counts / counts.sum()
    return float(-shares @ np.log(shares))


def _expected_information(rows: Ints, columns: Ints) -> float:
    total = int(rows.sum())
    log_factorial = np.concatenate([[0], np.cumsum(np.log(np.arange(1, total + 1)))])
    column, repeats = np.unique(columns, return_counts=True)
    column = column[:, None]
    expected = 0.0
    for row, times in zip(*np.unique(rows, return_counts=True), strict=True):
        # A cell is hypergeometric; counts far from its mean have no measurable chance.
        mean = row * column / total
        reach = int(10 * np.sqrt(mean.max())) + 20
        offered = np.maximum(mean.astype(np.intp) - reach, 1) + np.arange(2 * reach)
        cell = np.clip(offered, np.maximum(row + column - total, 1), np.minimum(row, column))
        log_chance = -lgamma(total + 1) + sum(
            log_factorial[part] for part in (row, column, total - row, total - column)
        )
        log_chance = log_chance - sum(
            log_factorial[part]
            for part in (cell, row - cell, column - cell, total - row - column + cell)
        )
        terms = cell / total * np.log(cell / mean) * np.exp(log_chance) * (cell == offered)
        expected += float(times * repeats @ terms.sum(axis=1))
    return expected
