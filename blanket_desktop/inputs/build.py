"""A table or vectors to a `Dataset`."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from ..arrays import Strings
from ..errors import BlanketError
from .column import row_numbers
from .dataset import Dataset, Kind, Roles
from .lookups import check_no_dates
from .measurements import feature_names, levels_of, standardise, vectors_in_columns
from .roles import Choices, find_roles, roles_like
from .spelling import is_date
from .table import Table
from .vectors import Vectors
from .wording import counted, listed, quoted


def table_dataset(table: Table, choices: Choices, like: Dataset | None = None) -> Dataset:
    if like is None:
        roles = find_roles(table, choices)
    else:
        roles = roles_like(table, like.roles or Roles(like.kind), choices)
    keys, texts, groups = (
        None if name is None else table.texts(name) for name in (roles.key, roles.text, roles.group)
    )
    if like and like.roles and not _has_only_keys(like.roles) and _has_only_keys(roles):
        raise BlanketError(
            f"{table.source} has only keys, and no column {quoted(like.roles.text)} of texts."
        )
    if roles.key and table.letters:
        _check_keys_are_not_dates(table, roles.key)
    dataset = _items(table.source, roles.kind, len(table), keys, texts, groups)
    notices = [*table.notices, *dataset.notices]
    if roles.kind == "measurements":
        matrix, scales, more = standardise(table, roles.measurements, like.scales if like else ())
        dataset = replace(dataset, vectors=matrix, scales=scales, features=feature_names(scales))
        notices += more
    elif roles.kind == "vectors":
        dataset = replace(dataset, vectors=vectors_in_columns(table, roles.measurements))
    used = {roles.key, roles.text, roles.group, *roles.measurements}
    unused = [name for name in table.columns if name not in used]
    if unused and like is None and choices.measurements is None and not choices.text:
        notices.append(f"Clustering the {roles.kind}; not using {listed(unused, 8)}.")
    if roles.kind == "vectors":
        dimensions = set(roles.measurements)
        table = table.select(name for name in table.columns if name not in dimensions)
    own = table if table.columns else None
    return replace(dataset, table=own, roles=roles, notices=tuple(notices))


def vector_dataset(vectors: Vectors, choices: Choices) -> Dataset:
    if choices.kind not in (None, "vectors") or choices.key or choices.text or choices.group:
        raise BlanketError(
            f"{vectors.source} holds ready-made vectors, so it has no columns or kind to choose. "
            "Give names and groups in files of their own."
        )
    count = len(vectors.matrix)
    dataset = _items(vectors.source, "vectors", count, vectors.keys, vectors.texts, vectors.groups)
    return replace(dataset, vectors=vectors.matrix, notices=vectors.notices + dataset.notices)


def check_like(dataset: Dataset, like: Dataset) -> None:
    if dataset.kind != like.kind:
        raise BlanketError(
            f"{dataset.source} holds {dataset.kind}, but the clusters were made from {like.kind}."
        )
    if dataset.vectors is not None and like.vectors is not None:
        new, old = dataset.vectors.shape[1], like.vectors.shape[1]
        if new != old:
            raise BlanketError(
                f"{dataset.source} has vectors of {new} dimensions, but the clusters were made "
                f"from {old}."
            )


def _has_only_keys(roles: Roles) -> bool:
    return roles.key is not None and roles.key == roles.text


def _items(
    source: str,
    kind: Kind,
    count: int,
    keys: Strings | None,
    texts: Strings | None,
    groups: Strings | None,
) -> Dataset:
    indices, levels = (np.full(count, -1), ()) if groups is None else levels_of(groups)
    return Dataset(
        source,
        kind,
        row_numbers(count) if keys is None else keys,
        np.full(count, "", dtype=object) if texts is None else texts,
        indices,
        levels,
        notices=() if keys is None else _repeat_notices(keys),
        has_keys=keys is not None,
    )


def _repeat_notices(keys: Strings) -> tuple[str, ...]:
    if len(set(keys.tolist())) == len(keys):
        return ()
    repeated = [key for key, count in Counter(keys.tolist()).items() if key and count > 1]
    count = counted(len(repeated), "key")
    return (f"{count} on more than one row; every row is kept: {listed(repeated)}.",) * bool(
        repeated
    )


def _check_keys_are_not_dates(table: Table, column: str) -> None:
    """Dates may be keys, but not a few of them among codes, nor ones without a year or a day."""
    keys = table.texts(column)
    rows = np.flatnonzero(["-" in key and is_date(key) for key in keys])
    if len(rows) < np.count_nonzero(keys != "") or any(re.search("[a-z]", keys[r]) for r in rows):
        check_no_dates(table, column, rows)
