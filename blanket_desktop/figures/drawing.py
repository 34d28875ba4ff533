"""Turns each kind of mark into shapes, and into spots that answer the pointer."""

import numpy as np

from ..arrays import Array, Floats
from .lettered import draw_cells, draw_labels, draw_tiles
from .marks import Bars, Cells, Colours, Histogram, Labels, Line, Points, Rule, Tiles
from .palette import channels, readable_on
from .plot import Plot, hit_of
from .scales import bar_ends, numbers
from .scene import Area, Box, Boxes, Dots, Hit, Pixels, Stroke, Words

# More dots than this become pixels: as shapes they would make a file that no editor opens.
_MOST_DOTS = 3000


def draw_marks(plot: Plot) -> None:
    for mark in plot.figure.marks:
        match mark:
            case Line():
                _line(plot, mark)
            case Points():
                _points(plot, mark)
            case Bars():
                _bars(plot, mark)
            case Histogram():
                _histogram(plot, mark)
            case Cells():
                draw_cells(plot, mark)
            case Rule():
                _rule(plot, mark)
            case Labels():
                draw_labels(plot, mark)
            case Tiles():
                draw_tiles(plot, mark, plot.area)


def _line(plot: Plot, line: Line) -> None:
    x, y, colour, em = plot.x(line.x), plot.y(line.y), plot.style.shade(line.colour), plot.style.em
    if line.band is not None:
        along, low, high = plot.across(line.x), *map(plot.down, line.band)
        known = np.flatnonzero(np.isfinite(along + low + high))
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(known) else ():
            outline = np.r_[along[run], along[run[::-1]]], np.r_[low[run], high[run[::-1]]]
            plot.scene.shapes.append(Area(*outline, colour, 0.18))
    width = (0.11 if line.dashed else 0.17) * em
    plot.scene.shapes.append(Stroke(*_clipped(x, y, plot), colour, width, line.dashed))
    size = 0.5 if line.dots else 0
    _points(plot, Points(line.x, line.y, colour, size=size, keys=line.keys, notes=line.notes))


def _clipped(x: Floats, y: Floats, plot: Plot) -> tuple[Floats, Floats]:
    """The parts of a line that lie in the plot, less the points too close to tell apart."""
    points, area = np.column_stack([x, y]), plot.area
    if len(points) > 1000:
        points = points[np.r_[True, (np.diff((points * 4).round(), axis=0) != 0).any(axis=1)]]
    if plot.inside(*points[np.isfinite(points).all(axis=1)].T).all():
        return points[:, 0], points[:, 1]
    starts, moves = points[:-1], np.diff(points, axis=0)
    corners = np.array(
        [[[area.left - 0.01, area.top - 0.01]], [[area.right + 0.01, area.bottom + 0.01]]]
    )
    crossings = (corners - starts) / np.where(moves == 0, 1e-12, moves)
    enters = np.maximum(crossings.min(axis=0).max(axis=1), 0)[:, None]
    leaves = np.minimum(crossings.max(axis=0).min(axis=1), 1)[:, None]
    pieces = np.stack([starts + enters * moves, starts + leaves * moves, starts * np.nan], axis=1)
    is_seen = (enters <= leaves)[:, 0]
    # The pen stays down from one piece to the next, so that dashes run on.
    runs_on = np.r_[is_seen[1:], False] & (leaves[:, 0] == 1)
    kept = pieces[np.column_stack([is_seen, is_seen & ~runs_on, is_seen & ~runs_on])]
    return kept[:, 0], kept[:, 1]


def _points(plot: Plot, points: Points) -> None:
    x, y, em = plot.x(points.x), plot.y(points.y), plot.style.em
    seen = np.flatnonzero(plot.inside(x, y))
    size = em * (
        np.clip(14 / np.sqrt(len(x) + 1), 0.14, 0.65) if points.size is None else points.size
    )
    if size and len(seen) > _MOST_DOTS:
        plot.scene.shapes.append(_stamped(plot, x, y, seen, points.colour, size))
    elif size:
        for colour, own in plot.by_colour(points.colour, np.arange(len(x))):
            if points.x_whiskers is not None:
                level = own[y[own] == plot.down(points.y)[own]]
                low, high = (plot.across(end)[level] for end in points.x_whiskers)
                plot.segments(low, y[level], high, y[level], colour, 0.12)
            if points.y_whiskers is not None:
                level = own[x[own] == plot.across(points.x)[own]]
                low, high = (plot.down(end)[level] for end in points.y_whiskers)
                plot.segments(x[level], low, x[level], high, colour, 0.12)
            own = np.intersect1d(own, seen)
            plot.scene.shapes.append(Dots(x[own], y[own], colour, size))

    def nearest(at_x: float, at_y: float) -> Hit | None:
        gaps = np.hypot(x[seen] - at_x, y[seen] - at_y)
        return hit_of(points, int(seen[gaps.argmin()])) if gaps.min() <= 0.8 * em else None

    if len(seen) and (len(points.keys) or len(points.notes)):
        plot.scene.spots.append(nearest)


def _stamped(plot: Plot, x: Floats, y: Floats, seen: Array, colour: Colours, size: float) -> Pixels:
    density, (left, top, width, height) = plot.style.density, plot.area
    shades = [colour] * len(x) if isinstance(colour, str) else np.asarray(colour, object).tolist()
    codes = {each: bytes([*channels(plot.style.shade(each)), 255]) for each in set(shades)}
    rgba = np.frombuffer(b"".join(map(codes.__getitem__, shades)), np.uint32)
    radius = max(size * density / 2, 0.5)
    edge = int(radius) + 1
    rows, columns = int(height * density) + 2 * edge + 1, int(width * density) + 2 * edge + 1
    centres = ((y[seen] - top) * density + edge).astype(int) * columns
    centres += ((x[seen] - left) * density + edge).astype(int)
    down, across = np.mgrid[-edge : edge + 1, -edge : edge + 1].reshape(2, -1)
    gaps = np.hypot(down, across)
    pixels, own = np.zeros(rows * columns, np.uint32), rgba[seen]
    # Rims first, so that no dot is hidden but by one at the same place.
    for place in np.argsort(-gaps)[-int((gaps <= radius).sum()) :]:
        pixels[centres + down[place] * columns + across[place]] = own
    box = Box(left - edge / density, top - edge / density, columns / density, rows / density)
    return Pixels(box, pixels.view(np.uint8).reshape(rows, columns, 4))


def _bars(plot: Plot, bars: Bars) -> None:
    style, em, ends = plot.style, plot.style.em, bar_ends(plot.figure)
    lies = bool(plot.figure.y.names)
    named, along = (plot.y, plot.across) if lies else (plot.x, plot.down)
    beside = [each for each in ends if not each.stacked]
    count, order = (1, 0) if bars.stacked else (len(beside), beside.index(bars))
    slot = named.step * (0.7 if count == 1 else 0.8) / count
    middles = named(np.arange(len(bars.values))) + (order - (count - 1) / 2) * slot
    starts, tips = map(along, ends[bars])
    seen = np.intersect1d(np.flatnonzero(np.isfinite(tips)), named.places).astype(int)
    boxes = np.column_stack(
        [np.minimum(starts, tips), middles - slot / 2, abs(tips - starts), 0 * tips + slot]
    )
    boxes = boxes if lies else boxes[:, [1, 0, 3, 2]]
    for colour, own in plot.by_colour(bars.colour, seen):
        plot.scene.shapes.append(Boxes(boxes[own], colour))
    low, high = map(along, bars.whiskers) if bars.whiskers is not None else (tips, tips)
    if bars.whiskers is not None:
        pairs = (low[seen], middles[seen]), (high[seen], middles[seen])
        x0, y0, x1, y1 = (each for pair in pairs for each in (pair if lies else pair[::-1]))
        plot.segments(x0, y0, x1, y1, style.ink, 0.09)
    for place in seen.tolist():
        box, middle = Box(*boxes[place]), middles[place]
        # A short bar is as easy to point at as a long one.
        whole = (
            box._replace(left=plot.area.left, width=plot.area.width)
            if lies
            else box._replace(top=plot.area.top, height=plot.area.height)
        )
        plot.scene.spot(box if bars.stacked else whole, hit_of(bars, place))
        text = "".join(style.wrap(bars.texts[place], plot.area.width)) if len(bars.texts) else ""
        falls = bool(ends[bars][1][place] < ends[bars][0][place])
        tip = (np.nanmax if falls != lies else np.nanmin)([tips[place], low[place], high[place]])
        if bars.stacked:
            shade = style.shade(bars.colour if isinstance(bars.colour, str) else bars.colour[place])
            if style.width(text) + 0.4 * em < box.width and box.height > 0.95 * em:
                x, y = box.left + box.width / 2, box.top + box.height / 2
                plot.scene.shapes.append(Words(x, y, text, readable_on(shade), 0.5))
        elif lies:
            x = tip + (-0.4 if falls else 0.4) * em
            plot.scene.shapes.append(Words(x, middle, text, style.ink, float(falls)))
        elif style.width(text) < named.step / count:
            y = tip + (0.7 if falls else -0.7) * em
            plot.scene.shapes.append(Words(middle, y, text, style.ink, 0.5))


def _histogram(plot: Plot, steps: Histogram) -> None:
    edges, heights, area = (
        plot.across(steps.edges),
        np.nan_to_num(numbers(steps.heights)),
        plot.area,
    )
    others = [
        each
        for each in plot.figure.marks
        if isinstance(each, Histogram) and each.strip == steps.strip
    ]
    if not len(heights):
        return
    if steps.strip:
        tallest = max(np.nanmax(numbers(each.heights), initial=0) for each in others) or 1
        area = area._replace(top=area.bottom, height=plot.strip)
        floor, tops = area.bottom, area.bottom - heights / tallest * 0.85 * plot.strip
    else:
        floor, tops = float(plot.down(0)), plot.down(heights)
    x, y, colour = (
        np.repeat(edges, 2),
        np.r_[floor, np.repeat(tops, 2), floor],
        plot.style.shade(steps.colour),
    )
    spans = [
        plot.across(numbers(each.edges)[[0, -1]])
        for each in others
        if each is not steps and len(each.edges)
    ]
    overlaps = any(start < edges[-1] - 0.01 and end > edges[0] + 0.01 for start, end in spans)
    plot.scene.shapes.append(Area(x, y, colour, 0.4 if overlaps else 1))
    if overlaps:
        plot.scene.shapes.append(Stroke(x, y, colour, 0.09 * plot.style.em))
    if steps.note or steps.key is not None:
        plot.scene.spot(
            area._replace(left=edges[0], width=edges[-1] - edges[0]), Hit(steps.key, steps.note)
        )


def _rule(plot: Plot, rule: Rule) -> None:
    style, area, em = plot.style, plot.area, plot.style.em
    x = np.array([area.left, area.right]) if rule.x is None else plot.x([rule.x] * 2)
    y = np.array([area.bottom, area.top]) if rule.y is None else plot.y([rule.y] * 2)
    if plot.inside(x, y).all():
        plot.scene.shapes.append(Stroke(x, y, style.shade(rule.colour), 0.1 * em, rule.dashed))
        flips = bool(rule.x is None or x[1] > area.left + area.width / 2)
        at = x[1] + (-0.4 if flips else 0.4) * em, y[0] - 0.8 * em
        plot.scene.write(style.wrap(rule.text, area.width / 2), Words(*at, "", style.ink, flips))
