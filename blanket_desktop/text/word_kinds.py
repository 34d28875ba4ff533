"""Kinds of word, and what they say of whether a phrase is whole enough for a heading."""

import re
from bisect import bisect
from collections.abc import Sequence

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from .counting import numbering
from .grammar import Grammar, stem
from .languages import ENGLISH
from .scripts import is_unspaced
from .tokens import Tokens, word_list

_OBLIQUE = re.compile(r"\w{3}(?:ых|их|ую|ого|ому|ах|ях|ами|ями|ыми|ым|[нвк]ом|[нвк]ой)$")
_RUSSIAN_NON_NOUN = re.compile(
    r"\w{3}(?:ые|[дн]ние|[кшщ]ие|ая|ый|ое|ых|ым|ую|ся|сь|ает|яет|ют|ьно|дко|ен|[аяиш]ла)$"
)
_CONTRACTED = re.compile(r"[а-я]{1,4}-[а-я]{1,3}")
_VERB_ENDINGS = {
    "ru": r"[аяеиую]т?ь?ся|[аеиоюя]сь|[аяеу]ет|[аяую]ют|[аеия]ть|[аяиш]ла|[еи]л|[рч]ена?|ьно|ески",
    "pt": r"[aei]ram|[aeiu]am|ou|[^lr]ei|mente",
    "es": r"[ae]ron|aban?|ó|é|mente",
    "it": r"[ae]v[ao]|[ae]vano|mente",
    "fr": r"aient|ez",
}
_ADJECTIVE_ENDING = re.compile(r"\w{3}(?:al|ic|ous|ar|ary|ive|oid|ile)$")


class WordKinds:
    """An entry per token. A name is a break, and a number or a lone letter is slight."""

    def __init__(self, tokens: Tokens, grammar: Grammar, is_name: Bools) -> None:
        self._tokens, self.grammar = tokens, grammar
        in_english = np.array([code == ENGLISH for code in grammar.languages])
        self.is_english = in_english[grammar.language_of[tokens.text_of]]
        stems = list(map(stem, tokens.words))
        numbers = numbering(sorted(set(stems)))
        self.stem_of = np.array([numbers[each] for each in stems], np.intp)[tokens.word_of]
        self.is_break = grammar.is_break | is_name
        self.is_slight = self.where([_is_slight(word) for word in tokens.words])
        self.is_unspaced = self.where([is_unspaced(word) for word in tokens.words])
        self.is_telling = ~(self.is_break | grammar.is_function | self.is_slight)
        self.is_adjective, self._is_verb, self._is_plain_verb = self._classes()
        self.is_no_noun = self.is_adjective | self._is_verb | self._is_plain_verb
        self.is_verb = self._is_verb & ~self.where([word.endswith("ing") for word in tokens.words])
        """Such as "spoke" and "quickly", which cannot stand in a list of things."""
        acts = np.roll(grammar.english("to not can could will would please i you we they"), 1)
        acts |= np.roll(grammar.english("the a an my me your us"), -1)
        self.is_verb |= self._is_plain_verb & self.where(self._shares(acts) > 0.5)
        leads_on = np.roll(grammar.english("with about for"), -1)
        self.is_feeling = self.where(self._shares(leads_on) > 0.2)
        """Of an adjective: people are happy with a service, which is then no "happy service"."""
        for code in _VERB_ENDINGS.keys() & grammar.languages:
            ending = re.compile(rf"\w{{3}}(?:{_VERB_ENDINGS[code]})$")
            self.is_verb |= grammar.marks({code: frozenset(filter(ending.search, tokens.words))})

    def where(self, by_word: Sequence[bool] | Bools) -> Bools:
        return np.array(by_word, dtype=bool)[self._tokens.word_of]

    def _shares(self, marks: Bools) -> Floats:
        """Per word, the share of its uses that are marked."""
        counts = self._tokens.counts
        return np.asarray(np.bincount(self._tokens.word_of, marks, len(counts)) / counts)

    def _classes(self) -> tuple[Bools, Bools, Bools]:
        """English adjectives, verbs and adverbs, and verbs that may be nouns too, such as "call".

        The lists give each word's commonest use; its use in these texts overrules them.
        """
        tokens, grammar, shares = self._tokens, self.grammar, self._shares
        is_last = ~np.roll(self.is_telling, -1)
        is_noun = shares(np.roll(grammar.english("the a an my your our of"), 1) & is_last) > 0.12
        self._graded = is_graded = shares(np.roll(grammar.english("very extremely"), 1)) > 0.08
        known = word_list("ordinary_words")
        coined = [
            word not in known and bool(_ADJECTIVE_ENDING.search(word)) for word in tokens.words
        ]
        adjectives = (tokens.among(word_list("adjectives")) | np.array(coined, bool)) & ~is_noun
        verbs = tokens.among(word_list("verbs")) & ~is_noun
        # Notes have no articles to tell "lower back pain" from "call back".
        is_inside = np.roll(self.is_telling, 1) & ~is_last
        verbs &= ~(tokens.among({"back"}) & (shares(is_inside) > 0.4))
        telling = self.is_telling & self.is_english
        return (
            telling & self.where(adjectives | is_graded & ~verbs),
            telling & self.where(verbs),
            telling & self.where(tokens.among(word_list("plain_verbs")) & ~is_noun),
        )

    def fitness(self, first: Ints, last: Ints, phrase: Ints) -> Floats:
        """A whole phrase often stands between stops or function words; "mental" seldom does."""
        grammar, is_telling, counts = self.grammar, self.is_telling, np.bincount(phrase)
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
            beside, width = is_open[places], self.stem_of.max() + 1
            pairs = phrase[beside] * width + self.stem_of[places[beside] + step]
            pairs, times = np.unique(pairs, return_counts=True)
            most = np.zeros(len(counts))
            np.maximum.at(most, pairs // width, times)
            return np.asarray(np.clip((most / counts - 0.5) / 0.4, 0, 1))

        follows = np.roll(is_telling, 1) & ~grammar.opens_text
        precedes = np.roll(is_telling & ~grammar.opens_text, -1)
        is_participle = self.where([word.endswith("ing") for word in self._tokens.words])
        least = np.where(mean(is_participle[first]) > 0.5, 0.35, 0.7)
        fitness = least + (1 - least) * freedom(follows, first)
        fitness *= 0.2 + 0.8 * freedom(precedes, last)
        fitness *= (1 - 0.7 * bound(follows, first, -1)) * (1 - 0.7 * bound(precedes, last, 1))
        is_graded = self.is_adjective & self.where(self._graded)
        is_no_noun = self.where([bool(_RUSSIAN_NON_NOUN.search(w)) for w in self._tokens.words])
        ending = np.select(
            [
                self._is_verb | self.is_verb | is_no_noun,
                is_graded,
                self.is_adjective,
                self._is_plain_verb,
                self.is_slight,
            ],
            [0.35, 0.95, 0.5, 0.85, 0.6],
            1.0,
        )
        is_attribute = self.where([w.endswith(("ed", "en", "ing")) for w in self._tokens.words])
        opening = np.where(is_attribute, 0.8, 0.3)[first] ** (self._is_verb[first] & (first < last))
        # In "back pain lifting", the last word begins something else.
        runs_on = (is_participle & follows)[last] & (last > first + 1)
        ending = ending[last] * np.where(runs_on, 0.4, 1)
        # Such as "dx" and "ст".
        is_short = self.where(self._abbreviations())
        is_short &= self.is_telling & ~self.where(self._tokens.is_acronym) & ~self.is_unspaced
        shortened = np.where(is_short[first] | is_short[last], 0.25, 1)
        # "Hours" in "waited 3 hours" is a unit, and says little without what it measures.
        is_number = self.where([word[0].isdigit() for word in self._tokens.words])
        fitness *= 1 - 0.7 * mean((np.roll(is_number, 1) & ~grammar.opens_text)[first])
        return np.asarray(fitness * mean(ending * opening * shortened))

    def _abbreviations(self) -> Bools:
        """Per word: very short, or the start of a commoner word, as "lac" is of "laceration"."""
        tokens, grammar = self._tokens, self.grammar
        is_dotted = np.roll(self.where(tokens.among({"."})) & ~np.roll(grammar.opens_text, -1), -1)
        is_odd = np.where(
            self.is_english, ~self.where(tokens.among(word_list("ordinary_words"))), is_dotted
        )
        suspects = 2 * np.bincount(tokens.word_of, is_odd, len(tokens.words)) > tokens.counts
        found = np.array([len(word) < 3 or word[-1].isdigit() for word in tokens.words], dtype=bool)
        found |= np.array([bool(_CONTRACTED.fullmatch(word)) for word in tokens.words], dtype=bool)
        for at in np.flatnonzero(suspects).tolist():
            word = tokens.words[at]
            longer = range(at + 1, bisect(tokens.words, word + "\uffff"))
            uses = sum(tokens.counts[n] for n in longer if len(tokens.words[n]) > len(word) + 2)
            found[at] |= len(word) < 7 and 2 * uses >= tokens.counts[at]
        return found

    def standing(self, first: Ints, spelling_of: Ints) -> Floats:
        """Per spelling, how well it can open a heading.

        A Slavic noun that hardly ever opens a clause is in a case that needs a word before it.
        """
        tokens, grammar = self._tokens, self.grammar
        is_cyrillic = self.where(["а" <= word[0] <= "ї" for word in tokens.words])
        after_stop = np.roll(self.is_break & ~self.where(tokens.among({"/"})), 1)
        governed = is_cyrillic & ~after_stop & ~grammar.opens_text
        by_word = np.bincount(tokens.word_of, governed, len(tokens.words)) / tokens.counts
        by_word[[bool(_OBLIQUE.search(word)) for word in tokens.words]] = 1
        shares = np.bincount(spelling_of, by_word[tokens.word_of[first]]) / np.bincount(spelling_of)
        return np.append(0, np.clip((1 - shares) / 0.3, 0.1, 1))


def _is_slight(word: str) -> bool:
    return (len(word) == 1 and not is_unspaced(word)) or word[0].isdigit()
