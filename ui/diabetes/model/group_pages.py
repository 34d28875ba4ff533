"""A validation in parts: by subgroup and site, and against simpler models."""

from PySide6.QtWidgets import QWidget

from blanket_desktop.diabetes import wording
from blanket_desktop.diabetes.charts import decision_chart, roc_chart, subgroup_charts
from blanket_desktop.diabetes.risk.calibration import RiskCheck
from blanket_desktop.messages import listed

from ...widgets.layouts import column, empty_layout, row
from ...widgets.plain import label
from ..parts import Card, ChartCard, FigureTable
from .evidence import Evidence, EvidencePage


class _Groups(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.summary = label()
        self.charts = [ChartCard(hugs=True) for _ in range(2)]
        self.table = FigureTable(title)
        charts = row(*((chart, 1) for chart in self.charts))
        self.setLayout(column(label(title, "title"), self.summary, charts, self.table))

    def show_check(self, check: RiskCheck, threshold: float, summary: str) -> None:
        self.summary.setText(summary)
        figures = subgroup_charts(check)
        for place, card in enumerate(self.charts):
            card.show_figure(figures[place] if figures else None)
        self.table.setVisible(bool(check.subgroups))
        if check.subgroups:
            table = wording.subgroup_table(check, threshold)
            self.table.show_table(table, fitted=(0, 1, 2))


class SubgroupsPage(EvidencePage):
    def __init__(self) -> None:
        super().__init__()
        self.groups, self.sites = _Groups("By subgroup"), _Groups("Each site left out in turn")
        self.column.setSpacing(18)
        self.column.addWidget(self.groups)
        self.column.addWidget(self.sites)
        self.column.addStretch()

    def show_evidence(self, evidence: Evidence) -> None:
        check, sites, threshold = evidence.check, evidence.by_site, evidence.model.threshold
        summary = f"There are no subgroups. Choose some under {_choosing(evidence)}."
        if check.subgroups:
            summary = (
                f"{_faults(check)} Sensitivity and specificity are at a threshold of "
                f"{threshold * 100:g}%."
            )
        self.groups.show_check(check, threshold, summary)
        self.sites.setVisible(sites is not None)
        if sites:
            summary = (
                "Each site's risks come from a model of the other sites: "
                f"{wording.risk_summary(sites)}. {_faults(sites)}"
            )
            self.sites.show_check(sites, threshold, summary)


class RivalsPage(EvidencePage):
    def __init__(self) -> None:
        super().__init__()
        self.hint = label(role="muted")
        self.verdicts = column()
        self.charts = [ChartCard() for _ in range(2)]
        self.column.addWidget(label("Against simpler ways to tell the risk", "title"))
        self.column.addLayout(self.verdicts)
        self.column.addWidget(self.hint)
        self.column.addLayout(row(*((chart, 1) for chart in self.charts)), 100)
        self.column.addStretch(1)

    def show_evidence(self, evidence: Evidence) -> None:
        check, threshold = evidence.check, evidence.model.threshold
        empty_layout(self.verdicts)
        for each in check.comparisons:
            card = Card()
            card.body.addWidget(label(wording.comparison_verdict(each, threshold)))
            self.verdicts.addWidget(card)
        what = "a smaller model or an existing score" if evidence.size else "an existing score"
        self.hint.setText(f"To compare with {what}, choose it under {_choosing(evidence)}.")
        for chart, draw in zip(self.charts, (roc_chart, decision_chart), strict=True):
            chart.show_figure(draw(check, threshold) if check.comparisons else None)


def _choosing(evidence: Evidence) -> str:
    return "“Study”" if evidence.size else "“File and risks”"


def _faults(check: RiskCheck) -> str:
    if not any(group.check for group in check.subgroups):
        return wording.SUBGROUP_NOTE
    found: dict[str, list[str]] = {}
    for group in check.subgroups:
        for fault in group.check.faults if group.check else ():
            found.setdefault(fault, []).append(f"{group.column}: {group.level}")
    if not found:
        return "No group is clearly miscalibrated."
    text = " ".join(f"The risks are {how} for {listed(names, 4)}." for how, names in found.items())
    return text + " Among many groups, one may be off by chance." * (not check.faults)
