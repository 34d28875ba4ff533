"""The one-call forms of `blanket code`, and of `assign` for codes."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..clustering.edit.breakdowns import choices_for
from ..clustering.items.codes import Codebook
from ..clustering.items.dataset import Dataset
from ..clustering.result import Clustering
from ..clustering.settings import ClusterSettings
from ..coding import edits, start
from ..coding.apply import Applied, apply_codebooks
from ..coding.learn import Learnt, learn
from ..coding.result import Coding
from ..data.opening import as_texts
from ..errors import BlanketError
from ..progress import Progress, silent
from ..storage.project import open_coding
from .clusters import dataset_from, job_from


def code(
    data: Any,
    *,
    code_column: str | None = None,
    codebook: Any = None,
    codes: Any = None,
    book: int | str | None = None,
    several: bool | None = None,
    by: Any = (),
    earlier: Any = None,
    progress: Progress = silent,
    **options: Any,
) -> Learnt:
    """Code the rows of anything that `cluster` takes, or of a project or its file.

    A new codebook is made from `code_column`, a `codebook` file and `codes` (names, or names with
    their descriptions). Without those, a project's own `book` is used, or else its clusters.
    `earlier` is the project that listed the rows to code next, when they come back coded.
    """
    if isinstance(data, str | PathLike) and Path(data).suffix.lower() == ".blanket":
        data = open_coding(Path(data))
    project = start.coding_of(data) if isinstance(data, Clustering) else data
    known = start.from_file(codebook) if codebook is not None else None
    if codes is not None:
        typed = start.from_names(codes if isinstance(codes, dict) else as_texts(codes))
        known = start.from_names(
            {c.name: c.description for b in (known, typed) if b for c in b.codes}
        )
    if isinstance(project, Coding):
        _refuse_options(project, options)
        choices = choices_for(project.dataset, as_texts(by or ()))
        if code_column or known or not project.codebooks:
            new = _new_codebook(project.dataset, code_column, known, several, project.clustering)
            project, book = edits.add_codebook(project, new), len(project.codebooks)
        elif several is not None:
            project = edits.allow_several(project, several, book=book or 0)
    else:
        dataset, settings = _rows_to_code(data, code_column, known, options, progress)
        new = _new_codebook(dataset, code_column, known, several, None)
        choices = choices_for(dataset, as_texts(by or ()))
        last = None if earlier is None else open_coding(earlier)
        if last and not np.array_equal(last.dataset.texts, dataset.texts):
            last = None
        offered = frozenset(row for b in (last.codebooks if last else ()) for row in b.offered)
        new = replace(new, offered=offered, arrived=np.setdiff1d(new.arrived, list(offered)))
        project = start.start_coding(dataset, settings, progress, last.embedding if last else None)
        # That is no edit, since the same command would make it again.
        project, book = replace(project, codebooks=(new,)), 0
    books, place = list(project.codebooks), project.place(book or 0)
    joined = {each.column: each for each in (*books[place].breakdowns, *choices)}
    books[place] = replace(books[place], breakdowns=tuple(joined.values()))
    return learn(replace(project, codebooks=tuple(books)), place, progress)


def apply_codebook(
    learnt: Learnt, data: Any, *, progress: Progress = silent, **options: Any
) -> Applied:
    """Code new rows, given in any form that `cluster` takes."""
    dataset = dataset_from(data, {"like": learnt.coding.dataset, **options}, progress)
    only = replace(learnt.coding, codebooks=(learnt.codebook,))
    return apply_codebooks(only, dataset, progress)[0]


def _refuse_options(project: Coding, options: dict[str, Any]) -> None:
    declared, own = ClusterSettings.declared(), project.settings.values()
    for name, value in options.items():
        if name not in own or value not in (own[name], declared[name].default):
            raise BlanketError(
                "A project's rows are read already. Leave this out, or start from the table.",
                option=name,
            )


def _rows_to_code(
    data: Any,
    column: str | None,
    known: Codebook | None,
    options: dict[str, Any],
    progress: Progress,
) -> tuple[Dataset, ClusterSettings]:
    """The column of codes must not pass for the key, or for a measurement."""
    if isinstance(data, Dataset):
        return job_from(data, options, progress)[:2]
    ignored = (*as_texts(options.get("ignore", ())), *filter(None, [column]))
    dataset, settings, *_ = job_from(data, {**options, "ignore": ignored}, progress)
    found = column or start.likely_column(dataset, known)
    if not column and found and found in (dataset.roles.key, *dataset.roles.inputs):
        return _rows_to_code(data, found, known, options, progress)
    return dataset, settings


def _new_codebook(
    dataset: Dataset,
    column: str | None,
    known: Codebook | None,
    several: bool | None,
    tree: Clustering | None,
) -> Codebook:
    if tree and not (column or known):
        known = start.from_tree(tree)
    elif column := column or start.likely_column(dataset, known):
        return start.from_column(dataset, column, known, several)
    if known is None:
        raise BlanketError(
            f"There is nothing to code {dataset.source} from. Name the column in which some rows "
            "have their codes, or give a codebook.",
            option="code_column",
        )
    return replace(known, several=bool(several))
