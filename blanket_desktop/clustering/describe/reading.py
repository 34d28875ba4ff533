"""Which of the texts are read to name a cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zlib import crc32

import numpy as np

from ...arrays import Floats, Ints, Matrix, Strings
from ...numerics.rows import squared_norms, unit_rows
from ...parallel import blocks
from ...text.counting import distinct_in_order
from ...text.phrases import Phrases
from ..tree import Tree

READ_IN_FULL = 20_000
"""Of more distinct texts than this, only a sample from each cluster is read."""

_MOST_PER_CLUSTER = 1_000
_FEWEST_PER_CLUSTER = 4
_GOLDEN = 0.6180339887
_ENOUGH_TEXTS = 8
# Shares of the usual word's topicality, at which a word begins to count and counts in full.
_BOILERPLATE, _TOPICAL = 0.15, 0.6


@dataclass(frozen=True, eq=False)
class Reading:
    """`phrases` has a row per text. `numbers` are those texts', `items` their rows in `vectors`."""

    numbers: Ints
    phrases: Phrases
    vectors: Matrix
    items: Ints

    @cached_property
    def holds(self) -> Any:
        return self.phrases.asserted.sign().astype(np.float32)

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(self.holds.sum(axis=0) / len(self.numbers))

    @cached_property
    def weights(self) -> Floats:
        """Per one-word phrase, from 0 for boilerplate to 1; the last entry is for no word.

        Texts that share "unspecified", "NOS" or "patient states" are hardly more alike for it.
        """
        counts = np.rint(self.shares * len(self.numbers))
        judged = self.phrases.is_word & (counts >= _ENOUGH_TEXTS) & (self.shares < 0.7)
        weights = np.append(np.ones(len(counts)), 0)
        weights[:-1][(counts >= _ENOUGH_TEXTS) & ~judged] = 0.1
        if (words := np.flatnonzero(judged)).size:
            sums = self._directions_summed(self.holds[:, words])
            count = counts[words]
            alike = (squared_norms(sums) - count) / (count * (count - 1) * (1 - self.shares[words]))
            relative = alike / max(np.median(alike), 1e-3)
            weights[words] = np.clip((relative - _BOILERPLATE) / (_TOPICAL - _BOILERPLATE), 0, 1)
        return weights

    def _directions_summed(self, holds: Any) -> Matrix:
        """Per column, over its texts. In blocks, as a million vectors take a gigabyte."""
        parts, items = blocks(len(self.items), READ_IN_FULL), self.items
        centre = sum(self.vectors[items[part]].sum(axis=0) for part in parts) / len(items)
        return np.asarray(
            sum(holds[part].T @ unit_rows(self.vectors[items[part]] - centre) for part in parts)
        )


class Reader:
    """Samples that do not depend on the rows' order, and in which a copy of a text is free."""

    def __init__(self, texts: Strings, vectors: Matrix) -> None:
        self._vectors = vectors
        self.texts, self.number_of = distinct_in_order(texts.tolist())
        order = np.argsort(self.number_of, kind="stable")
        starts = np.searchsorted(self.number_of[order], np.arange(len(self.texts)))
        self._examples = order[starts]
        copy = np.argsort(order) - starts[self.number_of]
        digests = np.array([crc32(text.encode(errors="replace")) for text in self.texts]) / 2**32
        self._turn = (digests[self.number_of] + copy * _GOLDEN) % 1
        self.is_sampled = len(self.texts) > READ_IN_FULL

    def sample(self, tree: Tree, node: int, most: int | None = None) -> Ints:
        """Some of the node's items, which tend to be in the samples of its children too."""
        members = tree.members(node)
        if most is None:
            most = _MOST_PER_CLUSTER
            if self.is_sampled:
                fair = len(members) * READ_IN_FULL / len(self.texts)
                most = int(min(max(fair, 1.3 * len(members) ** 0.5, _FEWEST_PER_CLUSTER), most))
        if len(members) <= most:
            return members
        return members[np.argpartition(self._turn[members], most)[:most]]

    def read(self, samples: Sequence[Ints]) -> tuple[Reading, list[Ints]]:
        """A reading that has these items' texts, and their rows in it."""
        numbers = [self.number_of[sample] for sample in samples]
        if not self.is_sampled:
            return self._whole, numbers
        reading = self._reading(np.union1d(np.concatenate(numbers), self._background))
        return reading, [np.searchsorted(reading.numbers, each) for each in numbers]

    @cached_property
    def _whole(self) -> Reading:
        return self._reading(np.arange(len(self.texts)))

    @cached_property
    def _background(self) -> Ints:
        """Enough of the other texts to tell boilerplate, fragments and names."""
        return np.argsort(self._turn[self._examples])[:_MOST_PER_CLUSTER]

    def _reading(self, numbers: Ints) -> Reading:
        phrases = Phrases([self.texts[number] for number in numbers.tolist()])
        return Reading(numbers, phrases, self._vectors, self._examples[numbers])
