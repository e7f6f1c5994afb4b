"""With no plan, the lead reads the repository and drafts one. Code checks it as it checks anyone's."""

from pydantic import ValidationError

from plenum.core.engine.shapes import Fields, Items, Maybe, Pick, Shape, Words
from plenum.core.engine.steps import LOST
from plenum.core.errors import BadInput
from plenum.core.formats.plan import Plan, Task, check_plan, scope_problem
from plenum.core.formats.plan.ownership import is_pattern
from plenum.core.graph import find_cycle
from plenum.core.repository.globs import Reservations, literal, normal_path
from plenum.core.repository.workspace import Place
from plenum.core.teamwork import model
from plenum.core.teamwork.model import ENDED, LEAD, Member
from plenum.core.teamwork.team import Team
from plenum.core.teamwork.tools.spec import Number
from plenum.core.values import Json
from plenum.core.workflows.building.procedures import Procedure, chore
from plenum.core.workflows.building.setup import WORKTREES, Setup
from plenum.core.workflows.building.state import PROMPTS, State
from plenum.core.workflows.building.tools import ASK_PERSON

DRAFT = "draft"
MOST_TASKS = 30


def seat_lead(state: State) -> None:
    setup = state.setup
    lead = Member(LEAD, setup.profiles[LEAD], state.root_of(LEAD), standing_tools=[ASK_PERSON])
    state.team = Team([lead], f"{setup.knowledge}\n\n{setup.prompt}".strip())
    brief = PROMPTS.render("draft", setup=setup, separate=setup.route == WORKTREES)
    title = "Share out the files and the tasks"
    state.team.add(model.Task(DRAFT, title, brief, LEAD, finish=_shape(setup), judged=True, vital=True))


def draft(state: State, title: str) -> Procedure[Plan | None]:
    """None if the lead gives none that passes."""
    job = state.team.jobs[DRAFT]
    while True:
        yield lambda: job.state in ("submitted", *ENDED)
        if job.state != "submitted":
            state.warnings.append(f"The lead gave no plan. {job.why}")
            return None
        assert job.result
        try:
            plan = _plan(state.setup, title, job.result)
            problems = job.result.get(LOST) or _problems(state.setup, plan)
        except BadInput as error:
            problems = [error.problem]
        except ValidationError as error:
            problems = [error.errors()[0]["msg"]]
        if not problems and not state.setup.beads:
            problems = [f"Task {id}: {why}" for id, why in (yield from refused_at_creation(state, plan)).items()]
        if not problems:
            if _has_cycle(job.result["tasks"]):
                state.warnings.append("The lead's tasks were a cycle, so each now waits only for earlier ones.")
            state.team.accept(DRAFT)
            return plan
        state.team.refuse(DRAFT, "\n".join(problems[:10]))


def refused_at_creation(state: State, plan: Plan) -> Procedure[dict[str, str]]:
    """Why each task that fails the first gate does. A bead's description is its author's, so only its title counts."""
    beads = plan.tasks if state.setup.beads else ()
    scopes = {task.id: scope_problem(task.title) and scope_problem(task.description or task.title) for task in beads}
    refused = {id: why for id, why in scopes.items() if why}
    if state.setup.gates.task_created:
        place = Place(LEAD, commit := state.setup.origin.commit, commit)
        refused |= yield chore("vet", None, "checking the tasks", place=place, tasks=plan.tasks)
    return refused


def _shape(setup: Setup) -> dict[str, Shape | None]:
    seats = [*(seat for seat in setup.profiles if seat != LEAD), *[LEAD] * (setup.route != WORKTREES)]
    shared: dict[str, Shape | None] = {
        "owner": Pick(seats),
        "files": Items(Words("A path from the repository's root.", 200), 40, about="The files that it will change."),
    }
    if setup.beads:
        task = Fields({"bead": Pick([bead.id for bead in setup.beads]), **shared})
    else:
        task = Fields(
            {
                "title": Words("One piece of work, in a sentence that starts with a verb.", 100),
                "description": Words("What its owner needs to know, such as the interfaces to keep to.", 1_200, False),
                **shared,
                "depends_on": Items(Number("An earlier task's place in this list, from 1."), 10),
                "done_when": Maybe(Words("What can be observed once it is done.", 300)),
            }
        )
    owner = Fields({"name": Pick(seats), "patterns": Items(Words("A glob, such as src/api/**.", 200), 20, 1)})
    return {
        "owners": Items(owner, len(seats), 1, needed=True),
        "tasks": Items(task, max(MOST_TASKS, len(setup.beads)), 1, needed=True),
        "notes": Maybe(
            Words("What you learned that builders need: files, interfaces, conventions.", 2_000), spare=True
        ),
    }


def _plan(setup: Setup, title: str, given: Json) -> Plan:
    owners: dict[str, list[str]] = {}
    for owner in given["owners"]:
        owners.setdefault(owner["name"], []).extend(owner["patterns"])
    reserved = Reservations(owners)
    claimed: set[str] = set()
    for task in given["tasks"]:
        paths = filter(None, (normal_path(file) for file in task["files"] if not is_pattern(file)))
        # Naming a file that nobody owns is the lead's grant of it.
        unowned = [path for path in paths if not reserved.owner_of(path) and path not in claimed]
        claimed.update(unowned)
        owners.setdefault(task["owner"], []).extend(map(literal, unowned))
    tasks = _bead_tasks(setup, given["tasks"], next(iter(owners))) if setup.beads else _tasks(given["tasks"])
    return Plan.model_validate({"title": title, "owners": owners, "tasks": tasks, "notes": given["notes"] or ()})


def _tasks(given: list[Json]) -> list[Json]:
    """They were asked for in an order that can be built, so that order settles a cycle."""
    graph = {number: task["depends_on"] for number, task in enumerate(given, 1)}
    if _has_cycle(given):
        graph = {number: [other for other in after if other < number] for number, after in graph.items()}
    return [task | {"id": number, "depends_on": graph[number]} for number, task in enumerate(given, 1)]


def _has_cycle(given: list[Json]) -> bool:
    return bool(find_cycle({number: task.get("depends_on", ()) for number, task in enumerate(given, 1)}))


def _bead_tasks(setup: Setup, given: list[Json], first: str) -> list[Json]:
    """A bead that the lead passed over goes to whoever is free."""
    placed = {task["bead"]: {"owner": task["owner"], "files": task["files"]} for task in given}
    unplaced = {"owner": first} if setup.route == WORKTREES else {}
    return [
        {"id": bead.id, "title": bead.title or bead.id, "description": bead.description}
        | {"done_when": bead.acceptance_criteria}
        | placed.get(bead.id, unplaced)
        for bead in setup.beads
    ]


def _problems(setup: Setup, plan: Plan) -> list[str]:
    checks = ("WB-03",) if setup.beads else ("WB-03", "WB-04")
    problems = [problem.text for problem in check_plan(plan) if problem.check in checks]
    return problems or (crossings(plan) if setup.route == WORKTREES else [])


def crossings(plan: Plan) -> list[str]:
    """Why the plan cannot be built with a branch for each owner."""
    tasks: dict[str, Task] = {task.id: task for task in plan.tasks}
    problems = [f"Task {id} needs an owner, whose branch it goes on." for id, task in tasks.items() if not task.owner]
    return problems + [
        f"Task {id} depends on task {other}, which is on another owner's branch. Give both to one owner."
        for id, task in tasks.items()
        for other in task.depends_on
        if tasks[other].owner != task.owner
    ]
