"""The tab's long work. A worker's child process imports this, so: no Qt."""

from dataclasses import dataclass, replace

from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.coding.assess import Assessment, assess
from blanket_desktop.coding.learn import Learnt
from blanket_desktop.progress import Progress

from ..inputs.items import read_items
from ..inputs.reading import Reading, Request


@dataclass(frozen=True, eq=False)
class Judged:
    """A model with its figures. It lags behind the model that makes the suggestions."""

    learnt: Learnt
    figures: Assessment


def judge(learnt: Learnt) -> Judged:
    return Judged(learnt, assess(learnt))


def read_rows(
    request: Request, earlier: Reading | None, stored: Dataset | None, progress: Progress
) -> Reading:
    return for_coding(read_items(request, earlier, stored, progress))


def for_coding(reading: Reading) -> Reading:
    uses = {role: use.replace("to cluster", "to code") for role, use in reading.uses.items()}
    candidates = dict(reading.candidates)
    if not (reading.problem and reading.problem.option == "group_column"):
        candidates.pop("group_column", None)  # The start page asks where the codes are.
    return replace(reading, uses=uses, candidates=candidates, is_for_coding=True)
