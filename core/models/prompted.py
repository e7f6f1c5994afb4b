"""Schemas and tools for a model that takes only text: asked for in the prompt, and read back from the reply."""

import json
import re
import uuid
from functools import cache
from pathlib import Path
from string import Template

from plenum.core.models.protocol import Json, Message, Reply, Request, Text, ToolCall, ToolResult, Usage
from plenum.core.models.schemas import standalone

FENCED = re.compile(r"^```\w*[ \t]*\r?\n(.*?)^```", re.DOTALL | re.MULTILINE)
CHARACTERS_PER_TOKEN = 4


@cache
def prompt(name: str) -> Template:
    return Template((Path(__file__).parent / "prompts" / f"{name}.txt").read_text(encoding="utf-8").strip())


def schema_in_words(request: Request) -> Request:
    """The schema goes last, so that requests which share a beginning still share it."""
    if request.reply_schema is None:
        return request
    told = Text(text=prompt("schema").substitute(schema=_json(standalone(request.reply_schema))))
    *earlier, last = request.messages
    return request.model_copy(update={"messages": (*earlier, Message(role=last.role, parts=(*last.parts, told)))})


def in_words(request: Request) -> Request:
    """The same request with nothing but text in it. Its `reply_schema` is that of the text to be written."""
    names = {part.id: part.name for message in request.messages for part in message.parts if isinstance(part, ToolCall)}
    request = request.model_copy(update={"messages": tuple(_as_text(message, names) for message in request.messages)})
    if not request.tools:
        return schema_in_words(request)
    inputs = {tool.name: standalone(tool.input_schema) for tool in request.tools}
    listed = "\n".join(f"- {tool.name}: {tool.description} {_json(inputs[tool.name])}" for tool in request.tools)
    system = [*request.system, Text(text=prompt("tools").substitute(tools=listed))]
    choices = [_object(tool={"const": name}, input=schema) for name, schema in inputs.items()]
    if request.reply_schema is not None:
        choices.append(_object(answer=standalone(request.reply_schema)))
        system.append(Text(text=prompt("answer").substitute(schema=_json(standalone(request.reply_schema)))))
    return request.model_copy(update={"system": tuple(system), "tools": (), "reply_schema": {"anyOf": choices}})


def understood(reply: Reply, request: Request) -> Reply:
    """What a reply in words means for the request as it was first made. Prose stays prose."""
    if reply.stop != "finished" or not (request.tools or request.reply_schema is not None):
        return reply
    value = _object_in(reply.text)
    if value is None:
        return reply
    if request.tools and isinstance(value.get("tool"), str) and isinstance(given := value.get("input", {}), dict):
        return Reply(
            parts=(ToolCall(id=call_id(), name=value["tool"], input=given),), stop="tool_use", usage=reply.usage
        )
    if request.reply_schema is None:
        return reply
    if request.tools and list(value) == ["answer"] and isinstance(value["answer"], dict):
        return reply.model_copy(update={"parts": (Text(text=_json(value["answer"])),)})
    bare = reply.text.lstrip().startswith("{")
    return reply if bare else reply.model_copy(update={"parts": (Text(text=_json(value)),)})


def call_id() -> str:
    return f"call_{uuid.uuid4().hex[:16]}"


def estimated(sent: str, written: str) -> Usage:
    """For a model that does not count its tokens: without a figure, no cap would ever be reached."""
    asked, answered = (-(-len(text) // CHARACTERS_PER_TOKEN) for text in (sent, written))
    return Usage(input_tokens=asked, output_tokens=answered)


def _as_text(message: Message, names: dict[str, str]) -> Message:
    texts = []
    for part in message.parts:
        if isinstance(part, Text):
            texts.append(part)
        elif isinstance(part, ToolCall):
            texts.append(Text(text=_json({"tool": part.name, "input": part.input})))
        elif isinstance(part, ToolResult):
            heading = f"{'Error from' if part.error else 'Result of'} {names.get(part.id, 'the tool')}"
            texts.append(Text(text=f"{heading}:\n{part.text}"))
    return Message(role=message.role, parts=tuple(texts))


def _object_in(text: str) -> Json | None:
    """The whole text, or else its one fenced block. Of two blocks, neither is guessed to be the reply."""
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    fenced = FENCED.findall(text)
    for candidate in (text, *(fenced if len(fenced) == 1 else ())):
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
