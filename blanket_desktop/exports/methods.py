"""How a result was made, in words fit for a paper."""

from pathlib import PureWindowsPath

from .. import __version__
from ..clustering.describe.names import non_answer_node
from ..clustering.edit.aside import set_aside_by_hand
from ..clustering.result import Clustering
from ..clustering.settings import ClusterSettings
from ..messages import counted, listed

_METRICS = {"cosine": "cosine", "euclidean": "Euclidean"}
_LISTED_COLUMNS = 60


def settings_used(result: Clustering) -> list[tuple[str, str]]:
    """The label and value of each setting that had an effect, with what "auto" came to."""
    values = result.settings.values() | {
        "algorithm": result.method if result.record.top_algorithm else result.settings.splitter,
        "metric": result.embedding.metric,
        "smoothing": "on" if result.record.smoothed else "off",
        "word_vectors": PureWindowsPath(result.settings.word_vectors).name,
    }
    if result.count_choice is not None:
        values["clusters"] = f"{result.count_choice.chosen} (chosen automatically)"
    embedder = result.embedding.embedder
    values["embedding"] = "" if embedder is None else embedder.description
    return [
        (setting.label, (setting.choices or {}).get(values[name], str(values[name])))
        for name, setting in ClusterSettings.declared().items()
        if values[name] != ""
        and (setting.only_when is None or values[setting.only_when[0]] in setting.only_when[1])
    ]


def methods_paragraph(result: Clustering) -> str:
    settings, tree, choice = result.settings, result.tree, result.count_choice
    corrections = sum(edit.is_correction for edit in result.edits)
    sentences = [
        _representation(result),
        *_left_out(result),
        f"Principal component analysis kept up to {settings.pca} dimensions."
        if settings.pca
        else "",
        "Before clustering, each vector was smoothed toward those of similar items."
        if result.record.smoothed
        else "",
        f"The items were split recursively by {result.method} under "
        f"{_METRICS[result.embedding.metric]} distance, following Bogdanoski, Mishev and Trajanov "
        f"(2022, doi:10.5220/0011276000003277), in Blanket Desktop {__version__} with seed "
        f"{settings.seed}.",
        f"The number of top-level clusters asked for was {settings.clusters}."
        if choice is None
        else f"The number of top-level clusters, {choice.chosen}, was chosen automatically. "
        + choice.reason,
        f"A cluster of more than {counted(settings.max_items, 'item')} was split again, to a depth "
        f"of at most {settings.max_depth}.",
        *_titling(result),
        f"The tree was then corrected by hand in {counted(corrections, 'step')}; the scores "
        "describe the corrected tree."
        if corrections
        else "",
        f"It has {counted(tree.levels, 'level')} and "
        f"{counted(int(tree.is_leaf.sum()), 'final cluster')}.",
        "Silhouettes set all clusters of a level against each other, before any smoothing or "
        "reduction of the vectors.",
        *_checks(result),
        "The known groups played no part in the automatic clustering; agreement with them is "
        "measured at the top level."
        if result.dataset.group_names
        else "",
    ]
    return " ".join(filter(None, sentences))


def _left_out(result: Clustering) -> list[str]:
    by_hand, declined = len(set_aside_by_hand(result)), non_answer_node(result.dataset, result.tree)
    counts = {
        "could not be placed, and took no part": len(result.embedding.set_aside) - by_hand,
        "gave no answer (such as “N/A”): non-answers were counted apart from the clusters, and are "
        "not in the mean silhouettes": 0 if declined is None else int(result.tree.sizes[declined]),
        "had been clustered when set aside by hand, and took no part in the scores": by_hand,
    }
    return [f"{counted(count, 'item')} {what}." for what, count in counts.items() if count]


def _titling(result: Clustering) -> list[str]:
    """It does not quote the ignored words, which may be names."""
    if not any(title.origin in ("phrases", "mixed") for title in result.names):
        return []
    ignored = len(result.ignored_words)
    return [
        "Where many of a cluster's texts denied what others reported, the two were parted."
        * (result.dataset.kind == "texts"),
        "Titles were made of phrases that are common in a cluster and rare in its siblings"
        + f", leaving out {counted(ignored, 'word')} chosen by hand" * bool(ignored)
        + ".",
    ]


def _checks(result: Clustering) -> list[str]:
    sentences = []
    if result.stability and result.resamples:
        rounds, items = result.resamples.labels.shape
        sentences.append(
            f"A top-level cluster's stability is its mean Jaccard overlap with its counterpart in "
            f"{rounds} clusterings, each of a random two thirds of {counted(items, 'item')}"
            f"{', as smoothed beforehand' * result.record.smoothed}."
        )
    if result.structure:
        sentences.append(
            "To test for subgroups, K-Means on the data was compared with K-Means on shuffled "
            "columns and on a Gaussian copula with the same distributions and correlations, and "
            "each column and the main axis were checked for separate peaks."
        )
    return sentences


def _representation(result: Clustering) -> str:
    items, embedder = counted(len(result.dataset), "item"), result.embedding.embedder
    dimensions = counted(result.embedding.vectors.shape[1], "dimension")
    if embedder is not None:
        return f"The texts of {items} were embedded in {dimensions} by {embedder.description}."
    if result.dataset.kind == "measurements":
        return _preparation(result)
    return f"The data were ready-made vectors of {dimensions} for {items}."


def _preparation(result: Clustering) -> str:
    """It names columns, but no key and no cell's content."""
    dataset, scales = result.dataset, result.dataset.scales
    names = [scale.column for scale in scales]
    sentences = [
        f"The {counted(len(dataset), 'item')} were described by {counted(len(names), 'column')}: "
        f"{listed(names, _LISTED_COLUMNS)}."
    ]
    categories = [scale.column for scale in scales if scale.levels]
    treatments = {
        "Skewed columns ({}) were put on a logarithmic scale, by the inverse hyperbolic sine.": [
            scale.column for scale in scales if scale.transform.reason == "skew"
        ],
        "Long tails (in {}) were drawn in by the inverse hyperbolic sine about the median.": [
            scale.column for scale in scales if scale.transform.reason == "tails"
        ],
        "Extreme values (in {}) were capped, three quarters of the range of the middle 90% beyond "
        "that range.": [scale.column for scale in scales if scale.transform.is_capped],
    }
    sentences += [
        text.format(listed(own, _LISTED_COLUMNS)) for text, own in treatments.items() if own
    ]
    if len(categories) < len(scales):
        sentences.append("Numbers were standardised to a mean of 0 and a standard deviation of 1.")
    if damped := [scale.column for scale in scales if scale.damped]:
        sentences.append(f"Rare values of {listed(damped)} were scaled down to lie within 6 of 0.")
    if categories:
        sentences.append(f"Each value of {listed(categories)} was coded as 1 or 0.")
    if blanks := result.record.filled_blanks:
        sentences.append(f"The column's average stood in for {counted(blanks, 'blank cell')}.")
    return " ".join(sentences)
