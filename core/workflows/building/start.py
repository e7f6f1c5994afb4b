"""From a plan, a request or the ready beads to a build that can start."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from plenum.core.engine.workflow import Start
from plenum.core.errors import BadInput, CannotRun
from plenum.core.formats.plan import Plan, PlanFile, Task, read_plan_file
from plenum.core.formats.plan.approval import PlanStatus
from plenum.core.formats.plan.model import MAX_TASKS
from plenum.core.repository.allowed_commands import allows
from plenum.core.repository.branches import find_origin
from plenum.core.repository.sandbox import find_sandbox
from plenum.core.repository.worktree_folders import worktrees_folder
from plenum.core.settings.load import project_commands
from plenum.core.settings.model import Settings
from plenum.core.settings.places import lies_in, project_folder
from plenum.core.settings.trust import is_trusted
from plenum.core.teamwork.model import LEAD, PERSON
from plenum.core.teamwork.request import TYPED, title_of
from plenum.core.teamwork.roles import Role, cast
from plenum.core.teamwork.templates.library import Library
from plenum.core.teamwork.templates.model import MOST_TEAMMATES, BuildTemplate
from plenum.core.text.names import seat_name
from plenum.core.text.plain import counted, one_line
from plenum.core.text.quotes import Source
from plenum.core.values import Json
from plenum.core.workflows.building.beads import ready_beads
from plenum.core.workflows.building.roster import warnings
from plenum.core.workflows.building.setup import SINGLE, TEAM, Setup

BUILDER = "builder"
USUAL_TEMPLATE, USUAL_PROFILE = "implementation", "module-owner"


@dataclass(frozen=True)
class BuildFlags:
    plan: str | None = None
    template: str | None = None
    beads: bool = False
    beads_sync: bool = False
    allow: Sequence[str] = ()
    trust: bool = False
    skip_gate: bool = False
    auto: bool = False


def new_build(
    request: str | None,
    settings: Settings,
    flags: BuildFlags,
    plan_status: Callable[[Plan], PlanStatus],
    route: str | None = None,
    facts: Json | None = None,
) -> Start:
    """`standing` says what the gates made of a plan. Raises `BadInput` before anything is spent or changed."""
    if os.name != "posix":
        raise CannotRun("A team that writes code needs a POSIX shell. On Windows, run Plenum under WSL.")
    plan, approval = _approved_plan(Path(flags.plan), flags, plan_status) if flags.plan is not None else (None, None)
    origin, project = find_origin(Path.cwd()), project_folder()
    alone = plan and plan.owners == {BUILDER: ("**",)}
    library, route = Library(project), route or (SINGLE if alone else TEAM)
    template = library.of_sort(flags.template or USUAL_TEMPLATE, BuildTemplate)
    beads = ready_beads(Path(origin.root)) if flags.beads else []
    if len(beads) > MAX_TASKS:
        raise BadInput(f"{len(beads):,} beads are ready, and the limit is {MAX_TASKS}. Defer some with bd defer.")
    if not (plan or beads or request):
        raise BadInput("Say what to build, or give --plan or --beads.")
    title = one_line(plan.title) if plan else counted(len(beads), "ready bead")
    if request and not plan:
        title = title_of(Source(name=TYPED, text=request))
        plan = _alone(title, request) if route == SINGLE else None
    roles = _cast(plan, template, library, settings)
    untrusted = _untrusted(project, [*project_commands(), *(plan.commands() if plan else ())], flags)
    sandbox, approved = find_sandbox(), approval if approval and approval.status == "approved" else None
    setup = Setup(
        request=request or "",
        origin=origin,
        folder=str(worktrees_folder()),
        route=route,
        template=flags.template,
        guidance=template.guidance if route == TEAM else "",
        profiles={role.seat: role.profile for role in roles},
        reasons={role.seat: role.reason for role in roles},
        plan=plan,
        facts=facts,
        gate=approved.run if approved else None,
        skipped_gate=bool(approval and not approved),
        conditions=approved.conditions if approved else (),
        always_approve=template.approval,
        beads=tuple(beads),
        beads_sync=flags.beads_sync,
        commands=settings.commands,
        gates=settings.gates,
        untrusted=untrusted,
        trusts=flags.trust,
        allow=tuple(filter(str.strip, flags.allow)),
        auto=flags.auto,
        keys=tuple(endpoint.key_env for endpoint in settings.endpoints.values() if endpoint.key_env),
        environment=settings.environment,
        no_sandbox=None if sandbox.name else sandbox.detail,
        prompt=settings.prompt,
        check_in=settings.check_in,
    )
    notices = [*library.profiles.notices, *_notices(setup), *(warnings(plan) if plan else ())]
    return Start("build", title, setup.model_dump(mode="json"), {role.seat: role.model for role in roles}, notices)


def _approved_plan(path: Path, flags: BuildFlags, plan_status: Callable[[Plan], PlanStatus]) -> tuple[Plan, PlanStatus]:
    file = read_plan_file(path)
    file.refuse_if_broken()
    approval = plan_status(file.plan)
    if approval.status == "blocked":
        raise BadInput("\n- ".join([approval.why, *approval.reasons]), str(path))
    if approval.status != "approved" and not flags.skip_gate:
        raise BadInput(f"{approval.why} To build it without approval, pass --skip-gate.", str(path))
    if too_wide := next((problem for problem in file.problems if problem.check == "WB-04"), None):
        raise BadInput(too_wide.text, str(path), file.document.line(*too_wide.where))
    return _with_seats(file), approval


def _with_seats(file: PlanFile) -> Plan:
    """The plan with each owner spelt as its seat. With no owners, one agent has every file."""
    plan, seats = file.plan, dict[str, str]()
    for owner in plan.owners:
        seat, problem = seat_name(owner), None
        if not seat or seat.isdigit() or len(seat.encode()) > 60 or seat in (PERSON, "all", "nobody", *seats.values()):
            problem = f'"{owner}" is taken or cannot name a seat. Choose another name for this owner.'
        seats[owner] = seat
        if len(set(seats.values()) - {LEAD}) > MOST_TEAMMATES:
            problem = f"A team has {MOST_TEAMMATES} teammates at most, and this plan has more owners. Merge some."
        if problem:
            raise BadInput(problem, file.document.name, file.document.line("owners", owner))
    owners = {seats[owner]: patterns for owner, patterns in plan.owners.items()} or {BUILDER: ("**",)}
    tasks = tuple(task.model_copy(update={"owner": task.owner and seats[task.owner]}) for task in plan.tasks)
    return plan.model_copy(update={"owners": owners, "tasks": tasks})


def _alone(title: str, request: str) -> Plan:
    task = Task(id="1", title=title, description="" if request.strip() == title else request, owner=BUILDER)
    return Plan(title=title, owners={BUILDER: ("**",)}, tasks=(task,))


def _cast(plan: Plan | None, template: BuildTemplate, library: Library, settings: Settings) -> list[Role]:
    """A plan's owner takes the template's seat or the profile of its name, if there is one."""
    named = {role.seat: role for role in library.roles(template, settings)}
    if not plan:
        return [*named.values(), library.lead(settings)]
    usual = library.profiles.get(USUAL_PROFILE)
    assert usual
    seats = [seat for seat in plan.owners if seat != LEAD]
    roles = [named.get(seat) or cast(seat, library.profiles.get(seat) or usual, settings) for seat in seats]
    # An agent that owns every file has nothing to ask a lead for.
    return roles if list(plan.owners.values()) == [("**",)] and roles else [*roles, library.lead(settings)]


def _untrusted(project: Path, commands: Sequence[str], flags: BuildFlags) -> tuple[str, ...]:
    unseen = (command for command in dict.fromkeys(commands) if not is_trusted(project, [command]))
    untrusted = tuple(command for command in unseen if flags.trust or not allows(flags.allow, command))
    if untrusted and flags.auto and not flags.trust:
        listed = "".join(f"\n  {command}" for command in untrusted)
        raise BadInput(f"The project or the plan would run these commands:{listed}\nRead them, then pass --trust.")
    return untrusted


def _notices(setup: Setup) -> list[str]:
    origin, notices = setup.origin, []
    if setup.skipped_gate:
        notices.append("The gate is skipped: nobody has approved this plan.")
    if origin.uncommitted:
        notices.append(f"The team starts from {origin.commit[:7]}, so it will not see your uncommitted work.")
    if Path(origin.root, ".gitmodules").is_file():
        notices.append("Submodules are empty in the team's worktrees, so a check or a test that needs one will fail.")
    if lies_in(Path(setup.folder), Path(origin.root)):
        notices.append("PLENUM_HOME is inside this checkout, so the worktrees will be too. Have git ignore it.")
    if setup.no_sandbox:
        notices.append(f"Commands have no sandbox, since {setup.no_sandbox}. They can do whatever you can.")
    return notices
