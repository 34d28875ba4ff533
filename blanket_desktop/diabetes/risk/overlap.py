"""Tells what share of many rows a model learnt from, and next to nothing about any one of them.

Each patient sets one bit of a Bloom filter, and then every bit is flipped with a chance of one in
four. That is randomised response, with differential privacy of ε = ln 3.
"""

import base64
import hashlib
import math
import secrets
from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Bools, Floats, Ints, Strings
from ...numerics.intervals import Z_95, Estimate
from ...spelling.answers import answer_key
from .equation import Equation

FLIPPED = 0.25
FEWEST_ROWS = 15
_BITS_PER_PATIENT = 16
_FINENESS = (4, 32, 1024)
_MOST_CHANCE = 0.5
_SURE = 3.3
"""Standard errors. New patients are taken for known ones once in about 2,000 files."""


@dataclass(frozen=True)
class Fingerprint:
    """`bits` is the filter in base 64. A row is known by its z-scores, times `fineness`, rounded.

    `chance` is how often a stranger equals a known row, and `recorded` the share of the different
    rows that set a bit. Where values cannot tell people apart, a row is known `with_id`.
    """

    bits: str
    salt: str
    fineness: int
    chance: float
    recorded: float
    with_id: bool = False


@dataclass(frozen=True)
class Overlap:
    share: Estimate
    is_found: bool


def fingerprint(z: Floats, groups: Ints, ids: Strings | None) -> Fingerprint | None:
    """None if nothing tells these patients from others."""
    salt, firsts = secrets.token_hex(8), np.unique(groups, return_index=True)[1]

    def chance_of(keys: Array) -> float:
        """Good and Turing's estimate."""
        return 1 - float((np.unique(keys[firsts], return_counts=True)[1] == 1).sum()) / len(firsts)

    chances = {each: chance_of(_keys(z, each, salt, None)) for each in _FINENESS}
    least = min(chances.values())
    # The coarsest that tells people apart also knows a row that was saved with fewer digits.
    fineness = next(each for each in _FINENESS if chances[each] < least + 0.01)
    with_id = least > _MOST_CHANCE
    keys = _keys(z, fineness, salt, ids if with_id else None)
    if (chance := chance_of(keys)) > _MOST_CHANCE:
        return None
    bits = np.zeros(_BITS_PER_PATIENT * len(firsts), dtype=bool)
    bits[keys[firsts] % np.uint64(len(bits))] = True
    text = base64.b64encode(np.packbits(bits ^ _noise(len(bits))).tobytes()).decode()
    recorded = round(len(np.unique(keys[firsts])) / len(np.unique(keys)), 2) or 0.01
    return Fingerprint(text, salt, fineness, round(chance, 2), recorded, with_id)


def overlap(known: Fingerprint, z: Floats, ids: Strings | None) -> Overlap | None:
    """None if these rows are too few, or lack their IDs, to tell."""
    keys = np.unique(_keys(z, known.fineness, known.salt, ids if known.with_id else None))
    if len(keys) < FEWEST_ROWS or (known.with_id and ids is None):
        return None
    bits = np.unpackbits(np.frombuffer(base64.b64decode(known.bits), dtype=np.uint8))
    stranger = float(bits.mean())
    stranger += known.chance * (1 - FLIPPED - stranger)
    gap = max(1 - FLIPPED - stranger, 0.01) * known.recorded
    share = (float(bits[keys % np.uint64(len(bits))].mean()) - stranger) / gap
    error = math.sqrt(stranger * (1 - stranger) / len(keys)) / gap
    # An estimate under 0 or over 1 is luck, and must not narrow the interval.
    value = min(max(share, 0.0), 1.0)
    low, high = max(value - Z_95 * error, 0.0), min(value + Z_95 * error, 1.0)
    # Another population may have more of the common answers.
    return Overlap(Estimate(value, low, high), share > _SURE * error + known.chance / 2)


def has_same_means(equation: Equation, z: Floats, learnt: int) -> bool:
    """Whether the means are far closer to the training set's than another sample's could be.

    This needs no filter, so it also knows the table of a version 1 model, less a few rows.
    """
    from scipy.special import chdtr

    varies = (equation.high > equation.low) & ~np.isnan(z).all(axis=0)
    if not varies.any() or not 0.5 * learnt < len(z) < 2 * learnt:
        return False
    means = np.nanmean(z[:, varies], axis=0)
    distance = means @ np.linalg.solve(equation.covariance[varies][:, varies], means)
    return bool(chdtr(varies.sum(), distance / (1 / len(z) + 1 / learnt)) < 1e-5)


def _noise(count: int) -> Bools:
    """From the system's own source: whoever knew a seed could take the noise out again."""
    return np.frombuffer(secrets.token_bytes(count), dtype=np.uint8) < 256 * FLIPPED


def _keys(z: Floats, fineness: int, salt: str, ids: Strings | None) -> Array:
    def digest(text: str) -> int:
        return int.from_bytes(hashlib.blake2b(f"{salt}{text}".encode(), digest_size=8).digest())

    keys = np.full(len(z), digest(""), dtype=np.uint64)
    if ids is not None:
        keys = np.array([digest(answer_key(each).lstrip("0")) for each in ids], dtype=np.uint64)
    for column in np.nan_to_num(np.clip(z * fineness, -1e9, 1e9).round(), nan=2e9).T:
        keys = (keys ^ column.astype(np.int64).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        keys = (keys ^ keys >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
        keys ^= keys >> np.uint64(32)
    return keys
