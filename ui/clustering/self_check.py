"""Whether the views really drew the ICD-9 example."""

from collections.abc import Iterator

from blanket_desktop.assets import FOAMTREE
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.errors import BlanketError

from ..frame.tab import CheckStep
from ..views.treemap import TreemapView
from .workspace import Workspace


def check_views(workspace: Workspace) -> Iterator[CheckStep]:
    result = workspace.session.result
    tree, embedder = result.tree, result.embedding.embedder
    assert embedder is not None
    clusters = len(tree.children(ROOT))
    yield f"{tree.sizes[ROOT]:,} diagnoses are in {clusters} clusters, by {embedder.description}."

    yield from check_treemap(workspace.treemap.view, clusters)

    scatter = workspace.map.scatter
    yield lambda: not workspace.map.missed
    picture = scatter.canvas.grab().toImage()
    places = (scatter.pixel_of(item) * picture.devicePixelRatio() for item in tree.order[::100])
    shades = {picture.pixel(place) for place in places if picture.valid(place)}
    if len(shades) < min(clusters, 4):
        raise BlanketError("The 3D map is blank. Update this computer’s graphics driver.")
    yield "The 3D map drew its points."


def check_treemap(treemap: TreemapView, clusters: int) -> Iterator[CheckStep]:
    yield lambda: treemap.is_ready or treemap.banner.has_error
    if not treemap.is_ready:
        raise BlanketError(treemap.banner.text())
    yield lambda: treemap.cells()
    if len(treemap.cells()) != clusters:
        raise BlanketError("The treemap did not draw every cluster.")
    if FOAMTREE.folder() and not treemap.has_foamtree:
        raise BlanketError("FoamTree is installed, but did not load. Install it again.")
    yield f"{'FoamTree' if treemap.has_foamtree else 'The built-in treemap'} drew every cluster."
