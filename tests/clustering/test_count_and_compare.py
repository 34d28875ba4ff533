from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from sklearn.datasets import make_blobs, make_circles
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_rand_score

import blanket_desktop as blanket
from blanket_desktop.clustering.build import layout
from blanket_desktop.clustering.tree import ROOT
from tests.projects import mapped, vector_dataset


@pytest.mark.parametrize(
    ("count", "dimensions", "metric"),
    [
        (2, 2, "euclidean"),
        (3, 50, "cosine"),
        (7, 10, "euclidean"),
        (12, 100, "cosine"),
        (31, 20, "euclidean"),
    ],
)
def test_auto_finds_the_true_number(count, dimensions, metric):
    vectors, truth = make_blobs(900, dimensions, centers=count, cluster_std=0.7, random_state=count)
    result = blanket.cluster(vectors, metric=metric)
    assert result.count_choice.chosen == len(result.tree.children(ROOT)) == count
    assert adjusted_rand_score(result.tree.labels(1), truth) == 1


def test_compare_prefers_a_method_that_can_follow_rings():
    vectors, groups = make_circles(300, noise=0.02, factor=0.4, random_state=0)
    comparison = blanket.compare(
        vector_dataset(vectors, groups=groups), metric="euclidean", clusters=2
    )
    best = comparison.rows[0]
    assert len({row.name for row in comparison.rows}) == 9
    assert best.name in ("Agglomerative (Single)", "DBSCAN")
    assert best.agreement == 1
    assert best.name in comparison.recommendation
    assert len({id(row.result.embedding) for row in comparison.rows}) == 1


def test_compare_does_not_reward_peeling_off_an_outlier():
    vectors = make_blobs(400, 2, centers=[[0, 0], [4, 0]], random_state=0)[0]
    comparison = blanket.compare(np.vstack([vectors, [2, 14]]), metric="euclidean", clusters=2)
    single = next(row for row in comparison.rows if "Single" in row.name)
    assert single.silhouette > comparison.rows[0].silhouette
    assert comparison.best.tree.sizes[comparison.best.tree.children(ROOT)].min() > 150


def test_stability_is_high_only_where_there_are_clusters():
    def of_kmeans(vectors):
        rows = blanket.compare(vectors, clusters=4, max_depth=1).rows
        return next(row.stability for row in rows if row.name == "K-Means")

    assert of_kmeans(make_blobs(200, 30, centers=4, random_state=0)[0]) == 1
    assert of_kmeans(np.random.default_rng(0).normal(size=(200, 30))) < 0.4


def test_a_job_too_large_for_memory_is_refused_with_a_remedy(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=3e8))
    vectors = np.random.default_rng(0).normal(size=(20_000, 2))
    with pytest.raises(blanket.BlanketError, match=r"1\.6 GB.*0\.3 GB.*Ward"):
        blanket.cluster(vectors, algorithm="agglomerative", linkage="complete")


@pytest.mark.parametrize("sampled", [False, True])
def test_the_map_keeps_neighbours_better_than_pca(monkeypatch, sampled):
    if sampled:
        monkeypatch.setattr(layout, "EXACT_GRAPH_ROWS", 700)
    vectors = make_blobs(1_500, 60, centers=50, cluster_std=4, random_state=0)[0]
    result = mapped(blanket.cluster(vectors, metric="euclidean", max_depth=1))
    ours = trustworthiness(vectors, result.positions, n_neighbors=10)
    assert ours > 0.98
    assert ours > trustworthiness(vectors, layout.pca_positions(result.embedding), n_neighbors=10)


@pytest.mark.parametrize("shape", [(1, 5), (2, 1), (26, 4)])
def test_tiny_inputs_have_a_map(shape):
    positions = layout.map_positions(np.random.default_rng(0).random(shape, dtype=np.float32))
    assert positions.shape == (shape[0], 3)
    assert np.isfinite(positions).all()


def test_a_tie_is_called_a_tie():
    vectors = make_blobs(120, 2, centers=[[0, 0], [50, 0]], random_state=0)[0]
    said = blanket.compare(vectors, metric="euclidean", clusters=2, max_depth=1).recommendation
    assert "equally well" in said and "ranks first" not in said
