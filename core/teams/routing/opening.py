"""The start of a run that routes a request."""

from dataclasses import asdict, replace

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Opening
from plenum.core.evidence import Source
from plenum.core.models.protocol import Models
from plenum.core.settings.model import Settings
from plenum.core.teams.build.opening import BUILDER, USUAL_PROFILE
from plenum.core.teams.opening import TeamFlags, libraries, outside_a_repository, root
from plenum.core.teams.request import title_of
from plenum.core.teams.roles import cast
from plenum.core.teams.routing.setup import Setup
from plenum.core.teams.routing.tree import Choice, Does

ROUTED_TO: dict[str, Does] = {
    **dict.fromkeys(("single", "subagents", "research", "investigation"), "read"),
    "review": "review",
    **dict.fromkeys(("implementation", "cross-layer", "migration"), "build"),
}


def open_route(request: Source, settings: Settings, flags: TeamFlags, chosen: Choice | None = None) -> Opening:
    shelves = libraries()
    library, sorts = shelves["read"], {chosen.template or "": chosen.does} if chosen else ROUTED_TO
    templates = {name: shelves[does].get(name) for name, does in sorts.items()}
    roles = [role for template in templates.values() for role in library.roles(template, settings)]
    roles.append(lead := library.lead(settings))
    if not chosen and (usual := library.profiles.get(USUAL_PROFILE)):
        roles.append(cast(BUILDER, usual, settings))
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


def with_prices(opening: Opening, preview: Run, models: Models) -> Opening:
    """Adds the prices of the models that the run starts with, and of those that `/model` is likely to name."""
    names = {*map(preview.model_of, opening.roles), *map(models.resolve, ("haiku", "sonnet", "opus"))}
    prices = {name: asdict(price) for name in sorted(names) if (price := models.price(name))}
    return replace(opening, setup=opening.setup | {"prices": prices})
