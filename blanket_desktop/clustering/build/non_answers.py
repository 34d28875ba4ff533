"""Non-answers are kept out of the clustering, and counted together beside the themes."""

from dataclasses import replace

import numpy as np

from ...arrays import Ints
from ...spelling.non_answers import declining
from ..embedding import Embedding
from ..items.dataset import Dataset
from ..tree import ROOT, Tree


def find_non_answers(dataset: Dataset, embedding: Embedding) -> tuple[Ints, Embedding]:
    """The non-answers, unless there is nothing else, and an embedding that sets none aside."""
    if dataset.kind != "texts":
        return np.zeros(0, dtype=np.intp), embedding
    declines = declining(dataset.texts)
    if declines[embedding.placed].all():
        declines[:] = False
    aside = {item: why for item, why in embedding.set_aside.items() if not declines[item]}
    return np.flatnonzero(declines), embedding.setting_aside(aside)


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
