"""What all corrections of the tree share: checking the request, and tidying up after it."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Ints
from ...errors import BlanketError
from ..colours import carried_palette
from ..describe.explore import namer_for
from ..records import Edit
from ..result import Clustering
from ..titles import Title
from ..tree import ROOT, Tree, tidy_tree

Numbers = Sequence[int] | Ints

# A generated name is kept until its cluster grows or shrinks by more than this share.
_RENAMING_CHANGE = 1 / 3


class Draft:
    """A tree being changed. Nodes keep their numbers, and may be left empty, until `finished`."""

    def __init__(self, result: Clustering) -> None:
        self._result = result
        self.parent = result.tree.parent.copy()
        self.leaf_of = result.tree.leaf_of.copy()
        self.unclustered = result.tree.unclustered.copy()
        self.sizes_when_named = result.tree.sizes.copy()
        self.titles = list(result.names)
        self.notes = dict(result.notes)
        self.heirs: dict[int, int] = {}
        """Where a node's note goes, if not to the node itself."""

    @property
    def typed(self) -> Bools:
        return np.array([title.origin == "typed" for title in self.titles])

    def add(self, parent: int, unclustered: bool = False) -> int:
        self.parent = np.append(self.parent, parent)
        self.unclustered = np.append(self.unclustered, unclustered)
        self.sizes_when_named = np.append(self.sizes_when_named, 0)
        self.titles.append(Title("numbered"))
        return len(self.titles) - 1

    def push_down(self, node: int, with_name: bool = False) -> None:
        """Move a leaf's items into a child, so that it can take other children."""
        if self._result.tree.is_leaf[node]:
            child = self.add(node)
            self.leaf_of[self.leaf_of == node] = child
            if with_name:
                self.heirs[node] = child
            if with_name and self.typed[node]:
                self.titles[child], self.titles[node] = self.titles[node], self.titles[child]
                self.sizes_when_named[node] = 0

    def finished(self, edit: Edit, placed: Ints | None = None) -> Clustering:
        result = self._result
        tree, old = tidy_tree(self.parent, self.leaf_of, self.unclustered, self.typed)
        only_children = np.flatnonzero((tree.parent > 0) & (tree.sizes == tree.sizes[tree.parent]))
        if len(only_children):
            # These are named by the user, so each takes the place of a parent that is not.
            heirs = only_children[~self.typed[old[tree.parent[only_children]]]]
            parent = tree.parent.copy()
            parent[heirs] = parent[parent[heirs]]
            tree, again = tidy_tree(parent, tree.leaf_of, tree.unclustered, self.typed[old])
            old = old[again]
        return result.edited(
            edit,
            tree=tree,
            names=namer_for(result).titles(tree, self._lasting_titles(tree, old)),
            notes=self._lasting_notes(tree, old),
            palette=tuple(carried_palette(result.tree, result.top_colours, tree)),
            scores=None,
            reviewed=result.reviewed if placed is None else result.reviewed | {*placed.tolist()},
        )

    def _lasting_notes(self, tree: Tree, old: Ints) -> dict[int, str]:
        result, now = self._result, {was: node for node, was in enumerate(old.tolist())}
        gathered: dict[int, list[str]] = {}
        for was, note in self.notes.items():
            if was >= len(result.tree):  # It is coming back, perhaps without some of its parts.
                home = was
                while home not in now:
                    home = int(self.parent[home])
                about = f"On “{self.titles[was].text}”: " * (home != was)
                gathered.setdefault(now[home], []).append(about + note)
                continue
            node = now.get(self.heirs.get(was, was))
            node = likest(result.tree, was, tree) if node is None else node
            is_same = (old[node] == was and was not in self.heirs) or np.array_equal(
                np.sort(tree.members(node)), np.sort(result.tree.members(was))
            )
            worded = note if is_same else f"On “{result.titles[was]}”: {note}"
            gathered.setdefault(node, []).append(worded)
        return {node: "\n\n".join(gathered[node]) for node in sorted(gathered)}

    def _lasting_titles(self, tree: Tree, old: Ints) -> dict[int, Title]:
        """Typed names, and generated ones that still fit and differ from their siblings'."""
        then, typed = self.sizes_when_named[old], self.typed[old]
        fits = np.abs(tree.sizes - then) <= _RENAMING_CHANGE * np.maximum(tree.sizes, then)
        parents, titles = tree.parent.tolist(), [self.titles[node] for node in old.tolist()]
        lasting = {node: titles[node] for node in np.flatnonzero(typed).tolist()}
        taken = {(parents[node], title.text) for node, title in lasting.items()}
        chosen = np.array([title.chosen for title in titles])
        for node in (*np.flatnonzero(fits & chosen), *np.flatnonzero(fits & ~typed & ~chosen)):
            if (parents[node], titles[node].text) not in taken:
                taken.add((parents[node], titles[node].text))
                lasting[int(node)] = titles[node]
        return lasting


def likest(before: Tree, node: int, tree: Tree) -> int:
    """The node of `tree` that shares most with a node of `before`."""
    if node == ROOT or tree is before:
        return node
    members = before.members(node)
    leaves = tree.leaf_of[members]
    if leaves.max() < 0:  # It was set aside.
        return likest(before, int(before.parent[node]), tree)
    held = np.concatenate([[0], np.bincount(leaves[leaves >= 0], minlength=len(tree)).cumsum()])
    shared = held[tree.end] - held[:-1]
    return int(np.argmax(shared / (tree.sizes + len(members) - shared)))


def checked_nodes(result: Clustering, nodes: Numbers) -> list[int]:
    for node in nodes:
        if not 0 <= node < len(result.tree):
            raise BlanketError(f"There is no cluster number {node}.")
    return [int(node) for node in nodes]


def outermost(result: Clustering, nodes: Numbers) -> list[int]:
    """The nodes, in the order given, without those that lie inside another of them."""
    chosen = dict.fromkeys(checked_nodes(result, nodes))
    return [node for node in chosen if chosen.keys().isdisjoint(result.tree.lineage(node)[:-1])]


def checked_items(result: Clustering, items: Numbers) -> Ints:
    chosen = np.unique(np.asarray(items, dtype=np.intp))
    if len(absent := chosen[(chosen < 0) | (chosen >= len(result.dataset))]):
        raise BlanketError(f"There is no item number {absent[0]}.")
    return chosen


def placed_items(result: Clustering, items: Numbers) -> Ints:
    chosen = checked_items(result, items)
    chosen = chosen[result.tree.leaf_of[chosen] >= 0]
    if not len(chosen):
        raise BlanketError("Choose items that are in a cluster; those set aside cannot be moved.")
    return chosen
