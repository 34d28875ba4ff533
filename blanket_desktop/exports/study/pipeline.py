"""The report's section on the paper's pipeline."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...diabetes import wording
from ...diabetes.analysis import Analysis
from ...diabetes.charts import flow_chart, pipeline_roc_chart
from ...documents.blocks import (
    Block,
    Bullets,
    Heading,
    Highlight,
    Highlights,
    Paragraph,
)
from .sections import stacked


def pipeline_section(analysis: Analysis) -> Iterator[Block]:
    yield Heading("The paper's pipeline")
    yield Paragraph("This is a separate method. The risk model above does not depend on it.")
    yield Highlights(
        [
            Highlight(one.figure, one.detail, one.title, one.is_success)
            for one in wording.headlines(analysis)
        ]
    )
    yield Paragraph(wording.verdict(analysis))
    yield Heading("Its steps", 2)
    yield Paragraph(
        "It follows Teki, Sriharsha and Nandimandalam (2021, doi:10.18280/isi.260210), with the "
        "hardness measures of Smith and Martinez (2011, doi:10.1109/IJCNN.2011.6033571). Blanks "
        "take the median; zeros stay."
    )
    yield Bullets(_pipeline_steps(analysis), numbered=True)
    yield Paragraph(
        "The all-patient figures use the risk model's folds, and every step sees only the training "
        "folds. The paper's protocol filters the whole table first, then cross-validates among the "
        "rows that are left. It is given for comparison with the paper, and does not estimate "
        "accuracy on new patients. The control repeats both with the outcomes in random order."
    )
    yield from map(Paragraph, wording.approximations(analysis))
    yield wording.flow_table(analysis)
    yield flow_chart(analysis)
    yield Heading("Its results", 2)
    yield stacked(wording.results_table(analysis), wording.RESULTS_NOTE)
    yield pipeline_roc_chart(analysis)
    if analysis.comparison:
        yield Heading("Other methods on the same folds", 2)
        yield stacked(wording.comparison_table(analysis), wording.COMPARISON_NOTE)
    yield Heading("Results per fold", 2)
    for method, name in wording.METHOD_NAMES.items():
        title = name.replace("patients", analysis.cohort.noun)
        yield replace(wording.fold_table(analysis, method), title=title)


def _pipeline_steps(analysis: Analysis) -> list[str]:
    settings, cohort = analysis.settings, analysis.cohort
    hardness = (
        "a row goes if it is likelier under the other class (CLD < 0) and either DN > "
        f"{settings.dn_above} (k = 1 to {settings.neighbours}), or DS ≤ {settings.ds_up_to} and "
        f"DCP < {settings.dcp_below} (pruning {settings.pruning})"
    )
    bayes = (
        "a row goes if Gaussian Naive Bayes gives the other class a probability over "
        f"{settings.bayes_certainty}"
    )
    minority = (
        f"a row goes if its outcome is shared by under {settings.minority_below:.0%} of its cluster"
    )
    if settings.near_duplicates:
        minority += (
            f", or if it lies within {settings.near_duplicates} standard deviations of an earlier "
            "row with its cluster and outcome"
        )
    is_adaptive = settings.window == "adaptive"
    radius = "an adaptive radius" if is_adaptive else f"a fixed radius ({settings.radius})"
    clustered = np.flatnonzero(cohort.clustered_predictors(settings.attributes))
    return [
        f"Hardness filter: {hardness if settings.hardness_filter else 'off'}.",
        f"Naive Bayes filter: {bayes if settings.bayes_filter else 'off'}.",
        f"Mean shift with {radius} and a {'flat' if settings.kernel == 'flat' else 'Gaussian'} "
        f"kernel, on the z-scores of: {', '.join(cohort.predictors[at].label for at in clustered)}."
        f" Clusters on the whole table: {analysis.filtering.clusters.max() + 1}.",
        f"Cluster filter: {minority if settings.cluster_filter else 'off'}.",
        "Gaussian Naive Bayes learns from the rows that are left.",
    ]
