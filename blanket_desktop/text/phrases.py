"""The words and short phrases of a set of texts, counted once per text."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..arrays import Ints
from .counting import count_table, number_tokens, numbering
from .scripts import is_unspaced, plain, words

_LONGEST = 3
_READ_CHARACTERS = 2_000
_ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:['.-][a-z0-9]+)*|[,;:.()\[\]/!?]")
_CAPITALS = re.compile(r"[A-Z](?<!\w.)[A-Z0-9]*\b")
_BREAK = re.compile(r"([,;:.()\[\]/!?，。；：、])")
_LETTERS = "[a-z0-9\u00df-\u00f6\u00f8-\u024f\u0370-\u052f\u1e00-\u1eff]"
# A break, or a word with an apostrophe or a hyphen in it, such as "ménière's".
_UNDIVIDED = re.compile(rf"({_BREAK.pattern[1:-1]}|(?<!\w){_LETTERS}+(?:['-]{_LETTERS}+)+(?!\w))")

# Words that say nothing alone; they may stand inside a phrase, as in "neoplasm of skin".
_FILLERS = frozenset(
    """
    about after all also am an and any are as at be been before being both but by can classified
    could did do does due during each either else elsewhere except excluding for from get had
    has have he involving
    her here him his how i i'd i'll i'm i've if in including into is it it's its just know let
    like many may me mention more much must my n.e.c nec need no nor nos not of off on or other
    otherwise our out over please she should so some specified stated such tell than that the
    their them then there thereof these they this those through to unspecified up us want was we
    were what what's when where whether which while who why will with within without would you your
    de del des du el en et la las le les los und der die das mit von y и в на с по не из для от при
    """.split()  # noqa: SIM905
)
_NEGATIONS = frozenset({"without", "no", "not", "except", "excluding"})
_NEGATED_WORDS = 4


class Phrases:
    """`table` is a sparse array of texts by phrases, with 1 where a text has the phrase."""

    def __init__(self, texts: Sequence[str]) -> None:
        token_lists = [_tokens(plain(text[:_READ_CHARACTERS])) for text in texts]
        self._words = sorted(set(chain.from_iterable(token_lists)))
        text_of, word_of = number_tokens(token_lists, numbering(self._words))
        self._capitals = _capitals(texts, self._words, np.bincount(word_of))
        is_break = np.array([bool(_BREAK.fullmatch(word)) for word in self._words], dtype=bool)
        is_filler = np.array([word in _FILLERS for word in self._words], dtype=bool)
        is_slight = np.array([_is_slight(word) for word in self._words], dtype=bool)
        is_negation = np.array([word in _NEGATIONS for word in self._words], dtype=bool)
        clause = np.cumsum(is_break[word_of] | (np.diff(text_of, prepend=-1) > 0))
        # "Without coma" must not lend its cluster the name "coma".
        place = np.arange(len(word_of))
        negation = np.maximum.accumulate(np.where(is_negation[word_of], place, -1))
        negated = (
            (negation >= 0) & (place - negation <= _NEGATED_WORDS) & (clause[negation] == clause)
        )
        can_end = ~(is_break | is_filler)[word_of] & ~negated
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
        parts = [self._words[word] for word in self._spellings[phrase].tolist() if word >= 0]
        stems = {part.removesuffix("s")[:6] for part in parts if part not in _FILLERS}
        if all(map(is_unspaced, parts)):  # They are overlapping pairs of characters.
            return parts[0] + "".join(part[1:] for part in parts[1:]), stems
        return " ".join(part.upper() if part in self._capitals else part for part in parts), stems


def _tokens(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    parts = _UNDIVIDED.split(text)
    return [token for at, part in enumerate(parts) for token in ([part] if at % 2 else words(part))]


def _capitals(texts: Sequence[str], vocabulary: list[str], counts: Ints) -> set[str]:
    """The words that are mostly written in capitals, such as "HIV"."""
    mixed = "\n".join(text[:_READ_CHARACTERS] for text in texts if not text.isupper())
    written = Counter(map(str.lower, _CAPITALS.findall(mixed)))
    return {
        word
        for word, count in zip(vocabulary, counts.tolist(), strict=True)
        if 2 * written[word] > count
    }


def _is_slight(word: str) -> bool:
    """A number or a single letter can end a phrase, as in "hepatitis b", but cannot be one."""
    return (len(word) == 1 and not is_unspaced(word)) or word.replace(".", "").isdigit()
