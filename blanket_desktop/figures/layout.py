"""Gives a figure's title, legend, axes and names their room, and the marks what is left."""

import math
from dataclasses import replace

import numpy as np

from .axes import column_names, draw_column_names, draw_row_names, draw_ticks
from .drawing import draw_marks
from .figure import Axis, Figure
from .marks import Bars, Cells, Histogram, Line, Points, Tiles
from .palette import GREY
from .plot import Plot
from .scales import Scale, bar_ends, scale_of
from .scene import LINE, Box, Boxes, Dots, Scene, Stroke, Style, Words

# Lengths are in ems.
_MARGIN, _PANEL, _STRIP = 0.4, 15, 3
_CELL, _WIDEST_CELL, _OVERHANG = 4, 9, 8
_ROWS_ON_A_PAGE, _COLUMNS_ON_A_PAGE, _PANELS_ON_A_PAGE = 30, 10, 12
_MOST_IN_LEGEND = 30


def lay_out(
    figure: Figure,
    style: Style,
    width: float,
    height: float | None = None,
    titled: bool = True,
    legend: bool = True,
) -> Scene:
    """The scene is higher than `height` only if the figure's rows cannot do with less."""
    scene, margin = Scene(style, width), _MARGIN * style.em
    inner, top = width - 2 * margin, margin
    if titled:
        lines = style.wrap(figure.title, inner / 1.15, 3, bold=True)
        top = _paragraph(scene, lines, Words(margin, top, "", style.ink, 0, 1.15, True))
        top += 0.4 * style.em * bool(lines)
    if legend:
        top = _legend(scene, figure, margin, top, inner)
    left = math.inf if height is None else height - top - margin
    draw = _panels if figure.panels else _plot
    scene.height = draw(scene, figure, Box(margin, top, inner, left)) + margin
    return scene


def natural_width(figure: Figure) -> float:
    """In ems: the width of a page's text, or what a heat map's numbers or a square plot need."""
    if figure.has(Cells):
        columns, names = len(scale_of(figure, "x").places), max(map(len, figure.y.names), default=0)
        return max(min(56, 4 + 0.6 * names + _WIDEST_CELL * columns), 34 + 3 * columns)
    return 36 if figure.square and figure.x.kind != "hidden" else 56


def page_parts(figure: Figure) -> list[Figure]:
    """The figure, cut by its names or panels into parts that each fit a page."""
    if figure.panels:
        starts = range(0, len(figure.panels), _PANELS_ON_A_PAGE)
        return [replace(figure, panels=figure.panels[at : at + _PANELS_ON_A_PAGE]) for at in starts]

    def cuts(side: str, most: float) -> list[Axis]:
        axis, places = getattr(figure, side), scale_of(figure, side).places
        if len(places) <= most:
            return [axis]
        parts = np.array_split(places, math.ceil(len(places) / most))
        return [replace(axis, range=(part[0], part[-1])) for part in parts]

    rows = cuts("y", _ROWS_ON_A_PAGE / _bars_in_a_row(figure))
    columns = cuts("x", _COLUMNS_ON_A_PAGE if figure.has(Cells) else math.inf)
    return [replace(figure, x=x, y=y) for x in columns for y in rows]


def _bars_in_a_row(figure: Figure) -> int:
    return max(1, sum(isinstance(mark, Bars) and not mark.stacked for mark in figure.marks))


def _paragraph(scene: Scene, lines: list[str], like: Words) -> float:
    height = len(lines) * LINE * scene.style.em * like.scale
    scene.write(lines, like._replace(y=like.y + height / 2))
    return like.y + height


def _legend(scene: Scene, figure: Figure, left: float, top: float, width: float) -> float:
    style, em = scene.style, scene.style.em
    entries: dict[tuple[str, str], object] = {}
    for mark in (mark for each in (figure, *figure.panels) for mark in each.marks):
        if isinstance(mark, Line | Points | Bars | Histogram) and mark.name:
            colour = mark.colour if isinstance(mark.colour, str) else GREY
            entries.setdefault((mark.name, style.shade(colour)), mark)
    entries |= dict.fromkeys(figure.legend)
    x, y = left, top + 0.7 * em
    for (name, colour), sample in list(entries.items())[:_MOST_IN_LEGEND]:
        text = "".join(style.wrap(name, min(width - 2 * em, 26 * em)))
        key = (1.5 if isinstance(sample, Line) else 0.8) * em
        needed = key + 0.4 * em + style.width(text)
        if x > left and x + needed > left + width:
            x, y = left, y + 1.35 * em
        if isinstance(sample, Line):
            ends = np.array([x, x + key])
            scene.shapes.append(Stroke(ends, np.full(2, y), colour, 0.16 * em, sample.dashed))
        elif isinstance(sample, Points):
            scene.shapes.append(Dots(np.array([x + key / 2]), np.array([y]), colour, 0.7 * em))
        else:
            scene.shapes.append(Boxes(np.array([[x, y - key / 2, key, key]]), colour))
        scene.shapes.append(Words(x + key + 0.4 * em, y, text, style.ink))
        x += needed + 1.1 * em
    if (more := len(entries) - _MOST_IN_LEGEND) > 0:
        y += 1.35 * em
        scene.shapes.append(Words(left, y, f"and {more:,} more", style.faded(0.25)))
    return y + em if entries else top


def _panels(scene: Scene, figure: Figure, box: Box) -> float:
    style, gap, count = scene.style, 1.2 * scene.style.em, len(figure.panels)
    rows = math.ceil(count / max(1, (box.width + gap) // (_PANEL * style.em + gap)))
    columns = math.ceil(count / rows)
    width, top = (box.width + gap) / columns - gap, box.top
    for start in range(0, count, columns):
        panels = figure.panels[start : start + columns]
        titles = [style.wrap(panel.title, width, 2, bold=True) for panel in panels]
        below = top + max(map(len, titles)) * LINE * style.em
        height = (box.height + gap) / rows - gap - (below - top)
        bottoms, slack = [], scene.slack
        for place, (panel, title) in enumerate(zip(panels, titles, strict=True)):
            left = box.left + place * (width + gap)
            _paragraph(scene, title, Words(left, top, "", style.ink, bold=True))
            bottoms.append(_plot(scene, panel, Box(left, below, width, height)))
        top, scene.slack = max(bottoms) + gap, scene.slack + slack
    return top - gap


def _plot(scene: Scene, figure: Figure, box: Box) -> float:
    """Draw within `box`, whose height may be infinite, and return where the drawing ends."""
    style, em = scene.style, scene.style.em
    if figure.has(Tiles):
        figure = replace(
            figure, x=replace(figure.x, kind="hidden"), y=replace(figure.y, kind="hidden")
        )
    x, y, is_grid = scale_of(figure, "x"), scale_of(figure, "y"), figure.has(Cells)
    is_map = figure.x.kind == figure.y.kind == "hidden"
    natural = box.width * (0.8 if figure.square else 0.68 if is_map else 0.5)
    y_ticks = y.ticks((natural if math.isinf(box.height) else box.height - 3 * em) / (2.6 * em))
    chips = 1.1 * em * bool(len(figure.y.colours))
    beside = [text for _, text in y_ticks] + [figure.y.names[place][:200] for place in y.places]
    names = min(max(map(style.width, beside), default=0), _room_for_names(figure, x, box.width, em))
    left = box.left + 1.6 * em * bool(figure.y.label) + names + chips + 0.5 * em * bool(beside)
    width = max(box.right - left - (0 if is_map or figure.x.names else 1.2 * em), em)
    if is_grid:
        width = min(width, _WIDEST_CELL * em * len(x.places))
    columns, angle, depth, width = column_names(
        style, x, width, left - box.left, box.height, is_grid
    )
    strip = _STRIP * em * any(isinstance(each, Histogram) and each.strip for each in figure.marks)
    axis = depth + 1.5 * em * bool(figure.x.label)
    above, below = (
        (axis, 0.0)
        if is_grid
        else (
            (1.2 if figure.has(Bars) and figure.x.names else 0.6) * em * (not is_map),
            axis + strip,
        )
    )

    room = box.height - above - below
    if figure.y.names:
        wraps = any(style.width(text) > names for text in beside)
        least = 1.15 * em * _bars_in_a_row(figure)
        roomy = max(least + 0.75 * em, 2.5 * em * wraps)
        row = roomy if math.isinf(room) else min(max(room / len(y.places), least), roomy * 1.3)
        height, least = row * len(y.places), least * len(y.places)
    else:
        least = 4 * em
        height = (
            max(width if figure.square and not is_map else natural, 4 * em)
            if math.isinf(room)
            else max(room, 4 * em)
        )
    shift = 0.0
    if figure.square and is_map:
        x, y = _same_scale(x, y, width / height)
    elif figure.square:
        side = min(width, height)
        shift, width, height = (width - side) / 2, side, side
    scene.slack = height - least
    area = Box(left + shift, box.top + above, width, height)
    x = replace(x, start=area.left, end=area.right)
    ends = (area.top, area.bottom) if figure.y.names else (area.bottom, area.top)
    y = replace(y, start=ends[0], end=ends[1])
    if figure.y.names:
        x = _with_room_for_texts(figure, x, style)
    plot = Plot(scene, figure, area, x, y, strip)

    draw_ticks(plot, y_ticks)
    draw_row_names(plot, names, chips)
    draw_column_names(plot, columns, angle, is_grid)
    muted, middle = style.faded(0.15), area.left + width / 2
    label_y = box.top + 0.6 * em if is_grid else area.bottom + below - 0.6 * em
    room = 2 * min(middle - box.left, box.right - middle)
    scene.write(style.wrap(figure.x.label, room), Words(middle, label_y, "", muted, 0.5))
    upright = Words(box.left + shift + 0.6 * em, area.top + height / 2, "", muted, 0.5, angle=90)
    scene.write(style.wrap(figure.y.label, height + 2 * min(below, 2 * em)), upright)
    draw_marks(plot)
    return area.bottom + below


def _room_for_names(figure: Figure, x: Scale, width: float, em: float) -> float:
    """Beside the rows. They wrap before a heat map loses its numbers."""
    room = min(0.46 * width, 26 * em)
    spare = width - (_CELL * len(x.places) + _OVERHANG) * em
    return min(room, max(spare, 12 * em)) if figure.has(Cells) and spare > 0 else room


def _with_room_for_texts(figure: Figure, x: Scale, style: Style) -> Scale:
    """Shortened, so that what is written beyond the bars is inside the plot."""
    rooms = [0.0, 0.0]
    for bars, (starts, ends) in bar_ends(figure).items():
        for text, start, end in zip(() if bars.stacked else bars.texts, starts, ends, strict=False):
            side = int(not end < start)
            rooms[side] = max(rooms[side], style.width(text) + 0.4 * style.em)
    before, after = (min(room, 0.4 * (x.end - x.start)) for room in rooms)
    return replace(x, start=x.start + before, end=x.end - after)


def _same_scale(x: Scale, y: Scale, aspect: float) -> tuple[Scale, Scale]:
    wide, high = x.high - x.low, y.high - y.low
    more_x, more_y = max(0, high * aspect - wide) / 2, max(0, wide / aspect - high) / 2
    x = replace(x, low=x.low - more_x, high=x.high + more_x)
    return x, replace(y, low=y.low - more_y, high=y.high + more_y)
