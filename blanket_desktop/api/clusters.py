"""The one-call forms of `blanket cluster`, `compare` and `assign`."""

from dataclasses import replace
from typing import Any

from ..clustering.build.compare import Comparison, compare_algorithms
from ..clustering.build.run import run_clustering
from ..clustering.edit.assign import Assignment
from ..clustering.edit.assign import assign as assign_dataset
from ..clustering.edit.breakdowns import choices_for, with_breakdowns
from ..clustering.items.dataset import Dataset
from ..clustering.items.load import load_dataset
from ..clustering.result import Clustering
from ..clustering.settings import ClusterSettings
from ..data.opening import as_texts
from ..progress import Progress, silent


def cluster(data: Any, *, by: Any = (), progress: Progress = silent, **options: Any) -> Clustering:
    """Cluster a file, a DataFrame, a list of texts, an array of vectors or a `Dataset`.

    `options` are the command line's, such as `groups="chapters.csv"` or `clusters=19`. Given an
    earlier `Clustering`, its items are clustered again without embedding their texts again.
    """
    job = job_from(data, options, progress)
    choices = choices_for(job[0], as_texts(by or ()))
    result = with_breakdowns(run_clustering(*job), choices)
    if isinstance(data, Clustering):
        return replace(result, codebooks=data.codebooks, code_edits=data.code_edits)
    return result


def compare(data: Any, *, progress: Progress = silent, **options: Any) -> Comparison:
    """Like `cluster`, with every algorithm, ranked."""
    return compare_algorithms(*job_from(data, options, progress))


def assign(
    result: Clustering, data: Any, *, progress: Progress = silent, **options: Any
) -> Assignment:
    """Place new items, given in any form that `cluster` takes, in the tree of `result`."""
    dataset = dataset_from(data, {"like": result.dataset, **options}, progress)
    return assign_dataset(result, dataset, progress)


def job_from(
    data: Any, options: dict[str, Any], progress: Progress
) -> tuple[Dataset, ClusterSettings, Progress, Any]:
    """The arguments of `run_clustering`."""
    if isinstance(data, Clustering):
        settings = ClusterSettings.from_values(data.settings.values() | options)
        return data.dataset, settings, progress, data.embedding
    if isinstance(data, Dataset):
        return data, ClusterSettings.from_values(options), progress, None
    chosen = {name: options.pop(name) for name in ClusterSettings.declared() if name in options}
    settings = ClusterSettings(**chosen)
    return dataset_from(data, options, progress), settings, progress, None


def dataset_from(data: Any, options: dict[str, Any], progress: Progress) -> Dataset:
    if isinstance(data, Dataset):
        return data
    return load_dataset(data, progress=progress, **options)
