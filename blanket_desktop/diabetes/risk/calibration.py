"""Whether predicted risks come true, and whether acting on them does any good."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...messages import counted
from ...numerics.intervals import Z_95, Estimate, wilson
from ..cohort.pooling import FEWEST_PATIENTS, round_step
from ..cohort.subgroups import Grouping
from ..learners import fit_logistic, logistic, logit
from ..performance import Performance, area_difference, area_under_roc, confusion
from .equation import cubes_of, restricted

FEWEST_CASES, CASES_TO_VALIDATE = 10, 100
THRESHOLDS = np.r_[1:10, 10:200:5, 200:1000:10] / 1000


@dataclass(frozen=True, eq=False)
class Rival:
    """`kind` is "single", "smaller" or "score". `scores` rank the patients; NaN is blank."""

    kind: str
    name: str
    scores: Floats
    risks: Floats

    @property
    def short_name(self) -> str:
        return {"single": f"{self.name} alone", "smaller": "Smaller model"}.get(
            self.kind, self.name
        )


@dataclass(frozen=True, eq=False)
class Subgroup:
    """It has no `check` with under ten cases or ten others: that would be noise, and disclose."""

    column: str
    level: str
    rows: int
    check: "RiskCheck | None"


@dataclass(frozen=True, eq=False)
class Comparison:
    """The model (`ours`) and a rival (`theirs`), on the patients that both have a risk for."""

    rival: Rival
    ours: "RiskCheck"
    theirs: "RiskCheck"
    auc: Estimate | None
    auc_gain: Estimate | None

    def benefit_gain(self, threshold: float) -> Estimate:
        """The paired difference in net benefit: cases found per patient, less false alarms."""
        gains = self.ours.benefits(threshold) - self.theirs.benefits(threshold)
        return self.ours.around(gains.mean(), gains.var() / len(gains))


@dataclass(frozen=True, eq=False)
class RiskCheck:
    """Risks beside the outcomes of patients that the model did not learn from.

    It serves cross-validation, sites left out and external validation alike. `independent` is
    distinct patients per row, so that a patient counts once in every interval.
    """

    labels: Bools
    risks: Floats
    independent: float = 1.0
    groupings: tuple[Grouping, ...] = ()
    rivals: tuple[Rival, ...] = ()

    @property
    def patients(self) -> int:
        return round(len(self.labels) * self.independent)

    @property
    def rarer(self) -> float:
        """The patients with the less common outcome."""
        return float(min(self.labels.sum(), (~self.labels).sum()) * self.independent)

    @property
    def size_text(self) -> str:
        rows = len(self.labels)
        return f"{rows:,} rows of " * (self.patients < rows) + counted(self.patients, "patient")

    @cached_property
    def auc(self) -> Estimate | None:
        return area_under_roc(self.labels, self.risks, self.independent)

    @cached_property
    def brier(self) -> Estimate:
        errors = (self.risks - self.labels) ** 2
        return self.around(errors.mean(), errors.var() / len(errors), floor=0)

    @property
    def r_squared(self) -> float:
        """Cox and Snell's."""
        scores, null = logit(self.risks), logit(np.array(self.labels.mean()))
        gain = self.labels * (scores - null) - np.logaddexp(0, scores) + np.logaddexp(0, null)
        return float(1 - np.exp(-2 * gain.mean()))

    @cached_property
    def line(self) -> tuple[Floats, Floats] | None:
        """The outcome's regression on the log odds: intercept and slope, and their covariance."""
        scores = logit(self.risks)
        if self.auc is None or self.auc.value in (0, 1) or np.ptp(scores) < 1e-9:
            return None
        return self._regression(scores[:, None], 1e-6)

    @property
    def slope(self) -> Estimate | None:
        """1 is ideal; below 1 the risks are too extreme. Undefined when the classes do not mix."""
        return self.line and self.around(self.line[0][1], self.line[1][1, 1] * self.independent)

    @cached_property
    def intercept(self) -> Estimate | None:
        """With the slope held at 1. Ideally 0; above it the risks are too low."""
        if self.auc is None:
            return None
        scores, shift = logit(self.risks), 0.0
        for _ in range(60):
            fitted = logistic(scores + shift)
            information = float(fitted @ (1 - fitted)) + 1e-12
            step = float((self.labels - fitted).sum()) / information
            shift += max(-1.0, min(step, 1.0))
            if abs(step) < 1e-8:
                break
        return self.around(shift, 1 / information)

    @property
    def observed_over_expected(self) -> float:
        return float(self.labels.sum() / max(self.risks.sum(), 1e-12))

    @property
    def observed_ratio(self) -> Estimate | None:
        """`observed_over_expected`, with the interval of a ratio of means on the log scale."""
        if self.auc is None:
            return None
        ratio = self.observed_over_expected
        variance = ((self.labels - ratio * self.risks) ** 2).sum() / self.labels.sum() ** 2
        return Estimate(ratio, *np.exp(self.around(np.log(ratio), variance)[1:]).tolist())

    @property
    def faults(self) -> tuple[str, ...]:
        """How the risks are clearly, and by over a tenth, off: "too low", "too extreme"..."""
        found = []
        for estimate, (below, above) in (
            (self.observed_ratio, ("too high", "too low")),
            (self.slope, ("too extreme", "too moderate")),
        ):
            if (
                estimate
                and not estimate.low <= 1 <= estimate.high
                and abs(estimate.value - 1) > 0.1
            ):
                found.append(above if estimate.value > 1 else below)
        return tuple(found)

    def at(self, threshold: float) -> Performance:
        counts = confusion(self.labels, self.risks >= threshold)
        return Performance(*counts, self.auc, self.independent)

    @cached_property
    def bins(self) -> Floats:
        """Up to ten groups by risk, each as: mean risk, observed share, its low and high."""
        count = int(np.clip(len(self.risks) // 20, 1, 10))
        return np.array(
            [
                (
                    self.risks[rows].mean(),
                    *wilson(self.labels[rows].mean(), len(rows) * self.independent),
                )
                for rows in np.array_split(np.argsort(self.risks, kind="stable"), count)
            ]
        )

    @cached_property
    def smooth(self) -> Floats:
        """Rows like those of `bins`, along a restricted cubic spline; no rows if undefined."""
        scores, rarer = logit(self.risks), min(self.labels.sum(), (~self.labels).sum())
        if self.line is None or rarer < FEWEST_CASES:
            return np.empty((0, 4))
        knots = np.unique(np.quantile(scores, np.linspace(0.05, 0.95, 3 if rarer < 100 else 5)))
        centre, scale = scores.mean(), scores.std()

        def basis(scores: Floats) -> Floats:
            z, places = (scores - centre) / scale, (knots - centre) / scale
            return np.column_stack([z, cubes_of(z, places) @ restricted(places)])

        weights, covariance = self._regression(basis(scores), 1e-3)
        low, high = np.sort(scores)[[FEWEST_PATIENTS - 1, -FEWEST_PATIENTS]]
        spread = logistic(np.linspace(low, high, 20))
        risks = np.unique(np.r_[np.linspace(spread[0], spread[-1], 40), spread])
        design = np.column_stack([np.ones(len(risks)), basis(logit(risks))])
        half = Z_95 * np.sqrt(np.maximum((design @ covariance * design).sum(axis=1), 0))
        curve = logistic((design @ weights)[:, None] + np.outer(half, [0, -1, 1]))
        return np.column_stack([risks, curve])

    @cached_property
    def histogram(self) -> tuple[Floats, Ints]:
        """Round edges that suit the risks, and the rows in each bin; the last has all above."""
        top = max(float(np.quantile(self.risks, 0.995)), 0.01)
        step = round_step(top / 20)
        edges = np.arange(np.ceil(top / step) + 1) * step
        return edges, np.histogram(np.minimum(self.risks, edges[-1]), edges)[0]

    @cached_property
    def net_benefit(self) -> tuple[Floats, Floats, Floats]:
        """The decision curve: thresholds, then the benefit of the model and of flagging all."""
        false, true = (
            (len(each) - np.searchsorted(np.sort(each), THRESHOLDS)) / len(self.risks)
            for each in (self.risks[~self.labels], self.risks[self.labels])
        )
        harm, prevalence = THRESHOLDS / (1 - THRESHOLDS), self.labels.mean()
        return THRESHOLDS, true - false * harm, prevalence - (1 - prevalence) * harm

    def benefits(self, threshold: float) -> Floats:
        """What each row adds to the net benefit."""
        worth = np.where(self.labels, 1, -threshold / (1 - threshold))
        return np.where(self.risks >= threshold, worth, 0)

    @cached_property
    def subgroups(self) -> list[Subgroup]:
        found = []
        for grouping in self.groupings:
            for place, level in enumerate(grouping.levels):
                part = self._part(grouping.codes == place)
                check = part if part.rarer >= FEWEST_CASES else None
                found.append(Subgroup(grouping.name, level, len(part.labels), check))
        return found

    @cached_property
    def comparisons(self) -> list[Comparison]:
        found = []
        for rival in self.rivals:
            if (known := ~np.isnan(rival.risks)).any():
                ours, scores = self._part(known), rival.scores[known]
                theirs = RiskCheck(ours.labels, rival.risks[known], self.independent)
                area = area_under_roc(ours.labels, scores, self.independent)
                gain = area_difference(ours.labels, ours.risks, scores, self.independent)
                found.append(Comparison(rival, ours, theirs, area, gain))
        return found

    def around(self, value: float, variance: float, floor: float = -np.inf) -> Estimate:
        """`variance` is as if each row were another patient."""
        half = Z_95 * float(np.sqrt(variance / self.independent))
        return Estimate(float(value), max(float(value) - half, floor), float(value) + half)

    def _part(self, rows: Bools) -> "RiskCheck":
        return RiskCheck(self.labels[rows], self.risks[rows], self.independent)

    def _regression(self, columns: Floats, penalty: float) -> tuple[Floats, Floats]:
        intercept, slopes = fit_logistic(columns, self.labels, penalty)
        design, weights = (
            np.column_stack([np.ones(len(columns)), columns]),
            np.r_[intercept, slopes],
        )
        fitted = logistic(design @ weights)
        information = design.T @ (design * (fitted * (1 - fitted))[:, None])
        return weights, np.linalg.inv(
            information + penalty * np.eye(len(weights))
        ) / self.independent
