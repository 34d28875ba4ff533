"""Writing a file whole or not at all, and only in the place of one that we wrote."""

import json
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from ..errors import BlanketError
from ..origin import Origin
from .drafts import clear_leftovers, explained, nearest_folder, publish
from .record import EXPORT, Record

Location = str | os.PathLike[str]
Inputs = Sequence[Origin | Location | None]
"""What an output is made from. It replaces none of them, and is no more readable than any."""

Rule = Callable[[Path], bool]
"""Whether the project at this path may be replaced; it may raise with a better reason."""

RUNS = ("cluster", "assign", "code", "diabetes", "risk")
"""The purposes of the files in result folders."""

Drafts = dict[str, tuple[IO[bytes], Rule | None]]

_batch: ContextVar[Drafts | None] = ContextVar("batch", default=None)
# Not a context variable, because the window asks in one thread and writes in another.
_confirmed: dict[Path, Inputs] = {}


@contextmanager
def confirmed(path: Path, inputs: Inputs, in_use: Inputs) -> Iterator[None]:
    """The user has agreed that the block replaces `path`, unless that is an input or in use."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise BlanketError(f"The folder “{path.parent}” is no longer there. Choose another.")
    if target.exists():
        check_replaceable(target, in_use)
    _confirmed[target] = inputs
    try:
        yield
    finally:
        del _confirmed[target]


def origins_of(inputs: Inputs) -> list[Origin]:
    return [
        each if isinstance(each, Origin) else Origin.of(Path(each), is_data=False)
        for each in inputs
        if isinstance(each, Origin) or (each and Path(each).exists())
    ]


def check_replaceable(path: Path, inputs: Inputs, *, is_saved_again: bool = False) -> None:
    """Raise if the existing `path` is an input, or cannot be written.

    With `is_saved_again`, it may be the project or model that was opened.
    """
    with explained(path):
        if not path.is_file():
            raise BlanketError(f"“{path}” is not a file. Give the output a file name.")
        kept = [
            each
            for each in inputs
            if not (is_saved_again and isinstance(each, Origin) and not each.digest)
        ]
        if any(origin.matches(path) for origin in origins_of(kept)):
            raise BlanketError(
                f"“{path}” is one of the input files, and is never overwritten. "
                "Choose another name or folder for the output."
            )
        # Fails for a read-only file, and on Windows for one that Excel holds open.
        path.open("r+b").close()


def not_ours(path: Path) -> BlanketError:
    return BlanketError(
        f"“{path}” is already there, and is not known to be an unchanged output of Blanket "
        "Desktop. Choose another name or folder, or move or delete that file."
    )


def is_unchanged_output(path: Path) -> bool:
    return Record(path.parent).purpose_of(path.name, (EXPORT, *RUNS)) is not None


def was_opened_from(path: Path, inputs: Inputs) -> bool:
    """Whether `path` is the project or model among the inputs, and still as it was then."""
    own = (each for each in inputs if isinstance(each, Origin) and not each.digest)
    return any(origin.is_at(path) and not origin.has_changed() for origin in own)


@contextmanager
def atomic_file(
    path: Location, inputs: Inputs = (), *, rule: Rule | None = None, record: bool = True
) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once the block has finished.

    Without a `rule`, it replaces only an unchanged export.
    """
    with explained(Path(path)), ExitStack() as stack:
        target = Path(path).resolve()
        place = nearest_folder(Path(path).parent if _batch.get() is not None else target.parent)
        if (batch := _batch.get()) is not None:
            batch[Path(path).name] = (draft := tempfile.TemporaryFile(dir=place)), rule  # noqa: SIM115
            yield draft
            return
        inputs = [*inputs, *_confirmed.get(target, ())]
        clear_leftovers(place)
        _check(target, inputs, rule)
        draft = stack.enter_context(tempfile.TemporaryFile(dir=place))
        yield draft
        _check(target, inputs, rule)
        # What the user saves over a project in the window is their work, not a script's output.
        is_recorded = record and not (target in _confirmed and target.suffix == ".blanket")
        publish(
            target.parent, {target.name: draft}, origins_of(inputs), EXPORT if is_recorded else None
        )


@contextmanager
def held_back() -> Iterator[Drafts]:
    """The files that the block writes stay drafts, by name, for the caller to check and publish."""
    drafts: Drafts = {}
    token = _batch.set(drafts)
    try:
        yield drafts
    finally:
        _batch.reset(token)
        for draft, _ in drafts.values():
            draft.close()


def write_bytes(path: Location, data: bytes, inputs: Inputs = ()) -> None:
    with atomic_file(path, inputs) as file:
        file.write(data)


def write_json(path: Location, value: Any, inputs: Inputs = (), rule: Rule | None = None) -> None:
    """Strict JSON: an undefined number must be None, as NaN is refused."""
    with atomic_file(path, inputs, rule=rule) as file:
        file.write(f"{json.dumps(value, indent=2, allow_nan=False)}\n".encode())


def _check(target: Path, inputs: Inputs, rule: Rule | None) -> None:
    origins = origins_of(inputs)
    if not target.exists():
        if not target.parent.exists() and any(each.path == target for each in origins):
            raise BlanketError(f"The folder “{target.parent}” has moved. Choose where to save.")
        return
    check_replaceable(target, inputs, is_saved_again=rule is not None)
    if target in _confirmed or not target.stat().st_size or (rule and rule(target)):
        return
    if target.suffix == ".blanket":
        raise not_ours(target)
    purpose = Record(target.parent).purpose_of(target.name, (EXPORT, *RUNS))
    if purpose is None:
        raise not_ours(target)
    is_same_run = any(not o.digest and o.path and o.path.parent == target.parent for o in origins)
    if purpose != EXPORT and not is_same_run:
        raise BlanketError(
            f"“{target}” belongs to the run in that folder. Choose another name or folder."
        )
