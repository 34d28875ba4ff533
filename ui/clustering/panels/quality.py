"""How good the clusters are: in words, as silhouettes, against the groups, and why so many."""

from html import escape

from PySide6.QtWidgets import QScrollArea, QWidget

from blanket_desktop.clustering.charts import count_chart, groups_chart, silhouette_chart
from blanket_desktop.clustering.describe import quality
from blanket_desktop.clustering.describe.names import non_answer_node
from blanket_desktop.clustering.describe.scores import describe_silhouette
from blanket_desktop.clustering.result import Clustering, Scores
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.figures.palette import blend

from ...views.figure import FigureView
from ...widgets.layouts import column, row, split
from ...widgets.plain import label
from ...widgets.tab_pages import TabPages
from ...widgets.theme import colours
from ..session import Change, Session
from .details_panel import TextPane
from .panel import Panel

_SILHOUETTE = (
    "A silhouette runs from −1 to 1: how much nearer an item is to its own cluster than to the "
    "next. It compares runs on the same data{}."
)
_OF_TEXTS = (
    "Texts mention several things at once, so good themes too score under 0.2. Go by stability, "
    "and by reading."
)
_AGREEMENT = (
    "Agreement is 0 for chance and 1 for a perfect match. The groups played no part in making "
    "the clusters."
)


def trust(result: Clustering) -> str:
    """The verdict, then each top-level cluster's stability, the weakest first."""
    judged = quality.verdict(result)
    if judged is None:
        return ""
    rows = "".join(
        f"<tr><td width='110'><b>{share:.2f}</b> {quality.describe_stability(share)}</td>"
        f"<td><a href='node:{node}'>{escape(result.titles[node])}</a></td></tr>"
        for node, share in sorted(result.stability.items(), key=lambda pair: pair[1])
    )
    figures = quality.describe_structure(result.structure) if result.structure else ""
    return (
        f"<h3>{escape(judged.headline)}</h3><p>{escape(judged.advice)}</p>"
        "<table width='100%' cellspacing='4'><tr class='quiet'><td>Stability</td><td>Cluster</td>"
        f"</tr>{rows}</table><p class='quiet'>{quality.ABOUT_STABILITY} {figures}</p>"
        "<p class='gap'>&nbsp;</p>"
    )


def summary(result: Clustering, scores: Scores) -> str:
    of_texts = result.dataset.kind == "texts"
    apart = non_answer_node(result.dataset, result.tree) is not None
    rows = "".join(
        f"<tr><td>{level}</td><td>{count - apart:,}</td>"
        f"<td><b>{score:z.2f}</b> {escape(describe_silhouette(score))}</td></tr>"
        for level, (count, score) in enumerate(
            zip(scores.cluster_counts, scores.levels, strict=True), 1
        )
    )
    page = (
        "<h3>How well the clusters are separated</h3><table width='100%' cellspacing='2'>"
        "<tr class='quiet'><td width='40'>Level</td><td width='70'>Clusters</td>"
        f"<td>Silhouette{' (from a sample)' * scores.sampled}</td></tr>{rows}</table>"
        if rows
        else "<h3>All items are in one cluster</h3><p>So there is no separation to measure.</p>"
    )
    notes = [_SILHOUETTE.format(", but not different text models" if of_texts else "")]
    notes += [_OF_TEXTS] * of_texts
    if agreement := scores.agreement:
        page = (
            f"<h3>Agreement with your groups: {agreement.ami:z.2f}</h3>"
            f"<p>{agreement.purity:.0%} of the {agreement.counts.sum():,} items that have a group "
            "are in a top-level cluster led by it."
            f" <span class='quiet'>AMI {agreement.ami:z.2f}, ARI {agreement.ari:z.2f}.</span>"
            f"</p><p class='gap'>&nbsp;</p>{page}"
        )
        notes.append(_AGREEMENT)
    return page + "<h4>How to read this</h4>" + "".join(f"<p class='quiet'>{n}</p>" for n in notes)


def _captioned(caption: QWidget, picture: QWidget) -> QWidget:
    page = QWidget()
    page.setLayout(column((picture, 1), caption))
    return page


class QualityPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.SCORES | Change.COLOURS | Change.SELECTION)
        self.words = TextPane("Scores")
        self.silhouettes = FigureView(legend=False)
        self.heat_map = FigureView()
        self.count_plot = FigureView()
        self._about_silhouettes, self.reason = label(role="muted"), label(role="muted")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.heat_map)
        about_groups = "Each row shows how a group is shared among the clusters. Click a cell."
        self.pictures = TabPages()
        self.pictures.addTab(_captioned(self._about_silhouettes, self.silhouettes), "Silhouettes")
        self.pictures.addTab(_captioned(label(about_groups, "muted"), scroll), "Clusters by group")
        self.pictures.addTab(_captioned(self.reason, self.count_plot), "Number of clusters")
        parts = split("quality", {self.words: 42, self.pictures: 58})
        self.setLayout(row(parts, margin=6))

        self.words.anchorClicked.connect(lambda link: session.select_node(int(link.path())))
        self.silhouettes.clicked.connect(session.select_node)
        self.heat_map.clicked.connect(self._select_cell)

    def refresh(self, change: Change) -> None:
        result, colouring = self.session.result, self.session.colouring
        scores, tree = result.scores, result.tree
        self.pictures.setEnabled(scores is not None)
        if scores is None:
            self.words.show_html("<p class='quiet'>Scoring the corrected clusters…</p>")
            return
        parent = max(int(tree.parent[self.session.selection.node or ROOT]), ROOT)
        chosen = self.session.selection.node

        def colour(node: int) -> str:
            fades = chosen not in (None, ROOT, node)
            return blend(colouring.of_node[node], colours().disabled, 0.8 * fades)

        self.silhouettes.show_figure(silhouette_chart(result, parent, colour))
        where = "top-level clusters" if parent == ROOT else f"parts of “{result.titles[parent]}”"
        self._about_silhouettes.setText(
            f"The {where}. Items below 0 are nearer to another. Dashed: the level’s mean."
        )
        if change == Change.SELECTION:
            return
        self.words.show_html(trust(result) + summary(result, scores))
        self.pictures.setTabVisible(1, scores.agreement is not None)
        if scores.agreement is not None:
            chart = groups_chart(
                scores.agreement.counts,
                [result.titles[node] for node in colouring.top],
                [colouring.of_node[node] for node in colouring.top],
                result.dataset.group_names,
            )
            self.heat_map.show_figure(chart)
        self.pictures.setTabVisible(2, result.count_choice is not None)
        if result.count_choice is not None:
            # A mixture is not chosen by silhouettes, so it has only its caption.
            self.count_plot.setVisible(bool(result.count_choice.counts))
            if result.count_choice.counts:
                self.count_plot.show_figure(count_chart(result.count_choice))
            self.reason.setText(result.count_choice.reason)

    def _select_cell(self, cell: tuple[int, int]) -> None:
        cluster, group = cell
        self.session.select_group(group, self.session.colouring.top[cluster])
