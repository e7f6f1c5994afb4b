"""Where the project, the user's config and stored runs live. `PLENUM_HOME` moves the last two."""

import os
from pathlib import Path

import platformdirs

from plenum.core.errors import CannotRun


def config_folder() -> Path:
    return _home() or platformdirs.user_config_path("plenum", appauthor=False)


def data_folder() -> Path:
    return _home() or platformdirs.user_data_path("plenum", appauthor=False)


def project_folder(start: Path | None = None) -> Path:
    """The nearest folder, from `start` upwards, with a Plenum config or a repository; otherwise `start` itself."""
    start = (start or Path.cwd()).absolute()
    for folder in (start, *start.parents):
        # os.path, unlike pathlib, takes a folder that may not be read for one that is not there.
        if project_config(folder) or os.path.exists(folder / ".git"):  # noqa: PTH110
            return folder
    return start


def project_config(project: Path) -> Path | None:
    """The project's config file, if it has one. With PLENUM_HOME=~/.plenum, the user's own is not a project's."""
    file = project / ".plenum" / "config.yaml"
    if not os.path.lexists(file) or os.path.realpath(file.parent) == os.path.realpath(config_folder()):
        return None
    return file


def lies_in(path: Path, folder: Path) -> bool:
    """Whether the path is inside the folder once `..` and links are resolved. Neither has to exist."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def plain_folder(project: Path, path: str) -> Path:
    """A path for a file that Plenum writes into a project. A clone's links must not send it elsewhere."""
    if not lies_in(project / path, project):
        raise CannotRun(f"{(project / path).parent} leads out of the project by a link. Make it a plain folder.")
    return project / path


def _home() -> Path | None:
    home = os.environ.get("PLENUM_HOME")
    return Path(home).expanduser().absolute() if home else None
