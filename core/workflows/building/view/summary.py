"""How a build stands, for the `--json` object and the summary."""

import shlex

from plenum.core.formats.plan.model import json_id
from plenum.core.teamwork.model import Job
from plenum.core.values import Json
from plenum.core.workflows.building.permissions import change_of
from plenum.core.workflows.building.state import Branch, State
from plenum.core.workflows.building.tools import RUN


def status(state: State) -> str:
    """Once it is over."""
    if not state.plan or any(job.state != "done" for job in state.planned()):
        return "incomplete"
    return "tests_failed" if any(one.tests and one.tests.code != 0 for one in state.branches.values()) else "built"


def merge_commands(state: State) -> list[str]:
    built = [branch for branch in state.branches.values() if branch.head != state.setup.origin.commit]
    return [f"git merge {shlex.quote(branch.name)}" for branch in built] if state.phase in ("beads", "done") else []


def warnings(state: State) -> list[str]:
    landed = (change for change in state.changes.values() if change.commit and change.diff and not change.mends)
    idle = [change.task.id for change in landed if change.diff and not change.diff.files]
    return [*state.warnings, *[f"These tasks were handed in with no change: {', '.join(idle)}."] * bool(idle)]


def criteria(state: State) -> list[Json]:
    """`checked` if each of its tasks passed a check that Plenum ran; `claimed` if one rests on a teammate's word."""
    if not (plan := state.plan):
        return []
    named = [(id, text, [t for t in plan.tasks if id in t.covers]) for id, text in plan.acceptance.items()]
    rows = []
    for id, text, tasks in named or [(task.id, task.done_when, [task]) for task in plan.tasks if task.done_when]:
        done = tasks and all(state.team.jobs[task.id].state == "done" for task in tasks)
        standing = "unmet" if not done else "checked" if all(task.check for task in tasks) else "claimed"
        rows.append({"id": id, "text": text, "status": standing, "tasks": [json_id(task.id) for task in tasks]})
    return rows


def summary(state: State) -> Json:
    setup = state.setup
    asks = [
        {"seat": call.seat, "task": json_id(change_of(state, call).task.id)}
        | ({"command": call.input["command"]} if call.tool is RUN else {"plan": call.input["plan"]})
        for call in state.asks
    ]
    return {
        "route": setup.route,
        "template": setup.template,
        "branch": next(iter(state.branches), None) if state.run else None,
        "base": setup.origin.commit,
        "tasks": [_task(state, job) for job in state.planned()],
        "branches": [_branch(branch) for branch in state.branches.values() if state.run],
        "criteria": criteria(state),
        "gate": setup.gate,
        "skipped_gate": setup.skipped_gate,
        "conditions": list(setup.conditions),
        "sandboxed": not setup.no_sandbox,
        "untrusted": [] if state.trusted else list(setup.untrusted),
        "waiting": asks,
        "undone": [{"seat": seat, "path": path} for seat, path in state.undone],
        "beads": [{"id": id, "closed": not why, "error": why} for id, why in state.beads.items()],
        "warnings": warnings(state),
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


def _branch(branch: Branch) -> Json:
    lint = {"new": [error.text for error in branch.new_errors], "old": branch.old_errors, "commit": branch.lint_commit}
    return {
        "name": branch.name,
        "commit": branch.head,
        "diff": branch.diff and branch.diff.model_dump(mode="json", include={"files", "added", "removed"}),
        "lint": lint if branch.linted else None,
        "tests": branch.tests and {"command": branch.tests.command, "passed": branch.tests.code == 0},
    }
