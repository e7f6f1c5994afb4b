"""All that the current project sets and the person has not accepted."""

from plenum.core.settings.held import Override
from plenum.core.settings.load import held_settings
from plenum.core.settings.places import project_folder
from plenum.core.teamwork.templates.library import Library


def held_back() -> list[Override]:
    library = Library(project_folder())
    return [*held_settings(), *library.profiles.held, *library.held()]
