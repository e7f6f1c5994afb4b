"""A build from its first step to its last."""

from collections import defaultdict

from plenum.core.formats.plan import Task
from plenum.core.repository.branches import Diff
from plenum.core.repository.workspace import Place
from plenum.core.teamwork.model import ENDED
from plenum.core.workflows.building.added import writers
from plenum.core.workflows.building.checks import check_criteria
from plenum.core.workflows.building.drafting import draft, refused_at_creation, seat_lead
from plenum.core.workflows.building.landing import note_moved
from plenum.core.workflows.building.lint import LintError
from plenum.core.workflows.building.procedures import Procedure, chore
from plenum.core.workflows.building.readiness import note_trust, try_commands
from plenum.core.workflows.building.roster import seat_team
from plenum.core.workflows.building.state import PROMPTS, Branch, State
from plenum.core.workflows.building.testing import mend, repair_checks, run_and_repair

LINT_COMMIT = "Lint the team's changes\n\nThe linter's own fixes, and the owners' fixes of what it left."


def pipeline(state: State, title: str) -> Procedure[None]:
    setup = state.setup
    if setup.plan:
        seat_team(state, setup.plan)
    else:
        seat_lead(state)
    if setup.untrusted:
        yield lambda: state.trusted
    if (state.project_trusted and setup.trusts) or state.setup.untrusted:
        yield from note_trust(state, state.setup.untrusted, "trust" if state.setup.untrusted else "trust_project")
    state.phase = "ready"
    yield from try_commands(state)
    if not setup.plan:
        state.phase = "draft"
        if plan := (yield from draft(state, title)):
            seat_team(state, plan)
    if state.plan:
        yield from _prepare(state)
    while True:
        if state.plan:
            yield from _work(state)
        yield from _close(state)
        # A service that was down fails every task at once, so a finished run can take them up again.
        yield lambda: bool(state.later) or any(job.state not in ENDED for job in state.planned())
        state.closed, state.phase = False, "work"
        while state.later:
            state.later.pop(0)()


def _close(state: State) -> Procedure[None]:
    state.phase, state.closed = "finish", True
    for number, (name, branch) in enumerate(list(state.branches.items())):
        # A question that was only answered leaves the branch as it was tested.
        if not (state.is_current and branch.finished == (branch.head, state.setup.commands)):
            branch = state.branches[name] = Branch(name, branch.head)
            yield from _finish(state, branch, f"_finish{number}")
    yield lambda: not (state.team.work() or state.asks)
    heads = {branch.name: branch.head for branch in state.branches.values()}
    state.cleaning = True
    for name, commit in (yield chore("clean_up", state.voice, "cleaning up", heads=heads)).items():
        note_moved(state, name, commit)
    state.cleaning = False
    if state.setup.beads:
        state.phase = "beads"
        yield from _close_beads(state)
    state.phase = "done"


def _prepare(state: State) -> Procedure[None]:
    assert state.plan
    state.phase = "prepare"
    owners = writers(state)
    yield chore("prepare", state.voice, "making the worktrees", branches=list(state.branches), worktrees=owners)
    if state.setup.plan or state.setup.beads:
        for id, why in (yield from refused_at_creation(state, state.plan)).items():
            state.team.fail(id, f"It was refused at its creation. {why}")


def _work(state: State) -> Procedure[None]:
    def over() -> bool:
        busy = state.under_way or state.unchecked or state.procedures.work() or state.team.work() or state.asks
        return not busy and all(job.state in ENDED for job in state.team.jobs.values())

    # The person may retry a failed task up to the moment when the finish begins.
    while state.phase != "finish" or not over():
        state.phase = "work"
        yield over
        state.phase = "finish"
        yield chore("finish", state.voice, "finishing", "prepare", branches=[], worktrees=[])


def _finish(state: State, branch: Branch, worktree: str) -> Procedure[None]:
    commands, start, voice = state.setup.commands, state.setup.origin.commit, state.voice
    if branch.head != start and (commands.lint or commands.lint_fix):
        yield from _lint(state, branch, worktree)
    linted, repaired = branch.head, True
    while repaired:
        if branch.head != start and commands.test:
            yield from run_and_repair(state, branch, worktree)
        yield from check_criteria(state, branch, worktree)
        repaired = yield from repair_checks(state, branch)
    if branch.head != linted and commands.lint:
        yield from _find_lint(state, branch, worktree, fix=False)
    branch.diff = Diff.model_validate((yield chore("diff", voice, "summing up", before=start, after=branch.head)))
    branch.finished = branch.head, commands


def _find_lint(state: State, branch: Branch, worktree: str, fix: bool) -> Procedure[None]:
    place = Place(worktree, branch.head, branch.head)
    found = yield chore("lint", state.voice, "linting", place=place, fix=fix, date=state.date)
    branch.head, branch.old_errors = found["commit"], found["old"]
    branch.new_errors = [LintError.model_validate(error) for error in found["new"]]


def _lint(state: State, branch: Branch, worktree: str) -> Procedure[None]:
    before, branch.linting, voice = branch.head, True, state.voice

    yield from _find_lint(state, branch, worktree, fix=True)
    by_owner: defaultdict[str, list[str]] = defaultdict(list)
    ownership = state.ownership()
    for error in branch.new_errors:
        if error.path and (owner := ownership.owner_of(error.path)):
            by_owner[owner].append(error.text)
    if by_owner:
        yield from _fix_round(state, by_owner)
        yield from _find_lint(state, branch, worktree, fix=False)
    message = f"{LINT_COMMIT}\n\nPlenum-Run: {state.run}"
    made = yield chore(
        "squash",
        voice,
        "committing",
        onto=before,
        tree=branch.head,
        message=message,
        date=state.date,
        branch=branch.name,
    )
    note_moved(state, branch.name, made.get("moved"))
    branch.head, branch.linting, branch.linted = made["commit"], False, bool(state.setup.commands.lint)
    branch.lint_commit = None if branch.head == before else branch.head
    state.show(voice, f"· lint: {len(branch.new_errors)} new, {branch.old_errors} old", "dim", f"branch:{branch.name}")


def _fix_round(state: State, errors: dict[str, list[str]]) -> Procedure[None]:
    state.lint_rounds += 1
    tasks = [
        Task(
            id=f"lint:{seat}:{state.lint_rounds}",
            title="Fix the new lint errors",
            description=PROMPTS.render("lint", errors=own),
        ).model_copy(update={"owner": seat})
        for seat, own in errors.items()
    ]
    yield from mend(state, tasks)


def _close_beads(state: State) -> Procedure[None]:
    unclosed = {bead.id for bead in state.setup.beads} - state.beads.keys()
    landed = [job for job in state.planned() if job.state == "done" and job.task.id in unclosed]
    reasons = {
        job.task.id: f"Done by Plenum on {state.branch_of(job).name}, commit {state.changes[job.task.id].commit}"
        for job in landed
        if not (state.is_current and state.fails(state.branch_of(job))) and not state.reopened_in_vain(job.task.id)
    }
    for id, reason in reasons.items():
        state.beads |= yield chore("close_beads", state.voice, f"closing {id}", reasons={id: reason}, again=False)
    while left := {id: reasons[id] for id, why in state.beads.items() if why}:
        state.beads |= yield chore("close_beads", state.voice, "closing beads", reasons=left, again=True)
    if state.setup.beads_sync and (why := (yield chore("sync_beads", state.voice, "$ bd sync"))["why"]):
        state.warnings.append(why)
