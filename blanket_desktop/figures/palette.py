"""The colours of every figure, view and report, as "#rrggbb"."""

from functools import lru_cache

INK = "#1c2530"
"""The colour of text, which a dark window swaps for its own."""
GREY = "#9aa0a6"
"""For references, and for what belongs to no cluster or group."""

# Four of Okabe and Ito's colours, then each as far as can be from those before it, under normal
# sight and the three kinds of colour blindness at once. None is the red of an alarm.
# fmt: off
SERIES = (
    "#0072b2", "#e69f00", "#009e73", "#56b4e9", "#6c3699", "#a27500", "#d8cffc", "#903600",
    "#7ef3ab", "#8790fc", "#a2c6a2", "#516c48", "#bd75c6", "#7e3f63", "#c6cf36", "#907599",
    "#00d8cf", "#cf6c5a", "#7e6cd8", "#fccf7e", "#4851bd", "#75bd63", "#b44863", "#994899",
    "#999900",
)
# fmt: on
BLUE, ORANGE = SERIES[:2]
CLASSES = (BLUE, ORANGE)
"""Without the outcome, and with it."""


def distinct_colours(count: int) -> list[str]:
    """A place keeps its colour whatever the count. After 25, they return lighter or darker."""
    tints = (("#ffffff", 0), ("#ffffff", 0.4), ("#000000", 0.25), ("#ffffff", 0.2))
    rounds = (divmod(place, len(SERIES)) for place in range(count))
    return [blend(SERIES[place], *tints[turn % len(tints)]) for turn, place in rounds]


def ordered_colours(count: int) -> list[str]:
    """From light to dark, so that the order shows without colour vision too."""
    stops = ("#ecd23c", "#5fbf6b", "#21918c", "#35608d", "#46307e")
    places = (divmod(step * (len(stops) - 1) / max(count - 1, 1), 1) for step in range(count))
    return [blend(stops[int(at)], stops[int(at) + (share > 0)], share) for at, share in places]


def channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


@lru_cache(maxsize=4096)
def blend(colour: str, other: str, share: float) -> str:
    """`colour` with a share of `other` mixed in."""
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()


@lru_cache(maxsize=4096)
def readable_on(colour: str) -> str:
    """Dark or white text, whichever has more contrast with the colour."""
    weights = zip((0.2126, 0.7152, 0.0722), channels(colour), strict=True)
    return (
        INK if sum(weight * (part / 255) ** 2.2 for weight, part in weights) > 0.28 else "#ffffff"
    )
