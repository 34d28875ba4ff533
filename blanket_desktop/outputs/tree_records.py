"""Titles, edits and the run's record in a project, and how format 1's texts become them."""

import json
import re
from dataclasses import astuple
from typing import get_args

import numpy as np

from ..clustering.build.space import is_smoothed
from ..clustering.embedding import Embedding
from ..clustering.items.dataset import Dataset
from ..clustering.items.empty_rows import blank_cells
from ..clustering.records import Action, Edit, RunRecord
from ..clustering.settings import ClusterSettings
from ..clustering.titles import Origin, Relation, Term, Title
from ..numerics.rows import distinct_rows
from .archive import Saved, require

Records = tuple[tuple[Title, ...], RunRecord, tuple[Edit, ...]]


def title_state(title: Title) -> str:
    return json.dumps(astuple(title), ensure_ascii=False)


def restore_records(
    saved: Saved, nodes: int, dataset: Dataset, embedding: Embedding, settings: ClusterSettings
) -> Records:
    texts = saved.array("tree/titles", object, (nodes,))
    if "record" not in saved.meta:
        typed = saved.array("tree/typed", bool, (nodes,))
        stored = zip(texts, typed, strict=True)
        titles = tuple(Title("typed" if own else "stored", (text,)) for text, own in stored)
        edits = tuple(map(_labelled_edit, saved.meta["edits"]))
        return titles, _inferred_record(dataset, embedding, settings), edits
    columns = {scale.column for scale in dataset.scales}
    states = saved.array("tree/title_parts", object, (nodes,))
    edits = tuple(Edit(edit["action"], int(edit["count"])) for edit in saved.meta["edits"])
    require(all(edit.action in get_args(Action) for edit in edits))
    facts = saved.meta["record"]
    record = RunRecord(bool(facts["smoothed"]), int(facts["filled_blanks"]))
    return tuple(_restore_title(state, columns) for state in states), record, edits


def _restore_title(state: str, columns: set[str]) -> Title:
    origin, saved_parts, repeat = json.loads(state)
    parts = tuple(part if isinstance(part, str) else Term(*part) for part in saved_parts)
    terms = [part for part in parts if isinstance(part, Term)]
    require(all(term.column in columns and term.relation in get_args(Relation) for term in terms))
    title = Title(origin, parts, int(repeat))
    require(origin in get_args(Origin))
    return title


def _labelled_edit(label: str) -> Edit:
    """Format 1 kept only an edit's label."""
    count = int(re.sub(r"\D", "", label) or 1)
    edits = [Edit(action, count) for action in get_args(Action)]
    return {edit.label: edit for edit in edits}[label]


def _inferred_record(
    dataset: Dataset, embedding: Embedding, settings: ClusterSettings
) -> RunRecord:
    """Format 1 did not say what its run did. Smoothing went by the number of distinct items."""
    smoothed = is_smoothed(embedding, settings, len(embedding.placed))
    if smoothed:
        distinct = np.unique(distinct_rows(embedding.vectors)[1][embedding.placed])
        smoothed = is_smoothed(embedding, settings, len(distinct))
    return RunRecord(smoothed, int(blank_cells(dataset).sum()))
