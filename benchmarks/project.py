"""What follows a run: editing, searching, saving, exporting and assigning."""

import csv
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import numpy as np

from blanket_desktop.clustering.build.run import run_clustering
from blanket_desktop.clustering.describe.explore import keywords, neighbours_of
from blanket_desktop.clustering.describe.scores import scored
from blanket_desktop.clustering.describe.search import Search
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.edit.assign import assign
from blanket_desktop.clustering.edit.review import Reviewer
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.exports.report import write_report
from blanket_desktop.exports.results import write_results
from blanket_desktop.exports.tables import export_table
from blanket_desktop.storage.project import open_project, save_project

from .data import CHAPTERS, ICD9, icd9_texts, texts_file

SETTINGS = ClusterSettings(clusters=19)


def report(data: Path | None) -> None:
    datasets = [
        load_dataset(texts_file(200)),
        load_dataset(ICD9, groups=CHAPTERS),
        load_dataset(texts_file(200_000)),
    ]
    columns = [step_seconds(dataset) for dataset in datasets]
    print(f"\n{'Milliseconds':<28}" + "".join(f"{len(dataset):>10,}" for dataset in datasets))
    for step in columns[0]:
        print(f"  {step:<26}" + "".join(f"{1000 * column[step]:>10,.0f}" for column in columns))
    print_assignment(data)


def step_seconds(dataset: Dataset) -> dict[str, float]:
    start = perf_counter()
    result = run_clustering(dataset, SETTINGS)
    seconds = {"The run": perf_counter() - start}
    with tempfile.TemporaryDirectory() as folder:
        for name, step in _steps(result, Path(folder)).items():
            start = perf_counter()
            step()
            seconds[name] = perf_counter() - start
    return seconds


def _steps(result: Clustering, folder: Path) -> dict[str, Callable[[], object]]:
    """An edit's time includes the colours, which the views need before they can redraw."""
    top, leaf = result.tree.children(ROOT), int(result.tree.leaf_of[0])
    search, reviewer = Search(result.dataset, result.embedding), Reviewer(result.embedding)
    moved = edits.move_items(result, [1], top[-1])
    new = load_dataset([f"{text}, recurrent" for text in icd9_texts()[::17][:1_000]])
    return {
        "Index the words, once": lambda: (keywords(result, ROOT), search.prepare()),
        "Rename": lambda: edits.rename(result, top[0], "Renamed").groups.colours,
        "Merge top-level clusters": lambda: edits.merge(result, top[:2]).groups.colours,
        "Move items": lambda: edits.move_items(result, range(20), top[-1]).groups.colours,
        "Move a cluster": lambda: edits.move_clusters(result, top[:1], top[1]).groups.colours,
        "Split a leaf": lambda: edits.split_again(result, leaf, 2).groups.colours,
        "Split a top-level cluster": lambda: edits.split_again(result, top[0], 10).groups.colours,
        "Score again": lambda: scored(moved),
        "Search by substring": lambda: search.containing("acute in"),
        "Search by meaning": lambda: search.by_meaning("broken leg"),
        "An item's neighbours": lambda: neighbours_of(result, 0),
        "Review, first": lambda: reviewer.review(result),
        "Review, after an edit": lambda: reviewer.review(moved),
        "Save": lambda: save_project(result, folder / "saved.blanket"),
        "Reopen": lambda: open_project(folder / "saved.blanket"),
        "Export to Excel": lambda: export_table(result, folder / "items.xlsx"),
        "Report, with texts": lambda: write_report(result, folder / "report.html", True),
        "Report, without": lambda: write_report(result, folder / "report.html"),
        "Write the results folder": lambda: write_results(result, folder / "results"),
        "Assign 1,000 new texts": lambda: assign(result, new),
    }


def print_assignment(data: Path | None) -> None:
    """A tenth of the sample is held out, and 500 of the rest are moved to random leaves."""
    from sklearn.neighbors import NearestNeighbors

    random = np.random.default_rng(0)
    texts = random.permutation(np.array(icd9_texts(), dtype=object)).tolist()
    held_out, kept = texts[: len(texts) // 10], texts[len(texts) // 10 :]
    result = run_clustering(load_dataset(kept), SETTINGS)
    assignment = assign(result, load_dataset(held_out))
    oracle = NearestNeighbors(n_neighbors=1, metric="cosine").fit(result.embedding.vectors)
    nearest = oracle.kneighbors(result.embedding.embed_texts(held_out))[1][:, 0]
    top = np.append(result.tree.ancestors_at(1), -1)
    shares = {
        "Held out, in their nearest item's top-level cluster": top[assignment.leaf_of]
        == top[result.tree.leaf_of[nearest]],
        "Held out, unsure": assignment.unsure,
    }
    leaves = random.choice(np.flatnonzero(result.tree.is_leaf), 500)
    edited = edits.place_items(result, random.choice(len(kept), 500, replace=False), leaves)
    own = assign(edited, load_dataset(kept))
    shares["Own items, back in their leaves"] = own.leaf_of == edited.tree.leaf_of
    if data and (path := data / "clinc150.csv").exists():
        with path.open(encoding="utf-8", newline="") as file:
            everyday = [row["text"] for row in csv.DictReader(file)]
        shares["CLINC150, unsure"] = assign(result, load_dataset(everyday)).unsure
    print("\nAssigning to the ICD-9 tree")
    for name, hits in shares.items():
        print(f"  {name:<54}{np.mean(hits):>7.1%}")
