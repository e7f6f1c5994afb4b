"""What one OpenAI-compatible server turns out to take. Plenum asks for everything, and gives up what is refused."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from plenum.core.models.chat_wire import chat_messages, chat_tools
from plenum.core.models.failures import TOO_LONG
from plenum.core.models.prompted import in_words, schema_in_words
from plenum.core.models.protocol import Request
from plenum.core.models.schemas import closed, standalone
from plenum.core.values import Json

Feature = Literal[
    "max_tokens",
    "stream",
    "usage",
    "tools",
    "strict",
    "json_schema",
    "json_object",
    "effort",
    "no_effort",
    "effort_with_tools",
    "template_switch",
    "cache_marks",
    "attachments",
    "missing_reasoning",
    "system",
    "null_content",
    "any_id",
    "user_after_tool",
]
SHORTEST_CAP = 256
UNNAMED = r"unknown|unrecognized|unsupported|unexpected|not permitted|extra|invalid argument"


@dataclass(frozen=True)
class Dialect:
    lacks: frozenset[Feature] = frozenset()
    small: bool = False
    """The model is asked not to think: its short replies have no room for that."""
    output_limit: int | None = None
    room: int | None = None
    """What the context leaves for the reply to one request."""

    def body(self, request: Request, model: str, author: str, held: bool) -> Json:
        """`author` is the name on the model's `Opaque` parts. Unless it is `held`, the format names no schema."""
        # The schema is always spelled out too: some servers ignore it, and others enforce it without showing it.
        asked = in_words(request) if "tools" in self.lacks else schema_in_words(request)
        cap = "max_completion_tokens" if "max_tokens" in self.lacks else "max_tokens"
        body: Json = {"model": model, "messages": self._messages(asked, author)}
        body[cap] = min(filter(None, (request.max_tokens, self.output_limit, self.room)))
        if "stream" not in self.lacks:
            body["stream"] = True
            if "usage" not in self.lacks:
                body["stream_options"] = {"include_usage": True}
        if effort := self._effort(asked):
            body["reasoning_effort"] = effort
        if self.small and "template_switch" not in self.lacks:
            body["chat_template_kwargs"] = {"enable_thinking": False}
        if asked.tools:
            # No format beside tools: many servers would hold every reply to it, and no tool could be called.
            body["tools"] = chat_tools(asked)
        elif asked.reply_schema is not None and held and "json_schema" not in self.lacks:
            shape = {"name": "reply", "schema": closed(standalone(asked.reply_schema))}
            strict = {} if "strict" in self.lacks else {"strict": True}
            body["response_format"] = {"type": "json_schema", "json_schema": shape | strict}
        elif asked.reply_schema is not None and "json_object" not in self.lacks:
            body["response_format"] = {"type": "json_object"}
        return body

    def without(self, complaint: str, body: Json) -> "Dialect | None":
        """The dialect that lacks what the server complained of, if that was in the request at all."""
        cap = body.get("max_tokens") or body["max_completion_tokens"]
        if TOO_LONG.search(complaint):
            room = _room(complaint, cap)
            return replace(self, room=room) if SHORTEST_CAP <= room < cap else None
        if re.search(r"max.?(\w+.)?tokens", complaint, re.IGNORECASE):
            numbers = map(int, re.findall(r"(?<![\w.-])\d{3,7}(?![\w-])", complaint))
            if limit := max((number for number in numbers if SHORTEST_CAP <= number < cap), default=None):
                return replace(self, output_limit=limit)
        blamed = next((feature for feature in _blamed(complaint, body) if feature not in self.lacks), None)
        return replace(self, lacks=self.lacks | {blamed}) if blamed else None

    def _effort(self, request: Request) -> str | None:
        barred = bool(request.tools) and "effort_with_tools" in self.lacks
        if (self.small or barred) and "no_effort" not in self.lacks:
            return "none"
        return None if barred or "effort" in self.lacks else "low" if self.small else request.effort

    def _messages(self, request: Request, author: str) -> list[Json]:
        if "system" in self.lacks:
            first, *later = request.messages
            first = first.model_copy(update={"parts": (*request.system, *first.parts)})
            request = request.model_copy(update={"system": (), "messages": (first, *later)})
        messages: list[Json] = []
        own = None if "attachments" in self.lacks else author
        for message in chat_messages(request, own, marks="cache_marks" not in self.lacks):
            if "user_after_tool" in self.lacks and message["role"] == "user" and _roles(messages[-1:]) == ["tool"]:
                messages.append({"role": "assistant", "content": "I have the results."})
            messages.append(message)
        for message in messages:
            if "null_content" in self.lacks:
                message["content"] = message["content"] or ""
            if "missing_reasoning" in self.lacks and message["role"] == "assistant":
                message["reasoning_content"] = message.get("reasoning_content") or " "
            if "any_id" in self.lacks:
                for holder, key in [(message, "tool_call_id"), *((c, "id") for c in message.get("tool_calls", ()))]:
                    if key in holder:
                        holder[key] = hashlib.sha256(holder[key].encode()).hexdigest()[:9]
        return messages


def _blamed(complaint: str, body: Json) -> Iterator[Feature]:
    """What the complaint may mean, from the most particular to the least: a word such as "tool" is in many."""

    def says(words: str) -> bool:
        return bool(re.search(words, complaint, re.IGNORECASE))

    messages, effort, shape = body["messages"], body.get("reasoning_effort"), body.get("response_format")
    replies = [message for message in messages if message["role"] == "assistant"]
    calls = [call for reply in replies for call in reply.get("tool_calls", ())]
    attached = {key for holder in (*replies, *calls) for key in holder}
    attached -= {"role", "content", "tool_calls", "id", "type", "function"}
    listed = isinstance(messages[0]["content"], list)
    missing = says("passed back|missing")
    meanings: list[tuple[Feature, object]] = [
        ("max_tokens", says(r"max_completion_tokens|max_tokens.*(not supported|not permitted)")),
        ("usage", "stream_options" in body and says("stream_options|include_usage")),
        ("template_switch", "chat_template_kwargs" in body and says("chat_template|enable_thinking")),
        ("cache_marks", listed and says("cache|content")),
        ("missing_reasoning", replies and missing and says("reasoning_content")),
        ("attachments", not missing and any(key in complaint for key in attached)),
        ("any_id", calls and says(r"tool.call.id|tool_calls\W+\d+\W+id\b")),
        ("user_after_tool", calls and says("role .user. after role .tool.|roles must alternate")),
        ("null_content", any(reply["content"] is None for reply in replies) and says(r"\bcontent\b(?!.block)")),
        ("system", "system" in _roles(messages) and says(r"\bsystem\b|developer instruction|roles must alternate")),
        ("effort_with_tools", effort and "tools" in body and says("tools with reasoning_effort")),
        ("no_effort" if effort == "none" else "effort", effort and says(r"effort|\bthink|\breasoning\b")),
        (_format(shape), shape and says("response.format|schema|json.(object|mode)|grammar|structured|strict|mime")),
        ("stream", "stream" in body and says(r"\bstream")),
        ("tools", "tools" in body and says(r"\btool|function.?(call|declaration)")),
        # A server may not say which field it does not know. Those that few servers have go first.
        ("template_switch", "chat_template_kwargs" in body and says(UNNAMED)),
        ("cache_marks", listed and says(UNNAMED)),
        ("no_effort" if effort == "none" else "effort", effort and says(UNNAMED)),
        ("attachments", attached and says(UNNAMED)),
    ]
    return (feature for feature, meant in meanings if meant)


def _format(shape: Json | None) -> Feature:
    if not shape or shape["type"] == "json_object":
        return "json_object"
    return "strict" if shape["json_schema"].get("strict") else "json_schema"


def _roles(messages: list[Json]) -> list[str]:
    return [message["role"] for message in messages]


def _room(complaint: str, cap: int) -> int:
    """vLLM and others refuse a request whose cap could overrun the context, however short the reply would be."""
    context = re.search(r"context length is (\d+)", complaint)
    asked = re.search(r"(at least )?(\d+) (input tokens|in the messages|in your prompt|of text input)", complaint)
    if not (context and asked):
        return 0
    room = int(context[1]) - int(asked[2])
    return min(room, cap // 2) if asked[1] else room
