"""The phrases of a set of texts, and how well each would stand as a heading."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Bools, Ints
from .counting import count_table
from .grammar import Grammar, root, word_sets
from .people import name_tokens
from .scripts import is_unspaced
from .tokens import Tokens, function_words
from .word_kinds import WordKinds

_LONGEST = 5
_ENOUGH_PLURALS = 5
_SEARCHED = 3_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# Placeholders such as "[name removed]", tags, and addresses.
_NOT_PROSE = re.compile(
    r"\[[^\]]{1,30}\]|<[^<>\d]{1,40}>|\{[^{}]{1,40}\}|\*[A-ZА-Я_]{2,20}\*|(?:https?://|www\.)\S+"
)
_ADDRESS = re.compile(r"(?<!\S)\S+@\S+")
# The only function words that a heading has inside it, in these languages.
_LINKS = word_sets(
    en="of and or in on to for from with at by a an the due during after",
    pt="de do da dos das e ou em no na nos nas para com por ao à a o",
    es="de del la el los las y o en para con por a al",
    fr="de du des d l la le les et ou en à au aux pour avec sur dans",
    it="di del della dei delle dell e o in a al alla per con da nel nella",
    de="der des und oder in im am an auf für mit von vom zu zum zur bei beim",
    ru="в во на и или по при с со у к от из за для после под над",
)
_COPULAS = "is was are were"
_NOT_LISTED = frozenset(["everything", "everything's", "nothing", *_COPULAS.split()])
_AUXILIARIES = "could would did do does can will should"


class Wording(NamedTuple):
    """`roots` are those of the telling words. A quality is such as "friendly and helpful".

    What is no thing, such as "arrived quickly" or "everything", cannot be one of a list.
    """

    text: str
    roots: frozenset[str]
    words: int
    is_quality: bool
    is_noun: bool
    is_denial: bool
    is_listable: bool = True

    @property
    def is_list(self) -> bool:
        return " and " in self.text

    @property
    def is_plural(self) -> bool:
        return self.text.endswith("s") and not self.text.endswith(("'s", "ss"))


class Phrases:
    """A phrase is a row of stems: "waiting time" and "waiting times" are one, as are "no pain" and
    "denies any pain". None holds any part of a person's name.

    `asserted` and `denied` are sparse arrays of texts by phrases. The entries of `asserted` are
    numbers for `wording`. `fitness` runs from 0, for a fragment, to 1. `words` has the one-word
    phrase of each of a phrase's telling words, and then -1.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._tokens = tokens = Tokens(list(map(prose, texts)))
        self.grammar = grammar = Grammar(tokens, len(texts))
        is_name = name_tokens(tokens)
        self.names_person: Bools = np.bincount(tokens.text_of[is_name], minlength=len(texts)) > 0
        self._kinds = WordKinds(tokens, grammar, is_name)

        first, last, keys, spelled = self._spans()
        _, example, phrase = np.unique(keys, return_index=True, return_inverse=True)
        _, spelling, spelling_of = np.unique(spelled, return_index=True, return_inverse=True)
        self._spellings = first[spelling], last[spelling]
        is_denied = grammar.is_denied[first] & ~grammar.is_negation[last]
        rows = tokens.text_of[first]
        shape = len(texts), len(example)
        self.asserted = _table(rows, phrase, spelling_of + 1, ~is_denied, shape)
        self.denied = _table(rows, phrase, np.ones_like(rows), is_denied, shape)
        self.fitness = self._kinds.fitness(first, last, phrase)
        self.standing: list[float] = self._kinds.standing(first, spelling_of).tolist()

        self._alone = alone = np.full(len(tokens.words) + 1, -1)
        is_word = (first == last) & self._kinds.is_telling[first]
        alone[self._kinds.stem_of[first[is_word]]] = phrase[is_word]
        places = first[example, None] + np.arange(_LONGEST)
        inside = places <= last[example, None]
        places = np.minimum(places, last[example, None])
        # In "nothing could be better", the first word stands for a negation.
        inside[:, 0] &= ~grammar.english("nothing")[first[example]] | is_word[example]
        words = np.where(
            inside & self._kinds.is_telling[places], alone[self._kinds.stem_of[places]], -1
        )
        self.words: Ints = np.take_along_axis(words, np.argsort(words < 0, 1, kind="stable"), 1)
        self.is_word: Bools = is_word[example]
        self.is_denial: Bools = grammar.is_negation[last[example]] | (
            grammar.is_denied[last[example]] & ~grammar.is_denied[first[example]]
        )
        self.is_denial |= grammar.is_negation[first[example]]
        self.wording, self._root = cache(self._wording), cache(root)
        self.wording_of = _wordings(tokens, len(texts))
        """Per text, a number that it shares with the texts of the same words."""

    def _wording(self, number: int) -> Wording:
        first, last = (int(ends[number - 1]) for ends in self._spellings)
        tokens, span = self._tokens, slice(first, last + 1)
        numbers, is_telling = tokens.word_of[span].tolist(), self._kinds.is_telling[span].tolist()
        parts = [tokens.words[word] for word in numbers]
        telling = [part for part, counts in zip(parts, is_telling, strict=True) if counts]
        denied = self.grammar.is_denied
        is_denial = bool(denied[first] != denied[last] or self.grammar.is_negation[span].any())
        if all(map(is_unspaced, parts)):
            text = "".join(parts)
            return Wording(text, frozenset(telling), (len(text) + 1) // 2, False, False, is_denial)
        shown = ["I" if tokens.words[word] == "i" else tokens.spellings[word] for word in numbers]
        is_quality = not is_denial and self._kinds.is_adjective[span].sum() == len(telling)
        is_noun = all(is_telling) and not self._kinds.is_no_noun[span].any()
        roots = frozenset(self._root(word) for word in telling)
        # An English participle may go before a noun, as in "closed fracture".
        is_attribute = parts[0].endswith(("ed", "en")) and all(is_telling)
        is_clause = self._kinds.is_verb[last if is_attribute else span].any()
        is_listable = is_denial or (not is_clause and _NOT_LISTED.isdisjoint(parts))
        if is_quality:
            is_listable = not self._kinds.is_feeling[last]
        text = " ".join(shown)
        return Wording(text, roots, len(parts), is_quality, is_noun, is_denial, is_listable)

    def best_spelling(self, numbers: list[int]) -> int:
        """The commonest that can open a heading; a plural makes the better one."""
        if numbers.count(numbers[0]) == len(numbers):
            return numbers[0]

        def merit(counted: tuple[int, int]) -> tuple[float, int]:
            number, count = counted
            is_plural = count >= _ENOUGH_PLURALS and self.wording(number).is_plural
            form = (8 if is_plural else 1) * (1 if self.wording(number).is_listable else 0.05)
            return count * self.standing[number] ** 2 * form, -number

        return max(Counter(numbers).items(), key=merit)[0]

    def find(self, rows: Ints, text: str) -> int:
        """The phrase that one of these texts spells so, in lower case, or -1."""
        own = self.asserted[np.unique(rows)]
        numbers, places, counts = np.unique(own.data, return_index=True, return_counts=True)
        for at in np.argsort(-counts, kind="stable")[:_SEARCHED].tolist():
            if self.wording(int(numbers[at])).text.lower() == text:
                return int(own.indices[places[at]])
        return -1

    def akin(self, words: Collection[str]) -> Ints:
        """The one-word phrases for any form of these words."""
        if not words:
            return np.zeros(0, dtype=np.intp)
        roots = {root(word, None) for word in words}
        is_akin = self._kinds.where([root(word, None) in roots for word in self._tokens.words])
        found = np.unique(self._alone[self._kinds.stem_of[is_akin]])
        return found[found >= 0]

    def _spans(self) -> tuple[Ints, Ints, Array, Array]:
        """Each occurrence's first and last token, and digests of its phrase and its spelling."""
        grammar, word_of, is_telling = self.grammar, self._tokens.word_of, self._kinds.is_telling
        is_negation = grammar.is_negation & ~grammar.english("except excluding")
        clause = np.append(np.cumsum(self._kinds.is_break | grammar.opens_text), [-1] * _LONGEST)
        is_last = np.roll(self._kinds.is_break | grammar.opens_text, -1)
        # A number or a letter can end a phrase, as in "hepatitis a", but cannot be one.
        is_mark = self._kinds.is_slight & np.roll(is_telling, 1) & (~grammar.is_function | is_last)
        is_counted = ~grammar.is_function | is_mark
        is_gap = grammar.marks({code: function_words()[code] - _LINKS[code] for code in _LINKS})
        # "Everything was good" makes a heading too.
        is_gap &= ~is_mark & ~(grammar.english(_COPULAS) & np.roll(self._kinds.is_adjective, -1))
        # "Could not fault", rather than "not fault".
        leads = grammar.english(_AUXILIARIES) & np.roll(grammar.english("not"), -1)
        # "Nothing could be better".
        opens = is_negation | leads | grammar.english("nothing")
        symbols = np.where(is_negation | leads, 1, self._kinds.stem_of + 2).astype(np.uint64)

        # "More staff" is what a comment asks for; "more helpful" is only a degree.
        asks = grammar.english("more less fewer") & ~np.roll(self._kinds.is_no_noun, -1)
        asks &= np.roll(is_telling, -1)

        first = np.flatnonzero(is_telling | asks | is_negation & ~np.roll(leads, 1) | leads)
        keys, spelled = symbols[first], (word_of[first] + 1).astype(np.uint64)
        denies = opens[first]
        whole = is_telling[first] & ~self._kinds.is_unspaced[first]
        found = [(first[whole], first[whole], keys[whole], spelled[whole])]
        keys = np.where(denies, np.uint64(1), keys)
        for step in range(1, _LONGEST):
            last = np.minimum(first + step, len(word_of) - 1)
            goes_on = clause[first + step] == clause[first]
            # A denial stops where its reach does; another phrase, before a negation.
            trails = is_negation[last] & is_last[last] & grammar.is_denied[first]
            within = grammar.is_denied[last] | is_mark[last] | leads[first] & (step == 1)
            goes_on &= np.where(denies, within, ~is_gap[last] & ~is_negation[last] | trails)
            first, last, keys, spelled, denies, trails = (
                each[goes_on] for each in (first, last, keys, spelled, denies, trails)
            )
            keys = np.where(is_counted[last] | trails, keys * _MIXER + symbols[last], keys)
            spelled = spelled * _MIXER + (word_of[last] + 1).astype(np.uint64)
            whole = is_telling[last] | is_mark[last] & is_telling[last - 1] | trails
            found.append((first[whole], last[whole], keys[whole], spelled[whole]))
        first, last, keys, spelled = map(np.concatenate, zip(*found, strict=True))
        return first, last, keys, spelled


def prose(text: str) -> str:
    """The text with a stop in the place of each placeholder, tag and address."""
    return _NOT_PROSE.sub(" ; ", _ADDRESS.sub(" ; ", text) if "@" in text else text)


def _table(rows: Ints, columns: Ints, values: Ints, kept: Bools, shape: tuple[int, int]) -> Any:
    """With the first value of each cell."""
    cells, first = np.unique(rows[kept] * shape[1] + columns[kept], return_index=True)
    table = count_table(cells // max(shape[1], 1), cells % max(shape[1], 1), shape)
    table.data = values[kept][first].astype(np.int32)
    return table


def _wordings(tokens: Tokens, count: int) -> Ints:
    is_word = ~tokens.is_break[tokens.word_of]
    spelled = tokens.word_of[is_word].astype(np.int32).tobytes()
    bounds = 4 * np.searchsorted(tokens.text_of[is_word], np.arange(count + 1))
    numbers: dict[bytes, int] = {}
    own = (spelled[start:stop] for start, stop in pairwise(bounds.tolist()))
    return np.array([numbers.setdefault(each, len(numbers)) for each in own], dtype=np.intp)
