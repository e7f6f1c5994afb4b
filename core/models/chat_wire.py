"""Plenum's requests and replies in the form of the Chat Completions API, which llama.cpp speaks too."""

import json
from collections.abc import Callable

from plenum.core.models.prompted import call_id, estimated
from plenum.core.models.protocol import Delta, Json, Part, Reply, Request, Stop, Text, ToolCall, ToolResult, Usage

STOPS: dict[str, Stop] = {"length": "max_tokens", "model_length": "context_full", "content_filter": "refusal"}


def chat_messages(request: Request) -> list[Json]:
    messages: list[Json] = [{"role": "system", "content": system}] if (system := _text(request.system)) else []
    for message in request.messages:
        messages += [
            {"role": "tool", "tool_call_id": part.id, "content": f"Error: {part.text}" if part.error else part.text}
            for part in message.parts
            if isinstance(part, ToolResult)
        ]
        calls = [
            {"id": part.id, "type": "function", "function": {"name": part.name, "arguments": json.dumps(part.input)}}
            for part in message.parts
            if isinstance(part, ToolCall)
        ]
        text = _text(message.parts)
        if calls:
            messages.append({"role": "assistant", "content": text or None, "tool_calls": calls})
        elif text and messages and messages[-1]["role"] == message.role and messages[-1]["content"]:
            # Many chat templates refuse two messages in a row from one side.
            messages[-1]["content"] += f"\n\n{text}"
        elif text:
            messages.append({"role": message.role, "content": text})
    return messages


def chat_tools(request: Request) -> list[Json]:
    return [
        {
            "type": "function",
            "function": {"name": tool.name, "description": tool.description, "parameters": tool.input_schema},
        }
        for tool in request.tools
    ]


def as_thinking(show: Callable[[Delta], None]) -> Callable[[Delta], None]:
    """For a tool call that is being written as text: it shows that the model is at work, but is not its reply."""
    return lambda delta: show(delta if delta.kind == "status" else Delta("thinking", delta.text))


def _text(parts: tuple[Part, ...]) -> str:
    return "\n\n".join(part.text for part in parts if isinstance(part, Text) and part.text.strip())


class ArrivingChat:
    """A reply, put together from its chunks. A reply that was not streamed is one chunk."""

    def __init__(self, show: Callable[[Delta], None]) -> None:
        self.finish_reason: str | None = None
        self.usage: Usage | None = None
        self._show = show
        self._text: list[str] = []
        self._calls: dict[object, dict[str, str]] = {}
        self._refused = False

    def take(self, chunk: Json) -> None:
        if counts := chunk.get("usage"):
            cached = (counts.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
            self.usage = Usage(
                input_tokens=max((counts.get("prompt_tokens") or 0) - cached, 0),
                cache_read_tokens=cached,
                output_tokens=counts.get("completion_tokens") or 0,
            )
        for choice in chunk.get("choices") or ():
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
            delta = choice.get("delta") or choice.get("message") or {}
            if isinstance(thought := delta.get("reasoning_content") or delta.get("reasoning"), str) and thought:
                self._show(Delta("thinking", thought))
            self._refused |= bool(delta.get("refusal"))
            if isinstance(text := delta.get("content") or delta.get("refusal"), str) and text:
                self._text.append(text)
                self._show(Delta("text", text))
            for piece in delta.get("tool_calls") or ():
                self._take_call(piece)

    def reply(self, sent: Json) -> Reply:
        text = "".join(self._text)
        parts: list[Part] = [Text(text=text)] if text else []
        # Some servers say "stop" after tool calls, so the calls themselves decide.
        stop = "refusal" if self._refused else STOPS.get(self.finish_reason or "", "finished")
        if stop == "finished" and self._calls:
            calls = [call for written in self._calls.values() if (call := _call(written))]
            whole = len(calls) == len(self._calls)
            parts += calls if whole else []
            stop = "tool_use" if whole else "schema_failed"
        written = text + "".join(call["arguments"] for call in self._calls.values())
        return Reply(parts=tuple(parts), stop=stop, usage=self.usage or estimated(json.dumps(sent), written))

    def _take_call(self, piece: Json) -> None:
        function = piece.get("function") or {}
        key = piece.get("index")
        if key is None:
            key = len(self._calls) if function.get("name") else len(self._calls) - 1
        call = self._calls.setdefault(key, {"id": piece.get("id") or call_id(), "name": "", "arguments": ""})
        call["name"] = function.get("name") or call["name"]
        arguments = function.get("arguments") or ""
        call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)


def _call(written: dict[str, str]) -> ToolCall | None:
    try:
        given = json.loads(written["arguments"] or "{}")
    except ValueError:
        return None
    return ToolCall(id=written["id"], name=written["name"], input=given) if isinstance(given, dict) else None
