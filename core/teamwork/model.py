"""What a workflow gives a team, and what it reads back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from plenum.core.engine.board import Line
from plenum.core.engine.shapes import Shape
from plenum.core.formats.profiles import Profile
from plenum.core.teamwork.tools.conversation import Allowance, Call, Conversation
from plenum.core.teamwork.tools.spec import ToolSpec
from plenum.core.values import Json

LEAD = "lead"
"""The member of this name gets escalations, checks in on silent teammates, and may reassign tasks."""
PERSON = "person"


@dataclass(frozen=True)
class Member:
    seat: str
    profile: Profile
    root: str = "."
    """The folder that its tools work in: absolute, or from the run's directory."""
    tools: Sequence[ToolSpec] = ()
    """Beyond reading, messages, `escalate` and `finish_task`. It has them only while it works on a task."""
    allowance: Allowance = field(default_factory=Allowance)
    reason: str = ""
    """Why it has its model. Its pane starts with this."""
    standing_tools: Sequence[ToolSpec] = ()
    """Those that it has while it answers mail, too."""


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    brief: str | Callable[[], str]
    """What the teammate is told. A function is called as the task begins, so it can tell of earlier results."""
    owner: str | None = None
    """With None, the first free member of `able` claims it."""
    after: Sequence[str] = ()
    finish: Mapping[str, Shape | None] = field(default_factory=dict)
    """The fields of `finish_task` beside `summary`. Each object in them with a `quote` gets `found`, a `Quoted` as
    JSON, checked against the member's root: see `tools.quotes.CITATION`."""
    able: Sequence[str] | None = None
    """Who may claim it or be reassigned it. With None: any teammate, or the lead alone if it is the lead's."""
    judged: bool = False
    """A result makes it `submitted`, until the workflow calls `accept`, `refuse` or `fail`."""
    tolerant: bool = False
    """It starts once all that it comes after has ended, even in failure."""
    talks: bool = True
    """False takes `send_message` away, for work that must be independent."""
    vital: bool = False
    """A failed model call halts the run, and `resume` repeats it. Otherwise it fails the task."""
    material: Callable[[], str] = str
    """What other tasks are given too. It comes before all that is one seat's own, so that it is cached once."""
    vet: Callable[["Job"], str | None] = lambda _: None
    """Sees a result once its quotes have been looked up, and may give a reason to send it back."""


JobState = Literal["waiting", "working", "checking", "submitted", "escalated", "stuck", "done", "failed", "blocked"]
"""`checking`: its quotes are being looked up. `stuck`: it needs the person. `blocked`: it comes after a failure."""

ENDED = ("done", "failed", "blocked")


@dataclass(frozen=True)
class Letter:
    sender: str
    """A seat, or `PERSON`."""
    to: str
    text: str
    wakes: bool = True
    """An answer does not, or two polite teammates would never stop."""


@dataclass(eq=False)
class Job:
    """A task and where it stands. Workflows read it, and change it only through the team."""

    task: Task
    seat: str | None
    """Who has it, had it last, or is to have it."""
    moved: Callable[["Job", JobState], None]
    """Told of each change of state, with the state that it left."""
    _state: JobState = "waiting"
    result: Json | None = None
    """The checked input of `finish_task`."""
    why: str = ""
    """Why it is escalated, stuck, failed or blocked."""
    claims: int = 0
    """How often it was claimed. With `submissions`, it makes the keys of a workflow's own chores unique."""
    submissions: int = 0
    refusals: int = 0
    replacements: int = 0
    escalations: int = 0
    conversation: Conversation | None = None
    finishing: Call | None = None
    handed_over: str = ""
    advice: list[Letter] = field(default_factory=list)
    """The answers to its escalation. It goes on once there is one and its teammate is free."""

    @property
    def state(self) -> JobState:
        return self._state

    @state.setter
    def state(self, state: JobState) -> None:
        was, self._state = self._state, state
        self.moved(self, was)


@dataclass(eq=False)
class Teammate:
    member: Member
    job: Job | None = None
    """The task that it is on."""
    answering: Conversation | None = None
    """Its conversation, while it has no task and answers messages."""
    rested: Conversation | None = None
    """The conversation of its last finished task, which a message wakes."""
    mailbox: list[Letter] = field(default_factory=list)
    owes: list[str] = field(default_factory=list)
    """Those whose messages woke it, and who have had no answer yet."""
    stopped: bool = False
    wakings: int = 0
    absent: str | None = None
    lines: list[Line] = field(default_factory=list)
    headline: str = ""
    progress: int = 0
    """Counts its events, so that each silence has a timer of its own."""
    checked_at: int = -1

    @property
    def seat(self) -> str:
        return self.member.seat

    @property
    def conversation(self) -> Conversation | None:
        return self.answering or (self.job.conversation if self.job and self.job.state == "working" else None)

    def show(self, line: Line) -> None:
        self.lines.append(line)
        self.headline = line.text or self.headline
