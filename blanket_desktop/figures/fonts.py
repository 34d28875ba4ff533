"""The fonts of a figure in a file: a plain sans serif, and others for the letters that it lacks."""

import os
import sys
from contextlib import suppress
from functools import cache

from ..locations import data_folder

if getattr(sys, "frozen", False):
    # A bundle would give matplotlib a new folder, to list the system's fonts again, at each start.
    os.environ["MPLCONFIGDIR"] = str(data_folder() / "fonts")

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font, LoadFlags

# Journals ask for one of the first two. The last comes with matplotlib.
_PREFERRED = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")


def measure(text: str, bold: bool) -> float:
    """In ems."""
    return sum(_advance(letter, bold) for letter in text)


def families_for(text: str) -> list[str]:
    return list(
        dict.fromkeys([_families()[0], *filter(None, map(_family_with, sorted(set(text))))])
    )


@cache
def _families() -> list[str]:
    known = set(font_manager.fontManager.get_font_names())
    return [family for family in _PREFERRED if family in known]


def _font(family: str, bold: bool = False) -> FT2Font:
    wanted = font_manager.FontProperties(family=[family], weight="bold" if bold else "normal")
    return font_manager.get_font(font_manager.findfont(wanted))


@cache
def _advance(letter: str, bold: bool) -> float:
    if not (family := _family_with(letter)):
        return 1
    font = _font(family, bold)
    font.set_size(100, 72)
    glyph = font.load_glyph(font.get_char_index(ord(letter)), LoadFlags.NO_HINTING)
    return float(glyph.linearHoriAdvance / 65536 / 100)


@cache
def _family_with(letter: str) -> str:
    """Empty if no font on this system has the letter."""
    for family in _families():
        if _font(family).get_char_index(ord(letter)):
            return family
    # Not matplotlib's own list, which misses the fonts that were installed after it was made.
    for path in _system_fonts():
        with suppress(OSError, RuntimeError, NotImplementedError):
            font = FT2Font(path)
            if font.scalable and font.get_char_index(ord(letter)):
                font_manager.fontManager.addfont(path)
                if _font(font.family_name).get_char_index(ord(letter)):
                    _families().append(font.family_name)
                    return font.family_name
    return ""


@cache
def _system_fonts() -> list[str]:
    """Sans serifs first. Fonts of coloured pictures, or of boxes for every letter, are no use."""
    paths = {path.lower(): path for path in font_manager.findSystemFonts()}
    usable = [name for name in paths if "emoji" not in name and "lastresort" not in name]
    return [paths[name] for name in sorted(usable, key=lambda name: ("sans" not in name, name))]
