"""Converts a checkpoint from safetensors to GGUF, without torch and with one quantized tensor in memory at a time."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tqdm import tqdm

from pyemot.models.families import Family

_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class _Tensor:
    """`kind` is how it is to be stored. `heads` is set where its rows must be interleaved."""

    shard: Path
    key: str
    shape: list[int]
    kind: Any
    heads: int | None


def convert(family: Family, source: Path, target: Path, quantization: str) -> None:
    """`source` holds the family's files. `quantization` is Q4_0 or Q8_0."""
    config = _json(source / "config.json")
    tensors = [tensor for shard in family.shards for tensor in _listed(source / shard, config, quantization)]
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    writer = gguf.GGUFWriter(target, family.architecture)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantization}"])
    _add_shape(writer, config)
    _add_tokenizer(writer, family, source, config)
    for tensor in tensors:
        name = names.get_name(tensor.key, try_suffixes=(".weight",))
        size = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, tensor.kind)))
        writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, tensor.kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor in tqdm(tensors, desc="Converting the model (once)", unit="tensor", mininterval=1):
            writer.write_tensor_data(_stored(tensor))
    finally:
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


def _add_tokenizer(writer: Any, family: Family, source: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(source / "tokenizer.json")
    added = tokenizer["added_tokens"]
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = {token["content"]: "CONTROL" if token["special"] else "USER_DEFINED" for token in added}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType[kinds.get(token, "NORMAL")] for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if family.template:
        writer.add_chat_template(Path(__file__).with_name(family.template).read_text(encoding="utf-8"))
    else:
        writer.add_chat_template(_json(source / "tokenizer_config.json")["chat_template"])


def _listed(shard: Path, config: dict[str, Any], quantization: str) -> Iterator[_Tensor]:
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(shard, "numpy") as checkpoint:
        shapes = {key: checkpoint.get_slice(key).get_shape() for key in checkpoint.keys()}  # noqa: SIM118
    for key, shape in shapes.items():
        layer = key.split(".")[-2]
        # The token table is also the output layer, where four bits cost the most accuracy.
        kind = "F32" if len(shape) == 1 else "Q8_0" if layer in ("embed_tokens", "lm_head") else quantization
        yield _Tensor(shard, key, shape, gguf.GGMLQuantizationType[kind], heads.get(layer))


def _stored(tensor: _Tensor) -> NDArray[Any]:
    if len(tensor.shape) == 1:
        return _rows(tensor, 0, tensor.shape[0])
    stored = np.empty(gguf.quant_shape_to_byte_shape(tensor.shape, tensor.kind), np.uint8)
    for start in range(0, len(stored), _ROWS_AT_ONCE):
        end = min(start + _ROWS_AT_ONCE, len(stored))
        stored[start:end] = gguf.quantize(_rows(tensor, start, end), tensor.kind)
    return _interleave(stored, tensor.heads) if tensor.heads else stored


def _rows(tensor: _Tensor, start: int, end: int) -> NDArray[np.float32]:
    """The shard is mapped anew each time, so that what has been read of it does not stay resident."""
    with safe_open(tensor.shard, "numpy") as checkpoint:
        return np.asarray(checkpoint.get_slice(tensor.key)[start:end], dtype=np.float32)


def _interleave(weights: NDArray[np.uint8], heads: int) -> NDArray[np.uint8]:
    """llama.cpp rotates neighbouring rows of a head; the checkpoint pairs its two halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())
