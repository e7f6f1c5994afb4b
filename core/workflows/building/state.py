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
from plenum.core.settings.model import Commands
from plenum.core.teamwork.model import ENDED, LEAD, Job, JobState
from plenum.core.teamwork.team import Team
from plenum.core.teamwork.tools.conversation import Call
from plenum.core.text.plain import one_line
from plenum.core.text.templates import Templates
from plenum.core.workflows.building.lint import LintError
from plenum.core.workflows.building.ownership import Named, Ownership
from plenum.core.workflows.building.procedures import Procedures
from plenum.core.workflows.building.results import Reach, Tested, Verdict
from plenum.core.workflows.building.setup import WORKTREES, Setup
from plenum.core.workflows.review.handover import Fix

PROMPTS = Templates(Path(__file__).parent / "prompts")
Phase = Literal["trust", "ready", "draft", "prepare", "work", "finish", "beads", "done"]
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
    """It is no task of the plan: it answers the linter, the tests or the idle gate."""
    catching_up: bool = False
    judged: int = 0
    """The last submission that went to the gate."""
    edits: list[str] = field(default_factory=list)
    """The diff of each edit, to show until the whole one is known."""
    diff: Diff | None = None
    checks: list[Ran] = field(default_factory=list)
    checked_at: str | None = None
    """The commit on which its check last ran."""
    commit: str | None = None
    asked: str = ""
    """The words of the request that it answers, if it was added after the plan."""
    reopens: "Change | None" = None
    fix: Fix | None = None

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
    tests: Tested | None = None
    repairs: int = 0
    reach: Reach | None = None
    diff: Diff | None = None
    finished: tuple[str, Commands] | None = None
    """The head and the commands that these results are of."""


class State:
    def __init__(self, setup: Setup, run: str, now: datetime, written_in: Callable[[], int]) -> None:
        self.setup, self.run, self.now = setup, run, now
        self._written_in = written_in
        self.phase: Phase = "trust"
        self.project_trusted = setup.project_trusted
        self.ready = True
        """False while the commands are tried, which holds all other work."""
        self.baseline: Tested | None = None
        """The tests, before the team began."""
        self.trusted = setup.trusts or not setup.untrusted
        self.closed = False
        """The finish has begun, so no task of the plan can be taken up until it is over."""
        self.cleaning = False
        """The worktrees are being removed, so no teammate may use one."""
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
        self.always: set[tuple[str, bool]] = set()
        """Each command, and whether it has the network."""
        self.asks: list[Call] = []
        """The commands, plans and questions that wait for the person, oldest first."""
        self.undone: list[tuple[str, str]] = []
        """Each seat and path."""
        self.left_out: set[str] = set()
        """The files and folders that were taken for build output."""
        self.keep: dict[str, set[str]] = {}
        """By seat: the files and folders that it said are work, though they look like build output."""
        self.unchecked: set[str] = set()
        """Seats that have worked since they last passed the idle gate."""
        self.idling: set[str] = set()
        self.idle_refusals: dict[str, int] = {}
        self.lint_rounds = self.repair_rounds = 0
        self.added: dict[str, Change] = {}
        self.later: list[Callable[[], None]] = []
        """What the person asked for during or after the finish. It opens the work again."""
        self.steered: list[str] = []
        """How the work has come to differ from the plan."""
        self.answers: list[tuple[str, str]] = []
        """Each question of the lead's, and the person's answer."""
        self.warnings: list[str] = []
        self.beads: dict[str, str | None] = {}
        """None if it was closed, or else why not."""

    @property
    def date(self) -> str:
        """As git writes one."""
        return f"{int(self.now.timestamp())} {self.now:%z}"

    @property
    def is_current(self) -> bool:
        """Whether the entries now being applied were written with repairs, requests and a trusted sandbox."""
        return self._written_in() >= 3

    @property
    def runs_unasked(self) -> bool:
        """Whether a teammate's own commands run without asking: the project is trusted, and there is a sandbox."""
        return self.project_trusted and not self.setup.no_sandbox

    @property
    def voice(self) -> str:
        """The pane in which the run's own chores show."""
        return LEAD if LEAD in self.team.teammates else next(iter(self.team.teammates))

    def verdict(self, branch: Branch) -> Verdict:
        return branch.tests.verdict(self.baseline) if branch.tests else "none ran"

    def lasting_checks(self, branch: Branch | None = None) -> list[Change]:
        """The finished tasks whose checks must hold to the end: a criterion rests on each, or the person typed it."""
        ids = [task.id for _, _, tasks in self.criteria() for task in tasks]
        typed = set(filter(None, self.setup.typed_checks))
        ids += [id for id, change in self.changes.items() if change.task.check in typed]
        done = (job for id in dict.fromkeys(ids) if (job := self.team.jobs[id]).state == "done")
        return [self.changes[job.task.id] for job in done if branch in (None, self.branch_of(job))]

    def broken_checks(self, branch: Branch | None = None) -> list[Change]:
        """Those that now fail, unless the task has been taken up again and that work has not been given up."""
        failing = (change for change in self.lasting_checks(branch) if any(ran.code != 0 for ran in change.checks))
        return [one for one in failing if not self.reopenings(one.task.id) or self.reopened_in_vain(one.task.id)]

    def reopened_in_vain(self, id: str) -> bool:
        """The last task that took this one up again has ended unfinished."""
        again = self.reopenings(id)
        last = [self.team.jobs.get(each) for each, change in self.added.items() if change in again][-1:]
        return any(job and job.state in ENDED and job.state != "done" for job in last)

    def fails(self, branch: Branch) -> bool:
        """Such a branch is not offered for merging, and closes no bead."""
        return self.verdict(branch) == "fail" or bool(self.broken_checks(branch))

    def when_open(self, action: Callable[[], None]) -> None:
        if self.closed:
            self.later.append(action)
        else:
            action()

    def reopen(self) -> None:
        """Once the finish is over, the run goes through its work and its finish again."""
        self.when_open(lambda: None)

    def test_anew(self) -> None:
        def forget() -> None:
            for branch in self.branches.values():
                branch.finished = None

        self.when_open(forget)

    def change_setup(self, **fields: object) -> None:
        self.setup = self.setup.model_copy(update=fields)

    def briefing(self) -> str:
        values = {"setup": self.setup, "plan": self.plan, "answers": self.answers, "baseline": self.baseline}
        return PROMPTS.render("briefing", free=self.runs_unasked, **values)

    def set_check(self, id: str, command: str) -> None:
        change = self.changes.get(id) or self.added[id]
        change.task, change.checks = change.task.model_copy(update={"check": command}), []
        assert self.plan
        tasks = tuple(change.task if task.id == id else task for task in self.plan.tasks)
        self.plan = self.plan.model_copy(update={"tasks": tasks})
        self.change_setup(typed_checks=(*self.setup.typed_checks, command), plan=self.setup.plan and self.plan)
        self.forget_unused_commands()

    def forget_unused_commands(self) -> None:
        """Nobody is asked to trust a command that will not run."""
        if not self.trusted:
            self.change_setup(untrusted=tuple(filter(self.setup.names, self.setup.untrusted)))
            self.trusted = not self.setup.untrusted

    def reopenings(self, id: str) -> list[Change]:
        """The tasks that take this one up again, and those that take them up."""
        own = [change for change in self.added.values() if change.reopens and change.reopens.task.id == id]
        return [each for change in own for each in (change, *self.reopenings(change.task.id))]

    def criteria(self) -> list[tuple[str, str, list[Task]]]:
        """Each success criterion's id and text, with the tasks that serve it, those that reopen them included."""
        if not (plan := self.plan):
            return []
        named = [(id, text, [t for t in plan.tasks if id in t.covers]) for id, text in plan.acceptance.items()]
        rows = named or [(task.id, task.done_when, [task]) for task in plan.tasks if task.done_when]
        for _, _, tasks in rows:
            tasks += [one.task for task in tasks for one in self.reopenings(task.id) if one.task.id in self.changes]
        return rows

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
