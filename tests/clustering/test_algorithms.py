"""The contract that every algorithm keeps."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from blanket_desktop.clustering.algorithms import agglomerative, dbscan, meanshift
from blanket_desktop.clustering.build import smoothing
from blanket_desktop.clustering.build.compare import variants
from blanket_desktop.clustering.build.run import run_clustering
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.clustering.tree import ROOT
from tests.projects import vector_dataset

N, M, D = 4, 5, 5
VARIANTS = variants(ClusterSettings(clusters=N, max_items=M, max_depth=D))
FINDS_ITS_OWN_COUNT = ("dbscan", "meanshift")


@pytest.fixture(params=VARIANTS, ids=lambda variant: variant.method, scope="module")
def variant(request):
    return request.param


def blobs(rows=300, dimensions=8, seed=0, spread=1.0, centres=N):
    return make_blobs(rows, dimensions, centers=centres, cluster_std=spread, random_state=seed)


def tree_of(vectors, chosen, **changes):
    return run_clustering(vector_dataset(vectors), replace(chosen, **changes)).tree


def assert_well_formed(tree, rows):
    assert sorted(tree.members(ROOT)) == list(range(rows))
    assert tree.is_leaf[tree.leaf_of].all()
    assert (tree.sizes > 0).all()
    assert all(len(tree.children(node)) != 1 for node in range(len(tree)))


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_the_split_rule(variant, metric):
    tree = tree_of(blobs()[0], variant, metric=metric)
    assert_well_formed(tree, 300)
    assert tree.levels <= D
    for node in range(len(tree)):
        size, parts = tree.sizes[node], np.count_nonzero(~tree.unclustered[tree.children(node)])
        wanted = 0 if size <= M or tree.depth[node] == D else N if size > M**2 else -(-size // M)
        assert parts <= wanted if variant.algorithm in FINDS_ITS_OWN_COUNT else parts == wanted


@pytest.mark.parametrize("changes", [{}, {"metric": "euclidean"}, {"pca": 3}, {"smoothing": "on"}])
def test_clear_clusters_are_found(variant, changes):
    vectors, truth = blobs(spread=0.3, dimensions=20)
    assert adjusted_rand_score(tree_of(vectors, variant, **changes).labels(1), truth) > 0.97


def test_a_far_origin_changes_nothing(variant):
    vectors, truth = blobs(spread=0.3)
    top = tree_of(vectors + 1e5, variant, metric="euclidean").labels(1)
    assert adjusted_rand_score(top, truth) > 0.97


@settings(max_examples=8)
@given(
    st.integers(0, 1_000),
    st.integers(2, 120),
    st.sampled_from(
        [{}, {"smoothing": "on", "clusters": "auto"}, {"metric": "euclidean", "pca": 2}]
    ),
)
def test_row_order_has_no_effect_and_duplicates_stay_together(variant, seed, distinct, changes):
    random = np.random.default_rng(seed)
    source = random.integers(distinct, size=2 * distinct)
    vectors = blobs(distinct, seed=seed, spread=4)[0][source]
    shuffle = random.permutation(len(vectors))
    tree, shuffled = (tree_of(rows, variant, **changes) for rows in (vectors, vectors[shuffle]))
    assert_well_formed(tree, len(vectors))
    assert (shuffled.parent == tree.parent).all()
    assert (shuffled.leaf_of == tree.leaf_of[shuffle]).all()
    assert len(set(zip(source, tree.leaf_of, strict=True))) == len(set(source))


@pytest.mark.parametrize("rows", [1, 50])
@pytest.mark.parametrize("clusters", [N, "auto"])
def test_identical_rows_are_one_leaf(variant, rows, clusters):
    tree = tree_of(np.ones((rows, 3)), variant, clusters=clusters)
    assert len(tree) == 1
    assert_well_formed(tree, rows)


def test_two_distinct_rows_give_two_clusters(variant):
    tree = tree_of(np.repeat(np.eye(2), 20, axis=0), variant)
    assert tree.sizes.tolist() == [40, 20, 20]


def test_one_column_of_numbers(variant):
    values = np.concatenate([np.linspace(0, 1, 40), np.linspace(50, 51, 40)])[:, None]
    top = tree_of(values, variant, metric="euclidean", clusters=2).labels(1)
    assert adjusted_rand_score(top, values[:, 0] > 10) == 1


def test_a_zero_vector_is_set_aside_only_under_cosine(variant):
    dataset = vector_dataset(np.vstack([blobs(40)[0], np.zeros(8)]))
    result = run_clustering(dataset, variant)
    assert result.tree.leaf_of[40] == -1
    assert list(result.embedding.set_aside) == [40]
    assert_well_formed(run_clustering(dataset, replace(variant, metric="euclidean")).tree, 41)


@pytest.mark.parametrize("linkage", ["ward", "complete"])
def test_every_split_is_scipys(linkage):
    vectors = blobs(400, spread=4)[0].astype(np.float32)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    tree = tree_of(vectors, VARIANTS[0], algorithm="agglomerative", linkage=linkage)
    for node in np.flatnonzero(~tree.is_leaf):
        items = tree.members(node)
        merges = hierarchy.linkage(
            units[items], linkage, "euclidean" if linkage == "ward" else "cosine"
        )
        expected = hierarchy.fcluster(merges, len(tree.children(node)), "maxclust")
        assert adjusted_rand_score(tree.labels(tree.depth[node] + 1)[items], expected) == 1


def test_dbscan_shows_noise_and_clusters_it_at_a_wider_radius():
    tight = blobs(400, 2, spread=0.05, centres=[[0, 0], [1, 0]])[0]
    loose = blobs(16, 2, spread=6, centres=[[100, 100], [-100, 100]])[0]
    dataset = vector_dataset(np.vstack([tight, loose]))
    result = run_clustering(dataset, replace(VARIANTS[0], algorithm="dbscan", metric="euclidean"))
    noise = result.tree.children(ROOT)[-1]
    assert result.titles[noise] == "Unclustered"
    assert set(range(400, 416)) <= set(result.tree.members(noise))
    assert len(result.tree.children(noise)) > 1


@pytest.mark.parametrize(
    ("module", "limit", "changes"),
    [
        (agglomerative, "EXACT_ROWS", {"algorithm": "agglomerative"}),
        (dbscan, "EXACT_GRAPH_ROWS", {"algorithm": "dbscan"}),
        (meanshift, "EXACT_ROWS", {"algorithm": "meanshift"}),
        (smoothing, "EXACT_GRAPH_ROWS", {"smoothing": "on"}),
    ],
)
def test_an_approximation_is_announced_and_still_right(monkeypatch, module, limit, changes):
    monkeypatch.setattr(module, limit, 300)
    monkeypatch.setattr(agglomerative, "MICRO_CLUSTERS", 100)
    vectors, truth = blobs(1_000, spread=0.3)
    result = run_clustering(vector_dataset(vectors), replace(VARIANTS[0], **changes))
    assert_well_formed(result.tree, 1_000)
    assert adjusted_rand_score(result.tree.labels(1), truth) > 0.97
    assert any(notice.startswith("Approximation") for notice in result.notices)
