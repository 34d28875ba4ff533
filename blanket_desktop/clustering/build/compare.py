"""Every algorithm on the same vectors, ranked."""

from dataclasses import dataclass, fields, replace

import numpy as np

from ...arrays import Floats
from ...errors import BlanketError
from ...messages import series
from ...progress import Progress, silent
from ..algorithms import ALGORITHMS
from ..describe.names import non_answer_node
from ..embedding import Embedding
from ..items.dataset import Dataset
from ..ranking import Ranked, Ranking
from ..result import Clustering
from ..settings import ClusterSettings
from ..tree import ROOT
from .run import Run, check_memory

_MEASURES = {
    "agreement": "agreement with your groups",
    "silhouette": "separation",
    "stability": "stability",
    "clustered": "share of items clustered",
}


@dataclass(frozen=True, eq=False)
class Contender:
    """One algorithm's result, judged on its top level. `overall` is from 0 to 1."""

    result: Clustering
    silhouette: float
    stability: float
    clustered: float
    agreement: float | None
    overall: float = 0.0

    @property
    def name(self) -> str:
        return self.result.settings.method

    @property
    def settings(self) -> ClusterSettings:
        return self.result.settings

    @property
    def clusters(self) -> int:
        return len(self.result.tree.children(ROOT))

    @property
    def leaves(self) -> int:
        return int(self.result.tree.is_leaf.sum())

    @property
    def seconds(self) -> float:
        return self.result.seconds["cluster"]


@dataclass(frozen=True, eq=False)
class Comparison:
    """`rows` is best first. `notices` names any algorithm that could not run."""

    rows: tuple[Contender, ...]
    recommendation: str
    notices: tuple[str, ...] = ()

    @property
    def best(self) -> Clustering:
        return self.rows[0].result

    def table(self) -> dict[str, list[str | float | None]]:
        """The ranking as named columns."""
        measures = (
            "overall",
            "silhouette",
            "stability",
            "clustered",
            "agreement",
            "clusters",
            "leaves",
            "seconds",
        )
        return {
            "algorithm": [row.name for row in self.rows],
            **{name: [getattr(row, name) for row in self.rows] for name in measures},
        }


def compare_algorithms(
    dataset: Dataset,
    settings: ClusterSettings,
    progress: Progress = silent,
    embedding: Embedding | None = None,
) -> Comparison:
    """Runs each algorithm, and each linkage, with the other settings as given."""
    check_memory(dataset, replace(settings, algorithm="kmeans"))
    run = Run(dataset, settings, progress, embedding)
    contenders = variants(settings)
    rows, notices = [], []
    for done, variant in enumerate(contenders):
        progress("Comparing the algorithms", done / len(contenders))
        try:
            check_memory(dataset, variant)
        except BlanketError as too_large:
            notices.append(f"Left out: {too_large}")
            continue
        rows.append(_judge(run.finish(variant, silent)))
    progress("Comparing the algorithms", 1.0)
    ranked = _ranked(rows)
    figures = (Ranked(*(getattr(row, each.name) for each in fields(Ranked))) for row in ranked)
    ranking = Ranking(tuple(figures), _recommendation(ranked), tuple(notices))
    ranked = tuple(replace(row, result=replace(row.result, ranking=ranking)) for row in ranked)
    return Comparison(ranked, ranking.recommendation, ranking.notices)


def variants(settings: ClusterSettings) -> list[ClusterSettings]:
    linkages = settings.declared()["linkage"].choices or {}
    return [
        replace(settings, algorithm=algorithm, linkage=linkage)
        for algorithm in ALGORITHMS
        for linkage in (linkages if algorithm == "agglomerative" else [settings.linkage])
    ]


def _judge(result: Clustering) -> Contender:
    tree, scores = result.tree, result.scores
    assert scores is not None and result.resamples is not None
    top = tree.children(ROOT)
    is_noise = tree.unclustered[top] & (top != non_answer_node(result.dataset, tree))
    noise = tree.sizes[top[is_noise]].sum()
    return Contender(
        result,
        silhouette=scores.levels[0] if scores.levels else 0.0,
        stability=result.resamples.agreement,
        clustered=float(1 - noise / tree.sizes[ROOT]),
        agreement=scores.agreement.ami if scores.agreement else None,
    )


def _relative(rows: list[Contender], measure: str) -> Floats:
    """Each row's measure as a share of the best one's."""
    values = np.maximum([getattr(row, measure) for row in rows], 0)
    return np.asarray(values / values.max() if values.max() > 0 else np.ones(len(rows)))


def _ranked(rows: list[Contender]) -> tuple[Contender, ...]:
    """By the weighted mean of the relative measures; known groups count as much as the rest."""
    weights = {"silhouette": 2, "stability": 1, "clustered": 1}
    if rows[0].agreement is not None:
        weights["agreement"] = 4
    overall = np.average(
        [_relative(rows, name) for name in weights], axis=0, weights=list(weights.values())
    )
    # Peeling a few outliers off one giant cluster is stable and well separated, but says nothing.
    overall *= [min(1.0, 5 * _outside_largest(row.result)) for row in rows]
    scored = [replace(row, overall=float(value)) for row, value in zip(rows, overall, strict=True)]
    return tuple(sorted(scored, key=lambda row: -round(row.overall, 6)))


def _outside_largest(result: Clustering) -> float:
    sizes = result.tree.sizes
    return float(1 - sizes[result.tree.children(ROOT)].max(initial=0) / sizes[ROOT])


def _recommendation(ranked: tuple[Contender, ...]) -> str:
    best = ranked[0]
    known = [name for name in _MEASURES if getattr(best, name) is not None and name != "clustered"]
    figures = {name: f"{_MEASURES[name]} ({getattr(best, name):.2f})" for name in known}
    if equals := [row.name for row in ranked[1:] if _scores(row) == _scores(best)]:
        tied = (
            f"All {len(ranked)} algorithms"
            if len(equals) + 1 == len(ranked)
            else series([best.name, *equals])
        )
        return (
            f"{tied} do equally well on {series(list(figures.values()))}. "
            f"{best.name} is offered only because it comes first in the list of algorithms."
        )
    leads = [figures[name] for name in known if _relative(list(ranked), name)[0] > 0.999]
    if leads:
        return f"Use {best.name}: it ranks first, and none has better {series(leads, 'or')}."
    return f"Use {best.name}: it has the best balance of {series(list(figures.values()))}."


def _scores(row: Contender) -> list[float]:
    return [round(getattr(row, name) or 0.0, 6) for name in (*_MEASURES, "overall")]
