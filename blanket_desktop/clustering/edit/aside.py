"""Setting items aside by hand, and bringing them back.

They stay in the project and in the exported rows, but are in no cluster and no score.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Ints
from ...errors import BlanketError
from ...numerics.neighbours import nearest
from ...spelling.non_answers import declining
from ..describe.explore import share_namers
from ..describe.names import non_answer_node
from ..embedding import BY_HAND
from ..records import Edit
from ..result import Clustering, Shelved
from ..tree import ROOT, Tree
from .draft import Draft, Numbers, checked_items, outermost


def set_aside_by_hand(result: Clustering) -> Ints:
    reasons = result.embedding.set_aside
    return np.array([item for item, why in reasons.items() if why == BY_HAND], dtype=np.intp)


def set_aside(result: Clustering, items: Numbers) -> Clustering:
    items = checked_items(result, items)
    return _without(result, items[result.tree.leaf_of[items] >= 0], [])


def set_clusters_aside(result: Clustering, nodes: Numbers) -> Clustering:
    tree, nodes = result.tree, outermost(result, nodes)
    if not nodes:
        return result
    items = np.concatenate([tree.members(node) for node in nodes])
    return _without(result, items, nodes)


def bring_back(result: Clustering, items: Numbers | None = None) -> Clustering:
    """All that were set aside by hand, or these of them.

    A cluster comes back with its parts, titles and notes. Other items join their nearest's leaf.
    """
    away = set_aside_by_hand(result)
    back = away if items is None else np.intersect1d(away, checked_items(result, items))
    if not len(back):
        return result
    draft, loose, waiting = Draft(result), back, []
    for shelved in result.shelved:
        is_back = np.isin(shelved.items, loose)
        if np.isin(shelved.items, np.setdiff1d(away, back)).any():
            waiting.append(shelved)
        elif is_back.any():
            _graft(draft, result.tree, shelved, is_back)
            loose = np.setdiff1d(loose, shelved.items)
    draft.leaf_of[loose] = draft.leaf_of[_nearest_items(result, loose)]
    returned = set(back.tolist())
    reasons = {
        item: why for item, why in result.embedding.set_aside.items() if item not in returned
    }
    return _finished(result, draft, Edit("bring_back", len(back)), reasons, tuple(waiting))


def _without(result: Clustering, items: Ints, nodes: list[int]) -> Clustering:
    if not len(items):
        return result
    if len(items) == result.tree.sizes[ROOT]:
        raise BlanketError("That would set every item aside. Choose fewer.")
    draft = Draft(result)
    draft.leaf_of[items] = -1
    shelved = [_shelved(result, node, items) for node in nodes]
    for node, own in zip(nodes, shelved, strict=True):
        for place in own.notes:
            del draft.notes[node + place]
    reasons = {**result.embedding.set_aside, **dict.fromkeys(items.tolist(), BY_HAND)}
    edit = Edit("set_aside", len(items))
    return _finished(result, draft, edit, reasons, (*result.shelved, *shelved))


def _finished(
    result: Clustering,
    draft: Draft,
    edit: Edit,
    reasons: dict[int, str],
    shelved: tuple[Shelved, ...],
) -> Clustering:
    embedding = result.embedding.setting_aside(reasons)
    edited = draft.finished(edit)
    share_namers(result.embedding, embedding)
    return replace(edited, embedding=embedding, shelved=shelved)


def _shelved(result: Clustering, node: int, leaving: Ints) -> Shelved:
    tree, items = result.tree, result.tree.members(node)
    inside = slice(node, tree.end[node])
    parent = np.append(-1, tree.parent[inside][1:] - node)
    branch = Tree(parent, tree.leaf_of[items] - node, tree.unclustered[inside])
    others = np.setdiff1d(tree.members(max(tree.parent[node], ROOT)), leaving)
    beside = int(others[0]) if len(others) else -1
    notes = {at - node: note for at, note in result.notes.items() if node <= at < tree.end[node]}
    return Shelved(items, branch, result.names[inside], notes, int(tree.depth[node]), beside)


def _graft(draft: Draft, tree: Tree, shelved: Shelved, is_back: Bools) -> None:
    leaf = tree.leaf_of[shelved.beside] if shelved.beside >= 0 else -1
    home = tree.lineage(max(leaf, ROOT))[: shelved.depth][-1]
    if (draft.leaf_of == home).any():
        draft.push_down(home)
    branch = shelved.branch
    numbers: list[int] = []
    for node, title in enumerate(shelved.names):
        added = draft.add(numbers[branch.parent[node]] if node else home, branch.unclustered[node])
        draft.titles[added], draft.sizes_when_named[added] = title, branch.sizes[node]
        numbers.append(added)
    draft.leaf_of[shelved.items[is_back]] = np.array(numbers)[branch.leaf_of[is_back]]
    draft.notes |= {numbers[node]: note for node, note in shelved.notes.items()}


def _nearest_items(result: Clustering, items: Ints) -> Ints:
    """Among the placed items; an answer never joins the non-answers, nor they a theme."""
    if not len(items):
        return items
    tree, points = result.tree, result.embedding.points
    declined = non_answer_node(result.dataset, tree) or None
    known = tree.order[tree.leaf_of[tree.order] != declined]
    found = known[nearest(points[items], points[known], 1)[0][:, 0]]
    if declined is not None:
        found[declining(result.dataset.texts[items])] = tree.members(declined)[0]
    return np.asarray(found)
