"""Tool calls that stand in a reply's text: as the prompt asks for them, or in a model's own markup."""

import json
import re
import uuid
from collections.abc import Sequence

from plenum.core.models.protocol import Tool, ToolCall
from plenum.core.values import Json

MARKUP = re.compile(r"<tool_call>|<function=|\[TOOL_CALLS\]|<\|python_tag\|>")
BETWEEN = re.compile(r"(?:\s|[,;]|</?tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>)*")
FUNCTION = re.compile(r"<function=([\w.-]+)>(.*?)</function>", re.DOTALL)
PARAMETER = re.compile(r"<parameter=([\w.-]+)>\n?(.*?)\n?</parameter>", re.DOTALL)
NAMED = re.compile(r"([\w.-]+)(?:\[ARGS\])?(?=\{)")
# Not strict: models write line breaks into strings as they are.
DECODER = json.JSONDecoder(strict=False)


def call_id() -> str:
    """Nine letters and digits, which is the only form that Mistral's models take."""
    return uuid.uuid4().hex[:9]


def arguments_in(text: str) -> Json | None:
    """A call's arguments, which may be empty or encoded twice. None if they are broken."""
    value: object = text
    try:
        for _ in range(2):
            value = DECODER.decode(value.strip() or "{}") if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return None
    return {} if value is None else value if isinstance(value, dict) else None


def calls_in(text: str, tools: Sequence[Tool]) -> tuple[str, list[ToolCall]]:
    """The prose before the calls, and the calls. They must end the text: one in mid-sentence is only quoted."""
    if calls := _calls(text, tools):
        return "", calls
    if (markup := MARKUP.search(text)) and text.count("```", 0, markup.start()) % 2 == 0:
        return text[: markup.start()].strip(), _calls(text[markup.start() :], tools)
    return text, []


def _calls(text: str, tools: Sequence[Tool]) -> list[ToolCall]:
    """All of them or, if anything else is in the text, none."""
    schemas = {tool.name: tool.input_schema for tool in tools}
    values: list[object] = []
    at = 0
    while (gap := BETWEEN.match(text, at)) and (at := gap.end()) < len(text):
        if function := FUNCTION.match(text, at):
            values.append({"name": function[1], "arguments": _parameters(function[2], schemas.get(function[1], {}))})
            at = function.end()
            continue
        named = NAMED.match(text, at)
        try:
            value, at = DECODER.raw_decode(text, named.end() if named else at)
        except (ValueError, RecursionError):
            return []
        if named:
            value = {"name": named[1], "arguments": value}
        elif isinstance(value, dict) and list(value) == ["calls"]:
            value = value["calls"]
        values += value if isinstance(value, list) else [value]
    calls = [call for value in values if (call := _call(value, schemas))]
    return calls if len(calls) == len(values) else []


def _call(value: object, schemas: dict[str, Json]) -> ToolCall | None:
    if not isinstance(value, dict):
        return None
    if isinstance(name := value.get("tool"), str):
        given = value.get("input", value.get("arguments", {}))
    elif isinstance(name := value.get("name"), str) and name in schemas:
        given = value.get("arguments", value.get("parameters"))
    else:
        return None
    given = arguments_in(given) if isinstance(given, str) else given
    return ToolCall(id=call_id(), name=name, input=given) if isinstance(given, dict) else None


def _parameters(body: str, schema: Json) -> Json | str:
    """This markup has no types, so the tool's schema says which values are text."""
    given: Json = {}
    for name, text in PARAMETER.findall(body):
        wanted = schema.get("properties", {}).get(name, {})
        textual = any(choice.get("type") == "string" for choice in wanted.get("anyOf", [wanted]))
        try:
            given[name] = text if textual else DECODER.decode(text.strip())
        except (ValueError, RecursionError):
            given[name] = text
    return given if given and not PARAMETER.sub("", body).strip() else body
