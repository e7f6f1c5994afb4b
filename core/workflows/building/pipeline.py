"""A build from its first step to its last."""

from collections import defaultdict

from plenum.core.formats.plan import Task
from plenum.core.repository.branches import Diff
from plenum.core.repository.shell import Ran
from plenum.core.repository.workspace import Place
from plenum.core.teamwork.model import ENDED, LEAD
from plenum.core.workflows.building.drafting import draft, refused_at_creation, seat_lead
from plenum.core.workflows.building.landing import note_moved
from plenum.core.workflows.building.lint import LintError
from plenum.core.workflows.building.procedures import Procedure, chore
from plenum.core.workflows.building.roster import add_tasks, seat_team
from plenum.core.workflows.building.state import PROMPTS, Branch, Change, State

LINT_COMMIT = "Lint the team's changes\n\nThe linter's own fixes, and the owners' fixes of what it left."


def pipeline(state: State, title: str) -> Procedure[None]:
    setup = state.setup
    if setup.plan:
        seat_team(state, setup.plan)
    else:
        seat_lead(state)
    if setup.untrusted:
        yield lambda: state.trusted
        yield chore("trust", None, "noting your trust")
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
        yield lambda: any(job.state not in ENDED for job in state.planned())
        state.closed = False
        state.branches = {name: Branch(name, branch.head) for name, branch in state.branches.items()}


def _close(state: State) -> Procedure[None]:
    state.phase, state.closed = "finish", True
    for number, branch in enumerate(state.branches.values()):
        yield from _finish(state, branch, f"_finish{number}")
    yield lambda: not state.team.work()
    heads = {branch.name: branch.head for branch in state.branches.values()}
    for name, commit in (yield chore("clean_up", _voice(state), "cleaning up", heads=heads)).items():
        note_moved(state, name, commit)
    if state.setup.beads:
        state.phase = "beads"
        yield from _close_beads(state)
    state.phase = "done"


def _voice(state: State) -> str:
    """The pane in which the run's own chores show."""
    return LEAD if LEAD in state.team.teammates else next(iter(state.team.teammates))


def _prepare(state: State) -> Procedure[None]:
    assert state.plan
    state.phase = "prepare"
    writers = [seat for seat in state.team.teammates if seat in state.plan.owners]
    yield chore("prepare", _voice(state), "making the worktrees", branches=list(state.branches), worktrees=writers)
    if state.setup.plan or state.setup.beads:
        for id, why in (yield from refused_at_creation(state, state.plan)).items():
            state.team.fail(id, f"It was refused at its creation. {why}")


def _work(state: State) -> Procedure[None]:
    def over() -> bool:
        busy = state.under_way or state.unchecked or state.procedures.work() or state.team.work()
        return not busy and all(job.state in ENDED for job in state.team.jobs.values())

    # The person may retry a failed task up to the moment when the finish begins.
    while state.phase != "finish" or not over():
        state.phase = "work"
        yield over
        state.phase = "finish"
        yield chore("finish", _voice(state), "finishing", "prepare", branches=[], worktrees=[])


def _finish(state: State, branch: Branch, worktree: str) -> Procedure[None]:
    commands, start, voice = state.setup.commands, state.setup.origin.commit, _voice(state)
    if branch.head != start and (commands.lint or commands.lint_fix):
        yield from _lint(state, branch, worktree)
    if branch.head != start and commands.test:
        place = Place(worktree, branch.head, branch.head)
        branch.tests = ran = Ran.model_validate((yield chore("test", voice, f"$ {commands.test}", place=place)))
        passed = ran.code == 0
        said = f"✓ the tests pass on {branch.name}" if passed else f"✗ $ {ran.command} {ran.ending}"
        state.show(voice, said, "good" if passed else "bad", f"branch:{branch.name}")
    branch.diff = Diff.model_validate((yield chore("diff", voice, "summing up", before=start, after=branch.head)))


def _lint(state: State, branch: Branch, worktree: str) -> Procedure[None]:
    before, branch.linting, voice = branch.head, True, _voice(state)

    def lint(fix: bool) -> Procedure[None]:
        place = Place(worktree, branch.head, branch.head)
        found = yield chore("lint", voice, "linting", place=place, fix=fix, date=state.date)
        branch.head, branch.old_errors = found["commit"], found["old"]
        branch.new_errors = [LintError.model_validate(error) for error in found["new"]]

    yield from lint(fix=True)
    by_owner: defaultdict[str, list[str]] = defaultdict(list)
    ownership = state.ownership()
    for error in branch.new_errors:
        if error.path and (owner := ownership.owner_of(error.path)):
            by_owner[owner].append(error.text)
    if by_owner:
        yield from _fix_round(state, by_owner)
        yield from lint(fix=False)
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
    """One round: an owner who gets stuck leaves its errors for the summary."""
    state.lint_rounds += 1
    tasks = [
        Task(
            id=f"lint:{seat}:{state.lint_rounds}",
            title="Fix the new lint errors",
            description=PROMPTS.render("lint", errors=own),
        ).model_copy(update={"owner": seat})
        for seat, own in errors.items()
    ]
    add_tasks(state, [Change(task, mends=True) for task in tasks])
    jobs = [state.team.jobs[task.id] for task in tasks]
    yield lambda: all(job.state in ("stuck", *ENDED) for job in jobs)
    for job in (job for job in jobs if job.state == "stuck"):
        state.team.fail(job.task.id, job.why)


def _close_beads(state: State) -> Procedure[None]:
    reasons = {
        job.task.id: f"Done by Plenum on {state.branch_of(job).name}, commit {state.changes[job.task.id].commit}"
        for job in state.planned()
        if job.state == "done" and job.task.id not in state.beads
    }
    for id, reason in reasons.items():
        state.beads |= yield chore("close_beads", _voice(state), f"closing {id}", reasons={id: reason}, again=False)
    while left := {id: reasons[id] for id, why in state.beads.items() if why}:
        state.beads |= yield chore("close_beads", _voice(state), "closing beads", reasons=left, again=True)
    if state.setup.beads_sync and (why := (yield chore("sync_beads", _voice(state), "$ bd sync"))["why"]):
        state.warnings.append(why)
