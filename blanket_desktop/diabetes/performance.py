"""How well predictions separate the classes, with 95% intervals."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..numerics.intervals import Z_95, Estimate, wilson
from .folds import UNSCORED, Predictions

FEWEST_SURVIVORS = 10
RATES = {
    "accuracy": "Accuracy",
    "error_rate": "Error rate",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "f_measure": "F-measure",
    "auc": "AUC",
}


@dataclass(frozen=True)
class Performance:
    """A confusion matrix and its rates; None is undefined.

    `independent` is distinct patients per row: repeated rows widen the intervals. A class with
    under `fewest` rows has no rates.
    """

    tp: int
    fp: int
    tn: int
    fn: int
    auc: Estimate | None = None
    independent: float = 1.0
    fewest: int = 1

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.tn + self.fp

    @property
    def scored(self) -> int:
        return self.positives + self.negatives

    @property
    def accuracy(self) -> Estimate | None:
        return self._share(self.tp + self.tn, self.scored)

    @property
    def always_no(self) -> float | None:
        """The accuracy of calling everyone negative."""
        return self.negatives / self.scored if self.scored else None

    @property
    def beats_guessing(self) -> bool:
        """Whether the accuracy's whole interval is above that of one answer for everyone."""
        accuracy = self.accuracy
        commoner = max(self.positives, self.negatives)
        return accuracy is not None and accuracy.low * self.scored > commoner

    @property
    def error_rate(self) -> Estimate | None:
        return self._share(self.fp + self.fn, self.scored)

    @property
    def sensitivity(self) -> Estimate | None:
        return self._share(self.tp, self.positives) if self.positives >= self.fewest else None

    @property
    def specificity(self) -> Estimate | None:
        return self._share(self.tn, self.negatives) if self.negatives >= self.fewest else None

    @property
    def precision(self) -> Estimate | None:
        return self._share(self.tp, self.tp + self.fp) if self.sensitivity else None

    @property
    def f_measure(self) -> Estimate | None:
        # F rises with the Jaccard index, which is a plain proportion and so has an interval.
        jaccard = self._share(self.tp, self.tp + self.fp + self.fn) if self.sensitivity else None
        return jaccard and Estimate(*(2 * each / (1 + each) for each in jaccard))

    def rates(self) -> dict[str, Estimate | None]:
        return {name: getattr(self, name) for name in RATES}

    def _share(self, count: int, total: int) -> Estimate | None:
        return wilson(count / total, total * self.independent) if total else None


def confusion(labels: Bools, flagged: Bools) -> tuple[int, int, int, int]:
    """True positives, false positives, true negatives, false negatives."""
    tn, fp, fn, tp = np.bincount(2 * labels + flagged, minlength=4).tolist()
    return tp, fp, tn, fn


def area_under_roc(labels: Bools, scores: Floats, independent: float = 1.0) -> Estimate | None:
    """With DeLong's variance, and the interval taken on the log-odds scale."""
    if labels.all() or not labels.any():
        return None
    placements = _placements(np.sort(scores[labels]), np.sort(scores[~labels]))
    area = float(placements[0].mean())
    if area in (0, 1):
        return wilson(area, min(map(len, placements)) * independent)
    variance = sum(float(each.var()) / max(len(each) - 1, 1) for each in placements) / independent
    odds = area / (1 - area)
    factor = math.exp(min(Z_95 * math.sqrt(variance) / (area * (1 - area)), 50))
    return Estimate(area, odds / (odds + factor), odds * factor / (1 + odds * factor))


def area_difference(
    labels: Bools, scores: Floats, others: Floats, independent: float = 1.0
) -> Estimate | None:
    """The AUC of `scores` less that of `others` on the same patients, by DeLong's method."""
    if min(labels.sum(), (~labels).sum()) < 2:
        return None
    own, rival = (_placements(each[labels], each[~labels]) for each in (scores, others))
    gaps = [ours - theirs for ours, theirs in zip(own, rival, strict=True)]
    half = Z_95 * math.sqrt(sum(each.var(ddof=1) / len(each) for each in gaps) / independent)
    gain = float(gaps[0].mean())
    return Estimate(gain, gain - half, gain + half)


def _placements(positives: Floats, negatives: Floats) -> list[Floats]:
    """For each patient, the share of the other class below. scikit-learn gives only their mean."""
    return [
        (np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right"))
        / (2 * len(others))
        for own, others in ((positives, np.sort(negatives)), (negatives, np.sort(positives)))
    ]


def independent_share(groups: Ints) -> float:
    return float(np.count_nonzero(np.bincount(groups)) / len(groups)) if len(groups) else 1.0


def assess(predictions: Predictions, groups: Ints, cut: float = 0.0) -> Performance:
    """All folds together. Scores above `cut` predict the positive class."""
    scored = predictions.folds != UNSCORED
    return _assess(predictions, groups, scored, cut, 1 if scored.all() else FEWEST_SURVIVORS)


def assess_folds(predictions: Predictions, groups: Ints, cut: float = 0.0) -> list[Performance]:
    folds = predictions.folds
    return [
        _assess(predictions, groups, folds == fold, cut, 1)
        for fold in np.unique(folds[folds != UNSCORED])
    ]


def _assess(
    predictions: Predictions, groups: Ints, rows: Bools, cut: float, fewest: int
) -> Performance:
    labels, scores = predictions.labels[rows], predictions.scores[rows]
    independent = independent_share(groups[rows])
    has_both = min(labels.sum(), (~labels).sum()) >= fewest
    area = area_under_roc(labels, scores, independent) if has_both else None
    return Performance(*confusion(labels, scores > cut), area, independent, fewest)


def roc_curve(predictions: Predictions, points: int = 400) -> tuple[Floats, Floats]:
    """False and true positive rates, at no more than about `points` cuts."""
    # scikit-learn's takes four times as long, and has a point for each patient.
    scored = predictions.folds != UNSCORED
    labels, scores = predictions.labels[scored], predictions.scores[scored]
    cuts = np.unique(scores)
    cuts = np.r_[-np.inf, cuts[:: len(cuts) // points + 1], np.inf]
    false, true = (
        1 - np.sort(each).searchsorted(cuts[::-1]) / max(len(each), 1)
        for each in (scores[~labels], scores[labels])
    )
    return np.asarray(false), np.asarray(true)
