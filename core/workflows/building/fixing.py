"""Between a build and a review: findings as tasks, and the plan as reviewers are told it."""

from plenum.core.formats.plan import Plan, Task
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.building.state import PROMPTS, State
from plenum.core.workflows.review.handover import Criterion, FixOrder, Intent

FIXER = "fixer"


def plan_of(order: FixOrder) -> Plan:
    """A proof's command was written by a model, so it is no task's `check`: those run with the person's trust."""
    tasks = tuple(
        Task(id=fix.id, title=one_line(f"Fix: {fix.title}"), owner=FIXER).model_copy(
            update={"description": PROMPTS.render("fix", fix=fix), "files": (fix.file,)}
        )
        for fix in order.fixes
    )
    what = one_line(order.fixes[0].title) if len(tasks) == 1 else counted(len(tasks), "finding")
    return Plan(title=f"Fix {what}" if tasks[1:] else f"Fix: {what}", owners={FIXER: ("**",)}, tasks=tasks)


def carried_out(state: State) -> FixOrder | None:
    """A finding whose task did not land is open still, whatever the next reviewers see."""
    if not (order := state.setup.fix):
        return None
    lost = tuple(fix for fix in order.fixes if not state.changes[fix.id].commit)
    done = tuple(fix for fix in order.fixes if fix not in lost)
    return order.model_copy(update={"fixes": done, "left": (*order.left, *lost)})


def intent_of(state: State) -> Intent | None:
    setup, plan = state.setup, state.plan
    if setup.fix or not plan:
        return setup.fix.intent if setup.fix else None
    wanted = [Criterion(id=id, text=text, checks=_passed(state, tasks)) for id, text, tasks in state.criteria()]
    wanted = wanted or [Criterion(id="request", text=one_line(setup.request or plan.title)[:1_000])]
    done = (state.changes[job.task.id] for job in state.planned() if job.state == "done")
    later = [Criterion(id=each.task.id, text=one_line(each.asked)[:500]) for each in done if each.asked and each.commit]
    return Intent(
        title=plan.title,
        request=setup.request,
        tasks=tuple(f"{job.task.id} {job.task.title} ({job.state})" for job in state.planned()),
        out_of_scope=plan.out_of_scope,
        conditions=(*setup.conditions, *(f"{question} {answer}" for question, answer in state.answers)),
        criteria=(*wanted, *later),
    )


def _passed(state: State, tasks: list[Task]) -> tuple[str, ...]:
    ran = (ran for task in tasks for ran in state.changes[task.id].checks)
    return tuple(dict.fromkeys(each.command for each in ran if each.code == 0))
