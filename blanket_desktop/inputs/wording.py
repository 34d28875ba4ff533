"""Pieces of messages."""

from collections.abc import Sequence


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in text)


def quoted(text: object, width: int = 40) -> str:
    """The user's text in quotes, on one line, shortened and without control characters."""
    shown = printable(str(text)[: width + 1])
    return f"“{shown[: width - 1]}…”" if len(shown) > width else f"“{shown}”"


def listed(texts: Sequence[object], most: int = 5) -> str:
    shown = ", ".join(quoted(text) for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def places(noun: str, numbers: Sequence[int], most: int = 5) -> str:
    """Such as "line 3" or "lines 3, 8"."""
    shown = ", ".join(str(number) for number in numbers[:most])
    more = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {shown}{more}"
