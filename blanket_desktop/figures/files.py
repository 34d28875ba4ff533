"""A figure as SVG, PDF or PNG. The first use loads matplotlib: keep it off a window's thread."""

import io
import logging
import threading
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..errors import BlanketError
from .figure import Figure
from .layout import lay_out, natural_width
from .scene import Area, Boxes, Dots, Pixels, Scene, Shape, Stroke, Style, Words

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure as Canvas
    from matplotlib.transforms import Affine2D

SUFFIXES = (".svg", ".pdf", ".png")
EM, DPI = 8.5, 300
"""The size of text in points, and the resolution of pixels."""

_SETTINGS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "blanket",
    "pdf.fonttype": 42,
    "text.hinting": "no_hinting",
}
# Nothing about the machine or the moment, so that equal figures are equal files.
_METADATA = {
    ".svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    ".pdf": dict.fromkeys(["Creator", "Producer", "CreationDate"]),
    ".png": {"Software": None},
}
_MOST_PIXELS = 30_000
# matplotlib's settings and fonts belong to the whole process.
_LOCK = threading.Lock()


class Picture(NamedTuple):
    """The size is in points."""

    data: bytes
    width: float
    height: float


def picture_for(figure: Figure, path: Path) -> Picture:
    """In the format that the end of `path` names."""
    if path.suffix.lower() not in SUFFIXES:
        raise BlanketError(f"End the name “{path.name}” in .svg, .pdf or .png.")
    return picture(figure, path.suffix.lower())


def picture(
    figure: Figure, suffix: str, width: float | None = None, titled: bool = True
) -> Picture:
    """`width` is in points. The caption is left to the page that shows the figure."""
    with _LOCK, warnings.catch_warnings():
        logging.getLogger("matplotlib").setLevel(logging.ERROR)
        # SVG keeps such a letter as text, for a reader whose system has the font.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        from . import fonts  # noqa: I001 - First, since it says where matplotlib keeps its list.
        import matplotlib.style

        with matplotlib.style.context(["default", _SETTINGS]):
            style = Style(EM, fonts.measure, DPI / 72)
            scene = lay_out(figure, style, width or natural_width(figure) * EM, titled=titled)
            file, dpi = io.BytesIO(), min(DPI, 72 * _MOST_PIXELS / max(scene.width, scene.height))
            _canvas(scene).savefig(file, format=suffix[1:], dpi=dpi, metadata=_METADATA[suffix])
    return Picture(file.getvalue(), scene.width, scene.height)


def _canvas(scene: Scene) -> "Canvas":
    from matplotlib.figure import Figure as Canvas
    from matplotlib.transforms import Affine2D

    canvas = Canvas((scene.width / 72, scene.height / 72))
    flipped = Affine2D().scale(1 / scene.width, -1 / scene.height).translate(0, 1)
    for order, shape in enumerate(scene.shapes):
        if not isinstance(shape, Words) or shape.text:
            artist = _artist(shape, canvas, flipped)
            if not isinstance(shape, Pixels):
                artist.set_transform(flipped + canvas.transFigure)
            artist.set(zorder=order, clip_on=False)
            canvas.add_artist(artist)
    return canvas


def _artist(shape: Shape, canvas: "Canvas", flipped: "Affine2D") -> "Artist":
    from matplotlib import collections, image, lines, patches, text, transforms

    from .fonts import families_for

    match shape:
        case Stroke(x, y, colour, width, dashed):
            return lines.Line2D(
                x, y, lw=width, ls="--" if dashed else "-", c=colour, solid_capstyle="butt"
            )
        case Dots(x, y, colour, size):
            return lines.Line2D(x, y, ls="", c=colour, marker="o", ms=size, mew=0)
        case Area(x, y, colour, opacity):
            return patches.Polygon(np.column_stack([x, y]), fc=colour, alpha=opacity, lw=0)
        case Boxes(boxes, colour, opacity):
            corners = boxes[:, None, :2] + boxes[:, None, 2:] * [[0, 0], [1, 0], [1, 1], [0, 1]]
            return collections.PolyCollection(list(corners), fc=colour, alpha=opacity, lw=0)
        case Pixels(box, rgba):
            corners = flipped.transform([[box.left, box.bottom], [box.right, box.top]])
            on_page = transforms.TransformedBbox(transforms.Bbox(corners), canvas.transFigure)
            return image.BboxImage(on_page, data=rgba, interpolation="nearest")
        case Words(x, y, words, colour, anchor, scale, bold, angle):
            # From the middle of the line to its baseline, which does not depend on the letters.
            drop, turn = 0.35 * EM * scale, np.radians(angle)
            return text.Text(
                x + drop * np.sin(turn),
                y + drop * np.cos(turn),
                words,
                color=colour,
                va="baseline",
                ha=("left", "center", "right")[round(2 * anchor)],
                rotation=angle,
                rotation_mode="anchor",
                parse_math=False,
                family=[*families_for(words), "sans-serif"],
                size=EM * scale,
                weight="bold" if bold else "normal",
            )
