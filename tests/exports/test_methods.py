import numpy as np
import pytest

from blanket_desktop.exports.methods import methods_paragraph
from tests.projects import clustered, topic_vectors, vector_dataset


@pytest.mark.parametrize(("distinct", "is_claimed"), [(10, False), (40, True)])
def test_smoothing_is_claimed_only_if_there_were_enough_distinct_items(distinct, is_claimed):
    dataset = vector_dataset(np.repeat(topic_vectors()[:distinct], 5, axis=0))
    assert ("smoothed" in methods_paragraph(clustered(dataset, smoothing="on"))) == is_claimed
