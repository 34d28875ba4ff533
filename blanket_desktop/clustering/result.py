"""What a run produces: frozen values that the views, the edits and the outputs share."""

import hashlib
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints, Matrix
from ..findings.breakdown import BreakdownChoice
from ..messages import Notice
from .algorithms import ALGORITHMS
from .colours import fresh_palette, node_colours
from .embedding import Embedding
from .evidence import Resamples, Structure
from .groups import GroupSummary, summarise_groups
from .items.codes import Codebook, CodeEdit
from .items.dataset import Dataset
from .ranking import Ranking
from .records import Edit, RunRecord
from .settings import ClusterSettings
from .titles import Title
from .tree import ROOT, Tree


@dataclass(frozen=True, eq=False)
class Agreement:
    """The top level against the groups. `counts` is top-level clusters by groups."""

    ami: float
    ari: float
    purity: float
    counts: Ints


@dataclass(frozen=True, eq=False)
class Scores:
    """Silhouettes; entry 0 of `levels`, `cluster_counts` and `items` is the top level.

    `items` is levels by items and `nodes` has each node's mean at its own level. Both are NaN
    where nothing was measured: set aside, or outside the sample when `sampled`.
    """

    levels: tuple[float, ...]
    cluster_counts: tuple[int, ...]
    items: Matrix
    nodes: Floats
    sampled: bool
    agreement: Agreement | None


@dataclass(frozen=True)
class CountChoice:
    """Why `auto` chose this many top-level clusters. `scores` has a silhouette per count."""

    counts: tuple[int, ...]
    scores: tuple[float, ...]
    chosen: int
    reason: str


@dataclass(frozen=True, eq=False)
class Shelved:
    """A cluster that was set aside whole, kept so that it can come back as it was.

    `branch.leaf_of` has an entry for each of `items`. It lay at `depth`, beside the item `beside`.
    """

    items: Ints
    branch: Tree
    names: tuple[Title, ...]
    notes: Mapping[int, str]
    depth: int
    beside: int


@dataclass(frozen=True, eq=False)
class Clustering:
    """A named tree of a dataset's items.

    `names` has each node's title as a value. `scores` is None after an edit, until `scores.scored`
    fills it in. `positions` is the neighbour-preserving 3D map, items by 3, or None until the
    window has drawn it. `reviewed` holds the items that the user placed. `earlier` has the
    `fingerprint` before each edit. The tree only carries the project's `codebooks` along.
    `starred` holds the items chosen as quotations, and `notes` the user's note for each node that
    has one. `palette` has the top-level clusters' colours once an edit has carried them over.
    """

    dataset: Dataset
    settings: ClusterSettings
    embedding: Embedding
    tree: Tree
    names: tuple[Title, ...]
    record: RunRecord
    seconds: Mapping[str, float]
    approximations: tuple[Notice, ...] = ()
    count_choice: CountChoice | None = None
    scores: Scores | None = None
    positions: Matrix | None = None
    edits: tuple[Edit, ...] = ()
    reviewed: frozenset[int] = frozenset()
    earlier: tuple[str, ...] = ()
    resamples: Resamples | None = None
    structure: Structure | None = None
    breakdowns: tuple[BreakdownChoice, ...] = ()
    starred: frozenset[int] = frozenset()
    notes: Mapping[int, str] = field(default_factory=dict)
    palette: tuple[str, ...] = ()
    ranking: Ranking | None = None
    codebooks: tuple[Codebook, ...] = ()
    code_edits: tuple[CodeEdit, ...] = ()
    ignored_words: tuple[str, ...] = ()
    shelved: tuple[Shelved, ...] = ()

    @property
    def method(self) -> str:
        """The algorithm that was used."""
        top, rest = self.record.top_algorithm, self.settings.method
        return f"{ALGORITHMS[top]} (top level) and {rest}" if top else rest

    @cached_property
    def stability(self) -> dict[int, float]:
        """From 0 to 1 for each top-level node that `resamples` can judge, as it is after edits."""
        if self.resamples is None or len(self.tree) == 1:
            return {}
        top, nodes = self.tree.children(ROOT), self.tree.labels(1)[self.resamples.items]
        shares = self.resamples.stability(np.where(nodes >= 0, self.tree.rank[nodes], -1), len(top))
        pairs = zip(top.tolist(), shares.tolist(), strict=True)
        return {node: share for node, share in pairs if share >= 0}

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that edits can change."""
        typed = [(node, str(self.titles[node])) for node in np.flatnonzero(self.typed).tolist()]
        chosen = [(node, title.text) for node, title in enumerate(self.names) if title.chosen]
        digest = hashlib.sha256(ascii([*typed, *chosen, *self.ignored_words]).encode())
        tree = self.tree
        for numbers in (tree.parent, tree.leaf_of, self.dataset.groups, sorted(self.reviewed)):
            digest.update(np.ascontiguousarray(numbers, dtype="<i4").data)
        for each in self.breakdowns:
            digest.update(ascii(each).encode())
        if self.starred or self.notes:
            digest.update(ascii((sorted(self.starred), sorted(self.notes.items()))).encode())
        return digest.hexdigest()[:24]

    @property
    def lineage(self) -> tuple[str, ...]:
        """The states whose corrections this one includes."""
        return (*self.earlier, self.fingerprint)

    def edited(self, edit: Edit, **changes: Any) -> "Clustering":
        """With these fields changed, as one more step of its history."""
        return replace(self, **changes, edits=(*self.edits, edit), earlier=self.lineage)

    def completed(self, **late: Scores | Matrix | Ranking | None) -> "Clustering":
        """With its `scores`, `positions` or `ranking`. No cached property depends on those."""
        made = copy(self)
        vars(made).update(late)
        return made

    @property
    def all_notices(self) -> tuple[Notice, ...]:
        return (*self.dataset.notices, *self.embedding.notices, *self.approximations)

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(map(str, self.all_notices))

    @cached_property
    def titles(self) -> tuple[str, ...]:
        return tuple(title.text for title in self.names)

    @cached_property
    def typed(self) -> Bools:
        """Per node, whether the user gave its title."""
        return np.array([title.origin == "typed" for title in self.names], dtype=bool)

    @cached_property
    def top_colours(self) -> list[str]:
        """For each top-level cluster, in every view and export."""
        return list(self.palette) or fresh_palette(self.tree)

    @cached_property
    def colours(self) -> list[str]:
        """Per node, the colour of its top-level cluster."""
        return node_colours(self.tree, self.top_colours)

    @cached_property
    def groups(self) -> GroupSummary:
        """Each node's prevailing group, and the name and colour from that."""
        return summarise_groups(self.dataset, self.tree)
