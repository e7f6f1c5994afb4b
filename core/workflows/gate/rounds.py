"""The order of the lanes within a round. Code is the chair, so none can be skipped."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from plenum.core.formats.plan.checklist import Focus
from plenum.core.workflows.gate.claims import Claim, Comment
from plenum.core.workflows.gate.setup import ADVERSARY, AUDITOR, EVALUATOR, INTEGRATOR, VALIDATOR

Duty = Literal["validate", "evaluate", "rebut", "clarify", "counter", "audit", "integrate"]
SEAT_OF: dict[Duty, str] = {
    "validate": VALIDATOR,
    "evaluate": EVALUATOR,
    "rebut": ADVERSARY,
    "clarify": EVALUATOR,
    "counter": ADVERSARY,
    "audit": AUDITOR,
    "integrate": INTEGRATOR,
}
_AUDITED_FROM = 4


@dataclass(eq=False)
class Round:
    number: int
    focuses: tuple[Focus, ...]
    checks: tuple[str, ...]
    """What the evaluator is asked."""
    claims: list[Claim] = field(default_factory=list)
    held: set[Duty] = field(default_factory=set)
    missing: dict[Duty, str] = field(default_factory=dict)
    """The lanes that failed, each with the cause."""
    taken: Counter[Duty] = field(default_factory=Counter)
    exchanges: int = 0
    counter_due: bool = False
    dialogue_over: bool = False

    @property
    def label(self) -> str:
        return f"Round {self.number} · {' and '.join(self.focuses)}"

    def contested(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.contested]

    def next_duty(self, exchanges: int) -> Duty | None:
        talking = not self.dialogue_over and bool(self.contested()) and not self.missing.keys() & {"clarify", "counter"}
        wanted: dict[Duty, bool] = {
            "validate": self.number == 1,
            "evaluate": True,
            "rebut": True,
            "counter": talking and self.counter_due,
            "clarify": talking and self.exchanges < exchanges,
            "audit": "quality" in self.focuses or self.number >= _AUDITED_FROM,
            "integrate": True,
        }
        taken = self.held | self.missing.keys()
        return next((duty for duty, due in wanted.items() if due and duty not in taken), None)

    def land(self, duty: Duty, failure: str | None) -> None:
        self.taken[duty] += 1
        self.dialogue_over |= duty in ("audit", "integrate")
        if failure is not None:
            self.missing[duty] = failure
        elif duty in ("clarify", "counter"):
            self.counter_due = duty == "clarify"
            self.exchanges += duty == "clarify"
        else:
            self.held.add(duty)

    def reopen(self) -> None:
        """The missing lanes are due again, and so are those that should have seen what they say."""
        if self.missing.keys() & {"validate", "evaluate"}:
            self.held.discard("rebut")
            self.exchanges, self.counter_due = 0, False
        if self.missing:
            self.held.discard("integrate")
            self.dialogue_over = self.missing.keys() <= {"audit", "integrate"}
            self.missing.clear()


@dataclass(eq=False)
class Lane:
    number: int
    round: Round
    duty: Duty
    attempt: int
    """Among its round's lanes of this duty."""
    comments: list[Comment] = field(default_factory=list)
    summary: str = ""
    model: str = ""
    tokens: int = 0
    failure: str | None = None

    @property
    def key(self) -> str:
        return f"round-{self.round.number}/{self.duty}/{self.attempt}"

    @property
    def seat(self) -> str:
        return SEAT_OF[self.duty]

    @property
    def label(self) -> str:
        return f"{self.round.label} · {self.seat}" + {"clarify": " clarifies", "counter": " counters"}.get(
            self.duty, ""
        )
