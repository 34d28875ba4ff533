"""The phrases of a set of texts, and how well each would stand as a heading."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from .counting import count_table, numbering
from .grammar import Grammar, root, stem
from .languages import ENGLISH
from .people import name_tokens
from .scripts import is_unspaced
from .tokens import Tokens, word_list

_LONGEST = 5
_ENOUGH_PLURALS = 5
_SEARCHED = 3_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# Placeholders such as "[name removed]", tags, and addresses.
_NOT_PROSE = re.compile(r"\[[^\]]{1,30}\]|<[^<>]{1,40}>|\{[^{}]{1,40}\}|(?:https?://|www\.)\S+")
_ADDRESS = re.compile(r"(?<!\S)\S+@\S+")
# The only English function words that a heading has inside it.
_LINKS = "of and or in on to for from with at by a an the due during after"
_AUXILIARIES = "could would did do does can will should"
_OBLIQUE = re.compile(r"\w{3}(?:ых|их|ую|ого|ому|ах|ях|ами|ями|ыми|ым|[нвк]ом|[нвк]ой)$")
_RUSSIAN_NON_NOUN = re.compile(r"\w{3}(?:ые|ая|ый|ое|ых|ым|ую|ся|сь|ает|яет|ют|[аяиш]ла)$")
_ADJECTIVE_ENDING = re.compile(r"\w{3}(?:al|ic|ous|ar|ary|ive|oid|ile)$")


class Wording(NamedTuple):
    """`roots` are those of the telling words. A quality is such as "friendly and helpful"."""

    text: str
    roots: frozenset[str]
    words: int
    is_quality: bool
    is_noun: bool
    is_denial: bool

    @property
    def is_plural(self) -> bool:
        return self.is_noun and self.text.endswith("s") and not self.text.endswith("'s")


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
        stems = list(map(stem, tokens.words))
        numbers = numbering(sorted(set(stems)))
        self._stem_of = np.array([numbers[each] for each in stems], np.intp)[tokens.word_of]
        self._is_break = grammar.is_break | is_name
        self._is_slight = self._where([_is_slight(word) for word in tokens.words])
        self._is_unspaced = self._where([is_unspaced(word) for word in tokens.words])
        self._is_telling = ~(self._is_break | grammar.is_function | self._is_slight)
        self._is_adjective, self._is_verb, self._is_plain_verb = self._classes()
        self._is_no_noun = self._is_adjective | self._is_verb | self._is_plain_verb

        first, last, keys, spelled = self._spans()
        _, example, phrase = np.unique(keys, return_index=True, return_inverse=True)
        _, spelling, spelling_of = np.unique(spelled, return_index=True, return_inverse=True)
        self._spellings = first[spelling], last[spelling]
        is_denied = grammar.is_denied[first] & ~grammar.is_negation[last]
        rows = tokens.text_of[first]
        shape = len(texts), len(example)
        self.asserted = _table(rows, phrase, spelling_of + 1, ~is_denied, shape)
        self.denied = _table(rows, phrase, np.ones_like(rows), is_denied, shape)
        self.fitness = self._fitness(first, last, phrase)
        self.standing: list[float] = self._standing(first, spelling_of).tolist()

        self._alone = alone = np.full(len(numbers) + 1, -1)
        is_word = (first == last) & self._is_telling[first]
        alone[self._stem_of[first[is_word]]] = phrase[is_word]
        places = first[example, None] + np.arange(_LONGEST)
        inside = places <= last[example, None]
        places = np.minimum(places, last[example, None])
        words = np.where(inside & self._is_telling[places], alone[self._stem_of[places]], -1)
        self.words: Ints = np.take_along_axis(words, np.argsort(words < 0, 1, kind="stable"), 1)
        self.is_word: Bools = is_word[example]
        self.is_denial: Bools = grammar.is_negation[first[example]]
        self.is_denial |= grammar.is_negation[last[example]]
        self.wording, self._root = cache(self._wording), cache(root)
        self.wording_of = _wordings(tokens, len(texts))
        """Per text, a number that it shares with the texts of the same words."""

    def _wording(self, number: int) -> Wording:
        first, last = (int(ends[number - 1]) for ends in self._spellings)
        tokens, span = self._tokens, slice(first, last + 1)
        numbers, is_telling = tokens.word_of[span].tolist(), self._is_telling[span].tolist()
        parts = [tokens.words[word] for word in numbers]
        telling = [part for part, counts in zip(parts, is_telling, strict=True) if counts]
        is_denial = bool(self.grammar.is_negation[span].any())
        if all(map(is_unspaced, parts)):
            text = "".join(parts)
            return Wording(text, frozenset(telling), (len(text) + 1) // 2, False, False, is_denial)
        shown = [
            part.upper() if tokens.is_acronym[word] or part == "i" else part
            for part, word in zip(parts, numbers, strict=True)
        ]
        is_quality = not is_denial and self._is_adjective[span].sum() == len(telling)
        is_noun = all(is_telling) and not self._is_no_noun[span].any()
        roots = frozenset(self._root(word) for word in telling)
        return Wording(" ".join(shown), roots, len(parts), is_quality, is_noun, is_denial)

    def best_spelling(self, numbers: list[int]) -> int:
        """The commonest that can open a heading; a plural makes the better one."""
        if numbers.count(numbers[0]) == len(numbers):
            return numbers[0]

        def merit(counted: tuple[int, int]) -> tuple[float, int]:
            number, count = counted
            is_plural = count >= _ENOUGH_PLURALS and self.wording(number).is_plural
            return count * self.standing[number] ** 2 * (8 if is_plural else 1), -number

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
        is_akin = self._where([root(word, None) in roots for word in self._tokens.words])
        found = np.unique(self._alone[self._stem_of[is_akin]])
        return found[found >= 0]

    def _where(self, by_word: Sequence[bool] | Bools) -> Bools:
        return np.array(by_word, dtype=bool)[self._tokens.word_of]

    def _spans(self) -> tuple[Ints, Ints, Array, Array]:
        """Each occurrence's first and last token, and digests of its phrase and its spelling."""
        grammar, word_of, is_telling = self.grammar, self._tokens.word_of, self._is_telling
        is_negation = grammar.is_negation & ~grammar.english("except excluding")
        clause = np.append(np.cumsum(self._is_break | grammar.opens_text), [-1] * _LONGEST)
        is_last = np.roll(self._is_break | grammar.opens_text, -1)
        # A number or a letter can end a phrase, as in "hepatitis a", but cannot be one.
        is_mark = self._is_slight & np.roll(is_telling, 1) & (~grammar.is_function | is_last)
        is_counted = ~grammar.is_function | is_mark
        is_english = np.array([code == ENGLISH for code in grammar.languages])
        is_gap = grammar.is_function & is_english[grammar.language_of[self._tokens.text_of]]
        is_gap &= ~grammar.english(_LINKS) & ~is_mark
        # "Could not fault", rather than "not fault".
        leads = grammar.english(_AUXILIARIES) & np.roll(grammar.english("not"), -1)
        symbols = np.where(is_negation | leads, 1, self._stem_of + 2).astype(np.uint64)

        first = np.flatnonzero(is_telling | is_negation & ~np.roll(leads, 1) | leads)
        keys, spelled = symbols[first], (word_of[first] + 1).astype(np.uint64)
        denies = (is_negation | leads)[first]
        whole = is_telling[first] & ~self._is_unspaced[first]
        found = [(first[whole], first[whole], keys[whole], spelled[whole])]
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

    def _classes(self) -> tuple[Bools, Bools, Bools]:
        """English adjectives, verbs and adverbs, and verbs that may be nouns too, such as "call".

        The lists give each word's commonest use; its use in these texts overrules them.
        """
        tokens, grammar = self._tokens, self.grammar

        def shares(marks: Bools) -> Floats:
            return np.asarray(np.bincount(tokens.word_of, marks, len(tokens.words)) / tokens.counts)

        is_last = ~np.roll(self._is_telling, -1)
        is_noun = shares(np.roll(grammar.english("the a an my your our of"), 1) & is_last) > 0.12
        self._graded = is_graded = shares(np.roll(grammar.english("very extremely"), 1)) > 0.08
        known = word_list("ordinary_words")
        coined = [
            word not in known and bool(_ADJECTIVE_ENDING.search(word)) for word in tokens.words
        ]
        adjectives = (tokens.among(word_list("adjectives")) | np.array(coined, bool)) & ~is_noun
        verbs = tokens.among(word_list("verbs")) & ~is_noun
        is_english = np.array([code == ENGLISH for code in grammar.languages])
        telling = self._is_telling & is_english[grammar.language_of[tokens.text_of]]
        return (
            telling & self._where(adjectives | is_graded & ~verbs),
            telling & self._where(verbs),
            telling & self._where(tokens.among(word_list("plain_verbs")) & ~is_noun),
        )

    def _fitness(self, first: Ints, last: Ints, phrase: Ints) -> Floats:
        """A whole phrase often stands between stops or function words; "mental" seldom does."""
        grammar, is_telling, counts = self.grammar, self._is_telling, np.bincount(phrase)
        if not len(phrase):
            return np.zeros(0)

        def mean(values: Array) -> Floats:
            return np.asarray(np.bincount(phrase, values) / counts)

        def freedom(is_open: Bools, places: Ints) -> Floats:
            usual = max(1 - is_open[is_telling].mean(), 0.05) if is_telling.any() else 1.0
            # Terse notes have too few stops and function words to tell by.
            lack = np.maximum(1 - mean(~is_open[places]) / (0.6 * usual), 0)
            return np.asarray(1 - lack * min(usual / 0.35, 1))

        def bound(is_open: Bools, places: Ints, step: int) -> Floats:
            """1 if the same word nearly always stands beside it, as "mental" beside "health"."""
            beside, width = is_open[places], self._stem_of.max() + 1
            pairs = phrase[beside] * width + self._stem_of[places[beside] + step]
            pairs, times = np.unique(pairs, return_counts=True)
            most = np.zeros(len(counts))
            np.maximum.at(most, pairs // width, times)
            return np.asarray(np.clip((most / counts - 0.5) / 0.4, 0, 1))

        follows = np.roll(is_telling, 1) & ~grammar.opens_text
        precedes = np.roll(is_telling & ~grammar.opens_text, -1)
        is_participle = self._where([word.endswith("ing") for word in self._tokens.words])
        least = np.where(mean(is_participle[first]) > 0.5, 0.35, 0.7)
        fitness = least + (1 - least) * freedom(follows, first)
        fitness *= 0.2 + 0.8 * freedom(precedes, last)
        fitness *= (1 - 0.7 * bound(follows, first, -1)) * (1 - 0.7 * bound(precedes, last, 1))
        is_graded = self._is_adjective & self._where(self._graded)
        is_no_noun = self._where([bool(_RUSSIAN_NON_NOUN.search(w)) for w in self._tokens.words])
        ending = np.select(
            [
                self._is_verb | is_no_noun,
                is_graded,
                self._is_adjective,
                self._is_plain_verb,
                self._is_slight,
            ],
            [0.35, 0.95, 0.5, 0.85, 0.6],
            1.0,
        )
        opening = np.where(self._is_verb[first] & (first < last), 0.8, 1)
        # Such as "dx" and "ст".
        is_short = self._where([len(word) < 3 for word in self._tokens.words])
        is_short &= self._is_telling & ~self._where(self._tokens.is_acronym) & ~self._is_unspaced
        shortened = np.where(is_short[first] | is_short[last], 0.4, 1)
        return np.asarray(fitness * mean(ending[last] * opening * shortened))

    def _standing(self, first: Ints, spelling_of: Ints) -> Floats:
        """Per spelling, how well it can open a heading.

        A Slavic noun that hardly ever opens a clause is in a case that needs a word before it.
        """
        tokens, grammar = self._tokens, self.grammar
        is_cyrillic = self._where(["а" <= word[0] <= "ї" for word in tokens.words])
        after_stop = np.roll(self._is_break & ~self._where(tokens.among({"/"})), 1)
        governed = is_cyrillic & ~after_stop & ~grammar.opens_text
        by_word = np.bincount(tokens.word_of, governed, len(tokens.words)) / tokens.counts
        by_word[[bool(_OBLIQUE.search(word)) for word in tokens.words]] = 1
        shares = np.bincount(spelling_of, by_word[tokens.word_of[first]]) / np.bincount(spelling_of)
        return np.append(0, np.clip((1 - shares) / 0.3, 0.1, 1))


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


def _is_slight(word: str) -> bool:
    return (len(word) == 1 and not is_unspaced(word)) or word[0].isdigit()
