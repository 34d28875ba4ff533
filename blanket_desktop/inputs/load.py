"""A data file, with its names and groups, to a `Dataset`."""

from pathlib import Path

import numpy as np

from ..progress import Progress, silent
from .dataset import Dataset
from .ranges import narrowest_ranges, parse_ranges
from .tables import read_table


def load_dataset(
    path, *, names=None, groups=None, key_column=None, text_column=None, group_column=None,
    kind=None, sheet=None, like=None, progress: Progress = silent,
) -> Dataset:  # fmt: skip
    path = Path(path)
    table = vectors = None
    if path.suffix == ".npy":
        vectors = np.load(path).astype(np.float32, copy=False)
        keys = np.arange(1, len(vectors) + 1).astype(str).astype(object)
        texts = np.full(len(keys), "", dtype=object)
        if names:
            named = read_table(names)
            keys, texts = (named.texts(column) for column in named.columns[:2])
    else:
        table = read_table(path, sheet)
        keys = table.texts(key_column or table.columns[0])
        texts = table.texts(text_column or table.columns[1])
    rows, labels = np.full(len(keys), -1), []
    if groups:
        grouped = read_table(groups)
        bounds, labels = (grouped.texts(column) for column in grouped.columns[:2])
        ranges = parse_ranges([bound.lower() for bound in bounds])
        rows = narrowest_ranges([key.lower() for key in keys], ranges)
    elif table is not None and "group" in table.columns:
        labels, rows = np.unique(table.texts("group"), return_inverse=True)
    found = "texts" if vectors is None else "vectors"
    return Dataset(path.name, found, keys, texts, rows, tuple(labels), vectors, table=table)
