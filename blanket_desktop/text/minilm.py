"""The all-MiniLM-L6-v2 sentence model, 8-bit, on onnxruntime."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array, Matrix, State
from ..assets import MODEL_FILE, TEXT_MODEL, TOKENIZER_FILE
from ..numerics.rows import unit_rows
from ..parallel import blocks, stream_threads
from ..progress import Progress, silent

DIMENSIONS = 384

_START, _END = 101, 102
_WINDOW = 254
_BATCH_TOKENS = 512


@dataclass(frozen=True, eq=False)
class MiniLM:
    description = "the MiniLM sentence model (all-MiniLM-L6-v2)"

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Matrix:
        """A vector depends a little on its batch, so pass distinct texts in sorted order."""
        folder = TEXT_MODEL.obtain(progress)
        progress("Reading the texts' meaning", 0.0)
        session = _session(folder)

        def pool(batch: tuple[Array, Array]) -> Array:
            ids = batch[1]
            feed = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            return np.asarray(session.run(None, feed)[0].sum(axis=1))

        batches = _batches(_token_ids(folder, texts))
        sums = np.zeros((len(texts), DIMENSIONS), dtype=np.float32)
        for done, pooled in enumerate(stream_threads(pool, batches)):
            for text, part in zip(batches[done][0].tolist(), pooled, strict=True):
                sums[text] += part
            progress("Reading the texts' meaning", (done + 1) / len(batches))
        return unit_rows(sums)

    def state(self) -> State:
        return {"method": "minilm"}, {}


def _token_ids(folder: Path, texts: Sequence[str]) -> list[list[int]]:
    encode = partial(_tokenizer(folder).encode_batch_fast, add_special_tokens=False)
    return [each.ids for part in blocks(len(texts), 8192) for each in encode(list(texts[part]))]


def _batches(id_lists: list[list[int]]) -> list[tuple[Array, Array]]:
    """Text numbers and token ids, in batches of one length, so that nothing is padded.

    A text longer than the model's window is read in several parts.
    """
    by_length: dict[int, list[list[int]]] = defaultdict(list)
    for text, ids in enumerate(id_lists):
        for start in range(0, len(ids), _WINDOW):
            part = ids[start : start + _WINDOW]
            by_length[len(part) + 2].append([text, _START, *part, _END])
    batches = []
    for length, entries in sorted(by_length.items(), reverse=True):
        table = np.array(entries, dtype=np.int64)
        batches += [
            (table[rows, 0], table[rows, 1:])
            for rows in blocks(len(table), _BATCH_TOKENS // length)
        ]
    return batches


@cache
def _tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


@cache
def _session(folder: Path) -> Any:
    # onnxruntime sends telemetry unless this is set before its import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # A batch per core is faster than all cores on each batch.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(
        str(folder / MODEL_FILE), options, providers=["CPUExecutionProvider"]
    )
