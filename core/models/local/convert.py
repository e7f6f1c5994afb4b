"""Llama-family safetensors to one Q8_0 GGUF file, with numpy alone."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray

from plenum.core.models.local.vocabulary import Unconvertible, read_json, write_vocabulary
from plenum.core.values import Json

ARCHITECTURES = ("llama", "mistral")
STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
Q8 = gguf.GGMLQuantizationType.Q8_0
BLOCK, BLOCK_BYTES = gguf.GGML_QUANT_SIZES[Q8]


@dataclass(frozen=True)
class Stored:
    """Where one tensor lies in a safetensors file."""

    file: Path
    offset: int
    kind: str
    shape: tuple[int, ...]

    @property
    def quantized(self) -> bool:
        return len(self.shape) == 2 and self.shape[1] % BLOCK == 0

    def values(self) -> NDArray[np.float32]:
        raw = np.fromfile(self.file, STORED_AS[self.kind], math.prod(self.shape), offset=self.offset)
        # numpy has no bfloat16, which is the upper half of a float32.
        wide = (raw.astype(np.uint32) << 16).view(np.float32) if self.kind == "BF16" else raw.astype(np.float32)
        return wide.reshape(self.shape)


def check_architecture(config: Json) -> None:
    if config.get("model_type") not in ARCHITECTURES:
        raise Unconvertible(f"it is a {config.get('model_type')} model, and only the Llama family is converted")
    if config.get("quantization_config"):
        raise Unconvertible("its weights are already quantized in another format")
    if (scaling := _rope(config).get("rope_type", _rope(config).get("type", "default"))) not in ("default", "llama3"):
        raise Unconvertible(f"it scales positions by {scaling}")


def convert(folder: Path, target: Path, progress: Callable[[float], None]) -> None:
    """Holds one tensor in memory at a time."""
    config = read_json(folder / "config.json")
    check_architecture(config)
    tensors = _tensors(folder, config["num_hidden_layers"])
    writer = gguf.GGUFWriter(target, "llama")
    try:
        _describe(writer, config)
        write_vocabulary(writer, folder, config["vocab_size"])
        for name, tensor in tensors.items():
            count = math.prod(tensor.shape)
            size, kind = (count // BLOCK * BLOCK_BYTES, Q8) if tensor.quantized else (count * 4, None)
            writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, kind)
        if (factors := _rope_factors(config)) is not None:
            writer.add_tensor_info("rope_freqs.weight", factors.shape, factors.dtype, factors.nbytes)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (name, tensor) in enumerate(tensors.items()):
            progress(done / len(tensors))
            values = tensor.values()
            if ".attn_q." in name or ".attn_k." in name:
                values = _interleaved(values, _head_size(config))
            writer.write_tensor_data(gguf.quantize(values, Q8) if tensor.quantized else values)
        if factors is not None:
            writer.write_tensor_data(factors)
    finally:
        writer.close()


def _tensors(folder: Path, layers: int) -> dict[str, Stored]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    tensors = {}
    for file in sorted(folder.glob("model*.safetensors")):
        with file.open("rb") as stream:
            length = int.from_bytes(stream.read(8), "little")
            if not 0 < length < file.stat().st_size:
                raise Unconvertible(f"{file.name} is not a safetensors file")
            header = json.loads(stream.read(length))
        for name, entry in header.items():
            if name == "__metadata__" or name.endswith(".inv_freq"):
                continue
            renamed = names.get_name(name, try_suffixes=(".weight", ".bias"))
            if renamed is None or entry["dtype"] not in STORED_AS:
                raise Unconvertible(f"it has a tensor that no Llama has ({name}, {entry['dtype']})")
            start, end = (8 + length + offset for offset in entry["data_offsets"])
            if end > file.stat().st_size:
                raise Unconvertible(f"{file.name} is cut short")
            tensors[renamed] = Stored(file, start, entry["dtype"], tuple(entry["shape"]))
    return tensors


def _describe(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(float(_rope(config)["rope_theta"]))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _head_size(config: Json) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _interleaved(values: NDArray[np.float32], head_size: int) -> NDArray[np.float32]:
    """Hugging Face rotates the two halves of a head against each other; llama.cpp rotates neighbours."""
    order = np.arange(head_size).reshape(2, -1).T.ravel()
    return values.take((np.arange(0, len(values), head_size)[:, None] + order).ravel(), axis=0)


def _rope(config: Json) -> Json:
    scaling: Json = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 10_000)} | scaling


def _rope_factors(config: Json) -> NDArray[np.float32] | None:
    """Llama 3.1 slows its slowest rotations by `factor`, keeps its fastest, and blends those between."""
    rope, size = _rope(config), _head_size(config)
    if rope.get("rope_type", rope.get("type")) != "llama3":
        return None
    turns = rope["original_max_position_embeddings"] / (
        2 * np.pi * rope["rope_theta"] ** (np.arange(0, size, 2) / size)
    )
    kept = np.clip((turns - rope["low_freq_factor"]) / (rope["high_freq_factor"] - rope["low_freq_factor"]), 0, 1)
    return np.asarray(1 / (kept + (1 - kept) / rope["factor"]), dtype=np.float32)
