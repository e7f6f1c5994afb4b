"""A task's way from its claim, through the gates, to one commit on the branch."""

from plenum.core.formats.plan import Task, sensitive_area
from plenum.core.repository.branches import Diff
from plenum.core.repository.shell import Ran
from plenum.core.repository.workspace import Place
from plenum.core.teamwork.model import Job
from plenum.core.text.plain import counted, one_line
from plenum.core.values import Json
from plenum.core.workflows.building.checks import check_again
from plenum.core.workflows.building.permissions import needs_a_plan
from plenum.core.workflows.building.procedures import Procedure, chore
from plenum.core.workflows.building.roster import add_tasks
from plenum.core.workflows.building.state import UNDER_WAY, Change, State
from plenum.core.workflows.building.tools import EDITS, RUN

MOST_IDLE_REFUSALS = 2
SUBJECT = 72


def follow_tasks(state: State) -> None:
    before, state.under_way = state.under_way, state.team.in_state(*UNDER_WAY)
    for job in state.under_way:
        if not (change := state.changes.get(job.task.id)):
            continue
        if job not in before:
            _take_up(state, job, change)
        if job.seat and state.phase == "work":
            state.unchecked.add(job.seat)
        if job.state == "submitted" and change.judged < job.submissions:
            change.judged = job.submissions
            state.procedures.start(f"task {job.task.id}", _judge(state, job, change))
    for seat in sorted(state.unchecked - state.idling):
        if not state.team.teammates[seat].job:
            state.procedures.start(f"seat {seat}", _idle_gate(state, seat))


def _take_up(state: State, job: Job, change: Change) -> None:
    head = state.branch_of(job).head
    if change.tree == change.base:
        change.base = change.tree = head
        if change.fix and change.fix.proof:
            state.procedures.start(f"task {job.task.id}", _plant(state, job, change))
        elif state.phase == "work" and job.seat:
            state.procedures.start(f"task {job.task.id}", _check_out(job.seat, head))
    elif change.base != head and not change.catching_up:
        state.procedures.start(f"task {job.task.id}", _catch_up(state, job, change, head))


def _check_out(seat: str, head: str) -> Procedure[None]:
    """While the model thinks, so that its first tool finds the worktree ready."""
    yield chore("check_out", None, "", place=Place(seat, head, head))


def _plant(state: State, job: Job, change: Change) -> Procedure[None]:
    assert change.fix and job.seat
    change.catching_up, place = True, Place(job.seat, change.base, change.tree)
    given: Json = {"place": place, "proof": change.fix.proof, "ownership": state.ownership()}
    planted = yield chore("plant", job.seat, "adding the reviewer's test", **given)
    change.tree, change.catching_up = planted.get("tree", change.tree), False
    if "refused" in planted:
        state.team.fail(job.task.id, f"The reviewer's test cannot be added: {planted['refused']}")


def _catch_up(state: State, job: Job, change: Change, head: str) -> Procedure[None]:
    """Work that was put aside goes on from what has landed meanwhile."""
    change.catching_up = True
    merged = yield chore("merge", job.seat, "catching up", base=change.base, tree=change.tree, onto=head)
    change.base, change.tree, change.catching_up = head, merged.get("tree", head), False
    if "conflict" in merged and job.seat:
        change.edits.clear()
        state.team.tell(job.seat, _overtaken(merged["conflict"]), wakes=False)


def _overtaken(path: str) -> str:
    return f"Another task has changed {path} meanwhile. Your worktree now holds the branch; make your changes again."


def _judge(state: State, job: Job, change: Change) -> Procedure[None]:
    task, seat, branch = change.task, job.seat or "", state.branch_of(job)
    yield lambda: not change.catching_up
    if change.awaits_approval:
        return state.team.refuse(task.id, needs_a_plan(change))
    if state.is_current and (slip := _slip(job)):
        return state.team.refuse(task.id, slip)
    assert job.result
    if job.result.get("outcome") == "not_done":
        return state.team.fail(task.id, job.result["summary"])
    if proof := change.fix and change.fix.proof:
        yield from _plant(state, job, change)
        if job.state != "submitted":
            return None
    check = change.task.check
    commands = [*filter(None, [proof and proof.command, check]), *state.setup.gates.task_completed]
    place = Place(seat, change.base, change.tree)
    found = yield chore("inspect", seat, "at the gate", place=place, commands=commands, task=task)
    change.diff = Diff.model_validate(found["diff"])
    change.checks = [Ran.model_validate(ran) for ran in found["ran"]]
    if problems := found["problems"] + [failure(ran) for ran in change.checks if ran.code != 0]:
        return state.team.refuse(task.id, "\n".join(problems))
    if state.is_current and not change.diff.files and (change.asked or change.mends or change.fix):
        if change.fix or job.result.get("outcome") == "changed":
            return state.team.fail(task.id, f"It changed no file. It said: {job.result['summary']}")
        return _accept(state, change, check)
    seen = (*task.files, proof and proof.path) if state.setup.gate or change.fix else ()
    unforeseen = [file for file in change.diff.files if file not in seen]
    if not (change.approved or change.mends) and (area := sensitive_area("", unforeseen)):
        change.risk = f"Its files touch {area}"
        return state.team.refuse(task.id, needs_a_plan(change))
    yield lambda: not branch.landing
    branch.landing = True
    landed = yield chore(
        "land",
        seat,
        "committing",
        base=change.base,
        tree=change.tree,
        onto=branch.head,
        message=_message(state, job, task),
        date=state.date,
        branch=None if branch.linting else branch.name,
    )
    branch.landing = False
    if "conflict" in landed:
        change.base = change.tree = branch.head
        change.diff, change.edits = None, []
        return state.team.refuse(task.id, _overtaken(landed["conflict"]))
    change.checked_at = landed["commit"] if change.base == branch.head else None
    branch.head = change.commit = landed["commit"]
    note_moved(state, branch.name, landed.get("moved"))
    for ran in change.checks:
        state.show(seat, f"· $ {ran.command}  passed", "dim")
    return _accept(state, change, check)


def _accept(state: State, change: Change, passed: str) -> None:
    """The person may have changed its check while it was at the gate."""
    state.team.accept(id := change.task.id)
    if change.task.check != passed:
        state.procedures.start(f"task {id}", check_again(state, id))


def _slip(job: Job) -> str | None:
    """A summary that was written in the same reply as a call that then failed tells of what did not happen."""
    failed = job.conversation.failures if job.conversation else []
    if slipped := [tool.name for tool in (*EDITS, RUN) if tool.name in failed]:
        return f"A call of {slipped[0]} in this same reply failed. Read its result, then finish."
    return None


def failure(ran: Ran) -> str:
    return f'"{ran.command}" {ran.ending}.\n{ran.output}'.strip()


def note_moved(state: State, branch: str, commit: str | None) -> None:
    if commit:
        state.warnings.append(f"Something else had moved {branch} to {commit[:12]}. That commit was left out.")


def _message(state: State, job: Job, task: Task) -> str:
    assert job.result
    title = one_line(job.result.get("subject") or task.title)
    subject, rest = (title, "") if len(title) <= SUBJECT else (f"{title[: SUBJECT - 1]}…", f"{title}\n\n")
    trailers = f"Plenum-Run: {state.run}\nPlenum-Task: {one_line(task.id)}\nPlenum-Seat: {job.seat}"
    return f"{subject}\n\n{rest}{job.result['summary']}\n\n{trailers}"


def _idle_gate(state: State, seat: str) -> Procedure[None]:
    """What has landed passed the last gate, so markers can only be in work that was put aside."""
    state.unchecked.discard(seat)
    aside = {id: one for id, one in state.changes.items() if not one.commit and one.tree != one.base}
    own = [(one.base, one.tree) for id, one in aside.items() if state.team.jobs[id].seat == seat]
    if not (own or state.setup.gates.teammate_idle):
        return
    state.idling.add(seat)
    found = yield chore("idle", seat, "at the idle gate", place=state.place_of(seat), aside=own)
    state.idling.discard(seat)
    failed = [failure(Ran.model_validate(ran)) for ran in found["ran"] if ran["code"] != 0]
    escalated = any(job.seat == seat for job in state.team.in_state("escalated"))
    if not (problems := "\n".join(found["problems"] + failed)):
        return
    state.show(seat, f"✗ may not go idle: {problems[:300]}", "warn")
    count = state.idle_refusals[seat] = state.idle_refusals.get(seat, 0) + 1
    if count > MOST_IDLE_REFUSALS or not (failed or escalated):
        state.warnings.append(f"{seat} failed the idle gate {counted(count, 'time')}: {one_line(problems[:300])}")
    elif failed:
        task = Task(id=f"idle:{seat}:{count}", title="Mend what the idle gate found", owner=seat)
        add_tasks(state, [Change(task.model_copy(update={"description": problems}), mends=True)])
    else:
        state.team.tell(seat, f"You may not go idle yet. {problems}")
