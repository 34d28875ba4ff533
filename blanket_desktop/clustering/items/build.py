"""A table or vectors to a `Dataset`."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ...arrays import Ints, Strings
from ...data.encoding import zero_notices
from ...data.guess import as_category
from ...data.levels import levels_of
from ...data.roles import Choices, Content, Roles
from ...data.table import Table
from ...errors import BlanketError
from ...messages import Notice, counted, listed
from ...readers.cells import strings
from ...readers.vectors.matrix import Vectors
from ...spelling.dates import is_date, moments
from .dataset import Dataset
from .dimensions import vectors_in_columns
from .lookups import check_no_dates
from .roles import choices_like, find_roles
from .scales import fit_scales, scales_like, standardise


def table_dataset(table: Table, choices: Choices, like: Dataset | None = None) -> Dataset:
    notices: list[Notice] = []
    if like is None:
        kind, roles = find_roles(table, choices)
        scales = fit_scales(table, roles.inputs) if kind == "measurements" else ()
        notices += [*table.notices_about(roles.named), *roles.notices()]
    else:
        choices = choices_like(table, like, choices)
        scales, more = scales_like(table, like.scales, like.table) if like.table else ((), [])
        if scales:
            choices = replace(choices, inputs=tuple(scale.column for scale in scales))
            table = replace(
                table, variables={**table.variables, **{s.column: s.variable for s in scales}}
            )
        kind, roles = find_roles(table, choices)
        if _has_only_keys(roles) and not _has_only_keys(like.roles):
            raise BlanketError(f"{table.source} has only keys, and no column of texts.")
        notices += [*table.grid.notices, *more]
    dataset = _table_items(table, kind, roles)
    if kind == "measurements":
        notices += zero_notices(table, [each.variable for each in scales])
        dataset = replace(dataset, vectors=standardise(table, scales), scales=scales)
    elif kind == "vectors":
        dataset = replace(dataset, vectors=vectors_in_columns(table, roles.inputs))
        table = table.select(
            name for name in table.grid.columns if roles.of(table[name]) != "input"
        )
    own = table if table.variables else None
    return replace(dataset, table=own, roles=roles, notices=(*notices, *dataset.notices))


def vector_dataset(vectors: Vectors, choices: Choices) -> Dataset:
    if choices.kind not in (None, "vectors") or choices.key or choices.text or choices.group:
        raise BlanketError(
            f"{vectors.source} holds ready-made vectors, so it has no columns or kind to choose. "
            "Give names and groups in files of their own."
        )
    groups = None if vectors.groups is None else levels_of(vectors.groups)
    count = len(vectors.matrix)
    dataset = _items(vectors.source, "vectors", count, vectors.keys, vectors.texts, groups)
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


def _table_items(table: Table, kind: Content, roles: Roles) -> Dataset:
    keys = table.texts(roles.key) if roles.key else None
    texts = keys if _has_only_keys(roles) else table.prose(roles.text) if roles.text else None
    if roles.key and table.grid.letters:
        _check_keys_are_not_dates(table, roles.key)
    groups = None
    if roles.group:
        group = as_category(table, roles.group)
        groups = np.nan_to_num(table.values(group), nan=-1).astype(np.intp), group.levels
    return _items(table.source, kind, len(table), keys, texts, groups)


def _items(
    source: str,
    kind: Content,
    count: int,
    keys: Strings | None,
    texts: Strings | None,
    groups: tuple[Ints, tuple[str, ...]] | None,
) -> Dataset:
    indices, levels = groups or (np.full(count, -1), ())
    return Dataset(
        source,
        kind,
        strings(map(str, range(1, count + 1))) if keys is None else keys,
        np.full(count, "", dtype=object) if texts is None else texts,
        indices,
        levels,
        notices=() if keys is None else _repeat_notices(keys),
        has_keys=keys is not None,
    )


def _repeat_notices(keys: Strings) -> tuple[Notice, ...]:
    if len(set(keys.tolist())) == len(keys):
        return ()
    repeated = [key for key, count in Counter(keys.tolist()).items() if key and count > 1]
    count = counted(len(repeated), "key")
    notice = Notice(f"{count} on more than one row; every row is kept: {listed(repeated)}.")
    return (notice,) if repeated else ()


def _check_keys_are_not_dates(table: Table, column: str) -> None:
    """Dates may be keys, but not a few of them among codes, nor ones without a year or a day."""
    keys = table.texts(column)
    rows = np.flatnonzero(["-" in key and is_date(key) for key in keys])
    if (
        len(rows) < np.count_nonzero(keys != "")
        or np.isnat(moments(keys[rows].tolist(), "dmy")).any()
    ):
        check_no_dates(table, column, rows)
