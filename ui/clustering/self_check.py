"""The ICD-9 example, run through the tab as a user would run it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.errors import BlanketError

from ..shell.tab import CheckStep

if TYPE_CHECKING:
    from .tab import ClusteringTab


def check_example(tab: "ClusteringTab") -> Iterator[CheckStep]:
    tab.open_example()
    yield tab.can_run
    tab.run()
    yield lambda: tab.can_save() and not tab.is_running()
    workspace = tab.workspace
    result, treemap = workspace.session.result, workspace.treemap.view
    tree, embedder = result.tree, result.embedding.embedder
    assert embedder is not None
    clusters = len(tree.children(ROOT))
    yield f"{tree.sizes[ROOT]:,} diagnoses are in {clusters} clusters, by {embedder.description}."

    yield lambda: treemap.is_ready
    yield lambda: treemap.cells()
    if len(treemap.cells()) != clusters:
        raise BlanketError("The treemap did not draw every cluster.")
    yield f"{'FoamTree' if treemap.has_foamtree else 'The built-in treemap'} drew every cluster."

    scatter = workspace.map.scatter
    picture = scatter.canvas.grab().toImage()
    places = (scatter.pixel_of(item) * picture.devicePixelRatio() for item in tree.order[::100])
    shades = {picture.pixel(place) for place in places if picture.valid(place)}
    if len(shades) < min(clusters, 4):
        raise BlanketError("The 3D map is blank. Update this computer’s graphics driver.")
    yield "The 3D map drew its points."
