import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import MeanShift, estimate_bandwidth
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from blanket_desktop.numerics.mean_shift import mean_shift, typical_radius


def blobs(rows, spread=1.0):
    return make_blobs(rows, centers=np.eye(4) * 12, cluster_std=spread, random_state=0)


def one_start_at_a_time(points, gaussian):
    """The adaptive method written plainly."""
    count = round(len(points) ** 0.5)
    scale = np.median(np.sort(cdist(points, points))[:, count])
    ends, reaches = [], []
    for position in points:
        for _ in range(300):
            distances = np.linalg.norm(points - position, axis=1)
            reach = np.sort(distances)[count]
            weights = np.exp(-2 * (distances / reach) ** 2) if gaussian else distances <= reach
            position, before = np.average(points, axis=0, weights=weights), position
            if np.linalg.norm(position - before) <= 1e-3 * scale:
                break
        ends.append(position)
        reaches.append(reach)
    centres = []
    for end in np.array(ends)[np.argsort(reaches)]:
        if all(np.linalg.norm(end - centre) > scale / 2 for centre in centres):
            centres.append(end)
    return cdist(ends, centres).argmin(axis=1)


@pytest.mark.parametrize("offset", [0, 1e6])
def test_a_fixed_radius_gives_scikit_learns_clusters(offset):
    points = np.random.default_rng(1).normal(size=(150, 3))
    expected = MeanShift(bandwidth=1.0).fit(points)
    found = mean_shift(points + offset, 1.0)
    assert found.labels.tolist() == expected.labels_.tolist()
    np.testing.assert_allclose(found.centres - offset, expected.cluster_centers_, atol=1e-6)


@pytest.mark.parametrize("gaussian", [False, True])
def test_the_adaptive_window_matches_a_plain_loop(gaussian):
    points, _ = blobs(260, spread=3.0)
    found = mean_shift(points, gaussian=gaussian)
    assert adjusted_rand_score(found.labels, one_start_at_a_time(points, gaussian)) == 1


@pytest.mark.parametrize("gaussian", [False, True])
@pytest.mark.parametrize(("radius", "neighbours"), [(4.0, None), (None, 1500)])
def test_a_sample_finds_the_same_peaks_and_says_so(radius, neighbours, gaussian):
    points, truth = blobs(8000)
    found = mean_shift(points, radius, neighbours=neighbours, gaussian=gaussian, exact_rows=500)
    assert found.sampled == 500
    assert adjusted_rand_score(found.labels, truth) == 1


def test_single_precision_holds_far_from_the_origin():
    points, truth = blobs(2100)
    found = mean_shift(points + 1e5, 4.0)
    assert found.sampled is None
    assert adjusted_rand_score(found.labels, truth) == 1


def test_typical_radius_is_scikit_learns_bandwidth():
    points, _ = blobs(300)
    for share in (0.02, 0.3):
        expected = estimate_bandwidth(points, quantile=share)
        assert typical_radius(points, share) == pytest.approx(expected)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(1, 60), st.integers(1, 4), st.sampled_from([None, 0.0, 1.3]), st.booleans())
def test_every_row_gets_a_cluster_and_repeats_share_it(rows, values, radius, gaussian):
    points = np.random.default_rng(rows).integers(values, size=(rows, 2)).astype(float)
    found = mean_shift(points, radius, gaussian=gaussian)
    assert set(found.labels) == set(range(len(found.centres)))
    labelled = np.column_stack([points, found.labels])
    assert len(np.unique(labelled, axis=0)) == len(np.unique(points, axis=0))
