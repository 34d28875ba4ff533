"""Tables and datasets as plain data for saved files: a JSON-able dictionary and named arrays.

Restoring raises KeyError, TypeError or ValueError if the data does not fit together.
"""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from ..arrays import Array, State
from ..clustering.items.dataset import KINDS, Dataset, Match
from ..clustering.items.scales import Scale
from ..data.roles import Roles
from ..data.table import Table
from ..inputs.column import Column
from ..origin import origins_state, restore_origins
from ..readers.tables.layout import Layout


def table_state(table: Table) -> State:
    arrays: dict[str, Array] = {"lines": table.lines}
    for place, column in enumerate(table.content.values()):
        if column.cells is not None or column.spans is not None:
            arrays[f"texts{place}"] = column.take(slice(None)).texts()
        if column.values is not None:
            arrays[f"numbers{place}"] = column.values
    meta = {
        "source": table.source,
        "columns": list(table.columns),
        "declared": [column.declared for column in table.content.values()],
        "notices": list(table.notices),
        "layout": asdict(table.layout),
        "letters": dict(table.letters),
        "origins": origins_state(table.origins),
    }
    return meta, arrays


def restore_table(meta: Mapping[str, Any], arrays: Mapping[str, Array]) -> Table:
    count = len(arrays["lines"])
    content = {}
    for place, (name, declared) in enumerate(zip(meta["columns"], meta["declared"], strict=True)):
        texts, numbers = f"texts{place}", f"numbers{place}"
        content[str(name)] = Column(
            _rows(arrays[texts], count, "O") if texts in arrays or numbers not in arrays else None,
            _rows(arrays[numbers], count, "f") if numbers in arrays else None,
            declared=declared,
        )
    lines, layout = _rows(arrays["lines"], count, "i"), Layout(**meta["layout"])
    notices, letters = tuple(map(str, meta["notices"])), dict(meta["letters"])
    origins = restore_origins(meta.get("origins", ()))
    return Table(str(meta["source"]), content, lines, notices, layout, letters, origins=origins)


def dataset_state(dataset: Dataset) -> State:
    meta: dict[str, Any] = {
        "source": dataset.source,
        "kind": dataset.kind,
        "group_names": list(dataset.group_names),
        "features": list(dataset.features),
        "notices": list(dataset.notices),
        "roles": dataset.roles and asdict(dataset.roles),
        "scales": [asdict(scale) for scale in dataset.scales],
        "matches": [vars(match) for match in dataset.matches],
        "has_keys": dataset.has_keys,
        "origins": origins_state(dataset.origins),
        "table": None,
    }
    arrays: dict[str, Array] = {"groups": dataset.groups}
    for name, texts in (("keys", dataset.keys), ("texts", dataset.texts)):
        meta[f"{name}_column"] = dataset.column_holding(texts)
        if meta[f"{name}_column"] is None:
            arrays[name] = texts
    if dataset.vectors is not None:
        arrays["vectors"] = dataset.vectors
    if dataset.table is not None:
        meta["table"], own = table_state(dataset.table)
        arrays |= {f"table/{name}": array for name, array in own.items()}
    return meta, arrays


def restore_dataset(meta: Mapping[str, Any], arrays: Mapping[str, Array]) -> Dataset:
    count = len(arrays["groups"])
    own = {
        name.removeprefix("table/"): arrays[name] for name in arrays if name.startswith("table/")
    }
    table = None if meta["table"] is None else restore_table(meta["table"], own)
    keys, texts = (
        _rows(table.texts(column) if table and column else arrays[name], count, "O")
        for name, column in (("keys", meta["keys_column"]), ("texts", meta["texts_column"]))
    )
    groups, group_names = _rows(arrays["groups"], count, "i"), tuple(map(str, meta["group_names"]))
    if meta["kind"] not in KINDS or not -1 <= groups.min() <= groups.max() < len(group_names):
        raise ValueError("unknown kind or group")
    if table is not None and len(table) != count:
        raise ValueError("the table does not have one row for each item")
    vectors = None if meta["kind"] == "texts" else _rows(arrays["vectors"], count, "f", 2)
    return Dataset(
        str(meta["source"]),
        meta["kind"],
        keys,
        texts,
        groups.astype(np.intp, copy=False),
        group_names,
        None if vectors is None else vectors.astype(np.float32, copy=False),
        tuple(map(str, meta["features"])),
        table,
        tuple(map(str, meta["notices"])),
        meta["roles"] and Roles(**_with_tuples(meta["roles"])),
        tuple(Scale(**_with_tuples(scale)) for scale in meta["scales"]),
        tuple(Match(**_with_tuples(match)) for match in meta["matches"]),
        bool(meta["has_keys"]),
        restore_origins(meta.get("origins", ())),
    )


def _rows(array: Array, count: int, kind: str, dimensions: int = 1) -> Array:
    if array.ndim != dimensions or len(array) != count or array.dtype.kind != kind:
        raise ValueError("an array has the wrong shape or type")
    return array


def _with_tuples(fields: Any) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in dict(fields).items()}
