"""A data file or Python data, with its names and groups, to a `Dataset`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import BlanketError
from ..origin import Origin
from ..progress import Progress, silent
from .build import check_like, table_dataset, vector_dataset
from .dataset import Dataset, Kind
from .files import reading
from .formats import Format, format_of
from .layout import Layout
from .lookups import with_groups, with_names
from .roles import Choices
from .table import Table, table_from
from .tables import Pasted, pasted_table, read_table, table_in
from .vectors import Vectors, as_matrix, checked, key_texts, stacked

_PROJECTOR_VECTORS = re.compile("vectors|vecs|tensors?|embeddings", re.IGNORECASE)


def load_dataset(
    path: str | Path | Pasted,
    *,
    names: Any = None,
    groups: Any = None,
    key_column: str | None = None,
    text_column: str | None = None,
    group_column: str | None = None,
    measurements: Sequence[str] | None = None,
    kind: Kind | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    like: Dataset | None = None,
    progress: Progress = silent,
) -> Dataset:
    """Whatever is left as None is worked out; an empty column name means "no such column".

    `names` and `groups` are files, tables, dictionaries by key, or lists in the items' order.
    With `like`, the rows follow that dataset's columns and scaling.
    """
    choices = Choices(kind, key_column, text_column, group_column, measurements)
    layout = Layout(None if sheet is None else str(sheet), separator, header, decimal)
    content = read_content(path, layout, like.kind if like else kind, progress)
    dataset = dataset_of(content, choices, like)
    return with_lookups(dataset, projector_names(path, dataset) if names is None else names, groups)


def dataset_from(
    data: Any,
    *,
    keys: Sequence[Any] | None = None,
    names: Any = None,
    groups: Any = None,
    key_column: str | None = None,
    text_column: str | None = None,
    group_column: str | None = None,
    measurements: Sequence[str] | None = None,
    kind: Kind | None = None,
    like: Dataset | None = None,
    source: str = "data",
) -> Dataset:
    """From a DataFrame or `Table`, a list of texts, an array, or a dictionary of vectors."""
    choices = Choices(kind, key_column, text_column, group_column, measurements)
    content = _content_from(data, source, like.kind if like else kind)
    if isinstance(content, Table) and content.columns == ("text",) and kind is None:
        choices = replace(choices, text="text")
    dataset = dataset_of(content, choices, like)
    if keys is not None:
        if len(keys) != len(dataset):
            raise BlanketError(f"There are {len(keys):,} keys for {len(dataset):,} items.")
        dataset = replace(dataset, keys=key_texts(keys, source), has_keys=True)
    return with_lookups(dataset, names, groups)


def read_content(
    path: str | Path | Pasted, layout: Layout, kind: Kind | None, progress: Progress
) -> Table | Vectors:
    progress("Reading the file", 0.0)
    if isinstance(path, Pasted):
        return pasted_table(path, layout)
    path = Path(path)
    with reading(path):
        found = format_of(path)
        as_table = kind in ("texts", "measurements") or layout.separator is not None
        if found.is_table or (found is Format.VECTOR_TEXT and as_table):
            return table_in(path, found, layout)
        from .vector_files import vectors_in

        origin = Origin.of(path)
        return replace(vectors_in(path, found, progress), origins=(origin,))


def dataset_of(content: Table | Vectors, choices: Choices, like: Dataset | None = None) -> Dataset:
    if isinstance(content, Table):
        dataset = table_dataset(content, choices, like)
    else:
        dataset = vector_dataset(content, choices)
    if like is not None:
        check_like(dataset, like)
    return replace(dataset, origins=content.origins)


def with_lookups(dataset: Dataset, names: Any, groups: Any) -> Dataset:
    if names is not None:
        table = _lookup_table(names, "names")
        dataset = replace(with_names(dataset, table), origins=dataset.origins + table.origins)
    elif dataset.texts is dataset.keys and dataset.kind == "texts":
        notice = "The only column holds codes. To cluster what they stand for, add a names file."
        dataset = replace(dataset, notices=(*dataset.notices, notice))
    if groups is not None:
        table = _lookup_table(groups, "groups")
        dataset = replace(with_groups(dataset, table), origins=dataset.origins + table.origins)
    return dataset


def projector_names(path: str | Path | Pasted, dataset: Dataset) -> Path | None:
    """TensorFlow's Projector keeps the labels of vectors.tsv in metadata.tsv beside it."""
    if isinstance(path, Pasted) or dataset.kind != "vectors" or dataset.has_keys:
        return None
    path = Path(path)
    if path.suffix.lower() != ".tsv" or not _PROJECTOR_VECTORS.search(path.name):
        return None
    beside = (
        path.with_name(_PROJECTOR_VECTORS.sub(word, path.name)) for word in ("metadata", "meta")
    )
    return next((each for each in beside if each.is_file()), None)


def _lookup_table(given: Any, what: str) -> Table:
    if isinstance(given, str | PathLike):
        return read_table(Path(given))
    if isinstance(given, Table) or hasattr(given, "columns"):
        return table_from(given, what)
    if isinstance(given, Mapping):
        return table_from({"key": list(given), "value": list(given.values())}, what)
    return table_from({"value": given}, what)


def _content_from(data: Any, source: str, kind: Kind | None) -> Table | Vectors:
    if isinstance(data, Table) or hasattr(data, "columns"):
        return table_from(data, source)
    if isinstance(data, Mapping):
        if all(isinstance(text, str) for text in data.values()):
            return table_from({"key": list(data), "text": list(data.values())}, source)
        return checked(stacked(source, {key: np.asarray(row) for key, row in data.items()}))
    try:
        rows = data if isinstance(data, np.ndarray) else list(data)
        if any(isinstance(row, str) for row in rows[:1000]):
            return table_from({"text": rows}, source)
        array = np.asarray(rows)
    except (TypeError, ValueError, IndexError) as error:
        raise BlanketError(
            "The data must be a table, a list of texts, or rows of numbers of equal length."
        ) from error
    if kind == "measurements" and array.ndim == 2:
        return table_from({f"Column {n}": column for n, column in enumerate(array.T, 1)}, source)
    return checked(Vectors(source, as_matrix(source, array)))
