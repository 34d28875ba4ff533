"""The items of a dataset as vectors."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Ints, Matrix
from ..errors import BlanketError
from ..messages import Notice, counted
from ..models.own import own_model
from ..models.registry import MODELS, WORD2VEC
from ..numerics.rows import unit_rows
from ..progress import Progress, silent
from ..settings import AUTO
from ..text.base import Embedder
from ..text.choice import Choice, fit_embedder
from ..text.counting import numbering
from ..text.languages import Languages, detect_languages
from ..text.scripts import plain, words
from ..text.token_vectors import adopt_word_vectors
from .items.dataset import Dataset
from .items.empty_rows import blank_cells, unmeasured
from .items.load import read_word_vectors
from .settings import ClusterSettings

NO_TEXT = "no text"
NO_KNOWN_WORD = "no known word in the text"
BY_HAND = "set aside by hand"
NO_DIRECTION = "all zeros, which has no direction under cosine distance"


@dataclass(frozen=True, eq=False)
class Embedding:
    """`vectors` has a row per item, as embedded or supplied. `set_aside` gives reasons by item."""

    vectors: Matrix
    metric: str
    set_aside: Mapping[int, str]
    embedder: Embedder | None = None
    notices: tuple[Notice, ...] = ()
    recipe: str = ""
    """The settings that shaped the vectors; a run with the same ones need not embed again."""
    languages: tuple[str, ...] = ()
    """ISO 639 codes of the texts' languages, commonest first; none if they are not known."""

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out `points`, which would double what crosses between processes."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def points(self) -> Matrix:
        """Rows whose Euclidean neighbours are the neighbours under the metric."""
        return self.to_points(self.vectors)

    @cached_property
    def placed(self) -> Ints:
        """The items that were not set aside."""
        return np.delete(np.arange(len(self.vectors)), list(self.set_aside))

    def setting_aside(self, reasons: Mapping[int, str]) -> "Embedding":
        """The same vectors with other items set aside."""
        if reasons == self.set_aside:
            return self
        changed = replace(self, set_aside=dict(sorted(reasons.items())))
        vars(changed)["points"] = self.points
        return changed

    def free_points(self) -> None:
        """They may be a second copy of the vectors, and are made again when needed."""
        vars(self).pop("points", None)

    def to_points(self, vectors: Matrix) -> Matrix:
        return unit_rows(vectors) if self.metric == "cosine" else vectors

    def embed_texts(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        """Vectors for phrases, in this space; zero for one with nothing known in it.

        It is quick whatever the model: a slow one's vectors are estimated.
        """
        distinct, places = _distinct_texts(texts)
        return _spread(self._text_embedder().embed_quickly(distinct, progress), places)

    def embed_like(self, dataset: Dataset, progress: Progress = silent) -> "Embedding":
        """New items in this space."""
        vectors = dataset.vectors
        if vectors is None:
            distinct, places = _distinct_texts(dataset.texts.tolist())
            vectors = _spread(self._text_embedder().embed(distinct, progress), places)
        if vectors.shape[1] != self.vectors.shape[1]:
            raise BlanketError(
                f"{dataset.source} has {vectors.shape[1]} numbers per item, but the project's "
                f"items have {self.vectors.shape[1]}."
            )
        set_aside = _set_aside(dataset, vectors, self.metric)
        return replace(self, vectors=vectors, set_aside=set_aside, notices=())

    def _text_embedder(self) -> Embedder:
        if self.embedder is None:
            raise BlanketError("These items were not clustered from texts, so a text has no place.")
        return self.embedder


def embed_dataset(
    dataset: Dataset,
    settings: ClusterSettings,
    progress: Progress = silent,
    earlier: Embedding | None = None,
) -> Embedding:
    """The dataset's vectors. `earlier`, made from the same dataset, is reused if it still fits."""
    metric = settings.metric
    if metric == AUTO:
        metric = "euclidean" if dataset.kind == "measurements" else "cosine"
    if dataset.vectors is not None:
        blank = unmeasured(dataset)
        set_aside = _set_aside(dataset, dataset.vectors, metric) | blank
        return Embedding(dataset.vectors, metric, set_aside, notices=_blank_notices(dataset, blank))
    recipe = _recipe(settings)
    if earlier is not None and earlier.recipe == recipe:
        unplaced = _set_aside(dataset, earlier.vectors, metric)
        return replace(earlier, metric=metric, set_aside=unplaced)

    distinct, places = _distinct_texts(dataset.texts.tolist())
    if not distinct:
        raise BlanketError(f"{dataset.source} has no text to cluster. Choose another text column.")
    languages = detect_languages(distinct)
    choice = _chosen_embedder(distinct, languages, settings, progress)
    known = choice.vectors
    vectors = _spread(choice.embedder.embed(distinct, progress) if known is None else known, places)
    return Embedding(
        vectors,
        metric,
        _set_aside(dataset, vectors, metric),
        choice.embedder,
        choice.notices,
        "" if choice.is_stand_in else recipe,
        languages.codes,
    )


def _chosen_embedder(
    texts: list[str], languages: Languages, settings: ClusterSettings, progress: Progress
) -> Choice:
    if not settings.word_vectors:
        return fit_embedder(texts, languages, settings.embedding, settings.seed, progress)
    progress("Reading the word vectors", 0.0)
    path = Path(settings.word_vectors)
    return Choice(adopt_word_vectors(texts, *read_word_vectors(path), path.name))


def _blank_notices(dataset: Dataset, unplaced: Collection[int]) -> tuple[Notice, ...]:
    filled, texts = int(np.delete(blank_cells(dataset), list(unplaced)).sum()), []
    if unplaced:
        texts.append(f"Set aside {counted(len(unplaced), 'row')} with no measurements, or too few.")
    if filled:
        texts.append(f"The column's average stands in for {counted(filled, 'blank cell')}.")
    return tuple(Notice(text, private=False) for text in texts)


def _recipe(settings: ClusterSettings) -> str:
    if settings.word_vectors:
        return f"file {settings.word_vectors}"
    if settings.embedding == WORD2VEC:
        return f"{WORD2VEC} trained with seed {settings.seed}"
    if settings.embedding in (AUTO, *MODELS):
        return settings.embedding
    return f"model {own_model(Path(settings.embedding)).revision}"


def _distinct_texts(texts: Sequence[str]) -> tuple[list[str], Ints]:
    """The texts that have a word, sorted so that row order has no effect, and each text's place."""
    cleaned = [plain(text) for text in texts]
    distinct = sorted(filter(words, set(cleaned)))
    numbers = numbering(distinct)
    return distinct, np.array([numbers.get(text, -1) for text in cleaned], dtype=np.intp)


def _spread(vectors: Matrix, places: Ints) -> Matrix:
    if not len(vectors):
        return np.zeros((len(places), vectors.shape[1]), dtype=np.float32)
    spread = vectors[places]
    spread[places < 0] = 0
    return spread


def _set_aside(dataset: Dataset, vectors: Matrix, metric: str) -> dict[int, str]:
    if dataset.vectors is not None and metric != "cosine":
        return {}
    suspects = np.flatnonzero(vectors[:, 0] == 0)
    empty = suspects[~vectors[suspects].any(axis=1)].tolist()
    if dataset.vectors is not None:
        return dict.fromkeys(empty, NO_DIRECTION)
    return {item: NO_KNOWN_WORD if dataset.texts[item].strip() else NO_TEXT for item in empty}
