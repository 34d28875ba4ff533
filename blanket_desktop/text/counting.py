"""Texts as a sparse table of token counts."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, count, repeat
from typing import Any

import numpy as np

from ..arrays import Array, Ints
from ..parallel import blocks

_PILE = 2_000


def number_tokens(
    token_lists: Sequence[Sequence[str]], numbers: Mapping[str, int]
) -> tuple[Ints, Ints]:
    """For all tokens in a row: the list that each is from, and its number, or -1 if it has none."""
    lengths = np.fromiter(map(len, token_lists), np.intp, len(token_lists))
    tokens = map(numbers.get, chain.from_iterable(token_lists), repeat(-1))
    return np.repeat(np.arange(len(lengths)), lengths), np.fromiter(tokens, np.intp, lengths.sum())


def count_table(rows: Array, columns: Array, shape: tuple[int, int]) -> Any:
    """A SciPy CSR array of how often each pair occurs; columns of -1 are left out."""
    from scipy.sparse import csr_array

    known = columns >= 0
    return csr_array((np.ones(known.sum(), np.float32), (rows[known], columns[known])), shape=shape)


def word_counts(texts: Sequence[str], split: Callable[[str], list[str]]) -> tuple[Any, list[str]]:
    """A SciPy CSR array with a row per text, and the word of each column."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    rows, columns = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    # In blocks, since the words of a million texts would take a gigabyte.
    for block in blocks(len(texts), 20_000):
        word_lists = list(map(split, texts[block]))
        places = np.arange(block.start, block.stop, dtype=np.int32)
        rows.append(np.repeat(places, list(map(len, word_lists))))
        columns.append(np.fromiter(map(numbers.__getitem__, chain(*word_lists)), np.int32))
    shape = len(texts), len(numbers)
    return count_table(np.concatenate(rows), np.concatenate(columns), shape), list(numbers)


def distinct_in_order(texts: Sequence[str]) -> tuple[list[str], Ints]:
    """The sorted distinct texts, and each text's place among them.

    They are sorted in small piles, as one sort of a million would hold the GIL for seconds.
    """
    bounds = sorted(texts[::_PILE])
    piles: list[list[int]] = [[] for _ in range(len(bounds) + 1)]
    for row, text in enumerate(texts):
        piles[bisect(bounds, text)].append(row)
    distinct: list[str] = []
    places = np.empty(len(texts), dtype=np.intp)
    for rows in piles:
        own = [texts[row] for row in rows]
        numbers = dict(zip(sorted(set(own)), count(len(distinct))))
        places[rows] = [numbers[text] for text in own]
        distinct.extend(numbers)
    return distinct, places


def numbering(tokens: Sequence[str]) -> dict[str, int]:
    return dict(zip(tokens, range(len(tokens)), strict=True))
