"""The words and short phrases of a set of texts, counted once per text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Bools, Ints
from .counting import count_table
from .people import name_tokens
from .scripts import is_unspaced
from .tokens import Tokens

_LONGEST = 3

# Words that say nothing alone; they may stand inside a phrase, as in "neoplasm of skin".
_FILLERS = frozenset(
    """
    about after all also am an and any are as at be been before being both but by can classified
    could did do does due during each either else elsewhere except excluding for from get had
    has have he involving
    her here him his how i i'd i'll i'm i've if in including into is it it's its just know let
    like many may me mention more mr mrs much must my n.e.c nec need no nor nos not of off on or
    other otherwise our out over please she should so some specified stated such tell than that
    the their them then there thereof these they this those through to unspecified up us want was
    we were what what's when where whether which while who why will with within without would you
    your
    de del des du el en et la las le les los und der die das mit von y и в на с по не из для от при
    """.split()  # noqa: SIM905
)
_NEGATIONS = frozenset({"without", "no", "not", "except", "excluding"})
_NEGATED_WORDS = 4


class Phrases:
    """`table` is a sparse array of texts by phrases, with 1 where a text has the phrase.

    No phrase holds any part of a person's name.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        tokens = Tokens(texts)
        self._words, text_of, word_of = tokens.words, tokens.text_of, tokens.word_of
        self._is_acronym = tokens.is_acronym
        is_name = name_tokens(tokens)
        self.names_person: Bools = np.bincount(text_of[is_name], minlength=len(texts)) > 0
        self.wording_of = _wordings(tokens, len(texts))
        """Per text, a number that it shares with the texts of the same words."""
        is_break = tokens.is_break[word_of] | is_name
        is_filler = tokens.among(_FILLERS)
        is_slight = np.array([_is_slight(word) for word in self._words], dtype=bool)
        is_negation = tokens.among(_NEGATIONS)
        clause = np.cumsum(is_break | (np.diff(text_of, prepend=-1) > 0))
        # "Without coma" must not lend its cluster the name "coma".
        place = np.arange(len(word_of))
        negation = np.maximum.accumulate(np.where(is_negation[word_of], place, -1))
        negated = (
            (negation >= 0) & (place - negation <= _NEGATED_WORDS) & (clause[negation] == clause)
        )
        can_end = ~(is_break | is_filler[word_of] | negated)
        can_start = can_end & ~is_slight[word_of]

        rows, columns, spellings = (
            [text_of[can_start]],
            [word_of[can_start]],
            [np.arange(len(self._words))[:, None]],
        )
        for length in range(2, _LONGEST + 1):
            first = place[: len(place) - length + 1] if len(place) >= length else place[:0]
            last = first + length - 1
            first = first[can_start[first] & can_end[last] & (clause[first] == clause[last])]
            spelled = word_of[first[:, None] + np.arange(length)]
            keys = spelled @ len(self._words) ** np.arange(length, dtype=np.int64)
            _, example, phrase = np.unique(keys, return_index=True, return_inverse=True)
            rows.append(text_of[first])
            columns.append(phrase + sum(map(len, spellings)))
            spellings.append(spelled[example])
        self._spellings = np.vstack(
            [
                np.pad(part, ((0, 0), (0, _LONGEST - part.shape[1])), constant_values=-1)
                for part in spellings
            ]
        )
        shape = len(texts), len(self._spellings)
        self.table: Any = count_table(np.concatenate(rows), np.concatenate(columns), shape)
        self.table.data[:] = 1
        is_content = np.append(~is_filler, False)
        self.lengths: Ints = is_content[self._spellings].sum(axis=1)
        """How many words of each phrase are not fillers."""

    def spell(self, phrase: int) -> tuple[str, set[str]]:
        """The phrase as text, and the stems of its telling words."""
        numbers = [word for word in self._spellings[phrase].tolist() if word >= 0]
        parts = [self._words[word] for word in numbers]
        stems = {part.removesuffix("s")[:6] for part in parts if part not in _FILLERS}
        if all(map(is_unspaced, parts)):  # They are overlapping pairs of characters.
            return parts[0] + "".join(part[1:] for part in parts[1:]), stems
        cased = zip(parts, self._is_acronym[numbers].tolist(), strict=True)
        return " ".join(part.upper() if is_acronym else part for part, is_acronym in cased), stems


def _wordings(tokens: Tokens, count: int) -> Ints:
    is_word = ~tokens.is_break[tokens.word_of]
    spelled = tokens.word_of[is_word].astype(np.int32).tobytes()
    bounds = 4 * np.searchsorted(tokens.text_of[is_word], np.arange(count + 1))
    numbers: dict[bytes, int] = {}
    own = (spelled[start:stop] for start, stop in pairwise(bounds.tolist()))
    return np.array([numbers.setdefault(each, len(numbers)) for each in own], dtype=np.intp)


def _is_slight(word: str) -> bool:
    """A number or a single letter can end a phrase, as in "hepatitis b", but cannot be one."""
    return (len(word) == 1 and not is_unspaced(word)) or word.replace(".", "").isdigit()
