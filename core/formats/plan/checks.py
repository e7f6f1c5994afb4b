"""The checks that code decides, before any model is paid."""

from collections.abc import Collection, Iterator

from plenum.core.errors import suggestion
from plenum.core.formats.plan.model import Plan
from plenum.core.formats.plan.ownership import file_problems, owner_problems
from plenum.core.formats.plan.problem import Problem
from plenum.core.formats.plan.wording import MIN_CHARACTERS, scope_problem
from plenum.core.graph import find_cycle, topological_order

__all__ = ["Problem", "check_plan"]

# Finding the nearest name takes a pass over all the names, so only the first few faults get one.
_SUGGESTIONS = 10


def check_plan(plan: Plan) -> list[Problem]:
    """Every problem, the fatal ones first. Checks that need a sound graph wait until there is one."""
    fatal = [*_graph(plan), *owner_problems(plan)]
    ordered = [] if fatal else [*file_problems(plan), *_verified_early(plan)]
    return [*fatal, *_coverage(plan), *_tasks(plan), *ordered]


def _unknown(plan: Plan, key: str, known: Collection[str]) -> Iterator[tuple[int, str, str, str]]:
    """Each reference under this key to something that is not there: the task's place and id, the name, a hint."""
    count = 0
    for index, task in enumerate(plan.tasks):
        value = getattr(task, key)
        for name in (value,) if isinstance(value, str) else value or ():
            if name not in known:
                count += 1
                yield index, task.id, name, f" {suggestion(name, known)}" if count <= _SUGGESTIONS else ""


def _graph(plan: Plan) -> Iterator[Problem]:
    def broken(text: str, index: int, key: str, *tasks: str) -> Problem:
        return Problem("WB-03", text, ("tasks", index, key), tasks, fatal=True)

    first: dict[str, int] = {}
    for index, task in enumerate(plan.tasks):
        if (other := first.setdefault(task.id.casefold(), index)) != index:
            text = f'The id {task.id} is repeated: "{plan.tasks[other].title}" has it too. Give each task its own.'
            yield broken(text, index, "id", task.id)
    graph = plan.graph()
    for index, id, name, hint in _unknown(plan, "depends_on", graph):
        yield broken(f'Task {id} depends on "{name}", and no task has that id.{hint}', index, "depends_on", id)
    for index, id, name, hint in _unknown(plan, "owner", plan.owners):
        fix = hint if plan.owners else f' Add it, as in owners: {{{name}: ["src/**"]}}.'
        yield broken(f'Task {id} has the owner "{name}", who is not under owners.{fix}', index, "owner", id)
    if cycle := find_cycle(graph):
        text = f"The tasks {' → '.join(cycle)} are a cycle: each waits for the next. Remove one of these dependencies."
        yield broken(text, first[cycle[0].casefold()], "depends_on", *cycle[:-1])


def _coverage(plan: Plan) -> Iterator[Problem]:
    if not plan.acceptance:
        text = "The plan has no acceptance checks. Add acceptance: {A1: …}, and covers: [A1] to its tasks."
        yield Problem("SC-01", text, ("acceptance",))
        return
    covered = {id for task in plan.tasks for id in task.covers}
    for id, text in plan.acceptance.items():
        if id not in covered:
            yield Problem("SC-01", f'No task covers {id}, "{text}". Add it to the covers of one.', ("acceptance", id))
    for index, id, name, hint in _unknown(plan, "covers", plan.acceptance):
        text = f'Task {id} covers "{name}", which is not under acceptance.{hint}'
        yield Problem("SC-01", text, ("tasks", index, "covers"), (id,))
    for index, task in enumerate(plan.tasks):
        if not task.covers:
            text = f"Task {task.id} covers no acceptance check. Name one under covers, or drop the task."
            yield Problem("SC-01", text, ("tasks", index), (task.id,))


def _tasks(plan: Plan) -> Iterator[Problem]:
    for index, task in enumerate(plan.tasks):
        # A short title is enough above a description, but no title may hold several tasks.
        titled = len(task.title) >= MIN_CHARACTERS or not task.description
        for key in ("title",) * titled + ("description",) * bool(task.description):
            if why := scope_problem(getattr(task, key)):
                yield Problem("WB-04", f"Task {task.id}: {why}", ("tasks", index, key), (task.id,))
        if not task.check and not task.done_when:
            text = f"Task {task.id} has neither a check command nor a done_when. Add one."
            yield Problem("QL-01", text, ("tasks", index), (task.id,))
    if plan.phases:
        for index, id, name, hint in _unknown(plan, "phase", {phase.name for phase in plan.phases}):
            text = f'Task {id} is in the phase "{name}", which is not under phases.{hint}'
            yield Problem("WB-03", text, ("tasks", index, "phase"), (id,))


def _verified_early(plan: Plan) -> Iterator[Problem]:
    *earlier, last = topological_order(plan.graph())
    if plan.risk != "low" and earlier and not any(task.check for task in plan.tasks if task.id != last):
        text = f"At {plan.risk} risk, nothing is verified before the last task. Give an earlier one a check command."
        yield Problem("QL-02", text, ("tasks",), (last,))
