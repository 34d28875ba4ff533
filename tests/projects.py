"""Small projects and random edits, for the tests of everything that follows a run."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from functools import cache

import numpy as np
from hypothesis import strategies as st

from blanket_desktop.clustering.build.layout import map_positions
from blanket_desktop.clustering.build.run import run_clustering
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.errors import BlanketError

TOPICS = ("fracture", "infection", "neoplasm", "poisoning")
SITES = ("skin", "bone", "lung")
PER_SITE = 8


def vector_dataset(vectors, texts=None, groups=None):
    count = len(vectors)
    return Dataset(
        source="items.npy",
        kind="vectors",
        keys=np.array([f"K{item:04}" for item in range(count)], dtype=object),
        texts=np.array(texts or [""] * count, dtype=object),
        groups=np.full(count, -1) if groups is None else np.asarray(groups),
        group_names=() if groups is None else tuple(f"Chapter {topic[0]}" for topic in TOPICS),
        vectors=np.asarray(vectors, dtype=np.float32),
    )


def topic_vectors(seed=0):
    """Four far-apart topics of three sites each, with `PER_SITE` items to a site, in that order."""
    site = np.arange(len(TOPICS) * len(SITES)).repeat(PER_SITE)
    axes = np.eye(16)
    noise = np.random.default_rng(seed).normal(0, 0.1, (len(site), 16))
    return 6 * axes[site // len(SITES)] + 2 * axes[len(TOPICS) + site] + noise


def topic_dataset():
    """The last item is all zeros, so a run sets it aside."""
    texts = [
        f"{topic} of {site} case{case}{topic[:2]}{site[:2]}"
        for topic in TOPICS
        for site in SITES
        for case in range(PER_SITE)
    ]
    groups = np.arange(len(texts)) // (len(SITES) * PER_SITE)
    vectors = np.vstack([topic_vectors(), np.zeros(16)])
    return vector_dataset(vectors, [*texts, "nothing recorded"], [*groups, -1])


def clustered(dataset, **settings):
    chosen = {"clusters": 4, "max_items": PER_SITE + 1, "algorithm": "agglomerative", **settings}
    return run_clustering(dataset, ClusterSettings(**chosen))


def mapped(result):
    return replace(result, positions=map_positions(result.embedding.points, result.settings.seed))


@cache
def topics():
    """A top-level cluster per topic, and a leaf per site."""
    return clustered(topic_dataset())


def leaf_of(result, topic, site):
    return int(result.tree.leaf_of[(topic * len(SITES) + site) * PER_SITE])


def top_of(result, topic):
    return result.tree.lineage(leaf_of(result, topic, 0))[1]


def random_edit(result, data):
    """The result after an edit drawn by Hypothesis, or as it was if the edit is refused."""
    node = st.integers(0, len(result.tree) - 1)
    nodes = st.lists(node, min_size=1, max_size=3)
    items = st.lists(st.integers(0, len(result.dataset) - 1), min_size=1, max_size=6) | node.map(
        lambda chosen: result.tree.members(chosen).tolist()
    )
    edit, *arguments = data.draw(
        st.tuples(st.just(edits.rename), node, st.just(f"<Typed {len(result.edits)}>"))
        | st.tuples(st.just(edits.merge), nodes)
        | st.tuples(st.just(edits.split_again), node, st.integers(2, 3))
        | st.tuples(st.just(edits.move_items), items, node)
        | st.tuples(st.just(edits.move_to_new_cluster), items, node)
        | st.tuples(st.just(edits.move_clusters), nodes, node)
    )
    with suppress(BlanketError):
        return edit(result, *arguments)
    return result


def contents(value):
    """Nested plain values that are equal only if every field is, but for the files it came from."""
    if isinstance(value, np.ndarray):
        values = value.tolist() if value.dtype == object else value.tobytes()
        return value.dtype.str, value.shape, values
    if is_dataclass(value):
        names = [
            field.name
            for field in fields(value)
            if field.name != "origins" and field.name[0] != "_"
        ]
        return {name: contents(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {key: contents(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return tuple(map(contents, value))
    return "NaN" if value != value else value
