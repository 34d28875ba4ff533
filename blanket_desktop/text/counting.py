"""Texts as a sparse table of token counts."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np

from ..arrays import Ints


def number_tokens(
    token_lists: Sequence[Sequence[str]], numbers: Mapping[str, int]
) -> tuple[Ints, Ints]:
    """For all tokens in a row: the list that each is from, and its number, or -1 if it has none."""
    lengths = np.fromiter(map(len, token_lists), np.intp, len(token_lists))
    tokens = map(numbers.get, chain.from_iterable(token_lists), repeat(-1))
    return np.repeat(np.arange(len(lengths)), lengths), np.fromiter(tokens, np.intp, lengths.sum())


def count_table(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Any:
    """A SciPy CSR array of how often each pair occurs; columns of -1 are left out."""
    from scipy.sparse import csr_array

    known = columns >= 0
    return csr_array((np.ones(known.sum(), np.float32), (rows[known], columns[known])), shape=shape)


def numbering(tokens: Sequence[str]) -> dict[str, int]:
    return dict(zip(tokens, range(len(tokens)), strict=True))
