"""Numbers such as 999 and -99 that mean "not measured", since they do not fit their column."""

import numpy as np

from ..arrays import Floats
from ..spelling.names import name_key, name_words, word_set

_NINES = [*(10.0**digits - 1 for digits in range(2, 10)), 99.9, 99.99, 999.9, 999.99, 9999.9]
# Surveys tell "refused" and "don't know" from plain missing by these.
_COMPANIONS = [
    float(code)
    for digits in range(2, 7)
    for code in ("7" * digits, "8" * digits, 10**digits - 2, 10**digits - 3)
]
_DIGITS = [7.0, 8.0, 9.0]
_CODES = np.array([*_NINES, *_COMPANIONS, *_DIGITS])
_CODES = np.concatenate([_CODES, -_CODES, [-1]])
_REASONS = -np.array([*range(1, 10), 55, 66, 666, *_NINES, *_COMPANIONS])
_FEWEST_OTHERS = 5
_COUNTS = word_set("number num no n count times visits days years months weeks hours score total")

# In a living patient none of these is zero, so a zero stands for a test that was not done.
_NEVER_ZERO = word_set(
    "glucose sugar fpg fbg fbs ogtt hba hb bmi pressure bp sbp dbp systolic diastolic cholesterol "
    "chol hdl ldl triglycerides creatinine weight height waist hip skinfold pulse "
    "blutzucker glukose gewicht cholesterin blutdruck glycémie glycemie poids glucosa glucemia "
    "glicemia glicose peso colesterol imc"
)
_MAY_BE_ZERO = word_set(
    "change loss gain difference delta dose years days times count score intake high z "
    "urine urinary drinks servings training medications sample sampling survey urin orina "
    "urina perte perdida cambio"
)


def missing_codes(name: str, values: Floats, reach: Floats | None = None) -> list[float]:
    """The conventional codes among the values that lie well apart from all the rest.

    `reach` holds values known to be real, for a column too short to speak for itself.
    """
    values = values[np.isfinite(values)]
    if family := _negative_family(values, reach):
        return [*family, *missing_codes(name, values[values >= 0], reach)]
    is_code = np.isin(values, _CODES)
    if not is_code.any():
        return []
    rest = np.sort(values[~is_code] if reach is None else np.append(values[~is_code], reach))
    if len(rest) < _FEWEST_OTHERS and reach is None:
        return []
    codes, counts = np.unique(values[is_code], return_counts=True)
    found: list[float] = []
    # Nearest first: a real 99 lets the column reach further, toward a 999.
    for place in np.argsort(np.abs(codes - np.median(rest))):
        code, count = float(codes[place]), int(counts[place])
        if code < 0:
            is_apart = _is_far_below(code, count, rest)
        elif code in _DIGITS:
            is_apart = _COUNTS.isdisjoint(name_words(name)) and _is_off_the_scale(code, count, rest)
        else:
            if code >= 2 * rest[-1] and code in _COMPANIONS:  # One 77 stands with its 88s and 99s.
                count = int(counts[(codes >= code) & (codes < 2 * code)].sum())
            is_apart = _is_far_above(code, count, rest)
        if is_apart:
            found.append(code)
        elif not rest[0] <= code <= rest[-1]:
            rest = np.sort(np.append(rest, code))
    return sorted(found)


def cannot_be_zero(name: str, values: Floats) -> bool:
    """Values below zero, or very few different ones, show a score and not the measurement."""
    words = {*name_words(name), name_key(name)}
    is_blood_insulin = "insulin" in words and bool(words & {"serum", "fasting", "plasma"})
    if not (words & _NEVER_ZERO or is_blood_insulin) or words & _MAY_BE_ZERO:
        return False
    distinct = np.unique(values[np.isfinite(values)])
    # Scaled to run from 0 to 1, a measurement has a real zero.
    return bool(len(distinct) >= 8 and distinct[0] >= 0 and distinct[-1] != 1)


def _negative_family(values: Floats, reach: Floats | None) -> list[float]:
    """Panel studies give each reason for a blank its own code, from -1 down."""
    is_negative = values < 0
    if not is_negative.any() or not np.isin(values[is_negative], _REASONS).all():
        return []
    codes, own = np.unique(values[is_negative]), values[~is_negative]
    rest = own if reach is None else np.append(own, reach)
    if len(rest) < max(_FEWEST_OTHERS, len(values) / 10) or rest.min() < 0:
        return []
    # A scale from -2 to 2 mirrors itself, and a change passes through zero.
    is_below_scale = rest.min() >= 1 and codes[0] < -rest.max() and -rest.max() not in codes
    is_unlike = np.median(rest) >= 100 or 2 * np.count_nonzero(own % 1) > len(own) > 0
    count, spread = is_negative.sum(), np.ptp(np.percentile(rest, [10, 90]))
    is_far = rest.min() >= 5 and (count >= 3 or rest.min() - codes[-1] > spread)
    is_apart = is_far or is_below_scale or (is_unlike and count >= 5)
    return codes.tolist() if is_apart else []


def _is_far_above(code: float, count: int, rest: Floats) -> bool:
    """The gap is measured in the steps by which the column's top tenth thins out."""
    if code <= 1.05 * rest[-1] or (count < 2 and code in _COMPANIONS):
        return False
    top = np.log1p(np.maximum(rest[-max(len(rest) // 10, _FEWEST_OTHERS) :], 0))
    steps = (np.log1p(code) - top[-1]) / max(float(np.mean(top - top[0])), 0.03)
    if code >= 2 * rest[-1]:
        return bool(count * steps > 2)
    # One patient aged 99 among those of 75 is real; a dozen of them are not.
    return bool(count >= 3 and count * steps > 12)


def _is_far_below(code: float, count: int, rest: Floats) -> bool:
    if code <= -77:
        return bool(code <= 3 * rest[0])
    if rest[0] < 0 or (code == -1 and len(np.unique(rest)) < 2):
        return False
    # In -1, 0, 1 the -1 is an answer. Below days from 0 to 300, a heap of them is not.
    is_heap = count >= 3 and count > np.count_nonzero(rest == 0) and rest[-1] >= 10
    return bool(rest[0] - code >= 2 or is_heap)


def _is_off_the_scale(code: float, count: int, rest: Floats) -> bool:
    """A 9 beside answers from 1 to 5. A count thins out instead, and may well reach 9."""
    is_scale = rest[0] >= 0 and rest[-1] <= min(5, code - 3) and not (rest % 1).any()
    on_top = np.count_nonzero(rest == rest[-1])
    return bool(is_scale and rest[0] < rest[-1] and on_top >= max(0.08 * len(rest), 3))
