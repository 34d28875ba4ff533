"""A sentence-transformers folder of the user's own. It is only read: nothing in it is run."""

import hashlib
import json
from pathlib import Path
from typing import Any

from ..errors import BlanketError
from .registry import GRAPH_FILE, TOKENIZER_FILE, WEIGHTS_FILE, TextModel

OWN = "own"

_KNOWN_STEPS = ("Transformer", "Pooling", "Normalize")
_LONGEST_WINDOW = 512
_SLOW_FROM = 512


def own_model(folder: Path) -> TextModel:
    """The model's entry. Its `revision` is a checksum of all that shapes its vectors."""
    try:
        weights = _weights_file(folder)
        config, pooling = _facts(folder, "config.json"), _facts(folder, "1_Pooling/config.json")
        steps = [step["type"].rpartition(".")[2] for step in _facts(folder, "modules.json")]
        if unknown := [step for step in steps if step not in _KNOWN_STEPS]:
            raise ValueError(f"it has a {unknown[0]} layer after its pooling")
        if weights.suffix != ".onnx" and (
            config.get("model_type") not in ("bert", "mpnet") or config["hidden_act"] != "gelu"
        ):
            raise ValueError("it has no ONNX file, and is not a BERT or MPNet model")
        window = _facts(folder, "sentence_bert_config.json").get("max_seq_length") or 256
        window = min(
            int(window), int(config.get("max_position_embeddings", window)), _LONGEST_WINDOW
        )
        first = bool(pooling.get("pooling_mode_cls_token")) or pooling.get("pooling_mode") == "cls"
        checksum = hashlib.sha256(f"{window} {first}".encode())
        for path in (folder / TOKENIZER_FILE, weights):
            with path.open("rb") as file:
                checksum.update(hashlib.file_digest(file, "sha256").digest())
        width = int(config.get("hidden_size") or config["dim"])
        return TextModel(
            name=OWN,
            label="user’s own",
            repository=folder.resolve().name,
            revision=checksum.hexdigest(),
            dimensions=width,
            window=window,
            heads=int(config.get("num_attention_heads", 1)),
            epsilon=float(config.get("layer_norm_eps", 1e-12)),
            pools_first=first,
            budget=TextModel.budget // (4 if width > _SLOW_FROM else 1),
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise _unusable(folder, error) from error


def own_files(folder: Path, model: TextModel) -> dict[str, bytes]:
    from .graph import build_graph

    try:
        weights = _weights_file(folder)
        graph = weights.read_bytes() if weights.suffix == ".onnx" else build_graph(weights, model)
        return {TOKENIZER_FILE: (folder / TOKENIZER_FILE).read_bytes(), GRAPH_FILE: graph}
    except Exception as error:  # safetensors has error types of its own.
        raise _unusable(folder, error) from error


def _weights_file(folder: Path) -> Path:
    for pattern in ("onnx/model.onnx", "model.onnx", WEIGHTS_FILE, "onnx/*.onnx", "*.onnx"):
        if found := sorted(folder.glob(pattern)):
            return found[0]
    raise ValueError(f"it has no ONNX file and no {WEIGHTS_FILE}")


def _facts(folder: Path, name: str) -> Any:
    path = folder / name
    is_optional = name != "config.json"
    return {} if is_optional and not path.is_file() else json.loads(path.read_bytes())


def _unusable(folder: Path, error: Exception) -> BlanketError:
    cause = str(error)
    if isinstance(error, FileNotFoundError):
        cause = f"it has no {Path(error.filename).name}"
    elif isinstance(error, KeyError):
        cause = f"{error} is missing from its files"
    return BlanketError(
        f"The folder “{folder.name}” cannot be used as a text model: {cause}. Choose a "
        f"sentence-transformers folder with config.json, {TOKENIZER_FILE}, and an ONNX file or "
        f"{WEIGHTS_FILE}."
    )
