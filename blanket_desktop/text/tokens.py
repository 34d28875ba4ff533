"""Texts as one row of numbered words and punctuation marks."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from ..arrays import Bools
from .counting import number_tokens, numbering
from .scripts import plain, words

_READ_CHARACTERS = 2_000
_ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:['.-][a-z0-9]+)*|[,;:.()\[\]/!?]")
_CAPITALS = re.compile(r"[A-Z](?<!\w.)[A-Z0-9]*\b")
_CAPITALISED = re.compile(r"[A-ZÀ-ÖØ-ÞĆČĐŁŚŠŞŻŽΑ-ΩЁА-Я](?<=[\w,&-] .)[\w'’-]+")
_BREAK = re.compile(r"([,;:.()\[\]/!?，。；：、])")
_LETTERS = "[a-z0-9\u00df-\u00f6\u00f8-\u024f\u0370-\u052f\u1e00-\u1eff]"
# A break, or a word with an apostrophe or a hyphen in it, such as "ménière's".
_UNDIVIDED = re.compile(rf"({_BREAK.pattern[1:-1]}|(?<!\w){_LETTERS}+(?:['-]{_LETTERS}+)+(?!\w))")


class Tokens:
    """`words` is the vocabulary, in lower case. `text_of` and `word_of` have an entry per token."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = [text[:_READ_CHARACTERS] for text in texts]
        token_lists = [_tokens(plain(text)) for text in self._texts]
        self.words = sorted(set(chain.from_iterable(token_lists)))
        self._numbers = numbering(self.words)
        self.text_of, self.word_of = number_tokens(token_lists, self._numbers)
        self.counts = np.bincount(self.word_of, minlength=len(self.words))
        self.is_break = np.array([bool(_BREAK.fullmatch(word)) for word in self.words], dtype=bool)
        mixed = "\n".join(text for text in self._texts if not text.isupper())
        written = Counter(map(str.lower, _CAPITALS.findall(mixed)))
        self.is_acronym = 2 * np.array([written[word] for word in self.words]) > self.counts
        """Per word, whether it is mostly written in capitals, as "HIV" is."""

    def among(self, words: Collection[str]) -> Bools:
        """Per word of the vocabulary, whether it is one of these."""
        return np.fromiter(map(words.__contains__, self.words), bool, len(self.words))

    def capitalised(self) -> Bools:
        """Per token, whether its text gives the word a capital in the middle of a sentence."""
        pairs = []
        for row, text in enumerate(self._texts):
            found = _CAPITALISED.findall(text)
            # Where nearly every word has a capital, it says nothing.
            if found and (len(found) < 3 or len(found) < 0.7 * text.count(" ")):
                numbers = (self._numbers.get(plain(word)) for word in found if not word.isupper())
                pairs += [row * len(self.words) + word for word in numbers if word is not None]
        return np.isin(self.text_of * len(self.words) + self.word_of, pairs)


def _tokens(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    parts = _UNDIVIDED.split(text)
    return [token for at, part in enumerate(parts) for token in ([part] if at % 2 else words(part))]
