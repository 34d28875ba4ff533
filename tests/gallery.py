"""A figure of each kind that the app draws, from seeded numbers."""

import numpy as np

from blanket_desktop.figures.figure import HIDDEN, Axis, Figure
from blanket_desktop.figures.marks import Bars, Cells, Histogram, Labels, Line, Points, Rule, Tiles
from blanket_desktop.figures.palette import BLUE, INK, ORANGE, distinct_colours

THEMES = [
    "Waiting for appointments",
    "Kind, caring and professional staff who listened to what I had to say",
    "Parking costs $5 and $10",
    "Food & <b>drink</b>",
    "Discharge letters and medicines to take home",
    "Ожидание приёма",
    "Communication",
    "Cleanliness of wards",
]


def gallery(points=4000):
    random, count = np.random.default_rng(0), len(THEMES)
    colours, sizes = distinct_colours(25), np.array([412, 300, 220, 150, 90, 60, 22, 3])
    themes, risk = Axis(names=THEMES, colours=colours), np.linspace(0, 0.3, 40)
    months = np.arange("2023-09", "2024-08", dtype="M8[M]")
    odds, many = np.array([2.4, 1.3, 0.6, 1.05]), [f"{THEMES[at % 8]} {at}" for at in range(25)]
    shares, gaps = random.dirichlet(np.ones(25) / 3, 14), random.normal(0, 0.7, (count, 5))
    own, centres = random.integers(0, 25, points), random.normal(0, 4, (25, 2))
    cloud = centres[own] + random.normal(0, 0.6, (points, 2))
    trends = [
        Line(months, random.uniform(0.05, 0.2, 11), colour, name=name, dots=True)
        for name, colour in zip(THEMES[:5], colours, strict=False)
    ]
    steps = [
        Histogram(np.linspace(at, at + 1, 30), np.linspace(0.6, -0.1, 29), colours[at], key=at)
        for at in range(4)
    ]
    edges = np.linspace(0, 0.3, 31)
    return {
        "calibration": Figure(
            "Calibration",
            [
                Line([0, 1], [0, 1], INK, dashed=True, name="Ideal"),
                Line(risk, risk**1.1 * 1.3, band=(risk * 0.8, risk * 1.5 + 0.01), name="Model"),
                Histogram(edges, np.exp(-edges[1:] * 20), BLUE, strip=True),
                Histogram(edges, np.exp(-((edges[1:] * 12 - 2) ** 2)), ORANGE, strip=True),
            ],
            Axis("Predicted risk", "percent", (0, 0.3)),
            Axis("Observed share", "percent", (0, 0.3)),
            square=True,
        ),
        "forest": Figure(
            "Odds ratios",
            [Rule(x=1), Points(odds, range(4), x_whiskers=(odds / 1.4, odds * 1.4), keys="abcd")],
            Axis("Odds ratio", "log"),
            Axis(names=["Glucose, per 30 mg/dL", "Age, per 10 years", "Female", "BMI"]),
        ),
        "themes": Figure(
            "Themes by size",
            [Bars(sizes, colours, texts=[f"{size} items" for size in sizes], keys=range(count))],
            Axis("Comments", "count"),
            Axis(names=THEMES),
        ),
        "stacked": Figure(
            "By site",
            [
                Bars(part, colour, name=name, stacked=True, texts=[f"{x:.0%}" for x in part])
                for part, colour, name in zip(
                    random.dirichlet([2] * 3, count).T, colours, "ABC", strict=False
                )
            ],
            Axis("Share", "percent", (0, 1)),
            Axis(names=THEMES),
        ),
        "columns": Figure(
            "Upright",
            [
                Bars(sizes, name="Men", texts=sizes.astype(str)),
                Bars(sizes / 2, ORANGE, name="Women"),
            ],
            Axis(names=THEMES),
            Axis("Patients", "count"),
        ),
        "trend": Figure("Trend", trends, Axis(kind="date"), Axis("Share", "percent", (0, None))),
        "panels": Figure(
            "Small multiples",
            panels=[
                Figure(
                    name, [Line(months, line.y)], Axis(kind="date"), Axis("", "percent", (0, 0.2))
                )
                for name, line in zip(THEMES, trends, strict=False)
            ],
        ),
        "silhouettes": Figure("Silhouettes", [*steps, Rule(y=0.25, text="mean")], HIDDEN),
        "groups": Figure(
            "Groups by clusters",
            [Cells(shares, [[f"{share:.0%}" for share in row] for row in shares])],
            Axis(names=many, colours=colours),
            Axis(names=many[:14]),
        ),
        "profile": Figure(
            "Profiles",
            [Cells(gaps, [[f"{gap:.1f}" for gap in row] for row in gaps], marked=abs(gaps) > 1)],
            Axis(names=["Age", "Resting blood pressure", "Cholesterol", "Sex", "Heart rate"]),
            themes,
        ),
        "map": Figure(
            "Map",
            [Points(*cloud.T, np.array(colours, object)[own]), Labels(*centres.T, many, colours)],
            HIDDEN,
            HIDDEN,
            square=True,
        ),
        "treemap": Figure(
            "Treemap",
            [
                Tiles(
                    sizes,
                    THEMES,
                    colours,
                    parts=[Tiles(sizes[:4], THEMES[4:], colour) for colour in colours[:count]],
                )
            ],
        ),
    }
