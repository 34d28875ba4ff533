"""Whether predicted risks come true, and whether acting on them does any good."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats
from ..learners import fit_logistic, logistic, logit
from ..performance import Z_95, Estimate, Performance, area_under_roc, confusion, wilson


@dataclass(frozen=True, eq=False)
class RiskCheck:
    """Risks beside the outcomes of patients that the model did not learn from."""

    labels: Bools
    risks: Floats
    independent: float = 1.0

    @cached_property
    def auc(self) -> Estimate | None:
        return area_under_roc(self.labels, self.risks, self.independent)

    @cached_property
    def brier(self) -> Estimate:
        errors = (self.risks - self.labels) ** 2
        return self._around(errors.mean(), errors.var() / len(errors), floor=0)

    @cached_property
    def slope(self) -> Estimate | None:
        """1 is ideal; below 1 the risks are too extreme. Undefined when the classes do not mix."""
        scores = logit(self.risks)
        if self.auc is None or self.auc.value in (0, 1) or np.ptp(scores) < 1e-9:
            return None
        intercept, (slope,) = fit_logistic(scores[:, None], self.labels, 1e-6)
        fitted = logistic(intercept + slope * scores)
        weights = fitted * (1 - fitted) + 1e-12
        information = weights @ (scores - np.average(scores, weights=weights)) ** 2
        return self._around(slope, 1 / float(information))

    @property
    def observed_over_expected(self) -> float:
        return float(self.labels.sum() / max(self.risks.sum(), 1e-12))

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
    def net_benefit(self) -> tuple[Floats, Floats, Floats]:
        """The decision curve: thresholds, then the benefit of the model and of flagging all."""
        thresholds = np.arange(1, 100, dtype=np.float64) / 100
        false, true = (
            (len(each) - np.searchsorted(np.sort(each), thresholds)) / len(self.risks)
            for each in (self.risks[~self.labels], self.risks[self.labels])
        )
        harm, prevalence = thresholds / (1 - thresholds), self.labels.mean()
        return thresholds, true - false * harm, prevalence - (1 - prevalence) * harm

    def _around(self, value: float, variance: float, floor: float = -np.inf) -> Estimate:
        half = Z_95 * float(np.sqrt(variance / self.independent))
        return Estimate(float(value), max(float(value) - half, floor), float(value) + half)
