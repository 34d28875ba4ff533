"""How one job and its events cross between the window and the child.

Pickle's protocol 5 writes an array from its own memory to the socket and reads it straight into
its new home, and the socket gives up the GIL at every frame, so nothing is copied and the window
keeps moving. Both ends are this program: no pickle ever comes from a file.
"""

import dataclasses
import pickle
import threading
from io import BufferedIOBase
from typing import Any

from .job import Event, Job


class _Snapshot(pickle.Pickler):
    """The window's other threads go on filling a result's caches while it is being sent."""

    def reducer_override(self, value: Any) -> Any:
        if not dataclasses.is_dataclass(value) or isinstance(value, type):
            return NotImplemented
        match value.__reduce_ex__(5):
            case (make, arguments, dict(state), *rest):
                held = state.copy().items()
                copies = {name: each.copy() if type(each) is dict else each for name, each in held}
                return (make, arguments, copies, *rest)
            case reduced:
                return reduced


def send_job(stream: BufferedIOBase, job: Job) -> None:
    _Snapshot(stream, protocol=5).dump(job)
    stream.flush()


class EventWriter(pickle.Pickler):
    """One per job. Its memo lasts between events, so whatever was sent once is not sent again."""

    def __init__(self, stream: BufferedIOBase, job: Job) -> None:
        super().__init__(stream, protocol=5)
        self._stream = stream
        self._lock = threading.Lock()
        self._parts = _parts_of(job)
        self._places = {id(part): place for place, part in enumerate(self._parts)}

    def reducer_override(self, value: Any) -> Any:
        place = self._places.get(id(value))
        return NotImplemented if place is None else (_PartOfJob, (place,))

    def send(self, event: Event, value: Any) -> None:
        with self._lock:  # The engine may report progress from several threads.
            self.dump((event, value))
            self._stream.flush()


class EventReader(pickle.Unpickler):
    """Reads what an `EventWriter` wrote; parts of the job come back as the very same objects."""

    def __init__(self, stream: BufferedIOBase, job: Job) -> None:
        super().__init__(stream)
        self._parts = _parts_of(job)

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _PartOfJob.__name__):
            return self._parts.__getitem__
        return super().find_class(module, name)


class _PartOfJob:
    """Stands in the stream for something that the window already has."""


def _parts_of(job: Job) -> list[Any]:
    """The job's arguments and, for dataclasses, their fields, in a fixed order."""
    parts = [*job.arguments, *job.keywords.values()]
    for part in parts:  # The list grows as it is walked.
        if dataclasses.is_dataclass(part) and not isinstance(part, type):
            parts.extend(getattr(part, field.name) for field in dataclasses.fields(part))
    return parts
