"""Finds room for boxes: a treemap's tiles, and labels that must not overlap."""

import numpy as np

from ..arrays import Floats
from .scene import Box

_RINGS, _DIRECTIONS = 24, 24


def squarify(sizes: Floats, box: Box) -> dict[int, Box]:
    """A tile for each positive size, by the method of Bruls, Huizing and van Wijk (2000)."""
    order = [
        int(place) for place in np.argsort(-sizes, kind="stable") if 1e-9 < sizes[place] < np.inf
    ]
    areas = (sizes[order] / sizes[order].sum() * box.width * box.height).tolist()
    tiles, start, (left, top, width, height) = {}, 0, box
    while start < len(order) and min(width, height) > 0:
        side, total, worst, stop = min(width, height), 0.0, np.inf, start
        while stop < len(order):
            squared = ((total + areas[stop]) / side) ** 2
            if (ratio := max(areas[start] / squared, squared / areas[stop])) > worst:
                break
            total, worst, stop = total + areas[stop], ratio, stop + 1
        depth, along, is_column = total / side, 0.0, width >= height
        for place in range(start, stop):
            length = areas[place] / depth
            in_column = Box(left, top + along, depth, length)
            tiles[order[place]] = in_column if is_column else Box(left + along, top, length, depth)
            along += length
        if is_column:
            left, width = left + depth, width - depth
        else:
            top, height = top + depth, height - depth
        start = stop
    return tiles


def free_place(
    x: float, y: float, width: float, height: float, area: Box, taken: list[Box], gap: float
) -> Box | None:
    """The box nearest to a point that lies in `area` and keeps `gap` from those taken."""
    if width > area.width or height > area.height:
        return None
    turns = np.exp(2j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)
    moves = np.outer(np.arange(_RINGS) * 3 * gap, turns).ravel()
    lefts = np.clip(x + moves.real - width / 2, area.left, area.right - width)
    tops = np.clip(y + moves.imag - height / 2, area.top, area.bottom - height)
    left, top, wide, high = np.array(taken).reshape(-1, 4).T[:, :, None]
    is_beside = (lefts >= left + wide + gap) | (lefts + width + gap <= left)
    is_clear = (is_beside | (tops >= top + high + gap) | (tops + height + gap <= top)).all(axis=0)
    first = is_clear.argmax()
    return Box(lefts[first], tops[first], width, height) if is_clear[first] else None
