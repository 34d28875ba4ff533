"""Inputs for the benchmarks. What is slow to make is kept under build/benchmarks."""

import csv
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from blanket_desktop.arrays import Matrix
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.locations import resource

ICD9 = resource("samples", "icd9_diagnoses.csv")
CHAPTERS = resource("samples", "icd9_chapters.csv")
SECTIONS = resource("samples", "icd9_sections.csv")
SCRATCH = Path(__file__).resolve().parent.parent / "build" / "benchmarks"


def cached_file(name: str, write: Callable[[Path], object]) -> Path:
    path = SCRATCH / name
    if not path.exists():
        SCRATCH.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"draft-{name}")
        write(draft)
        draft.replace(path)
    return path


def icd9_texts() -> list[str]:
    with ICD9.open(encoding="utf-8", newline="") as file:
        return [row["value"] for row in csv.DictReader(file)]


def icd9_vectors() -> Matrix:
    """The sample's MiniLM vectors, 17,553 by 384, of length 1."""

    def write(path: Path) -> None:
        from blanket_desktop.models.registry import MINILM
        from blanket_desktop.text.sentences import SentenceModel

        distinct, places = np.unique(icd9_texts(), return_inverse=True)
        np.save(path, SentenceModel(MINILM).embed(distinct.tolist())[places])

    return np.load(cached_file("icd9.npy", write))


def vectors_file(rows: int, dimensions: int = 100) -> Path:
    """Overlapping clusters within clusters, three levels deep."""

    def write(path: Path) -> None:
        random = np.random.default_rng(0)
        centres = np.zeros((1, dimensions), dtype=np.float32)
        for count, spread in ((25, 1.0), (500, 0.7), (max(500, rows // 100), 0.5), (rows, 0.6)):
            parents = centres[random.integers(len(centres), size=count)]
            centres = parents + spread * random.standard_normal(parents.shape, dtype=np.float32)
        np.save(path, centres)

    return cached_file(f"vectors-{rows}x{dimensions}.npy", write)


def joined_texts(rows: int) -> dict[str, int]:
    """Distinct texts, each with the row of the diagnosis that starts it; a nearby one ends it."""
    random, known = np.random.default_rng(0), [text.lower().split() for text in icd9_texts()]
    made: dict[str, int] = {}
    while len(made) < rows:
        draws = random.integers([0, -300, 4, 2], [len(known), 300, 7, 5], (rows, 4))
        for start, apart, head, tail in draws.tolist():
            end = known[min(max(start + apart, 0), len(known) - 1)]
            made.setdefault(" ".join(known[start][:head] + end[-tail:]), start)
    return dict(islice(made.items(), rows))


def texts_file(rows: int, copies: int = 0) -> Path:
    """With `copies`, that many more rows all give one further answer."""

    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            lines = csv.writer(file)
            lines.writerow(["key", "text"])
            texts = [*joined_texts(rows), *["acute pain"] * copies]
            lines.writerows((f"T{row}", text) for row, text in enumerate(texts))

    return cached_file(f"texts-{rows}-{copies}.csv", write)


def records_file(rows: int) -> Path:
    """Texts with a site, a date and an age, to filter by and break down."""

    def write(path: Path) -> None:
        random = np.random.default_rng(0)
        columns = {
            "key": [f"T{row}" for row in range(rows)],
            "text": joined_texts(rows),
            "site": [f"Site {site}" for site in random.integers(1, 13, rows)],
            "date": np.datetime64("2022-01-01") + random.integers(730, size=rows),
            "age": random.integers(18, 95, rows),
        }
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])

    return cached_file(f"records-{rows}.csv", write)


def labelled_texts(folder: Path | None) -> Iterator[Dataset]:
    for path in sorted(folder.glob("*.csv")) if folder else ():
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            names = next(csv.reader(file), [])
        if {"key", "text", "group"} <= set(names):
            yield load_dataset(path, text_column="text", group_column="group")


def vector_dataset(vectors: Matrix) -> Dataset:
    keys = np.arange(len(vectors)).astype(str).astype(object)
    blank = np.full(len(vectors), "", dtype=object)
    return Dataset("vectors", "vectors", keys, blank, np.full(len(vectors), -1), vectors=vectors)
