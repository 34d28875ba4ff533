"""Draws the ticks and the names along a plot's axes."""

import math

import numpy as np

from .marks import Cells
from .plot import Plot
from .scales import Scale
from .scene import LINE, Box, Boxes, Style, Words

_SLANTED_NAME = 17  # In ems.


def draw_ticks(plot: Plot, y_ticks: list[tuple[float, str]]) -> None:
    scene, style, area, em = plot.scene, plot.style, plot.area, plot.style.em
    muted, floor = style.faded(0.25), area.bottom + plot.strip
    for most in range(9, 2, -1):
        x_ticks = plot.x.ticks(most)
        if _are_apart(plot, x_ticks, 1.2):
            break
    if len(x_ticks) == 1 or not _are_apart(plot, x_ticks, 0.6):
        x_ticks = plot.x.end_ticks() or x_ticks
    xs, ys = plot.x([at for at, _ in x_ticks]), plot.y([at for at, _ in y_ticks])
    plot.segments(area.left, ys, area.right, ys, style.faded(0.9), 0.06)
    if plot.figure.y.names or plot.figure.square:
        plot.segments(xs, area.top, xs, area.bottom, style.faded(0.9), 0.06)
    if x_ticks or (plot.figure.x.names and not plot.figure.has(Cells)):
        plot.segments(area.left, floor, area.right, floor, style.faded(0.5), 0.07)
        plot.segments(xs, floor, xs, floor + 0.3 * em, style.faded(0.5), 0.07)
    for place, (_, text) in zip(xs.tolist(), x_ticks, strict=True):
        half = style.width(text) / 2
        place = min(max(place, half), scene.width - half)
        scene.shapes.append(Words(place, floor + em, text, muted, 0.5))
    for place, (_, text) in zip(ys.tolist(), y_ticks, strict=True):
        scene.shapes.append(Words(area.left - 0.5 * em, place, text, muted, 1))


def _are_apart(plot: Plot, ticks: list[tuple[float, str]], ems: float) -> bool:
    gaps = np.diff(plot.x([value for value, _ in ticks]))
    widths = np.array([plot.style.width(text) for _, text in ticks])
    return bool((gaps > (widths[1:] + widths[:-1]) / 2 + ems * plot.style.em).all())


def draw_row_names(plot: Plot, room: float, chips: float) -> None:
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


def column_names(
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
    if on_top and width - 0.71 * (half := max(0.28 * width, 10 * em)) >= 3.4 * em * len(names):
        longest = min(longest, half)  # On two lines, it leaves the cells more room.
    # A slanted name leans out of the plot: to the right on top, and to the left beneath.
    narrower = width - max(0, 0.71 * longest + em - step / 2) * on_top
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


def draw_column_names(plot: Plot, names: dict[int, list[str]], angle: int, on_top: bool) -> None:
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
