"""A clustering as a `.blanket` file; docs/projects.md describes the format."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array, State
from ..clustering.embedding import Embedding
from ..clustering.items.dataset import Dataset
from ..clustering.result import Agreement, Clustering, CountChoice, Scores
from ..clustering.settings import ClusterSettings
from ..clustering.tree import ROOT, Tree
from ..errors import BlanketError
from ..text.embedder import restore_embedder
from .archive import Saved, prefixed, read_archive, read_manifest, require, write_archive
from .files import Inputs, Location
from .state import dataset_state, restore_dataset
from .tree_records import restore_records, title_state

KIND = "clustering"

_DEEPEST = 1_000


def save_project(result: Clustering, path: Location, inputs: Inputs = ()) -> None:
    """It replaces another project only if no correction is lost that way."""
    rule = partial(loses_no_corrections, result)
    write_archive(path, KIND, *project_state(result), inputs_of(result, inputs), rule=rule)


def inputs_of(result: Clustering, others: Inputs = ()) -> Inputs:
    return [*result.dataset.origins, result.settings.word_vectors, *others]


def loses_no_corrections(result: Clustering | None, path: Path) -> bool:
    """True, or raises. None stands for a run that is still to be made."""
    try:
        manifest = read_manifest(path)
        if manifest["kind"] == KIND and manifest["meta"].get("edits") == []:
            return True
        fingerprint = open_project(path).fingerprint
    except BlanketError as error:
        raise BlanketError(
            f"“{path}” is already there, and may hold work that would be lost. Choose another "
            f"name or folder, or move that file. ({error})"
        ) from error
    if result is None or fingerprint not in result.lineage:
        raise BlanketError(
            f"“{path}” holds corrections made by hand, which would be lost. Choose another name "
            "or folder, or move that file."
        )
    return True


def open_project(path: Location) -> Clustering:
    """The result as it was saved. Nothing is computed, and no other file is read."""
    with read_archive(path, KIND) as saved:
        dataset = restore_dataset(saved.meta["dataset"], saved.under("dataset"))
        dataset = replace(dataset, origins=(*dataset.origins, saved.origin))
        result = restore_tree_state(saved, dataset, _restore_embedding(saved, dataset))
        if "positions" in saved.arrays:
            positions = saved.array("positions", np.float32, (len(dataset), 3))
            result = replace(result, positions=positions)
        return replace(result, scores=_restore_scores(saved, result))


def project_state(result: Clustering) -> State:
    meta, arrays = tree_state(result)
    parts = {
        "dataset": dataset_state(result.dataset),
        "embedding": _embedding_state(result),
        **({} if result.scores is None else {"scores": _scores_state(result.scores)}),
    }
    for name, (facts, own) in parts.items():
        meta[name] = facts
        arrays |= prefixed(name, own)
    if result.positions is not None:
        arrays["positions"] = result.positions
    return meta, arrays


def tree_state(result: Clustering) -> State:
    """The small part of a project, which holds all that an edit can change."""
    meta = {
        "settings": result.settings.values(),
        "seconds": dict(result.seconds),
        "notices": result.notices,
        "count_choice": result.count_choice and asdict(result.count_choice),
        "edits": [asdict(edit) for edit in result.edits],
        "record": asdict(result.record),
        "earlier": result.earlier,
    }
    arrays: dict[str, Array] = {
        "parent": result.tree.parent,
        "leaf_of": result.tree.leaf_of,
        "unclustered": result.tree.unclustered,
        "titles": np.array(result.titles, dtype=object),
        "title_parts": np.array(list(map(title_state, result.names)), dtype=object),
        "groups": result.dataset.groups,
        "reviewed": np.array(sorted(result.reviewed), dtype=np.intp),
    }
    return meta, prefixed("tree", arrays)


def restore_tree_state(saved: Saved, dataset: Dataset, embedding: Embedding) -> Clustering:
    meta, tree = saved.meta, _restore_tree(saved, embedding)
    groups = saved.array("tree/groups", np.intp, (len(dataset),))
    require(((groups >= -1) & (groups < len(dataset.group_names))).all())
    reviewed = saved.array("tree/reviewed", np.intp, (None,))
    require(((reviewed >= 0) & (reviewed < len(dataset))).all())
    choice = meta["count_choice"]
    settings = ClusterSettings.from_values(meta["settings"])
    names, record, edits = restore_records(saved, len(tree), dataset, embedding, settings)
    return Clustering(
        dataset=replace(dataset, groups=groups),
        settings=settings,
        embedding=embedding,
        tree=tree,
        names=names,
        record=record,
        seconds={stage: float(seconds) for stage, seconds in meta["seconds"].items()},
        notices=_texts(meta["notices"]),
        count_choice=None if choice is None else _restore_choice(choice),
        edits=edits,
        reviewed=frozenset(reviewed.tolist()),
        earlier=_texts(meta.get("earlier", [])),
    )


def _texts(values: Any) -> tuple[str, ...]:
    require(isinstance(values, list) and all(isinstance(value, str) for value in values))
    return tuple(values)


def _restore_choice(facts: dict[str, Any]) -> CountChoice:
    counts, scores = tuple(map(int, facts["counts"])), tuple(map(float, facts["scores"]))
    require(len(counts) == len(scores))
    return CountChoice(counts, scores, int(facts["chosen"]), str(facts["reason"]))


def _restore_tree(saved: Saved, embedding: Embedding) -> Tree:
    parent = saved.array("tree/parent", np.intp, (None,))
    require(parent[ROOT] == -1)
    # In pre-order, a node's parent is on the way down to the node before it.
    lineage = [ROOT]
    for node, above in enumerate(parent[1:].tolist(), 1):
        lineage[lineage.index(above) + 1 :] = [node]
        require(len(lineage) < _DEEPEST)
    leaf_of = saved.array("tree/leaf_of", np.intp, (len(embedding.vectors),))
    tree = Tree(parent, leaf_of, saved.array("tree/unclustered", bool, (len(parent),)))
    require(leaf_of.min() >= -1 and np.array_equal(np.flatnonzero(leaf_of >= 0), embedding.placed))
    require(tree.is_leaf[leaf_of[embedding.placed]].all() and tree.sizes.all())
    return tree


def _embedding_state(result: Clustering) -> State:
    embedding = result.embedding
    facts, own = (None, {}) if embedding.embedder is None else embedding.embedder.state()
    arrays = {
        "set_aside": np.array(list(embedding.set_aside), dtype=np.intp),
        "reasons": np.array(list(embedding.set_aside.values()), dtype=object),
        **prefixed("embedder", own),
    }
    if result.dataset.vectors is None:
        arrays["vectors"] = embedding.vectors
    meta = {
        "metric": embedding.metric,
        "notices": embedding.notices,
        "recipe": embedding.recipe,
        "embedder": facts,
    }
    return meta, arrays


def _restore_embedding(saved: Saved, dataset: Dataset) -> Embedding:
    meta, vectors, embedder = saved.meta["embedding"], dataset.vectors, None
    if vectors is None:
        vectors = saved.array("embedding/vectors", np.float32, (len(dataset), None))
        embedder = restore_embedder(meta["embedder"], saved.under("embedding/embedder"))
    require(vectors.size and np.isfinite([vectors.min(), vectors.max()]).all())
    require(meta["metric"] in ("cosine", "euclidean"))
    items = saved.array("embedding/set_aside", np.intp, (None,))
    require((items >= 0).all())
    reasons = saved.array("embedding/reasons", object, items.shape)
    set_aside = dict(zip(items.tolist(), reasons, strict=True))
    notices = _texts(meta["notices"])
    return Embedding(vectors, meta["metric"], set_aside, embedder, notices, str(meta["recipe"]))


def _scores_state(scores: Scores) -> State:
    arrays: dict[str, Array] = {
        "levels": np.array(scores.levels, dtype=np.float64),
        "cluster_counts": np.array(scores.cluster_counts, dtype=np.intp),
        "items": scores.items,
        "nodes": scores.nodes,
    }
    if (agreement := scores.agreement) is not None:
        arrays["agreement"] = np.array([agreement.ami, agreement.ari, agreement.purity])
        arrays["counts"] = agreement.counts
    return {"sampled": scores.sampled}, arrays


def _restore_scores(saved: Saved, result: Clustering) -> Scores | None:
    if "scores" not in saved.meta:
        return None
    tree, agreement = result.tree, None
    if "scores/agreement" in saved.arrays:
        shape = max(1, len(tree.children(ROOT))), len(result.dataset.group_names)
        ami, ari, purity = saved.array("scores/agreement", np.float64, (3,)).tolist()
        agreement = Agreement(ami, ari, purity, saved.array("scores/counts", np.intp, shape))
    per_level = (tree.levels,)
    return Scores(
        levels=tuple(saved.array("scores/levels", np.float64, per_level).tolist()),
        cluster_counts=tuple(saved.array("scores/cluster_counts", np.intp, per_level).tolist()),
        items=saved.array("scores/items", np.float32, (tree.levels, len(result.dataset))),
        nodes=saved.array("scores/nodes", np.float64, (len(tree),)),
        sampled=bool(saved.meta["scores"]["sampled"]),
        agreement=agreement,
    )
