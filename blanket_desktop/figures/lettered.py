"""Draws the marks whose words must fit their room: heat maps, labels and treemaps."""

import numpy as np

from .marks import Cells, Labels, Tiles
from .packing import free_place, squarify
from .palette import BLUE, ORANGE, blend, readable_on
from .plot import Plot, hit_of
from .scales import numbers
from .scene import LINE, Box, Boxes, Dots, Hit, Words

_SHADES = 24


def draw_cells(plot: Plot, cells: Cells) -> None:
    style, area, rows, columns = plot.style, plot.area, plot.y.places, plot.x.places
    values, width, height = numbers(cells.values), plot.x.step, plot.y.step
    if not values.size:
        return
    limit = cells.limit or np.abs(values[np.isfinite(values)]).max(initial=0) or 1
    shares = np.clip(values / limit, -1, 1)
    levels = np.sign(shares) * (abs(shares) ** 0.75 * _SHADES).round()
    blank, gap = style.faded(0.96), min(0.1 * style.em, width / 8)
    fills = {
        level: blend(blank, ORANGE if level < 0 else BLUE, abs(level) / _SHADES)
        for level in range(-_SHADES, _SHADES + 1)
    }
    shown = levels[rows.start : rows.stop, columns.start : columns.stop]
    for level in np.unique(shown[np.isfinite(shown)]):
        down, across = np.nonzero(shown == level)
        sides = np.broadcast_arrays(
            area.left + across * width, area.top + down * height, width - gap, height - gap
        )
        plot.scene.shapes.append(Boxes(np.column_stack(sides), fills[int(level)]))
    texts = {
        (row, column): text
        for row in rows
        for column in columns
        if len(cells.texts) and (text := cells.texts[row][column])
    }
    widest = max(
        (style.width(text, cells.marked is not None) for text in set(texts.values())), default=1
    )
    scale = min(1, (width - 0.3 * style.em) / widest)
    for (row, column), text in texts.items() if scale >= 0.72 else ():
        x, y = (
            area.left + (column - columns.start + 0.5) * width,
            area.top + (row - rows.start + 0.5) * height,
        )
        ink = readable_on(fills.get(levels[row, column], style.paper))
        bold = cells.marked is not None and bool(cells.marked[row, column])
        plot.scene.shapes.append(Words(x - gap / 2, y - gap / 2, text, ink, 0.5, scale, bold))

    def under(x: float, y: float) -> Hit | None:
        if not area.holds(x, y):
            return None
        row = rows[min(int((y - area.top) / height), len(rows) - 1)]
        column = columns[min(int((x - area.left) / width), len(columns) - 1)]
        key = cells.key(row, column) if cells.key else (row, column)
        return Hit(key, cells.note(row, column) if cells.note else "")

    plot.scene.spots.append(under)


def draw_labels(plot: Plot, labels: Labels) -> None:
    scene, style, em = plot.scene, plot.style, plot.style.em
    x, y, placed = plot.x(labels.x), plot.y(labels.y), []
    taken: list[Box] = []
    for place in np.flatnonzero(plot.inside(x, y))[:150].tolist():
        lines = style.wrap(labels.texts[place], min(11 * em, plot.area.width / 2), 3)
        size = max(map(style.width, lines), default=0) + 1.1 * em, (len(lines) * LINE + 0.2) * em
        box = free_place(x[place], y[place], *size, plot.area, taken, 0.25 * em)
        if lines and box is not None:
            taken.append(box)
            placed.append((place, lines, box))
            near = np.clip(x[place], box.left, box.right), np.clip(y[place], box.top, box.bottom)
            if not box.holds(x[place], y[place]):
                plot.segments(x[place], y[place], *near, style.ink, 0.07)
                scene.shapes.append(Dots(x[[place]], y[[place]], style.ink, 0.3 * em))
    for place, lines, box in placed:
        colour = labels.colour if isinstance(labels.colour, str) else labels.colour[place]
        scene.shapes.append(Boxes(np.array([box]), style.paper, 0.88))
        scene.shapes.append(Boxes(np.array([box._replace(width=0.35 * em)]), style.shade(colour)))
        scene.write(lines, Words(box.left + 0.7 * em, box.top + box.height / 2, "", style.ink))
        scene.spot(box, hit_of(labels, place))


def draw_tiles(plot: Plot, tiles: Tiles, area: Box, depth: int = 0) -> None:
    scene, style, em = plot.scene, plot.style, plot.style.em
    gap, pad = (0.1 if depth else 0.25) * em, 0.35 * em
    whole = area._replace(width=area.width + gap, height=area.height + gap)
    for place, box in squarify(numbers(tiles.sizes), whole).items():
        box = box._replace(width=box.width - gap, height=box.height - gap)
        if min(box.width, box.height) <= 0:
            continue
        colour = tiles.colour if isinstance(tiles.colour, str) else tiles.colour[place]
        colour = blend(colour, "#ffffff", 0.5) if depth else colour
        scene.shapes.append(Boxes(np.array([box]), colour))
        scene.spot(box, hit_of(tiles, place))
        parts = tiles.parts[place] if len(tiles.parts) else None
        has_parts = parts is not None and min(box.width, box.height) > 5 * em
        scale, text = 0.85 if depth else 1, tiles.texts[place]
        most = min(int((box.height - pad) / (LINE * em * scale)), 3 if has_parts else 6)
        room = (box.width - 2 * pad) / scale
        lines = style.wrap(text, room, most, bold=not depth)
        # A word cut in two reads worse than one cut short, and a stump says nothing.
        if any(line.split()[-1] not in text.split() for line in lines[:-1]) and max(text) < "⺀":
            lines = style.wrap(text, room, 1, bold=not depth)
        lines = lines if room > 3 * em or lines == [text] else []
        head = len(lines) * LINE * em * scale
        like = Words(
            box.left + pad, box.top + (pad + head) / 2, "", readable_on(colour), 0, scale, not depth
        )
        scene.write(lines, like)
        if has_parts and parts is not None:
            inner = Box(
                box.left + gap,
                box.top + head + pad,
                box.width - 2 * gap,
                box.height - head - pad - gap,
            )
            draw_tiles(plot, parts, inner, depth + 1)
