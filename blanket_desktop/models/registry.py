"""Every sentence model that the app knows. A further BERT or MPNet model is one more entry."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

WORD2VEC = "word2vec"
TOKENIZER_FILE = "tokenizer.json"
WEIGHTS_FILE = "model.safetensors"
GRAPH_FILE = "graph-1.onnx"
"""Made from the weights. The number rises when the graph is built differently."""


class Likeness(NamedTuple):
    """The cosine similarities of rewordings, of a search and its hits, and of unrelated texts."""

    alike: float = 0.7
    related: float = 0.35
    unlike: float = 0.25


@dataclass(frozen=True)
class TextModel:
    """`files` has each file's SHA-256. `window` is the most tokens that are read at once.

    Texts of up to `budget` tokens in all are read in full. Past that, a sample is read, and the
    rest are learnt from it: with the help of `guide`, a quicker model, if this one is slow.
    """

    name: str
    label: str
    repository: str
    revision: str
    dimensions: int
    window: int
    files: Mapping[str, str] = field(default_factory=dict, compare=False)
    megabytes: int = 0
    purpose: str = ""
    english_only: bool = False
    heads: int = 12
    epsilon: float = 1e-12
    pools_first: bool = False
    likeness: Likeness = Likeness()  # noqa: RUF009
    budget: int = 1_000_000
    guide: str = ""

    @property
    def description(self) -> str:
        return f"the {self.label} sentence model ({self.repository.rpartition('/')[2]})"

    @property
    def choice(self) -> str:
        """Its name in a list of choices."""
        return self.label if self.label.lower() == self.name else self.name.title()

    @property
    def folder_name(self) -> str:
        if self.name == MINILM.name:
            return "text-model"
        return f"text-model-{self.name}-{self.revision[:12]}"


MINILM = TextModel(
    name="minilm",
    label="MiniLM",
    purpose="groups English texts by their meaning",
    repository="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    files={
        TOKENIZER_FILE: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model_quantized.onnx": (
            "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
        ),
    },
    megabytes=23,
    dimensions=384,
    window=256,
    english_only=True,
)

MULTILINGUAL = TextModel(
    name="multilingual",
    label="multilingual MiniLM",
    purpose="reads some fifty languages, and groups a mixed file by subject",
    repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files={
        TOKENIZER_FILE: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        WEIGHTS_FILE: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    megabytes=480,
    dimensions=384,
    window=128,
    likeness=Likeness(0.75, 0.4, 0.3),
)

THOROUGH = TextModel(
    name="thorough",
    label="MPNet",
    purpose="is slower than MiniLM, and more accurate on English clinical terms",
    repository="sentence-transformers/all-mpnet-base-v2",
    revision="e8c3b32edf5434bc2275fc9bab85f82640a19130",
    files={
        TOKENIZER_FILE: "b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842",
        WEIGHTS_FILE: "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
    },
    megabytes=440,
    dimensions=768,
    window=384,
    epsilon=1e-5,
    english_only=True,
    budget=120_000,
    guide="minilm",
)

MODELS = {model.name: model for model in (MINILM, MULTILINGUAL, THOROUGH)}
