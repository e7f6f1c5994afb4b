"""What a debate is likely to take, before anything is spent."""

from dataclasses import dataclass

from plenum.core.debate.turns import GROWTH_PER_SEAT_AND_ROUND
from plenum.core.debate.workflow import Debate
from plenum.core.engine.run import Run
from plenum.core.engine.spend import dollars, tokens_in
from plenum.core.models.protocol import Models, Usage

PROMPT_TOKENS = 1_200
REPLY_TOKENS = 2_000
"""An assumption, thinking included; it has not been measured on the live service."""
READING_CALLS = 4
A_READING_CALL = Usage(cache_read_tokens=6_000, cache_write_tokens=4_000, output_tokens=1_000)


@dataclass(frozen=True)
class Estimate:
    calls: int
    cost: float | None
    """None if a model has no known price."""

    @property
    def sentence(self) -> str:
        if self.cost is None:
            return f"About {self.calls} calls. A model has no known price, so the cost is unknown."
        if not self.cost:
            return f"About {self.calls} calls, free of charge."
        return f"About {self.calls} calls and roughly {dollars(self.cost)}."


def estimate(run: Run, models: Models) -> Estimate:
    debate = run.workflow
    assert isinstance(debate, Debate)
    state = debate.state
    known = PROMPT_TOKENS + sum(tokens_in(text) for text in (state.framing.text, *(s.text for s in state.evidence)))
    sent: dict[str, int] = {}
    costs: list[float | None] = []
    for seat in state.voters if state.setup.repository and not state.opened else ():
        price = models.price(run.model_of(seat))
        costs += [price.of(A_READING_CALL) if price else None] * READING_CALLS
    for stage in state.agenda.pending:
        for seat in state.roster(stage):
            cached, sent[seat] = sent.get(seat, 0), known
            usage = Usage(cache_read_tokens=cached, cache_write_tokens=known - cached, output_tokens=REPLY_TOKENS)
            price = models.price(run.model_of(seat))
            costs.append(price.of(usage) if price else None)
        known += len(state.voters) * GROWTH_PER_SEAT_AND_ROUND[False]
    return Estimate(len(costs), None if None in costs else sum(filter(None, costs)))
