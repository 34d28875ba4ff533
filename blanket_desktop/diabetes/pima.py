"""The Pima example, and how the paper treats its columns. Its codebook lies beside it."""

from collections.abc import Sequence

from ..data.codebook import aliases_in
from ..locations import resource
from ..spelling.names import name_key

EXAMPLE = resource("samples", "pima_diabetes.arff")
UNCLUSTERED = (0, 6)
"""The places of pregnancies and pedigree, which the paper keeps from mean shift."""


def places_in_paper(names: Sequence[str]) -> list[int] | None:
    """Each column's place among the paper's eight, if the names are just those."""
    columns = aliases_in(EXAMPLE.name)
    place_of = {name_key(name): place for place, known in enumerate(columns) for name in known}
    places = [place_of.get(name_key(name), -1) for name in names]
    return places if sorted(places) == list(range(len(columns))) else None
