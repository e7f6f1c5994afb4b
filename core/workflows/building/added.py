"""Tasks that no plan held: what the person, or the lead for them, asked for later."""

import itertools
import textwrap

from plenum.core.formats.plan import Task
from plenum.core.teamwork.tools.conversation import Call
from plenum.core.workflows.building.roster import add_tasks
from plenum.core.workflows.building.state import Change, State
from plenum.core.workflows.building.tools import ASK_PERSON


def writers(state: State) -> list[str]:
    return [seat for seat in state.team.teammates if seat in state.plan.owners] if state.plan else []


def questions(state: State) -> list[Call]:
    return [call for call in state.asks if call.tool is ASK_PERSON]


def add_request(state: State, seat: str, text: str, reopens: Change | None = None) -> str:
    """Gives its id. During the finish it waits until that is over."""
    taken = {*state.changes, *state.added}
    id = next(id for number in itertools.count(1) if (id := f"r{number}") not in taken)
    title = textwrap.shorten(text.split("\n")[0], 100, placeholder="…").removesuffix(".")
    kept = reopens.task.model_dump(include={"files", "check", "covers", "done_when"}) if reopens else {}
    task = Task(id=id, title=title.strip("…") or "Do as asked").model_copy(update={"owner": seat, **kept})
    change = state.added[id] = Change(task, asked=text, reopens=reopens, approved=bool(reopens and reopens.approved))
    change.fix = reopens.fix if reopens else None
    change.risk = None if change.approved else state.setup.standing_risk
    state.when_open(lambda: _begin(state, seat, change))
    return id


def reopen_task(state: State, id: str, why: str) -> None:
    job, earlier = state.team.jobs[id], state.changes[id]
    add_request(state, earlier.task.owner or job.seat or "", why, earlier)


def _begin(state: State, seat: str, change: Change) -> None:
    # With a branch for each owner, one who had no task has no branch yet.
    branch = state.branch_for(seat)
    state.branches[branch.name] = branch
    state.team.teammates[seat].stopped = False
    add_tasks(state, [change])
