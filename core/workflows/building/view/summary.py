"""How a build stands, for the `--json` object and the summary."""

import shlex
from pathlib import PurePosixPath

from plenum.core.formats.plan.model import Task, json_id
from plenum.core.teamwork.model import PERSON, Job
from plenum.core.teamwork.tools.conversation import Call
from plenum.core.values import Json
from plenum.core.workflows.building.permissions import change_of, wants_network
from plenum.core.workflows.building.state import Branch, State
from plenum.core.workflows.building.tools import ASK_PERSON, RUN


def status(state: State) -> str:
    """Once it is over."""
    if not state.plan or any(job.state != "done" for job in state.planned()):
        return "incomplete"
    return "tests_failed" if any(map(state.fails, state.branches.values())) else "built"


def changed_branches(state: State) -> list[Branch]:
    return [branch for branch in state.branches.values() if branch.head != state.setup.origin.commit]


def doubt(state: State, branch: Branch) -> str | None:
    """Why the tests do not vouch for a branch."""
    if state.fails(branch):
        return "The tests fail" if state.verdict(branch) == "fail" else "A check now fails"
    if state.verdict(branch) == "none ran":
        return "No tests ran"
    return "The tests do not reach the change" if branch.reach and branch.reach.reaches is False else None


def proven(state: State) -> bool:
    return status(state) == "built" and not any(doubt(state, branch) for branch in changed_branches(state))


def merge_commands(state: State) -> list[str]:
    ready = [branch for branch in changed_branches(state) if not state.fails(branch)]
    return [f"git merge {shlex.quote(branch.name)}" for branch in ready] if state.phase in ("beads", "done") else []


def left_undone(state: State) -> list[str]:
    """What the person asked for after the plan, and did not get."""
    jobs, teammates = state.team.jobs, state.team.teammates.values()
    lost = ((change, jobs[id]) for id, change in state.added.items() if id in jobs and jobs[id].state != "done")
    unread = (letter for teammate in teammates for letter in teammate.mailbox if letter.sender == PERSON)
    return [
        *(f"{job.task.id} {change.task.title}: {job.why or job.state}" for change, job in lost),
        *(f"{letter.to} has not read: {letter.text}" for letter in unread),
    ]


def changed_since_approval(state: State) -> list[str]:
    return [*state.steered, *(f"The lead gave {path} to {seat}" for seat, path in state.granted)]


def warnings(state: State) -> list[str]:
    landed = (change for change in state.changes.values() if change.commit and change.diff and not change.mends)
    idle = [change.task.id for change in landed if change.diff and not change.diff.files]
    said = [*state.warnings, *[f"These tasks were handed in with no change: {', '.join(idle)}."] * bool(idle)]
    if state.baseline and state.baseline.fails_unnamed:
        repaired = any(branch.repairs for branch in state.branches.values())
        more = " A repair may have mended that too, outside your request." * repaired
        said.append(f"The test command failed before the work, without naming a test.{more}")
    if any(_only_stopped_early(state, branch) for branch in state.branches.values()):
        said.append(
            "The tests that fail did so before the work, but they stop the suite early, so others may not have run. "
            "Mend or skip them, or make the test command go on after a failure."
        )
    if left := _left_out(state):
        more = f" and {len(left[8:])} more" * bool(left[8:])
        said.append(f"Left out as build output: {', '.join(left[:8])}{more}.")
    return said + [
        f'The check of task {task.id}, "{task.check}", now fails. Say /reopen {task.id} WHY, or change it with /check.'
        for task in (change.task for change in state.broken_checks())
    ]


def _only_stopped_early(state: State, branch: Branch) -> bool:
    if not (tested := branch.tests) or state.verdict(branch) != "fail" or tested.new_since(state.baseline):
        return False
    return bool(tested.failed) and any(step.stopped_early for step in tested.steps or [tested])


def _left_out(state: State) -> list[str]:
    """Object files come last, since nobody misses them."""
    landed = [path for change in state.changes.values() if change.commit and change.diff for path in change.diff.files]
    kept = [path for paths in state.keep.values() for path in paths]
    left = state.left_out - {*landed}
    for folder in [path for path in left if any(map(PurePosixPath(path).is_relative_to, kept))]:
        if any(path.startswith(folder) for path in landed):
            left.remove(folder)
    return sorted(left, key=lambda path: (path.endswith((".o", ".class")), path))


def criteria(state: State) -> list[Json]:
    """`checked` if each of its tasks passed a check that Plenum ran; `claimed` if one rests on a teammate's word."""
    rows, broken = [], [change.task for change in state.broken_checks()]
    for id, text, tasks in state.criteria():
        done = tasks and all(state.team.jobs[task.id].state == "done" and task not in broken for task in tasks)
        standing = (
            "unmet" if not done else "checked" if all(_passed_its_check(state, task) for task in tasks) else "claimed"
        )
        rows.append({"id": id, "text": text, "status": standing, "tasks": [json_id(task.id) for task in tasks]})
    return rows


def _passed_its_check(state: State, task: Task) -> bool:
    """A task shares its check with those that reopen it, so it has passed once one of them has."""
    changes = state.changes[task.id], *state.reopenings(task.id)
    ran = (ran for change in changes for ran in change.checks)
    reopened = state.changes[task.id].reopens
    if reopened and reopened.task.check == task.check and not state.changes[task.id].checks:
        return _passed_its_check(state, reopened.task)
    return any(one.command == task.check and one.code == 0 for one in ran)


def summary(state: State) -> Json:
    setup = state.setup
    return {
        "route": setup.route,
        "template": setup.template,
        "branch": next(iter(state.branches), None) if state.run else None,
        "base": setup.origin.commit,
        "tasks": [_task(state, job) for job in state.planned()],
        "branches": [_branch(state, branch) for branch in state.branches.values() if state.run],
        "criteria": criteria(state),
        "gate": setup.gate,
        "skipped_gate": setup.skipped_gate,
        "conditions": list(setup.conditions),
        "sandboxed": not setup.no_sandbox,
        "untrusted": [] if state.trusted else list(setup.untrusted),
        "waiting": [_ask(state, call) for call in state.asks],
        "undone": [{"seat": seat, "path": path} for seat, path in state.undone],
        "beads": [{"id": id, "closed": not why, "error": why} for id, why in state.beads.items()],
        "warnings": warnings(state),
        "commands": setup.commands.model_dump() | {"detected": setup.detected},
        "changed_since_approval": changed_since_approval(state),
        "left_undone": left_undone(state),
        "fixes": setup.fix and setup.fix.review,
        "merge": merge_commands(state),
    }


def _task(state: State, job: Job) -> Json:
    change = state.changes[job.task.id]
    return {
        "id": json_id(job.task.id),
        "title": job.task.title,
        "owner": job.seat,
        "status": job.state,
        "why": job.why or None,
        "commit": change.commit,
        "files": list(change.diff.files) if change.diff and change.commit else [],
    }


def _ask(state: State, call: Call) -> Json:
    if call.tool is ASK_PERSON:
        return {"seat": call.seat, "task": None, "question": call.input["question"]}
    whose = {"seat": call.seat, "task": json_id(change_of(state, call).task.id)}
    if call.tool is RUN:
        return whose | {"command": call.input["command"], "network": wants_network(state, call)}
    return whose | {"plan": call.input["plan"]}


def _tests(state: State, branch: Branch) -> Json | None:
    if not (tested := branch.tests):
        return None
    new = tested.new_since(state.baseline)
    return {
        "command": tested.command,
        "passed": tested.code == 0 or state.verdict(branch) == "pass",
        "verdict": state.verdict(branch),
        "new": new,
        "old": [name for name in tested.failed if name not in new],
        "repairs": branch.repairs,
        "reach": branch.reach and branch.reach.model_dump(mode="json"),
    }


def _branch(state: State, branch: Branch) -> Json:
    lint = {"new": [error.text for error in branch.new_errors], "old": branch.old_errors, "commit": branch.lint_commit}
    return {
        "name": branch.name,
        "commit": branch.head,
        "diff": branch.diff and branch.diff.model_dump(mode="json", include={"files", "added", "removed"}),
        "lint": lint if branch.linted else None,
        "tests": _tests(state, branch),
    }
