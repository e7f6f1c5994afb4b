"""What a route is likely to take, before it is started."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, islice

from plenum.core.formats.framing.perspectives import FACILITATOR
from plenum.core.formats.plan import Plan
from plenum.core.models.protocol import Price, Usage
from plenum.core.teamwork.model import LEAD
from plenum.core.teamwork.templates.model import BY_LEAD, MOST_TEAMMATES, Template
from plenum.core.workflows.building.start import BUILDER
from plenum.core.workflows.debate.estimate import Estimate
from plenum.core.workflows.route.facts import Facts
from plenum.core.workflows.route.tree import Choice

# These are assumptions; none has been measured on the live service.
CALLS = {"split": 3, "suppose": 4, "find": 6, "test": 6, "challenge": 4, "vote": 1, "rule": 2}
CALLS_TO_BUILD, CALLS_TO_REVIEW, CALLS_TO_PLAN, CALLS_TO_DEBATE = 12, 8, 6, 4
OPENING_TOKENS, RESULT_TOKENS, REPLY_TOKENS = 2_500, 3_000, 1_000
USUAL_WIDTH = 3

Load = Sequence[tuple[str, int]]
"""For each task: its seat, and its number of calls."""


def load(choice: Choice, template: Template, facts: Facts | None) -> Load:
    count, seats = len(facts.subtasks) if facts else 0, [each.seat for each in template.teammates]
    if (choice.does, choice.route) == ("build", "single"):
        return [(BUILDER, CALLS_TO_BUILD * max(count, 1))]
    if template.runs == "build":
        builders = islice(cycle(seats), count or min(USUAL_WIDTH, len(seats)))
        return [(LEAD, CALLS_TO_PLAN), *((seat, CALLS_TO_BUILD) for seat in builders)]
    if template.runs == "review":
        return [*((seat, CALLS_TO_REVIEW) for seat in seats), (LEAD, CALLS["rule"])]
    if template.runs == "debate":
        return [(seat, CALLS_TO_DEBATE) for seat in (*seats, FACILITATOR)]
    first = template.stages[0].does
    count = count if first == "split" else 0
    seats = seats[: min(count or USUAL_WIDTH, MOST_TEAMMATES)] if first in BY_LEAD else seats
    tasks: list[tuple[str, int]] = []
    for stage in template.stages[bool(count) :]:
        takers = [LEAD] if stage.does in BY_LEAD else list(stage.seats or seats)
        if count and stage.does == "find":
            takers = list(islice(cycle(seats), count))
        tasks += [(seat, CALLS[stage.does]) for seat in takers]
    return tasks


def load_of_plan(plan: Plan) -> Load:
    """A task with no owner is priced as the first owner's."""
    return [(task.owner or next(iter(plan.owners)), CALLS_TO_BUILD) for task in plan.tasks]


def estimate(tasks: Load, models: Mapping[str, str], price: Callable[[str], Price | None]) -> Estimate:
    """Each call reads all that came before it from the cache, and adds a reply and a tool's result."""
    costs = []
    for seat, calls in tasks:
        priced, read = price(models[seat]), 0
        for turn in range(calls):
            written = RESULT_TOKENS + REPLY_TOKENS if turn else OPENING_TOKENS
            usage = Usage(cache_read_tokens=read, cache_write_tokens=written, output_tokens=REPLY_TOKENS)
            costs.append(priced.of(usage) if priced else None)
            read += written
    return Estimate(len(costs), None if None in costs else sum(filter(None, costs)))
