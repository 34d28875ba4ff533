"""A piece of work and the events that running it gives. The child imports this, so: no Qt."""

import inspect
import pkgutil
import sys
import time
import traceback
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from blanket_desktop.errors import BlanketError

from ..log import without_data

# Each report repaints the window, which without a graphics card takes the job's processor time.
_SECONDS_BETWEEN_REPORTS = 0.2


class Event(Enum):
    PROGRESS = auto()
    PARTIAL = auto()
    DONE = auto()
    FAILED = auto()

    @property
    def is_last(self) -> bool:
        return self in (Event.DONE, Event.FAILED)


Send = Callable[[Event, Any], None]


@dataclass(frozen=True)
class Failure:
    """`error` is for the user and may quote their data; `log_entry` never does."""

    error: BlanketError
    log_entry: str

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        if isinstance(error, BlanketError):
            # A copy, without the traceback that would keep the job's data alive.
            own = BlanketError(error.message, option=error.option, column=error.column)
            return cls(own, without_data(error))
        if isinstance(error, MemoryError):
            message = "The computer ran out of memory. Close other programs, or use fewer rows."
        else:
            if sys.stderr and sys.stderr.isatty():
                traceback.print_exception(error)
            message = (
                f"Blanket Desktop met an unexpected problem ({type(error).__name__}: {error}). "
                "Help > Open the Log shows where it happened."
            )
        return cls(BlanketError(message), without_data(error))


@dataclass(frozen=True)
class Job:
    """`function` may be named as "module:function", to keep a heavy import out of the window."""

    function: Callable[..., Any] | str
    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]

    @property
    def name(self) -> str:
        if isinstance(self.function, str):
            return self.function
        return getattr(self.function, "__qualname__", "a job")

    def run(self, send: Send) -> None:
        """Send any progress and partial results, and then exactly one last event."""
        try:
            answer = self._call(send)
            if isinstance(answer, Generator):
                answer = _drain(answer, send)
        except Exception as error:
            send(Event.FAILED, Failure.of(error))
        else:
            send(Event.DONE, answer)

    def _call(self, send: Send) -> Any:
        named = self.function
        function = pkgutil.resolve_name(named) if isinstance(named, str) else named
        keywords = dict(self.keywords)
        if _takes_progress(function):
            keywords.setdefault("progress", _Reporter(send))
        return function(*self.arguments, **keywords)


def _takes_progress(function: Callable[..., Any]) -> bool:
    try:
        return "progress" in inspect.signature(function).parameters
    except ValueError:  # Some built-in functions have no signature.
        return False


def _drain(steps: Generator[Any, None, Any], send: Send) -> Any:
    while True:
        try:
            partial = next(steps)
        except StopIteration as end:
            return end.value
        send(Event.PARTIAL, partial)


class _Reporter:
    """Passes on every new stage, but no more steps of it than an eye can follow."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._stage = ""
        self._last_report = 0.0

    def __call__(self, stage: str, done: float) -> None:
        now = time.monotonic()
        if stage != self._stage or now - self._last_report >= _SECONDS_BETWEEN_REPORTS:
            self._stage, self._last_report = stage, now
            self._send(Event.PROGRESS, (stage, float(done)))
