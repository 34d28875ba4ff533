"""Agglomerative clustering of weighted points.

A result is a list of merges in order of height, numbered as SciPy does: rows are 0 to n - 1 and
merge i makes cluster n + i.
"""

import numpy as np

from ..arrays import Array, Floats, Ints, Matrix
from ..parallel import blocks, core_count, map_threads, one_blas_thread
from .rows import squared_norms

_BLOCK_ROWS = 512
_FLOAT32_ERROR = 4e-6


@one_blas_thread
def linkage(points: Matrix, weights: Floats, method: str, cosine: bool = False) -> Ints:
    """The merges, as pairs of clusters. `cosine` says that the rows have length 1."""
    if len(points) < 2:
        return np.empty((0, 2), dtype=np.intp)
    centres = points - points.mean(axis=0, dtype=np.float64)
    centres /= max(np.abs(centres).max(), 1e-300)
    if method == "ward":
        pairs, heights = _ward(centres, weights.copy())
    else:
        # Between unit rows, the cosine distance is half the squared distance.
        distances = _distance_matrix(centres, squared=cosine or method != "average")
        pairs, heights = _follow_chains(distances, weights.copy(), method)
    order = np.argsort(heights, kind="stable")
    renamed = np.concatenate([np.arange(len(points)), len(points) + np.argsort(order)])
    return np.asarray(renamed[pairs[order]])


def _ward(centres: Floats, sizes: Floats) -> tuple[Ints, Floats]:
    """Merge all reciprocal nearest neighbours in each round; needs no distance matrix."""
    count = len(centres)
    names = np.arange(count)
    partner, cost = np.zeros(count, dtype=np.intp), np.zeros(count)
    formed = np.zeros(count)
    stale = np.arange(count)
    pairs, heights = [], []
    while len(names) > 1:
        partner[stale] = _ward_partners(centres, sizes, stale)
        gaps = squared_norms(centres[stale] - centres[partner[stale]])
        cost[stale] = gaps / (1 / sizes[stale] + 1 / sizes[partner[stale]])
        here = np.arange(len(names))
        left = np.flatnonzero((partner[partner] == here) & (here < partner))
        if not len(left):  # Ties can make a ring of nearest neighbours.
            left = cost.argmin(axis=0, keepdims=True)
        right = partner[left]
        pairs.append(np.column_stack([names[left], names[right]]))
        # Rounding must not put a merge below the merges that made its parts.
        formed[left] = np.maximum(cost[left], np.maximum(formed[left], formed[right]))
        heights.append(formed[left])

        names[left] = 2 * count - len(names) + np.arange(len(left))
        sizes[left] += sizes[right]
        centres[left] += (centres[right] - centres[left]) * (sizes[right] / sizes[left])[:, None]
        changed, keep = np.zeros(len(names), dtype=bool), np.ones(len(names), dtype=bool)
        changed[left] = changed[right] = True
        keep[right] = False
        stale = np.flatnonzero((changed | changed[partner])[keep])
        partner = (np.cumsum(keep) - 1)[partner[keep]]
        centres, sizes, names = centres[keep], sizes[keep], names[keep]
        cost, formed = cost[keep], formed[keep]
    return np.concatenate(pairs), np.concatenate(heights)


def _ward_partners(centres: Floats, sizes: Floats, asking: Ints) -> Ints:
    """Each asking cluster's cheapest merge: in float32, then in float64 where that is too close."""
    norms = squared_norms(centres)
    exact = centres, norms, 1 / sizes
    if len(asking) * len(centres) < 1 << 16:
        return np.asarray(_ward_costs(*exact, asking).argmin(axis=1))
    rough = centres.astype(np.float32), norms.astype(np.float32), (1 / sizes).astype(np.float32)

    def search(part: slice) -> tuple[Ints, Array]:
        rows = asking[part]
        costs = _ward_costs(*rough, rows)
        here, best = np.arange(len(rows)), costs.argmin(axis=1)
        lowest = costs[here, best]
        costs[here, best] = np.inf
        error = _FLOAT32_ERROR * (2 * norms[rows] * sizes[rows] + np.abs(lowest))
        return best, costs.min(axis=1) - lowest < error

    height = min(_BLOCK_ROWS, max(32, -(-len(asking) // core_count())))
    answers = map_threads(search, blocks(len(asking), height))
    partners = np.concatenate([best for best, _ in answers])
    close = np.flatnonzero(np.concatenate([unsure for _, unsure in answers]))
    for part in blocks(len(close), height):
        partners[close[part]] = _ward_costs(*exact, asking[close[part]]).argmin(axis=1)
    return partners


def _ward_costs(centres: Array, norms: Array, inverse_sizes: Array, rows: Ints) -> Array:
    costs: Array = (centres[rows] * -2) @ centres.T
    for part in blocks(len(rows), (1 << 17) // len(centres)):
        cached = costs[part]
        cached += norms
        cached += norms[rows[part], None]
        cached /= inverse_sizes + inverse_sizes[rows[part], None]
    costs[np.arange(len(rows)), rows] = np.inf
    return costs


def _distance_matrix(centres: Floats, squared: bool) -> Matrix:
    """Computed in float64, so that near ties fall as they truly do, and kept in float32."""
    norms = squared_norms(centres)
    distances = np.empty((len(centres), len(centres)), dtype=np.float32)

    def fill(tile: tuple[slice, slice]) -> None:
        rows, columns = tile
        squares = (centres[rows] * -2) @ centres[columns].T
        squares += norms[rows, None]
        squares += norms[columns]
        if rows == columns:
            squares = np.minimum(squares, squares.T)
        values = np.maximum(squares.astype(np.float32), 0)
        values = values if squared else np.sqrt(values)
        distances[rows, columns] = values
        distances[columns, rows] = values.T

    sides = blocks(len(centres), 500)
    map_threads(fill, [(rows, columns) for at, rows in enumerate(sides) for columns in sides[at:]])
    np.fill_diagonal(distances, np.inf)
    return distances


def _follow_chains(distances: Matrix, sizes: Floats, method: str) -> tuple[Ints, Floats]:
    """The nearest-neighbour chain algorithm (Murtagh, 1983).

    Writing a column is slow, so a merge rewrites only its row, and other rows fetch the new
    values when they are next read.
    """
    count = len(distances)
    pairs, heights = np.empty((count - 1, 2), dtype=np.intp), np.empty(count - 1)
    names, formed = list(range(count)), [0.0] * count
    gone = np.zeros(count, dtype=np.float32)
    row_of_merge, is_current = np.empty(count, dtype=np.intp), np.zeros(count, dtype=bool)
    merges_seen = [0] * count

    def read(row: int, merges: int) -> Matrix:
        since = slice(merges_seen[row], merges)
        newer = row_of_merge[since][is_current[since]]
        distances[row, newer] = distances[newer, row]
        merges_seen[row] = merges
        return np.asarray(distances[row] + gone)

    chain: list[int] = []
    for merge in range(count - 1):
        chain = chain or [int(gone.argmin())]
        while True:
            tip = read(chain[-1], merge)
            closest = int(tip.argmin())
            if len(chain) > 1 and tip[chain[-2]] <= tip[closest]:
                break
            chain.append(closest)
        right, left = chain.pop(), chain.pop()
        other = read(left, merge)
        if method == "average":
            share = float(sizes[right] / (sizes[left] + sizes[right]))
            distances[left] = other * (1 - share) + tip * share
        else:
            (np.maximum if method == "complete" else np.minimum)(other, tip, out=distances[left])
        distances[left, left] = gone[right] = np.inf
        for name in (names[left], names[right]):
            if name >= count:
                is_current[name - count] = False
        pairs[merge] = names[left], names[right]
        heights[merge] = formed[left] = max(float(tip[left]), formed[left], formed[right])
        sizes[left] += sizes[right]
        names[left], merges_seen[left] = count + merge, merge + 1
        row_of_merge[merge], is_current[merge] = left, True
    return pairs, heights
