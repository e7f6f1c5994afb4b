"""Plenum's requests and replies in the form of the Chat Completions API, which llama.cpp speaks too."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from plenum.core.models.chat_calls import ArrivingCalls
from plenum.core.models.prompted import estimated
from plenum.core.models.protocol import Delta, Opaque, Part, Reply, Request, Stop, Text, ToolCall, ToolResult, Usage
from plenum.core.models.thinking import TAGS, ThinkingFilter, without_thinking
from plenum.core.models.written_calls import arguments_in
from plenum.core.values import Json

STOPS: dict[str, Stop] = {
    "malformed_function_call": "schema_failed",
    "length": "max_tokens",
    "max_tokens": "max_tokens",
    "model_length": "context_full",
    "content_filter": "refusal",
    "safety": "refusal",
    "recitation": "refusal",
    "prohibited_content": "refusal",
}
THOUGHTS = ("reasoning_content", "reasoning", "reasoning_text", "thinking")
STANDARD = ("role", "content", "refusal", "tool_calls", "function_call", "annotations", "index")
"""Every other field of a reply is the server's own, and goes back to it."""


def chat_messages(request: Request, model: str | None = None, marks: bool = False) -> list[Json]:
    """With `model`, what that model attached to its replies goes back. With `marks`, cache breakpoints are set."""
    messages: list[Json] = []
    if system := _texts(request.system):
        messages.append({"role": "system", "content": system})
    for message in request.messages:
        kept = next((part.block for part in message.parts if isinstance(part, Opaque) and part.model == model), {})
        messages += [
            {"role": "tool", "tool_call_id": part.id, "content": [_result(part)]}
            for part in message.parts
            if isinstance(part, ToolResult)
        ]
        calls = [
            kept.get("calls", {}).get(part.id, {})
            | {"id": part.id, "type": "function", "function": {"name": part.name, "arguments": json.dumps(part.input)}}
            for part in message.parts
            if isinstance(part, ToolCall)
        ]
        texts = _texts(message.parts)
        if texts and not calls and messages and messages[-1]["role"] == message.role:
            # Many chat templates refuse two messages in a row from one side.
            messages[-1]["content"] += texts
        elif texts or calls:
            said = {"role": message.role, "content": [*kept.get("content", ()), *texts]}
            messages.append(kept.get("message", {}) | said | ({"tool_calls": calls} if calls else {}))
    return [message | {"content": _content(message["content"], marks)} for message in messages]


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


def _texts(parts: Sequence[Part]) -> list[Text]:
    return [part for part in parts if isinstance(part, Text) and part.text.strip()]


def _result(result: ToolResult) -> Text:
    # Some servers refuse a message with nothing in it.
    return Text(text=f"Error: {result.text}" if result.error else result.text or "(empty)", cache=result.cache)


def _content(parts: list[Text | Json], marks: bool) -> str | list[Json] | None:
    """One string wherever that will do, since every server takes it."""
    texts = [part for part in parts if isinstance(part, Text)]
    blocks = [part for part in parts if not isinstance(part, Text)]
    if not (blocks or marks) or not parts:
        return "\n\n".join(part.text for part in texts) or None
    for number, part in enumerate(texts):
        mark = {"prompt_cache_breakpoint": {"mode": "explicit"}} if marks and part.cache else {}
        blocks.append({"type": "text", "text": f"\n\n{part.text}" if number else part.text} | mark)
    return blocks


class ArrivingChat:
    """A reply, put together from its chunks. A reply that was not streamed is one chunk.

    With `model`, what the server attaches is kept under that name. `unopened` is as for `ThinkingFilter`.
    """

    def __init__(self, show: Callable[[Delta], None], model: str | None = None, unopened: bool = False) -> None:
        self.finish_reason: str | None = None
        self.usage: Usage | None = None
        self._show, self._model = show, model
        self._filter = ThinkingFilter(show, unopened)
        self._text: list[str] = []
        self._thoughts: list[str] = []
        self._calls = ArrivingCalls()
        self._attached: Json = {}
        self._thinking_parts: list[Json] = []
        self._refused = False

    @property
    def begun(self) -> bool:
        return bool(self._text or self._thoughts or self._calls.written)

    @property
    def thought_unopened(self) -> bool:
        """Whether the reply began with thinking that had no opening tag."""
        text = "".join(self._text)
        return without_thinking(text) != text and not text.lstrip().startswith(tuple(TAGS))

    def take(self, chunk: Json) -> None:
        choices = [choice for choice in chunk.get("choices") or () if choice]
        for holder in (*choices, chunk.get("x_groq") or {}, chunk):
            self.usage = _usage(holder.get("usage") or {}) or self.usage
        for choice in choices:
            self.finish_reason = str(choice.get("finish_reason") or "").lower() or self.finish_reason
            # Some servers end a stream with the whole message again.
            self._take_delta(choice.get("delta") or (not self.begun and choice.get("message")) or {})

    def reply(self, sent: Json) -> Reply:
        raw, thought = "".join(self._text), "".join(self._thoughts)
        text = without_thinking(raw)
        # Gemini writes "function_call_filter: MALFORMED_FUNCTION_CALL".
        reasons = (STOPS.get(word.strip()) for word in (self.finish_reason or "").split(":"))
        stop: Stop = "refusal" if self._refused else next(filter(None, reasons), "finished")
        if stop == "finished" and not text.strip() and "response_format" in sent and arguments_in(thought):
            # LM Studio holds a thinking model's thoughts to the schema, and the answer is all that they contain.
            text = thought
        self._filter.end(text)
        taken = {call["id"] for message in sent.get("messages", ()) for call in message.get("tool_calls", ())}
        # Some servers say "stop" after tool calls, so the calls themselves decide.
        calls = self._calls.finished(taken) if stop == "finished" else []
        stop = "schema_failed" if calls is None else "tool_use" if calls else stop
        on_calls = {call.id: attached for call, attached in calls or () if attached}
        block = {"message": self._attached, "content": self._thinking_parts, "calls": on_calls}
        parts: list[Part] = [Opaque(model=self._model, block=block)] if self._model and any(block.values()) else []
        parts += [Text(text=text)] if text else []
        parts += [call for call, _ in calls or ()]
        usage = self.usage or estimated(json.dumps(sent, ensure_ascii=False), thought + raw + self._calls.written)
        return Reply(parts=tuple(parts), stop=stop, usage=usage)

    def _take_delta(self, delta: Json) -> None:
        self._think(next((delta[key] for key in THOUGHTS if delta.get(key)), None))
        for key, value in delta.items():
            if key not in STANDARD and value is not None:
                held = self._attached.get(key)
                self._attached[key] = value if held == value and key not in THOUGHTS else _joined(held, value)
        self._refused |= bool(delta.get("refusal"))
        content = delta.get("content") or delta.get("refusal")
        for part in content if isinstance(content, list) else [content]:
            if isinstance(part, dict) and part.get("type") == "thinking":
                self._think(_words(part.get("thinking")))
                self._thinking_parts = _joined(self._thinking_parts, [part])
            elif text := _words(part):
                self._text.append(text)
                self._filter.take(text)
        for piece in delta.get("tool_calls") or ():
            self._calls.take(piece)
        if delta.get("function_call") and not delta.get("tool_calls"):
            self._calls.take({"index": 0, "function": delta["function_call"]})

    def _think(self, thought: object) -> None:
        if isinstance(thought, str) and thought:
            self._thoughts.append(thought)
            self._show(Delta("thinking", thought))


def _words(content: object) -> str:
    if isinstance(content, list):
        return "".join(map(_words, content))
    content = content.get("text") if isinstance(content, dict) else content
    return content if isinstance(content, str) else ""


def _joined(held: Any, more: Any) -> Any:
    """A streamed field as it would have come whole: a signature holds only for the block that it was made for."""
    if isinstance(held, str) and isinstance(more, str):
        return held + more
    if isinstance(held, dict) and isinstance(more, dict):
        growing = ("text", "summary", "thinking")
        return held | {
            key: _joined(held.get(key), value) if key in growing or isinstance(value, dict) else value
            for key, value in more.items()
            if value not in (None, "")
        }
    if isinstance(held, list) and isinstance(more, list):
        held = list(held)
        for item in more:
            held[-1:] = [_joined(held[-1], item)] if held and _continues(held[-1], item) else [*held[-1:], item]
        return held
    return more


def _continues(last: object, item: object) -> bool:
    if not (isinstance(last, dict) and isinstance(item, dict)) or last.get("signature"):
        return False
    same = all(last.get(key) == item.get(key) for key in ("type", "index"))
    return same and any(key in last for key in ("text", "summary", "thinking"))


def _usage(counts: Json) -> Usage | None:
    """None for the zeros that some servers send in place of a count."""
    counts = counts | {key: count for key, count in (counts.get("prompt_tokens_details") or {}).items() if count}

    def first(*names: str) -> int:
        return next((int(counts[name]) for name in names if counts.get(name)), 0)

    asked = first("prompt_tokens", "input_tokens")
    read = first("cached_tokens", "prompt_cache_hit_tokens", "num_cached_tokens", "cache_read_input_tokens")
    written = first("cache_write_tokens", "cache_creation_input_tokens")
    # Gemini bills thinking as output, and counts it only in the total.
    answered = max(first("completion_tokens", "output_tokens"), first("total_tokens") - asked if asked else 0)
    fresh = max(asked - read - written, 0)
    usage = Usage(input_tokens=fresh, cache_read_tokens=read, cache_write_tokens=written, output_tokens=answered)
    return usage if usage.total else None
