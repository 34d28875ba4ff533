"""Phrases about items and clusters that several views use."""

from blanket_desktop.clustering.embedding import BY_HAND
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import Tree
from blanket_desktop.messages import counted

_LONGEST_LABEL = 160


def shortened(text: str, most: int = _LONGEST_LABEL) -> str:
    """On one line, and cut if it is long."""
    line = " ".join(text[: 2 * most].split())
    return line if len(line) <= most else line[: most - 1] + "…"


def size_of(result: Clustering, shown: Tree, node: int) -> str:
    """Such as "512 items", or under a filter "41 of 512 items"."""
    size, whole = int(shown.sizes[node]), int(result.tree.sizes[node])
    return f"{size:,} of " * (size < whole) + counted(whole, "item")


def cluster_of(result: Clustering, item: int, level: int = 1) -> str:
    """At that level, or the deepest that it has."""
    leaf = int(result.tree.leaf_of[item])
    if leaf >= 0:
        return result.titles[result.tree.lineage(leaf)[: level + 1][-1]]
    reason = result.embedding.set_aside[item]
    return reason.capitalize() if reason == BY_HAND else f"Set aside: {reason}"


def item_facts(result: Clustering, item: int) -> list[str]:
    """Its key, unless that is all it is called by, and its group."""
    dataset, group = result.dataset, result.dataset.groups[item]
    facts = [f"ID: {dataset.keys[item]}"] if dataset.texts[item] else []
    return [*facts, f"Group: {dataset.group_names[group]}"] if group >= 0 else facts
