"""Mean shift (Comaniciu and Meer, 2002), moving every start at once with blocked matrix products.

A step costs O(starts x rows x columns) in constant memory. Starts that reach a position already
visited share the rest of that path, so most of them drop out after a few steps.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Floats, Ints
from ..parallel import blocks, map_threads
from ..progress import Progress, silent
from .rows import sample_rows, squared_norms

EXACT_ROWS = 10_000
MAX_STEPS = 300
STOP_SHIFT = 1e-3
_DOUBLE_PRECISION_ROWS = 2_000
_BLOCK_CELLS = 1 << 18
_BLOCKS_PER_TASK = 4
_SMALLEST_SAMPLED_WINDOW = 10


@dataclass(frozen=True, eq=False)
class Modes:
    """`labels` index `centres`, densest first. `sampled` rows stood in for all, or None did."""

    labels: Ints
    centres: Floats
    radius: float
    sampled: int | None


class _Cloud:
    """Centred rows, laid out so that one product gives squared distances and one gives means."""

    def __init__(self, rows: Floats, precise: bool = False) -> None:
        self.dtype = np.float64 if precise or len(rows) <= _DOUBLE_PRECISION_ROWS else np.float32
        ones, squares = np.ones(len(rows)), squared_norms(rows)
        self.for_distances = np.vstack([-2 * rows.T, squares, ones]).astype(self.dtype, order="C")
        self.for_sums = np.column_stack([rows, ones]).astype(self.dtype)
        self.rounding = float(4 * np.finfo(self.dtype).eps * squares.mean()) + 1e-30

    def scan(self, positions: Floats, summarise: Callable[[Array], Array]) -> Array:
        """`summarise` each block of squared distances, positions by rows; it may overwrite it."""
        left = np.column_stack([positions, np.ones(len(positions)), squared_norms(positions)])
        height = max(16, _BLOCK_CELLS // len(self.for_sums))

        def scan_part(part: slice) -> list[Array]:
            own = left[part].astype(self.dtype)
            buffer = np.empty((min(height, len(own)), len(self.for_sums)), self.dtype)
            return [
                summarise(np.matmul(block, self.for_distances, out=buffer[: len(block)]))
                for block in np.split(own, range(height, len(own), height))
            ]

        parts = map_threads(scan_part, blocks(len(left), _BLOCKS_PER_TASK * height))
        return np.concatenate([summary for part in parts for summary in part])

    def nearest(self, positions: Floats) -> Ints:
        return self.scan(positions, lambda squared: squared.argmin(axis=1))

    def reach(self, positions: Floats, rank: int) -> Floats:
        """The distance from each position to its `rank`-th nearest row, counted from 0."""
        found = self.scan(positions, lambda squared: _ranked(squared, rank)).astype(np.float64)
        return np.sqrt(np.where(found > self.rounding, found, 0))


@dataclass(frozen=True)
class _Window:
    """A ball of fixed `radius`, or else the ball that holds `neighbours` + 1 rows (and ties)."""

    radius: float | None
    neighbours: int
    gaussian: bool

    def shift(self, cloud: _Cloud, positions: Floats) -> tuple[Floats, Floats]:
        """Each position's next one, and a figure that is larger where rows lie denser."""

        def sums_and_density(squared: Array) -> Array:
            edge: Array | float
            if self.radius is None:
                edge = np.maximum(_ranked(squared, self.neighbours)[:, None], 0) + cloud.rounding
            else:
                edge = max(self.radius**2, cloud.rounding)
            if self.gaussian:
                # The bell's standard deviation is half the radius; the floor avoids slow denormals.
                np.multiply(squared, -2 / edge, out=squared)
                np.exp(np.clip(squared, -60, 0, out=squared), out=squared)
            else:
                np.copyto(squared, squared <= edge)
            sums = squared @ cloud.for_sums
            return np.hstack([sums, -edge if self.radius is None else sums[:, -1:]])

        found = cloud.scan(positions, sums_and_density).astype(np.float64)
        weight = found[:, -2:-1]
        moved = np.divide(found[:, :-2], weight, out=positions.copy(), where=weight > 0)
        return moved, found[:, -1]


def mean_shift(
    points: Array,
    radius: float | None = None,
    *,
    neighbours: int | None = None,
    gaussian: bool = False,
    exact_rows: int = EXACT_ROWS,
    seed: int = 0,
    progress: Progress = silent,
) -> Modes:
    """Cluster `points` (rows x columns, Euclidean) by the density peak that each climbs to.

    With a `radius` and the flat kernel this is scikit-learn's `MeanShift`. Without one, the window
    adapts to hold `neighbours` + 1 rows (by default the root of the row count). Above `exact_rows`,
    a random sample of that size finds the peaks and the other rows join them.
    """
    origin = points.mean(axis=0, dtype=np.float64)
    everyone = points - origin
    rows = sample_rows(everyone, exact_rows, seed)
    sampled = len(rows) if len(rows) < len(points) else None
    count = neighbours or round(len(rows) ** 0.5)
    if sampled and neighbours:  # A chosen window keeps its share of the rows, and so its size.
        count = max(round(neighbours * sampled / len(points)), _SMALLEST_SAMPLED_WINDOW)
    window = _Window(radius, min(count, len(rows) - 1), gaussian)
    # Double precision puts a row at the edge of a fixed window on the side where scikit-learn does.
    cloud = _Cloud(rows, precise=radius is not None and not gaussian)
    scale = float(np.median(cloud.reach(rows, window.neighbours))) if radius is None else radius
    floor = cloud.rounding**0.5
    ends, density, end_of_row = _climb(cloud, window, rows, STOP_SHIFT * scale + floor, progress)
    centres = _merge(ends, density, (scale / 2 if radius is None else scale) + floor)
    if radius is not None:
        labels = _Cloud(centres).nearest(everyone)
    else:
        labels = _Cloud(centres).nearest(ends)[end_of_row]
        if sampled:
            labels = labels[cloud.nearest(everyone)]
    used = np.bincount(labels, minlength=len(centres)) > 0
    return Modes((np.cumsum(used) - 1)[labels], centres[used] + origin, scale, sampled)


def typical_radius(points: Array, share: float, seed: int = 0) -> float:
    """The mean radius of a ball that holds `share` of the rows, as `estimate_bandwidth` has it."""
    rows = sample_rows(points, _DOUBLE_PRECISION_ROWS, seed).astype(np.float64)
    rows -= rows.mean(axis=0)
    return float(_Cloud(rows).reach(rows, max(int(len(rows) * share), 1) - 1).mean())


def _ranked(values: Array, rank: int) -> Array:
    """Each row's `rank`-th smallest value, several times faster than partitioning whole rows."""
    height, width = values.shape
    bundles = 3 * (rank + 1)
    if width >= 4 * bundles:
        # That rank among the minima of bundles is a close upper bound, so few values lie under it.
        minima = values[:, : width - width % bundles].reshape(height, -1, bundles).min(axis=1)
        under = np.flatnonzero(values <= np.partition(minima, rank, axis=1)[:, rank, None])
        counts = np.bincount(under // width)
        padded = np.full((height, counts.max()), np.inf, values.dtype)
        padded[np.arange(counts.max()) < counts[:, None]] = values.ravel()[under]
        values = padded
    return np.partition(values, rank, axis=1)[:, rank]


def _climb(
    cloud: _Cloud, window: _Window, starts: Floats, tolerance: float, progress: Progress
) -> tuple[Floats, Floats, Ints]:
    """The distinct end points, the density at each, and which one each start reached."""
    positions, density = starts.copy(order="C"), np.zeros(len(starts))
    leader = np.arange(len(starts))
    moving = leader.copy()
    first_visitor: dict[bytes, int] = {}
    for _ in range(MAX_STEPS):
        progress("Finding clusters by mean shift", 1 - len(moving) / len(starts))
        # A Gaussian's paths never coincide exactly, so they join within the stopping tolerance.
        places = positions[moving]
        if window.gaussian:
            places = np.round(places / tolerance) + 0.0
        keys = places.view(f"V{places.itemsize * places.shape[1]}").ravel().tolist()
        for start, key in zip(moving.tolist(), keys, strict=True):
            visitor = first_visitor.setdefault(key, start)
            while leader[visitor] != visitor:
                visitor = leader[visitor]
            leader[start] = visitor
        moving = moving[leader[moving] == moving]
        if not len(moving):
            break
        moved, density[moving] = window.shift(cloud, positions[moving])
        unsettled = np.linalg.norm(moved - positions[moving], axis=1) > tolerance
        positions[moving] = moved
        moving = moving[unsettled]
        if not len(moving):
            break
    while (leader != leader[leader]).any():
        leader = leader[leader]
    ends, end_of_row = np.unique(leader, return_inverse=True)
    return positions[ends], density[ends], end_of_row


def _merge(ends: Floats, density: Floats, distance: float) -> Floats:
    """Keep the densest end point, drop those within `distance` of it, and repeat."""
    left = ends[np.lexsort((*ends.T[::-1], density))[::-1]]
    centres = []
    while len(left):
        centres.append(left[0].copy())
        left = left[squared_norms(left - left[0]) > distance**2]
    return np.array(centres)
