"""Tiny made-up sentence models, so that no test needs a large download."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BLANKET_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("BLANKET_OFFLINE", "1")
    return tmp_path / "data"


@pytest.fixture
def made_up_model(tmp_path, data_folder):
    """Writes a one-layer BERT, in which the words of each vocabulary mean much the same."""

    def write(*vocabularies, width=32, name="my-model"):
        random, folder = np.random.default_rng(0), tmp_path / name
        groups = [["[UNK]"], ["[CLS]"], ["[SEP]"], *(each.split() for each in vocabularies)]
        words = [word for group in groups for word in group]
        meanings = np.repeat(random.normal(size=(len(groups), width)), list(map(len, groups)), 0)
        weights = {
            "embeddings.word_embeddings.weight": meanings + random.normal(0, 0.5, meanings.shape),
            "embeddings.position_embeddings.weight": random.normal(0, 0.2, (512, width)),
            "embeddings.token_type_embeddings.weight": random.normal(0, 0.2, (2, width)),
        }
        linear = {f"attention.self.{part}": (width, width) for part in ("query", "key", "value")}
        linear |= {"attention.output.dense": (width, width), "output.dense": (width, 64)}
        for part, shape in (linear | {"intermediate.dense": (64, width)}).items():
            weights[f"encoder.layer.0.{part}.weight"] = random.normal(0, shape[1] ** -0.5, shape)
            weights[f"encoder.layer.0.{part}.bias"] = random.normal(0, 0.1, shape[0])
        for part in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
            weights[f"{part}.LayerNorm.weight"] = random.uniform(0.5, 2, width)
            weights[f"{part}.LayerNorm.bias"] = random.normal(0, 0.1, width)
        folder.mkdir()
        narrow = {key: each.astype(np.float32) for key, each in weights.items()}
        save_file(narrow, folder / "model.safetensors")
        tokenizer = Tokenizer(models.WordLevel({w: at for at, w in enumerate(words)}, "[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
        tokenizer.save(str(folder / "tokenizer.json"))
        config = {"model_type": "bert", "hidden_act": "gelu", "num_attention_heads": 4}
        (folder / "config.json").write_text(json.dumps(config | {"hidden_size": width}))
        return folder

    return write
