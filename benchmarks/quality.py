"""Agreement with known groups, as the mean of three seeds.

Besides ICD-9, it scores every CSV file in the data folder that has the columns key, text and group.
It fetches the multilingual and thorough text models if they are missing.
"""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from blanket_desktop.arrays import Ints, Matrix
from blanket_desktop.clustering.build.run import run_clustering
from blanket_desktop.clustering.embedding import embed_dataset
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.numerics.silhouette import cosine_silhouettes

from . import data as samples
from .recursion import peer_tree

_SEEDS = (0, 1, 2)


def report(data: Path | None) -> None:
    print("\nTop-level AMI, with as many clusters as groups unless auto")
    print(
        f"  {'':<28}{'defaults':>9}{'auto (N)':>13}{'Word2Vec':>10}{'model + K-Means':>18}"
        f"{'BERTopic':>10}{'thorough':>10}"
    )
    _print_row(
        load_dataset(samples.ICD9, groups=samples.CHAPTERS),
        load_dataset(samples.ICD9, groups=samples.SECTIONS).groups,
    )
    for dataset in samples.labelled_texts(data):
        _print_row(dataset)
    _print_paper(load_dataset(samples.ICD9, groups=samples.CHAPTERS))


def _print_row(dataset: Dataset, sections: Ints | None = None) -> None:
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_mutual_info_score as ami

    given = ClusterSettings(clusters=len(dataset.group_names))
    embedding = embed_dataset(dataset, given)

    def levels(settings: ClusterSettings) -> list[list[Ints]]:
        vectors = embed_dataset(dataset, settings, earlier=embedding)
        seeded = (replace(settings, seed=seed, max_depth=2) for seed in _SEEDS)
        runs = (run_clustering(dataset, each, embedding=vectors) for each in seeded)
        return [[run.tree.labels(1), run.tree.labels(2)] for run in runs]

    def peer(seed: int) -> list[Ints]:
        def split(points: np.ndarray, count: int) -> Ints:
            count = len(dataset.group_names) if len(points) == len(dataset) else count
            return KMeans(count, n_init=1, random_state=seed).fit_predict(points)

        return peer_tree(embedding.vectors, split)

    def mean(runs: list[list[Ints]], truth: Ints = dataset.groups, level: int = 0) -> float:
        return float(np.mean([ami(truth, run[level]) for run in runs]))

    ours, auto = levels(given), levels(ClusterSettings())
    trained, theirs = levels(replace(given, embedding="word2vec")), list(map(peer, _SEEDS))
    thorough = ""
    if embedding.languages == ("en",):
        thorough = f"{mean(levels(replace(given, embedding='thorough'))):>10.3f}"
    print(
        f"  {dataset.source:<28}{mean(ours):>9.3f}{mean(auto):>8.3f} "
        f"({len(np.unique(auto[0][0])):>2}){mean(trained):>10.3f}{mean(theirs):>18.3f}"
        f"{bertopic_agreement(dataset, embedding.vectors):>10.3f}{thorough}",
        flush=True,
    )
    if sections is not None:
        first, second, third = (mean(runs, sections, 1) for runs in (ours, trained, theirs))
        print(f"  {'  level 2 against sections':<28}{first:>9.3f}{second:>23.3f}{third:>18.3f}")


def bertopic_agreement(dataset: Dataset, vectors: Matrix) -> float:
    """PEER_PYTHON may name the Python of another environment, which has BERTopic."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "given.npz"
        np.savez(path, texts=dataset.texts.astype(str), vectors=vectors, groups=dataset.groups)
        python = os.environ.get("PEER_PYTHON", sys.executable)
        return float(subprocess.check_output([python, "-m", "benchmarks.bertopic_peer", path]))


def _print_paper(dataset: Dataset) -> None:
    print("\nThe clustering paper's settings: Word2Vec, cosine, 19/19/6, no smoothing")
    settings = ClusterSettings(
        clusters=19, embedding="word2vec", smoothing="off", linkage="complete"
    )
    embedding = embed_dataset(dataset, settings)
    for algorithm in ("kmeans", "birch", "agglomerative", "dbscan"):
        result = run_clustering(
            dataset, replace(settings, algorithm=algorithm), embedding=embedding
        )
        tree, among_siblings = result.tree, []
        labels = [tree.rank[tree.labels(level + 1)] for level in range(tree.levels)]
        for node in np.flatnonzero(~tree.is_leaf):
            items = tree.members(node)
            parts, rows = labels[tree.depth[node]][items], np.arange(len(items))
            among_siblings.append(cosine_silhouettes(embedding.points[items], parts, rows).mean())
        print(
            f"  {result.settings.method:<26}{tree.is_leaf.sum():>6,} leaves, silhouette "
            f"{result.scores.levels[0]:.2f} at the top, {np.mean(among_siblings):.2f} among "
            f"siblings; AMI {result.scores.agreement.ami:.2f}; {result.seconds['cluster']:.1f} s",
            flush=True,
        )
