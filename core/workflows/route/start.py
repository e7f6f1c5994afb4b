"""The start of a run that routes a request."""

from dataclasses import asdict, replace
from pathlib import Path

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Start
from plenum.core.models.protocol import Models
from plenum.core.repository.overview import about_project
from plenum.core.repository.project_commands import commands_now
from plenum.core.settings.model import Settings
from plenum.core.settings.places import project_folder
from plenum.core.teamwork.request import outside_a_repository, root, title_of
from plenum.core.teamwork.roles import cast
from plenum.core.teamwork.templates.library import Library
from plenum.core.text.quotes import Source
from plenum.core.workflows.building.start import BUILDER, USUAL_PROFILE
from plenum.core.workflows.route.next_run import TeamFlags
from plenum.core.workflows.route.setup import Setup
from plenum.core.workflows.route.tree import Choice

ROUTED_TO = ("single", "subagents", "research", "investigation", "review", "implementation", "cross-layer", "migration")


def new_route(request: Source, settings: Settings, flags: TeamFlags, chosen: Choice | None = None) -> Start:
    library = Library(project_folder())
    templates = {name: library.get(name) for name in ([chosen.template or ""] if chosen else ROUTED_TO)}
    roles = [role for template in templates.values() for role in library.roles(template, settings)]
    roles.append(lead := library.lead(settings))
    if not chosen and (usual := library.profiles.get(USUAL_PROFILE)):
        roles.append(cast(BUILDER, usual, settings))
    if flags.trust:
        flags = replace(flags, accepted=commands_now(settings, project_folder()))
    setup = Setup(
        request=request,
        root=root(),
        lead=lead,
        flags=asdict(flags),
        chosen=chosen,
        templates=templates,
        reasons={role.seat: role.reason for role in roles},
        prompt=settings.prompt,
        project="" if chosen else about_project(Path(root())),
        tries_commands=flags.trust and not flags.dry_run,
    )
    models = {role.seat: role.model for role in roles}
    notices = [*library.profiles.notices, *outside_a_repository()]
    return Start("route", title_of(request), setup.model_dump(mode="json"), models, notices)


def with_prices(start: Start, preview: Run, models: Models) -> Start:
    """Adds the prices of the models that the run starts with, and of those that `/model` is likely to name."""
    names = {*map(preview.model_of, start.roles), *map(models.resolve, ("haiku", "sonnet", "opus"))}
    prices = {name: asdict(price) for name in sorted(names) if (price := models.price(name))}
    return replace(start, setup=start.setup | {"prices": prices})
