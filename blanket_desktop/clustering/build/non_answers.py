"""Non-answers are kept out of the clustering, and counted together beside the themes."""

from dataclasses import replace

import numpy as np

from ...arrays import Ints, Strings
from ...spelling.non_answers import declining
from ...spelling.nothing import saying_nothing
from ..embedding import Embedding
from ..items.dataset import Dataset
from ..tree import ROOT, Tree
from .space import Prepared

_FEWEST_NOTHINGS, _SHARE_OF_NOTHINGS = 5, 0.02
_SAMPLE = 5_000


def find_non_answers(dataset: Dataset, embedding: Embedding) -> tuple[Ints, Embedding]:
    """The non-answers, unless there is nothing else, and an embedding that sets none aside."""
    if dataset.kind != "texts":
        return np.zeros(0, dtype=np.intp), embedding
    declines = declining(dataset.texts)
    if declines[embedding.placed].all():
        declines[:] = False
    aside = {item: why for item, why in embedding.set_aside.items() if not declines[item]}
    return np.flatnonzero(declines), embedding.setting_aside(aside)


def with_nothing_apart(prepared: Prepared, texts: Strings) -> Prepared:
    """If many items answer "Nothing", they get one point, away from all the others.

    To a text model any terse answer is like it, so its theme would bury "Parking" and "Everything".
    """
    share = saying_nothing(texts[prepared.sample(_SAMPLE)]).mean()
    if not prepared.smoothed or share < max(_SHARE_OF_NOTHINGS, _FEWEST_NOTHINGS / len(texts)):
        return prepared
    broad, fine, copies = prepared.broad, prepared.fine, np.bincount(prepared.point_of)
    apart = 2 * np.bincount(prepared.point_of, saying_nothing(texts)) > copies
    if apart.all() or not apart.any():
        return prepared
    first = int(apart.argmax())
    kept, row_of = np.unique(np.where(apart, first, np.arange(len(apart))), return_inverse=True)
    # On one more axis, the others all lie on the far side. Their rows keep the length 1.
    points = np.pad(0.8 * broad.points[kept], ((0, 0), (0, 1)), constant_values=-0.6)
    points[first, :-1], points[first, -1] = 0, 1
    counts = np.bincount(row_of, copies).astype(np.float64)
    weights = broad.weights[kept]
    weights[first] = counts[first]
    return replace(
        prepared,
        broad=replace(broad, points=points, weights=weights),
        fine=replace(fine, points=fine.points[kept], weights=counts),
        point_of=row_of[prepared.point_of],
    )


def with_non_answers(tree: Tree, items: Ints) -> Tree:
    """The tree with one more top-level leaf. Like noise, it comes last and is no cluster."""
    if not len(items):
        return tree
    if len(tree) == 1:
        tree = Tree(np.array([-1, ROOT]), np.where(tree.leaf_of < 0, -1, 1), np.zeros(2, bool))
    leaf_of = tree.leaf_of.copy()
    leaf_of[items] = len(tree)
    parent, unclustered = np.append(tree.parent, ROOT), np.append(tree.unclustered, True)
    return replace(tree, parent=parent, leaf_of=leaf_of, unclustered=unclustered)
