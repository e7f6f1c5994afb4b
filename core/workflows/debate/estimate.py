"""What a debate is likely to take, before anything is spent."""

from dataclasses import dataclass

from plenum.core.engine.run import Run
from plenum.core.engine.spend import LETTERS_PER_TOKEN, dollars
from plenum.core.engine.warming import WORTH_WAITING
from plenum.core.models.protocol import Models, Usage
from plenum.core.workflows.debate.workflow import Debate

PROMPT_TOKENS, ROLE_TOKENS, TASK_TOKENS = 1_500, 100, 600
"""The rules of the table, a seat's brief, and a step's task with its schema."""
MINUTES_TOKENS = {"positions": 700, "challenge": 350, "respond": 250, "bridge": 300}
"""What one reply adds to the minutes."""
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
    given = sum(len(text.encode()) for text in (state.framing.text, *(source.text for source in state.evidence)))
    shared = PROMPT_TOKENS + round(given / LETTERS_PER_TOKEN)
    minutes, sent, warm = ROLE_TOKENS, dict[str, int](), set[str]()
    costs: list[float | None] = []
    for seat in state.voters if state.setup.repository and not state.opened else ():
        price = models.price(run.model_of(seat))
        costs += [price.of(A_READING_CALL) if price else None] * READING_CALLS
    for stage in state.agenda.pending:
        seats = state.roster(stage)
        for seat in seats:
            model = run.model_of(seat)
            own = round(sum(len(source.text.encode()) for source in state.dossier(seat)) / LETTERS_PER_TOKEN)
            read, sent[seat] = shared * (model in warm) + sent.get(seat, 0), minutes + own
            usage = Usage(
                input_tokens=TASK_TOKENS,
                cache_read_tokens=read,
                cache_write_tokens=shared + minutes + own - read,
                output_tokens=REPLY_TOKENS,
            )
            costs.append(price.of(usage) if (price := models.price(model)) else None)
            if shared >= WORTH_WAITING:
                warm.add(model)
        warm.update(map(run.model_of, seats))
        minutes += len(seats) * MINUTES_TOKENS.get(stage.task, 0)
    return Estimate(len(costs), None if None in costs else sum(filter(None, costs)))
