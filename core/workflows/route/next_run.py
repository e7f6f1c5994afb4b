"""The start of the run that does the work, once a route or a template has been chosen."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from plenum.core.engine.workflow import Start
from plenum.core.errors import BadInput
from plenum.core.repository.files import Tree
from plenum.core.settings.model import Settings
from plenum.core.settings.places import project_folder
from plenum.core.teamwork.request import TYPED, outside_a_repository, root
from plenum.core.teamwork.templates.library import Library
from plenum.core.teamwork.templates.model import DebateTemplate
from plenum.core.text.names import seat_name
from plenum.core.text.quotes import Source
from plenum.core.workflows.building.start import BuildFlags, new_build
from plenum.core.workflows.gate.workflow import plan_status
from plenum.core.workflows.route.facts import Facts
from plenum.core.workflows.route.tree import Choice, Does, named_choice
from plenum.core.workflows.team.setup import Part
from plenum.core.workflows.team.start import new_reading_team


@dataclass(frozen=True)
class TeamFlags(BuildFlags):
    dry_run: bool = False


_DOES: dict[str, Does] = {"stages": "read", "debate": "read", "review": "review", "build": "build"}


def choose(typed: str) -> Choice:
    """What `--template` names."""
    return named_choice(seat_name(typed), _DOES[Library(project_folder()).get(typed).runs])


def new_team(
    request: Source | None, settings: Settings, flags: TeamFlags, choice: Choice | None, facts: Facts | None = None
) -> Start:
    """The run that does the work. With no `choice`, it builds a plan or beads."""
    if choice is None or choice.does == "build":
        given = replace(flags, template=choice.template if choice else None, auto=flags.auto and not flags.dry_run)
        found = facts.model_dump(mode="json") if facts else None
        text, route = request.text if request else None, choice.route if choice else None
        start = new_build(text, settings, given, plan_status, route, found)
    else:
        start = _new_reading(request, settings, choice, facts)
    # A debate and a review know nothing of routes, and scripts read the same fields of every team.
    labels = choice.model_dump(mode="json", include={"route", "template", "reason"}) if choice else {}
    return replace(start, labels={**labels, "branch": None, "tasks": []})


def _new_reading(request: Source | None, settings: Settings, choice: Choice, facts: Facts | None) -> Start:
    if choice.does == "review":
        return _new_review(request, settings, choice, facts)
    assert request and choice.template
    library = Library(project_folder())
    template = library.get(choice.template)
    if template.runs == "debate":
        return _new_council(request, settings, library, template)
    if template.runs != "stages":
        raise BadInput(f"The template {choice.template} has changed since this request was routed. Ask again.")
    parts = [Part(title=each.title, after=each.after) for each in facts.subtasks] if facts else []
    start = new_reading_team(request, settings, template, choice.route, choice.reason, parts)
    return start if facts else replace(start, notices=[*start.notices, *outside_a_repository()])


def _new_review(request: Source | None, settings: Settings, choice: Choice, facts: Facts | None) -> Start:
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


def _new_council(request: Source, settings: Settings, library: Library, template: DebateTemplate) -> Start:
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
