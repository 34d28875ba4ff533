"""Which rows are one patient: by ID, or else where chance cannot explain that they are equal."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...numerics.rows import distinct_rows, renumbered, sample_rows

_FITTED_ROWS = 3_000
_MOST_CLASSES = 12
_ROUNDS = 30
_SIMULATED_ROWS = 20_000


def repeats(values: Floats) -> Ints:
    """The same number for rows whose values are all the same."""
    return distinct_rows(np.nan_to_num(values, nan=np.inf).astype(np.float32, order="C"))[1]


def patient_groups(values: Floats, labels: Bools, ids: Ints | None = None) -> Ints:
    """A number for each patient, in order of first appearance. `ids` is -1 for a blank."""
    rows = np.arange(len(values))
    groups = np.full(len(rows), -1) if ids is None else ids
    unnamed = groups < 0
    groups = np.where(unnamed, groups.max() + 1 + rows, groups)
    if unnamed.any() and has_copies(values, labels):
        # A copy without an ID joins the first equal row, which is one with an ID if any has.
        patterns, named_first = repeats(values), np.argsort(unnamed, kind="stable")
        originals = named_first[np.unique(patterns[named_first], return_index=True)[1]]
        groups = np.where(unnamed & _mostly_filled(values), groups[originals[patterns]], groups)
    _, first_row, place = np.unique(groups, return_index=True, return_inverse=True)
    return renumbered(first_row[place])


def has_copies(values: Floats, labels: Bools) -> bool:
    """Whether far more rows are equal than among as many different people with such answers."""
    filled = _mostly_filled(values)
    values, labels = values[filled], labels[filled]
    if len(values) < 2:
        return False
    _, first, patterns = np.unique(repeats(values), return_index=True, return_inverse=True)
    if not (observed := len(values) - len(first)):
        return False
    # Copies share their outcome. The more often equal rows differ in it, as strangers do (1 here),
    # the further chance must be from explaining them: a computed column fools the simulation.
    differing = (labels != labels[first[patterns]]).sum() / observed / (2 * labels.var() or 1)
    margin = 1.5 + 100 * differing**2
    expected = _chance_repeats(values)
    return bool(observed > margin * expected + 4 * np.sqrt(expected))


def _mostly_filled(values: Floats) -> Bools:
    return np.asarray(np.isnan(values).mean(axis=1) <= 0.5)


def _chance_repeats(values: Floats) -> float:
    """The mean number of repeated rows in tables drawn from a latent class model of this one.

    Columns are independent only within a class, so answers that go together still do.
    """
    random = np.random.default_rng(0)
    codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in values.T])
    codes = sample_rows(codes, _FITTED_ROWS, 0)
    shares = _latent_classes(codes, random)
    counts = []
    for _ in range(_SIMULATED_ROWS // max(len(values), 1_000) + 1):
        hashes = []
        sizes = random.multinomial(len(values), shares.mean(axis=0))
        factors = random.integers(0, 2**63, size=len(codes.T))
        for members, size in zip(shares.T, sizes, strict=True):
            chances, drawn = members / members.sum(), np.zeros(size, dtype=np.int64)
            for column, factor in zip(codes.T, factors, strict=True):
                answers = np.repeat(column, random.multinomial(size, chances))
                drawn += random.permutation(answers) * factor
            hashes.append(drawn)
        counts.append(len(values) - len(np.unique(np.concatenate(hashes))))
    return float(np.mean(counts))


def _latent_classes(codes: Ints, random: np.random.Generator) -> Floats:
    """Each row's share in each class, by expectation-maximisation."""
    count = int(np.clip(len(codes) // 15, 3, _MOST_CLASSES))
    shares = random.dirichlet(np.ones(count), len(codes))
    for _ in range(_ROUNDS):
        sizes = shares.sum(axis=0)
        scores = np.tile(np.log(sizes), (len(codes), 1))
        for column in codes.T:
            totals = np.column_stack([np.bincount(column, each) for each in shares.T])
            scores += np.log(totals[column] / sizes)
        shares = np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-12
        shares /= shares.sum(axis=1, keepdims=True)
    return shares
