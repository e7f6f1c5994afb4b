"""How the memory for prompts is divided among llama.cpp's slots.

In a shared pool, attention looks over the other slots' tokens too. That is slight beside a large model's other work,
but it is much of a small model's. So each slot has memory of its own where that is cheap.
"""

import re
from dataclasses import dataclass
from pathlib import Path

CONTEXT_TOKENS = 16_384
"""For one call, at most: a model that was trained on less gets less."""
POOL_TOKENS = 24_576
"""For all calls together. For Qwen3-4B, at 144 KiB a token, it takes 3.6 GB."""
POOL_SLOTS = 10
"""The largest table and its facilitator. An empty slot takes nothing from the pool."""
SEPARATE_BYTES = 2 << 30
FEWEST_SEPARATE, MOST_SEPARATE = 6, 8
HEADER_BYTES = 1 << 16
NUMBER = re.compile(rb"\.([a-z_]+)\x04\0\0\0(.{4})", re.DOTALL)
"""The last word of a GGUF key, the mark of a 32-bit number, and the number."""


@dataclass(frozen=True)
class Layout:
    slots: int
    tokens: int
    """Of all slots together."""
    pooled: bool


def layout(weights: Path) -> Layout:
    """Reads the start of the file by itself, since the gguf package takes seconds over a vocabulary."""
    with weights.open("rb") as file:
        found = reversed(NUMBER.findall(file.read(HEADER_BYTES)))
    sizes = {key.decode("ascii"): int.from_bytes(value, "little") for key, value in found}
    try:
        context = min(sizes["context_length"], CONTEXT_TOKENS)
        head = sizes.get("key_length") or sizes["embedding_length"] // sizes["head_count"]
        # A key and a value, of two bytes a number.
        slots = SEPARATE_BYTES // (context * sizes["block_count"] * sizes["head_count_kv"] * head * 4)
    except (KeyError, ZeroDivisionError):
        slots = 0
    if slots < FEWEST_SEPARATE:
        return Layout(POOL_SLOTS, POOL_TOKENS, pooled=True)
    slots = min(slots, MOST_SEPARATE)
    return Layout(slots, slots * context, pooled=False)
