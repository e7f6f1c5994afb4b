"""One turn, from its request to its result: retries, the second try, and what each call cost."""

import asyncio
import contextlib
import hashlib
import random
from collections.abc import Callable
from functools import cached_property
from typing import Any

from plenum.core.engine.activity import Activity
from plenum.core.engine.meaning import json_value
from plenum.core.engine.model_pool import ModelPool
from plenum.core.engine.spend import BYTES_PER_TOKEN, LETTERS_PER_TOKEN, Reserve, input_tokens
from plenum.core.engine.steps import LOST, Turn, Unfit
from plenum.core.engine.warming import Warming
from plenum.core.errors import BadInput
from plenum.core.journal.events import Event, Failure, Held, Spent, TurnFailed, TurnFinished
from plenum.core.models.protocol import Delta, Message, ModelError, Reply, Request, Text, Usage
from plenum.core.text.plain import one_line
from plenum.core.values import Json

RETRIES = 4
FIRST_WAIT = 0.5
LONGEST_WAIT = 120
NEEDED_CAP = 4_000
"""What a reply's cap has above this is given up when the context is too full for it."""
HIGHEST_CAP = 32_000

UNFINISHED = {
    "max_tokens": "it stopped at the token cap before it was finished, so it must be shorter",
    "schema_failed": "it could not be made to fit the schema",
}
FINAL: dict[str, tuple[str, Failure]] = {
    "refusal": ("The model refused to answer. Reword the question, or give the seat another model.", "error"),
    "context_full": ("The request filled the model's context. Use less evidence or a larger model.", "context_full"),
}


class OverCap(Exception):
    """A call could take the run past its budget."""


class Call:
    def __init__(self, turn: Turn, model: str, pool: ModelPool, ahead: bool = False, lasting: bool = False) -> None:
        self.turn, self.model, self.ahead = turn, model, ahead
        """While `ahead`, nothing of it is shown and its result is held back."""
        self._was_ahead = ahead
        self._pool = pool
        self._capacity = pool.capacity[model]
        self.price = pool.models.price(model)
        request = turn.request(self._capacity)
        cap = self._cap_that_fits(request, request.max_tokens, least=NEEDED_CAP) if turn.bulk else request.max_tokens
        self.request = request.model_copy(update={"max_tokens": cap, "lasting": lasting})
        self.reserve = Reserve.for_call(self.request, self.price)
        self.activity = Activity(turn.key, turn.seat, spoken=turn.spoken if self.request.reply_schema else None)
        self._usage = Usage()

    @cached_property
    def fingerprint(self) -> str:
        asked = f"{self.turn.key}\n{self.model}\n{self.request.model_dump_json()}"
        return hashlib.sha256(asked.encode()).hexdigest()[:24]

    def check_size(self) -> None:
        """Sources are never cut to fit, so a request that is too large is refused whole."""
        need = input_tokens(self.request) + min(self.request.max_tokens, NEEDED_CAP) + self.turn.growth(self._capacity)
        if self.turn.bulk and need > self._capacity.context_tokens:
            largest = sorted(self.turn.bulk, key=lambda source: -source[1])[:5]
            sizes = ", ".join(f"{name} (about {round(size / BYTES_PER_TOKEN):,})" for name, size in largest)
            raise BadInput(
                f"The seat {self.turn.seat} would need about {need:,} tokens, and the context of {self.model} holds "
                f"{self._capacity.context_tokens:,}. The largest sources, in tokens: {sizes}. "
                "Give less evidence, or choose a model with a larger context."
            )

    async def take(self, record: Callable[..., None], check_caps: Callable[[], None], warming: Warming) -> None:
        """Journal the turn's result together with the cost of its last call."""
        request, retries, tries = self.request, 0, self.turn.tries
        while True:
            wait = 0.0
            try:
                reply = await self._send(request, record, warming)
            except ModelError as error:
                spent = self._spent(error.usage or Usage())
                wait = max(error.retry_after or 0, FIRST_WAIT * 2**retries * random.uniform(0.5, 1))
                if not error.transient or retries == RETRIES or wait > LONGEST_WAIT:
                    return record(spent, self._failed(str(error)))
                retries += 1
            else:
                spent, tries = self._spent(reply.usage), tries - 1
                if reply.stop in FINAL:
                    return record(spent, self._failed(*FINAL[reply.stop]))
                try:
                    return record(spent, self._result(TurnFinished, reply=self._read(reply, last=not tries)))
                except Unfit as unfit:
                    if not tries:
                        cause = f"Its reply could not be used: {unfit}. Try again, or give the seat another model."
                        return record(spent, self._failed(cause, "unusable"))
                    request = _with_correction(request, reply, str(unfit))
                    if reply.stop == "max_tokens":
                        cap = self._cap_that_fits(request, min(2 * request.max_tokens, HIGHEST_CAP))
                        request = request.model_copy(update={"max_tokens": max(cap, request.max_tokens)})
                    self.reserve = Reserve.for_call(request, self.price)
            record(spent)
            self.activity.start_over(wait)
            await asyncio.sleep(wait)
            check_caps()

    async def _send(self, request: Request, record: Callable[..., None], warming: Warming) -> Reply:
        pays = self._capacity.caches or (self.price and self.price.cache_read < self.price.input)
        async with warming.turn(self.model, request) if pays else contextlib.nullcontext(lambda: None) as begun:

            def show(delta: Delta) -> None:
                if delta.kind != "status":
                    begun()
                self.activity.show(delta)

            try:
                reply = await self._pool.reply(self.model, request, show)
            except asyncio.CancelledError:
                written = round(self.activity.received / BYTES_PER_TOKEN)
                record(self._spent(Usage(input_tokens=input_tokens(request), output_tokens=written), estimated=True))
                raise
            begun()
            return reply

    def _cap_that_fits(self, request: Request, wanted: int, least: int = 0) -> int:
        sent = round(input_tokens(request) * BYTES_PER_TOKEN / LETTERS_PER_TOKEN)
        return min(wanted, max(least, self._capacity.context_tokens - sent))

    def _read(self, reply: Reply, last: bool) -> Json:
        if reply.stop in UNFINISHED:
            raise Unfit(UNFINISHED[reply.stop])
        if (lost := (found := self.turn.read(reply)).get(LOST)) and not last:
            raise Unfit("; ".join(lost))
        return found

    def _spent(self, usage: Usage, estimated: bool = False) -> Spent:
        self._usage += usage
        return Spent(
            seat=self.turn.seat,
            model=self.model,
            usage=usage,
            cost=self.price.of(usage) if self.price else None,
            estimated=estimated,
            prepared=self.fingerprint if self.ahead else None,
        )

    def _failed(self, cause: str, why: Failure = "error") -> Event:
        return self._result(TurnFailed, cause=one_line(cause), why=why)

    def _result(self, kind: type[TurnFinished | TurnFailed], **fields: Any) -> Event:
        prepared = self.fingerprint if self._was_ahead else None
        turn = self.turn
        result = kind(key=turn.key, seat=turn.seat, model=self.model, usage=self._usage, prepared=prepared, **fields)
        return Held(fingerprint=self.fingerprint, result=result) if self.ahead else result


def _with_correction(request: Request, reply: Reply, problem: str) -> Request:
    """Earlier messages stay as they were: the service refuses an edited history."""
    said = [Message(role="assistant", parts=reply.parts)] if reply.text.strip() and not reply.calls else []
    correction = Text(text=f"Your last reply could not be used: {problem}. Give the whole reply again.")
    messages = (*request.messages, *said, Message(role="user", parts=(correction,)))
    no_json = reply.stop == "finished" and not isinstance(json_value(reply.text), dict)
    return request.model_copy(update={"messages": messages, "strict": no_json})
