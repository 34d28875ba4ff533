"""The phrases that tell a cluster from its siblings, by their counts."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array, Bools, Floats, Ints
from ...findings.small_counts import FEWEST
from ...text.counting import count_table
from ...text.languages import ENGLISH
from ...text.phrases import Wording
from .reading import Reading

DISPUTED = 0.25
"""A phrase is disputed if this share of the items that have it deny it, and as many do not."""

DISPUTED_WORDS = 3
"""What "reported or denied" leaves of a title."""

_FEWEST_IN_LANGUAGE = 3
_CHANCE = 10
_SMALL, _LARGE = 15, 25
_WHOLE = 0.7


class Offer(NamedTuple):
    """`holders` are places in the cluster's sample. If it is disputed, they include the deniers.

    `lift` is 1 for a telling phrase that no sibling has, and 0 for one that they have as often.
    """

    phrase: int
    wording: Wording
    holders: frozenset[int]
    worth: float
    fitness: float
    lift: float
    is_disputed: bool
    is_rare: bool


class Family(NamedTuple):
    """Clusters with all their siblings: each one's parent, size, and sample of a reading's rows."""

    parents: Ints
    sizes: Ints
    samples: Sequence[Ints]


def in_one_language(reading: Reading, sample: Ints) -> tuple[str, Ints]:
    """The language for a cluster's title, and its texts in that language.

    It is the file's main language unless the cluster is mostly in another, so that titles match.
    """
    grammar = reading.phrases.grammar
    if len(grammar.languages) == 1:
        return grammar.languages[0], sample
    own = grammar.language_of[sample]
    counts, usual = np.bincount(own, minlength=len(grammar.languages)), grammar.text_counts
    main = int((usual * np.where(np.array(grammar.languages) == ENGLISH, 2, 1)).argmax())
    if counts[main] < max(_FEWEST_IN_LANGUAGE, counts.max() / 4):
        main = int(counts.argmax())
    is_enough = counts[main] >= _FEWEST_IN_LANGUAGE
    return grammar.languages[main], sample[own == main] if is_enough else sample


def telling_phrases(
    reading: Reading, family: Family, wanted: Ints, ignored: Collection[str] = ()
) -> list[list[Offer]]:
    """For each cluster, up to its `wanted` number of offers, best first."""
    phrases, lengths = reading.phrases, np.array([len(sample) for sample in family.samples])
    cluster_of, rows = np.repeat(np.arange(len(lengths)), lengths), np.concatenate(family.samples)
    members = count_table(cluster_of, rows, (len(lengths), len(reading.numbers)))
    asserted, denied = members @ reading.holds, members @ phrases.denied.astype(np.float32)
    own = asserted.tocoo()
    # A phrase seen once describes one item, and serves only where no two have one in common.
    shared = np.bincount(own.row[own.data > 1], minlength=len(lengths))
    kept = (own.data > 1) | ((lengths <= 3) | (shared < 3))[own.row]
    cluster, phrase, count = own.row[kept], own.col[kept], own.data[kept]

    against = cells(denied, cluster, phrase)
    is_disputed = _are_disputed(count, against)
    is_true = _are_true(reading, asserted, denied, cluster, phrase)
    is_true &= ~is_disputed | (count + against >= lengths[cluster] / 3)
    words = phrases.words[phrase]

    share = (count + against * is_disputed) / lengths[cluster]
    elsewhere = _among_siblings(asserted, family, lengths, cluster, phrase)
    contrast = np.log((share + 0.02) / (elsewhere + 0.02))
    contrast += 0.4 * np.log1p(share / reading.shares[phrase])
    told = reading.weights[words].sum(axis=1)
    fitness = phrases.fitness[phrase] * _neatness(reading, phrase) * np.minimum(2 * told + 0.02, 1)
    # Several words that stand together in only a few items may do so by chance.
    fitness *= np.minimum(count / (count + (words[:, 1:] >= 0).sum(axis=1)) + share, 1)
    worth = (share - 0.6 / lengths[cluster]) * contrast * fitness * np.maximum(told, 0.5) ** 0.7
    worth *= is_true & ~np.isin(words, phrases.akin(ignored)).any(axis=1)

    order = np.lexsort((phrase, -worth, cluster))
    order = order[worth[order] > 0]
    rank = np.arange(len(order)) - np.searchsorted(cluster[order], cluster[order])
    best = order[rank < wanted[cluster[order]]]
    spelled = _holders(phrases.asserted, cluster_of, rows, cluster[best], phrase[best])
    # "Could not be better" speaks for all who deny "better", in whatever words.
    is_denial = phrases.is_denial[phrase]
    sought = np.where(is_denial & (words[:, 1] < 0) & (words[:, 0] >= 0), words[:, 0], phrase)
    deniers = _holders(phrases.denied, cluster_of, rows, cluster[best], sought[best])
    offers: list[list[Offer]] = [[] for _ in lengths]
    lift = (1 - elsewhere / share) * np.minimum(told + 0.1, 1)
    facts = (each[best].tolist() for each in (cluster, phrase, worth, fitness, lift, is_disputed))
    for (places, spellings), (others, _), at, number, value, fit, lifted, disputed in zip(
        spelled, deniers, *facts, strict=True
    ):
        spelling = phrases.best_spelling(spellings)
        wording, standing = phrases.wording(spelling), phrases.standing[spelling]
        if disputed and wording.words > DISPUTED_WORDS:
            continue
        # A report without texts withholds a title that few different texts have word for word.
        is_rare = bool(family.sizes[at] >= _SMALL and spellings.count(spelling) < FEWEST)
        if lengths[at] >= _LARGE:
            own = (place for place, each in zip(places, spellings, strict=True) if each == spelling)
            standing *= 1 if len(set(family.samples[at][list(own)].tolist())) >= FEWEST else 0.2
        holders = frozenset(places + others if disputed or wording.is_denial else places)
        merits = value * standing, fit * standing, lifted
        offers[at].append(Offer(number, wording, holders, *merits, disputed, is_rare))
    return [sorted(_demoting_pieces(own), key=lambda offer: -offer.worth) for own in offers]


def _demoting_pieces(offers: list[Offer]) -> Iterator[Offer]:
    """Where nearly all say "loss of consciousness", "consciousness" is only a piece of that."""
    wholes = [each for each in offers if each.wording.words > 1 and not each.wording.is_denial]
    for offer in offers:
        is_piece = any(
            offer.wording.roots <= whole.wording.roots
            and offer.wording.words < whole.wording.words
            and len(whole.holders) >= max(_WHOLE * len(offer.holders), 2)
            and whole.fitness > offer.fitness / 2
            for whole in wholes
        )
        if is_piece and not offer.wording.is_quality:
            yield offer._replace(worth=offer.worth / 3, fitness=offer.fitness / 3)
        else:
            yield offer


def _are_disputed(reports: Floats, denials: Floats) -> Bools:
    return np.asarray(denials >= np.maximum(DISPUTED * (reports + denials), 2))


def _are_true(reading: Reading, asserted: Any, denied: Any, cluster: Ints, phrase: Ints) -> Bools:
    """Whether each phrase asserts nothing that its cluster denies, and the other way round."""
    count, against = cells(asserted, cluster, phrase), cells(denied, cluster, phrase)
    words, is_denial = reading.phrases.words[phrase], reading.phrases.is_denial[phrase]
    is_true = (count >= DISPUTED * (count + against)) & (count >= np.minimum(against + 1, 2))
    # "Patient reports fever" is never denied as a whole, yet asserts what others deny.
    doubts = cells(denied, cluster[:, None], words)
    at = np.flatnonzero(doubts.any(axis=1) & ~_are_disputed(count, against) & ~is_denial)
    mentions = doubts[at] + cells(asserted, cluster[at, None], words[at])
    is_true[at] &= (doubts[at] <= DISPUTED * mentions).all(axis=1)
    at = np.flatnonzero(is_denial)
    reports = np.where(words[at] < 0, np.inf, cells(asserted, cluster[at, None], words[at]))
    is_true[at] &= reports.min(axis=1) < DISPUTED * (count[at] + reports.min(axis=1))
    return np.asarray(is_true)


def _neatness(reading: Reading, phrase: Ints) -> Floats:
    """Low for a phrase that opens or ends in boilerplate, unless its other word mostly has that."""
    words, rows = reading.phrases.words[phrase], np.arange(len(phrase))
    last = np.maximum((words >= 0).sum(axis=1) - 1, 0)
    neatness = np.ones(len(phrase))
    for edge, inner in ((0 * last, np.minimum(last, 1)), (last, np.maximum(last - 1, 0))):
        is_bound = (reading.shares[phrase] > 0.7 * reading.shares[words[rows, inner]]) | (last == 0)
        telling = np.minimum(0.2 + 2 * reading.weights[words[rows, edge]], 1)
        # A pair that is rare, such as "knife work", is bound only by chance.
        is_bound &= reading.shares[phrase] * len(reading.numbers) > _CHANCE
        neatness *= np.where(is_bound, 1, telling)
    return neatness


def cells(table: Any, rows: Ints, columns: Ints) -> Floats:
    """Entries of a sparse array; a column of -1 gives 0."""
    table.sort_indices()
    keys = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr)) * (table.shape[1] + 1)
    found, is_there = _find(
        keys + table.indices, rows.astype(np.intp) * (table.shape[1] + 1) + columns
    )
    return np.asarray(np.append(table.data, 0)[found] * is_there, dtype=np.float64)


def _find(keys: Array, sought: Array) -> tuple[Ints, Bools]:
    found = np.searchsorted(keys, sought)
    return found, np.append(keys, -2)[found] == sought


def _among_siblings(
    counts: Any, family: Family, lengths: Ints, cluster: Ints, phrase: Ints
) -> Floats:
    """The share of the items in the rest of the parent that have each phrase."""
    parent_of, scale = np.unique(family.parents, return_inverse=True)[1], family.sizes / lengths
    children = count_table(parent_of, np.arange(len(lengths)), (parent_of.max() + 1, len(lengths)))
    in_parent = cells((children * scale) @ counts, parent_of[cluster], phrase)
    others = np.bincount(parent_of, family.sizes)[parent_of] - family.sizes
    outside = in_parent - cells(counts, cluster, phrase) * scale[cluster]
    return np.asarray(np.maximum(outside, 0) / np.maximum(others[cluster], 1))


def _holders(
    table: Any, cluster_of: Ints, rows: Ints, clusters: Ints, phrases: Ints
) -> list[tuple[list[int], list[int]]]:
    """For each cluster and phrase, the places in the sample that have it, and their entries."""
    keys, key_of = np.unique(
        clusters.astype(np.intp) * table.shape[1] + phrases, return_inverse=True
    )
    entries = table[rows].tocoo()
    found, is_there = _find(keys, cluster_of[entries.row] * table.shape[1] + entries.col)
    order = np.argsort(found[is_there], kind="stable")
    at = entries.row[is_there][order]
    places = (at - np.searchsorted(cluster_of, cluster_of[at])).tolist()
    values = entries.data[is_there][order].tolist()
    bounds = np.searchsorted(found[is_there][order], np.arange(len(keys) + 1))
    spans = zip(bounds[key_of].tolist(), bounds[key_of + 1].tolist(), strict=True)
    return [(places[start:stop], values[start:stop]) for start, stop in spans]
