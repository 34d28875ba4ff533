"""What to show the user next. Both functions are instant, and take a `Learnt` that lags behind."""

from dataclasses import dataclass

import numpy as np

from ..clustering.items.codes import Answer
from .features import shuffled
from .learn import FEWEST_CHECKS, Learnt
from .result import Coding
from .sample import random_rows

_ONE_IN = 5
_FIRST_CHECKS = 20


def next_rows(coding: Coding, book: int | str, learnt: Learnt | None, count: int = 1) -> list[int]:
    """The uncoded rows most worth coding, with random ones mixed in; fewer if few are left.

    Without a `learnt`, as before there is any code, they are all random.
    """
    codebook = coding.codebook(book)
    order = learnt.features.order if learnt else shuffled(coding.embedding, coding.settings.seed)
    drawn, following = random_rows(order, codebook, 2 * count)
    if learnt is None:
        return list(following[:count].tolist())
    done = np.append(codebook.rows, list(codebook.skipped))
    hard = iter(learnt.wanted[~np.isin(learnt.wanted, done)][: 2 * count].tolist())
    random = iter(following.tolist())
    checks = np.count_nonzero(~np.isin(drawn, codebook.arrived))
    asked = len(codebook.rows) - len(codebook.arrived)
    has_few = len(learnt.sample.rows) < _FIRST_CHECKS
    rows: dict[int, None] = {}
    while len(rows) < count:
        turn = asked + len(rows) + 1
        is_check = checks < max(turn // _ONE_IN, has_few * min(turn // 2, _FIRST_CHECKS))
        row = None if is_check else next(hard, None)
        if row is None:
            row, checks = next(random, None), checks + 1
        if row is None:
            break
        rows[row] = None
    return list(rows)


@dataclass(frozen=True)
class Doubt:
    """The model would have given the row `suggested`, and is `confidence` sure of that."""

    row: int
    suggested: Answer
    confidence: float


def second_looks(
    coding: Coding, book: int | str, learnt: Learnt, count: int | None = 20
) -> list[Doubt]:
    """The user's answers that the model most doubts. To `give` a row any answer settles it."""
    codebook = coding.codebook(book)
    if len(learnt.coded) < FEWEST_CHECKS or not learnt.fits(codebook):
        return []
    ticks, confidence = learnt.calibration.decide(learnt.held_out)
    support = (learnt.held_out * learnt.truth).max(axis=1)
    # The model cannot judge a code's only example.
    is_open = (learnt.truth & (learnt.truth.sum(axis=0) > 1)).any(axis=1)
    is_open &= ~np.isin(learnt.coded, [*codebook.confirmed, *codebook.skipped])
    is_open &= np.isin(learnt.coded, codebook.rows)
    found = np.flatnonzero(is_open & ~(ticks & learnt.truth).any(axis=1) & (confidence > 0.5))
    return [
        Doubt(int(learnt.coded[n]), tuple(np.flatnonzero(ticks[n, :-1]).tolist()), confidence[n])
        for n in found[np.argsort(support[found], kind="stable")][:count]
    ]
