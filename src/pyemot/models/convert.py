"""Converts a SmolLM2 checkpoint from safetensors to GGUF, without torch."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tqdm import tqdm

FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def convert(source: Path, target: Path, quantization: str) -> None:
    """`source` holds `FILES`. `quantization` is Q4_0 or Q8_0."""
    config = _json(source / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantization}"])
    _add_shape(writer, config)
    _add_tokenizer(writer, source, config)
    _add_tensors(writer, source, config, gguf.GGMLQuantizationType[quantization])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: Any, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: Any, source: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(source / "tokenizer.json")
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_json(source / "tokenizer_config.json")["chat_template"])


def _add_tensors(writer: Any, source: Path, config: dict[str, Any], kind: Any) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(source / "model.safetensors", "numpy") as checkpoint:
        for key in tqdm(checkpoint.keys(), desc="Converting the model (once)", unit="tensor", mininterval=1):
            name = names.get_name(key, try_suffixes=(".weight",))
            tensor = checkpoint.get_tensor(key).astype(np.float32)
            if (layer := key.split(".")[-2]) in heads:
                tensor = _interleave(tensor, heads[layer])
            if tensor.ndim == 1:
                writer.add_tensor(name, tensor)
                continue
            # The token table is also the output layer, where four bits cost the most accuracy.
            stored = gguf.GGMLQuantizationType.Q8_0 if layer in ("embed_tokens", "lm_head") else kind
            writer.add_tensor(name, gguf.quantize(tensor, stored), raw_dtype=stored)


def _interleave(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """llama.cpp rotates neighbouring rows of a head; the checkpoint pairs its two halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())
