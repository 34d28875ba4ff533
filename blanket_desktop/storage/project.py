"""A `.blanket` file: items and their vectors, with a tree, codebooks or both."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..arrays import Ints
from ..clustering.algorithms import ALGORITHMS
from ..clustering.embedding import Embedding
from ..clustering.evidence import ROUNDS
from ..clustering.items.codes import Codebook
from ..clustering.items.dataset import Dataset
from ..clustering.result import Clustering, Scores
from ..clustering.titles import Term
from ..clustering.tree import ROOT, Tree
from ..coding.result import Coding
from ..coding.start import coding_of
from ..errors import BlanketError
from ..text.embedder import restore_embedder
from ..writing.files import Inputs, Location
from .archive import read_archive, read_manifest, write_archive
from .table import adopt_numbers, check_table, check_variable, reopened, table_state
from .values import plain, require, require_shape, require_within, validated

KIND, CODING = "clustering", "coding"
Project = Clustering | Coding
T = TypeVar("T", Clustering, Coding)

_DEEPEST = 1_000


def save_project(result: Project, path: Location, inputs: Inputs = ()) -> None:
    """It replaces another project only if no correction or code is lost that way."""
    rule = partial(loses_no_corrections, result)
    write_archive(
        path, kind_of(result), project_state(result), inputs_of(result, inputs), rule=rule
    )


def kind_of(result: Project) -> str:
    """A project with a tree is a clustering, whether or not it has codebooks."""
    return KIND if _as_coding(result).clustering else CODING


def inputs_of(result: Project, others: Inputs = ()) -> Inputs:
    return [*result.dataset.origins, result.settings.word_vectors, *others]


def loses_no_corrections(result: Project | None, path: Path) -> bool:
    """True, or raises. None stands for a run that is still to be made."""
    try:
        manifest = read_manifest(path)
        if manifest["kind"] in (KIND, CODING) and manifest["meta"].get("edits") == []:
            return True
        old = open_coding(path)
    except BlanketError as error:
        raise BlanketError(
            f"“{path}” is already there, and may hold work that would be lost. Choose another "
            f"name or folder, or move that file. ({error})"
        ) from error
    new = result and _as_coding(result)
    lineage = new.clustering.lineage if new and new.clustering else ()
    lost = ""
    if old.edits and old.edits[-1] not in (new.edits if new else ()):
        lost = "codes given by hand"
    elif old.clustering and old.clustering.edits and old.clustering.fingerprint not in lineage:
        lost = "corrections made by hand"
    if lost:
        raise BlanketError(
            f"“{path}” holds {lost}, which would be lost. Choose another name or folder, or move "
            "that file."
        )
    return True


def open_project(path: Location) -> Clustering:
    """The result as it was saved. Nothing is computed, and no other file is read."""
    return _open(path, KIND, restore_project)


def open_coding(path: Location) -> Coding:
    """The items and codebooks of any project, with its tree if it has one."""
    if read_manifest(path)["kind"] == KIND:
        return coding_of(open_project(path))
    return _open(path, CODING, restore_coding)


def _open(path: Location, kind: str, restore: Callable[[dict[str, Any], Location], T]) -> T:
    with read_archive(path, kind) as (state, origin):
        if table := state["dataset"]["table"]:
            adopt_numbers(table)
        if embedder := state["embedding"]["embedder"]:
            state["embedding"]["embedder"] = restore_embedder(*embedder)
        result = restore(state, path)
    origins = reopened(result.dataset.origins, origin)
    return replace(result, dataset=replace(result.dataset, origins=origins))


def project_state(result: Project) -> dict[str, Any]:
    table, embedder = result.dataset.table, result.embedding.embedder
    return {
        **work_state(result),
        "dataset": plain(result.dataset, "table") | {"table": table and table_state(table)},
        "embedding": plain(result.embedding, "embedder")
        | {"embedder": embedder and embedder.state()},
    }


def work_state(result: Project, *without: str) -> dict[str, Any]:
    """All but the items and their vectors."""
    coding, state = _as_coding(result), {"settings": plain(result.settings)}
    if coding.clustering:
        state = plain(coding.clustering, "dataset", "embedding", *without)
    return state | {"codebooks": plain(coding.codebooks), "code_edits": plain(coding.edits)}


def _as_coding(result: Project) -> Coding:
    return result if isinstance(result, Coding) else coding_of(result)


def restore_coding(state: dict[str, Any], path: Location) -> Coding:
    require("clustering" not in state and "_cache" not in state)
    state = dict(state)
    state["edits"] = state.pop("code_edits")
    coding = validated(Coding, state, path)
    _check_items(coding.dataset, coding.embedding)
    _check_codebooks(coding.codebooks, len(coding.dataset))
    return coding


def _check_codebooks(books: tuple[Codebook, ...], count: int) -> None:
    for book in books:
        require_shape((len(np.unique(book.rows)),), book.rows, book.given)
        require(book.arrived.ndim == 1 and np.isin(book.arrived, book.rows).all())
        require_within(0, len(book.answers), book.given)
        require_within(0, len(book.codes), [code for answer in book.answers for code in answer])
        for rows in (book.rows, list(book.skipped), *(code.examples for code in book.codes)):
            require_within(0, count, rows)


def restore_project(state: dict[str, Any], path: Location) -> Clustering:
    result = validated(Clustering, state, path)
    dataset, tree, choice = result.dataset, result.tree, result.count_choice
    _check_items(dataset, result.embedding)
    _check_codebooks(result.codebooks, len(dataset))
    _check_tree(tree, len(dataset), result.embedding.placed)
    require(len(result.names) == len(tree))
    named = {part.column for name in result.names for part in name.parts if isinstance(part, Term)}
    require(named <= {scale.column for scale in dataset.scales})
    require_within(0, len(dataset), [*result.reviewed, *result.starred])
    require_within(0, len(tree), list(result.notes))
    require(len(result.palette) in (0, max(1, len(tree.children(ROOT)))))
    require(all(re.fullmatch("#[0-9a-f]{6}", colour) for colour in result.palette))
    for shelved in result.shelved:
        require_within(0, len(dataset), shelved.items)
        require_within(-1, len(dataset), [shelved.beside])
        require_within(0, len(shelved.branch), list(shelved.notes))
        require(len(shelved.names) == len(shelved.branch) and shelved.depth > 0)
        _check_tree(shelved.branch, len(shelved.items), np.arange(len(shelved.items)))
    require_shape((len(dataset), 3), result.positions)
    require(choice is None or len(choice.counts) == len(choice.scores))
    if (rounds := result.resamples) is not None:
        require_shape((ROUNDS, len(rounds.items)), rounds.labels)
        require_within(0, len(dataset), rounds.items)
        require_within(-1, len(dataset), rounds.labels)
    require(result.ranking is None or result.ranking.rows)
    require(result.record.top_algorithm in ("", *ALGORITHMS))
    if result.scores is not None:
        _check_scores(result.scores, tree, dataset)
    return result


def _check_items(dataset: Dataset, embedding: Embedding) -> None:
    count, vectors = len(dataset), embedding.vectors
    require_shape((count,), dataset.keys, dataset.texts, dataset.groups)
    require_within(-1, len(dataset.group_names), dataset.groups)
    require_shape((count, vectors.shape[1]), vectors, dataset.vectors)
    require((dataset.kind == "texts") == (dataset.vectors is None) == bool(embedding.embedder))
    require(vectors.size and np.isfinite([vectors.min(), vectors.max()]).all())
    require(embedding.metric in ("cosine", "euclidean"))
    require_within(0, count, list(embedding.set_aside))
    if dataset.table is not None:
        check_table(dataset.table, dataset.roles, count)
    for scale in dataset.scales:
        check_variable(scale.variable)
        require(dataset.table and scale.column in dataset.table.variables)
        require(len(scale.centres) == (len(scale.levels) or 1) and scale.spread > 0)
        require(scale.transform.width > 0)
    require(sum(len(scale.centres) for scale in dataset.scales) in (0, vectors.shape[1]))


def _check_tree(tree: Tree, count: int, placed: Ints) -> None:
    require_shape((len(tree),), tree.parent, tree.unclustered)
    require(tree.parent[ROOT] == -1)
    # In pre-order, a node's parent is on the way down to the node before it.
    lineage = [ROOT]
    for node, above in enumerate(tree.parent[1:].tolist(), 1):
        lineage[lineage.index(above) + 1 :] = [node]
        require(len(lineage) < _DEEPEST)
    require_shape((count,), tree.leaf_of)
    require_within(-1, len(tree), tree.leaf_of)
    require(np.array_equal(np.flatnonzero(tree.leaf_of >= 0), placed))
    require(tree.is_leaf[tree.leaf_of[placed]].all() and tree.sizes.all())


def _check_scores(scores: Scores, tree: Tree, dataset: Dataset) -> None:
    require(len(scores.levels) == len(scores.cluster_counts) == tree.levels)
    require_shape((tree.levels, len(dataset)), scores.items)
    require_shape((len(tree),), scores.nodes)
    if scores.agreement is not None:
        top = max(1, len(tree.children(ROOT)))
        require_shape((top, len(dataset.group_names)), scores.agreement.counts)
