"""Each kernel against the library that it stands in for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA

from blanket_desktop.numerics import agreement
from blanket_desktop.numerics.birch import birch_subclusters
from blanket_desktop.numerics.dbscan import dbscan
from blanket_desktop.numerics.dendrogram import Dendrogram
from blanket_desktop.numerics.kmeans import kmeans, kmeans_each, scatter
from blanket_desktop.numerics.linkage import linkage
from blanket_desktop.numerics.neighbours import nearest, nearest_in_cells, neighbour_graph
from blanket_desktop.numerics.pca import pca
from blanket_desktop.numerics.rows import distinct_rows, unit_rows

seeds = st.integers(0, 10_000)


def blobs(rows, dimensions, seed=0, offset=0.0, centres=6, spread=2.0):
    points = make_blobs(rows, dimensions, centers=centres, cluster_std=spread, random_state=seed)[0]
    return (points + offset).astype(np.float32)


def same_clusters(first, second):
    return metrics.adjusted_rand_score(first, second) == 1


@given(seeds, st.integers(1, 900), st.integers(1, 20), st.sampled_from([0, 1e4]))
def test_nearest_finds_the_true_distances(seed, rows, k, offset):
    points, queries = blobs(rows, 8, seed, offset), blobs(30, 8, seed + 1, offset)
    found, distances = nearest(queries, points, k)
    true = cdist(queries, points)
    np.testing.assert_allclose(distances, np.sort(true)[:, :k], atol=1e-3)
    np.testing.assert_allclose(np.take_along_axis(true, found, 1), distances, atol=1e-3)


def test_no_row_is_its_own_neighbour_even_among_copies():
    points = np.repeat(blobs(10, 3), 8, axis=0)
    found, distances = neighbour_graph(points, 4)
    assert (found != np.arange(80)[:, None]).all()
    assert (found // 8 == np.arange(80)[:, None] // 8).all()
    assert distances.max() < 0.02


def test_search_in_cells_finds_nearly_all_neighbours():
    points = blobs(20_000, 12, centres=40)
    found = nearest_in_cells(points, points, 5, candidates=2_500)[0][:500]
    true = np.argsort(cdist(points[:500], points))[:, :5]
    assert (found[:, :, None] == true[:, None]).any(axis=2).mean() > 0.97


@pytest.mark.parametrize("shape", [(300, 20), (12, 40)])
def test_pca_equals_scikit_learn(shape):
    points = blobs(*shape, offset=1e3)
    expected = PCA(3, svd_solver="full").fit_transform(points.astype(float))
    np.testing.assert_allclose(np.abs(pca(points, 3)), np.abs(expected), atol=5e-3)


@given(
    st.lists(
        st.lists(st.sampled_from([0.0, -0.0, 1.0, -1.0, 2.5]), min_size=4, max_size=4), min_size=1
    )
)
def test_distinct_rows_equal_numpy_unique_in_any_order(rows):
    matrix = np.array(rows, dtype=np.float32)
    distinct, place = distinct_rows(matrix)
    assert len(distinct) == len(np.unique(matrix + 0.0, axis=0))
    assert (matrix[distinct][place] == matrix).all()
    assert (matrix[::-1][distinct_rows(matrix[::-1])[0]] == matrix[distinct]).all()


def test_unit_rows_survive_extreme_scales():
    vectors = np.array([[3e30, 4e30], [3e-30, 4e-30], [0, 0], [3, 4]], dtype=np.float32)
    np.testing.assert_allclose(unit_rows(vectors), [[0.6, 0.8]] * 2 + [[0, 0], [0.6, 0.8]], 1e-6)


@pytest.mark.parametrize("offset", [0, 1e4])
def test_kmeans_scatter_matches_scikit_learn(offset):
    points = blobs(1_500, 10, offset=offset, centres=12, spread=4)
    weights = np.random.default_rng(0).integers(1, 5, len(points)).astype(float)
    theirs = KMeans(8, n_init=8, random_state=0).fit(points.astype(float), sample_weight=weights)
    assert scatter(points, theirs.labels_, weights) == pytest.approx(theirs.inertia_, rel=1e-3)
    labels = kmeans(points, 8, weights=weights, starts=8)
    assert scatter(points, labels, weights) < 1.01 * theirs.inertia_


@given(seeds, st.lists(st.integers(2, 120), min_size=1, max_size=6), st.booleans())
def test_batched_kmeans_ends_at_a_fixed_point(seed, sizes, spherical):
    points = blobs(sum(sizes), 40, seed)
    points = unit_rows(points) if spherical else points
    subsets = np.split(np.arange(len(points)), np.cumsum(sizes)[:-1])
    answers = kmeans_each(points, np.ones(len(points)), subsets, [3] * len(sizes), spherical, 0, 0)
    for rows, labels in zip(subsets, answers, strict=True):
        present, labels = np.unique(labels, return_inverse=True)
        means = [points[rows][labels == label].mean(axis=0) for label in range(len(present))]
        distances = cdist(points[rows], means, "cosine" if spherical else "euclidean")
        assert len(present) == min(3, len(rows))
        assert (distances[np.arange(len(rows)), labels] <= distances.min(axis=1) + 1e-3).all()


def test_kmeans_on_a_sample_still_places_every_row():
    points, truth = make_blobs(20_000, 5, centers=3, cluster_std=0.3, random_state=0)
    assert same_clusters(kmeans(points.astype(np.float32), 3), truth)


@pytest.mark.parametrize("method", ["ward", "complete", "average", "single"])
@pytest.mark.parametrize(("cosine", "offset"), [(True, 0), (False, 0), (False, 1e4)])
def test_linkage_gives_scipys_clusters(method, cosine, offset):
    points = blobs(700, 6, offset=offset)
    points = unit_rows(points) if cosine else points
    repeats = np.random.default_rng(1).integers(1, 4, len(points))
    metric = "cosine" if cosine and method != "ward" else "euclidean"
    theirs = hierarchy.linkage(np.repeat(points, repeats, axis=0).astype(float), method, metric)
    ours = Dendrogram(linkage(points, repeats.astype(float), method, cosine))
    for count in (2, 5, 19, 150):
        expected = hierarchy.fcluster(theirs, count, "maxclust")
        assert same_clusters(np.repeat(ours.labels(count), repeats), expected)


def test_ward_is_exact_for_tight_clusters_far_apart():
    points = blobs(600, 4, spread=1e-3, centres=3)
    theirs = hierarchy.fcluster(hierarchy.linkage(points.astype(float), "ward"), 40, "maxclust")
    assert same_clusters(Dendrogram(linkage(points, np.ones(600), "ward")).labels(40), theirs)


@pytest.mark.parametrize("method", ["ward", "complete", "average", "single"])
def test_linkage_finishes_on_a_grid_full_of_ties(method):
    grid = np.indices((12, 12)).reshape(2, -1).T.astype(np.float32)
    merges = linkage(grid, np.ones(len(grid)), method)
    assert sorted(merges.ravel()) == list(range(2 * len(grid) - 2))
    assert (merges.max(axis=1) < len(grid) + np.arange(len(merges))).all()


@given(seeds, st.floats(0.3, 2.5), st.integers(2, 9), st.sampled_from([40, 2_500]))
def test_dbscan_equals_scikit_learn(seed, radius, min_weight, rows):
    # On whole numbers, with a radius between two possible distances, rounding decides nothing.
    points = np.round(10 * blobs(rows, 3, seed)) + 5_000
    radius = (round((10 * radius) ** 2) + 0.5) ** 0.5
    weights = np.random.default_rng(seed).integers(1, 3, rows).astype(float)
    expected = DBSCAN(radius, min_samples=min_weight).fit_predict(points, sample_weight=weights)
    assert (dbscan(points, weights, radius, min_weight) == expected).all()


def test_birch_subclusters_are_few_and_tight():
    points = blobs(3_000, 3, offset=1e3)
    labels = birch_subclusters(points, np.ones(3_000), 1.0, 3_000)
    radii = [points[labels == label].var(axis=0).sum() ** 0.5 for label in range(labels.max() + 1)]
    assert len(radii) < 1_000
    assert max(radii) < 1.2


@given(seeds, st.integers(2, 400), st.integers(1, 9), st.integers(1, 9))
def test_agreement_equals_scikit_learn(seed, rows, clusters, groups):
    random = np.random.default_rng(seed)
    first = random.integers(clusters, size=rows)
    second = np.where(random.random(rows) < 0.5, first % groups, random.integers(groups, size=rows))
    counts = metrics.cluster.contingency_matrix(first, second)
    ami = metrics.adjusted_mutual_info_score(first, second)
    assert agreement.adjusted_mutual_information(counts) == pytest.approx(ami, abs=1e-7)
    assert agreement.adjusted_rand(counts) == pytest.approx(
        metrics.adjusted_rand_score(first, second)
    )
