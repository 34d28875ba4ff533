"""What the filters did: who is left after each, the clusters in 3D, and every row's hardness."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from blanket_desktop.arrays import Array, Matrix
from blanket_desktop.diabetes import wording
from blanket_desktop.diabetes.analysis import Analysis
from blanket_desktop.diabetes.charts import flow_chart
from blanket_desktop.diabetes.learners import z_scored
from blanket_desktop.diabetes.paper.pipeline import NO_CLUSTER, STEP_OF_FATE
from blanket_desktop.figures.palette import distinct_colours
from blanket_desktop.numerics.pca import pca

from ...views.figure import FigureView
from ...views.scatter import ScatterView
from ...widgets.plain import label
from ...widgets.table import ArrayTable, TableColumn
from ...workers.task import Task
from ..parts import Card

_FATES = np.array(
    [
        reason and f"{wording.STAGE_NAMES[STEP_OF_FATE[fate] + 1]}: {reason}"
        for fate, reason in wording.FATE_REASONS.items()
    ],
    dtype=object,
)


def _positions(analysis: Analysis) -> Matrix:
    cohort = analysis.cohort
    (points,) = z_scored(cohort.matrix()[:, cohort.clustered_columns(analysis.settings.attributes)])
    axes = pca(points.astype(np.float32), 3)
    return np.pad(axes, ((0, 0), (0, 3 - axes.shape[1])))


class FiltersPage(QSplitter):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._analysis: Analysis | None = None
        self._task = Task(self)
        self.flow = FigureView()
        self.scatter = ScatterView("Mean-shift clusters")
        self.table = ArrayTable()
        self.table.setAccessibleName("Hardness of each patient")
        self.only_removed = QCheckBox("Only removed patients")

        left, right = Card(), Card()
        left.body.addWidget(label("Patients left after each step", "heading"))
        left.body.addWidget(self.flow, 1)
        note = "Only the paper's protocol scores just the last group. The risk model uses everyone."
        left.body.addWidget(label(note, "muted"))
        right.body.addWidget(label("Mean-shift clusters", "heading"))
        right.body.addWidget(self.scatter, 1)
        pictures = QHBoxLayout(top := QWidget())
        pictures.setContentsMargins(14, 12, 14, 4)
        pictures.addWidget(left, 1)
        pictures.addWidget(right, 2)
        heading = QHBoxLayout()
        heading.addWidget(label("How hard each patient is to classify", "heading"), 1)
        heading.addWidget(self.only_removed)
        rows = QVBoxLayout(bottom := QWidget())
        rows.setContentsMargins(14, 4, 14, 12)
        rows.addLayout(heading)
        rows.addWidget(self.table)
        self.addWidget(top)
        self.addWidget(bottom)
        self.setSizes([360, 280])

        self.scatter.describe = self._describe
        self.scatter.point_clicked.connect(self._point_clicked)
        self.scatter.legend_clicked.connect(self._cluster_clicked)
        self.table.row_selected.connect(self._row_selected)
        self.only_removed.toggled.connect(self._fill_table)

    def show_analysis(self, analysis: Analysis) -> None:
        before, self._analysis = self._analysis, analysis
        if before is None or before.filtering is not analysis.filtering:
            self._draw(analysis)
        elif before.learner_hardness is analysis.learner_hardness:
            return
        self._fill_table()

    def _draw(self, analysis: Analysis) -> None:
        self.flow.show_figure(flow_chart(analysis))
        self.scatter.clear()
        self._task.start(_positions, analysis, on_done=partial(self._show_points, analysis))

    def _show_points(self, analysis: Analysis, positions: Matrix) -> None:
        filtering = analysis.filtering
        hues = distinct_colours(int(filtering.clusters.max()) + 1)
        self.scatter.set_points(
            positions,
            filtering.clusters,
            hues,
            [f"Cluster {number + 1}" for number in range(len(hues))],
            ~filtering.kept,
            "Removed",
        )

    def _row_selected(self, row: int) -> None:
        if not self._task.busy:
            self.scatter.highlight(np.array([row]))

    def _fill_table(self) -> None:
        if (analysis := self._analysis) is None:
            return
        cohort, filtering = analysis.cohort, analysis.filtering
        hardness = filtering.hardness

        def measure(title: str, values: Array, help: str) -> TableColumn:
            return TableColumn(title, values, ".2f", help)

        columns = [TableColumn("Row", cohort.rows + 1, help="The row of the table, from 1")]
        if cohort.roles.key:
            columns.append(
                TableColumn("Patient", cohort.table.texts(cohort.roles.key)[cohort.rows])
            )
        columns += [
            TableColumn("Outcome", cohort.labels, lambda label: cohort.outcome.names[int(label)]),
            measure("kDN", hardness.kdn, "Share of the k nearest patients with the other outcome"),
            measure("DN", hardness.dn, "kDN averaged over every smaller k"),
            measure("DS", hardness.ds, "Size of the patient's leaf in a tree; 0 is alone"),
            measure("DCP", hardness.dcp, "Share of the pruned tree's leaf with the same outcome"),
            measure(
                "log CL", hardness.log_cl, "Log of the likelihood under the patient's own class"
            ),
            measure(
                "log CLD",
                hardness.log_cld,
                "CL less the other class's; below 0 that one fits better",
            ),
        ]
        if analysis.learner_hardness is not None:
            help = "Share of six classifiers that get the patient wrong"
            columns.append(measure("Learners", analysis.learner_hardness, help))
        clusters = np.where(filtering.clusters == NO_CLUSTER, np.nan, filtering.clusters + 1)
        columns += [
            TableColumn("Cluster", clusters, ".0f"),
            TableColumn("Removed by", _FATES[filtering.fates]),
        ]
        shown = np.flatnonzero(~filtering.kept) if self.only_removed.isChecked() else None
        self.table.set_columns(columns, shown)

    def _describe(self, row: int) -> str:
        assert self._analysis is not None
        cohort, fate = self._analysis.cohort, self._analysis.filtering.fates[row]
        name = cohort.outcome.names[int(cohort.labels[row])]
        return f"Row {cohort.rows[row] + 1:,}: {name}\n{_FATES[fate] or 'Kept'}"

    def _point_clicked(self, row: int) -> None:
        self.scatter.highlight(np.array([row]) if row >= 0 else None)
        self.table.select_row(row)

    def _cluster_clicked(self, cluster: int) -> None:
        assert self._analysis is not None
        self.scatter.highlight(np.flatnonzero(self._analysis.filtering.clusters == cluster))
