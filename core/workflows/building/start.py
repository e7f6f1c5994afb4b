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
from plenum.core.repository.overview import about_project
from plenum.core.repository.project_commands import untrusted, workspace_for
from plenum.core.settings.model import Commands, Settings
from plenum.core.settings.places import lies_in, project_folder
from plenum.core.settings.trust import project_is_trusted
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
from plenum.core.workflows.building.fixing import plan_of
from plenum.core.workflows.building.roster import warnings
from plenum.core.workflows.building.setup import SINGLE, TEAM, Setup
from plenum.core.workflows.review.handover import FixOrder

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
    tried: Json | None = None
    """What routing found when it tried the project's commands, or that the person skipped them."""
    accepted: Sequence[str] | None = None
    """The commands as they were when `trust` was passed to routing, which may have been resumed long after."""


def new_build(
    request: str | None,
    settings: Settings,
    flags: BuildFlags,
    plan_status: Callable[[Plan], PlanStatus],
    route: str | None = None,
    facts: Json | None = None,
) -> Start:
    """`plan_status` says what the gates made of a plan. Raises `BadInput` before anything is spent or changed."""
    plan, approval = _approved_plan(Path(flags.plan), flags, plan_status) if flags.plan is not None else (None, None)
    return _start(request, settings, flags, plan, approval, route, facts)


def new_fix(order: FixOrder, settings: Settings) -> Start:
    """A branch that starts from the version that was reviewed."""
    return _start(None, settings, BuildFlags(auto=order.auto), plan_of(order), None, SINGLE, None, order)


def _start(
    request: str | None,
    settings: Settings,
    flags: BuildFlags,
    plan: Plan | None,
    approval: PlanStatus | None,
    route: str | None,
    facts: Json | None,
    order: FixOrder | None = None,
) -> Start:
    if os.name != "posix":
        raise CannotRun("A team that writes code needs a POSIX shell. On Windows, run Plenum under WSL.")
    workspace, unseen = workspace_for(settings, project := project_folder())
    origin = workspace.origin
    if order and workspace.no_sandbox and any(fix.proof for fix in order.fixes):
        raise CannotRun(f"A reviewer's test runs only in a sandbox, and {workspace.no_sandbox}. See plenum doctor.")
    if order:
        origin = origin.model_copy(update={"commit": order.commit, "uncommitted": False})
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
    commands, notices = workspace.commands, list(library.profiles.notices)
    found = [command for _, command in commands if command and commands != settings.commands]
    # Nobody asked for these commands, so nobody is stopped for not having accepted them.
    if unasked := flags.auto and not flags.trust and any(it in unseen and not allows(flags.allow, it) for it in found):
        notices.append(f"No tests will run. Pass --trust to use what this project seems to need: {'; '.join(found)}")
    skipped = bool(flags.tried and flags.tried.get("skipped"))
    unready = skipped and not found
    if found and (unasked or skipped):
        commands, unseen, found = Commands(), tuple(each for each in unseen if each not in found), []
    waiting = _untrusted([*unseen, *untrusted(project, plan.commands() if plan else ())], flags)
    approved = approval if approval and approval.status == "approved" else None
    setup = Setup(
        **vars(workspace.model_copy(update={"origin": origin, "commands": commands, "unready": unready})),
        request=request or "",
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
        gates=settings.gates,
        untrusted=waiting,
        trusts=flags.trust and (flags.accepted is None or set(waiting) <= set(flags.accepted)),
        allow=tuple(filter(str.strip, flags.allow)),
        auto=flags.auto,
        prompt=settings.prompt,
        check_in=settings.check_in,
        detected=bool(found),
        tried=flags.tried or {},
        project_trusted=flags.trust or project_is_trusted(project),
        knowledge=about_project(Path(origin.root)),
        findings=approved.findings if approved else (),
        fix=order,
    )
    notices += [*_notices(setup), *(warnings(plan) if plan else ())]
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


def _untrusted(unseen: Sequence[str], flags: BuildFlags) -> tuple[str, ...]:
    waiting = tuple(command for command in dict.fromkeys(unseen) if flags.trust or not allows(flags.allow, command))
    if waiting and flags.auto and not flags.trust:
        listed = "".join(f"\n  {command}" for command in waiting)
        raise BadInput(f"The project or the plan would run these commands:{listed}\nRead them, then pass --trust.")
    return waiting


def _notices(setup: Setup) -> list[str]:
    origin, notices = setup.origin, list(setup.origin.notices)
    if setup.detected and (setup.trusts or not setup.untrusted):
        notices += [f"The project's {name} command: {command}" for name, command in setup.commands if command]
    if setup.skipped_gate:
        notices.append("The gate is skipped: nobody has approved this plan.")
    if origin.uncommitted:
        notices.append(f"The team starts from {origin.commit[:7]}, so it will not see your uncommitted work.")
    if lies_in(Path(setup.folder), Path(origin.root)):
        notices.append("PLENUM_HOME is inside this checkout, so the worktrees will be too. Have git ignore it.")
    if setup.no_sandbox:
        notices.append(f"Commands have no sandbox, since {setup.no_sandbox}. They can do whatever you can.")
    return notices
