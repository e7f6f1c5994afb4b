"""All that the current project sets and the person has not accepted."""

import os

from plenum.core.formats.profiles import Profiles
from plenum.core.settings.held import Override
from plenum.core.settings.load import held_settings
from plenum.core.settings.places import project_folder


def held_back() -> list[Override]:
    project = project_folder()
    if not os.path.lexists(project / ".plenum" / "templates"):
        return [*held_settings(), *Profiles(project).held]
    # Every start comes through here, and few projects have templates.
    from plenum.core.teamwork.templates.library import Library

    library = Library(project)
    return [*held_settings(), *library.profiles.held, *library.held()]
