"""The colours of every figure, view and report, as "#rrggbb"."""

from functools import lru_cache

INK = "#1c2530"
"""The colour of text, which a dark window swaps for its own."""
GREY = "#9aa0a6"
"""For references, and for what belongs to no cluster or group."""

# fmt: off
SERIES = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
)
# fmt: on
BLUE, ORANGE = SERIES[:2]
CLASSES = (BLUE, ORANGE)
"""Without the outcome, and with it."""


def distinct_colours(count: int) -> list[str]:
    return [SERIES[place % len(SERIES)] for place in range(count)]


def channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


@lru_cache(maxsize=4096)
def blend(colour: str, other: str, share: float) -> str:
    """`colour` with a share of `other` mixed in."""
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()
