"""Notices, and the pieces that messages are made of."""

from collections.abc import Sequence
from dataclasses import dataclass

_SIGNS = {code: 0x2400 + code for code in range(32) if code != 9} | dict.fromkeys(b"\n\v\f\r", 10)
_SIGNS |= dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD)


@dataclass(frozen=True)
class Notice:
    """Something that was assumed, substituted or left out, which the user may want to overrule.

    `option` is the API's keyword that overrules it, and `column` or `lines` what it is about. A
    notice that quotes cells or keys is `private`, and stays out of whatever is made to be shared.
    """

    text: str
    option: str = ""
    column: str = ""
    lines: tuple[int, ...] = ()
    private: bool = True

    def __str__(self) -> str:
        return with_flag(self.text, self.option)


def flag(option: str) -> str:
    """The command line's name for a keyword of the API."""
    return "--header-line" if option == "header" else "--" + option.replace("_", "-")


def with_flag(text: str, option: str) -> str:
    return f"{text.removesuffix('.')} ({flag(option)})." if option else text


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in text)


def writable(text: str) -> str:
    """With a visible sign for each character that XML, and so Word and SVG, cannot hold."""
    return text.replace("\r\n", "\n").translate(_SIGNS)


def quoted(text: object, width: int = 40) -> str:
    """The user's text in quotes, on one line, shortened and without control characters."""
    shown = printable(str(text)[: width + 1])
    return f"“{shown[: width - 1]}…”" if len(shown) > width else f"“{shown}”"


def listed(texts: Sequence[object], most: int = 5) -> str:
    shown = ", ".join(quoted(text) for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def series(phrases: Sequence[str], last_joint: str = "and") -> str:
    """Such as "a, b and c"."""
    return f" {last_joint} ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def shown(value: float | None, form: str = ".2f") -> str:
    """A number in a format, or a dash if it is undefined."""
    return "–" if value is None or value != value else f"{value:z{form}}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """In whole numbers, but never 0% of some, or 100% of not all."""
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def places(noun: str, numbers: Sequence[int], most: int = 5) -> str:
    """Such as "line 3" or "lines 3, 8"."""
    shown = ", ".join(str(number) for number in numbers[:most])
    more = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {shown}{more}"
