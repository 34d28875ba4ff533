"""From a file to its items. A worker's child process imports this, so: no Qt."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.items.load import (
    dataset_of,
    projector_names,
    read_content,
    with_lookups,
)
from blanket_desktop.clustering.items.roles import find_roles
from blanket_desktop.data.roles import Content, Role, Roles
from blanket_desktop.errors import BlanketError
from blanket_desktop.messages import counted, quoted
from blanket_desktop.progress import Progress

from .reading import FIRST_ROWS, Reading, Request, read_table, stored_reading

_OTHER_USES: dict[Role, str] = {"group": "Group", "key": "ID", "unused": "Not used"}
_USES: dict[Content | None, dict[Role, str]] = {
    None: {"text": "Text to cluster", "input": "Measurement"},
    "texts": {"text": "Text to cluster"},
    "measurements": {"input": "Measurement", "text": "Name"},
    "vectors": {"input": "Dimension", "text": "Name"},
}


def read_items(
    request: Request, earlier: Reading | None, stored: Dataset | None, progress: Progress
) -> Reading:
    """`stored` is a project's own dataset, whose files of names and groups are not at hand."""
    reading = _with_items(request, earlier, None, progress)
    if (dataset := reading.result) is None:
        return reading
    if stored and request.source is None and reading.grid and reading.table:
        rows = np.flatnonzero(np.isin(reading.grid.lines, reading.table.grid.lines))
        if stored.group_names and not (stored.roles.group or dataset.roles.group):
            dataset = replace(dataset, groups=stored.groups[rows], group_names=stored.group_names)
        if any(match.what == "name" for match in stored.matches):
            dataset = replace(dataset, texts=stored.texts[rows])
        dataset = replace(dataset, origins=stored.origins)
    names = request.names or projector_names(request.source, dataset)
    reading = replace(reading, request=replace(reading.request, names=names))
    return _described(reading, with_lookups(dataset, names, request.groups))


def read_new_items(
    request: Request, earlier: Reading | None, like: Dataset, progress: Progress
) -> Reading:
    reading = _with_items(request, earlier, like, progress)
    reading = _described(reading, reading.result) if reading.result else reading
    wanted = ("text_column", "key_column") if like.kind == "texts" else ("key_column",)
    candidates = {option: it for option, it in reading.candidates.items() if option in wanted}
    uses = {role: use.removesuffix(" to cluster") for role, use in reading.uses.items()}
    return replace(reading, follows=True, candidates=candidates, uses=uses)


def reading_of(dataset: Dataset) -> Reading:
    """For a dataset that came with a project. It holds vectors apart from their columns."""
    reading = Reading(Request(None), dataset.source)
    if dataset.table is not None:
        reading = stored_reading(dataset.table, dataset.roles, dataset.kind)
    return _described(reading, dataset)


def same_items(one: Dataset, other: Dataset) -> bool:
    """Whether they give the same vectors; keys and groups may differ."""
    if one.kind != other.kind:
        return False
    if one.vectors is not None and other.vectors is not None:
        return one.vectors is other.vectors or np.array_equal(one.vectors, other.vectors)
    return one.texts is other.texts or np.array_equal(one.texts, other.texts)


def _with_items(
    request: Request, earlier: Reading | None, like: Dataset | None, progress: Progress
) -> Reading:
    kind = like.kind if like else request.choices.kind
    reading = read_table(request, earlier, partial(read_content, kind=kind, progress=progress))
    choices, table = reading.request.choices, reading.table
    content: Any = reading.result if table is None else table
    try:
        if reading.problem is None:
            return replace(reading, result=dataset_of(content, choices, like))
    except BlanketError as error:
        if table is None:
            raise
        reading = replace(reading, problem=error)
    if table is None:
        return reading
    try:
        kind, roles = find_roles(table, replace(choices, kind=kind))
    except BlanketError:
        roles = Roles(choices.key, choices.text, choices.group, inputs=choices.added)
        is_texts = reading.problem and reading.problem.option == "text_column"
        kind = "texts" if is_texts else kind
    return _offering(replace(reading, kind=kind, roles=roles))


def _offering(reading: Reading) -> Reading:
    if (table := reading.table) is None:
        return reading
    names = [name for name, each in table.variables.items() if not each.source]
    worded = sorted(names, key=lambda name: table[name].kind != "text")
    candidates: dict[str, list[str]] = {
        "kind": [kind for kind in _USES if kind],
        "text_column": worded if reading.kind == "texts" else ["", *worded] * bool(reading.kind),
        "group_column": ["", *names],
        "key_column": ["", *names],
    }
    uses = _USES[reading.kind] | _OTHER_USES
    if reading.kind == "texts":  # "Not used" would have people look for a way to use their sites.
        uses["unused"] = "For breakdowns"
    return replace(reading, uses=uses, candidates=candidates)


def _described(reading: Reading, dataset: Dataset) -> Reading:
    if dataset.kind == "vectors":
        # The cells of hundreds of dimensions would take far more memory than the vectors.
        top = reading.table and reading.table.take(np.arange(min(len(dataset), FIRST_ROWS)))
        reading = replace(reading, grid=None, table=top)
    unmatched = [
        (key, cause)
        for match in dataset.matches
        for keys, cause in (
            (match.missing, f"The item has no {match.what} in {match.source}"),
            (match.unused, f"No item fits this key of {match.source}"),
        )
        for key in keys
    ]
    described = replace(
        reading,
        result=dataset,
        rows=len(dataset),
        summary=_summary(dataset),
        notices=dataset.notices,
        kind=dataset.kind,
        roles=dataset.roles,
        unmatched=tuple(unmatched),
    )
    return _offering(described)


def _summary(dataset: Dataset) -> str:
    if dataset.vectors is None:
        text = f"{counted(len(dataset), 'text')} in {quoted(dataset.roles.text or 'text', 24)}"
    elif dataset.kind == "vectors":
        dimensions = counted(dataset.vectors.shape[1], "dimension")
        text = f"{counted(len(dataset), 'vector')} of {dimensions}"
    else:
        text = f"{counted(len(dataset), 'row')} of {counted(len(dataset.scales), 'measurement')}"
    return f"{text}, {counted(len(dataset.group_names), 'group')}" if dataset.group_names else text
