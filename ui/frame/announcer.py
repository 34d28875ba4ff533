"""How a session tells its views what has changed. No Qt."""

from collections.abc import Callable
from enum import Flag
from typing import Generic, TypeVar

Changes = TypeVar("Changes", bound=Flag)


class Announcer(Generic[Changes]):
    def __init__(self) -> None:
        self._subscribers: list[tuple[Changes, Callable[[Changes], object]]] = []

    def subscribe(self, interests: Changes, callback: Callable[[Changes], object]) -> None:
        self._subscribers.append((interests, callback))

    def _announce(self, change: Changes) -> None:
        for interests, callback in self._subscribers:
            if change & interests:
                callback(change)
