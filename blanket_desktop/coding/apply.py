"""Coding the rows of a later file."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Strings
from ..clustering.edit.assign import UNSURE, unlike_any
from ..clustering.items.codes import Codebook
from ..clustering.items.dataset import Dataset
from ..progress import Progress, silent
from .features import make_features
from .learn import learn_from
from .result import Coding
from .start import from_column


@dataclass(frozen=True, eq=False)
class Applied:
    """One codebook's answer for each new row, as in `Learnt`.

    An `unsure` row is unlike any in the project. It has no code, lest it be counted, but its
    `closest` is given. `notes` says why a row has none.
    """

    coding: Coding
    codebook: Codebook
    dataset: Dataset
    codes: Strings
    sources: Strings
    confidence: Floats
    unsure: Bools
    closest: Strings
    notes: Strings

    def summary(self) -> str:
        coded, unsure = np.count_nonzero(self.codes != ""), np.count_nonzero(self.unsure)
        is_guess = np.isnan(self.confidence[self.sources == "predicted"]).any()
        empty = len(self.dataset) - coded - unsure
        return (
            f"{self.codebook.name}: {coded:,} of {len(self.dataset):,} rows coded, {unsure:,} "
            f"unsure{f', {empty:,} with nothing to read' * bool(empty)}."
            + " The codes are unchecked: the project has too few coded rows."
            * int(is_guess)
        )


def apply_codebooks(coding: Coding, dataset: Dataset, progress: Progress = silent) -> list[Applied]:
    """`dataset` must have been loaded with `like=coding.dataset`. Codes that it has are kept.

    Smoothing needs a row's neighbours, so the model learns again among old and new rows together.
    """
    old, start = coding.embedding, len(coding.dataset)
    new = old.embed_like(dataset, progress)
    both = replace(
        old,
        vectors=np.vstack([old.vectors, new.vectors]),
        set_aside={**old.set_aside, **{start + row: why for row, why in new.set_aside.items()}},
    )
    progress("Preparing the rows", 0.0)
    texts = np.append(coding.dataset.texts, dataset.texts) if dataset.kind == "texts" else None
    features = make_features(both, texts, coding.settings.seed)
    strange, found = unlike_any(old, new, dataset, progress), []
    for book in coding.codebooks:
        if not book.codes:
            continue
        learnt = learn_from(features, coding, _with_new_rows(coding, book, dataset), progress)
        codes, unsure = learnt.codes[start:], strange & ~learnt.by_user[start:]
        notes = np.where(unsure, UNSURE, "").astype(object)
        notes[list(new.set_aside)] = np.array(list(new.set_aside.values()), dtype=object)
        found.append(
            Applied(
                coding,
                book,
                dataset,
                np.where(unsure, "", codes),
                np.where(unsure, "", learnt.sources[start:]),
                np.where(unsure, np.nan, learnt.confidence[start:]),
                unsure,
                np.where(unsure, codes, ""),
                notes,
            )
        )
    return found


def _with_new_rows(coding: Coding, book: Codebook, dataset: Dataset) -> Codebook:
    old, start = coding.dataset.table, len(coding.dataset)
    if not book.column and old and old.find(book.name):
        return book  # The user passed that column over, so it holds something else.
    column = dataset.table and dataset.table.find(book.column or book.name)
    if not column or column in (dataset.roles.text, dataset.roles.key):
        return book
    own = from_column(dataset, column, book)
    answers = tuple(dict.fromkeys(book.answers + own.answers))
    numbers = np.array(list(map(answers.index, own.answers)), np.intp)
    return replace(
        own,
        rows=np.append(book.rows, start + own.rows),
        given=np.append(book.given, numbers[own.given]),
        answers=answers,
        arrived=book.arrived,
    )
