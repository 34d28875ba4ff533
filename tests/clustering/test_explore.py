import numpy as np
import pytest
from scipy.spatial.distance import cdist

from blanket_desktop.clustering.describe.explore import keywords, neighbours_of, typical_items
from blanket_desktop.clustering.tree import ROOT
from tests.projects import clustered, top_of, topic_vectors, topics, vector_dataset


@pytest.mark.parametrize(("metric", "offset"), [("cosine", 0), ("euclidean", 10_000)])
def test_neighbours_are_scipys(metric, offset):
    result = clustered(vector_dataset(topic_vectors() + offset), metric=metric)
    expected = cdist(result.dataset.vectors[5:6], result.dataset.vectors, metric)[0]
    items, distances = neighbours_of(result, 5)
    assert items.tolist() == np.argsort(expected)[1:11].tolist()
    assert distances == pytest.approx(expected[items], abs=1e-5)


def test_an_item_set_aside_has_no_neighbours_and_is_none():
    assert len(neighbours_of(topics(), 96)[0]) == 0
    assert sorted(neighbours_of(topics(), 0, 500)[0]) == [*range(1, 96)]


def test_typical_items_are_central_and_differ():
    dataset = vector_dataset([[0], [5], [5], [4], [12]], ["low", "mid", "mid", "near", "high"])
    assert typical_items(clustered(dataset, metric="euclidean"), ROOT, 3).tolist() in (
        [1, 3, 0],
        [2, 3, 0],
    )


def test_keywords_tell_a_cluster_from_its_siblings():
    assert "neoplasm" in keywords(topics(), top_of(topics(), 2))[0]
