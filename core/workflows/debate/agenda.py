"""The order of a debate: its stages, done and to come."""

from dataclasses import dataclass, field
from typing import Literal

from plenum.core.values import Json
from plenum.core.workflows.debate.claims import Challenge, Claim
from plenum.core.workflows.debate.tally import Ballot

Task = Literal[
    "triggers",
    "frame",
    "positions",
    "challenge",
    "respond",
    "bridge",
    "ballot",
    "grade",
    "synthesis",
    "align",
    "ask",
    "attack",
    "premortem",
]
VOTING: tuple[Task, ...] = ("positions", "respond", "ballot")
ESSENTIAL: tuple[Task, ...] = ("frame", "grade", "synthesis")
"""The debate cannot go on without these, so a failed turn stays due."""


@dataclass(eq=False)
class Stage:
    """Turns that run side by side. A step is one stage, or two of which the second needs the first."""

    number: int
    task: Task
    attempt: int
    """Among the stages of its task."""
    label: str
    step: int
    seats: tuple[str, ...] | None = None
    """None is everyone whom the task concerns."""
    subject: str = ""
    """The question asked, or the option attacked."""
    opens_round: bool = False
    unasked: bool = False
    replies: dict[str, Json] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    lost: dict[str, list[str]] = field(default_factory=dict)
    """By seat: what it said that could not be read."""
    claims: list[Claim] = field(default_factory=list)
    challenges: list[Challenge] = field(default_factory=list)
    """Raised in this stage, or answered in it."""
    ballots: dict[str, Ballot] = field(default_factory=dict)

    def key(self, seat: str) -> str:
        return f"{self.task}:{self.attempt}:{seat}"

    def awaits(self, seat: str) -> bool:
        return seat not in self.replies and (seat not in self.failures or self.task in ESSENTIAL)


class Agenda:
    def __init__(self, framed: bool, rounds: int, graded: bool, revisit: bool = False) -> None:
        self.done: list[Stage] = []
        self.pending: list[Stage] = []
        self.added: list[Stage] = []
        self._graded = graded
        if revisit:
            self.pending.append(self._stage("triggers", "revisit triggers"))
        if not framed:
            self.pending.append(self._stage("frame", "frame"))
        self.pending.append(self._stage("positions", "positions", opens_round=True))
        for _ in range(max(1, rounds - 2)):
            self.pending += self._exchange()
        if rounds > 2:
            bridge = self._stage("bridge", "common ground", opens_round=True)
            self.pending += [bridge, self._stage("ballot", "common ground", step=bridge.step)]
        self.pending += self._closing()

    @property
    def stages(self) -> list[Stage]:
        return [*self.done, *self.pending]

    @property
    def rounds(self) -> int:
        return sum(stage.opens_round for stage in self.stages)

    def round_of(self, stage: Stage) -> int:
        stages = self.stages
        return sum(earlier.opens_round for earlier in stages[: stages.index(stage) + 1])

    def title_of(self, stage: Stage) -> str:
        """Such as `Round 2 of 3 · respond`."""
        in_a_round = stage.task in ("positions", "challenge", "respond", "bridge") or stage.step != stage.number
        if stage.unasked or stage.task == "synthesis" or not in_a_round:
            return stage.label.capitalize()
        return f"Round {self.round_of(stage)} of {self.rounds} · {stage.label}"

    def of_key(self, key: str) -> Stage | None:
        return next((stage for stage in reversed(self.added) if key.startswith(stage.key(""))), None)

    def expects(self, *tasks: Task) -> bool:
        """Whether everyone concerned has one of these tasks still to come."""
        return any(stage.task in tasks and stage.seats is None and not stage.ballots for stage in self.pending)

    def owes(self, task: Task, seat: str) -> bool:
        """Whether a turn at this task is already on its way to a seat: one called for by name, or its blind one."""
        ahead = (stage for stage in self.pending if stage.task == task and stage.awaits(seat))
        return any(seat in stage.seats if stage.seats else task == "positions" for stage in ahead)

    def interpose(self, task: Task, label: str, seats: tuple[str, ...] | None = None, subject: str = "") -> None:
        """A stage that an act calls for. It runs at once, after any others like it."""
        stage = self._stage(task, label)
        stage.seats, stage.subject, stage.unasked = seats, subject, True
        self.pending.insert(sum(waiting.unasked for waiting in self.pending), stage)

    def add_round(self) -> None:
        self.reopen()
        at = self._before("bridge", "grade", "synthesis")
        self.pending[at:at] = self._exchange()

    def add_ballot(self, seats: tuple[str, ...] | None = None, after_positions: bool = False) -> None:
        """A last ballot before the close, unless one is coming anyway. With `after_positions`, not a blind one."""
        self.reopen()
        if not self.expects(*VOTING[after_positions:]):
            stage = self._stage("ballot", "revote")
            stage.seats = seats
            self.pending.insert(self._before("grade", "synthesis"), stage)

    def reopen(self) -> None:
        """The close is taken again, since what it summed up has changed."""
        closing = [stage for stage in self.pending if stage.task in ("grade", "synthesis")]
        if len(closing) < 1 + self._graded:
            self.pending = [stage for stage in self.pending if stage not in closing] + self._closing()

    def _before(self, *tasks: Task) -> int:
        return next(at for at, stage in enumerate(self.pending) if stage.task in tasks and not stage.unasked)

    def _exchange(self) -> list[Stage]:
        return [self._stage("challenge", "challenge", opens_round=True), self._stage("respond", "respond")]

    def _closing(self) -> list[Stage]:
        if not self._graded:
            return [self._stage("synthesis", "synthesis")]
        grade = self._stage("grade", "grading")
        return [grade, self._stage("synthesis", "synthesis", step=grade.step)]

    def _stage(self, task: Task, label: str, step: int | None = None, opens_round: bool = False) -> Stage:
        number, attempt = len(self.added) + 1, 1 + sum(stage.task == task for stage in self.added)
        self.added.append(Stage(number, task, attempt, label, step or number, opens_round=opens_round))
        return self.added[-1]
