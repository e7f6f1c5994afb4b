"""A Hugging Face tokenizer and chat template, written as GGUF metadata."""

import json
from pathlib import Path

import gguf

from plenum.core.values import Json

LLAMA_3_SPLIT = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}|"


class Unconvertible(Exception):
    """The model uses something that would be lost, and it would then write nonsense."""


def read_json(path: Path) -> Json:
    value = json.loads(path.read_text(encoding="utf-8"))
    if not isinstance(value, dict):
        raise Unconvertible(f"{path.name} does not hold an object")
    return value


def write_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    model = tokenizer["model"]
    if model.get("type") != "BPE":
        raise Unconvertible("its tokenizer is not BPE")
    pieces = bool(model.get("byte_fallback"))
    tokens = [f"[PAD{number}]" for number in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for token, number in model["vocab"].items():
        is_byte = pieces and len(token) == 6 and token.startswith("<0x")
        tokens[number], kinds[number] = token, gguf.TokenType.BYTE if is_byte else gguf.TokenType.NORMAL
    for added in tokenizer.get("added_tokens", []):
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    if pieces:
        writer.add_tokenizer_model("llama")
        # SentencePiece numbers its pieces in the order in which they merge, which is all that a score is used for.
        writer.add_token_scores([-float(number) for number in range(size)])
    else:
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(_splitter(tokenizer["pre_tokenizer"] or {}))
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=not pieces, n_vocab=size).add_to_gguf(writer, quiet=True)


def _splitter(described: Json) -> str:
    """llama.cpp's name for the way that text is cut before it is merged."""
    steps = described.get("pretokenizers", [described])
    match [step.get("type") for step in steps]:
        case ["ByteLevel"]:
            return "gpt-2"
        case ["Digits", "ByteLevel"]:
            return "smollm"
        case ["Split", "ByteLevel"] if steps[0]["pattern"].get("Regex", "").startswith(LLAMA_3_SPLIT):
            return "llama-bpe"
    raise Unconvertible("its tokenizer splits text in a way that Plenum does not know")
