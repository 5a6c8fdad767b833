"""Merge an adapter into its Flan-T5 base and write it as a CTranslate2 model, with numpy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

from rowtell.models.base import TOKENIZER

Weights = dict[str, np.ndarray]


def convert(base: Path, adapter: Path, output: Path, quantization: str | None = "int8") -> None:
    config = json.loads((base / "config.json").read_bytes())
    weights = _merged(load_file(base / "model.safetensors"), load_file(adapter))
    spec = transformer_spec.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=common_spec.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = weights["shared.weight"]
    # Flan-T5's output layer is not tied to its embeddings, so the logits take no scale.
    spec.decoder.projection.weight = weights["lm_head.weight"]
    for side in ("encoder", "decoder"):
        _fill_stack(getattr(spec, side), side, weights, config["relative_attention_max_distance"])

    tokenizer = SentencePieceProcessor(model_file=str(base / TOKENIZER))
    pieces = [tokenizer.id_to_piece(index) for index in range(tokenizer.get_piece_size())]
    pieces += [f"<unused_{index}>" for index in range(len(pieces), config["vocab_size"])]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    spec.validate()
    spec.optimize(quantization=quantization)
    spec.save(str(output))
    shutil.copyfile(base / TOKENIZER, output / TOKENIZER)


def _merged(weights: Weights, adapter: Weights) -> Weights:
    for name, down in adapter.items():
        if name.endswith(".down"):
            layer = name.removesuffix(".down")
            change = adapter[f"{layer}.up"].astype(np.float32) @ down.astype(np.float32)
            weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + change
    return weights


def _fill_stack(stack: Any, side: str, weights: Weights, max_distance: int) -> None:
    def stacked(prefix: str, *names: str) -> np.ndarray:
        return np.concatenate([weights[f"{prefix}.{name}.weight"] for name in names])

    def fill_attention(attention: Any, part: str, module: str, fused: tuple[str, ...]) -> None:
        attention.queries_scale = 1.0
        attention.layer_norm.gamma = weights[f"{part}.layer_norm.weight"]
        for linear, names in zip(attention.linear, fused, strict=True):
            linear.weight = stacked(f"{part}.{module}", *names)

    stack.scale_embeddings = False
    stack.layer_norm.gamma = weights[f"{side}.final_layer_norm.weight"]
    position_bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for index, layer in enumerate(stack.layer):
        block = f"{side}.block.{index}.layer"
        fill_attention(layer.self_attention, f"{block}.0", "SelfAttention", ("qkv", "o"))
        layer.self_attention.relative_attention_bias = position_bias
        layer.self_attention.relative_attention_max_distance = np.int32(max_distance)
        if side == "decoder":
            fill_attention(layer.attention, f"{block}.1", "EncDecAttention", ("q", "kv", "o"))
        part = f"{block}.{2 if side == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = weights[f"{part}.layer_norm.weight"]
        layer.ffn.linear_0.weight = weights[f"{part}.DenseReluDense.wi_0.weight"]
        layer.ffn.linear_0_noact.weight = weights[f"{part}.DenseReluDense.wi_1.weight"]
        layer.ffn.linear_1.weight = weights[f"{part}.DenseReluDense.wo.weight"]
