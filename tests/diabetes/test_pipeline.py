import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import zscore
from sklearn.metrics import adjusted_rand_score
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from blanket_desktop.api.patients import evaluate_diabetes
from blanket_desktop.diabetes import learners
from blanket_desktop.diabetes.paper.comparison import two_fuzzy_means
from blanket_desktop.diabetes.paper.pipeline import STEP_OF_FATE, Fate, apply_filters
from blanket_desktop.diabetes.pima import EXAMPLE
from blanket_desktop.diabetes.settings import DiabetesSettings
from blanket_desktop.diabetes.wording import approximations
from blanket_desktop.numerics.mean_shift import mean_shift


@pytest.fixture
def pima(pima_analysis):
    return pima_analysis.cohort.matrix(), pima_analysis.cohort.labels


def filtered(analysis, **changes):
    cohort, settings = analysis.cohort, DiabetesSettings(**changes)
    clustered = cohort.clustered_columns(settings.attributes)
    return apply_filters(cohort.matrix(), cohort.labels, clustered, settings)


def test_plain_naive_bayes_gives_the_papers_matrix_on_wekas_folds(reference):
    analysis = evaluate_diabetes(EXAMPLE, fold_of_row=reference.weka_fold, compare=False)
    plain = analysis.results["naive_bayes"]
    assert (plain.tn, plain.fp, plain.fn, plain.tp) == (422, 78, 104, 164)
    assert round(plain.accuracy.value, 4) == 0.7630


def test_hardness_matches_the_reference(pima_analysis, reference):
    hardness = pima_analysis.filtering.hardness
    np.testing.assert_allclose(hardness.kdn, reference.kdn_17)
    np.testing.assert_allclose(hardness.dn, reference.dn)
    np.testing.assert_allclose(hardness.log_cl, reference.log_cl_own)
    np.testing.assert_allclose(hardness.log_cl_other, reference.log_cl_other)


@pytest.mark.parametrize("pruning", [0.002, 0.01, 0.5])
def test_tree_measures_match_scikit_learns_trees(pima_analysis, pima, pruning):
    values, labels = zscore(pima[0]), pima[1]
    hardness = filtered(pima_analysis, pruning=pruning).hardness
    tree = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(values, labels)
    sizes = tree.tree_.n_node_samples[tree.apply(values)]
    np.testing.assert_allclose(hardness.ds, (sizes - 1) / (sizes.max() - 1))
    shares = tree.set_params(ccp_alpha=pruning).fit(values, labels).predict_proba(values)
    np.testing.assert_allclose(hardness.dcp, np.where(labels, shares[:, 1], shares[:, 0]))


def test_fixed_radius_clusters_match_the_reference(pima, reference):
    labels = mean_shift(zscore(pima[0]), 2.0290858922770707).labels
    assert labels.tolist() == reference.mean_shift_label.tolist()


def test_the_papers_figure_holds_only_for_the_rows_it_keeps(pima_analysis, reference):
    paper, honest = (
        pima_analysis.results[name] for name in ("pipeline_paper_protocol", "pipeline")
    )
    assert 500 <= paper.scored <= 512
    assert paper.accuracy.value >= 0.988
    assert honest.scored == 768
    assert 0.71 <= honest.accuracy.value <= 0.77
    steps = np.array(["prism", "nb", "cluster", "kept"])[
        STEP_OF_FATE[pima_analysis.filtering.fates]
    ]
    assert (steps == reference.removed_at).mean() > 0.99


def test_the_control_scores_as_well_with_nothing_to_learn(pima_analysis):
    control = pima_analysis.control
    assert control.paper_protocol.accuracy.value > 0.95
    assert control.all_patients.auc.low < 0.5 < control.all_patients.auc.high


@pytest.mark.parametrize(
    ("switch", "fates"),
    [
        ("hardness_filter", [Fate.OUTVOTED, Fate.ISOLATED]),
        ("bayes_filter", [Fate.MISCLASSIFIED]),
        ("cluster_filter", [Fate.MINORITY]),
    ],
)
def test_each_step_can_be_switched_off(pima_analysis, switch, fates):
    assert np.isin(pima_analysis.filtering.fates, fates).any()
    assert not np.isin(filtered(pima_analysis, **{switch: False}).fates, fates).any()


@pytest.mark.parametrize(
    ("change", "fate"),
    [
        ({"dn_above": 0.9}, Fate.OUTVOTED),
        ({"dcp_below": 0.2}, Fate.ISOLATED),
        ({"bayes_certainty": 0.9}, Fate.MISCLASSIFIED),
        ({"minority_below": 0.1}, Fate.MINORITY),
    ],
)
def test_a_stricter_threshold_removes_fewer_rows(pima_analysis, change, fate):
    removed = (filtered(pima_analysis, **change).fates == fate).sum()
    assert 0 < removed < (pima_analysis.filtering.fates == fate).sum()


@pytest.mark.parametrize(
    "change", [{"window": "fixed"}, {"kernel": "gaussian"}, {"attributes": ("Glucose", "age")}]
)
def test_mean_shift_options_change_the_clusters(pima_analysis, change):
    clusters = filtered(pima_analysis, **change).clusters
    assert adjusted_rand_score(clusters, pima_analysis.filtering.clusters) < 0.9


def test_no_near_duplicates_stay_in_a_cluster(pima_analysis, pima):
    found = filtered(pima_analysis, near_duplicates=0.5)
    clustered = found.clusters >= 0
    points = zscore(pima[0][clustered][:, pima_analysis.cohort.clustered_columns(())])
    alike = (2 * found.clusters + pima[1])[clustered]
    near = (cdist(points, points) <= 0.5) & (alike[:, None] == alike)
    kept, repeated = found.kept[clustered], found.fates[clustered] == Fate.NEAR_DUPLICATE
    assert near[kept][:, kept].sum() == kept.sum()
    assert repeated.any()
    assert near[repeated][:, kept].any(axis=1).all()


def test_our_classifiers_match_scikit_learns(pima):
    values, labels = zscore(pima[0]), pima[1]
    expected = SVC().fit(values, labels).decision_function(values)
    np.testing.assert_allclose(
        learners.support_vector_machine(values, labels, values), expected, atol=1e-3
    )
    expected = GaussianNB().fit(values, labels).predict_proba(values)[:, 1]
    found = learners.logistic(learners.naive_bayes(values, labels, values))
    np.testing.assert_allclose(found, expected, atol=0.02)


def test_fuzzy_c_means_separates_two_groups():
    side = np.arange(200) < 60
    points = np.random.default_rng(0).normal(size=(200, 3)) + 6 * side[:, None]
    assert adjusted_rand_score(two_fuzzy_means(points), side) == 1


def test_every_filtered_method_flatters_itself_under_the_papers_protocol(pima_analysis):
    assert len(pima_analysis.comparison) == 10
    assert pima_analysis.comparison[0].all_patients.accuracy.value == 500 / 768
    for row in pima_analysis.comparison:
        honest, paper = row.all_patients, row.paper_protocol
        assert honest.scored == 768
        assert honest.accuracy.value < 0.8
        if "after" in row.name or "pipeline" in row.name:
            assert paper.accuracy.value > 0.93
        else:
            assert paper == honest


def test_learners_find_the_removed_rows_hard(kaggle):
    analysis = evaluate_diabetes(kaggle[:150], learner_hardness=True, compare=False, folds=3)
    kept = analysis.filtering.kept
    assert (
        analysis.learner_hardness[kept].mean() < 0.2 < 0.4 < analysis.learner_hardness[~kept].mean()
    )


def test_a_large_table_scores_everyone_and_says_what_was_sampled(
    kaggle, pima_analysis, monkeypatch
):
    for module in ("analysis", "wording.paper"):
        monkeypatch.setattr(f"blanket_desktop.diabetes.{module}.TRAINING_ROWS", 200)
        monkeypatch.setattr(f"blanket_desktop.diabetes.{module}.CONTROL_ROWS", 100)
    stages = {}
    analysis = evaluate_diabetes(kaggle, compare=False, progress=stages.__setitem__)
    assert analysis.results["pipeline"].scored == 768
    assert analysis.results["pipeline"].auc.low > 0.5
    assert analysis.results["pipeline"] != pima_analysis.results["pipeline"]
    assert analysis.results["risk_model"] == pima_analysis.results["risk_model"]
    assert analysis.control.all_patients.scored == 100
    assert "uses 100 random rows" in approximations(analysis)[0]
    assert "learn from 200 random rows" in approximations(analysis)[1]
    assert stages["Testing the pipeline on all patients"] == 1
