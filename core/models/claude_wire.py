"""Plenum's requests and replies in the form of the Messages API."""

import json
from collections.abc import Callable
from typing import assert_never

from plenum.core.models.protocol import Delta, Opaque, Part, Reply, Request, Stop, Text, ToolCall, ToolResult, Usage
from plenum.core.values import Json

STOPS: dict[str, Stop] = {
    "end_turn": "finished",
    "stop_sequence": "finished",
    "tool_use": "tool_use",
    "pause_turn": "paused",
    "max_tokens": "max_tokens",
    "refusal": "refusal",
    "model_context_window_exceeded": "context_full",
    "schema_enforcement_failed": "schema_failed",
}
COUNTS = {
    "input_tokens": "input_tokens",
    "cache_read_input_tokens": "cache_read_tokens",
    "cache_creation_input_tokens": "cache_write_tokens",
    "output_tokens": "output_tokens",
}
# For each kind of delta, the field that carries its piece.
PIECES = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


def conversation(request: Request, model: str, cache: bool = True) -> Json:
    """The request's system prompt, messages and tools. A message with nothing left for this model is dropped."""
    body: Json = {
        "messages": [
            {"role": message.role, "content": content}
            for message in request.messages
            if (content := _blocks(message.parts, model, cache))
        ]
    }
    if system := _blocks(request.system, model, cache):
        body["system"] = system
    if request.tools:
        body["tools"] = [tool.model_dump() for tool in request.tools]
    blocks = [*system, *(block for message in body["messages"] for block in message["content"])]
    if request.lasting and (marked := next((block for block in blocks if "cache_control" in block), None)):
        marked["cache_control"] = {"type": "ephemeral", "ttl": "1h"}
    return body


def _blocks(parts: tuple[Part, ...], model: str, cache: bool) -> list[Json]:
    blocks: list[Json] = []
    for part in parts:
        match part:
            case Text():
                # The service refuses blank text, though its own models sometimes write it.
                if part.text.strip():
                    blocks.append({"type": "text", "text": part.text})
            case ToolCall():
                blocks.append({"type": "tool_use", "id": part.id, "name": part.name, "input": part.input})
            case ToolResult():
                content = {"content": part.text} if part.text.strip() else {}
                blocks.append({"type": "tool_result", "tool_use_id": part.id, "is_error": part.error, **content})
            case Opaque():
                if part.model == model:
                    blocks.append(part.block)
            case _:
                assert_never(part)
        if (
            cache
            and isinstance(part, Text | ToolResult)
            and part.cache
            and blocks
            and "thinking" not in blocks[-1]["type"]
        ):
            blocks[-1] = {**blocks[-1], "cache_control": {"type": "ephemeral"}}
    return blocks


class Arriving:
    """A reply, put together from its events."""

    def __init__(self, model: str, show: Callable[[Delta], None]) -> None:
        self.stop_reason: str | None = None
        self._model, self._show = model, show
        self._blocks: dict[int, Json] = {}
        self._pieces: dict[int, dict[str, list[str]]] = {}
        self._counts: dict[str, int] = {}

    @property
    def usage(self) -> Usage | None:
        return Usage(**self._counts) if self._counts else None

    def take(self, event: Json) -> None:
        match event["type"]:
            case "content_block_delta":
                if name := PIECES.get(event["delta"]["type"]):
                    piece = event["delta"][name]
                    self._pieces[event["index"]].setdefault(name, []).append(piece)
                    if piece and name in ("text", "thinking"):
                        self._show(Delta("text" if name == "text" else "thinking", piece))
            case "content_block_start":
                self._blocks[event["index"]], self._pieces[event["index"]] = event["content_block"], {}
            case "message_start":
                self._count(event["message"].get("usage"))
                # The prompt is cached from now on, even if the reply is to be a tool call with nothing to show.
                self._show(Delta("thinking", ""))
            case "message_delta":
                self._count(event.get("usage"))
                self.stop_reason = event["delta"].get("stop_reason") or self.stop_reason

    def reply(self, stop: Stop) -> Reply:
        parts: list[Part] = []
        for index, opening in self._blocks.items():
            block = opening | {
                name: (opening.get(name) or "") + "".join(pieces) for name, pieces in self._pieces[index].items()
            }
            if block["type"] == "text":
                parts.append(Text(text=block["text"]))
            elif block["type"] != "tool_use":
                parts.append(Opaque(model=self._model, block=block))
            elif call := _call(block, whole=stop == "tool_use" or index < len(self._blocks) - 1):
                parts.append(call)
            elif stop == "tool_use":
                stop = "schema_failed"
        return Reply(parts=tuple(parts), stop=stop, usage=self.usage or Usage())

    def _count(self, usage: Json | None) -> None:
        """The service's counts are running totals."""
        self._counts |= {COUNTS[name]: n for name, n in (usage or {}).items() if name in COUNTS and n is not None}
        if hour := ((usage or {}).get("cache_creation") or {}).get("ephemeral_1h_input_tokens"):
            self._counts["hour_write_tokens"] = hour


def _call(block: Json, whole: bool) -> ToolCall | None:
    """None for a call that was cut short: half a file must never be written."""
    try:
        written = block.get("partial_json")
        given = json.loads(written) if written else block["input"] if whole else None
    except ValueError:
        return None
    return ToolCall(id=block["id"], name=block["name"], input=given) if isinstance(given, dict) else None
