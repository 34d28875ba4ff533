"""How far several sets of rows differ: the largest standardised difference, and a p-value."""

import numpy as np

from ..arrays import Floats, Ints
from .evidence import share

_LEAST_EXPECTED = 5


def difference_of_numbers(sets: list[Floats]) -> float:
    means, variances = np.array([(each.mean(), each.var(ddof=1)) for each in sets]).T
    gaps, pooled = np.abs(means - means[:, None]), np.sqrt((variances + variances[:, None]) / 2)
    return float(np.where(pooled > 0, share(gaps, pooled), np.where(gaps > 0, np.inf, 0)).max())


def difference_of_counts(counts: Ints) -> float:
    """Yang and Dalton's (2012), which for two answers is the usual one between proportions."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    spreads = shares[:, :, None] * (np.eye(counts.shape[1]) - shares[:, None, :])
    largest = 0.0
    for at in range(1, len(shares)):
        gaps = (shares[:at] - shares[at])[:, :, None]
        # Themes that share no answer differ without limit; the small addition shows that.
        pooled = (spreads[:at] + spreads[at]) / 2 + 1e-12 * np.eye(counts.shape[1])
        largest = max(largest, (gaps * np.linalg.solve(pooled, gaps)).sum(axis=1).max())
    return float(np.sqrt(largest)) if largest < 1e9 else np.inf


def p_of_numbers(sets: list[Floats], is_skewed: bool) -> float:
    from scipy import special

    if is_skewed or not all(np.ptp(each) for each in sets):
        return float(special.chdtrc(len(sets) - 1, _kruskal_wallis(sets)))
    # Welch's analysis of variance.
    count, sizes = len(sets), np.array([len(each) for each in sets])
    means, weights = np.array([(each.mean(), len(each) / each.var(ddof=1)) for each in sets]).T
    between = weights @ (means - np.average(means, weights=weights)) ** 2 / (count - 1)
    unequal = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (count**2 - 1)
    ratio = between / (1 + 2 * (count - 2) * unequal)
    return float(special.fdtrc(count - 1, 1 / (3 * unequal), ratio))


def p_of_counts(counts: Ints) -> float:
    """NaN where too many cells are small for the chi-squared test, by Cochran's rule."""
    from scipy import special

    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0) / counts.sum())
    if expected.min() >= 1 and (expected < _LEAST_EXPECTED).mean() <= 0.2:
        freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
        return float(special.chdtrc(freedom, ((counts - expected) ** 2 / expected).sum()))
    if counts.shape != (2, 2):
        return np.nan
    from scipy import stats

    return float(stats.fisher_exact(counts).pvalue)


def _kruskal_wallis(sets: list[Floats]) -> float:
    """Its H, corrected for ties. Importing scipy.stats takes longer than all of Table 1."""
    _, which, ties = np.unique(np.concatenate(sets), return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - ties / 2 - len(which) / 2)[which]
    parts = np.split(ranks, np.cumsum([len(each) for each in sets[:-1]]))
    between = sum(part.sum() ** 2 / len(part) for part in parts)
    return float(share(np.asarray(between), ranks.var(ddof=1)))
