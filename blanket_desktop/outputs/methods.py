"""How a result was made, in words fit for a paper."""

from pathlib import PureWindowsPath

import numpy as np

from .. import __version__
from ..clustering.result import Clustering
from ..clustering.settings import ClusterSettings
from ..clustering.space import is_smoothed
from ..inputs.dataset import Dataset
from ..inputs.measurements import blank_shares
from ..inputs.wording import counted, listed
from ..numerics.rows import distinct_rows

_METRICS = {"cosine": "cosine", "euclidean": "Euclidean"}
_LISTED_COLUMNS = 60


def settings_used(result: Clustering) -> list[tuple[str, str]]:
    """The label and value of each setting that had an effect, with what "auto" came to."""
    values = result.settings.values() | {
        "metric": result.embedding.metric,
        "smoothing": "on" if _is_smoothed(result) else "off",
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
    top = settings.clusters if choice is None else f"{choice.chosen}, chosen automatically"
    sentences = [
        _representation(result),
        counted(len(result.embedding.set_aside), "item") + " could not be placed."
        if result.embedding.set_aside
        else "",
        f"Principal component analysis kept up to {settings.pca} dimensions."
        if settings.pca
        else "",
        "Before clustering, each vector was smoothed toward those of similar items."
        if _is_smoothed(result)
        else "",
        f"The items were split recursively by {settings.method} under "
        f"{_METRICS[result.embedding.metric]} distance, following Bogdanoski, Mishev and Trajanov "
        f"(2022, doi:10.5220/0011276000003277), in Blanket Desktop {__version__} with seed "
        f"{settings.seed}. The number of top-level clusters asked for was {top}; a cluster of more "
        f"than {counted(settings.max_items, 'item')} was split again, to a depth of at most "
        f"{settings.max_depth}.",
        f"The tree was then corrected by hand in {counted(len(result.edits), 'step')}; the scores "
        "describe the corrected tree."
        if result.edits
        else "",
        f"It has {counted(tree.levels, 'level')} and "
        f"{counted(int(tree.is_leaf.sum()), 'final cluster')}.",
        "Silhouettes set all clusters of a level against each other, before any smoothing or "
        "reduction of the vectors.",
        "The known groups played no part in the automatic clustering; agreement with them is "
        "measured at the top level."
        if result.dataset.group_names
        else "",
    ]
    return " ".join(filter(None, sentences))


def _representation(result: Clustering) -> str:
    items, embedder = counted(len(result.dataset), "item"), result.embedding.embedder
    dimensions = counted(result.embedding.vectors.shape[1], "dimension")
    if embedder is not None:
        return f"The texts of {items} were embedded in {dimensions} by {embedder.description}."
    if result.dataset.kind == "measurements":
        return _preparation(result.dataset)
    return f"The data were ready-made vectors of {dimensions} for {items}."


def _preparation(dataset: Dataset) -> str:
    """It names columns, but no key and no cell's content."""
    scales = dataset.scales
    names = [scale.column for scale in scales]
    sentences = [
        f"The {counted(len(dataset), 'item')} were described by {counted(len(names), 'column')}: "
        f"{listed(names, _LISTED_COLUMNS)}."
    ]
    categories = [scale.column for scale in scales if scale.levels]
    if len(categories) < len(scales):
        sentences.append("Numbers were standardised to a mean of 0 and a standard deviation of 1.")
    if categories:
        sentences.append(f"Each value of {listed(categories)} was coded as 1 or 0.")
    if dataset.table and (blanks := round(blank_shares(dataset.table, scales).sum() * len(scales))):
        sentences.append(f"The column's average stood in for {counted(blanks, 'blank cell')}.")
    return " ".join(sentences)


def _is_smoothed(result: Clustering) -> bool:
    """The run counts distinct items; the first check spares finding them where it cannot matter."""
    embedding, settings = result.embedding, result.settings
    if not is_smoothed(embedding, settings, len(embedding.placed)):
        return False
    distinct = np.unique(distinct_rows(embedding.points)[1][embedding.placed])
    return is_smoothed(embedding, settings, len(distinct))
