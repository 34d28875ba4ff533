"""Mean shift and the diabetes analysis against scikit-learn, and the analysis at three sizes."""

from functools import partial
from pathlib import Path

import numpy as np

from .data import cached_file
from .harness import OURS, Case, Trial
from .recursion import fingerprint

RADIUS = 2.0290858922770707
SIZES = (200, 20_000, 200_000)


def pima_cohort():
    from blanket_desktop.data.opening import open_table
    from blanket_desktop.data.roles import Choices
    from blanket_desktop.diabetes.cohort.build import build_cohort
    from blanket_desktop.diabetes.cohort.roles import find_roles
    from blanket_desktop.diabetes.pima import EXAMPLE

    table = open_table(EXAMPLE)
    return build_cohort(table, find_roles(table, Choices()))


def pima_points(copies: int) -> np.ndarray:
    """Z-scores; several copies are jittered, so that no two rows are the same."""
    values = pima_cohort().matrix()
    points = np.tile((values - values.mean(axis=0)) / values.std(axis=0), (copies, 1))
    return points + np.random.default_rng(0).normal(0, 0.1 if copies > 1 else 0, points.shape)


def patients_file(rows: int) -> Path:
    """A made-up clinic: an ID, six measurements with gaps, two categories and a yes/no outcome."""

    def write(path: Path) -> None:
        import pandas as pd

        random = np.random.default_rng(0)
        z = random.normal(size=(rows, 6)) * 0.85 + random.normal(size=(rows, 1)) * 0.5
        family = random.random(rows) < 0.3
        log_odds = z @ [0.4, 0.5, 0.9, 0.7, 0.1, -0.3] + 0.6 * family - 1.6
        typical = {
            "Age": 50,
            "BMI": 28,
            "Fasting glucose": 5.6,
            "HbA1c": 5.7,
            "SBP": 128,
            "HDL": 1.3,
        }
        frame = pd.DataFrame((np.exp(0.15 * z) * [*typical.values()]).round(1), columns=[*typical])
        frame = frame.mask(random.random(frame.shape) < [0, 0.02, 0.05, 0.2, 0.02, 0.1])
        frame.insert(0, "Patient ID", [f"P{row:07}" for row in range(rows)])
        frame["Family history"] = np.where(family, "Yes", "No")
        frame["Smoking"] = random.choice(["never", "former", "current"], rows)
        frame["Diabetes"] = np.where(random.logistic(size=rows) < log_odds, "Yes", "No")
        frame.to_csv(path, index=False)

    return cached_file(f"patients-{rows}.csv", write)


def our_mean_shift(data: Path | None) -> Trial:
    from blanket_desktop.numerics.mean_shift import mean_shift

    points = pima_points(10)
    return Trial(lambda: mean_shift(points, RADIUS).labels, fingerprint)


def their_mean_shift(copies: int, jobs: int | None, data: Path | None) -> Trial:
    from sklearn.cluster import MeanShift

    points = pima_points(copies)
    return Trial(lambda: MeanShift(bandwidth=RADIUS, n_jobs=jobs).fit(points).labels_, fingerprint)


def our_protocols(data: Path | None) -> Trial:
    """The control and the risk model are timed too, though the target does not ask for them."""
    import sklearn.tree  # noqa: F401  (imports are not timed on either side)

    from blanket_desktop.diabetes.analysis import analyse
    from blanket_desktop.diabetes.settings import DiabetesSettings

    cohort = pima_cohort()
    return Trial(lambda: analyse(cohort, DiabetesSettings()), _accuracies)


def our_analysis(rows: int, data: Path | None) -> Trial:
    from blanket_desktop.api.patients import evaluate_diabetes

    path = patients_file(rows)
    return Trial(lambda: evaluate_diabetes(path, keep=["HbA1c"]), _accuracies)


def _accuracies(analysis) -> str:
    honest, paper = (analysis.results[name] for name in ("pipeline", "pipeline_paper_protocol"))
    return (
        f"{honest.accuracy.value:.1%} on all, {paper.accuracy.value:.1%} on {paper.scored:,} kept, "
        f"risk AUC {analysis.risk_check.auc.value:.3f}"
    )


CASES = [
    Case(
        "Mean shift, 7,680 x 8",
        {
            OURS: our_mean_shift,
            "scikit-learn": partial(their_mean_shift, 10, None),
            "scikit-learn, all cores": partial(their_mean_shift, 10, -1),
        },
        {"scikit-learn": 40},
    ),
    Case(
        "Both protocols on Pima, against one mean-shift fit",
        {OURS: our_protocols, "scikit-learn": partial(their_mean_shift, 1, None)},
        {"scikit-learn": 1},
    ),
    *(
        Case(f"Diabetes from Python, {rows:,} patients", {OURS: partial(our_analysis, rows)}, {})
        for rows in SIZES
    ),
]
