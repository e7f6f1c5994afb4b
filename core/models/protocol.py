"""What every provider offers: a request gives a stream of deltas, and then a reply."""

from collections.abc import Callable
from typing import Annotated, Literal, Protocol

from pydantic import Field

from plenum.core.frozen import frozen
from plenum.core.values import Frozen, Json

HOUR_WRITE_SHARE = 2
"""Writing to the cache for an hour costs this multiple of the input price."""


class Text(Frozen):
    type: Literal["text"] = "text"
    text: str
    cache: bool = False
    """Later requests repeat everything up to and including this part. At most four parts of a request say so."""


class ToolCall(Frozen):
    type: Literal["tool_call"] = "tool_call"
    id: str
    name: str
    input: Json


class ToolResult(Frozen):
    type: Literal["tool_result"] = "tool_result"
    id: str
    text: str
    error: bool = False
    cache: bool = False


class Opaque(Frozen):
    """A block, such as signed thinking, that goes back unchanged to the model that wrote it and to no other."""

    type: Literal["opaque"] = "opaque"
    model: str
    block: Json


Part = Annotated[Text | ToolCall | ToolResult | Opaque, Field(discriminator="type")]


class Message(Frozen):
    role: Literal["user", "assistant"]
    parts: tuple[Part, ...]


class Tool(Frozen):
    name: str
    description: str
    input_schema: Json


class Request(Frozen):
    system: tuple[Text, ...]
    messages: tuple[Message, ...]
    max_tokens: int
    """The cap on the reply, thinking included."""
    reply_schema: Json | None = None
    """JSON Schema with its bounds. A provider enforces what it can; the workflow checks the reply."""
    tools: tuple[Tool, ...] = ()
    effort: Literal["low", "medium", "high"] = "medium"
    strict: bool = Field(default=False, exclude=True)
    """The last reply was not JSON, so the schema is worth enforcing even where that forfeits the prompt cache."""
    lasting: bool = Field(default=False, exclude=True)
    """People may talk for long before the next request, so the first cached part should be kept for an hour."""


class Usage(Frozen):
    input_tokens: int = 0
    """Input that was neither read from the cache nor written to it."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    hour_write_tokens: int = Field(default=0, exclude=True)
    """Those of `cache_write_tokens` that are kept for an hour. They bear on the price alone, and are not stored."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})

    @property
    def total(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens + self.output_tokens


Stop = Literal["finished", "tool_use", "paused", "max_tokens", "refusal", "context_full", "schema_failed"]


class Reply(Frozen):
    parts: tuple[Part, ...]
    stop: Stop
    usage: Usage

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts if isinstance(part, Text))

    @property
    def calls(self) -> list[ToolCall]:
        return [part for part in self.parts if isinstance(part, ToolCall)]


@frozen
class Delta:
    """A piece of a reply that is still arriving. It is shown and never stored."""

    kind: Literal["thinking", "text", "status"]
    """A status is no part of the reply. It says what the call is doing, such as `queued` or `about 40 s left`."""
    text: str


@frozen
class Capacity:
    context_tokens: int
    """Request and reply together."""
    small: bool = False
    """A small, slow model on this machine: workflows ask it for short replies."""
    caches: bool = False
    """The service charges less for a prefix that an earlier request has begun to be answered on."""


class Surcharge(Frozen):
    """A request of more than `above` tokens pays these multiples of the price, on all of it."""

    above: int
    input: float
    output: float


@frozen
class Price:
    """Dollars per million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    long: Surcharge | None = None

    def of(self, usage: Usage) -> float:
        """The cost of one call."""
        sent = usage.input_tokens * self.input + usage.cache_read_tokens * self.cache_read
        sent += (usage.cache_write_tokens - usage.hour_write_tokens) * self.cache_write
        sent += usage.hour_write_tokens * self.input * HOUR_WRITE_SHARE
        written = usage.output_tokens * self.output
        if self.long and usage.total - usage.output_tokens > self.long.above:
            sent, written = sent * self.long.input, written * self.long.output
        return (sent + written) / 1e6


class ModelError(Exception):
    """One call failed. The message names the cause and the fix. Providers never retry; the engine does."""

    def __init__(
        self, cause: str, *, transient: bool = False, retry_after: float | None = None, usage: Usage | None = None
    ) -> None:
        super().__init__(cause)
        self.transient = transient
        self.retry_after = retry_after
        self.usage = usage
        """What the broken call is known to have used."""


class Model(Protocol):
    """One model of one provider. What would fail every call, such as a rejected key, raises `CannotRun`."""

    async def open(self, report: Callable[[str], None]) -> Capacity:
        """Import, download and load, off the event loop, with progress to `report`. Spends nothing."""

    async def reply(self, request: Request, show: Callable[[Delta], None]) -> Reply:
        """One call; many may run at once. Cancelling it ends the call."""

    async def close(self) -> None: ...


class Models(Protocol):
    """Turns the names that `--model` takes into models. All but `model` are quick and import no SDK."""

    def default(self) -> str:
        """The model of a seat that nobody chose one for."""

    def resolve(self, name: str) -> str:
        """The full name behind an alias; a full name stays as it is. Raises `BadInput` if it cannot be one."""

    def price(self, name: str) -> Price | None:
        """None if the price is not known."""

    def model(self, name: str) -> Model:
        """A new, unopened model."""
