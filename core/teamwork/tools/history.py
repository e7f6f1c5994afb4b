"""The messages of a tool loop, and the requests that are made of them."""

import json
from collections.abc import Sequence
from pathlib import Path

from plenum.core.engine.shapes import Fields, Words, reply_cap
from plenum.core.engine.spend import BYTES_PER_TOKEN, tokens_in
from plenum.core.models.protocol import Capacity, Message, Part, Request, Text, ToolCall, ToolResult
from plenum.core.repository.overview import fitted
from plenum.core.teamwork.tools.spec import ToolSpec, clipped
from plenum.core.text.templates import Templates

PROMPTS = Templates(Path(__file__).parent / "prompts")
NOTE = Fields({"note": Words("What you found, with files and lines; what you changed; what is left to do.", 6_000)})
REPLY_CAP = {False: 16_000, True: 1_500}


def reply_room(capacity: Capacity) -> int:
    return min(REPLY_CAP[capacity.small], capacity.context_tokens // 4)


class History:
    """It only grows: the service refuses a conversation whose earlier messages were changed."""

    def __init__(self, system: Sequence[str], shared: int = 0) -> None:
        """`shared` is how many characters at the start of the opening other seats are sent too."""
        self._shared = shared
        self.messages: list[Message] = []
        self.tokens = 0
        """What the next request will hold: the provider's last count, and an estimate of what came since."""
        self.instruct(system)

    def instruct(self, system: Sequence[str]) -> None:
        self._system = tuple(Text(text=text, cache=i in (0, len(system) - 1)) for i, text in enumerate(system))

    def hear(self, parts: Sequence[Text | ToolResult]) -> None:
        self.messages.append(Message(role="user", parts=tuple(parts)))
        self.tokens += sum(tokens_in(part.text) + 10 for part in parts)

    def say(self, parts: Sequence[Part], tokens: int) -> None:
        self.messages.append(Message(role="assistant", parts=tuple(parts)))
        self.tokens = tokens or self.tokens

    def fills(self, capacity: Capacity, results: Sequence[ToolResult]) -> bool:
        coming = sum(tokens_in(result.text) for result in results)
        return self.tokens + coming + reply_room(capacity) > 0.9 * capacity.context_tokens

    def opening_room(self, capacity: Capacity) -> int:
        """In characters. What is left of the context is for the tools, their results and the reply."""
        taken = sum(len(part.text) for part in self._system_for(capacity))
        return max(int(capacity.context_tokens * BYTES_PER_TOKEN * (0.35 if capacity.small else 0.65)) - taken, 1_000)

    def overflows(self, capacity: Capacity) -> bool:
        first = self.messages[0].parts[0]
        return isinstance(first, Text) and len(first.text) > self.opening_room(capacity)

    def request(self, tools: Sequence[ToolSpec], capacity: Capacity, was_cut: bool = False) -> Request:
        system, messages = self._system_for(capacity), list(self.messages)
        if self.overflows(capacity) and isinstance(opening := messages[0].parts[0], Text):
            cut = Text(text=clipped(opening.text, self.opening_room(capacity)))
            messages[0] = Message(role="user", parts=(cut, *messages[0].parts[1:]))
        elif self._shared and isinstance(opening := messages[0].parts[0], Text):
            # What is this seat's own in the system prompt moves behind what is shared, which is then cached once.
            shared, task = Text(text=opening.text[: self._shared], cache=True), Text(text=opening.text[self._shared :])
            system, own = system[:1], (Text(text=part.text) for part in system[1:])
            messages[0] = Message(role="user", parts=(shared, *own, task, *messages[0].parts[1:]))
        # The older mark is where the previous request ended, however many blocks have come since.
        for at in {len(messages) - 1, max(len(messages) - 3, 0)}:
            if messages[at].role == "user":
                *earlier, last = messages[at].parts
                messages[at] = Message(role="user", parts=(*earlier, last.model_copy(update={"cache": True})))
        cap = reply_room(capacity)
        return Request(
            system=system,
            messages=tuple(messages),
            max_tokens=min(2 * cap, capacity.context_tokens // 4) if was_cut else cap,
            tools=tuple(tool.offered(capacity.small) for tool in tools if not (tool.advanced and capacity.small)),
        )

    def _system_for(self, capacity: Capacity) -> tuple[Text, ...]:
        return tuple(Text(text=fitted(part.text, capacity.context_tokens), cache=part.cache) for part in self._system)

    def hand_over_request(self, capacity: Capacity) -> Request:
        """A request of its own, with no tools, so that it fits however full the conversation is."""
        told = "\n\n".join(text for message in self.messages for part in message.parts if (text := _in_words(part)))
        asked = PROMPTS.render("hand_over", transcript=clipped(told, self.opening_room(capacity)))
        schema = NOTE.schema(capacity.small)
        return Request(
            system=self._system_for(capacity),
            messages=(Message(role="user", parts=(Text(text=asked),)),),
            max_tokens=reply_cap(schema, capacity, 8_000),
            reply_schema=schema,
            effort="low",
        )


def _in_words(part: Part) -> str:
    if isinstance(part, ToolCall):
        return f"You called {part.name} {json.dumps(part.input, ensure_ascii=False)}"
    return part.text if isinstance(part, Text | ToolResult) else ""
