"""The tab's long work. A worker's child process imports this, so: no Qt."""

from collections.abc import Generator
from dataclasses import replace

from blanket_desktop.clustering.build.compare import Comparison, compare_algorithms
from blanket_desktop.clustering.build.layout import map_positions, pca_positions
from blanket_desktop.clustering.build.run import Run, check_memory
from blanket_desktop.clustering.edit.review import Review, Reviewer
from blanket_desktop.clustering.embedding import Embedding, embed_dataset
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.progress import Progress

from .known import Known, ready_to_show


def cluster(
    dataset: Dataset, settings: ClusterSettings, known: Known | None, progress: Progress
) -> Generator[Known | Clustering, None, None]:
    """Yields whatever is ready: the vectors, their outline, the tree, and last the map."""
    check_memory(dataset, settings)
    run = Run(dataset, settings, progress, known.embedding if known else None)
    yield (known := _knowing(run.embedding, dataset, known))
    result = run.finish(settings, is_last=True)
    del run  # It holds what was read of the texts.
    yield (known := _outlined(known, result.embedding))
    yield ready_to_show(result)
    yield _mapped(known, settings.seed, progress)


def compare(
    dataset: Dataset, settings: ClusterSettings, known: Known | None, progress: Progress
) -> Generator[Known | Comparison, None, None]:
    check_memory(dataset, replace(settings, algorithm="kmeans"))
    embedding = embed_dataset(dataset, settings, progress, known.embedding if known else None)
    yield (known := _knowing(embedding, dataset, known))
    comparison = compare_algorithms(dataset, settings, progress, known.embedding)
    yield (known := _outlined(known, comparison.best.embedding))
    ready_to_show(comparison.best)
    yield comparison
    yield _mapped(known, settings.seed, progress)


def draw_map(known: Known, seed: int, progress: Progress) -> Generator[Known, None, None]:
    yield (known := _outlined(known, known.embedding))
    yield _mapped(known, seed, progress)


def first_review(result: Clustering) -> tuple[Reviewer, Review]:
    """The reviewer comes back too, as it now knows every item's neighbours."""
    reviewer = Reviewer(result.embedding)
    return reviewer, reviewer.review(result)


def _knowing(embedding: Embedding, dataset: Dataset, known: Known | None) -> Known:
    return known if known and known.fits(embedding) else Known(dataset, embedding)


def _outlined(known: Known, embedding: Embedding) -> Known:
    """Takes the run's own embedding, whose unit-length copy of the vectors is already made."""
    outline = known.positions if known.outline is None else known.outline
    if outline is None:
        outline = pca_positions(embedding)
    return replace(known, embedding=embedding, outline=outline)


def _mapped(known: Known, seed: int, progress: Progress) -> Known:
    if known.positions is not None:
        return known
    return replace(known, positions=map_positions(known.embedding.points, seed, progress))
