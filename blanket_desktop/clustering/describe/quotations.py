"""Texts to quote for a cluster: whole, typical of it, and unlike each other."""

from collections.abc import Sequence

import numpy as np

from ...text.people import holding_names
from ..result import Clustering

_SAMPLE, _CANDIDATES = 2_000, 60
_SHORTEST, _LONGEST = 40, 400
_VARIETY = 0.6


def quotations(result: Clustering, node: int, count: int, given: Sequence[int] = ()) -> list[int]:
    """The `given` items, then others up to `count`. None of the others names a person."""
    members, texts = result.tree.members(node), result.dataset.texts
    members = members[:: len(members) // _SAMPLE + 1]
    points = result.embedding.points
    distances = np.linalg.norm(points[members] - points[members].mean(axis=0), axis=1)
    lengths = np.array([len(text) for text in texts[members]])
    # A few words say too little, unless there is nothing else.
    is_apt = (lengths >= _SHORTEST) & (lengths <= _LONGEST)
    is_central = distances <= np.quantile(distances, 0.75)
    ranked = np.lexsort((distances, ~is_apt, ~is_central))
    fit = (is_apt & is_central)[ranked]
    ranked = ranked[: max(min(int(fit.sum()), _CANDIDATES), 3 * count)]
    seen = {texts[item].casefold() for item in given} | {""}
    places = {texts[members[at]].casefold(): at for at in ranked[::-1].tolist()}
    ranked = np.array([at for text, at in places.items() if text not in seen], dtype=np.intp)
    if not len(ranked):
        return list(given)
    ranked = ranked[~holding_names(texts[members[ranked]].tolist())]
    items, merit, chosen = members[ranked], -distances[ranked], list(given)
    while len(chosen) < count and len(items):
        apart = [np.linalg.norm(points[items] - points[each], axis=1) for each in chosen]
        best = int(np.argmax(merit + (_VARIETY * np.min(apart, axis=0) if apart else 0)))
        chosen.append(int(items[best]))
        items, merit = np.delete(items, best), np.delete(merit, best)
    return chosen
