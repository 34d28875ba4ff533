"""The settings of a clustering run."""

from dataclasses import dataclass

from ..models.registry import MODELS, WORD2VEC
from ..settings import AUTO, Settings, setting
from .algorithms import ALGORITHMS

DEEPER_CLUSTERS = 19
"""How many parts a large cluster gets when the top level's count is automatic."""
FOR_CODING = ("embedding", "word_vectors", "seed")
"""The settings that also bear on coding."""


@dataclass(frozen=True)
class ClusterSettings(Settings):
    algorithm: str = setting(
        AUTO,
        "Algorithm",
        "How the items are grouped. Auto uses K-Means, or a Gaussian mixture for measurements "
        "whose subgroups differ in spread. Compare tries them all.",
        choices={AUTO: "Auto", **ALGORITHMS},
        advanced=True,
    )
    linkage: str = setting(
        "ward",
        "Linkage",
        "How the distance between two clusters is measured. Ward gives the most even clusters.",
        choices={"ward": "Ward", "complete": "Complete", "average": "Average", "single": "Single"},
        advanced=True,
        only_when=("algorithm", ("agglomerative",)),
    )
    clusters: int | str = setting(
        AUTO,
        "Main clusters",
        "How many clusters the top level has (N). Auto makes 5 to 25 themes of texts, and a few "
        "stable subgroups of measurements.",
        kind=int,
        minimum=2,
        maximum=500,
        allows_auto=True,
    )
    max_items: int = setting(
        19,
        "Split if over",
        "A cluster with more items than this (M) is split into smaller ones. Raise it for fewer, "
        "broader clusters.",
        minimum=1,
        maximum=10_000_000,
        advanced=True,
    )
    max_depth: int = setting(
        6,
        "Levels, at most",
        "How deep clusters may lie within clusters (D). With 1, you get the main clusters only.",
        minimum=1,
        maximum=20,
        advanced=True,
    )
    embedding: str = setting(
        AUTO,
        "Text model",
        "Auto takes MiniLM for English, and the multilingual model if the texts are in other "
        "languages. Thorough is slower, and better on English clinical terms. Word2Vec learns from "
        "your texts alone, and needs thousands. A sentence-transformers folder also works.",
        choices={
            AUTO: "Auto",
            **{name: model.choice for name, model in MODELS.items()},
            WORD2VEC: "Word2Vec",
        },
        or_folder=True,
        advanced=True,
    )
    word_vectors: str = setting(
        "",
        "Word vectors",
        "A file of pretrained word vectors, to use in place of the text model.",
        advanced=True,
        is_file=True,
    )
    metric: str = setting(
        AUTO,
        "Distance",
        "Auto is cosine for texts and vector files, and Euclidean for measurements.",
        choices={AUTO: "Auto", "cosine": "Cosine", "euclidean": "Euclidean"},
        advanced=True,
    )
    smoothing: str = setting(
        AUTO,
        "Smoothing",
        "Draws each item toward its neighbours first, so that broad topics stand out. Auto does "
        "this for texts only.",
        choices={AUTO: "Auto", "on": "On", "off": "Off"},
        advanced=True,
    )
    pca: int = setting(
        0,
        "Reduce dimensions to",
        "Keeps this many principal components (PCA) before clustering; 0 keeps the data whole.",
        minimum=0,
        maximum=10_000,
        advanced=True,
    )
    min_neighbours: int = setting(
        5,
        "Neighbours needed",
        "An item starts a cluster if this many items, itself included, lie within the radius.",
        minimum=2,
        maximum=100,
        advanced=True,
        only_when=("algorithm", ("dbscan",)),
    )
    naming: str = setting(
        "keywords",
        "Name clusters by",
        "Keywords tell a cluster from its siblings. Groups names it after its commonest groups.",
        choices={"keywords": "Keywords", "groups": "Groups"},
        advanced=True,
    )
    seed: int = setting(
        0,
        "Random seed",
        "The same data, settings and seed always give the same tree.",
        minimum=0,
        maximum=2**31 - 1,
        advanced=True,
    )

    @property
    def splitter(self) -> str:
        """The algorithm. Under Auto, a run may choose another for the top level."""
        return "kmeans" if self.algorithm == AUTO else self.algorithm

    @property
    def method(self) -> str:
        """The algorithm's name, with its linkage where it has one."""
        name = ALGORITHMS[self.splitter]
        if self.algorithm != "agglomerative":
            return name
        return f"{name} ({(self.declared()['linkage'].choices or {})[self.linkage]})"
