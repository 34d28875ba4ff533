"""Breakdowns, Table 1 and the report, in CPU time."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd

from blanket_desktop import cluster
from blanket_desktop.clustering.charts import map_chart
from blanket_desktop.clustering.describe.findings import breakdown, table_one
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.documents.word import word_file
from blanket_desktop.exports.report import report_document
from blanket_desktop.findings.charts import breakdown_chart
from blanket_desktop.findings.sentences import sentences

SIZES = (200, 20_000, 200_000)


def report(data: Path | None) -> None:
    step_seconds(patients(100))  # The imports are not timed.
    columns = [step_seconds(patients(size)) for size in SIZES]
    print(f"\n{'Milliseconds of CPU':<36}" + "".join(f"{size:>10,}" for size in SIZES))
    for step in columns[0]:
        print(f"  {step:<34}" + "".join(f"{1000 * column[step]:>10,.0f}" for column in columns))


def patients(count: int) -> Clustering:
    """Twelve subgroups in six measurements, with a site, dates and an age that were not used."""
    random = np.random.default_rng(0)
    kind = random.integers(0, 12, count)
    measured = random.normal(0, 4, (12, 6))[kind] + random.normal(size=(count, 6))
    table = {f"test {name}": each.round(2) for name, each in zip("abcdef", measured.T, strict=True)}
    days = np.datetime64("2024-01-01") + random.integers(0, 500, count) + 10 * kind
    others = {
        "site": np.char.add("Site ", (random.integers(0, 8, count) + kind // 6).astype(str)),
        "date": days.astype(str),
        "sent": (days + random.integers(0, 86_400, count).astype("m8[s]")).astype(str),
        "age": random.integers(18, 90, count),
    }
    return cluster(
        pd.DataFrame(table | others), measurements=list(table), clusters=12, by=["site", "date"]
    )


def step_seconds(result: Clustering) -> dict[str, float]:
    table = result.dataset.table
    assert table is not None
    # As in a project that has just been opened, no column has been grouped yet.
    result = replace(result, dataset=replace(result.dataset, table=table.take(slice(None))))

    def shown(column: str, level: int = 1) -> object:
        found = breakdown(result, column, level=level)
        return sentences(found), breakdown_chart(found, "column")

    steps: dict[str, Callable[[], object]] = {
        "First breakdown by a category": lambda: shown("site"),
        "First breakdown by a date": lambda: shown("date"),
        "First breakdown by a timestamp": lambda: shown("sent"),
        "First breakdown by a number": lambda: shown("age"),
        "By the date again": lambda: shown("date"),
        "The same at level 2": lambda: shown("date", 2),
        "Table 1": lambda: table_one(result).rows(),
        "Flat map": lambda: map_chart(result),
        "Word report": lambda: word_file(report_document(result)),
    }
    seconds = {}
    for name, step in steps.items():
        start = process_time()
        step()
        seconds[name] = process_time() - start
    return seconds
