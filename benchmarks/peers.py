"""Clustering beside the best peers, on the ICD-9 sample unless a case says otherwise."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from blanket_desktop.arrays import Ints, Matrix

from . import data
from .harness import OURS, Case, Trial
from .recursion import D, M, N, fingerprint, leaf_scatter, peer_tree

Side = Callable[[Path | None], Trial]
Split = Callable[[Matrix, int], Ints]

_COSINE_RADIUS = 0.2


def _million() -> Matrix:
    return np.load(data.vectors_file(1_000_000))


def _same(_: Matrix, leaves: Ints) -> str:
    return fingerprint(leaves)


def _our_tree(
    load: Callable[[], Matrix], quality: Callable[[Matrix, Ints], str], **chosen: Any
) -> Side:
    def side(_: Path | None) -> Trial:
        from blanket_desktop.clustering.build.grow import split_items
        from blanket_desktop.clustering.embedding import Embedding
        from blanket_desktop.clustering.settings import ClusterSettings

        vectors = load()
        settings = ClusterSettings(clusters=N, max_items=M, max_depth=D, **chosen)
        metric = "euclidean" if settings.metric == "euclidean" else "cosine"
        return Trial(
            lambda: split_items(
                Embedding(vectors, metric, {}), np.arange(len(vectors)), settings, N
            ),
            lambda tree: quality(vectors, tree.leaf_of),
        )

    return side


def _their_tree(
    load: Callable[[], Matrix], quality: Callable[[Matrix, Ints], str], make: Callable[[], Split]
) -> Side:
    def side(_: Path | None) -> Trial:
        vectors, split = load(), make()
        return Trial(lambda: peer_tree(vectors, split), lambda levels: quality(vectors, levels[-1]))

    return side


def _sklearn_kmeans() -> Split:
    from sklearn.cluster import KMeans

    return lambda points, count: KMeans(count, n_init=1, random_state=0).fit_predict(points)


def _faiss_kmeans() -> Split:
    import faiss

    def split(points: Matrix, count: int) -> Ints:
        model = faiss.Kmeans(points.shape[1], count, min_points_per_centroid=1)
        model.train(points)
        return model.assign(points)[1]

    return split


def _fastcluster_ward() -> Split:
    import fastcluster
    from scipy.cluster.hierarchy import fcluster

    return lambda points, count: fcluster(fastcluster.linkage(points, "ward"), count, "maxclust")


def _sklearn_complete() -> Split:
    from sklearn.cluster import AgglomerativeClustering

    options = {"linkage": "complete", "metric": "cosine"}
    return lambda points, count: AgglomerativeClustering(count, **options).fit_predict(points)


def _sklearn_birch() -> Split:
    from sklearn.cluster import Birch

    return lambda points, count: Birch(n_clusters=count).fit_predict(points)


def _our_dbscan(_: Path | None) -> Trial:
    from blanket_desktop.numerics.dbscan import dbscan

    vectors, radius = data.icd9_vectors(), (2 * _COSINE_RADIUS) ** 0.5
    return Trial(lambda: dbscan(vectors, np.ones(len(vectors)), radius, 5), fingerprint)


def _sklearn_dbscan(_: Path | None) -> Trial:
    from sklearn.cluster import DBSCAN

    model = DBSCAN(_COSINE_RADIUS, min_samples=5, metric="cosine")
    return Trial(partial(model.fit_predict, data.icd9_vectors()), fingerprint)


def _silhouette(ours: bool, _: Path | None) -> Trial:
    from blanket_desktop.numerics.kmeans import kmeans
    from blanket_desktop.numerics.silhouette import cosine_silhouettes

    vectors = data.icd9_vectors()
    labels, rows = kmeans(vectors, N, spherical=True), np.arange(len(vectors))
    if ours:
        return Trial(lambda: cosine_silhouettes(vectors, labels, rows).mean(), "{:.6f}".format)
    from sklearn.metrics import silhouette_score

    return Trial(lambda: silhouette_score(vectors, labels, metric="cosine"), "{:.6f}".format)


def _map(ours: bool, _: Path | None) -> Trial:
    vectors = data.icd9_vectors()

    def quality(positions: Matrix) -> str:
        from sklearn.manifold import trustworthiness

        rows = np.random.default_rng(0).choice(len(vectors), 4_000, replace=False)
        return (
            f"trustworthiness {trustworthiness(vectors[rows], positions[rows], n_neighbors=10):.3f}"
        )

    if ours:
        from blanket_desktop.clustering.build.layout import map_positions

        return Trial(partial(map_positions, vectors), quality)
    from umap import UMAP

    run = partial(UMAP(n_components=3, metric="cosine").fit_transform, vectors)
    run()  # Its first call compiles it.
    return Trial(run, quality)


def _our_embedding(_: Path | None) -> Trial:
    from blanket_desktop.models.registry import MINILM
    from blanket_desktop.text.sentences import SentenceModel

    texts = data.icd9_texts()
    SentenceModel(MINILM).embed(texts[:10])
    return Trial(lambda: SentenceModel(MINILM).embed(sorted(set(texts))))


def _sentence_model(name: str = "all-MiniLM-L6-v2") -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(f"sentence-transformers/{name}", device="cpu")


def _their_embedding(_: Path | None) -> Trial:
    return Trial(partial(_sentence_model().encode, data.icd9_texts(), batch_size=64))


def peer_job(model: str = "all-MiniLM-L6-v2") -> None:
    """What a user of sentence-transformers and scikit-learn would run for a scored tree."""
    from sklearn.metrics import adjusted_mutual_info_score, silhouette_score

    from blanket_desktop.clustering.items.load import load_dataset

    dataset = load_dataset(data.ICD9, groups=data.CHAPTERS)
    vectors = _sentence_model(model).encode(dataset.texts.tolist(), batch_size=64)
    top = peer_tree(vectors, _sklearn_kmeans())[0]
    silhouette_score(vectors, top, metric="cosine")
    print(f"Agreement with the groups: AMI {adjusted_mutual_info_score(dataset.groups, top):.2f}")


def bertopic_job() -> None:
    """With its defaults, which choose the number of topics and leave outliers."""
    from bertopic import BERTopic
    from sklearn.metrics import adjusted_mutual_info_score

    from blanket_desktop.clustering.items.load import load_dataset

    dataset = load_dataset(data.ICD9, groups=data.CHAPTERS)
    topics = BERTopic().fit_transform(dataset.texts.tolist())[0]
    print(f"Agreement: AMI {adjusted_mutual_info_score(dataset.groups, topics):.2f}")


def _process(*arguments: Any, python: str = sys.executable) -> Side:
    def run() -> str:
        command = [python, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    return lambda _: Trial(run, lambda printed: "AMI " + printed.split("AMI ")[1][:4])


_OUR_JOB = (
    "-m",
    "blanket_desktop",
    "cluster",
    data.ICD9,
    "--groups",
    data.CHAPTERS,
    "--clusters",
    N,
    "--out",
    data.SCRATCH / "job",
)


def _peer_process(call: str) -> Side:
    """PEER_PYTHON may name the Python of another environment, which has PyTorch."""
    script = f"from benchmarks import peers; peers.{call}"
    return _process("-c", script, python=os.environ.get("PEER_PYTHON", sys.executable))


def _kmeans_case(
    name: str, load: Callable[[], Matrix], metric: str, required: dict[str, float]
) -> Case:
    sides = {
        OURS: _our_tree(load, leaf_scatter, metric=metric),
        "scikit-learn": _their_tree(load, leaf_scatter, _sklearn_kmeans),
        "faiss": _their_tree(load, leaf_scatter, _faiss_kmeans),
    }
    return Case(name, sides, required)


def _pair(name: str, ours: Side, peer: str, theirs: Side, required: float) -> Case:
    return Case(name, {OURS: ours, peer: theirs}, {peer: required})


_icd9 = data.icd9_vectors
CASES = [
    _pair(
        "Texts to scored tree, whole process",
        _process(*_OUR_JOB),
        "sentence-transformers",
        _peer_process("peer_job()"),
        4,
    ),
    _pair(
        "Texts to named tree", _process(*_OUR_JOB), "BERTopic", _peer_process("bertopic_job()"), 8
    ),
    _pair(
        "Thorough, whole process",
        _process(*_OUR_JOB, "--embedding", "thorough"),
        "sentence-transformers",
        _peer_process("peer_job('all-mpnet-base-v2')"),
        8,
    ),
    _pair("Embedding", _our_embedding, "sentence-transformers", _their_embedding, 6),
    _kmeans_case("K-Means tree", _icd9, "cosine", {"scikit-learn": 6, "faiss": 1}),
    _kmeans_case("K-Means, 1,000,000 x 100", _million, "euclidean", {"scikit-learn": 5}),
    _pair(
        "Ward tree",
        _our_tree(_icd9, _same, algorithm="agglomerative"),
        "fastcluster",
        _their_tree(_icd9, _same, _fastcluster_ward),
        10,
    ),
    _pair(
        "Complete-linkage tree",
        _our_tree(_icd9, _same, algorithm="agglomerative", linkage="complete"),
        "scikit-learn",
        _their_tree(_icd9, _same, _sklearn_complete),
        3,
    ),
    _pair(
        "Birch tree",
        _our_tree(_icd9, leaf_scatter, algorithm="birch"),
        "scikit-learn",
        _their_tree(_icd9, leaf_scatter, _sklearn_birch),
        2,
    ),
    _pair("DBSCAN, one radius", _our_dbscan, "scikit-learn", _sklearn_dbscan, 2),
    _pair(
        "Cosine silhouette, one level",
        partial(_silhouette, True),
        "scikit-learn",
        partial(_silhouette, False),
        20,
    ),
    _pair("3D map", partial(_map, True), "umap-learn", partial(_map, False), 1),
]
