"""Whole commands at growing sizes, every algorithm on 200,000 rows, and the cost of sampling."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from unittest.mock import patch

import numpy as np

from blanket_desktop.clustering.algorithms import agglomerative, dbscan, meanshift
from blanket_desktop.clustering.build import smoothing
from blanket_desktop.clustering.build.compare import variants
from blanket_desktop.clustering.build.run import run_clustering
from blanket_desktop.clustering.describe import scores
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.numerics import neighbours

from . import data as samples

_OUT = samples.SCRATCH / "scale"
_COMMAND = (
    "import sys; from blanket_desktop.cli import main; status = main(sys.argv[1:]);"
    "from benchmarks.harness import peak_megabytes; print(peak_megabytes()); sys.exit(status)"
)


def report(data: Path | None) -> None:
    print("\n`blanket cluster --workbook`, whole process, with default settings")
    for rows in (200, 20_000, 200_000):
        _print_command(f"{rows:,} texts", samples.texts_file(rows))
        _print_command(f"{rows:,} x 10 measurements", _measurements_file(rows))
        _print_command(f"{rows:,} x 100 vectors", samples.vectors_file(rows))
    _print_command("1,000,000 x 100 vectors", samples.vectors_file(1_000_000))

    print("\nEach algorithm on 200,000 x 100 vectors, whole process")
    for variant in variants(ClusterSettings()):
        options = "--algorithm", variant.algorithm, "--linkage", variant.linkage
        _print_command(variant.method, samples.vectors_file(200_000), *options)
    _print_approximations()


def _measurements_file(rows: int) -> Path:
    def write(path: Path) -> None:
        values = 50 + 10 * np.load(samples.vectors_file(rows, 10))
        names = "age,weight,height,pulse,income,visits,spend,tenure,score,distance"
        np.savetxt(path, values, "%.2f", ",", header=names, comments="")

    return samples.cached_file(f"customers-{rows}.csv", write)


def _print_command(name: str, path: Path, *options: str) -> None:
    command = [sys.executable, "-c", _COMMAND, "cluster", str(path), "--out", str(_OUT)]
    command += ["--workbook", *options]
    start = perf_counter()
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seconds = perf_counter() - start
    stages = json.loads((_OUT / "metrics.json").read_text())["seconds"]
    parts = ", ".join(f"{stage} {spent:.2f}" for stage, spent in stages.items())
    print(
        f"  {name:<28}{seconds:>7.2f} s{float(printed.split()[-1]):>7.0f} MB   {parts}", flush=True
    )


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
