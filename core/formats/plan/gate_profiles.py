"""The gate's profiles: how hard a plan is inspected, and which one suits it."""

import re
from dataclasses import dataclass

from plenum.core.formats.plan.checklist import FOCUSES, Focus
from plenum.core.formats.plan.model import Plan
from plenum.core.formats.plan.wording import sensitive_area

_UNDECIDED = re.compile(r"(tb[acd]|todo|undecided|unknown|none|n/?a|to be \w+|not (yet )?(decided|chosen)|[-?]*)\.?")


@dataclass(frozen=True)
class GateProfile:
    name: str
    rounds: tuple[tuple[Focus, ...], ...]
    """The focuses of each round that must be held."""
    max_rounds: int
    exchanges: int
    turn_tokens: int
    total_tokens: int

    @property
    def focuses(self) -> tuple[Focus, ...]:
        return tuple(focus for focuses in self.rounds for focus in focuses)


_EACH = tuple((focus,) for focus in FOCUSES)
GATE_PROFILES = {
    profile.name: profile
    for profile in (
        GateProfile("full", _EACH, 12, 3, 8_000, 80_000),
        GateProfile("standard", _EACH, 12, 3, 8_000, 80_000),
        GateProfile("light", (("spec",), ("quality",)), 8, 3, 6_000, 40_000),
        GateProfile("fast", (("spec", "quality"),), 2, 1, 3_500, 20_000),
    )
}


def choose_profile(plan: Plan) -> tuple[str, str]:
    """The first profile that fits, and why."""
    if plan.risk == "high":
        return "full", "the risk is high"
    if plan.forks:
        return "full", "a rival approach is still alive"
    if plan.open_questions:
        return "full", "a question is open"
    if plan.risk == "low" and plan.research == "high":
        return "light", "the risk is low and the research is sure"
    if _UNDECIDED.fullmatch(plan.stack.lower()):
        return "standard", "the stack is not named"
    for task in plan.tasks:
        if area := sensitive_area(f"{task.title}\n{task.description}", task.files):
            return "standard", f"task {task.id} touches {area}"
    return "fast", "the stack is named, and no task touches a schema, authentication or a public API"
