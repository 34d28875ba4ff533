"""Phrases about items and clusters that several views use."""

from blanket_desktop.clustering.result import Clustering

LONGEST_LABEL = 160


def shortened(text: str, most: int = LONGEST_LABEL) -> str:
    """On one line, and cut if it is long."""
    line = " ".join(text[: 2 * most].split())
    return line if len(line) <= most else line[: most - 1] + "…"


def group_of(result: Clustering, item: int) -> str:
    group = result.dataset.groups[item]
    return result.dataset.group_names[group] if group >= 0 else ""


def cluster_of(result: Clustering, item: int) -> str:
    leaf = result.tree.leaf_of[item]
    return result.titles[leaf] if leaf >= 0 else f"Set aside: {result.embedding.set_aside[item]}"


def place_of(result: Clustering, node: int) -> str:
    """The names from the top level down to the node."""
    return " › ".join(result.titles[step] for step in result.tree.lineage(node)[1:] or [node])


def item_facts(result: Clustering, item: int) -> list[str]:
    """Its key, unless that is all it is called by, and its group."""
    dataset, group = result.dataset, group_of(result, item)
    facts = [f"ID: {dataset.keys[item]}"] if dataset.texts[item] else []
    return [*facts, f"Group: {group}"] if group else facts
