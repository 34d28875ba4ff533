"""How far a result can be trusted, in words that every view shares."""

from typing import NamedTuple

from ..evidence import DOUBTFUL, STABLE, Structure
from ..result import Clustering

ABOUT_STABILITY = (
    "The top level was made again several times, each from a random two thirds of the items (of a "
    "sample, in a large file). Stability is how much of a cluster came back, from 0 to 1."
)


class Verdict(NamedTuple):
    headline: str
    advice: str
    is_warning: bool = False


def describe_stability(share: float) -> str:
    shown = round(share, 2)
    return "stable" if shown >= STABLE else "doubtful" if shown >= DOUBTFUL else "unstable"


def verdict(result: Clustering) -> Verdict | None:
    """None if nothing was measured, as in a project from release 1 or a tree of one cluster."""
    if not result.stability:
        return None
    found = result.structure and result.structure.verdict
    if found == "none":
        return Verdict(
            "No subgroups were found",
            "The rows cluster no better than they do with each column shuffled. The clusters only "
            "cut the table into parts, so do not report them as findings.",
            is_warning=True,
        )
    if found == "continuum":
        return Verdict(
            "No separate subgroups were found",
            "The columns vary together, but one cloud of rows with the same correlations splits "
            "about as well. Read the clusters as bands along a range, not as distinct types.",
            is_warning=True,
        )
    total = len(result.stability)
    stable = sum(describe_stability(share) == "stable" for share in result.stability.values())
    if stable == total:
        counted = "every top-level cluster is stable"
        advice = "The clusters come back when the analysis is repeated on part of the items."
    else:
        verb = "are" if stable > 1 else "is"
        counted = f"{stable or 'none'} of {total} top-level clusters {verb} stable"
        advice = (
            f"{'The rest' if stable else 'They'} change when the analysis is repeated on part of "
            "the items. Read them before you quote their sizes; merge them, or try another number."
        )
    if found:
        return Verdict(f"The data has subgroups; {counted}", advice, not stable)
    if result.dataset.kind != "texts":
        advice += " There are too few rows to test whether the data has subgroups at all."
    return Verdict(counted.capitalize(), advice, not stable)


def describe_structure(structure: Structure) -> str:
    figures = (
        f"A few trial clusters account for {structure.explained:.0%} of the variation, against "
        f"{structure.shuffled:.0%} with each column shuffled and {structure.one_cloud:.0%} in one "
        "cloud with the same correlations."
    )
    return figures + " A column, or the data's main axis, has separate peaks." * structure.peaked
