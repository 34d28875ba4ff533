"""Clinical measures: known by a column's name, with their units and what each can plausibly be."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Bools
from ...spelling.names import name_words


@dataclass(frozen=True)
class Unit:
    """A value lies within `limits`, and a group's typical value within `usual`.

    `zero` + `size` times a value is in the measure's first unit. Without `usual`, it needs stating.
    """

    name: str
    limits: tuple[float, float]
    usual: tuple[float, float] | None
    size: float | None = None
    zero: float = 0

    def converted(self, value: float, to: "Unit") -> float:
        return (self.zero + value * (self.size or 1) - to.zero) / (to.size or 1)

    def allows(self, values: Array | float) -> Bools:
        return np.asarray((self.limits[0] <= values) & (values <= self.limits[1]))


@dataclass(frozen=True)
class Measure:
    """`pattern` finds it among the plain words of a name."""

    pattern: str
    units: tuple[Unit, ...]

    def stated_unit(self, name: str) -> Unit | None:
        words = _plain(name.replace("%", " percent "))
        for spelling, meaning in {"ifcc": "mmol mol", "dcct|ngsp|pct": "percent"}.items():
            words = re.sub(rf"\b({spelling})\b", meaning, words)
        for unit in self.units:
            spelt = _plain(unit.name.replace("%", "percent")).replace(" ", " ?")
            if spelt and re.search(rf"\b{spelt}\b", words):
                return unit
        return None

    def unit(self, name: str, typical: float) -> Unit | None:
        """The one that `name` states, unless the values belie it; else the one that they suit."""
        stated = self.stated_unit(name)
        if stated and stated.allows(typical):
            return stated
        fitting = (u for u in self.units if u.usual and u.usual[0] <= typical <= u.usual[1])
        return next(fitting, None)


def _measure(pattern: str, *units: Unit) -> Measure:
    return Measure(rf"\b(?:{pattern})\b", units)


HBA1C = _measure(
    r"\w*a ?1 ?c\w*|hb ?a[il]c|hba 1|ghb|lbxgh|gly ?hb|glyco ?ha?emoglobin\w*"
    r"|(glycated|glycosylated) (ha?emoglobin|hg?b)|ha?emoglobin\w* (gl[iy]\w+)",
    Unit("%", (3, 20), (4, 14), 1),
    Unit("mmol/mol", (20, 200), (25, 130), 0.09148, 2.152),
    Unit("parts of 1", (0.03, 0.2), (0.04, 0.14), 100),
)
GLUCOSE = _measure(
    r"\w*glu[ck]o[sz]\w*|f?gluc?|gl[iuy][ck]a?emi[ae]|(blood ?)?sugars?|blutzucker|глюкоз\w*"
    r"|lbxglu|lbxglt|[fr](pg|bg|bs|sg|bgl|bsl)|pp(bs|bg|g)|h?pg|bgl?|bsl|cbg|o?gtt",
    Unit("mg/dL", (35, 1500), (55, 500), 1),
    Unit("mmol/L", (1, 50), (3.5, 28), 18),
    Unit("g/L", (0.3, 10), None, 100),
)
BODY_MASS = _measure("bmi|body mass index", Unit("kg/m²", (9, 110), (15, 55)))
HEIGHT = _measure(
    "height|ht|stature",
    Unit("cm", (90, 250), (125, 195), 1),
    Unit("m", (0.9, 2.5), (1.25, 1.95), 100),
    Unit("inches", (36, 90), (57, 76), 2.54),
)
WEIGHT = _measure(
    "weight|wt",
    Unit("kg", (10, 350), (40, 120), 1),
    Unit("lb", (25, 800), (120, 280), 0.4536),
)
_MEASURES = (
    HBA1C,
    GLUCOSE,
    _measure(
        "hdlc?", Unit("mg/dL", (6, 200), (25, 90), 1), Unit("mmol/L", (0.1, 6), (0.7, 2.4), 38.67)
    ),
    _measure(
        "ldlc?",
        Unit("mg/dL", (16, 800), (50, 250), 1),
        Unit("mmol/L", (0.2, 16), (1.5, 6.5), 38.67),
    ),
    _measure(
        r"(tot|total|t|s)?chol(esterol)?|tc",
        Unit("mg/dL", (40, 1200), (100, 350), 1),
        Unit("mmol/L", (1, 30), (3, 9), 38.67),
    ),
    _measure(
        r"trig(lycerides?)?|tg",
        Unit("mg/dL", (15, 10_000), (50, 500), 1),
        Unit("mmol/L", (0.1, 30), (0.6, 6), 88.57),
    ),
    _measure(
        "creat(inine)?|s?cr",
        Unit("mg/dL", (0.1, 20), (0.4, 5), 1),
        Unit("µmol/L", (20, 2500), (40, 450), 1 / 88.4),
    ),
    _measure("e ?gfr", Unit("mL/min", (1, 250), (15, 140))),
    BODY_MASS,
    HEIGHT,
    WEIGHT,
    _measure(
        "waist|hip", Unit("cm", (45, 250), (65, 135), 1), Unit("inches", (17, 70), (26, 50), 2.54)
    ),
    _measure(r"systolic|sbp|sys ?bp", Unit("mm Hg", (50, 320), (90, 190))),
    _measure(r"diastolic|dbp|dia ?bp", Unit("mm Hg", (20, 200), (50, 115))),
    _measure(r"blood ?pressure|bp", Unit("mm Hg", (20, 320), (50, 190))),
    _measure(r"age(?!.*\b(days|weeks|months))", Unit("years", (0, 120), (14, 95))),
    _measure("pregnancies|parity", Unit("", (0, 30), (0, 10))),
)
# With one of these words, a column is about the measure without being it.
_SOMETHING_ELSE = re.compile(
    r"\b(urin\w*|\w+uri[ae]|ur|u|моч\w+|csf|dipstick|change|delta|diff\w*|gain|loss|ratio|z|sd|cv"
    r"|variability|score|percentile|intake|consum\w*|diet\w*|drinks?|added|dose|target|goal|date"
    r"|since|count|times|tests|checks|id|code|group|category|band|birth|clearance|non hdl|insulin"
    r"|peptide|auc|sampl(e|ing) weight|survey|lowering|duration|fasting (hours|time))\b"
    r"|^(age|years|months|weeks|days|hours|number) (at|of|with|on|fast\w*)\b"
)
_NOT_FASTING = re.compile(
    r"\b((non|not|un) ?fast\w*|random|casual|post\w*|pp\w*|([123]|one|two) ?h(ours?|rs?|pg)?"
    r"|(30|60|90|120) min\w*)\b"
)
_FASTING = re.compile(
    r"\b((glucose)?fast\w*|f(pg|bg|bs|sg|bgl|bsl)|f ?glu\w*|lbxglu|0 (h|hr|min)|before breakfast"
    r"|ayunas?|jejum|jeun|nu?e?chtern\w*|digiuno|натощак)\b"
)
_TWO_HOUR = re.compile(r"\b((2|two) ?h(ours?|rs?|pg)?|120 min\w*)\b")


def measure_named(name: str) -> Measure | None:
    words = _plain(name)
    if _SOMETHING_ELSE.search(words):
        return None
    return next((each for each in _MEASURES if re.search(each.pattern, words)), None)


def is_fasting_glucose(name: str) -> bool:
    words = _plain(name)
    is_fasting = _FASTING.search(words) and not _NOT_FASTING.search(words)
    return bool(is_fasting) and measure_named(name) is GLUCOSE


def is_untimed_glucose(name: str) -> bool:
    """Whether the name says that it is not from a tolerance test."""
    is_random = re.search(r"\b(random|casual|r(pg|bg|bs))\b", _plain(name))
    return is_fasting_glucose(name) or bool(is_random and measure_named(name) is GLUCOSE)


def is_two_hour_glucose(name: str) -> bool:
    is_timed = _TWO_HOUR.search(_plain(name)) and not is_fasting_glucose(name)
    return bool(is_timed) and measure_named(name) is GLUCOSE


def _plain(name: str) -> str:
    """Lower-case words without accents; "mg/dL" is "mg dl" and "HbA1c" is "hb a 1 c"."""
    name = re.sub(r"(?<=[dm])L\b", "l", name).replace("µ", "u").replace("μ", "u")
    letters = unicodedata.normalize("NFKD", name)
    return " ".join(name_words("".join(c for c in letters if not unicodedata.combining(c))))
