"""What many texts and many copies cost, and what is lost when only a sample is read."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from blanket_desktop import assign, cluster
from blanket_desktop.clustering.describe.search import Search
from blanket_desktop.clustering.edit.review import Reviewer
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.models.registry import MINILM, MODELS

from . import data as samples
from .harness import OURS, Case, Trial

_QUERIES = 100


def _command(rows: int, copies: int = 0) -> Callable[[Path | None], Trial]:
    def side(_: Path | None) -> Trial:
        command = [sys.executable, "-m", "blanket_desktop", "cluster"]
        command += [str(samples.texts_file(rows, copies)), "--out", str(samples.SCRATCH / "texts")]
        return Trial(lambda: subprocess.run(command, capture_output=True, check=True))

    return side


CASES = [
    Case(
        "10,000 distinct texts, whole process; the aims are 5x and 30x at most",
        {OURS: _command(10_000), "200,000": _command(200_000), "1,000,000": _command(1_000_000)},
        {},
    ),
    Case(
        "501 rows, whole process; the aim is 1.5x at most",
        {OURS: _command(500, 1), "with 1,499 more copies": _command(500, 1_500)},
        {},
    ),
]


def report(data: Path | None) -> None:
    print("\nReading every text, then reading a sample")
    print(f"  {'':<24}{'AMI':>14}{'search':>14}{'review':>14}{'assign':>14}{'unsure':>14}")
    icd9 = load_dataset(samples.ICD9, groups=samples.CHAPTERS)
    for dataset in (icd9, *samples.labelled_texts(data)):
        if len(dataset) > 10_000:
            print_loss(dataset, budget=1)
    print_loss(joined_dataset(200_000), MINILM.budget)


def joined_dataset(rows: int) -> Dataset:
    icd9, texts = load_dataset(samples.ICD9, groups=samples.CHAPTERS), samples.joined_texts(rows)
    groups = icd9.groups[list(texts.values())]
    return replace(load_dataset(list(texts)), groups=groups, group_names=icd9.group_names)


def print_loss(dataset: Dataset, budget: int) -> None:
    """A thousand items are held out, and one in a hundred of the others is given a wrong group."""
    random = np.random.default_rng(0)
    held, kept = np.split(random.permutation(len(dataset)), [1_000])
    truth, count = dataset.groups[kept], len(dataset.group_names)
    is_wrong = random.random(len(kept)) < 0.01
    groups = (truth + is_wrong * random.integers(1, count, len(kept))) % count
    known = load_dataset(dataset.texts[kept].tolist())
    known = replace(known, groups=groups, group_names=dataset.group_names)
    figures = []
    for limit in (10**12, budget):
        with patch.dict(MODELS, minilm=replace(MINILM, budget=limit)):
            result = cluster(known, clusters=count, embedding="minilm", max_depth=2)
        figures.append(_figures(result, truth, dataset.texts[held].tolist(), dataset.groups[held]))
    cells = "".join(
        f"{whole:>8.3f}{sampled:>6.3f}" for whole, sampled in zip(*figures, strict=True)
    )
    print(f"  {dataset.source:<24}{cells}", flush=True)


def _figures(
    result: Clustering, truth: np.ndarray, texts: list[str], groups: np.ndarray
) -> list[float]:
    """AMI; the shares of top hits, planted errors and nearest items that are right; unsure rows."""
    from sklearn.metrics import adjusted_mutual_info_score as ami

    runs = [result, *(cluster(result, seed=seed, max_depth=1) for seed in (1, 2))]
    search = Search(result.dataset, result.embedding)
    hits = [
        truth[search.by_meaning(text).items[:10]] == group
        for text, group in zip(texts[:_QUERIES], groups, strict=False)
    ]
    review, placed = Reviewer(result.embedding).review(result), assign(result, texts)
    planted = np.flatnonzero(result.dataset.groups != truth)
    return [
        np.mean([ami(truth, run.tree.labels(1)) for run in runs]),
        np.concatenate(hits).mean(),
        np.isin(planted, review.items[review.miscoded]).mean(),
        (truth[placed.nearest] == groups).mean(),
        placed.unsure.mean(),
    ]
