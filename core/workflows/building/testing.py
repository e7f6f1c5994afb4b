"""The tests on a whole branch: failures go back to their owners, and a pass must be shown to mean something."""

from collections.abc import Sequence

from plenum.core.formats.plan import Task
from plenum.core.repository.workspace import Place
from plenum.core.teamwork.model import ENDED
from plenum.core.text.plain import counted
from plenum.core.workflows.building.procedures import Procedure, chore
from plenum.core.workflows.building.results import Reach, Tested, is_test
from plenum.core.workflows.building.roster import add_tasks
from plenum.core.workflows.building.state import PROMPTS, Branch, Change, State

MOST_REPAIRS = 2


def run_and_repair(state: State, branch: Branch, worktree: str) -> Procedure[None]:
    tested = yield from _test(state, branch, worktree)
    while state.verdict(branch) == "fail" and branch.repairs < MOST_REPAIRS and state.is_current:
        # A failure that was there before the team began is not the team's to repair.
        if tested.is_like(state.baseline) or not (seats := _owners(state, branch, tested)):
            break
        brief = PROMPTS.render("repair", tested=tested, new=tested.new_since(state.baseline), seats=seats)
        if (yield from _repair(state, branch, seats, brief)):
            tested = yield from _test(state, branch, worktree)
        elif len(seats) == len(_authors(state, branch)):
            break
    if state.verdict(branch) in ("pass", "old failures"):
        place, doing = Place(worktree, branch.head, branch.head), "seeing that the tests reach the change"
        if found := (yield chore("reach", state.voice, doing, place=place, whole=tested)):
            branch.reach = Reach.model_validate(found)


def repair_checks(state: State, branch: Branch) -> Procedure[bool]:
    """Whether the branch has changed. What the person asked for may be meant to break a check, and is not undone."""
    broken = [change for change in state.broken_checks(branch) if not state.reopenings(change.task.id)]
    seats, asked = list(_authors(state, branch)), any(change.commit for change in state.added.values())
    if asked or not (broken and seats) or branch.repairs >= MOST_REPAIRS:
        return False
    return (yield from _repair(state, branch, seats, PROMPTS.render("repair_checks", broken=broken, seats=seats)))


def _repair(state: State, branch: Branch, seats: Sequence[str], brief: str) -> Procedure[bool]:
    before, branch.repairs = branch.head, branch.repairs + 1
    state.repair_rounds += 1
    tasks = [
        Task(
            id=f"repair:{seat}:{state.repair_rounds}", title="Repair what the tests found", description=brief
        ).model_copy(update={"owner": seat})
        for seat in seats
    ]
    yield from mend(state, tasks)
    diffs = (change.diff for task in tasks if (change := state.changes[task.id]).commit and change.diff)
    if tests := [path for diff in diffs for path in diff.files if is_test(path)]:
        state.warnings.append(f"A repair changed tests. See that they still ask enough: {', '.join(tests)}")
    return branch.head != before


def mend(state: State, tasks: Sequence[Task]) -> Procedure[None]:
    """One round of tasks that no plan holds. An owner who gets stuck leaves its part for the summary."""
    add_tasks(state, [Change(task, mends=True) for task in tasks])
    jobs = [state.team.jobs[task.id] for task in tasks]
    yield lambda: all(job.state in ("stuck", *ENDED) for job in jobs)
    for job in (job for job in jobs if job.state == "stuck"):
        state.team.fail(job.task.id, job.why)


def _test(state: State, branch: Branch, worktree: str) -> Procedure[Tested]:
    place, doing = Place(worktree, branch.head, branch.head), f"$ {state.setup.commands.test}"
    before = state.baseline
    old = before.harmless_steps if before and before.command == state.setup.commands.test else frozenset()
    found = yield chore("test", state.voice, doing, place=place, passed_over=old, repaired=branch.repairs > 0)
    branch.tests = tested = Tested.model_validate(found)
    if state.verdict(branch) == "fail":
        new = tested.new_since(state.baseline)
        how = f"{counted(len(new), 'new failure')}: {', '.join(new[:3])}" if new else tested.ending
        state.show(state.voice, f"✗ $ {tested.command}  {how}", "bad", f"branch:{branch.name}")
    else:
        how = "found no tests" if tested.empty else "has only its old failures" if tested.failed else "passes"
        state.show(state.voice, f"· $ {tested.command}  {how}", "dim", f"branch:{branch.name}")
    return tested


def _authors(state: State, branch: Branch) -> dict[str, list[str]]:
    """The files that this branch changed, by their owners."""
    ownership, authors = state.ownership(), dict[str, list[str]]()
    for id, change in state.changes.items():
        if change.commit and change.diff and state.branch_of(state.team.jobs[id]) is branch:
            for path in change.diff.files:
                if owner := ownership.owner_of(path):
                    authors.setdefault(owner, []).append(path)
    return authors


def _owners(state: State, branch: Branch, tested: Tested) -> list[str]:
    """First those whose code the report names. If it names none, or that was not enough, all who changed anything."""
    authors = _authors(state, branch)
    named = [seat for seat, paths in authors.items() if any(it in tested.output and not is_test(it) for it in paths)]
    return named if named and not branch.repairs else list(authors)
