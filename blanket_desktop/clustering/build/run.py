"""From a dataset to a named, scored tree."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter

import numpy as np

from ...errors import BlanketError
from ...memory import require_memory
from ...messages import Notice
from ...progress import Progress, silent
from ...settings import AUTO
from ...text.learnt import DIMENSIONS
from ..algorithms.agglomerative import EXACT_ROWS
from ..describe.names import Namer
from ..describe.scores import score_tree
from ..embedding import Embedding, embed_dataset
from ..evidence import Structure
from ..items.dataset import Dataset
from ..items.empty_rows import blank_cells
from ..records import RunRecord
from ..result import Clustering, CountChoice
from ..settings import ClusterSettings
from .count import choose_count, choose_themes
from .denials import part_denials
from .grow import among_all, grow_tree
from .non_answers import find_non_answers, with_non_answers, with_nothing_apart
from .resampling import resample
from .space import Prepared, prepare
from .structure import TESTED_ROWS, find_structure
from .subgroups import choose_subgroups


def run_clustering(
    dataset: Dataset,
    settings: ClusterSettings,
    progress: Progress = silent,
    embedding: Embedding | None = None,
) -> Clustering:
    """`embedding`, from an earlier run on the same dataset, spares embedding the texts again."""
    check_memory(dataset, settings)
    return Run(dataset, settings, progress, embedding).finish(settings, is_last=True)


class Run:
    """The work that all algorithms share: the vectors, their space and the top level's count.

    Only the `embedding` is made at once, so that a caller can keep it whatever happens next.
    """

    def __init__(
        self,
        dataset: Dataset,
        settings: ClusterSettings,
        progress: Progress,
        earlier: Embedding | None,
    ) -> None:
        self._dataset, self._progress = dataset, progress
        self._first: ClusterSettings | None = settings
        self._seconds: dict[str, float] = {}
        with _timed(self._seconds, "embed"):
            self.embedding = embed_dataset(dataset, settings, progress, earlier)
        if not len(self.embedding.placed):
            reason = next(iter(self.embedding.set_aside.values()), "no rows")
            raise BlanketError(f"Nothing in {dataset.source} can be clustered: {reason}.")

    def _prepare(self, settings: ClusterSettings) -> None:
        dataset, progress, self._first = self._dataset, self._progress, None
        progress("Preparing the items", 0.0)
        self._non_answers, self.embedding = find_non_answers(dataset, self.embedding)
        self._items = np.setdiff1d(self.embedding.placed, self._non_answers, assume_unique=True)
        self._namer = Namer(dataset, settings, self.embedding)
        texts = dataset.texts if dataset.kind == "texts" else None
        with _timed(self._seconds, "cluster"):
            self.prepared: Prepared = prepare(self.embedding, self._items, settings, texts)
            if texts is not None:
                self.prepared = with_nothing_apart(self.prepared, texts[self._items])
        with _timed(self._seconds, "score"):
            self._structure = self._test_structure(settings.seed)
        progress("Choosing the number of clusters", 0.0)
        with _timed(self._seconds, "cluster"):
            self._algorithm, self._choice = self._choose(settings)
        self.top_count = self._choice.chosen if self._choice else int(settings.clusters)

    def _choose(self, settings: ClusterSettings) -> tuple[str, CountChoice | None]:
        kind = self._dataset.kind
        if kind == "measurements" and len(self.prepared.broad.points) > 1:
            return choose_subgroups(self.prepared, settings, self._structure)
        choose = choose_themes if kind == "texts" else choose_count
        return settings.splitter, choose(self.prepared) if settings.clusters == AUTO else None

    def _test_structure(self, seed: int) -> Structure | None:
        """Not for texts: a model's vectors beat shuffled ones whatever the texts say."""
        if self._dataset.kind == "texts":
            return None
        items = self._items[self.prepared.sample(TESTED_ROWS)]
        points = self.embedding.vectors[items]
        widths = [len(scale.centres) for scale in self._dataset.scales] or [1] * points.shape[1]
        return find_structure(points, widths, self.embedding.metric == "cosine", seed)

    def finish(
        self, settings: ClusterSettings, progress: Progress | None = None, *, is_last: bool = False
    ) -> Clustering:
        """The result for settings that differ from the first in their algorithm at most.

        The last one lets go of the algorithms' points before naming, which needs as much memory.
        """
        if self._first:
            self._prepare(self._first)
        dataset, embedding, progress = self._dataset, self.embedding, progress or self._progress
        seconds = dict(self._seconds)
        top = (
            replace(settings, algorithm=self._algorithm) if settings.algorithm == AUTO else settings
        )
        other = "" if top.splitter == settings.splitter else top.splitter
        with _timed(seconds, "cluster"):
            tree, approximations = grow_tree(
                self.prepared, settings, self.top_count, progress, other
            )
            tree = with_non_answers(among_all(tree, self._items, len(dataset)), self._non_answers)
        with _timed(seconds, "score"):
            resamples = resample(self.prepared, top, self.top_count)
        is_smoothed = self.prepared.smoothed
        if is_last:
            del self.prepared
        progress("Naming the clusters", 0.0)
        with _timed(seconds, "name"):
            if dataset.kind == "texts":
                tree = part_denials(tree, self._namer.themes.reader, settings)
            titles = self._namer.titles(tree)
        progress("Scoring the clusters", 0.0)
        with _timed(seconds, "score"):
            scores = score_tree(dataset, embedding, tree)
        progress("Scoring the clusters", 1.0)
        if scores.sampled:
            approximations.append(
                "Approximation: some silhouettes are means over a sample of the items."
            )
        return Clustering(
            dataset=dataset,
            settings=settings,
            embedding=embedding,
            tree=tree,
            names=titles,
            record=RunRecord(is_smoothed, int(blank_cells(dataset)[embedding.placed].sum()), other),
            seconds=seconds,
            approximations=tuple(Notice(text, private=False) for text in approximations),
            count_choice=self._choice,
            scores=scores,
            resamples=replace(resamples, items=self._items[resamples.items]),
            structure=self._structure,
        )


def check_memory(dataset: Dataset, settings: ClusterSettings) -> None:
    """Refuse a run that cannot fit, from its working copies and any table of distances."""
    width = DIMENSIONS if dataset.vectors is None else dataset.vectors.shape[1]
    copies = 4.5 if dataset.vectors is None else 2.5
    needed = len(dataset) * (4 * width * copies + 400)
    remedy = "Close other programs, or cluster a sample of the rows and then assign the rest."
    if settings.algorithm == "agglomerative" and settings.linkage != "ward":
        needed += 4 * min(len(dataset), EXACT_ROWS) ** 2
        remedy = f"Ward linkage and K-Means need far less. {remedy}"
    require_memory(needed, f"{settings.method} on {len(dataset):,} items", remedy)


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    start = perf_counter()
    yield
    seconds[stage] = seconds.get(stage, 0.0) + perf_counter() - start
