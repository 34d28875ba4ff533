"""Whether there are enough patients to develop a model, by the criteria of Riley and others.

Statistics in Medicine 2019 (doi:10.1002/sim.7992) and BMJ 2020 (doi:10.1136/bmj.m441).
"""

import math
from dataclasses import dataclass

_SHRINKAGE, _OPTIMISM, _MARGIN = 0.9, 0.05, 0.05
ASSUMED_SHARE = 0.15


@dataclass(frozen=True)
class SampleSize:
    """`r_squared` is Cox and Snell's. If it `is_assumed`, it is 15% of the most that it can be."""

    patients: int
    parameters: int
    prevalence: float
    r_squared: float
    is_assumed: bool

    @classmethod
    def of(
        cls, patients: int, parameters: int, prevalence: float, r_squared: float | None = None
    ) -> "SampleSize":
        most = _most_r_squared(prevalence)
        # A model that explains next to nothing would need patients without end.
        if r_squared is None or r_squared < 0.01 * most:
            return cls(patients, parameters, prevalence, ASSUMED_SHARE * most, True)
        return cls(patients, parameters, prevalence, r_squared, False)

    @property
    def criteria(self) -> dict[str, int]:
        """The patients needed for little overfitting, little optimism, and a sure overall risk."""
        fit, share = self.r_squared, self.prevalence

        def patients(shrinkage: float) -> int:
            return math.ceil(self.parameters / ((shrinkage - 1) * math.log(1 - fit / shrinkage)))

        return {
            "shrinkage": patients(_SHRINKAGE),
            "optimism": patients(fit / (fit + _OPTIMISM * _most_r_squared(share))),
            "overall_risk": math.ceil((1.96 / _MARGIN) ** 2 * share * (1 - share)),
        }

    @property
    def needed(self) -> int:
        return max(self.criteria.values())

    @property
    def is_enough(self) -> bool:
        return self.patients >= self.needed

    @property
    def text(self) -> str:
        basis = "assumed" if self.is_assumed else "cross-validated"
        verdict = "large enough" if self.is_enough else "too small"
        return (
            f"The sample is {verdict} by Riley's criteria: it has {self.patients:,} patients, and "
            f"{self.parameters} parameters need {self.needed:,} (outcome in {self.prevalence:.1%}, "
            f"{basis} Cox-Snell R² {self.r_squared:.2g})."
        ) + " Use fewer predictors, or more patients." * (not self.is_enough)


def _most_r_squared(prevalence: float) -> float:
    return float(1 - (prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)) ** 2)
