"""How good the model's codes are, judged on the random rows alone. Intervals are 95%."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..clustering.items.codes import NONE_OF_THESE
from ..numerics.intervals import Z_95, Estimate, wilson
from ..parallel import one_blas_thread
from .learn import FEWEST_CHECKS, Learnt
from .model import fit

LEVELS = (0.8, 0.9, 0.95)
_WORTH_MORE = 0.015
# Held-out errors share their models, and so vary more than independent ones would.
_DEPENDENCE = 1.3
_BANDS, _LEAST_WEIGHT = 6, 1e-3


@dataclass(frozen=True)
class CodeFigures:
    """`count` rows have the code, `by_user` of them from the user.

    `share` is of the rows with a text, corrected for the model's errors. An estimate is None where
    the random rows cannot give it.
    """

    name: str
    count: int
    by_user: int
    share: Estimate | None
    precision: Estimate | None
    recall: Estimate | None


@dataclass(frozen=True)
class Confusion:
    """In `count` coded rows, the user gave `given` and the model would have given `predicted`."""

    given: str
    predicted: str
    count: int


@dataclass(frozen=True, eq=False)
class Reach:
    """The model's surest `reached` rows are together as accurate as the `level`.

    `left` has the other rows, least sure first. `threshold` is the lowest confidence that counts.
    """

    level: float
    reached: int
    left: Ints
    threshold: float | None


@dataclass(frozen=True)
class Assessment:
    """`accuracy` is how often the model gives just the user's answer, in the rows that it codes.

    It is judged on `checked` random rows.
    `codes` ends with "None of these" if a row has it. `curve` pairs numbers of coded rows with
    accuracies, and `gain` is what the last doubling of them brought. `f1` is over all ticks.
    """

    accuracy: Estimate | None
    checked: int
    f1: float | None
    codes: tuple[CodeFigures, ...]
    confusions: tuple[Confusion, ...]
    curve: tuple[tuple[int, float], ...]
    gain: float | None

    @property
    def more_would_help(self) -> bool | None:
        if self.gain is None or self.accuracy is None:
            return None
        if self.accuracy.value > 1 - _WORTH_MORE:
            return False
        # A flat curve on few rows is as likely to be noise.
        return self.gain >= _WORTH_MORE or (self.checked < 100 and self.accuracy.value < 0.95)

    @property
    def advice(self) -> str:
        """Whether more coding would help, as a sentence."""
        if self.more_would_help is None or self.gain is None:
            return "Too few random rows are coded to say whether more coding would help."
        if not self.more_would_help:
            return "The accuracy has levelled off. More coding would mostly narrow the intervals."
        if self.gain < _WORTH_MORE:
            return "Code more rows: there are too few to show that the accuracy has levelled off."
        gain = f"about {100 * self.gain:.0f} percentage points"
        return f"More coding should help: each doubling of the coded rows has added {gain}."


@one_blas_thread
def assess(learnt: Learnt) -> Assessment:
    book, checks = learnt.codebook, np.isin(learnt.coded, learnt.sample.rows) & learnt.is_checked
    said, confidence = learnt.calibration.decide(learnt.held_out)
    truth, ticks = learnt.truth[checks], said[checks]
    weights, names = _still_uncoded(learnt, confidence)[checks], (*book.names, NONE_OF_THESE)
    used = np.bincount(learnt.given[learnt.given >= 0], minlength=len(learnt.answers))
    counts, shares = used @ book.ticks(learnt.answers), corrected_shares(learnt)
    codes = tuple(
        CodeFigures(
            name,
            int(counts[n]),
            int(book.counts[n]),
            shares[n] if shares else None,
            _rate(truth[:, n], weights * ticks[:, n]),
            _rate(ticks[:, n], weights * truth[:, n]),
        )
        for n, name in enumerate(names)
        if counts[n] or n < len(book.codes)
    )
    mixed = (learnt.truth & ~said).T.astype(np.float32) @ (said & ~learnt.truth)
    pairs = sorted(np.argwhere(mixed > 1).tolist(), key=lambda pair: -mixed[tuple(pair)])
    curve = _curve(learnt, checks)
    sizes, accuracies = np.array(curve[-3:]).reshape(-1, 2).T
    rest = max(len(learnt.features.order) - len(learnt.coded), len(truth))
    # With a single code, the model cannot be wrong on the coded rows.
    is_known = len(truth) and learnt.calibration.possible.sum() > 1
    return Assessment(
        _rate((truth == ticks).all(axis=1), weights, rest) if is_known else None,
        len(truth),
        _f1(truth, ticks, weights) if is_known else None,
        codes,
        tuple(Confusion(names[a], names[b], int(mixed[a, b])) for a, b in pairs[:20]),
        curve if is_known else (),
        float(np.polyfit(np.log2(sizes), accuracies, 1)[0]) if len(curve) > 1 else None,
    )


def reach(learnt: Learnt, level: float) -> Reach:
    """For a `level` of accuracy from 0 to 1. No row reaches it while the model is unchecked."""
    rows = np.flatnonzero((learnt.given >= 0) & ~learnt.by_user)
    confidence = np.nan_to_num(learnt.confidence[rows]) * learnt.is_checked
    order = np.argsort(-confidence, kind="stable")
    reached = np.count_nonzero(np.cumsum(confidence[order] - level) >= 0)
    threshold = float(confidence[order[reached - 1]]) if reached else None
    return Reach(level, int(reached), rows[order[reached:]][::-1], threshold)


def corrected_shares(learnt: Learnt) -> list[Estimate]:
    """For each code and "none of these"; none while the model is unchecked.

    Prediction-powered inference: the model's mean chance of a code over all rows, plus its mean
    error on the random rows.
    """
    total, known = len(learnt.features.order), learnt.truth.sum(axis=0)
    if total == len(learnt.coded):
        return [Estimate(share, share, share) for share in (known / total).tolist()]
    if not learnt.is_checked or learnt.calibration.possible.sum() < 2:
        return []
    errors = learnt.truth - learnt.held_out
    apart = errors[np.isin(learnt.coded, learnt.sample.apart)]
    errors = errors[np.isin(learnt.coded, learnt.sample.rows)]
    size, rest = len(errors), total - len(apart)
    counts = learnt.expected + apart.sum(axis=0) + rest * errors.mean(axis=0)
    # Two made-up errors keep the interval open for a code in which the sample shows none.
    variance = (size * errors.var(axis=0) + 2) / (size + 1)
    margin = rest * Z_95 * np.sqrt(variance / size * (1 - size / rest))
    most = known + total - len(learnt.coded)
    value = counts.clip(known, most)
    if not learnt.codebook.several and (unknown := (value - known).sum()):
        value = known + (value - known) * (total - len(learnt.coded)) / unknown
    low = np.minimum(counts - margin, value).clip(known, most)
    high = (np.maximum(counts, value) + margin).clip(known, most)
    return [Estimate(*each) for each in (np.column_stack([value, low, high]) / total).tolist()]


def _still_uncoded(learnt: Learnt, confidence: Floats) -> Floats:
    """For each coded row, the share of the rows with about its confidence that the model codes.

    The user takes the hard rows away, so a hard random row says less about those that remain.
    """
    left = learnt.confidence[~learnt.by_user]
    if not len(left := left[~np.isnan(left)]):
        return np.ones(len(confidence))
    edges = np.quantile(np.append(confidence, left), np.arange(1, _BANDS) / _BANDS)
    bands = np.searchsorted(edges, confidence)
    uncoded = np.bincount(np.searchsorted(edges, left), minlength=_BANDS)[bands]
    return np.maximum(uncoded / (uncoded + np.bincount(bands)[bands]), _LEAST_WEIGHT)


def _rate(is_right: Bools, weights: Floats, rest: float = np.inf) -> Estimate | None:
    """`rest` is how many rows the rate is to hold for, since they too are a matter of chance."""
    if not weights.any():
        return None
    size = weights.sum() ** 2 / (weights @ weights)
    rate = np.average(is_right, weights=weights)
    return wilson(float(rate), float(1 / (_DEPENDENCE / size + 1 / rest)))


def _f1(truth: Bools, ticks: Bools, weights: Floats) -> float:
    both = truth.sum(axis=1) + ticks.sum(axis=1)
    return float(2 * weights @ (truth & ticks).sum(axis=1) / (weights @ both))


def _curve(learnt: Learnt, checks: Bools) -> tuple[tuple[int, float], ...]:
    """The accuracy on the random rows, had only a part of the coded rows been there."""
    if not checks.any():
        return ()
    examples, truth, points = learnt.examples, learnt.truth[checks], []
    rows, places = learnt.coded[checks][:2_000], np.flatnonzero(checks)[:2_000]

    def accuracy(size: int, seed: int) -> float:
        part = np.random.default_rng(seed).permutation(examples.coded)[:size]
        model = fit(examples.of_coded(part), learnt.model.recipe)
        scores: Floats = model.scores(learnt.features, rows)
        _, seen, own = np.intersect1d(places, part, return_indices=True)
        scores[seen] = model.held_out[own]
        ticks = learnt.calibration.decide(learnt.calibration.chances(scores))[0]
        return float((ticks == truth[: len(rows)]).all(axis=1).mean())

    for size in (examples.coded // part for part in (8, 4, 2)):
        if size >= FEWEST_CHECKS:
            seeds = range(5 if size < 500 else 1)
            points.append((size, float(np.mean([accuracy(size, seed) for seed in seeds]))))
    ticks = learnt.calibration.decide(learnt.held_out[checks])[0]
    return (*points, (examples.coded, float((ticks == truth).all(axis=1).mean())))
