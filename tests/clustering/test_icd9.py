"""The built-in example, whole."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import blanket_desktop as blanket
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.locations import resource


@pytest.fixture(scope="module")
def icd9():
    chapters = resource("samples", "icd9_chapters.csv")
    return blanket.cluster(resource("samples", "icd9_diagnoses.csv"), groups=chapters, clusters=19)


def agreement(result):
    return adjusted_mutual_info_score(result.dataset.groups, result.tree.labels(1))


def test_every_code_appears_once_and_is_in_its_chapter(icd9):
    dataset = icd9.dataset
    assert len(set(dataset.keys[icd9.tree.members(ROOT)])) == len(dataset) == 17_553
    lines = resource("samples", "icd9_chapters.csv").read_text().splitlines()[1:]
    bounds = {line.split(",", 1)[1].strip('"'): line.split(",")[0].split("-") for line in lines}
    assert (dataset.groups >= 0).all()
    for key, group in zip(dataset.keys, dataset.groups, strict=True):
        low, high = bounds[dataset.group_names[group]]
        assert low <= key.split(".")[0] <= high


def test_the_defaults_agree_with_the_chapters(icd9):
    assert agreement(icd9) >= 0.51


def test_word2vec_agrees_with_the_chapters(icd9):
    assert agreement(blanket.cluster(icd9, embedding="word2vec", max_depth=1)) >= 0.38


def test_auto_is_as_good_as_the_true_number(icd9):
    assert agreement(blanket.cluster(icd9, clusters="auto", max_depth=1)) >= agreement(icd9) - 0.04


def test_dbscan_gives_a_real_hierarchy(icd9):
    tree = blanket.cluster(icd9, algorithm="dbscan").tree
    assert tree.sizes[tree.children(ROOT)].max() <= 17_553 / 2
    assert tree.levels >= 3


def test_siblings_have_different_names(icd9):
    pairs = set(zip(icd9.tree.parent.tolist(), icd9.titles, strict=True))
    assert len(pairs) == len(icd9.tree)
    for word in ("poisoning", "neoplasm"):
        items = np.flatnonzero([word in text.lower() for text in icd9.dataset.texts])
        assert word in icd9.titles[np.bincount(icd9.tree.labels(1)[items]).argmax()].lower()
