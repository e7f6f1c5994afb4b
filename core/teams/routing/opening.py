"""The start of a run that routes a request."""

from dataclasses import asdict

from plenum.core.engine.workflow import Opening
from plenum.core.evidence import Source
from plenum.core.profiles import Profile
from plenum.core.settings.model import Settings
from plenum.core.settings.places import project_folder
from plenum.core.teams.opening import TeamFlags, outside_a_repository, root
from plenum.core.teams.request import title_of
from plenum.core.teams.roles import cast
from plenum.core.teams.routing.estimate import TEAMMATE
from plenum.core.teams.routing.setup import Setup
from plenum.core.teams.routing.tree import Choice
from plenum.core.teams.templates.library import Library

ROUTED_TO = ("single", "subagents", "research", "investigation", "review")


def open_route(request: Source, settings: Settings, flags: TeamFlags, chosen: Choice | None = None) -> Opening:
    library = Library(project_folder())
    names = ROUTED_TO if not chosen else [chosen.template] if chosen.does != "build" and chosen.template else []
    templates = {name: library.get(name) for name in names}
    roles = [role for template in templates.values() for role in library.roles(template, settings)]
    roles += [lead := library.lead(settings), cast(TEAMMATE, Profile(role=TEAMMATE), settings)]
    setup = Setup(
        request=request,
        root=root(),
        lead=lead,
        flags=asdict(flags),
        chosen=chosen,
        templates=templates,
        reasons={role.seat: role.reason for role in roles},
        prompt=settings.prompt,
    )
    models = {role.seat: role.model for role in roles}
    notices = [*library.profiles.notices, *outside_a_repository()]
    return Opening("route", title_of(request), setup.model_dump(mode="json"), models, notices)
