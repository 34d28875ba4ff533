"""The plots of the Quality and Compare panels."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from blanket_desktop.clustering.build.compare import Comparison
from blanket_desktop.clustering.colours import blend
from blanket_desktop.clustering.result import CountChoice

from ...widgets.plain import tooltip
from ...widgets.plot import Plot
from ...widgets.theme import colours
from ..session import Session
from .profiles import Profile, profiles_under


class SilhouettePlot(Plot):
    node_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(y_label="Silhouette")
        self.setAccessibleName("Silhouette plot")
        self.hideAxis("bottom")
        self.profiles: list[Profile] = []
        self._notes: dict[int, str] = {}

    def draw(self, session: Session, parent: int) -> None:
        """The children of `parent`, with any selected one standing out."""
        result, chosen = session.result, session.selection.node
        assert result.scores is not None
        self.clear()
        self.profiles = profiles_under(result.tree, result.scores, parent)
        means = result.scores.nodes
        self._notes = {
            each.node: f"{result.titles[each.node]}\nSilhouette {means[each.node]:z.2f}"
            for each in self.profiles
        }
        for profile in self.profiles:
            colour = session.colouring.of_node[profile.node]
            if chosen in self._notes and chosen != profile.node:
                colour = blend(colour, colours().surface, 0.7)
            steps = pg.PlotCurveItem(
                profile.edges, profile.heights, stepMode="center", fillLevel=0, brush=colour
            )
            # The fill is drawn in strips, between which smoothing would leave seams.
            steps.opts["antialias"] = False
            steps.setPen(pg.mkPen(colour))
            self.addItem(steps)
        if self.profiles:
            mean = result.scores.levels[result.tree.depth[parent]]
            self.addLine(y=0, pen=pg.mkPen(colours().disabled))
            self.addLine(y=mean, pen=pg.mkPen(colours().text, style=Qt.PenStyle.DashLine))
        self.setXRange(0, 1, padding=0.01)

    def _node_at(self, place: QPoint) -> int | None:
        along = self.getPlotItem().vb.mapSceneToView(self.mapToScene(place)).x()
        under = (each for each in self.profiles if each.edges[0] <= along <= each.edges[-1])
        return next((each.node for each in under), None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (node := self._node_at(event.position().toPoint())) is not None:
            self.node_clicked.emit(node)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (node := self._node_at(event.pos())) is not None:
            QToolTip.showText(event.globalPos(), tooltip(self._notes[node]), self)
            return True
        return bool(super().viewportEvent(event))


def draw_count_choice(plot: Plot, choice: CountChoice) -> None:
    plot.clear()
    accent = colours().accent
    plot.plot(
        choice.counts,
        choice.scores,
        pen=pg.mkPen(accent, width=2),
        symbol="o",
        symbolSize=5,
        symbolPen=None,
        symbolBrush=accent,
    )
    plot.addLine(
        x=choice.chosen,
        pen=pg.mkPen(colours().text, style=Qt.PenStyle.DashLine),
        label=f"chosen: {choice.chosen}",
        labelOpts={"position": 0.12, "color": colours().text},
    )


def draw_ranking(plot: Plot, comparison: Comparison) -> None:
    plot.clear()
    rows, theme = comparison.rows, colours()
    places = -np.arange(len(rows))
    rest = blend(theme.accent, theme.surface, 0.6)
    plot.addItem(
        pg.BarGraphItem(
            x0=0,
            y=places,
            height=0.66,
            width=[row.overall for row in rows],
            brushes=[theme.accent, *[rest] * (len(rows) - 1)],
            pen=pg.mkPen(None),
        )
    )
    axis = plot.getAxis("left")
    # A linkage goes by its own name, which leaves the table room for all its columns.
    names = [row.name.removesuffix(")").rpartition("(")[2] for row in rows]
    axis.setTicks([list(zip(places.tolist(), names, strict=True))])
    axis.setWidth(max(map(plot.fontMetrics().horizontalAdvance, names)) + 14)
    plot.getAxis("bottom").setTickSpacing(0.5, 0.5)
    plot.setXRange(0, 1.08, padding=0.04)
