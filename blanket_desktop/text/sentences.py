"""Texts as the vectors of a sentence model, on onnxruntime."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..arrays import Array, Floats, Matrix, State
from ..assets import model_asset, model_graph, write_whole
from ..errors import BlanketError
from ..models.own import OWN
from ..models.registry import GRAPH_FILE, MODELS, TOKENIZER_FILE, Likeness, TextModel
from ..numerics.rows import unit_rows
from ..parallel import blocks, stream_threads
from ..progress import Progress, silent
from .base import Embedder
from .scripts import is_latin

READING = "Reading the texts' meaning"

_BATCH_TOKENS = 512


@dataclass(frozen=True, eq=False)
class SentenceModel(Embedder):
    model: TextModel

    @property
    def description(self) -> str:
        return self.model.description

    @property
    def likeness(self) -> Likeness:
        return self.model.likeness

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        self.load(progress)
        return self.embed_tokens(self.tokens(texts), progress)

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        encode = self.load().tokenizer.encode_batch_fast
        return [
            each.ids
            for part in blocks(len(texts), 8192)
            for each in encode(list(texts[part]), add_special_tokens=False)
        ]

    def embed_tokens(self, id_lists: Sequence[list[int]], progress: Progress = silent) -> Matrix:
        progress(READING, 0.0)
        reader = self.load()
        batches = reader.batches(id_lists)
        sums = np.zeros((len(id_lists), self.model.dimensions), dtype=np.float32)
        for done, pooled in enumerate(stream_threads(reader.pool, (ids for _, ids in batches))):
            for text, part in zip(batches[done][0].tolist(), pooled, strict=True):
                sums[text] += part
            progress(READING, (done + 1) / len(batches))
        return unit_rows(sums)

    def unreadable(self, texts: Sequence[str]) -> Floats:
        return np.array([self.model.english_only and not is_latin(text) for text in texts], float)

    def load(self, progress: Progress = silent) -> "_Reader":
        """Fetches the model if it is missing; failing that, an error with the remedy."""
        return _reader(self.model, model_asset(self.model).obtain(progress))

    def state(self) -> State:
        if self.model.name == OWN:
            return {"method": OWN, "model": asdict(self.model)}, {}
        return {"method": self.model.name, "revision": self.model.revision}, {}

    @classmethod
    def restore(cls, facts: Mapping[str, Any]) -> Self:
        if facts["method"] != OWN:
            model = MODELS[facts["method"]]
            if facts.get("revision", model.revision) != model.revision:
                raise ValueError("another revision of the text model")
            return cls(model)
        from pydantic import TypeAdapter

        model = TypeAdapter(TextModel).validate_python(facts["model"])
        # The name and the revision become part of a path.
        if model.name != OWN or not re.fullmatch("[0-9a-f]{64}", model.revision) or model.files:
            raise ValueError("not a model of the user's own")
        return cls(model)


class _Reader:
    def __init__(self, model: TextModel, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._model = model
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        marked = self.tokenizer.encode("a")
        self._opening = marked.ids[: marked.special_tokens_mask.index(0)]
        self._closing = marked.ids[len(marked) - marked.special_tokens_mask[::-1].index(0) :]
        graph: Path | bytes = folder / GRAPH_FILE
        if not (folder / GRAPH_FILE).is_file():
            graph = model_graph(model, folder)
            with suppress(OSError):
                write_whole(folder / GRAPH_FILE, graph)
        self._session = _session(graph)
        self._inputs = [each.name for each in self._session.get_inputs()]
        # A graph that someone else made may round a whole batch on one scale.
        self._batch_tokens = _BATCH_TOKENS if self._inputs == ["input_ids"] else 1
        if self.pool(np.array([marked.ids])).shape != (1, model.dimensions):
            raise ValueError("it does not give one vector per text")

    def batches(self, id_lists: Sequence[list[int]]) -> list[tuple[Array, Array]]:
        """Text numbers and token ids, in batches of one length, so that nothing is padded.

        A text longer than the model's window is read in several parts.
        """
        room = self._model.window - len(self._opening) - len(self._closing)
        by_length: dict[int, list[list[int]]] = defaultdict(list)
        for text, ids in enumerate(id_lists):
            for start in range(0, len(ids), room):
                entry = [text, *self._opening, *ids[start : start + room], *self._closing]
                by_length[len(entry) - 1].append(entry)
        batches = []
        for length, entries in sorted(by_length.items(), reverse=True):
            table = np.array(entries, dtype=np.int64)
            parts = blocks(len(table), self._batch_tokens // length)
            batches += [(table[rows, 0], table[rows, 1:]) for rows in parts]
        return batches

    def pool(self, ids: Array) -> Array:
        """A vector per row, whose length grows with the row's."""
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        found = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        if found.ndim == 3 and not self._model.pools_first:
            return np.asarray(found.sum(axis=1))
        return np.asarray((found[:, 0] if found.ndim == 3 else found) * ids.shape[1])


@lru_cache(maxsize=3)
def _reader(model: TextModel, folder: Path) -> _Reader:
    try:
        return _Reader(model, folder)
    except ImportError as error:
        raise BlanketError(
            f"A library that runs the text models could not be loaded ({error}). Install Blanket "
            "Desktop again."
        ) from error
    except Exception as error:  # tokenizers raises plain Exception, and onnxruntime its own types.
        raise BlanketError(
            f"The text model {model.repository} cannot be run: {str(error)[:200].rstrip('.')}. If "
            f"its copy is damaged, delete the folder {folder}, and it will be made again."
        ) from error


def _session(graph: Path | bytes) -> Any:
    # onnxruntime sends telemetry unless this is set before its import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    if sys.platform == "win32" and not getattr(sys, "frozen", False):
        # It needs the Visual C++ runtime, which Windows may lack, and which comes with Qt.
        os.add_dll_directory(str(metadata.distribution("shiboken6").locate_file("shiboken6")))
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # A batch per core is faster than all cores on each batch.
    options.intra_op_num_threads = 1
    # The kernels that these two fusions choose take several times as long as the plain ones.
    slower = ["SkipLayerNormFusion", "BiasGeluFusion"]
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=slower
    )
