"""Units of measurement, in one spelling each."""

import re
import unicodedata

# The first of each group is the spelling that is shown.
_GROUPS = """
    %=percent=pct $ € £ ¥ years=year=yrs=yr=y=yo=y/o=yearsold months=month=mo weeks=week=wks=wk
    days=day=d hours=hour=hrs=hr=h min=minutes=minute=mins seconds=second=secs=sec ms
    kg=kgs=kilos g=grams mg µg=ug=mcg ng pg lb=lbs=pounds oz km m cm mm inches=inch=in ft miles
    m²=m2 cm²=cm2 mm³=mm3 L=litres=liters dL mL µL=ul fL mol mmol µmol=umol nmol pmol mEq
    U=units IU mU mIU µU=uu µIU=uiu mmHg kPa bpm beats breaths kcal °C °F cells copies steps
"""
_UNITS = {
    spelling.casefold(): group.partition("=")[0]
    for group in _GROUPS.split()
    for spelling in group.split("=")
}
# Alone, these more often end a code (12L, 3D) or a name (check_in, vitamin_d) than measure.
_DOUBTFUL = {"l", "u", "d", "m", "y", "h", "in", "min", "mo", "ms", "second", "mu", "cells"}
_COUNT = re.compile(r"[x×*]?10(\^|e|\*\*?)?\d+|1\.73m2")
_BRACKETED = re.compile(r"(.*\S)\s*(?:[(\[](?:in )?([^()\[\]]+)[)\]]|, (\S+))")


def unit_spelled(text: str) -> str:
    """The usual spelling of a unit such as "MG/DL" or "yrs"; empty if the text is none."""
    text = text.strip()
    if len(text) > 24 or (len(text) == 1 and text.isupper()):
        return ""
    bare = unicodedata.normalize("NFKC", text).replace(" per ", "/").replace(" ", "")
    bare = bare.removesuffix(".").replace("^2", "2").casefold()
    if bare in _UNITS:
        return _UNITS[bare]
    top, *below = bare.split("/")
    parts = [_UNITS.get(part) or (part if _COUNT.fullmatch(part) else "") for part in (top, *below)]
    if not below or not all(parts[1:]) or (top and not parts[0]):
        return ""
    return "/".join([parts[0], *(part.removesuffix("s") for part in parts[1:])])


def is_unit(text: str) -> bool:
    """With or without brackets, as in a row of units below the column names."""
    return bool(unit_spelled(text.strip("()[]")))


def split_unit(name: str) -> tuple[str, str]:
    """A column's name without the unit that ends it, as in "Weight (kg)" or "glucose_mg_dl"."""
    if parts := _BRACKETED.fullmatch(name):
        unit = unit_spelled(parts[2] or parts[3])
        return (parts[1], unit) if unit else (name, "")
    for gap in re.finditer(r"(?<=\w)[_ .]+", name[-200:] if len(name) <= 200 else ""):
        ending = re.sub(r"[_.]+(per[_.]+)?", "/", name[gap.end() :])
        # "Visits per year" and "birth year" say more than a unit does.
        is_plain = not re.search(r"\bper$", name[: gap.start()].replace("_", " "))
        is_period = ending.casefold() in ("year", "month", "week", "day", "hour", "minute")
        unit = "" if is_period or ending.casefold() in _DOUBTFUL else unit_spelled(ending)
        if is_plain and unit:
            return name[: gap.start()], unit
    return name, ""
