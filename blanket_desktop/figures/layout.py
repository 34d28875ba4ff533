"""Gives a figure's title, legend, axes and names their room, and the marks what is left."""

import math
from dataclasses import replace

import numpy as np

from .drawing import Plot, draw_marks
from .figure import Figure
from .marks import Bars, Cells, Histogram, Line, Points, Tiles
from .palette import GREY
from .scales import Scale, bar_ends, scale_of
from .scene import LINE, Box, Boxes, Dots, Scene, Stroke, Style, Words

# Lengths are in ems.
_MARGIN, _PANEL, _SLANTED_NAME, _STRIP = 0.4, 15, 17, 3
_ROWS_ON_A_PAGE, _COLUMNS_ON_A_PAGE, _PANELS_ON_A_PAGE = 30, 12, 12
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
    if _has(figure, Cells):
        return max(56, 34 + 3 * len(scale_of(figure, "x").places))
    return 36 if figure.square and figure.x.kind != "hidden" else 56


def page_parts(figure: Figure) -> list[Figure]:
    """The figure, cut by its names or panels into parts that each fit a page."""
    if figure.panels:
        starts = range(0, len(figure.panels), _PANELS_ON_A_PAGE)
        return [replace(figure, panels=figure.panels[at : at + _PANELS_ON_A_PAGE]) for at in starts]

    def cuts(side: str, most: float) -> list[object]:
        axis, places = getattr(figure, side), scale_of(figure, side).places
        if len(places) <= most:
            return [axis]
        parts = np.array_split(places, math.ceil(len(places) / most))
        return [replace(axis, range=(part[0], part[-1])) for part in parts]

    rows = cuts("y", _ROWS_ON_A_PAGE / _bars_in_a_row(figure))
    columns = cuts("x", _COLUMNS_ON_A_PAGE if _has(figure, Cells) else math.inf)
    return [replace(figure, x=x, y=y) for x in columns for y in rows]  # type: ignore[arg-type]


def _has(figure: Figure, kind: type) -> bool:
    return any(isinstance(mark, kind) for mark in figure.marks)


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
    if _has(figure, Tiles):
        figure = replace(
            figure, x=replace(figure.x, kind="hidden"), y=replace(figure.y, kind="hidden")
        )
    x, y, is_grid = scale_of(figure, "x"), scale_of(figure, "y"), _has(figure, Cells)
    is_map = figure.x.kind == figure.y.kind == "hidden"
    natural = box.width * (0.8 if figure.square else 0.68 if is_map else 0.5)
    y_ticks = y.ticks((natural if math.isinf(box.height) else box.height - 3 * em) / (2.6 * em))
    chips = 1.1 * em * bool(len(figure.y.colours))
    beside = [text for _, text in y_ticks] + [figure.y.names[place][:200] for place in y.places]
    names = min(max(map(style.width, beside), default=0), 0.42 * box.width, 24 * em)
    left = box.left + 1.6 * em * bool(figure.y.label) + names + chips + 0.5 * em * bool(beside)
    width = max(box.right - left - (0 if is_map or figure.x.names else 1.2 * em), em)
    if is_grid:
        width = min(width, 9 * em * len(x.places))
    columns, angle, depth, width = _column_names(
        style, x, width, left - box.left, box.height, is_grid
    )
    strip = _STRIP * em * any(isinstance(each, Histogram) and each.strip for each in figure.marks)
    axis = depth + 1.5 * em * bool(figure.x.label)
    above, below = (
        (axis, 0.0)
        if is_grid
        else (
            (1.2 if _has(figure, Bars) and figure.x.names else 0.6) * em * (not is_map),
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

    _ticks(plot, y_ticks)
    _row_names(plot, names, chips)
    _draw_column_names(plot, columns, angle, is_grid)
    muted, middle = style.faded(0.15), area.left + width / 2
    label_y = box.top + 0.6 * em if is_grid else area.bottom + below - 0.6 * em
    room = 2 * min(middle - box.left, box.right - middle)
    scene.write(style.wrap(figure.x.label, room), Words(middle, label_y, "", muted, 0.5))
    upright = Words(box.left + shift + 0.6 * em, area.top + height / 2, "", muted, 0.5, angle=90)
    scene.write(style.wrap(figure.y.label, height + 2 * min(below, 2 * em)), upright)
    draw_marks(plot)
    return area.bottom + below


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


def _ticks(plot: Plot, y_ticks: list[tuple[float, str]]) -> None:
    scene, style, area, em = plot.scene, plot.style, plot.area, plot.style.em
    muted, floor = style.faded(0.25), area.bottom + plot.strip
    for most in range(9, 2, -1):
        x_ticks = plot.x.ticks(most)
        gaps = np.diff(plot.x([value for value, _ in x_ticks]))
        widths = np.array([style.width(text) for _, text in x_ticks])
        if (gaps > (widths[1:] + widths[:-1]) / 2 + 1.2 * em).all():
            break
    xs, ys = plot.x([at for at, _ in x_ticks]), plot.y([at for at, _ in y_ticks])
    plot.segments(area.left, ys, area.right, ys, style.faded(0.9), 0.06)
    if plot.figure.y.names or plot.figure.square:
        plot.segments(xs, area.top, xs, area.bottom, style.faded(0.9), 0.06)
    if x_ticks or (plot.figure.x.names and not _has(plot.figure, Cells)):
        plot.segments(area.left, floor, area.right, floor, style.faded(0.5), 0.07)
        plot.segments(xs, floor, xs, floor + 0.3 * em, style.faded(0.5), 0.07)
    for place, (_, text) in zip(xs.tolist(), x_ticks, strict=True):
        half = style.width(text) / 2
        place = min(max(place, half), scene.width - half)
        scene.shapes.append(Words(place, floor + em, text, muted, 0.5))
    for place, (_, text) in zip(ys.tolist(), y_ticks, strict=True):
        scene.shapes.append(Words(area.left - 0.5 * em, place, text, muted, 1))


def _row_names(plot: Plot, room: float, chips: float) -> None:
    scene, style, axis, step = plot.scene, plot.style, plot.figure.y, plot.y.step
    right, side = plot.area.left - 0.5 * style.em - chips, 0.75 * style.em
    for place in plot.y.places:
        name, y = axis.names[place], float(plot.y(place))
        lines = style.wrap(name, room, max(1, int(step / (1.2 * style.em))))
        scene.write(lines, Words(right, y, "", style.ink, 1))
        plot.name_spot(Box(right - room, y - step / 2, room, step), name, lines)
        if chips:
            chip = [[right + 0.45 * style.em, y - side / 2, side, side]]
            scene.shapes.append(Boxes(np.array(chip), axis.colours[place]))


def _column_names(
    style: Style, x: Scale, width: float, margin: float, height: float, on_top: bool
) -> tuple[dict[int, list[str]], int, float, float]:
    """Their lines and angle, the height that they take, and the width that they leave the plot."""
    em, names = style.em, {place: x.axis.names[place][:200] for place in x.places}
    if not names:
        return {}, 0, 1.7 * em * (x.axis.kind != "hidden"), width
    step, chips = width / len(names), 0.7 * em * bool(len(x.axis.colours))
    level = {place: style.wrap(name, step - 0.5 * em, 4) for place, name in names.items()}
    if all(" ".join(level[place]).split() == name.split() for place, name in names.items()):
        return level, 0, (max(map(len, level.values())) * LINE + 0.5) * em + chips, width
    longest = min(max(map(style.width, names.values())), _SLANTED_NAME * em, 0.6 * width)
    longest = min(longest, max(0.3 * height, 7 * em))
    # A slanted name leans out of the plot: to the right on top, and to the left beneath.
    narrower = width - max(0, 0.71 * longest - step / 2) * on_top
    is_slanted = narrower / len(names) >= (2.4 if on_top else 1.6) * em
    if is_slanted:
        width, step = narrower, narrower / len(names)
    lines = {}
    for order, (place, name) in enumerate(names.items()):
        if order % math.ceil(1.05 * em / step) == 0:
            reach = (
                (margin + order * step + step / 2) / 0.71 if is_slanted and not on_top else longest
            )
            most = 1 + (step >= (3.3 if is_slanted else 2.6) * em)
            lines[place] = style.wrap(name, min(longest, reach), most)
    depth = max((style.width(line) for each in lines.values() for line in each), default=0)
    return (
        lines,
        45 if is_slanted else 90,
        depth * (0.71 if is_slanted else 1) + 1.2 * em + chips,
        width,
    )


def _draw_column_names(plot: Plot, names: dict[int, list[str]], angle: int, on_top: bool) -> None:
    scene, style, axis, step, em = plot.scene, plot.style, plot.figure.x, plot.x.step, plot.style.em
    edge, away = (plot.area.top, -1) if on_top else (plot.area.bottom, 1)
    for place in plot.x.places if len(axis.colours) else ():
        chip = [
            float(plot.x(place)) - 0.45 * step,
            edge + (away * 0.4 - 0.22) * em,
            0.9 * step,
            0.44 * em,
        ]
        scene.shapes.append(Boxes(np.array([chip]), axis.colours[place]))
    edge += away * 0.7 * em * bool(len(axis.colours))
    for place, lines in names.items():
        x = float(plot.x(place))
        y = edge + away * em * (0.6 if angle else 0.3 + len(lines) * LINE / 2)
        scene.write(lines, Words(x, y, "", style.ink, 1 - on_top if angle else 0.5, angle=angle))
        plot.name_spot(
            Box(x - step / 2, edge - 4 * em * on_top, step, 4 * em), axis.names[place], lines
        )
