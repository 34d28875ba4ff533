"""From a cluster's telling phrases to titles that read like headings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from ...arrays import Array, Floats, Ints, Matrix
from ...numerics.rows import unit_rows
from ...text.grammar import conjunction, root
from ...text.languages import ENGLISH
from ..titles import Title
from .keywords import DISPUTED_WORDS, Offer

MOST_WORDS = 6

_MOST_PARTS = 3
_COVERED = 0.7
_GRADED = 0.55
_COMMON_THEME = 0.4
_EXPLAINED = 0.66
_CLEAR = 0.75
_STARTS = 6
_MOST_UNEVEN = 12
_LEAST_FITNESS, _LEAST_LIFT, _OWN_LIFT = 0.25, 0.2, 0.35
# A title's merit is in units of cosine similarity to its items.
_FOR_COVERAGE, _FOR_PHRASE = 0.19, 0.015
_AGAINST_SIBLINGS, _AGAINST_SPREAD = 0.4, 0.45
_AGAINST_FRAGMENT, _AGAINST_RARITY, _AGAINST_OVERLAP = 0.13, 0.03, 0.04
_AGAINST_PART, _AGAINST_BARE_WORD, _AGAINST_MIXED = 0.005, 0.03, 0.03
_AGAINST_DISPUTE, _AGAINST_PADDING = 0.1, 0.08

Chosen = tuple[Offer, ...]


@dataclass(frozen=True, eq=False)
class Meanings:
    """`samples` has unit vectors of some items of the cluster, and then of each of its siblings."""

    embed: Callable[[list[str]], Matrix]
    samples: Sequence[Matrix]
    sizes: Ints

    @cached_property
    def centres(self) -> Matrix:
        return np.array([sample.mean(axis=0) for sample in self.samples])

    @cached_property
    def others(self) -> Matrix:
        """For each cluster, the mean of the rest."""
        sums = self.sizes[:, None] * self.centres
        rest = np.maximum(self.sizes.sum() - self.sizes, 1)[:, None]
        return np.asarray((sums.sum(axis=0) - sums) / rest, dtype=np.float32)


def by_counts(offers: Sequence[Offer], size: int, language: str) -> Iterator[Title]:
    """Titles, best first. Each adds phrases to its first until most of the items have one."""
    last_resorts = []
    for first in offers:
        chosen: Chosen = (first,)
        covered = first.holders
        while len(chosen) < _MOST_PARTS and len(covered) < _COVERED * size:
            gains = [
                (offer.worth * len(offer.holders - covered) / len(offer.holders), -at)
                for at, offer in enumerate(offers)
                if (len(offer.holders) > 1 or len(first.holders) == 1) and offer.lift > _OWN_LIFT
            ]
            # One example would pass for the theme of a cluster that has none.
            least = first.worth / 6 * (len(covered) >= _COMMON_THEME * size)
            joining = (offers[-at] for gain, at in sorted(gains)[::-1] if gain > least)
            further = next((each for each in joining if _can_join(chosen, each, offers)), None)
            if further is None:
                break
            chosen, covered = (*chosen, further), covered | further.holders
        shared = (each for each in offers if len(each.holders) >= max(_COVERED * size, 3))
        qualities = (each for each in shared if each.wording.is_quality)
        chosen += tuple(islice((each for each in qualities if _can_join(chosen, each, offers)), 1))
        touched = _touched(chosen, offers)
        title = heading(chosen, language, is_mixed=touched < _COMMON_THEME * size)
        is_lone_example = title.origin == "mixed" and len(title.parts) == 1
        if is_lone_example or (first.is_disputed and 2 * touched < size):
            last_resorts.append(title)
        else:
            yield title
    yield from last_resorts


def by_meaning(
    offers: Sequence[Offer], size: int, language: str, meanings: Meanings
) -> Iterator[Title]:
    """Titles, best first: near to all of the cluster's items, and far from its siblings'.

    The search takes a title's vector to be the sum of its phrases'; the model then reads the best.
    """
    everything = offers
    offers = [
        offer
        for offer in offers
        if offer.fitness > _LEAST_FITNESS and offer.lift > _LEAST_LIFT and len(offer.holders) > 1
    ]
    clear = [offer for offer in offers if min(1.5 * offer.fitness, offer.lift) > _CLEAR]
    offers = [offer for offer in offers if not any(_narrows(offer, each, size) for each in clear)]
    if not offers:
        return
    vectors = meanings.embed([offer.wording.text for offer in offers])
    vectors[[offer.wording.is_quality for offer in offers]] /= 2
    form, finalists = _form(offers, size), []
    sets: list[tuple[int, ...]] = [(at,) for at in range(len(offers))]
    while sets:
        merits = _nearness(vectors[np.array(sets)].sum(axis=1), meanings) + form(np.array(sets))
        best = [sets[at] for at in np.argsort(-merits, kind="stable")[:_STARTS].tolist()]
        finalists += best
        longer = {
            tuple(sorted([*places, further]))
            for places in best
            if len(places) < _MOST_PARTS
            for further, offer in enumerate(offers)
            if _can_join(tuple(offers[at] for at in places), offer, everything)
        }
        sets = sorted(longer)

    chosen = [
        tuple(sorted((offers[at] for at in places), key=lambda offer: -len(offer.holders)))
        for places in finalists
    ]
    read = meanings.embed([heading(each, language).text for each in chosen])
    gaps = meanings.centres - meanings.others
    fits = read @ gaps[0] / max(np.median(np.linalg.norm(gaps, axis=1)), 1e-6)
    touched = np.array([_touched(each, offers) for each in chosen])
    are_mixed = (touched < _COMMON_THEME * size) & (fits + touched / size < _EXPLAINED)
    merits = _nearness(read, meanings) + [form(np.array([places]))[0] for places in finalists]
    merits -= _AGAINST_MIXED * are_mixed * [3 / len(each) for each in chosen]
    merits -= _AGAINST_DISPUTE * (2 * touched < size) * [each[0].is_disputed for each in chosen]
    for at in np.argsort(-merits, kind="stable").tolist():
        if are_mixed[at]:
            return  # Its commonest phrases then say more than those near to its centre.
        yield heading(chosen[at], language)


def heading(chosen: Chosen, language: str, is_mixed: bool = False) -> Title:
    """Such as "Burns, cuts and bites", or "Friendly and helpful staff"."""
    # "No pain and fever" would deny both.
    chosen = tuple(
        sorted(chosen, key=lambda each: (each.wording.is_denial, not each.wording.is_quality))
    )
    parts, link = [each.wording.text for each in chosen], conjunction(language)
    qualities = sum(each.wording.is_quality for each in chosen)
    joints = [", "] * (len(parts) - 1)
    if not is_mixed and 0 < qualities < len(parts):
        joints[qualities - 1] = " "
    if language == ENGLISH and len(parts) > 1 and parts[-1].startswith("without "):
        joints[-1] = " "
    room = MOST_WORDS - sum(each.wording.words for each in chosen) - is_mixed
    if room < 0 and len(chosen) > 1:
        return heading(chosen[:-1], language, is_mixed)
    is_listed = is_mixed or chosen[0].is_disputed or any(link in part for part in parts)
    if room > 0 and ", " in joints and not is_listed:
        joints[len(joints) - 1 - joints[::-1].index(", ")] = link
    title = Title("mixed" if is_mixed else "phrases", tuple(parts), joints=tuple(joints))
    if chosen[0].is_disputed:
        return replace(
            title, origin="phrases", ending=" or not" if qualities else ", reported or denied"
        )
    return title


def _can_join(chosen: Chosen, offer: Offer, offers: Sequence[Offer]) -> bool:
    whole = (*chosen, offer)
    room = DISPUTED_WORDS if offer.is_disputed else MOST_WORDS - 1
    if (
        len(whole) > _MOST_PARTS
        or offer.is_disputed != chosen[0].is_disputed
        or offer.is_rare != chosen[0].is_rare
        or sum(each.wording.words for each in whole) > room
        or (offer.is_disputed and len(offer.holders - chosen[0].holders) < len(offer.holders) / 2)
        or not all(each.wording.is_listable for each in whole)
        or any(not each.wording.roots.isdisjoint(offer.wording.roots) for each in chosen)
    ):
        return False
    qualities = [each for each in whole if each.wording.is_quality]
    things = [each for each in whole if not each.wording.is_quality]
    counts = [len(each.holders) for each in things]
    if counts and max(counts) > _MOST_UNEVEN * min(counts):
        return False
    if not qualities:
        is_nested = any(each.wording.is_list for each in whole)
        return not is_nested and not any(_are_one_phrase(each, offer, offers) for each in chosen)
    if not things:
        return True
    # A quality goes before one plain noun, and only if the texts say it of that.
    thing = things[0]
    return (
        len(things) == 1
        and thing.wording.is_noun
        and all(4 * len(each.holders & thing.holders) > len(each.holders) for each in qualities)
        # "Friendly" is said in many words, but "acute" is true only where it stands.
        and all(q.fitness > _GRADED or 2 * len(q.holders) > len(thing.holders) for q in qualities)
    )


def _narrows(offer: Offer, broad: Offer, size: int) -> bool:
    """Such as "degree burn" where most say "burn", or "closed fracture" where half are open."""
    if not broad.wording.roots < offer.wording.roots or broad.wording.is_quality:
        return False
    share, own = len(offer.holders) / len(broad.holders), offer.wording
    if not own.is_noun and root(own.text.lower().split()[-1]) in broad.wording.roots:
        return share < 1 / 2
    return share < 1 / 3 and 2 * len(broad.holders) > size and broad.fitness > _CLEAR


def _are_one_phrase(one: Offer, other: Offer, offers: Sequence[Offer]) -> bool:
    """Such as "wall" and "chest pain", which a list would make two things."""
    both = one.holders & other.holders
    return 3 * len(both) > min(len(one.holders), len(other.holders)) and any(
        not each.wording.roots.isdisjoint(one.wording.roots)
        and not each.wording.roots.isdisjoint(other.wording.roots)
        and not each.wording.is_list
        and 2 * len(each.holders & both) >= len(both)
        for each in offers
    )


def _touched(chosen: Chosen, offers: Sequence[Offer]) -> int:
    """How many of the items have one of the title's words in any phrase, or deny as it does."""
    roots = frozenset().union(*(each.wording.roots for each in chosen))
    denies = any(each.wording.is_denial for each in chosen)
    akin = (
        each.holders
        for each in offers
        if not roots.isdisjoint(each.wording.roots) or (denies and each.wording.is_denial)
    )
    return len(frozenset().union(*akin))


def _nearness(titles: Array, meanings: Meanings) -> Floats:
    """A title narrower than its cluster is near to only some items, so spread counts against."""
    titles = unit_rows(titles.astype(np.float32))
    own = titles @ meanings.samples[0].T
    lead = own.mean(axis=1) - _AGAINST_SIBLINGS * titles @ meanings.others[0]
    return np.asarray(lead - _AGAINST_SPREAD * own.std(axis=1))


def _form(offers: Sequence[Offer], size: int) -> Callable[[Ints], Floats]:
    """For sets of offers: what it adds that many items have them, and that they read well."""
    holds = np.zeros((len(offers), size), dtype=np.float32)
    for row, offer in zip(holds, offers, strict=True):
        row[list(offer.holders)] = offer.lift**2
    counts = np.array([len(offer.holders) for offer in offers])
    own = (
        -_AGAINST_FRAGMENT * np.array([1 - offer.fitness for offer in offers]) ** 2 - _AGAINST_PART
    )
    own -= _AGAINST_RARITY * np.maximum(1 - counts / (0.04 * size), 0)
    # "Everything" or "Arrived" leaves the reader asking.
    is_stub = [not offer.wording.is_listable and offer.wording.words == 1 for offer in offers]
    own -= _AGAINST_BARE_WORD * np.array(is_stub)
    things = (holds > 0) & np.array([[not offer.wording.is_quality] for offer in offers])
    words = np.array([len(offer.wording.roots) for offer in offers])

    def form(sets: Ints) -> Floats:
        covered = _FOR_COVERAGE * holds[sets].max(axis=1).mean(axis=1)
        is_bare = (words[sets].sum(axis=1) == 1) * (1 - (counts[sets[:, 0]] / size) ** 2)
        wording = own[sets].sum(axis=1) + _FOR_PHRASE * (words[sets] > 1).sum(axis=1)
        # A list is for different items: "chest and pain" is a phrase gone wrong.
        listed = things[sets]
        twice = (listed & (listed.sum(axis=1, keepdims=True) > 1)).sum(axis=2) / counts[sets]
        wording -= _AGAINST_OVERLAP * twice.max(axis=1) ** 2
        # The more items one phrase speaks for, the less a far rarer one belongs beside it.
        most = counts[sets].max(axis=1, keepdims=True)
        slight = np.maximum(1 - 3 * counts[sets] / most, 0) * most / size
        wording -= _AGAINST_PADDING * slight.sum(axis=1)
        return np.asarray(covered + wording - _AGAINST_BARE_WORD * is_bare)

    return form
