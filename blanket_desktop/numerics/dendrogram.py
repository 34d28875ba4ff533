"""Cutting the merges of `linkage` into clusters."""

import heapq

import numpy as np

from ..arrays import Ints


class Dendrogram:
    """Every cluster's rows are one stretch of a common order, so a cut costs only its size.

    `places` is each row's place in that order.
    """

    def __init__(self, merges: Ints) -> None:
        self.row_count = len(merges) + 1
        self.top = 2 * len(merges)
        self._merges: list[list[int]] = merges.tolist()
        self.sizes = [1] * self.row_count
        for left, right in self._merges:
            self.sizes.append(self.sizes[left] + self.sizes[right])
        self._starts = [0] * len(self.sizes)
        for cluster in range(self.top, self.row_count - 1, -1):
            left, right = self._merges[cluster - self.row_count]
            self._starts[left] = self._starts[cluster]
            self._starts[right] = self._starts[cluster] + self.sizes[left]
        self.places = np.array(self._starts[: self.row_count])

    def cut(self, cluster: int, count: int, rows: Ints) -> tuple[list[int], Ints]:
        """Undo the last merges of `cluster` until it has `count` parts, or only single rows.

        Returns the parts, and for each of `rows` the place of its part in that list.
        """
        latest_first = [-cluster]
        while len(latest_first) < count and -latest_first[0] >= self.row_count:
            left, right = self._merges[-latest_first[0] - self.row_count]
            heapq.heapreplace(latest_first, -left)
            heapq.heappush(latest_first, -right)
        parts = sorted((-part for part in latest_first), key=self._starts.__getitem__)
        starts = [self._starts[part] for part in parts]
        return parts, np.searchsorted(starts, self.places[rows], side="right") - 1

    def labels(self, count: int) -> Ints:
        """Each row's cluster when all rows form `count` clusters."""
        return self.cut(self.top, count, np.arange(self.row_count))[1]
