"""A tiny base model with random weights in a hub cache of its own, so that preparing it takes no time or network."""

import json

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save_file
from sentencepiece import SentencePieceTrainer

from rowtell.models.folder import new_folder, open_folder

WIDTH, VOCABULARY, HEADS = 16, 32, 2
BASE = {"name": "test/tiny", "revision": "0" * 40}
CONFIG = {
    "num_layers": 1,
    "num_decoder_layers": 1,
    "num_heads": HEADS,
    "vocab_size": VOCABULARY,
    "relative_attention_max_distance": 128,
    "layer_norm_epsilon": 1e-6,
}


def weight_shapes():
    square = (WIDTH, WIDTH)
    shapes = {"shared": (VOCABULARY, WIDTH), "lm_head": (VOCABULARY, WIDTH)}
    for side, modules in {"encoder": ["SelfAttention"], "decoder": ["SelfAttention", "EncDecAttention"]}.items():
        shapes[f"{side}.final_layer_norm"] = (WIDTH,)
        shapes[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias"] = (32, HEADS)
        for index, module in enumerate([*modules, "DenseReluDense"]):
            shapes[f"{side}.block.0.layer.{index}.layer_norm"] = (WIDTH,)
            for name in ["wi_0", "wi_1", "wo"] if module == "DenseReluDense" else "qkvo":
                shapes[f"{side}.block.0.layer.{index}.{module}.{name}"] = square
    return shapes


@pytest.fixture
def tiny_base(tmp_path, monkeypatch):
    folder = tmp_path / "hub" / "models--test--tiny" / "snapshots" / BASE["revision"]
    folder.mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps(CONFIG))
    random = np.random.default_rng(0)
    weights = {
        f"{name}.weight": random.normal(size=shape).astype(np.float32) for name, shape in weight_shapes().items()
    }
    save_file(weights, folder / "model.safetensors")
    with (folder / "spiece.model").open("wb") as file:
        ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
        text = iter(["the quick brown fox jumps over the lazy dog"])
        SentencePieceTrainer.train(sentence_iterator=text, model_writer=file, model_type="char", minloglevel=2, **ids)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("ROWTELL_CACHE", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def adapter(tiny_base, tmp_path):
    layer = "encoder.block.0.layer.0.SelfAttention.q"
    with new_folder(tmp_path / "adapter", "t5", {"base": BASE}) as draft:
        weights = {f"{layer}.down": np.ones((1, WIDTH), np.float16), f"{layer}.up": np.ones((WIDTH, 1), np.float16)}
        save_file(weights, draft / "adapter.safetensors")
    return open_folder(tmp_path / "adapter")
