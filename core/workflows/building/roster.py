"""From a plan to a team at work on it."""

import re
from collections import Counter
from collections.abc import Iterator

from plenum.core.engine.shapes import Maybe, Pick, Shape, Words
from plenum.core.formats.plan import Plan, Task, sensitive_area
from plenum.core.formats.plan.ownership import is_pattern
from plenum.core.repository.globs import Reservations
from plenum.core.teamwork import model
from plenum.core.teamwork.model import LEAD, Member
from plenum.core.teamwork.team import Team
from plenum.core.teamwork.templates.model import MOST_TASKS_EACH
from plenum.core.teamwork.tools.conversation import Allowance
from plenum.core.workflows.building.setup import TEAM, WORKTREES
from plenum.core.workflows.building.state import PROMPTS, Branch, Change, State
from plenum.core.workflows.building.tools import LEAD_TOOLS, WRITER_TOOLS

TURNS_A_TASK = 60
_SUBJECT: dict[str, Shape] = {"subject": Maybe(Words("If you changed files: the commit's subject.", 72), spare=True)}
REQUEST_RESULT: dict[str, Shape] = {
    "outcome": Pick(("changed", "answered", "not_done"), "Answered: it asked for no change to the files."),
    **_SUBJECT,
}


def seat_team(state: State, plan: Plan) -> None:
    setup, earlier = state.setup, state.team.teammates.get(LEAD)
    seats = [seat for seat in setup.profiles if seat in plan.owners and seat != LEAD]
    seats += [LEAD] * (LEAD in setup.profiles)
    state.plan, state.reservations = plan, Reservations(plan.owners)
    state.team = Team([_member(state, plan, seat) for seat in seats], state.briefing, setup.check_in)
    if earlier:
        state.team.teammates[LEAD].lines, state.team.teammates[LEAD].headline = earlier.lines, earlier.headline
    for seat in dict.fromkeys(task.owner or "" for task in plan.tasks):
        name = state.branch_for(seat).name
        state.branches[name] = Branch(name, setup.origin.commit)
    state.warnings += warnings(plan)
    tasks = plan.tasks if setup.fix else sorted(plan.tasks, key=_number)
    add_tasks(state, [_change(state, task) for task in tasks])


def add_tasks(state: State, changes: list[Change]) -> None:
    state.changes |= {change.task.id: change for change in changes}
    state.team.add(*(_task(state, change) for change in changes))


def warnings(plan: Plan) -> Iterator[str]:
    if len(plan.owners.keys() - {LEAD}) < 2:
        return
    for owner, count in Counter(task.owner for task in plan.tasks if task.owner).items():
        if count > MOST_TASKS_EACH:
            yield f"{owner} has {count} tasks. Over {MOST_TASKS_EACH}, one teammate tends to hold the others up."
    ones = plan.model_copy(update={"tasks": tuple(task.model_copy(update={"days": 1}) for task in plan.tasks)})
    if len(ones.critical_path()) == len(plan.tasks) > 1:
        yield "The tasks are one chain, so a team is no quicker than one agent."


def _member(state: State, plan: Plan, seat: str) -> Member:
    profile = state.setup.profiles[seat].model_copy(update={"file_ownership": plan.owners.get(seat, ())})
    standing = LEAD_TOOLS if seat == LEAD else ()
    return Member(seat, profile, state.root_of(seat), WRITER_TOOLS, Allowance(TURNS_A_TASK), standing_tools=standing)


def _number(task: Task) -> list[int | str]:
    """2 comes before 10, and t2 before t10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", task.id))]


def _change(state: State, task: Task) -> Change:
    if order := state.setup.fix:
        return Change(task, fix=next(fix for fix in order.fixes if fix.id == task.id))
    if risk := state.setup.standing_risk:
        return Change(task, risk=risk)
    area = sensitive_area(f"{task.title}\n{task.description}", task.files)
    # At the gate the person approved this very task, with its owner and its files.
    seen = bool(area and state.setup.gate and task.files)
    return Change(task, risk=area and f"It touches {area}", approved=seen)


def _task(state: State, change: Change) -> model.Task:
    task = change.task

    def brief() -> str:
        before = [state.team.jobs[id] for id in task.depends_on]
        reopened = change.reopens and state.team.jobs[change.reopens.task.id]
        earlier = [one.asked for one in state.added.values() if one is not change and one.task.owner == task.owner]
        values = {"before": before, "reopened": reopened, "earlier": earlier[-5:]}
        return PROMPTS.render("task", task=change.task, change=change, plan=state.plan, **values)

    # A title that was cut from a request makes a poor subject, and so does the one that all repairs share.
    untitled = task.title.endswith("…") or task.id.startswith("repair:")
    finish = REQUEST_RESULT if change.asked else _SUBJECT if untitled else {}
    able, talks = _able(state, task), state.setup.route == TEAM
    return model.Task(task.id, task.title, brief, task.owner, task.depends_on, finish, able, judged=True, talks=talks)


def _able(state: State, task: Task) -> list[str]:
    """A task that names its files can be handed to anyone, since they go with it."""
    teammates = [seat for seat in state.team.teammates if seat != LEAD] or [LEAD]
    if task.owner:
        movable = task.files and task.owner != LEAD and state.setup.route != WORKTREES
        return teammates if movable else [task.owner]
    owners = {state.reservations.owner_of(_example(file)) for file in task.files} - {None}
    return [seat for seat in state.team.teammates if seat in owners] or teammates


def _example(file: str) -> str:
    return re.sub(r"\*+|(?<=/)$", "x", file) if is_pattern(file) else file.replace("\\", "/")
