"""Schemas and tools for a model that takes only text: asked for in the prompt, and read back from the reply."""

import json
import math
import re
from functools import cache
from pathlib import Path
from string import Template

from plenum.core.models.protocol import Message, Opaque, Reply, Request, Text, ToolCall, ToolResult, Usage
from plenum.core.models.schemas import standalone
from plenum.core.models.thinking import without_thinking
from plenum.core.models.written_calls import calls_in
from plenum.core.values import Json

FENCED = re.compile(r"^```\w*[ \t]*\r?\n(.*?)^```", re.DOTALL | re.MULTILINE)
BYTES_PER_TOKEN = 2.5
"""About what the densest tokenizers give. Most give more, so an estimate errs on the side of the caps."""
SEVERAL_CALLS = 8
ROOM_FOR_SEVERAL = 4_000
"""Under a lower cap, a grammar allows one call: a tiny model would go on listing calls until it was cut off."""


@cache
def prompt(name: str) -> Template:
    return Template((Path(__file__).parent / "prompts" / f"{name}.txt").read_text(encoding="utf-8").strip())


def schema_in_words(request: Request) -> Request:
    """The schema goes last, so that requests which share a beginning still share it."""
    if request.reply_schema is None:
        return request
    told = Text(text=prompt("schema").substitute(schema=_compact(standalone(request.reply_schema))))
    *earlier, last = request.messages
    return request.model_copy(update={"messages": (*earlier, Message(role=last.role, parts=(*last.parts, told)))})


def in_words(request: Request) -> Request:
    """The same request with nothing but text in it. Its `reply_schema` is that of the text to be written."""
    names = {part.id: part.name for message in request.messages for part in message.parts if isinstance(part, ToolCall)}
    request = request.model_copy(update={"messages": tuple(_as_text(message, names) for message in request.messages)})
    if not request.tools:
        return schema_in_words(request)
    inputs = {tool.name: standalone(tool.input_schema) for tool in request.tools}
    listed = "\n".join(f"- {tool.name}: {tool.description} {_compact(inputs[tool.name])}" for tool in request.tools)
    system = [*request.system, Text(text=prompt("tools").substitute(tools=listed))]
    choices = [_object(tool={"const": name}, input=schema) for name, schema in inputs.items()]
    if request.max_tokens >= ROOM_FOR_SEVERAL:
        calls = {"type": "array", "items": {"anyOf": list(choices)}, "minItems": 1, "maxItems": SEVERAL_CALLS}
        choices.append(_object(calls=calls))
    if request.reply_schema is not None:
        choices.append(_object(answer=standalone(request.reply_schema)))
        system.append(Text(text=prompt("answer").substitute(schema=_compact(standalone(request.reply_schema)))))
    return request.model_copy(update={"system": tuple(system), "tools": (), "reply_schema": {"anyOf": choices}})


def understood(reply: Reply, request: Request) -> Reply:
    """What a reply in words means for the request as it was first made. Prose stays prose."""
    if reply.stop != "finished":
        return reply
    kept = [part for part in reply.parts if isinstance(part, Opaque)]
    text = without_thinking(reply.text)
    # The whole text, or else its one fenced block. Of two blocks, neither is guessed to be the reply.
    fenced = FENCED.findall(text)
    candidates = [text, *(fenced if len(fenced) == 1 else ())]
    for candidate in candidates if request.tools else ():
        prose, calls = calls_in(candidate, request.tools)
        if calls:
            said = [Text(text=prose)] if prose else []
            return Reply(parts=(*kept, *said, *calls), stop="tool_use", usage=reply.usage)
    if request.reply_schema is not None:
        # Thinking with no opening tag may itself begin like the answer.
        value = _first_object([*candidates, text.rpartition("</think>")[2]])
        if value and request.tools and list(value) == ["answer"] and isinstance(value["answer"], dict):
            text = _json(value["answer"])
        elif value is not None and _first_object([text]) is None:
            text = _json(value)
    return reply if text == reply.text else reply.model_copy(update={"parts": (*kept, Text(text=text))})


def estimated(sent: str, written: str) -> Usage:
    """For a model that does not count its tokens: without a figure, no cap would ever be reached."""
    asked, answered = (math.ceil(len(text.encode("utf-8", "replace")) / BYTES_PER_TOKEN) for text in (sent, written))
    return Usage(input_tokens=asked, output_tokens=answered)


def _as_text(message: Message, names: dict[str, str]) -> Message:
    parts: list[Text | Opaque] = []
    for part in message.parts:
        if isinstance(part, Text | Opaque):
            parts.append(part)
        elif isinstance(part, ToolResult):
            heading = f"{'Error from' if part.error else 'Result of'} {names.get(part.id, 'the tool')}"
            parts.append(Text(text=f"{heading}:\n{part.text}", cache=part.cache))
    if calls := [{"tool": part.name, "input": part.input} for part in message.parts if isinstance(part, ToolCall)]:
        parts.append(Text(text=_json(calls[0] if len(calls) == 1 else {"calls": calls})))
    return Message(role=message.role, parts=tuple(parts))


def _first_object(candidates: list[str]) -> Json | None:
    for candidate in candidates:
        try:
            value = json.loads(candidate)
        except (ValueError, RecursionError):
            continue
        if isinstance(value, dict):
            return value
    return None


def _object(**fields: Json) -> Json:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _json(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def _compact(schema: Json) -> str:
    """A schema changes with nearly every call, so it is never read from the cache."""
    return json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
