"""Every algorithm on 200,000 rows, and the cost of sampling."""

from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from blanket_desktop.clustering.algorithms import agglomerative, dbscan, meanshift
from blanket_desktop.clustering.build import smoothing
from blanket_desktop.clustering.build.compare import variants
from blanket_desktop.clustering.build.run import run_clustering
from blanket_desktop.clustering.describe import scores
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.numerics import neighbours

from . import data as samples
from .commands import print_command


def report(data: Path | None) -> None:
    print("\nEach algorithm on 200,000 x 100 vectors, whole process")
    job = "cluster", samples.vectors_file(200_000), "--out", samples.SCRATCH / "scale"
    for variant in variants(ClusterSettings()):
        options = "--algorithm", variant.algorithm, "--linkage", variant.linkage
        print_command(variant.method, *job, *options)
    _print_approximations()


def _print_approximations() -> None:
    """Limits are lowered until ICD-9 exceeds them as far as 200,000 rows exceed the real ones."""
    print("\nWhat approximating costs on ICD-9: top-level AMI, and silhouette at level 2")
    dataset = load_dataset(samples.ICD9, groups=samples.CHAPTERS)
    settings = ClusterSettings(clusters=19, max_depth=2)
    embedding = run_clustering(dataset, settings).embedding
    linked = [(agglomerative, "EXACT_ROWS", 2_100), (agglomerative, "MICRO_CLUSTERS", 530)]
    graph = [(dbscan, "EXACT_GRAPH_ROWS", 2_600), (neighbours, "EXACT_GRAPH_ROWS", 2_600)]
    for name, changes, exact, approximate in (
        ("Smoothing", {}, [], [(smoothing, "EXACT_GRAPH_ROWS", 2_600)]),
        ("Ward", {"algorithm": "agglomerative"}, [], linked),
        ("Complete linkage", {"algorithm": "agglomerative", "linkage": "complete"}, [], linked),
        ("DBSCAN", {"algorithm": "dbscan"}, [], graph),
        ("Mean shift", {"algorithm": "meanshift"}, [(meanshift, "EXACT_ROWS", 20_000)], []),
        ("Silhouettes", {}, [], [(scores, "_COSINE_PAIRS", 1)]),
    ):
        figures = []
        for limits in (exact, approximate):
            for limit in limits:
                patch.object(*limit).start()
            found = run_clustering(
                dataset, replace(settings, **changes), embedding=embedding
            ).scores
            patch.stopall()
            figures.append(f"{found.agreement.ami:.3f}, {found.levels[1]:.3f}")
        print(f"  {name:<20}exact {figures[0]}    approximate {figures[1]}", flush=True)
