"""Choosing and fitting the embedder for a set of texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..arrays import Matrix
from ..assets import adopt_own_model, model_asset
from ..errors import BlanketError
from ..messages import Notice
from ..models.registry import MINILM, MODELS, MULTILINGUAL, WORD2VEC, TextModel
from ..progress import Progress
from ..settings import AUTO
from .base import Embedder
from .embedder import ByScript, Joined
from .languages import Languages
from .learnt import Estimated, read_within_budget
from .scripts import is_latin
from .sentences import SentenceModel
from .token_vectors import fit_pieces, train_word2vec

_JOINED_DIMENSIONS = 128


@dataclass(frozen=True)
class Choice:
    """A stand-in serves only until the missing model is there. Fitting may yield the `vectors`."""

    embedder: Embedder
    notices: tuple[Notice, ...] = ()
    is_stand_in: bool = False
    vectors: Matrix | None = None

    def noting(self, text: str, option: str = "") -> "Choice":
        return replace(self, notices=(Notice(text, option, private=False), *self.notices))


def fit_embedder(
    texts: Sequence[str], languages: Languages, method: str, seed: int, progress: Progress
) -> Choice:
    """The embedder for these distinct, plain texts. `method` is the setting's value."""
    if method == WORD2VEC:
        return Choice(train_word2vec(texts, seed, progress))
    if method == AUTO:
        model = MULTILINGUAL if languages.are_foreign else MINILM
    else:
        model = MODELS.get(method) or adopt_own_model(Path(method))
    choice = _fit(model, texts, languages, seed, progress, asked=method != AUTO)
    if choice.is_stand_in or not languages.foreign_share:
        return choice
    if method == AUTO and model is MULTILINGUAL:
        return choice.noting(
            f"The texts are {'' if languages.are_one else 'partly '}in another language than "
            "English, so the multilingual text model read them."
        )
    if model.english_only and (languages.are_foreign or all(map(is_latin, texts))):
        return choice.noting(
            f"{'Many' if languages.foreign_share > 0.25 else 'Some'} of the texts are not in "
            f"English, which is all that {model.label} knows. The multilingual text model would "
            "group them by subject.",
            "embedding",
        )
    return choice


def _fit(
    model: TextModel,
    texts: Sequence[str],
    languages: Languages,
    seed: int,
    progress: Progress,
    asked: bool = True,
) -> Choice:
    unreadable = [text for text in texts if not is_latin(text)] if model.english_only else []
    apart = f"in a script that {model.label} cannot read, so they were compared by word pieces"
    # Where other scripts prevail, one space serves best: Latin terms are shared with the rest.
    if 2 * len(unreadable) > len(texts):
        return Choice(fit_pieces(texts, progress)).noting(f"The texts are {apart}.")
    if unreadable:
        latin = _fit(model, list(filter(is_latin, texts)), languages, seed, progress)
        both = ByScript(latin.embedder, fit_pieces(unreadable, progress))
        return replace(latin, embedder=both, vectors=None).noting(
            f"{len(unreadable):,} of the texts are {apart}, apart from the rest.", "embedding"
        )
    try:
        for needed in (model, MODELS.get(model.guide, model)):
            model_asset(needed).obtain(progress, asked)
    except BlanketError as missing:
        choice, used = _stand_in(model, texts, languages, seed, progress)
        return replace(choice, is_stand_in=True).noting(
            f"{missing} Meanwhile the texts were compared by {used}, which is less accurate."
        )
    embedder, vectors = read_within_budget(SentenceModel(model), texts, progress)
    choice = Choice(embedder, vectors=vectors)
    if isinstance(embedder, Estimated):
        choice = choice.noting(
            f"The text model read a random {embedder.read_count:,} of the {len(texts):,} different "
            "texts, and the meaning of each text was estimated from those. Broad themes hardly "
            f"suffer{'' if model.guide else ', but word order is ignored'}."
        )
    if model is MULTILINGUAL and languages.are_foreign and languages.are_one:
        pieces = fit_pieces(texts, progress, _JOINED_DIMENSIONS)
        return replace(choice, embedder=Joined(choice.embedder, pieces))
    return choice


def _stand_in(
    missing: TextModel, texts: Sequence[str], languages: Languages, seed: int, progress: Progress
) -> tuple[Choice, str]:
    if languages.are_foreign and (languages.are_one or languages.foreign_share > 0.5):
        return Choice(fit_pieces(texts, progress)), "their words and word pieces"
    if missing is MINILM:
        return Choice(train_word2vec(texts, seed, progress)), "Word2Vec"
    choice = _fit(MINILM, texts, languages, seed, progress)
    return choice, choice.embedder.description
