"""The settings of a diabetes analysis."""

from dataclasses import dataclass
from typing import Any

from ..settings import AUTO, Settings, setting

RISK_MODELS = {"logistic": "Logistic regression", "naive_bayes": "Calibrated Naive Bayes"}


def _step_of(switch: str, default: Any, label: str, help: str, **rules: Any) -> Any:
    return setting(default, label, help, advanced=True, only_when=(switch, (True,)), **rules)


def _hardness_limit(default: float, label: str, help: str) -> Any:
    return _step_of("hardness_filter", default, label, help, minimum=0, maximum=1)


@dataclass(frozen=True)
class DiabetesSettings(Settings):
    risk_model: str = setting(
        "logistic",
        "Risk model",
        "The model that gives a patient's risk. It learns from every patient, unfiltered.",
        choices=RISK_MODELS,
        advanced=True,
    )
    threshold: float | str = setting(
        AUTO,
        "Risk threshold",
        "A risk of this or more is flagged. Auto is 0.3, or the share of positive patients if "
        "that is lower.",
        kind=float,
        minimum=0.01,
        maximum=0.99,
        allows_auto=True,
    )
    population: str = setting(
        "",
        "Population",
        "Who these patients are, in your words. It is shown with every risk.",
    )
    folds: int = setting(
        10, "Folds", "Parts for cross-validation.", minimum=2, maximum=50, advanced=True
    )
    seed: int = setting(
        0,
        "Seed",
        "The same seed gives the same folds and results.",
        minimum=0,
        maximum=2**31 - 1,
        advanced=True,
    )
    hardness_filter: bool = setting(
        True,
        "Hardness filter",
        "Remove patients who look like the other class (PRISM).",
        advanced=True,
    )
    bayes_filter: bool = setting(
        True, "Naive Bayes filter", "Remove patients whom Naive Bayes gets wrong.", advanced=True
    )
    cluster_filter: bool = setting(
        True,
        "Cluster filter",
        "Remove the minority class from each mean-shift cluster.",
        advanced=True,
    )
    neighbours: int = setting(
        17,
        "Neighbours (k)",
        "How many nearest patients the hardness measures kDN and DN look at.",
        minimum=1,
        maximum=100,
        advanced=True,
    )
    pruning: float = setting(
        0.01,
        "Tree pruning",
        "The cost of a leaf in the pruned tree behind the hardness measure DCP.",
        minimum=0,
        maximum=1,
        advanced=True,
    )
    dn_above: float = _hardness_limit(
        0.8, "DN above", "Remove a patient when more than this share of neighbours disagree."
    )
    ds_up_to: float = _hardness_limit(
        0.0, "DS up to", "A leaf counts as small up to this size, relative to the largest."
    )
    dcp_below: float = _hardness_limit(
        0.5, "DCP below", "Remove a patient in a small leaf when under this share of it agrees."
    )
    bayes_certainty: float = _step_of(
        "bayes_filter",
        0.5,
        "Bayes certainty",
        "Remove a patient when Naive Bayes gives the other class more than this probability.",
        minimum=0.5,
        maximum=1,
    )
    attributes: tuple[str, ...] = setting(
        (),
        "Cluster on",
        "The columns that mean shift uses. None chosen means the paper's six for a table like "
        "Pima, and otherwise all.",
        advanced=True,
    )
    window: str = setting(
        "adaptive",
        "Window",
        "An adaptive window holds a fixed number of patients; a fixed one has one radius.",
        choices={"adaptive": "Adaptive radius", "fixed": "Fixed radius"},
        advanced=True,
    )
    radius: float | str = setting(
        AUTO,
        "Radius",
        "In standard deviations. Auto holds a twentieth of the patients on average.",
        kind=float,
        minimum=0.01,
        maximum=100,
        allows_auto=True,
        advanced=True,
        only_when=("window", ("fixed",)),
    )
    kernel: str = setting(
        "flat",
        "Kernel",
        "A flat window weighs its patients equally; a Gaussian one favours the nearest.",
        choices={"flat": "Flat", "gaussian": "Gaussian"},
        advanced=True,
    )
    minority_below: float = _step_of(
        "cluster_filter",
        0.5,
        "Minority below",
        "Remove a patient when under this share of the cluster has the same outcome.",
        minimum=0,
        maximum=0.5,
    )
    near_duplicates: float = _step_of(
        "cluster_filter",
        0.0,
        "Near-duplicates",
        "Also remove a patient within this many standard deviations of an earlier one with the "
        "same cluster and outcome. 0 keeps them.",
        minimum=0,
        maximum=5,
    )
    learner_hardness: bool = setting(
        False,
        "Learner-based hardness",
        "Also count how many of six classifiers get each patient wrong. Slower.",
        advanced=True,
    )
    compare: bool = setting(
        True,
        "Compare with other methods",
        "Compute the paper's comparison table on these patients.",
        advanced=True,
    )
