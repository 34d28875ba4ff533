"""What the model makes of a codebook and the rows coded so far."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, Strings
from ..clustering.items.codes import Answer, Codebook
from ..errors import BlanketError
from ..messages import Notice, counted, listed, quoted
from ..parallel import blocks, one_blas_thread
from ..progress import Progress, silent
from .calibration import Calibration, calibrate
from .features import Features, features_of, typical
from .hints import examples_of
from .model import Examples, Model, fit
from .result import Coding
from .sample import Sample, sample_of

FEWEST_CHECKS = 10
"""Fewer random rows than this give no figures, and fewer coded rows no confidences."""

ONE_CODE = (
    "There is only one code so far, so every row gets it. Code some rows with another, or as "
    "“None of these”."
)

_MOST_EXAMPLES = 5_000
_BLOCK_ROWS = 4_096
_WANTED, _DOUBTFUL = 20, 300


@dataclass(frozen=True, eq=False)
class Learnt:
    """Row `r` has the answer `answers[given[r]]`: the user's if `by_user[r]`, else the model's.

    `given` is -1 for a row with no text. `confidence` is the probability that the user would give
    that very answer: 1 for the user's own, and NaN while too few rows are coded to tell.
    `coded` are the user's rows that have a text; `truth` has their ticks, and `held_out` the
    chances that the model gives each when it has not seen it. `expected` sums every row's chances.
    """

    coding: Coding
    codebook: Codebook
    features: Features
    examples: Examples
    model: Model
    calibration: Calibration
    sample: Sample
    coded: Ints
    truth: Bools
    held_out: Floats
    answers: tuple[Answer, ...]
    given: Ints
    by_user: Bools
    confidence: Floats
    expected: Floats
    wanted: Ints
    notices: tuple[Notice, ...]

    @property
    def is_checked(self) -> bool:
        """Whether enough random rows are coded to say how often the model is right."""
        return len(self.sample.rows) >= FEWEST_CHECKS

    @property
    def all_notices(self) -> tuple[Notice, ...]:
        dataset = self.coding.dataset
        unused = dataset.roles.notices() if dataset.kind == "texts" else []
        read = (each for each in dataset.notices if each not in unused)
        return (*read, *self.coding.embedding.notices, *self.codebook.notices, *self.notices)

    def fits(self, newer: Codebook) -> bool:
        """Whether its codes still have the same places in a later state of the codebook."""
        return newer.names[: len(self.codebook.codes)] == self.codebook.names

    def answer(self, row: int) -> Answer | None:
        return self.answers[self.given[row]] if self.given[row] >= 0 else None

    def likeliest(self, row: int) -> list[tuple[int | None, float]]:
        """Every code's place and probability, likeliest first. None is "none of these".

        For a coded row, it is what the model says without having seen the user's answer.
        """
        if len(found := np.flatnonzero(self.coded == row)):
            chances = self.held_out[found[0]]
        elif self.features.point_of[row] < 0:
            chances = np.zeros(len(self.codebook.codes) + 1)
        else:
            chances = self.calibration.chances(self.model.scores(self.features, np.array([row])))[0]
        codes, order = [*range(len(self.codebook.codes)), None], np.argsort(-chances, kind="stable")
        if not self.codebook.several and chances.any():
            # The first is the row's confidence, which is calibrated once more. The rest make room.
            sure = self.calibration.decide(chances[None])[1][0]
            chances = np.minimum(chances * (1 - sure) / max(1 - chances.max(), 1e-9), sure)
            chances[order[0]] = sure
        return [(codes[n], float(chances[n])) for n in order]

    @cached_property
    def codes(self) -> Strings:
        """Each row's codes by name, joined by "; "."""
        return np.array([*map(self.codebook.spelt, self.answers), ""], dtype=object)[self.given]

    @cached_property
    def sources(self) -> Strings:
        """Per row: "user", "predicted", or nothing for a row with no code."""
        words = np.array(["", "predicted", "user"], dtype=object)
        return words[(self.given >= 0).astype(np.intp) + self.by_user]


def learn(coding: Coding, book: int | str = 0, progress: Progress = silent) -> Learnt:
    """It changes nothing, so it may run in a thread while the user goes on coding."""
    return learn_from(features_of(coding, progress), coding, coding.codebook(book), progress)


@one_blas_thread  # It also leaves a core to the window, while the user goes on coding.
def learn_from(
    features: Features, coding: Coding, book: Codebook, progress: Progress = silent
) -> Learnt:
    has_text = features.point_of[book.rows] >= 0
    coded, truth = book.rows[has_text], book.ticks(book.answers)[book.given[has_text]]
    if len(coded) > _MOST_EXAMPLES:
        order = _most_telling(book, coded, truth)
        coded, truth = coded[order], truth[order]
    examples = examples_of(features, book, coded[:_MOST_EXAMPLES], truth[:_MOST_EXAMPLES])
    possible = examples.targets.max(axis=0, initial=0) > 0
    if not possible.any():
        raise BlanketError(
            f"{quoted(book.name)} has no coded rows, and no codes whose names say what they are "
            "about. Code a few rows, or give the codes with descriptions.",
            option="codebook",
        )
    model = fit(examples)
    unseen = [model.scores(features, rows) for rows in _blocks(coded[_MOST_EXAMPLES:])]
    held_out = np.vstack([model.held_out, *unseen])
    calibration = calibrate(
        held_out[:_MOST_EXAMPLES], truth[:_MOST_EXAMPLES], possible, book.several
    )
    held_out = calibration.chances(held_out)

    by_user = np.zeros(len(features.point_of), dtype=bool)
    by_user[book.rows] = True
    given, confidence = np.full(len(by_user), -1), np.where(by_user, 1.0, np.nan)
    given[book.rows] = book.given
    numbers = {answer: number for number, answer in enumerate(book.answers)}
    expected, doubt = held_out.sum(axis=0), np.zeros(len(by_user))
    for rows in _blocks(np.flatnonzero((features.point_of >= 0) & ~by_user)):
        progress("Coding the rows", rows[0] / len(by_user))
        chances = calibration.chances(model.scores(features, rows))
        ticks, confidence[rows] = calibration.decide(chances)
        given[rows], doubt[rows] = _numbered(ticks, numbers), _doubt(chances, book.several)
        expected += chances.sum(axis=0)
    if len(coded) < FEWEST_CHECKS or possible.sum() < 2:
        confidence[~by_user] = np.nan
    sample = sample_of(features, book)
    learnt = Learnt(
        *(coding, book, features, examples, model, calibration, sample, coded, truth, held_out),
        *(tuple(numbers), given, by_user, confidence, expected),
        wanted=_wanted(features, book, doubt),
        notices=(),
    )
    return replace(learnt, notices=(*sample.notices, *_notices(learnt)))


def _blocks(rows: Ints) -> list[Ints]:
    return [rows[part] for part in blocks(len(rows), _BLOCK_ROWS)]


def _most_telling(book: Codebook, coded: Ints, truth: Bools) -> Ints:
    """Some rows of every code first, then those coded by hand here, then the others at random."""
    rank = np.random.default_rng(0).random(len(coded)) + np.isin(coded, book.arrived)
    for column in truth.T:
        rank[np.flatnonzero(column)[:3]] -= 2
    return np.argsort(rank)


def _numbered(ticks: Bools, numbers: dict[Answer, int]) -> Ints:
    """Each row's answer as its number; answers that are new join `numbers`."""
    packed = np.ascontiguousarray(np.packbits(ticks, axis=1))
    keys = packed.view(f"V{packed.shape[1]}")[:, 0]
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    answers = (tuple(np.flatnonzero(ticks[row, :-1]).tolist()) for row in firsts)
    return np.array([numbers.setdefault(answer, len(numbers)) for answer in answers])[places]


def _doubt(chances: Floats, several: bool) -> Floats:
    if several:
        return np.asarray(np.minimum(chances, 1 - chances).sum(axis=1) + 1 - chances.max(axis=1))
    top = np.partition(chances, -2, axis=1)[:, -2:] if chances.shape[1] > 1 else chances * [0, 1]
    return np.asarray(1 + 1e-9 - (top[:, 1] - top[:, 0]))


def _wanted(features: Features, book: Codebook, doubt: Floats) -> Ints:
    """Typical rows at first; then varied rows among the least sure, and the rest by doubt."""
    rows = features.distinct
    rows = rows[~np.isin(features.point_of[rows], features.point_of[book.rows])]
    rows = rows[np.argsort(-doubt[rows], kind="stable")]
    doubtful = rows[: max(_WANTED, min(_DOUBTFUL, len(rows) // 10))]
    varied = doubtful[typical(features.dense(doubtful), _WANTED)]
    centres = features.centres if len(book.rows) < len(features.centres) else rows[:0]
    ranked = np.concatenate([centres, varied, rows])
    return ranked[np.sort(np.unique(ranked, return_index=True)[1])]


def _notices(learnt: Learnt) -> list[Notice]:
    book, texts = learnt.codebook, []
    counts, possible = book.counts[:-1], learnt.calibration.possible
    if not len(learnt.coded):
        texts.append("No row is coded yet, so these codes are a first guess, and unchecked.")
    elif not learnt.is_checked and not learnt.by_user[learnt.features.order].all():
        more = counted(FEWEST_CHECKS - len(learnt.sample.rows), "more random row")
        texts.append(
            f"The model's codes are unchecked: it takes at least {more} to say how often they are "
            "right. Code the rows that are offered next."
        )
    if possible.sum() == 1:
        texts.append(ONE_CODE)
    names = np.array(book.names, dtype=object)
    if len(learnt.coded) and len(rare := names[(counts < 2) & possible[:-1]]):
        texts.append(f"One example or none, so the model may miss them: {listed(list(rare))}.")
    if len(unknown := names[~possible[:-1]]):
        texts.append(f"Never given by the model, for lack of an example: {listed(list(unknown))}.")
    if len(learnt.coded) > _MOST_EXAMPLES:
        texts.append(f"Approximation: the model learnt from {_MOST_EXAMPLES:,} of the coded rows.")
    if empty := int(np.count_nonzero(learnt.given < 0)):
        texts.append(f"Left without a code: {counted(empty, 'row')} with nothing to read.")
    return [Notice(text, private=False) for text in texts]
