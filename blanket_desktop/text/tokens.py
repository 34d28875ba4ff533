"""Texts as one row of numbered words and punctuation marks."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from itertools import chain, filterfalse

import numpy as np

from ..arrays import Bools
from ..locations import resource
from .counting import number_tokens, numbering
from .scripts import is_unspaced, plain, runs

_READ_CHARACTERS = 2_000
_ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:['.-][a-z0-9]+)*|[,;:.()\[\]/!?]")
_CAPITALS = re.compile(r"[A-ZА-Я](?<!\w.)[A-ZА-Я0-9]*\b")
_CAPITALISED = re.compile(r"[A-ZÀ-ÖØ-ÞĆČĐŁŚŠŞŻŽΑ-ΩЁА-Я](?<=[\w,&-] .)[\w'’-]+")
_BREAK = re.compile(r"([,;:.()\[\]/!?。、،؛؟।])")
_LETTERS = "[a-z0-9\u00df-\u00f6\u00f8-\u024f\u0370-\u052f\u1e00-\u1eff]"
# A break, or a word with an apostrophe or a hyphen in it, such as "ménière's".
_UNDIVIDED = re.compile(rf"({_BREAK.pattern[1:-1]}|(?<!\w){_LETTERS}+(?:['-]{_LETTERS}+)+(?!\w))")
# French and Italian join a short word to the next, as in "l'attente".
_ELIDED = re.compile(r"\b([cdjlmnst]|qu|[dn][ae]ll|[as]u?ll|un)'(?=[aeiouhàâéèêîô]\w)")
_LINE_END = re.compile(r"\s*\n\s*|\s[-–—]+\s")


class Tokens:
    """`words` is the vocabulary, in lower case. `text_of` and `word_of` have an entry per token.

    Where a script has no spaces, a token is a character, or one of the longer function words.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = [text[:_READ_CHARACTERS] for text in texts]
        token_lists = [_tokens(plain(_LINE_END.sub(" ; ", text))) for text in self._texts]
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

    @cached_property
    def spellings(self) -> list[str]:
        """Per word, as it is mostly written inside a sentence: "HIV", "HbA1c", "Wartezeit"."""
        found = Counter(_CAPITALISED.findall("\n".join(filterfalse(str.istitle, self._texts))))
        spellings = list(self.words)
        for written, count in found.items():
            word = self._numbers.get(written.lower())
            if word is not None and 2 * count > self.counts[word] > 1:
                spellings[word] = written
        for word in np.flatnonzero(self.is_acronym).tolist():
            spellings[word] = self.words[word].upper()
        return spellings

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


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(resource("words", f"{name}.txt").read_text(encoding="utf-8").split())


@cache
def function_words() -> dict[str, frozenset[str]]:
    """By language, English first: the words that say nothing alone."""
    lines = resource("words", "function_words.txt").read_text(encoding="utf-8").splitlines()
    return {code: frozenset(listed) for code, *listed in map(str.split, lines)}


def _tokens(text: str) -> list[str]:
    if "'" in text:
        text = _ELIDED.sub(r"\1 ", text)
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    found: list[str] = []
    for at, part in enumerate(_UNDIVIDED.split(text)):
        found += [part] if at % 2 else chain.from_iterable(map(_split, runs(part)))
    return found


def _split(run: str) -> list[str]:
    return _unspaced_token().findall(run) if is_unspaced(run) else [run]


@cache
def _unspaced_token() -> re.Pattern[str]:
    listed = function_words()["zh"] | function_words()["ja"]
    return re.compile("|".join([*sorted(listed, key=len, reverse=True), "."]))
