"""Subgroups in measurements: the defaults beside scikit-learn's K-Means and Gaussian mixture.

It uses scikit-learn's tables, penguins.csv and heart.csv from the data folder, and made-up ones.
"""

from collections import Counter
from pathlib import Path

import numpy as np

import blanket_desktop as blanket
from blanket_desktop.arrays import Floats, Ints
from blanket_desktop.clustering.result import Clustering

from .shapes import WITH_GROUPS, WITHOUT_GROUPS

# The defaults were settled on other seeds.
_SEEDS = range(200, 210)
_COUNTS = range(2, 11)


def report(data: Path | None) -> None:
    from sklearn import datasets

    print("\nARI with the automatic count")
    print(f"  {'':<28}{'defaults':>9}{'K-Means':>9}{'mixture':>9}  counts; verdicts")
    real = {}
    for name in ("iris", "wine", "breast_cancer"):
        real[name] = _run(*getattr(datasets, f"load_{name}")(return_X_y=True))
    for name in ("penguins", "heart") if data else ():
        result = blanket.cluster(data / f"{name}.csv", max_depth=1)
        table, scales = result.dataset.table, result.dataset.scales
        values = np.column_stack([table.values(scale.variable) for scale in scales])
        real[name] = result, values, result.dataset.groups
    for name, run in real.items():
        _print_row(name, [run])
    _print_row("Mean", list(real.values()))
    for name, make in (WITH_GROUPS | WITHOUT_GROUPS).items():
        _print_row(name, [_run(*make(np.random.default_rng(seed))) for seed in _SEEDS])


def _run(values: Floats, groups: Ints) -> tuple[Clustering, Floats, Ints]:
    import pandas as pd

    table = pd.DataFrame(values).add_prefix("test ")
    return blanket.cluster(table, max_depth=1), values, groups


def _print_row(name: str, runs: list[tuple[Clustering, Floats, Ints]]) -> None:
    from sklearn.metrics import adjusted_rand_score

    scores = []
    for result, values, groups in runs if name not in WITHOUT_GROUPS else ():
        rows = result.embedding.placed
        found = result.tree.labels(1)[rows], *_peers(values[rows])
        scores.append([adjusted_rand_score(groups[rows], labels) for labels in found])
    means = "".join(f"{mean:>9.2f}" for mean in np.mean(scores, axis=0)) if scores else ""
    counts = " ".join(str(run[0].count_choice.chosen) for run in runs)
    verdicts = dict(Counter(run[0].structure.verdict for run in runs))
    print(f"  {name:<28}{means:27}  {counts}; {verdicts}", flush=True)


def _peers(values: Floats) -> tuple[Ints, Ints]:
    """On standardised columns: K-Means by the best silhouette, and the mixture by the best BIC."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score
    from sklearn.mixture import GaussianMixture
    from sklearn.preprocessing import scale

    points = scale(values)
    splits = [KMeans(count, n_init=3, random_state=0).fit_predict(points) for count in _COUNTS]
    mixtures = [GaussianMixture(count, random_state=0).fit(points) for count in _COUNTS]
    return (
        max(splits, key=lambda labels: silhouette_score(points, labels)),
        min(mixtures, key=lambda mixture: mixture.bic(points)).predict(points),
    )
