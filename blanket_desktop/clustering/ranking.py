"""What a comparison of the algorithms found, without their trees, so that a project can keep it."""

from dataclasses import dataclass

from .settings import ClusterSettings


@dataclass(frozen=True)
class Ranked:
    """A run with these `settings` makes the result again."""

    name: str
    settings: ClusterSettings
    overall: float
    silhouette: float
    stability: float
    clustered: float
    agreement: float | None
    clusters: int
    leaves: int
    seconds: float


@dataclass(frozen=True)
class Ranking:
    """`rows` is best first."""

    rows: tuple[Ranked, ...]
    recommendation: str
    notices: tuple[str, ...] = ()
