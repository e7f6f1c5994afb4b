"""A build as its events have left it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from plenum.core.engine.board import Span, Tone, line
from plenum.core.formats.plan import Plan, Task
from plenum.core.repository.branches import Diff
from plenum.core.repository.globs import Reservations
from plenum.core.repository.shell import Ran
from plenum.core.repository.workspace import Place
from plenum.core.repository.worktree_folders import worktree_name
from plenum.core.teamwork.model import Job, JobState
from plenum.core.teamwork.team import Team
from plenum.core.teamwork.tools.conversation import Call
from plenum.core.text.plain import one_line
from plenum.core.text.templates import Templates
from plenum.core.workflows.building.lint import LintError
from plenum.core.workflows.building.ownership import Named, Ownership
from plenum.core.workflows.building.procedures import Procedures
from plenum.core.workflows.building.setup import WORKTREES, Setup

PROMPTS = Templates(Path(__file__).parent / "prompts")
Phase = Literal["trust", "draft", "prepare", "work", "finish", "beads", "done"]
UNDER_WAY: tuple[JobState, ...] = ("working", "checking", "submitted")


@dataclass(eq=False)
class Change:
    """A task's work. It is a git tree, so a teammate's worktree can put it aside for another task's."""

    task: Task
    base: str = ""
    """The commit that it starts from. Empty until it is claimed."""
    tree: str = ""
    risk: str | None = None
    """Why its owner's plan needs approval."""
    approved: bool = False
    proposal: str = ""
    mends: bool = False
    """It is no task of the plan: it answers the linter or the idle gate."""
    catching_up: bool = False
    judged: int = 0
    """The last submission that went to the gate."""
    edits: list[str] = field(default_factory=list)
    """The diff of each edit, to show until the whole one is known."""
    diff: Diff | None = None
    checks: list[Ran] = field(default_factory=list)
    commit: str | None = None

    @property
    def awaits_approval(self) -> bool:
        return bool(self.risk) and not self.approved


@dataclass(eq=False)
class Branch:
    name: str
    head: str
    landing: bool = False
    """Tasks land one at a time."""
    linting: bool = False
    """Commits pile up on `head` without moving the branch, and then become one."""
    linted: bool = False
    lint_commit: str | None = None
    new_errors: list[LintError] = field(default_factory=list)
    old_errors: int = 0
    tests: Ran | None = None
    diff: Diff | None = None


class State:
    def __init__(self, setup: Setup, run: str, now: datetime, written_in: Callable[[], int]) -> None:
        self.setup, self.run, self.now = setup, run, now
        self.phase: Phase = "trust"
        self.trusted = setup.trusts or not setup.untrusted
        self.closed = False
        """The finish has begun, so no task of the plan can be taken up until it is over."""
        self.plan: Plan | None = None
        self.team = Team([])
        self.procedures = Procedures(written_in)
        self.changes: dict[str, Change] = {}
        self.under_way: list[Job] = []
        self.branches: dict[str, Branch] = {}
        self.reservations = Reservations({})
        self.grants: dict[str, str] = {}
        self.granted: list[tuple[str, str]] = []
        """Each seat and path, as it was spelt."""
        self.requests: dict[str, str | None] = {}
        """By folded path: None while the lead thinks, then why it went to nobody."""
        self.always: set[str] = set()
        self.asks: list[Call] = []
        """The commands and plans that wait for the person, oldest first."""
        self.undone: list[tuple[str, str]] = []
        """Each seat and path."""
        self.unchecked: set[str] = set()
        """Seats that have worked since they last passed the idle gate."""
        self.idling: set[str] = set()
        self.idle_refusals: dict[str, int] = {}
        self.lint_rounds = 0
        self.warnings: list[str] = []
        self.beads: dict[str, str | None] = {}
        """None if it was closed, or else why not."""

    @property
    def date(self) -> str:
        """As git writes one."""
        return f"{int(self.now.timestamp())} {self.now:%z}"

    def root_of(self, seat: str) -> str:
        return str(Path(self.setup.folder, self.run, worktree_name(self.run, seat)))

    def branch_of(self, job: Job) -> Branch:
        """A task stays on its first owner's branch, whoever takes it over."""
        return self.branch_for(job.task.owner or job.seat or "")

    def branch_for(self, seat: str) -> Branch:
        name = f"plenum/{self.run}-{seat}" if self.setup.route == WORKTREES else f"plenum/{self.run}"
        return self.branches.get(name) or Branch(name, self.setup.origin.commit)

    def place_of(self, seat: str) -> Place:
        """Its task's work; with no task, the branch as it is now."""
        job = self.team.teammates[seat].job
        if job and (change := self.changes.get(job.task.id)):
            return Place(seat, change.base, change.tree)
        return Place(seat, head := self.branch_for(seat).head, head)

    def ownership(self) -> Ownership:
        jobs = (
            teammate.job
            for teammate in self.team.teammates.values()
            if teammate.job and teammate.job.task.id in self.changes
        )
        lent = (job for job in jobs if job.task.owner not in (None, job.seat))
        loans = [(job.seat or "", Named(self.changes[job.task.id].task.files)) for job in lent]
        return Ownership(self.reservations, dict(self.grants), loans)

    def planned(self) -> list[Job]:
        return [self.team.jobs[id] for id, change in self.changes.items() if not change.mends]

    def show(self, seat: str, text: str, tone: Tone = "plain", ref: str | None = None) -> None:
        self.team.teammates[seat].show(line(Span(one_line(text), tone), ref=ref, hang=2))
