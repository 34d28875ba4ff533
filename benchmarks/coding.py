"""Coding from a few rows: accuracy beside the usual methods, honest intervals, and speed.

It needs the data folder. For SetFit, name a Python that has it in BLANKET_SETFIT_PYTHON.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from blanket_desktop.arrays import Bools, Ints
from blanket_desktop.clustering.items.codes import Codebook
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.coding import edits, start
from blanket_desktop.coding.assess import assess, reach
from blanket_desktop.coding.features import features_of, shuffled
from blanket_desktop.coding.learn import Learnt, learn
from blanket_desktop.coding.queue import next_rows
from blanket_desktop.coding.result import Coding
from blanket_desktop.storage.project import save_project

from .data import CHAPTERS, ICD9, SCRATCH, vector_dataset

_FILES = {
    "Procedures": "icd9cm_procedures.csv",
    "HS 2022": "hs2022.csv",
    "CLINC150": "clinc150.csv",
    "Injuries": "injury_narratives.csv",
    "NHS": "nhs_comments.csv",
}
# The defaults were settled on other seeds.
_SEEDS = range(3)
_DRAWS = range(100, 140)
_BATCH = 25
_OWN = ("rows", "given")


@dataclass(frozen=True)
class Task:
    """`full` has the true codes."""

    coding: Coding
    full: Codebook

    def first(self, size: int, seed: int) -> Coding:
        """With `size` random rows coded, and the app's own random order drawn afresh."""
        full, old = self.full, features_of(self.coding)
        some = np.sort(np.random.default_rng(seed).choice(len(full.rows), size, replace=False))
        book = replace(full, rows=full.rows[some], given=full.given[some], arrived=full.rows[some])
        features = replace(old, order=shuffled(self.coding.embedding, seed))
        vars(features)["wording"] = old.wording
        return replace(self.coding, codebooks=(book,), _cache={"features": features})

    def random(self, size: int, seed: int) -> Learnt:
        return learn(self.first(size, seed))

    def chosen(self, size: int, seed: int) -> Learnt:
        coding = self.first(0, seed)
        while (missing := size - len(coding.codebook().rows)) > 0:
            for row in next_rows(coding, 0, learn(coding), min(missing, _BATCH)):
                answer = self.full.answer(row)
                coding = (
                    edits.skip(coding, row) if answer is None else edits.give(coding, row, answer)
                )
        return learn(coding)

    def finished(self, size: int, seed: int) -> Learnt:
        """After `size` random rows, the less sure half of the others is coded too."""
        coding = self.first(size, seed)
        for share in (1 / 4, 1 / 3):
            learnt, book = learn(coding), coding.codebook()
            left = np.flatnonzero(learnt.sources[self.full.rows] == "predicted")
            ranks = np.argsort(learnt.confidence[self.full.rows[left]], kind="stable")
            some = left[ranks[: int(share * len(left))]]
            rows, given = (np.append(getattr(book, n), getattr(self.full, n)[some]) for n in _OWN)
            coding = replace(coding, codebooks=(replace(book, rows=rows, given=given),))
        return learn(coding)

    def rest(self, learnt: Learnt) -> tuple[Ints, Bools, Bools]:
        """The rows that the model coded, with their true ticks and its own."""
        full = self.full
        left = learnt.sources[full.rows] == "predicted"
        rows, truth = full.rows[left], full.ticks(full.answers)[full.given[left]]
        return rows, truth, full.ticks(learnt.answers)[learnt.given[rows]]


def report(data: Path | None) -> None:
    if data is None:
        print("\nCoding needs --data.")
        return
    tasks = {"ICD-9": _task(ICD9, groups=CHAPTERS)}
    tasks |= {name: _task(data / file) for name, file in _FILES.items()}
    print_accuracies(tasks)
    print_honesty({name: tasks[name] for name in ("Procedures", "Injuries", "NHS")})
    print_speed(tasks["CLINC150"])
    print_window(tasks["CLINC150"])
    if python := os.environ.get("BLANKET_SETFIT_PYTHON"):
        print_setfit(tasks["Procedures"], python)


def print_accuracies(tasks: dict[str, Task]) -> None:
    print("\nAccuracy on the uncoded rows (for NHS, micro F1), as a mean of three draws")
    print(f"  {'':<36}{''.join(f'{name:>11}' for name in tasks)}  first four")
    methods: dict[str, Callable[[Task, int], float]] = {
        "Names alone": lambda task, seed: _f1(*task.rest(task.random(0, seed))[1:])
    }
    for size in (100, 300):
        for peer in ("TF-IDF", "Vectors"):
            methods[f"{size} random: {peer}, logistic"] = partial(_peer, peer, size)
        methods[f"{size} random: Blanket"] = partial(_ours, Task.random, size)
    methods["300 chosen: Blanket"] = partial(_ours, Task.chosen, 300)
    for name, method in methods.items():
        means = [np.mean([method(task, seed) for seed in _SEEDS]) for task in tasks.values()]
        cells = "".join(f"{mean:>11.3f}" for mean in (*means, np.mean(means[:4])))
        print(f"  {name:<36}{cells}", flush=True)


def print_honesty(tasks: dict[str, Task]) -> None:
    print(f"\nWith 200 rows coded, over {len(_DRAWS)} draws: how often the 95% intervals hold the")
    print("truth, how often rows given 85% to 95% are right, and those said to reach 90%")
    for name, task in tasks.items():
        for method in (Task.random, Task.chosen, Task.finished)[: 2 + (name == "Injuries")]:
            found = [_honesty(task, method(task, 200, seed)) for seed in _DRAWS]
            accuracy, shares, given, reached = (np.concatenate(e) for e in zip(*found, strict=True))
            print(
                f"  {name:<12}{method.__name__:<10}accuracy {accuracy.mean():.2f}  shares "
                f"{shares.mean():.2f}  given 90% {given.mean():.2f}  reach {reached.mean():.2f}",
                flush=True,
            )


def print_speed(task: Task) -> None:
    print("\nProcessor seconds, with 300 rows coded")
    random = np.random.default_rng(0)
    vectors = random.standard_normal((1_000_000, 32), dtype=np.float32)
    book = replace(task.full, rows=np.arange(300), given=vectors[:300, :10].argmax(axis=1))
    million = Task(start.start_coding(vector_dataset(vectors)), book)
    for coding in (task.first(300, 0), million.first(300, 0)):
        learnt = learn(coding)
        print(
            f"  {len(coding.dataset):>9,} rows: learning again {_seconds(learn, coding):.3f}, "
            f"the next row {_seconds(next_rows, coding, 0, learnt):.4f}"
        )


def print_window(task: Task) -> None:
    command = [sys.executable, "-m", "benchmarks.coding_window"]
    with tempfile.TemporaryDirectory() as folder:
        save_project(task.first(300, 0), project := Path(folder, "coding.blanket"))
        subprocess.run([*command, project], check=True)


def print_setfit(task: Task, python: str) -> None:
    learnt, texts = task.random(100, 0), task.coding.dataset.texts
    rows, truth, ticks = task.rest(learnt)
    some = np.random.default_rng(0).permutation(len(rows))[:2_000]
    job = {
        "model": "sentence-transformers/all-MiniLM-L6-v2",
        "iterations": 5,  # Its default trains on nine times as many pairs.
        "texts": texts[learnt.coded].tolist(),
        "labels": learnt.truth.argmax(axis=1).tolist(),
        "test_texts": texts[rows[some]].tolist(),
        "test_labels": truth[some].argmax(axis=1).tolist(),
    }
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (path := SCRATCH / "setfit.json").write_text(json.dumps(job), encoding="utf-8")
    command = [python, Path(__file__).with_name("setfit_peer.py"), path]
    accuracy, seconds = json.loads(subprocess.check_output(command).splitlines()[-1])
    first = _seconds(learn, replace(learnt.coding, _cache={}))
    again = _seconds(learn, learnt.coding)
    print(f"\nSetFit on 100 procedures: {accuracy:.3f} after {seconds:.0f} s of training")
    print(f"Blanket: {_f1(truth[some], ticks[some]):.3f} in {again:.3f} s; {first:.2f} s at first")


def _task(path: Path, **options: Path) -> Task:
    dataset = load_dataset(path, **options)
    return task_of(start.start_coding(dataset))


def task_of(coding: Coding) -> Task:
    dataset = coding.dataset
    if not dataset.group_names:
        return Task(coding, start.from_column(dataset, "codes"))
    book, rows = start.from_names(dataset.group_names), np.flatnonzero(dataset.groups >= 0)
    answers = tuple((code,) for code in range(len(book.codes)))
    return Task(coding, replace(book, rows=rows, given=dataset.groups[rows], answers=answers))


def _f1(truth: Bools, ticks: Bools) -> float:
    """With one code in each row, this is the accuracy."""
    return float(2 * (truth & ticks).sum() / (truth.sum() + ticks.sum()))


def _ours(method: Callable[..., Learnt], size: int, task: Task, seed: int) -> float:
    return _f1(*task.rest(method(task, size, seed))[1:])


def _peer(kind: str, size: int, task: Task, seed: int) -> float:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier

    learnt, points = task.random(size, seed), task.coding.embedding.points
    rows, truth, _ = task.rest(learnt)
    if kind == "TF-IDF":
        points = TfidfVectorizer(sublinear_tf=True).fit_transform(task.coding.dataset.texts)
    model = LogisticRegression(C=30, class_weight="balanced", max_iter=500)
    if not task.full.several:
        guesses = model.fit(points[learnt.coded], learnt.truth.argmax(axis=1)).predict(points[rows])
        return float(truth[np.arange(len(rows)), guesses].mean())
    seen, chances = learnt.truth.any(axis=0), np.zeros(truth.shape)
    model = OneVsRestClassifier(model).fit(points[learnt.coded], learnt.truth[:, seen])
    chances[:, seen] = model.predict_proba(points[rows])
    return _f1(truth, (chances > 0.5) | (chances == chances.max(axis=1, keepdims=True)))


def _honesty(task: Task, learnt: Learnt) -> tuple[list[bool], list[bool], Bools, Bools]:
    figures, full = assess(learnt), task.full
    rows, truth, ticks = task.rest(learnt)
    right, known = (truth == ticks).all(axis=1), learnt.features.point_of[full.rows] >= 0
    shares = full.ticks(full.answers)[full.given[known]].mean(axis=0)
    return (
        [bool(figures.accuracy and figures.accuracy.low <= right.mean() <= figures.accuracy.high)],
        [
            bool(code.share and code.share.low <= share <= code.share.high)
            for code, share in zip(figures.codes, shares, strict=False)
        ],
        right[np.abs(learnt.confidence[rows] - 0.9) < 0.05],
        right[~np.isin(rows, reach(learnt, 0.9).left)],
    )


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    before = time.process_time()
    work(*arguments)
    return time.process_time() - before
