"""K-Means for many problems at once.

A tree asks for thousands of small problems, where NumPy's call overhead would dominate. So
problems of like size are padded into one (problems, rows, dimensions) array and solved together.
Starts are greedy k-means++ (Arthur and Vassilvitskii, 2007).
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, Floats, Ints, Matrix
from ..parallel import blocks, core_count, map_threads, one_blas_thread
from .rows import squared_norms

_BATCH_VALUES = 1 << 19
_SHARED_VALUES = 1 << 22
_TILE_ROWS = 64
_FITTED_PER_CLUSTER = 1024
_MOST_SCORES = 30_000_000
_SEEDING_PER_CLUSTER = 48
_TRIALS = 6
_MAX_STEPS = 100


@one_blas_thread
def kmeans(
    points: Matrix,
    count: int,
    *,
    weights: Floats | None = None,
    spherical: bool = False,
    seed: int = 0,
    starts: int = 1,
    tolerance: float = 0.0,
) -> Ints:
    """Each row's cluster, from the start with the least scatter.

    It stops once at most the share `tolerance` of the rows move. `spherical` keeps the centres at
    length 1, for unit rows.
    """
    weights = np.ones(len(points)) if weights is None else weights
    rows = np.arange(len(points))
    tries = kmeans_each(
        points, weights, [rows] * starts, [count] * starts, spherical, seed, tolerance
    )
    return (
        min(tries, key=lambda labels: scatter(points, labels, weights)) if tries[1:] else tries[0]
    )


def scatter(points: Matrix, labels: Ints, weights: Floats) -> float:
    """The weighted sum of squared distances to the cluster means."""
    offsets = points - points[0]
    shares = (labels == np.arange(labels.max() + 1)[:, None]) * weights.astype(np.float32)
    between = squared_norms(shares @ offsets) / np.maximum(shares.sum(axis=1), 1e-30)
    return float(weights @ squared_norms(offsets) - between.sum(dtype=np.float64))


def kmeans_each(
    points: Matrix,
    weights: Floats,
    subsets: Sequence[Ints],
    counts: Sequence[int],
    spherical: bool,
    seed: int,
    tolerance: float,
) -> list[Ints]:
    """Cluster each subset of the rows into its own count; returns labels per subset."""
    sizes = np.array([len(rows) for rows in subsets])
    wanted = np.minimum(counts, sizes)

    def solve(batch: Ints) -> list[Ints]:
        random = np.random.default_rng([seed, int(batch[0])])
        chosen = [subsets[problem] for problem in batch]
        count = int(wanted[batch[0]])
        return _solve_batch(points, weights, chosen, count, spherical, random, tolerance)

    batches = _batches(sizes, wanted, points.shape[1])
    solved = [labels for answers in map_threads(solve, batches) for labels in answers]
    return [solved[place] for place in np.argsort(np.concatenate(batches))]


def _batches(sizes: Ints, counts: Ints, dimensions: int) -> list[Ints]:
    """Problems with one count and like sizes, largest first, in groups that fit the cache."""
    order = np.lexsort((-sizes, -counts))
    batches = []
    for same_count in np.split(order, np.flatnonzero(np.diff(counts[order])) + 1):
        while len(same_count):
            room = max(1, _BATCH_VALUES // (sizes[same_count[0]] * max(dimensions, 32)))
            batches.append(same_count[:room])
            same_count = same_count[room:]
    return batches


class _Batch:
    """Problems by rows by dimensions. Padding rows have no mass."""

    def __init__(
        self, points: Matrix, weights: Floats, subsets: list[Ints], origin: Matrix | None
    ) -> None:
        sizes = np.array([len(rows) for rows in subsets])
        tile = min(_TILE_ROWS, -(-sizes[0] // 16) * 16)
        self.is_real = np.arange(-(-sizes[0] // tile) * tile) < sizes[:, None]
        padded = np.repeat([[rows[0]] for rows in subsets], self.is_real.shape[1], axis=1)
        padded[self.is_real] = np.concatenate(subsets)
        self.mass = (weights[padded] * self.is_real).astype(np.float32)
        self.values = points.take(padded, axis=0)
        if origin is not None:
            self.values -= origin
        # BLAS multiplies small tiles in place; a tall matrix it would copy again in every step.
        self._tiles = self.values.reshape(len(subsets), -1, tile, points.shape[1]).mT.copy()

    def products(self, centres: Array) -> Matrix:
        """Problems by centres by rows."""
        problems, tiles, _, tile = self._tiles.shape
        products = np.empty((problems, centres.shape[1], tiles, tile), dtype=np.float32)

        def multiply(part: slice) -> None:
            np.matmul(centres[:, None], self._tiles[:, part], out=products.swapaxes(1, 2)[:, part])

        if self._tiles.size > _SHARED_VALUES:
            map_threads(multiply, blocks(tiles, -(-tiles // core_count())))
        else:
            multiply(slice(None))
        return products.reshape(problems, -1, tiles * tile)

    def closeness(self, centres: Matrix, spherical: bool) -> Matrix:
        """Problems by centres by rows; largest at each row's nearest centre."""
        scores = self.products(centres)
        if not spherical:
            scores -= 0.5 * squared_norms(centres)[..., None]
        return scores


def _solve_batch(
    points: Matrix,
    weights: Floats,
    subsets: list[Ints],
    count: int,
    spherical: bool,
    random: np.random.Generator,
    tolerance: float,
) -> list[Ints]:
    # Measuring from a member keeps small distances exact far from the origin.
    origin = None if spherical else points[[rows[0] for rows in subsets], None]

    def sample(size: int) -> _Batch:
        return _Batch(
            points, weights, [random.choice(rows, size, replace=False) for rows in subsets], origin
        )

    seeding = _SEEDING_PER_CLUSTER * count
    fitted = max(seeding, min(_FITTED_PER_CLUSTER * count, _MOST_SCORES // count))
    is_sampled = len(subsets) == 1 and len(subsets[0]) > 1.5 * fitted
    batch = sample(fitted) if is_sampled else _Batch(points, weights, subsets, origin)
    centres = _seed(sample(seeding) if len(subsets[-1]) > 4 * seeding else batch, count, random)
    labels = _refine(batch, centres, spherical, tolerance)
    if not is_sampled:
        return [found[: len(rows)] for found, rows in zip(labels, subsets, strict=True)]

    def assign(part: slice) -> Ints:
        block = _Batch(points, weights, [subsets[0][part]], origin)
        return np.asarray(block.closeness(centres, spherical).argmax(axis=1)[block.is_real])

    return [np.concatenate(map_threads(assign, blocks(len(subsets[0]), 2048)))]


def _seed(batch: _Batch, count: int, random: np.random.Generator) -> Matrix:
    values, mass = batch.values, batch.mass
    problems = len(mass)
    problem = np.arange(problems)
    norms = squared_norms(values)
    draws = random.random((count, problems, _TRIALS, 1), dtype=np.float32)
    chosen = np.empty((problems, count), dtype=np.intp)
    gaps = np.full_like(mass, np.inf)
    for step in range(count):
        odds = np.cumsum(mass * gaps if step else mass, axis=1)[:, None]
        marks = draws[step, :, : _TRIALS if step else 1] * odds[:, :, -1:]
        offered = (odds > marks).argmax(axis=2)
        squares = batch.products(values[problem[:, None], offered] * -2)
        squares += norms[:, None]
        squares += norms[problem[:, None], offered, None]
        np.minimum(squares, gaps[:, None], out=squares)
        best = np.vecdot(squares, mass[:, None]).argmin(axis=1)
        chosen[:, step] = offered[problem, best]
        gaps = np.maximum(squares[problem, best], 0)
    return values[problem[:, None], chosen]


def _refine(batch: _Batch, centres: Matrix, spherical: bool, tolerance: float) -> Ints:
    """Lloyd's steps, which move `centres`. The sums change only by the rows that moved."""
    values, mass, is_real = batch.values, batch.mass, batch.is_real
    problems, size = mass.shape
    count = centres.shape[1]
    problem, cluster = np.arange(problems)[:, None], np.arange(count)[:, None]
    settled = tolerance * np.count_nonzero(is_real)
    own_score = problem * (count * size) + np.arange(size)

    labels: Ints = batch.closeness(centres, spherical).argmax(axis=1)
    shares = (labels[:, None] == cluster) * mass[:, None]
    sums, totals = shares @ values, shares.sum(axis=2)
    for _ in range(_MAX_STEPS):
        scale = np.sqrt(squared_norms(sums)) if spherical else totals
        np.divide(
            sums, scale[..., None], out=centres, where=(np.minimum(scale, totals) > 1e-4)[..., None]
        )
        scores = batch.closeness(centres, spherical)
        moved = (scores.max(axis=1) > scores.take(own_score + labels * size)) & is_real
        moves = np.count_nonzero(moved, axis=1)
        rows = np.argsort(~moved, axis=1, kind="stable")[:, : moves.max()]
        before, after = labels[problem, rows], scores[problem, :, rows].argmax(axis=2)
        labels[problem, rows] = after
        if moves.sum() <= settled:
            break
        change = (after[:, None] == cluster).astype(np.float32) - (before[:, None] == cluster)
        change *= mass[problem, rows][:, None]
        sums += change @ values[problem, rows]
        totals += change.sum(axis=2)
    return labels
