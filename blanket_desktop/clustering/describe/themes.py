"""The titles on offer for clusters of texts, and the phrases behind them."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain

import numpy as np

from ...arrays import Bools, Ints, Matrix, Strings
from ...assets import FETCHING
from ...errors import BlanketError
from ...numerics.rows import unit_rows
from ...text.grammar import root
from ...text.phrases import prose
from ...text.scripts import is_unspaced, plain, words
from ..embedding import Embedding
from ..titles import Title
from ..tree import ROOT, Tree
from .headings import MOST_WORDS, Meanings, by_counts, by_meaning
from .keywords import Family, Offer, in_one_language, telling_phrases
from .reading import Reader, Reading

_LONGEST_ANSWER = 48
_STOCK_ANSWER = 5
_OFFERS, _OFFERS_BY_MEANING, _TOP_OFFERS = 8, 20, 80
# The model is slow, so it reads the phrases of the clusters that are looked at first.
_SHARE_BY_MEANING, _FEWEST_BY_MEANING, _MOST_BY_MEANING = 0.02, 6, 40
_COMPARED_ITEMS = 300


@dataclass(frozen=True)
class Support:
    """How many of a cluster's items have a phrase, have only some of its words, and deny it."""

    phrase: str
    items: int
    in_part: int = 0
    denying: int = 0
    is_estimate: bool = False


@dataclass(frozen=True, eq=False)
class _Cluster:
    """`rows` are its sample's in the reading; its offers come from `counted` of them."""

    node: int
    sample: Ints
    rows: Ints
    language: str
    counted: int
    offers: list[Offer]


def has_any(text: str, ignored: Collection[str]) -> bool:
    """Whether the text has one of these words, in any form."""
    if not ignored:
        return False
    text = plain(text)
    own = {root(word, None) for word in (*words(text), *text.split())}
    return any(root(word, None) in own or (is_unspaced(word) and word in text) for word in ignored)


class TextTitles:
    """Keeps what it has read of the texts, and the vectors of their phrases."""

    def __init__(self, texts: Strings, embedding: Embedding) -> None:
        self._texts, self._vectors = texts, embedding.vectors
        # Not the embedding itself, which may be what keeps this alive.
        self._space = Embedding(self._vectors[:0], "cosine", {}, embedding.embedder)
        self._known: dict[str, Matrix] = {}

    @cached_property
    def reader(self) -> Reader:
        return Reader(self._texts, self._vectors)

    def titles(self, tree: Tree, nodes: Ints, ignored: Collection[str]) -> list[Iterator[Title]]:
        """For each node, its titles from best to worst, each made when it is asked for."""
        by_model = self._are_prominent(tree, nodes)
        wanted = np.where(tree.depth[nodes] == 1, _TOP_OFFERS, _OFFERS_BY_MEANING)
        wanted = np.where(by_model, wanted, _OFFERS)
        reading, clusters = self._clusters(tree, nodes, wanted, ignored)
        return [
            chain(
                self._answer(reading, each, ignored),
                self._headings(tree, each, flag),
                self._example(reading, each, ignored),
            )
            for each, flag in zip(clusters, by_model.tolist(), strict=True)
        ]

    def support(
        self, tree: Tree, node: int, title: Title, count: int, ignored: Collection[str]
    ) -> list[Support]:
        """The title's phrases, and then other telling ones that share no word with those."""
        wanted = np.array([8 * count])
        reading, (cluster,) = self._clusters(tree, np.array([node]), wanted, ignored)
        rows = cluster.rows if self.reader.is_sampled else self.reader.number_of[tree.members(node)]
        stated = [plain(str(part)) for part in title.parts if title.origin in ("phrases", "mixed")]
        phrases = reading.phrases
        listed = {str(part): phrases.find(rows, text) for part, text in zip(title.parts, stated)}  # noqa: B905
        used = {root(word) for text in stated for word in words(text)}
        for offer in cluster.offers:
            is_shared = len(offer.holders) > 1 or cluster.counted <= 2
            if len(listed) < count and is_shared and used.isdisjoint(offer.wording.roots):
                listed[offer.wording.text] = offer.phrase
                used |= offer.wording.roots
        copies = np.bincount(rows, minlength=len(reading.numbers)) * (tree.sizes[node] / len(rows))
        having, denying = copies @ reading.holds, copies @ phrases.denied
        is_estimate = bool(len(rows) < tree.sizes[node])

        def counted(text: str, phrase: int) -> Support:
            if phrase < 0:
                return Support(text, 0)
            own = phrases.words[phrase][phrases.words[phrase] >= 0]
            table = phrases.denied if phrases.is_denial[phrase] else reading.holds
            some = max(copies @ (table[:, own].sum(axis=1) > 0) - having[phrase], 0)
            return Support(
                text, round(having[phrase]), round(some), round(denying[phrase]), is_estimate
            )

        return [counted(text, phrase) for text, phrase in listed.items()]

    def _are_prominent(self, tree: Tree, nodes: Ints) -> Bools:
        sizes = tree.sizes[nodes]
        is_top = (tree.depth[nodes] == 1) & (tree.rank[nodes] < _MOST_BY_MEANING)
        is_large = (sizes >= _SHARE_BY_MEANING * tree.sizes[ROOT]) & (tree.depth[nodes] == 2)
        has_model = self._space.embedder is not None
        return np.asarray((is_top | is_large) & (sizes >= _FEWEST_BY_MEANING) & has_model)

    def _clusters(
        self, tree: Tree, nodes: Ints, wanted: Ints, ignored: Collection[str]
    ) -> tuple[Reading, list[_Cluster]]:
        # With all their siblings, so that a title is the same whichever nodes are asked for.
        family = np.flatnonzero(np.isin(tree.parent, tree.parent[nodes]))
        samples = [self.reader.sample(tree, node) for node in family.tolist()]
        reading, rows = self.reader.read(samples)
        languages, counted = zip(*(in_one_language(reading, each) for each in rows), strict=True)
        places, counts = np.searchsorted(family, nodes), np.zeros(len(family), dtype=np.intp)
        counts[places] = wanted
        kin = Family(tree.parent[family], tree.sizes[family], counted)
        offers = telling_phrases(reading, kin, counts, ignored)
        return reading, [
            _Cluster(node, samples[at], rows[at], languages[at], len(counted[at]), offers[at])
            for node, at in zip(nodes.tolist(), places.tolist(), strict=True)
        ]

    def _answer(
        self, reading: Reading, cluster: _Cluster, ignored: Collection[str]
    ) -> Iterator[Title]:
        """The short text that over half of the items have, in its commonest spelling.

        "Nothing at all" counts toward "Nothing", if a third of the items say just that.
        """
        phrases, rows = reading.phrases, cluster.rows
        wordings = phrases.wording_of[rows]
        commonest, count = Counter(np.sort(wordings).tolist()).most_common(1)[0]
        if 3 * count <= len(rows):
            return
        same = rows[wordings == commonest]
        if 2 * count <= len(rows):
            said = _tidy(self.reader.texts[reading.numbers[same[0]]]).lower()
            akin = (each for each in cluster.offers if each.wording.text.lower() == said)
            if count < _STOCK_ANSWER or all(
                2 * len(each.holders) <= cluster.counted for each in akin
            ):
                return
        if phrases.names_person[same].any():
            return
        text = self.reader.texts[reading.numbers[np.bincount(same).argmax()]]
        answer = _tidy(text)
        fits = 0 < len(answer) <= _LONGEST_ANSWER and len(answer.split()) <= MOST_WORDS
        if fits and not has_any(answer, ignored):
            yield Title("answer" if len(same) > 1 else "item", (answer,))
            if len(same) > 1:  # Its parent may be named after the same answer.
                yield Title("answer", (answer,), ending=", word for word")

    def _example(
        self, reading: Reading, cluster: _Cluster, ignored: Collection[str]
    ) -> Iterator[Title]:
        """For texts of nothing but function words, such as "Because it is"."""
        rows = cluster.rows[~reading.phrases.names_person[cluster.rows]]
        texts = (self.reader.texts[number] for number in reading.numbers[np.unique(rows)].tolist())
        for text in sorted(map(_tidy, texts), key=len):
            fits = 0 < len(text) <= _LONGEST_ANSWER and len(text.split()) <= MOST_WORDS - 2
            if fits and len(cluster.rows) > 1 and not has_any(text, ignored):
                yield Title("examples", (f"“{text}”",), ending=" and others")

    def _headings(self, tree: Tree, cluster: _Cluster, by_model: bool) -> Iterator[Title]:
        offers = cluster.offers
        if by_model:
            meanings = self._meanings_of(tree, cluster.node)
            with suppress(BlanketError):  # A project opens without its model; counts then serve.
                yield from by_meaning(offers, cluster.counted, cluster.language, meanings)
        yield from by_counts(offers, cluster.counted, cluster.language)

    def _meanings_of(self, tree: Tree, node: int) -> Meanings:
        family = tree.children(tree.parent[node])
        family = np.append(node, family[~tree.unclustered[family] & (family != node)])
        counts = [_COMPARED_ITEMS, *[_COMPARED_ITEMS // 3] * (len(family) - 1)]
        samples = map(partial(self.reader.sample, tree), family.tolist(), counts)
        points = [unit_rows(self._vectors[sample]) for sample in samples]
        return Meanings(self._embed, points, tree.sizes[family])

    def _embed(self, texts: list[str]) -> Matrix:
        if fresh := sorted(set(texts) - self._known.keys()):
            vectors = self._space.embed_texts(fresh, _refuse_to_fetch)
            self._known.update(zip(fresh, vectors, strict=True))
        return np.array([self._known[text] for text in texts])


def _tidy(text: str) -> str:
    return " ".join(prose(text).split()).strip(" ;:").rstrip(" .!")


def _refuse_to_fetch(stage: str, fraction: float) -> None:
    """A correction to a project that came from another computer must not wait for a download."""
    if stage.startswith(FETCHING):
        raise BlanketError("titles do not need it")
