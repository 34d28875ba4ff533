"""The model, its queue and its figures, against the known codes of made-up rows."""

from dataclasses import replace

import numpy as np
import pytest

from blanket_desktop import assess, learn, next_rows, reach, second_looks, set_aside
from blanket_desktop.coding import edits, start
from blanket_desktop.errors import BlanketError
from tests.coded import NAMES, arrived_coded, blobs, coded_by_hand
from tests.projects import clustered, vector_dataset


def drawn(seed, size=120):
    coding, truth = blobs()
    rows = np.random.default_rng(seed).choice(len(truth), size, replace=False)
    return learn(arrived_coded(coding, truth, rows))


def chosen(seed, size=120):
    coding, truth = blobs()
    coding, learnt = replace(coding, settings=replace(coding.settings, seed=seed), _cache={}), None
    for count in (10, *[(size - 10) // 3] * 3):
        coding = coded_by_hand(coding, truth, next_rows(coding, 0, learnt, count))
        learnt = learn(coding)
    return learnt


def notices(learnt):
    return " ".join(notice.text for notice in learnt.notices)


def test_held_out_scores_are_those_of_ridge_regression_without_the_row():
    from sklearn.linear_model import Ridge

    learnt = drawn(0, 30)
    examples = learnt.examples
    points = np.column_stack([examples.dense, np.ones(30)])
    for row in range(5):
        rest = np.arange(30) != row
        model = Ridge(fit_intercept=False)
        model.fit(points[rest], examples.targets[rest], examples.weights[rest])
        assert learnt.model.held_out[row] == pytest.approx(model.predict(points)[row], abs=1e-4)


@pytest.mark.parametrize("method", [drawn, chosen])
def test_intervals_hold_the_truth_and_confidences_are_probabilities(method):
    truth = blobs()[1]
    accuracies, shares, confidences, hits, reached = [], [], [], [], []
    for seed in range(40):
        learnt = method(seed)
        figures, right = assess(learnt), learnt.codes == np.array(NAMES)[truth]
        assert right[learnt.by_user].all()
        rest = np.flatnonzero(~learnt.by_user)
        accuracies.append(figures.accuracy.low <= right[rest].mean() <= figures.accuracy.high)
        true_shares = zip(figures.codes, np.bincount(truth) / len(truth), strict=True)
        shares.append([code.share.low <= share <= code.share.high for code, share in true_shares])
        assert sum(code.share.value for code in figures.codes) == pytest.approx(1)
        confidences += learnt.confidence[rest].tolist()
        hits += right[rest].tolist()
        reached += right[np.setdiff1d(rest, reach(learnt, 0.9).left)].tolist()
    assert np.mean(accuracies) >= 0.9 and np.mean(shares) >= 0.9
    for level in (0.6, 0.9):
        near = np.abs(np.array(confidences) - level) < 0.05
        assert np.mean(hits, where=near) == pytest.approx(level, abs=0.05)
    assert np.mean(reached) == pytest.approx(0.9, abs=0.03)


def test_the_accuracy_follows_the_rows_that_remain_when_the_hard_ones_are_coded():
    truth, learnt = blobs()[1], drawn(0, 300)
    coding, before = learnt.coding, assess(learnt).accuracy
    left = reach(learnt, 0.93).left
    for code in range(len(NAMES)):
        coding = edits.give(coding, left[truth[left] == code], code)
    learnt = learn(coding)
    right = (learnt.codes == np.array(NAMES)[truth])[~learnt.by_user].mean()
    _, low, high = assess(learnt).accuracy
    assert before.high < right and low <= right <= high


def test_the_curve_tells_when_more_coding_would_help():
    assert assess(drawn(0, 40)).more_would_help and not assess(drawn(0, 1200)).more_would_help


def test_rows_of_a_few_kinds_are_no_sample_until_random_ones_are_coded():
    coding, truth = blobs()
    coding = arrived_coded(coding, truth, np.flatnonzero(truth >= 2)[:150])
    learnt = learn(coding)
    assert "not a random sample" in notices(learnt) and assess(learnt).accuracy is None
    assert not reach(learnt, 0.8).reached
    figures = assess(learn(coded_by_hand(coding, truth, next_rows(coding, 0, learnt, 100))))
    assert figures.checked == 20 and figures.codes[0].share.low < 0.5 < figures.codes[0].share.high


def test_rows_that_the_user_picks_are_no_sample():
    coding, truth = blobs()
    assert assess(learn(coded_by_hand(coding, truth, range(60)))).accuracy is None


def test_the_queue_offers_each_row_once_even_with_a_stale_model():
    coding, truth = blobs(60)
    coding = edits.skip(edits.give(coding, 0, "Falls"), 1)
    stale, seen = learn(coding), []
    while rows := next_rows(coding, 0, stale):
        coding, seen = coded_by_hand(coding, truth, rows), seen + rows
    assert sorted(seen) == list(range(2, 60))


def test_a_slip_is_offered_for_a_second_look_once():
    learnt = drawn(0, 300)
    row = int(learnt.coded[(learnt.held_out * learnt.truth)[:, 0].argmax()])
    slipped = blobs()[1].copy()
    slipped[row] = 1
    coding = arrived_coded(learnt.coding, slipped, learnt.coded)
    learnt = learn(coding)
    first = second_looks(coding, 0, learnt)[0]
    assert (first.row, first.suggested, learnt.codes[row]) == (row, (0,), "Burns")
    assert row not in [each.row for each in second_looks(edits.give(coding, row, 1), 0, learnt)]


def test_several_codes_and_none_of_these():
    random = np.random.default_rng(0)
    ticks = random.random((600, 4)) < 0.3
    coding = start.start_coding(
        vector_dataset(np.c_[ticks, np.ones(600)] + random.normal(0, 0.1, (600, 5)))
    )
    coding = edits.add_codebook(coding, start.from_names(NAMES, several=True))
    for row in range(150):
        coding = edits.give(coding, row, np.flatnonzero(ticks[row]))
    expected = ["; ".join(np.array(NAMES)[each]) or "None of these" for each in ticks]
    assert (learn(coding).codes == expected)[150:].mean() > 0.9


def test_no_rows_one_code_and_one_example():
    coding, truth = blobs()
    with pytest.raises(BlanketError, match="no coded rows"):
        learn(coding)
    coding = edits.give(coding, next_rows(coding, 0, None, 30), "Falls")
    learnt = learn(coding)
    assert "only one code" in notices(learnt) and assess(learnt).accuracy is None
    assert np.isnan(learnt.confidence[~learnt.by_user]).all()
    row = np.flatnonzero((truth == 3) & ~learnt.by_user)[0]
    learnt = learn(edits.give(coding, row, "Bites"))
    assert learnt.codes[row] == "Bites" and "may miss them: “Bites”" in notices(learnt)


def test_five_hundred_codes():
    random, truth = np.random.default_rng(0), np.arange(3000) % 500
    vectors = random.normal(size=(500, 128))[truth] + random.normal(0, 0.3, (3000, 128))
    coding = start.start_coding(vector_dataset(vectors))
    coding = edits.add_codebook(coding, start.from_names(map(str, range(500))))
    rows = random.choice(3000, 1000, replace=False)
    learnt = learn(arrived_coded(coding, truth, rows))
    right, figures = (learnt.given == truth)[~learnt.by_user].mean(), assess(learnt)
    assert right > 0.8 and figures.accuracy.low < right < figures.accuracy.high


def test_skipping_a_second_look_leaves_the_row_in_the_figures():
    coding, truth = blobs()
    coding = coded_by_hand(coding, truth, next_rows(coding, 0, None, 120))
    doubts, before = second_looks(coding, 0, learn(coding), None), assess(learn(coding))
    for doubt in doubts:
        coding = edits.skip(coding, doubt.row)
    assert doubts and assess(learn(coding)) == before


def test_rows_that_were_set_aside_from_the_tree_are_coded_like_any_other():
    coding, truth = blobs()
    coding = coded_by_hand(coding, truth, next_rows(coding, 0, None, 60))
    tree = set_aside(clustered(coding.dataset, algorithm="kmeans", max_depth=1), range(100))
    other = start.coding_of(replace(tree, codebooks=coding.codebooks))
    assert next_rows(other, 0, None, 5) == next_rows(coding, 0, None, 5)
    assert assess(learn(other)) == assess(learn(coding))
