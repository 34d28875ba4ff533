"""Examples that nobody coded: the rows nearest to each code's name, or those of its cluster."""

import re

import numpy as np

from ..arrays import Bools, Ints, Matrix
from ..clustering.items.codes import Code, Codebook
from ..numerics.rows import centred, rows_by_label, unit_rows
from .features import Features
from .model import Examples

_BALANCE = 0.3
_CLUSTER_WEIGHT = 10
_GUESSED_ROWS, _GUESS_WEIGHT = 3_000, 0.1
_ROWS_TO_JUDGE = 20
_WORD = re.compile(r"[^\W\d_]{3}|[^\x00-\u2e7f]")


def examples_of(features: Features, book: Codebook, rows: Ints, ticks: Bools) -> Examples:
    """The hints, followed by the coded `rows` with their `ticks`."""
    from scipy.sparse import csr_array, vstack

    coded, one, sizes = features.dense(rows), np.eye(ticks.shape[1]), ticks.sum(axis=0)
    named, means = _name_examples(features, book, coded, ticks)
    pairs = [(row, place) for place, code in enumerate(book.codes) for row in code.examples]
    members, places = np.array(pairs, np.intp).reshape(-1, 2).T
    # Once the user has coded a row, its cluster has no say.
    members, places = (each[~np.isin(members, book.rows)] for each in (members, places))
    trust = _CLUSTER_WEIGHT / np.bincount(places)[places] / (1 + sizes[places] / 2)
    if len(named) > 1 and not len(rows) and not pairs:
        members, nearest = _surest(features, [_phrase(book.codes[place]) for place in named])
        places, trust = named[nearest], np.full(len(members), _GUESS_WEIGHT)
    # A rare code would otherwise hardly ever win.
    commonness = ticks @ (1 + sizes) / ticks.sum(axis=1)
    balance = (commonness / (1 + sizes.sum() / max(np.count_nonzero(sizes), 1))) ** -_BALANCE
    no_words = csr_array((len(named), features.wording.width), dtype=np.float32)
    return Examples(
        np.vstack([means, features.dense(members), coded]),
        vstack([no_words, features.wording.of(np.append(members, rows))], format="csr"),
        np.vstack([one[named], one[places], ticks]),
        np.concatenate([np.ones(len(named)), trust, balance]),
        len(rows),
    )


def _phrase(code: Code) -> str:
    return f"{code.name}. {code.description}".removesuffix(". ")


def _surest(features: Features, phrases: list[str]) -> tuple[Ints, Ints]:
    """For a first guess: the surest third of the rows that are nearest to each phrase."""
    rows, embedding = features.distinct[:_GUESSED_ROWS], features.embedding
    names = unit_rows(centred(embedding.to_points(embedding.embed_texts(phrases))))
    scores = unit_rows(embedding.points[rows] - features.centre) @ names.T
    best, lead = scores.argmax(axis=1), np.diff(np.sort(scores, axis=1)[:, -2:])[:, 0]
    surest = np.zeros(len(rows), dtype=bool)
    for own in rows_by_label(best):
        surest[own] = lead[own] >= np.quantile(lead[own], 2 / 3)
    return rows[surest], best[surest]


def _name_examples(
    features: Features, book: Codebook, coded: Matrix, ticks: Bools
) -> tuple[Ints, Matrix]:
    phrases = {
        place: _phrase(code)
        for place, code in enumerate(book.codes)
        if _WORD.search(_phrase(code)) and not code.examples
    }
    nothing = np.empty(0, np.intp), coded[:0]
    if features.texts is None or not phrases:
        return nothing
    means = features.around(list(phrases.values()))
    named, means = np.array(list(phrases))[means.any(axis=1)], means[means.any(axis=1)]
    if len(named) > 1 and len(coded) >= _ROWS_TO_JUDGE:
        # Names such as "Theme A" say nothing about their rows.
        guesses = named[(coded @ means.T).argmax(axis=1)]
        if ticks[np.arange(len(ticks)), guesses].mean() < 1.2 * ticks.mean(axis=0)[guesses].mean():
            return nothing
    return named, means
