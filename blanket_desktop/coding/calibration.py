"""From a model's scores to answers, and to probabilities that mean what they say."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats

_USUAL_SHARPNESS = 7.0
_USUAL_TICK = (5.0, 3.0, -2.0)
_TICKED = 0.4


@dataclass(frozen=True, eq=False)
class Calibration:
    """Scores are rows by codes, with "none of these" last. Only `possible` codes are given."""

    several: bool
    possible: Bools
    shape: Floats
    trust: Floats

    def chances(self, scores: Floats) -> Floats:
        """The probability of each code."""
        from scipy.special import expit, softmax

        scores = np.where(self.possible, scores, -1e3)
        if self.several:
            return np.asarray(expit(_tick_evidence(scores) @ self.shape))
        return np.asarray(softmax(scores * self.shape[0], axis=1))

    def decide(self, chances: Floats) -> tuple[Bools, Floats]:
        """Each row's ticks, and the probability that they are just what the user would give."""
        from scipy.special import expit

        ticks, evidence = self.weigh(chances)
        return ticks, expit(evidence @ self.trust)

    def weigh(self, chances: Floats) -> tuple[Bools, Floats]:
        best = chances.argmax(axis=1)
        ticks = best[:, None] == np.arange(chances.shape[1])
        if self.several:
            ticks[:, :-1] |= (chances[:, :-1] > _TICKED) & ~ticks[:, -1:]
            sure = np.where(ticks, chances, 1 - chances).prod(axis=1)
        else:
            sure = chances[ticks]
        sure = sure.clip(1e-3, 1 - 1e-3)
        return ticks, np.column_stack([np.log(sure / (1 - sure)), np.ones(len(sure))])


def calibrate(held_out: Floats, truth: Bools, possible: Bools, several: bool) -> Calibration:
    """From the coded rows' held-out scores. With few of them, it stays near what is usual."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    scores, truth_known = held_out[:, possible], truth[:, possible]
    if several:
        evidence = _tick_evidence(scores).reshape(-1, len(_USUAL_TICK))
        shape = _logistic(evidence, truth_known.ravel(), _USUAL_TICK, 0.3)
    else:

        def loss(change: float) -> float:
            logs = log_softmax(scores * _USUAL_SHARPNESS * np.exp(change), axis=1)
            return float(2 * change**2 - logs[truth_known].sum())

        best = minimize_scalar(loss, bounds=(-4, 2), method="bounded", options={"xatol": 0.01})
        shape = np.array([_USUAL_SHARPNESS * np.exp(best.x)])
    rough = Calibration(several, possible, shape, np.array([1.0, 0.0]))
    ticks, evidence = rough.weigh(rough.chances(held_out))
    return replace(rough, trust=_logistic(evidence, (ticks == truth).all(axis=1), (1.0, 0.0), 3))


def _tick_evidence(scores: Floats) -> Floats:
    """A code's score, how far it lies behind the row's best, and a constant."""
    behind = scores - scores.max(axis=1, keepdims=True)
    return np.stack([scores, behind, np.ones_like(scores)], axis=-1)


def _logistic(evidence: Floats, outcome: Bools, usual: tuple[float, ...], pull: float) -> Floats:
    """Logistic regression that is drawn toward `usual`, and so needs no row of either outcome."""
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, away = evidence @ weights, weights - usual
        total = (np.logaddexp(0, odds) - odds * outcome).sum() + pull * (away @ away) / 2
        return total, (expit(odds) - outcome) @ evidence + pull * away

    bounds = [(0.05, None)] + [(0, None)] * (len(usual) - 2) + [(None, None)]
    return np.asarray(minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds).x)
