"""From a request and a template to a reading team that can start."""

from collections.abc import Sequence
from pathlib import Path

from plenum.core.engine.workflow import Start
from plenum.core.repository.overview import about_project
from plenum.core.settings.model import Settings
from plenum.core.settings.places import project_folder
from plenum.core.teamwork.request import root, title_of
from plenum.core.teamwork.templates.library import Library
from plenum.core.teamwork.templates.model import StagesTemplate
from plenum.core.text.quotes import Source
from plenum.core.workflows.team.setup import Part, Setup


def new_reading_team(
    request: Source, settings: Settings, template: StagesTemplate, route: str, reason: str, parts: Sequence[Part]
) -> Start:
    library = Library(project_folder())
    roles = library.roles(template, settings)
    setup = Setup(
        request=request,
        root=root(),
        template=template,
        roles=tuple(roles),
        route=route,
        reason=reason,
        parts=tuple(parts) if template.stages[0].does == "split" else (),
        prompt=settings.prompt,
        check_in=settings.check_in,
        project=about_project(Path(root())),
    )
    models = {role.seat: role.model for role in roles}
    return Start("team", title_of(request), setup.model_dump(mode="json"), models, library.profiles.notices)
