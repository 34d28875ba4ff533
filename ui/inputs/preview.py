"""Reading a file for the window, which shows what was understood even when that is not enough."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from blanket_desktop.inputs.profile import Holds, holds
from blanket_desktop.inputs.vectors import Vectors

from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.clustering.items.load import (
    dataset_of,
    projector_names,
    read_content,
    with_lookups,
)
from blanket_desktop.data.opening import open_table
from blanket_desktop.data.roles import Choices, Roles
from blanket_desktop.data.table import Table
from blanket_desktop.errors import BlanketError
from blanket_desktop.progress import Progress, silent
from blanket_desktop.readers.tables.layout import Layout
from blanket_desktop.readers.tables.read import Pasted, sheet_names

PREVIEW_ROWS = 200
_PREVIEW_COLUMNS = 300
_PREVIEW_DIMENSIONS = 12


@dataclass(frozen=True)
class Request:
    """A file and everything that the user has said about it."""

    source: Path | Pasted
    layout: Layout = field(default_factory=Layout)
    choices: Choices = field(default_factory=Choices)
    names: Path | None = None
    groups: Path | None = None

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(
            each for each in (self.source, self.names, self.groups) if isinstance(each, Path)
        )


@dataclass(frozen=True, eq=False)
class Preview:
    """Has a `result` or a `problem`. `head` is the top of the table, as far as it was read."""

    request: Request
    result: Dataset | Table | None = None
    problem: str = ""
    head: Table | None = None
    sheets: tuple[str, ...] = ()
    content: dict[str, Holds] = field(default_factory=dict)
    is_table: bool = True

    @property
    def roles(self) -> Roles | None:
        return self.result.roles if isinstance(self.result, Dataset) else None


def preview_table(request: Request) -> Preview:
    layout = request.layout
    try:
        table = open_table(
            request.source,
            layout.sheet,
            separator=layout.separator,
            header=layout.header,
            decimal=layout.decimal,
        )
    except BlanketError as error:
        return _unread(request, error)
    return replace(_described(request, table), result=table)


def preview_dataset(request: Request, progress: Progress = silent) -> Preview:
    try:
        content = read_content(request.source, request.layout, request.choices.kind, progress)
    except BlanketError as error:
        return _unread(request, error)
    preview = _described(request, content)
    try:
        dataset = dataset_of(content, request.choices)
        names = request.names or projector_names(request.source, dataset)
        dataset = with_lookups(dataset, names, request.groups)
    except BlanketError as error:
        return replace(preview, problem=str(error))
    return replace(preview, request=replace(request, names=names), result=dataset)


def _head_of(table: Table) -> Table:
    """Plain texts only, so that it does not drag the whole file's bytes along."""
    top = table.take(slice(PREVIEW_ROWS))
    for column in top.content.values():
        column.texts()
    return top


def _unread(request: Request, error: BlanketError) -> Preview:
    source = request.source
    sheets = sheet_names(source) if isinstance(source, Path) else ()
    return Preview(request, problem=str(error), sheets=sheets)


def _described(request: Request, content: Table | Vectors) -> Preview:
    if isinstance(content, Vectors):
        corner = content.matrix[:PREVIEW_ROWS, :_PREVIEW_DIMENSIONS].T
        shown = {f"Dimension {n}": [f"{x:.4g}" for x in row] for n, row in enumerate(corner, 1)}
        return Preview(request, head=open_table(shown, content.source), is_table=False)
    # The last columns stay too, because a group often follows hundreds of dimensions.
    columns = dict.fromkeys(content.columns[:_PREVIEW_COLUMNS] + content.columns[-10:])
    kinds = {name: holds(content, name) for name in columns}
    return Preview(
        request, head=_head_of(content.select(columns)), sheets=content.sheets, content=kinds
    )
