"""A Llama with random weights, small enough to convert and load in a moment."""

import json

import numpy as np
import pytest

from plenum.core.models.local import store

WIDTH, HEADS = 64, 4
TEMPLATE = "{% for message in messages %}{{ message['role'] }}: {{ message['content'] }}\n{% endfor %}assistant: "


def write_llama(folder, terse=False, **config):
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁"]
    shapes = {"model.embed_tokens": (len(tokens), WIDTH), "model.norm": (WIDTH,)}
    shapes |= {f"model.layers.0.{name}_layernorm": (WIDTH,) for name in ("input", "post_attention")}
    shapes |= {f"model.layers.0.self_attn.{name}_proj": (WIDTH, WIDTH) for name in "qkvo"}
    shapes |= {f"model.layers.0.mlp.{name}_proj": (WIDTH, WIDTH) for name in ("gate", "up", "down")}
    header, data, random = {}, b"", np.random.default_rng(0)
    for name, shape in shapes.items():
        weights = random.normal(0, 0.1, shape)
        if name == "model.embed_tokens":
            # Bytes past ASCII are never its first choice: at random they would not be UTF-8.
            weights[tokens.index("<0x80>") :] = 0
            # A loud quotation mark ends each string of a JSON reply soon.
            weights[tokens.index("<0x22>")] *= 10 if terse else 1
        values = weights.astype("<f2").tobytes()
        header[f"{name}.weight"] = {"dtype": "F16", "shape": shape, "data_offsets": [len(data), len(data + values)]}
        data += values
    described = json.dumps(header).encode("utf-8")
    folder.mkdir(exist_ok=True)
    (folder / "model.safetensors").write_bytes(len(described).to_bytes(8, "little") + described + data)
    files = {
        "config.json": {
            "model_type": "llama",
            "vocab_size": len(tokens),
            "hidden_size": WIDTH,
            "intermediate_size": WIDTH,
            "num_hidden_layers": 1,
            "num_attention_heads": HEADS,
            "max_position_embeddings": 4096,
            "rms_norm_eps": 1e-5,
            "bos_token_id": 1,
            "eos_token_id": 2,
            **config,
        },
        "tokenizer.json": {
            "model": {"type": "BPE", "byte_fallback": True, "vocab": {token: n for n, token in enumerate(tokens)}},
            "added_tokens": [{"id": n, "content": token, "special": True} for n, token in enumerate(tokens[:3])],
        },
        "tokenizer_config.json": {"chat_template": TEMPLATE},
    }
    for name, value in files.items():
        (folder / name).write_text(json.dumps(value), encoding="utf-8")
    return folder


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return store.cache_folder()


@pytest.fixture
def llama(tmp_path, cache):
    return lambda **config: write_llama(tmp_path / "llama", **config)
