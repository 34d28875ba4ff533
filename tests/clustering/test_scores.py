import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_blobs

from blanket_desktop.clustering.describe import scores
from tests.projects import clustered, vector_dataset


def scored_blobs(metric, dimensions=12, offset=0.0):
    vectors, groups = make_blobs(400, dimensions, centers=4, cluster_std=5, random_state=0)
    vectors = np.vstack([vectors, vectors[:30]]) + offset
    dataset = vector_dataset(vectors, groups=[*groups, *[-1] * 30])
    return clustered(dataset, metric=metric, algorithm="kmeans", max_items=5)


@pytest.mark.parametrize(
    ("metric", "dimensions", "offset"),
    [("cosine", 12, 0), ("cosine", 60, 300), ("euclidean", 3, 1e4), ("euclidean", 60, 0)],
)
def test_silhouettes_equal_scikit_learns(metric, dimensions, offset):
    result = scored_blobs(metric, dimensions, offset)
    tree, vectors = result.tree, result.dataset.vectors.astype(float)
    assert len(result.scores.levels) == tree.levels > 2
    for level in range(1, tree.levels + 1):
        labels = tree.labels(level)
        expected = metrics.silhouette_samples(vectors, labels, metric=metric)
        np.testing.assert_allclose(result.scores.items[level - 1], expected, atol=1e-4)
        assert result.scores.levels[level - 1] == pytest.approx(expected.mean(), abs=1e-4)
        assert result.scores.cluster_counts[level - 1] == len(set(labels))
        for node in np.flatnonzero(tree.depth == level):
            mean = expected[labels == node].mean()
            assert result.scores.nodes[node] == pytest.approx(mean, abs=1e-4)


def test_agreement_leaves_out_items_without_a_group():
    result = scored_blobs("cosine")
    groups, top = result.dataset.groups[:400], result.tree.labels(1)[:400]
    agreement = result.scores.agreement
    assert agreement.ami == pytest.approx(metrics.adjusted_mutual_info_score(groups, top))
    assert agreement.ari == pytest.approx(metrics.adjusted_rand_score(groups, top))
    counts = metrics.cluster.contingency_matrix(top, groups)
    assert (agreement.counts == counts).all()
    assert agreement.purity == counts.max(axis=1).sum() / 400


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_a_sample_is_announced_and_its_items_are_exact(monkeypatch, metric):
    whole = scored_blobs(metric).scores
    for limit, value in (("_COSINE_PAIRS", 1), ("_EUCLIDEAN_PAIRS", 1), ("_SMALLEST_SAMPLE", 150)):
        monkeypatch.setattr(scores, limit, value)
    result = scored_blobs(metric)
    measured = ~np.isnan(result.scores.items)
    assert measured.sum(axis=1).tolist() == [150] * result.tree.levels
    np.testing.assert_allclose(result.scores.items[measured], whole.items[measured], atol=1e-4)
    assert any("sample" in notice for notice in result.notices)
