"""A finished task's check, run again on the branch as it is now."""

from plenum.core.repository.shell import Ran
from plenum.core.repository.workspace import Place
from plenum.core.workflows.building.added import reopen_task
from plenum.core.workflows.building.procedures import Procedure, chore
from plenum.core.workflows.building.state import Branch, Change, State


def check_again(state: State, id: str) -> Procedure[None]:
    """The person has changed it. A failure reopens the task."""
    change = state.changes[id]
    ran = (yield from _run(state, change, "check", "_check")) if change.task.check else None
    if ran and ran.code != 0 and ran.command == change.task.check:
        reopen_task(state, id, f'Its check is now "{ran.command}", which {ran.ending}.\n{ran.output.strip()}')


def check_criteria(state: State, branch: Branch, worktree: str) -> Procedure[None]:
    """A check that passed at its task's gate says nothing of what has landed since. Each command runs once."""
    changes = state.lasting_checks(branch)
    known = {
        ran.command: ran for one in changes if one.checked_at == branch.head for ran in one.checks if ran.code == 0
    }
    for change in changes:
        if change.task.check in known:
            _note(change, known[change.task.check], branch.head)
        elif change.task.check and (ran := (yield from _run(state, change, "recheck", worktree))):
            known[ran.command] = ran


def _run(state: State, change: Change, step: str, worktree: str) -> Procedure[Ran | None]:
    job = state.team.jobs[change.task.id]
    place = Place(worktree, head := state.branch_of(job).head, head)
    if not (found := (yield chore(step, job.seat, f"$ {change.task.check}", "check", place=place, task=change.task))):
        return None
    _note(change, ran := Ran.model_validate(found), head)
    return ran


def _note(change: Change, ran: Ran, commit: str) -> None:
    others = change.checks if change.checked_at == commit else []
    change.checks, change.checked_at = [*(one for one in others if one.command != ran.command), ran], commit
