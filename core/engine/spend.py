"""What a run has used, and what it may still use."""

import json
import math
import string
from collections.abc import Iterable
from dataclasses import dataclass, field

from plenum.core.frozen import frozen
from plenum.core.journal.events import Spent
from plenum.core.models.protocol import Price, Request, Usage
from plenum.core.values import Json

BYTES_PER_TOKEN = 3.5
"""For what fits a context. Tokenizers run from about 2.5 to over 4, and the service has the last word."""
LETTERS_PER_TOKEN = 2.5
"""For money: what Anthropic gives for its current models."""
_LETTERS = f"{string.ascii_letters} ".encode()
TOKENS_AROUND_A_PART, TOKENS_AROUND_TOOLS = 10, 700
"""What a service adds of its own."""


def tokens_in(text: str) -> int:
    return round(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)


def most_tokens_in(text: str) -> int:
    """Digits, punctuation and other scripts can take a token for every byte."""
    data = text.encode(errors="replace")
    dense = len(data.translate(None, _LETTERS))
    return dense + math.ceil((len(data) - dense) / LETTERS_PER_TOKEN)


def input_tokens(request: Request) -> int:
    """An estimate, made without a call."""
    return sum(map(tokens_in, _texts(request)))


def most_input_tokens(request: Request) -> int:
    """The schema counts twice, since a provider may give it both in words and as a format."""
    texts = _texts(request) + ([json.dumps(request.reply_schema)] * 2 if request.reply_schema else [])
    return sum(most_tokens_in(text) + TOKENS_AROUND_A_PART for text in texts) + TOKENS_AROUND_TOOLS * bool(
        request.tools
    )


def _texts(request: Request) -> list[str]:
    parts = [*request.system, *(part for message in request.messages for part in message.parts), *request.tools]
    return [getattr(part, "text", None) or part.model_dump_json() for part in parts]


def dollars(amount: float | None) -> str:
    if amount is None:
        return "cost unknown"
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


@dataclass
class Spend:
    calls: int = 0
    usage: Usage = field(default_factory=Usage)
    known_cost: float = 0.0
    unpriced: bool = False

    @property
    def cost(self) -> float | None:
        """None if a model has no known price; never a made-up 0."""
        return None if self.unpriced else self.known_cost

    def add(self, spent: Spent) -> None:
        self.calls += 1
        self.usage += spent.usage
        self.known_cost += spent.cost or 0.0
        self.unpriced |= spent.cost is None

    def summary(self) -> Json:
        return {
            "calls": self.calls,
            **self.usage.model_dump(),
            "cost_usd": None if self.unpriced else round(self.known_cost, 6),
        }


@frozen
class Reserve:
    """The most that one call can use: nothing read from the cache, and a reply as long as its cap."""

    tokens: int
    cost: float

    @classmethod
    def for_call(cls, request: Request, price: Price | None) -> "Reserve":
        sent = most_input_tokens(request)
        plain = Usage(input_tokens=sent, output_tokens=request.max_tokens)
        written = Usage(
            cache_write_tokens=sent, hour_write_tokens=sent * request.lasting, output_tokens=request.max_tokens
        )
        return cls(plain.total, max(price.of(plain), price.of(written)) if price else 0.0)


@frozen
class Caps:
    budget: float | None = None
    max_tokens: int | None = None

    def passed_by(self, spend: Spend, reserves: Iterable[Reserve]) -> str | None:
        """Why these calls may not start, if they could take the run past a cap."""
        reserves = list(reserves)
        cost = spend.known_cost + sum(reserve.cost for reserve in reserves)
        tokens = spend.usage.total + sum(reserve.tokens for reserve in reserves)
        if self.budget is not None and cost > self.budget:
            return (
                f"{dollars(spend.known_cost)} is spent, and the next step could take that to {dollars(cost)}, "
                f"past the budget of {dollars(self.budget)}. Resume with a higher --budget."
            )
        if self.max_tokens is not None and tokens > self.max_tokens:
            return (
                f"{spend.usage.total:,} tokens are used, and the next step could take that to {tokens:,}, "
                f"past the cap of {self.max_tokens:,}. Resume with a higher --max-tokens."
            )
        return None
