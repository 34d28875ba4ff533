"""What the Clustering tab gives to its exports."""

from math import ceil

from PySide6.QtGui import QImage

from blanket_desktop.figures.figure import Figure

from ..frame.exporting import Exporter
from ..frame.tab import Declined, Tab
from ..widgets import dialogs
from .workspace import Workspace

_WITHOUT, _WITH = "Leave the items out", "Include the items"
_IMAGE_WIDTH = 3_000


def connect_exports(tab: Tab, workspace: Workspace) -> Exporter:
    """Fills the workspace's Export menu, and serves its panels' Export buttons."""
    exporter = Exporter(
        tab,
        "Clustering",
        lambda: workspace.session.result,
        lambda: _wants_texts(tab, workspace.session.result.dataset.kind),
        lambda view: _picture(workspace, view),
    )

    def export_new_items() -> None:
        if placed := workspace.new_items.placed:
            new = placed.assignment
            exporter.offer("Assignment", (placed.result, new), new.dataset.origins)

    workspace.export_menu.addActions(list(exporter.actions.values()))
    workspace.new_items.export_requested.connect(export_new_items)
    workspace.compare.export_requested.connect(
        lambda: exporter.offer("Comparison", workspace.compare.comparison)
    )
    return exporter


def _wants_texts(tab: Tab, kind: str) -> bool:
    own = "texts" if kind == "texts" else "names"
    if kind == "measurements":
        rest = "with their names and means"
    else:
        rest = f"whose names are made of words from the items’ {own}"
    answer = dialogs.ask(
        tab,
        f"Should the report include the items’ own {own} and IDs?",
        f"They may be patient data. Without them it has the scores and the clusters, {rest}.",
        [_WITHOUT, _WITH, "Cancel"],
    )
    if answer not in (_WITHOUT, _WITH):
        raise Declined
    return answer == _WITH


def _picture(workspace: Workspace, view: str) -> QImage | Figure:
    if view == "map":
        return workspace.map.scatter.figure()
    treemap = workspace.treemap.view
    return treemap.image(min(max(2, ceil(_IMAGE_WIDTH / max(treemap.width(), 1))), 8))
