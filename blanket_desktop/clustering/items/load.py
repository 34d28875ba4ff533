"""A data file or Python data, with its names and groups, to a `Dataset`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Matrix
from ...data.guidance import Guidance
from ...data.opening import as_texts, open_table, parse_table_options, table_of
from ...data.roles import Choices, Content
from ...data.table import Table
from ...errors import BlanketError
from ...messages import Notice
from ...origin import Origin
from ...progress import Progress, silent
from ...readers.files import reading
from ...readers.formats import Format, format_of
from ...readers.tables.layout import Layout
from ...readers.tables.read import Pasted
from ...readers.vectors.matrix import Vectors, as_matrix, checked, key_texts, stacked
from .build import check_like, table_dataset, vector_dataset
from .dataset import Dataset
from .lookups import with_groups, with_names

_PROJECTOR_VECTORS = re.compile("vectors|vecs|tensors?|embeddings", re.IGNORECASE)


def load_dataset(
    data: Any,
    *,
    keys: Sequence[Any] | None = None,
    names: Any = None,
    groups: Any = None,
    key_column: str | None = None,
    text_column: str | None = None,
    group_column: str | None = None,
    measurements: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    kind: Content | None = None,
    like: Dataset | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Dataset:
    """From a path, a table, a list of texts, an array, or a dictionary of texts or vectors.

    Whatever is left as None is worked out; an empty column name means "no such column". `names`
    and `groups` are files, tables, dictionaries by key, or lists in the items' order. With `like`,
    the rows follow that dataset's columns and scaling. `options` are `TABLE_OPTIONS`.
    """
    inputs = None if measurements is None else as_texts(measurements)
    choices = Choices(
        kind, key_column, text_column, group_column, inputs=inputs, ignored=as_texts(ignore)
    )
    content = read_content(
        data, *parse_table_options(options), like.kind if like else kind, progress
    )
    dataset = dataset_of(content, choices, like)
    if keys is not None:
        if len(keys) != len(dataset):
            raise BlanketError(f"There are {len(keys):,} keys for {len(dataset):,} items.")
        dataset = replace(dataset, keys=key_texts(keys, dataset.source), has_keys=True)
    return with_lookups(dataset, projector_names(data, dataset) if names is None else names, groups)


def read_content(
    data: Any, layout: Layout, guidance: Guidance, kind: Content | None, progress: Progress
) -> Table | Vectors:
    progress("Reading the file", 0.0)
    if not isinstance(data, str | PathLike):
        data = _python_content(data, kind)
    else:
        with reading(path := Path(data)):
            found = format_of(path, layout.encoding)
            as_table = kind in ("texts", "measurements") or layout.separator is not None
            if not (found.is_table or (found is Format.VECTOR_TEXT and as_table)):
                from ...readers.vectors.read import vectors_in

                origin = Origin.of(path)
                data = replace(vectors_in(path, found, progress), origins=(origin,))
    if not isinstance(data, Vectors):
        return table_of(data, layout, guidance)
    if guidance.where:
        raise BlanketError(f"{data.source} has no columns to choose rows by.", option="where")
    return data


def dataset_of(content: Table | Vectors, choices: Choices, like: Dataset | None = None) -> Dataset:
    if isinstance(content, Table):
        dataset = table_dataset(content, choices, like)
    else:
        dataset = vector_dataset(content, choices)
    if like is not None:
        check_like(dataset, like)
    return replace(dataset, origins=content.origins)


def with_lookups(dataset: Dataset, names: Any, groups: Any) -> Dataset:
    if names is None and dataset.texts is dataset.keys and dataset.kind == "texts":
        text = "The only column holds codes. To cluster what they stand for, add a names file."
        dataset = replace(dataset, notices=(*dataset.notices, Notice(text, "names")))
    for given, what, add in ((names, "names", with_names), (groups, "groups", with_groups)):
        if given is not None:
            table = _lookup_table(given, what)
            dataset = replace(add(dataset, table), origins=dataset.origins + table.origins)
    return dataset


def projector_names(path: object, dataset: Dataset) -> Path | None:
    """TensorFlow's Projector keeps the labels of vectors.tsv in metadata.tsv beside it."""
    if not isinstance(path, str | Path) or dataset.kind != "vectors" or dataset.has_keys:
        return None
    path = Path(path)
    if path.suffix.lower() != ".tsv" or not _PROJECTOR_VECTORS.search(path.name):
        return None
    beside = (
        path.with_name(_PROJECTOR_VECTORS.sub(word, path.name)) for word in ("metadata", "meta")
    )
    return next((each for each in beside if each.is_file()), None)


def read_word_vectors(path: str | Path, progress: Progress = silent) -> tuple[list[str], Matrix]:
    """Pretrained words, in the file's order, and one row for each."""
    dataset = load_dataset(path, kind="vectors", progress=progress)
    words = dataset.keys if dataset.has_keys else dataset.texts
    if dataset.vectors is None or not any(words):
        raise BlanketError(
            f"{dataset.source} has vectors but no words. Choose a word2vec, GloVe or gensim file."
        )
    return words.tolist(), dataset.vectors


def _lookup_table(given: Any, what: str) -> Table:
    if isinstance(given, str | PathLike):
        return open_table(given)
    if isinstance(given, Mapping):
        given = {"key": list(given), "value": list(given.values())}
    elif not (isinstance(given, Table) or hasattr(given, "columns")):
        given = {"value": given}
    table = open_table(given)
    return replace(table, grid=replace(table.grid, source=what))


def _python_content(data: Any, kind: Content | None) -> Any:
    """Vectors, or something that `table_of` takes."""
    if isinstance(data, Table | Pasted) or hasattr(data, "columns"):
        return data
    if isinstance(data, Mapping):
        if all(isinstance(text, str) for text in data.values()):
            return {"key": list(data), "text": list(data.values())}
        return checked(stacked("data", {key: np.asarray(row) for key, row in data.items()}))
    try:
        rows = data if isinstance(data, np.ndarray) else list(data)
        if any(isinstance(row, str) for row in rows[:1000]):
            return {"text": rows}
        array = np.asarray(rows)
    except (TypeError, ValueError, IndexError) as error:
        raise BlanketError(
            "The data must be a table, a list of texts, or rows of numbers of equal length."
        ) from error
    if kind == "measurements" and array.ndim == 2:
        return {f"Column {n}": column for n, column in enumerate(array.T, 1)}
    return checked(Vectors("data", as_matrix("data", array)))
