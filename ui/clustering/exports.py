"""What the Clustering tab gives to its exports."""

from functools import partial
from math import ceil

from PySide6.QtGui import QImage

from blanket_desktop.clustering.charts import map_chart, themes_chart
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.errors import BlanketError
from blanket_desktop.figures.figure import Figure
from blanket_desktop.findings.small_counts import FEWEST

from ..frame.exporting import Exporter, ask_to_include
from ..frame.tab import Tab
from ..frame.waiting import wait_for
from ..views.treemap import OUT_OF_SIGHT
from .workspace import Workspace

_IMAGE_WIDTH = 3_000


def connect_exports(tab: Tab, workspace: Workspace) -> Exporter:
    """Fills the workspace's Export menu, and serves its panels' Export buttons."""
    exporter = Exporter(
        tab,
        "Clustering",
        lambda: workspace.session.result,
        lambda: _wants_texts(tab, workspace.session.result),
        lambda view: _picture(workspace, view),
    )

    def export_new_items() -> None:
        if placed := workspace.new_items.placed:
            new = placed.assignment
            exporter.offer("Assignment", (placed.result, new), new.dataset.origins)

    workspace.export_menu.addActions(list(exporter.actions.values()))
    workspace.breakdown.export_requested.connect(partial(exporter.offer, "Breakdown"))
    workspace.table_one.export_requested.connect(partial(exporter.offer, "TableOne"))
    workspace.new_items.export_requested.connect(export_new_items)
    workspace.compare.export_requested.connect(
        lambda: exporter.offer("Comparison", workspace.compare.comparison)
    )
    return exporter


def _wants_texts(tab: Tab, result: Clustering) -> bool:
    kind = result.dataset.kind
    stars = f", not even the {len(result.starred):,} that you starred" * bool(result.starred)
    own = "texts" if kind == "texts" else "names"
    rest = "" if kind == "measurements" else f" The clusters’ names are still made from the {own}."
    return ask_to_include(
        tab,
        "items",
        f"Should the report include the items’ own {own} and IDs?",
        f"They may be patient data. Without them it has no quotations{stars}, and hides counts "
        f"under {FEWEST}.{rest}",
    )


def _picture(workspace: Workspace, view: str) -> QImage | Figure:
    if chart := {"sizes": themes_chart, "flat_map": map_chart}.get(view):
        return wait_for(workspace, "Drawing…", partial(chart, workspace.session.result))
    if view == "map":
        workspace.map.catch_up()
        return workspace.map.scatter.figure()
    if workspace.treemap.missed:  # Hidden, it has not drawn the latest change.
        raise BlanketError(OUT_OF_SIGHT)
    treemap = workspace.treemap.view
    return treemap.image(min(max(2, ceil(_IMAGE_WIDTH / max(treemap.width(), 1))), 8))
