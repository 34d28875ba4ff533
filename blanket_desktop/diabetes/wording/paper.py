"""Sentences and tables on the paper's pipeline."""

import numpy as np

from ...documents.blocks import TextTable
from ...numerics.mean_shift import EXACT_ROWS
from ...numerics.neighbours import EXACT_GRAPH_ROWS
from ..analysis import CONTROL_ROWS, Analysis
from ..cohort.outcome import Outcome
from ..folds import TRAINING_ROWS
from ..paper.pipeline import Fate
from ..performance import RATES, Performance
from .figures import UNDEFINED, Headline, decimal, percent

PIPELINE = "The pipeline (Teki et al., 2021) filters out hard patients, then trains Naive Bayes."
METHOD_NAMES = {
    "pipeline": "Pipeline, all patients",
    "pipeline_paper_protocol": "Pipeline, paper's protocol",
    "naive_bayes": "Naive Bayes, no filters",
    "risk_model": "Risk model",
}
STAGE_NAMES = ("At the start", "Hardness filter", "Naive Bayes filter", "Cluster filter")
FATE_REASONS = {
    Fate.KEPT: "",
    Fate.OUTVOTED: "most neighbours have the other outcome",
    Fate.ISOLATED: "an outlier among the other class",
    Fate.MISCLASSIFIED: "predicted as the other class",
    Fate.MINORITY: "in the minority class of its cluster",
    Fate.NEAR_DUPLICATE: "nearly repeats an earlier row of its cluster",
}
RESULTS_NOTE = (
    "Brackets hold 95% intervals. A dash is undefined: where fewer than ten patients of a class "
    "are left, that class has no rates."
)
COMPARISON_NOTE = (
    "Every method predicts the likelier class, so the risk models are cut at 50% here. “After "
    "K-Means” and “after fuzzy C-means” make two clusters and remove each one's minority class. "
    "A method with no filter scores everyone under both protocols. “Always no” is the accuracy of "
    "finding no case at all."
)


def too_few(result: Performance, outcome: Outcome) -> str:
    """What must be said beside an accuracy when a class has all but vanished."""
    sizes = zip(outcome.names, (result.negatives, result.positives), strict=True)
    scarce = " and ".join(name.lower() for name, size in sizes if size < result.fewest)
    if scarce and bool(result.positives) != bool(result.negatives):
        return "With only one class left, the figure means nothing."
    return f"Fewer than {result.fewest} {scarce} patients are left." if scarce else ""


def cases(result: Performance) -> str:
    """What an accuracy hides: the cases found and missed, and the score for finding none."""
    found = f"Finds {result.tp:,} of {result.positives:,} cases and misses {result.fn:,}."
    found = found if result.positives else "No case is left to find."
    return f"{found} Always answering no scores {_always_no(result)}."


def no_better(result: Performance) -> str:
    if result.beats_guessing:
        return ""
    commoner = max(result.positives, result.negatives)
    how = "not clearly" if result.tp + result.tn > commoner else "no"
    if result.positives > result.negatives:
        always_yes = commoner / result.scored
        return f"The pipeline is {how} better than always answering yes ({always_yes:.1%})."
    return f"The pipeline is {how} better than always answering no."


def headlines(analysis: Analysis) -> list[Headline]:
    """The all-patient figure first, then the paper's, then the control of the paper's."""
    outcome, results = analysis.cohort.outcome, analysis.results
    honest, paper = results["pipeline"], results["pipeline_paper_protocol"]
    control = analysis.control.paper_protocol

    def headline(title: str, result: Performance, scope: str, judgement: str = "") -> Headline:
        detail = " ".join(
            filter(None, [judgement, f"{scope}.", cases(result), too_few(result, outcome)])
        )
        is_success = result is honest and result.beats_guessing
        return Headline(title, percent(result.accuracy, interval=False), detail, is_success)

    return [
        headline(
            f"Accuracy on all {analysis.cohort.noun}",
            honest,
            f"Scores all {honest.scored:,}",
            no_better(honest) or "What the pipeline achieves for new patients.",
        ),
        headline(
            "The paper's protocol", paper, f"Scores only the {paper.scored:,} that the filters kept"
        ),
        headline(
            "Shuffled-outcome control",
            control,
            f"The paper's protocol with nothing to learn. Scores {control.scored:,} of "
            f"{analysis.control.all_patients.scored:,}",
        ),
    ]


def verdict(analysis: Analysis) -> str:
    results, cohort = analysis.results, analysis.cohort
    removed = len(cohort) - int(analysis.filtering.kept.sum())
    plain = results["naive_bayes"]
    baselines = (
        f"On all {cohort.noun}, Naive Bayes with no filters scores "
        f"{percent(plain.accuracy, False)}, finding {plain.tp:,} cases and missing {plain.fn:,}; "
        f"always answering no scores {_always_no(plain)}."
    )
    if not removed:
        return f"{PIPELINE} Here the filters removed nobody. {baselines}"
    return (
        f"{PIPELINE} The paper's protocol also leaves those {removed:,} {cohort.noun} out of "
        "the test. That takes knowing their outcomes, so it cannot be done for a new patient. "
        f"{baselines}"
    )


def approximations(analysis: Analysis) -> list[str]:
    rows, notes = len(analysis.cohort), []
    if rows > CONTROL_ROWS:
        notes.append(f"The shuffled-outcome control uses {CONTROL_ROWS:,} random rows.")
    if rows - np.bincount(analysis.folds).min() > TRAINING_ROWS:
        notes.append(
            f"For speed, the pipeline, the trees and the SVMs learn from {TRAINING_ROWS:,} random "
            "rows in each fold. Every patient is still scored, and the risk model learns from all."
        )
    if (analysis.filtering.clusters >= 0).sum() > EXACT_ROWS:
        notes.append(f"Mean shift found its clusters on {EXACT_ROWS:,} rows; the rest joined them.")
    if rows > EXACT_GRAPH_ROWS:
        notes.append("The neighbours behind kDN and DN were sought among nearby rows only.")
    return notes


def results_table(analysis: Analysis) -> TextTable:
    """Both protocols side by side, with the control and the two unfiltered models."""
    results = analysis.results
    columns = {
        "Pipeline,\nall patients": results["pipeline"],
        "Pipeline,\npaper's protocol": results["pipeline_paper_protocol"],
        "Shuffled,\npaper's protocol": analysis.control.paper_protocol,
        "Shuffled,\nall patients": analysis.control.all_patients,
        "Naive Bayes,\nno filters": results["naive_bayes"],
        f"Risk model,\nflagging at {analysis.model.threshold * 100:g}%": results["risk_model"],
    }
    cells = [_counts(result) | _rates(result, interval=True) for result in columns.values()]
    header = [name.replace("patients", analysis.cohort.noun) for name in ("", *columns)]
    return TextTable(header, [[name, *(each[name] for each in cells)] for name in cells[0]])


def fold_table(analysis: Analysis, method: str) -> TextTable:
    cells = [_counts(fold) | _rates(fold, interval=False) for fold in analysis.by_fold(method)]
    rows = [[str(number), *each.values()] for number, each in enumerate(cells, 1)]
    return TextTable(
        ["Fold", "Scored", "Found", "Missed", "FP", "TN", "Always no", *RATES.values()], rows
    )


def comparison_table(analysis: Analysis) -> TextTable:
    header = [
        "Method",
        f"All {analysis.cohort.noun}:\naccuracy",
        "Always\nno",
        "Found /\nmissed",
        "Specificity",
        "AUC",
    ]
    header += [
        "Paper's protocol:\naccuracy",
        "Always\nno",
        "Found /\nmissed",
        "Scored",
    ]
    rows = []
    for compared in analysis.comparison:
        honest, paper = compared.all_patients, compared.paper_protocol
        is_scarce = min(paper.positives, paper.negatives) < paper.fewest
        rows.append(
            [
                compared.name,
                percent(honest.accuracy),
                _always_no(honest),
                f"{honest.tp:,} / {honest.fn:,}",
                percent(honest.specificity, interval=False),
                decimal(honest.auc, interval=False),
                percent(paper.accuracy),
                _always_no(paper),
                f"{paper.tp:,} / {paper.fn:,}",
                f"{paper.scored:,}{' (too few)' * is_scarce}",
            ]
        )
    return TextTable(header, rows)


def flow_table(analysis: Analysis) -> TextTable:
    survivors = analysis.filtering.survivors(analysis.cohort.labels).tolist()
    settings = analysis.settings
    switches = True, settings.hardness_filter, settings.bayes_filter, settings.cluster_filter
    return TextTable(
        ["Left after", analysis.cohort.noun.capitalize(), *analysis.cohort.outcome.names],
        [
            [name + ("" if is_on else " (off)"), *(f"{each:,}" for each in (sum(left), *left))]
            for name, is_on, left in zip(STAGE_NAMES, switches, survivors, strict=True)
        ],
    )


def _counts(result: Performance) -> dict[str, str]:
    counts = {
        "Scored": result.scored,
        "Cases found": result.tp,
        "Cases missed": result.fn,
        "False positives": result.fp,
        "True negatives": result.tn,
    }
    cells = {name: f"{count:,}" for name, count in counts.items()}
    return cells | {"Always answering no": _always_no(result)}


def _always_no(result: Performance) -> str:
    return UNDEFINED if result.always_no is None else f"{result.always_no:.1%}"


def _rates(result: Performance, interval: bool) -> dict[str, str]:
    return {
        RATES[name]: decimal(rate, 3, interval) if name == "auc" else percent(rate, interval)
        for name, rate in result.rates().items()
    }
