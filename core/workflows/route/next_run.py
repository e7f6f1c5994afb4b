"""From a request and flags to the start of a run: routing, or the team that a template or a route names."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from plenum.core.engine.workflow import Start
from plenum.core.errors import BadInput
from plenum.core.repository.files import Tree, readable_root
from plenum.core.settings.model import Settings
from plenum.core.settings.places import project_folder
from plenum.core.teamwork.request import TYPED, title_of
from plenum.core.teamwork.templates.library import Library
from plenum.core.teamwork.templates.model import DebateTemplate
from plenum.core.text.names import seat_name
from plenum.core.text.quotes import Source
from plenum.core.workflows.route.facts import Facts
from plenum.core.workflows.route.tree import Choice, Does, named_choice
from plenum.core.workflows.team.setup import Part, Setup


@dataclass(frozen=True)
class TeamFlags:
    template: str | None = None
    dry_run: bool = False
    plan: str | None = None
    beads: bool = False
    beads_sync: bool = False
    allow: Sequence[str] = ()
    trust: bool = False
    skip_gate: bool = False
    auto: bool = False


_DOES: dict[str, Does] = {"stages": "read", "debate": "read", "review": "review", "build": "build"}


def choose(typed: str) -> Choice:
    """What `--template` names."""
    return named_choice(seat_name(typed), _DOES[Library(project_folder()).get(typed).runs])


def new_team(
    request: Source | None, settings: Settings, flags: TeamFlags, choice: Choice | None, facts: Facts | None = None
) -> Start:
    """The run that does the work. With no `choice`, it builds a plan or beads."""
    if choice is None or choice.does == "build":
        start = _open_build(request, settings, flags, choice, facts)
    else:
        start = _open_reading(request, settings, choice, facts)
    # A debate and a review know nothing of routes, and scripts read the same fields of every team.
    labels = choice.model_dump(mode="json", include={"route", "template", "reason"}) if choice else {}
    return replace(start, labels={**labels, "branch": None, "tasks": []})


def _open_reading(request: Source | None, settings: Settings, choice: Choice, facts: Facts | None) -> Start:
    if choice.does == "review":
        return _open_review(request, settings, choice, facts)
    assert request and choice.template
    library = Library(project_folder())
    template = library.get(choice.template)
    if template.runs == "debate":
        return _open_council(request, settings, library, template)
    if template.runs != "stages":
        raise BadInput(f"The template {choice.template} has changed since this request was routed. Ask again.")
    roles = library.roles(template, settings)
    divided = facts.subtasks if facts and template.stages[0].does == "split" else ()
    setup = Setup(
        request=request,
        root=root(),
        template=template,
        roles=tuple(roles),
        route=choice.route,
        reason=choice.reason,
        parts=tuple(Part(title=each.title, after=each.after) for each in divided),
        prompt=settings.prompt,
        check_in=settings.check_in,
    )
    models = {role.seat: role.model for role in roles}
    notices = [*library.profiles.notices, *([] if facts else outside_a_repository())]
    return Start("team", title_of(request), setup.model_dump(mode="json"), models, notices)


def root() -> str:
    """The project's folder, from the current one."""
    return readable_root(str(project_folder()))


def outside_a_repository() -> list[str]:
    folder = project_folder()
    if any((each / ".git").exists() for each in (folder, *folder.parents)):
        return []
    return [f"This is no git repository, so the team reads the folder {folder} as it is."]


def _open_review(request: Source | None, settings: Settings, choice: Choice, facts: Facts | None) -> Start:
    """Prose goes to the reviewers, with the usual change. If there is none, they get the files that the lead named."""
    from plenum.core.workflows.review.start import ReviewFlags, new_review

    what = _reviewed(request) if request else []
    if what or not request:
        return new_review(what, settings, ReviewFlags(choice.template))
    flags = ReviewFlags(choice.template, request=request.text)
    try:
        start = new_review([], settings, flags)
    except BadInput:
        if not (files := _concerned(facts)):
            raise
        start = new_review(files, settings, flags)
    notice = f"The request names no revision or path, so this is what the team reads: {start.title}."
    return replace(start, notices=[notice, *start.notices])


def _reviewed(request: Source) -> list[str]:
    """A request that names paths or a range says what to review."""
    if request.name != TYPED:
        return []
    words = [request.text] if os.path.lexists(request.text) else request.text.split()
    return words if len(words) == 1 or all(map(os.path.lexists, words)) else []


def _concerned(facts: Facts | None) -> list[str]:
    """Those of the lead's files that are there, from the current folder."""
    if not facts:
        return []
    named = {*facts.blast_radius.get("files", ()), *(file for each in facts.subtasks for file in each.files)}
    folder = root()
    return [os.path.normpath(Path(folder, file)) for file in Tree(Path(folder)).files() if file in named]


def _open_build(
    request: Source | None, settings: Settings, flags: TeamFlags, choice: Choice | None, facts: Facts | None
) -> Start:
    from plenum.core.workflows.building.start import BuildFlags, new_build

    given = BuildFlags(
        plan=flags.plan,
        template=choice.template if choice else None,
        route=choice.route if choice else None,
        beads=flags.beads,
        beads_sync=flags.beads_sync,
        allow=tuple(flags.allow),
        trust=flags.trust,
        skip_gate=flags.skip_gate,
        auto=flags.auto and not flags.dry_run,
    )
    return new_build(
        request.text if request else None, settings, given, facts.model_dump(mode="json") if facts else None
    )


def _open_council(request: Source, settings: Settings, library: Library, template: DebateTemplate) -> Start:
    from plenum.core.formats.framing.read import parse_framing
    from plenum.core.workflows.debate.setup import Seat
    from plenum.core.workflows.debate.start import DebateFlags, new_debate

    *roles, facilitator = library.roles(template, settings)
    flags = DebateFlags(
        perspectives=",".join(role.seat for role in roles), repository=None if outside_a_repository() else root()
    )
    start = new_debate(parse_framing(request.text, request.name), settings, flags)
    seats = [Seat(name=role.seat, brief=role.profile.prompt()).model_dump(mode="json") for role in roles]
    models = {role.seat: role.model for role in (*roles, facilitator)}
    return replace(start, setup=start.setup | {"seats": seats}, roles=models)
