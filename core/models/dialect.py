"""What one OpenAI-compatible server turns out to take. Plenum asks for everything, and gives up what is refused."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from plenum.core.models.chat_wire import chat_messages, chat_tools
from plenum.core.models.prompted import in_words, schema_in_words
from plenum.core.models.protocol import Json, Request
from plenum.core.models.schemas import closed, standalone

Format = Literal["strict", "json_schema", "json_object", "none"]
WEAKER: dict[Format, Format] = {"strict": "json_schema", "json_schema": "json_object", "json_object": "none"}


@dataclass(frozen=True)
class Dialect:
    cap: str = "max_tokens"
    stream: bool = True
    usage: bool = True
    tools: bool = True
    format: Format = "strict"

    def body(self, request: Request, model: str) -> Json:
        # The schema is always spelled out too: some servers ignore it, and others enforce it without showing it.
        asked = schema_in_words(request) if self.tools else in_words(request)
        body: Json = {"model": model, "messages": chat_messages(asked), self.cap: request.max_tokens}
        if self.stream:
            body["stream"] = True
        if self.stream and self.usage:
            body["stream_options"] = {"include_usage": True}
        if asked.tools:
            # No format beside tools: many servers would hold every reply to it, and no tool could be called.
            body["tools"] = chat_tools(asked)
        elif asked.reply_schema is not None and self.format == "json_object":
            body["response_format"] = {"type": "json_object"}
        elif asked.reply_schema is not None and self.format != "none":
            shape = {"name": "reply", "schema": closed(standalone(asked.reply_schema))}
            strict = {"strict": True} if self.format == "strict" else {}
            body["response_format"] = {"type": "json_schema", "json_schema": shape | strict}
        return body

    def without(self, complaint: str, body: Json) -> "Dialect | None":
        """The dialect that lacks what the server complained of, if that was in the request at all."""

        def blames(field: str, words: str) -> bool:
            return field in body and bool(re.search(words, complaint, re.IGNORECASE))

        if blames("max_tokens", "max_completion_tokens"):
            return replace(self, cap="max_completion_tokens")
        if blames("stream_options", "stream_options|include_usage"):
            return replace(self, usage=False)
        if blames("response_format", "response.format|schema|json.(object|mode)|grammar|structured|strict"):
            return replace(self, format=WEAKER[self.format])
        if blames("stream", r"\bstream"):
            return replace(self, stream=False)
        if blames("tools", r"\btool|function.call"):
            return replace(self, tools=False)
        return None
