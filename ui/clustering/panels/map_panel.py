"""The 3D scatter of the items."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QSizePolicy

from blanket_desktop.arrays import Matrix

from ...views.cloud import MOST_AT_REST
from ...views.scatter import ScatterView
from ...widgets.layouts import column, row
from ...widgets.plain import label, tool_button, tooltip
from ..parts.item_text import cluster_of, item_facts, shortened
from ..selection import Selection
from ..session import Change, Session
from .panel import Panel

_TITLE = "Map of similar items"
_CONTROLS = (
    "Each point is an item, and similar items lie close together. Drag to turn, scroll to zoom, "
    "drag with the right button to slide, and click a point to select it."
)


class MapPanel(Panel):
    map_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.SELECTION | Change.COLOURS | Change.MAP, lag=120)
        self.scatter = ScatterView(_TITLE)
        self.scatter.describe = self._describe
        self.scatter.point_clicked.connect(self._select_point)
        self.scatter.legend_clicked.connect(lambda band: session.select_band(band, self))
        self.caption = label(role="muted", wrap=False)
        self.caption.setToolTip(tooltip(_CONTROLS))
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.draw_button = tool_button("Draw the map", "Draw the map")
        self.draw_button.clicked.connect(self.map_requested)
        reset = tool_button("Reset view", "Reset the view of the map")
        reset.clicked.connect(self.scatter.reset_view)
        self.header = row((self.caption, 1), self.draw_button, reset)
        self.header.setContentsMargins(8, 3, 2, 0)
        self.setLayout(column(self.header, (self.scatter, 1)))
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._working = False
        self._shown: Matrix = np.empty((0, 3), dtype=np.float32)

    def forget(self) -> None:
        self.scatter.clear()
        self._explain()

    def set_working(self, working: bool) -> None:
        self._working = working
        if self.session.has_result:
            self._explain()

    def refresh(self, change: Change) -> None:
        session = self.session
        colouring, selection = session.colouring, session.selection
        if Change.RESULT in change:
            self.scatter.camera.reset()
        if change & (Change.MAP | Change.TREE):
            self._shown = self._placed_positions()
            self._explain()
        if change & (Change.MAP | Change.COLOURS):
            self.scatter.title = session.filter.titled(_TITLE)
            self.scatter.set_points(
                self._shown,
                colouring.labels,
                colouring.colours,
                colouring.names,
                kept=session.filter.kept,
            )
        self.scatter.highlight(None if selection.is_everything else selection.members(session.tree))
        if session.chooser is not self:
            self.scatter.legend.clearSelection()

    def _placed_positions(self) -> Matrix:
        result, positions = self.session.result, self.session.positions
        if positions is None:
            return np.full((len(result.dataset), 3), np.nan, dtype=np.float32)
        if not result.embedding.set_aside:
            return positions
        return np.where(result.tree.leaf_of[:, None] >= 0, positions, np.float32("nan"))

    def _explain(self) -> None:
        result = self.session.result
        is_mapped = result.positions is not None
        text = _TITLE if is_mapped else "First sketch (PCA)"
        if len(result.dataset) > MOST_AT_REST:
            text += f": a sample of {MOST_AT_REST:,}"
        self.caption.setText(text)
        self.draw_button.setVisible(not is_mapped and not self._working)

    def _describe(self, item: int) -> str:
        result = self.session.result
        lines = [shortened(result.dataset.label(item)), *item_facts(result, item)]
        if bands := self.session.colouring.bands:
            lines.append(f"{bands.variable.label}: {bands.names[bands.codes[item]]}")
        return "\n".join([*lines, f"Cluster: {cluster_of(result, item)}"])

    def _select_point(self, item: int) -> None:
        if item >= 0:
            self.session.select_item(item)
        else:
            self.session.select(Selection())
