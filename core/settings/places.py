"""Where the project, the user's config and stored runs live. `PLENUM_HOME` moves the last two."""

import os
from pathlib import Path

import platformdirs

from plenum.core.errors import BadInput, CannotRun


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


def check_output_folder(folder: Path, project: Path, fix: str = "Make it a plain folder.") -> None:
    """For a folder that the person did not name, before a run is paid for."""
    if not lies_in(folder, project):
        problem = f"This leads out of the project, to {os.path.realpath(folder)}, so nothing is written there."
        raise BadInput(f"{problem} {fix}", str(folder))
    if lies_in(folder, project / ".git"):
        raise BadInput(f"This leads into .git, so nothing is written there. {fix}", str(folder))


def project_of_file(folder: Path) -> Path:
    """The project of a file in this folder. With no repository or config above it, a file here belongs here."""
    project = project_folder(Path(os.path.realpath(folder)))
    marked = project_config(project) or os.path.exists(project / ".git")  # noqa: PTH110
    return Path.cwd() if not marked and lies_in(project, Path.cwd()) else project


def _home() -> Path | None:
    home = os.environ.get("PLENUM_HOME")
    return Path(home).expanduser().absolute() if home else None
