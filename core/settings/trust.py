"""The commands and settings that the user has accepted, project by project.

Each acceptance is a file named by a hash of the project and the command. Processes never share a file's contents, so
they need no lock, and a changed command has another name.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from plenum.core.errors import CannotRun
from plenum.core.settings.places import data_folder

VERSION = 1


def is_trusted(project: Path, commands: Sequence[str], *kind: str) -> bool:
    """`kind` marks what is not a command, so that accepting a command never accepts anything else."""
    return all(os.path.isfile(_mark(project, command, *kind)) for command in commands)  # noqa: PTH113


def project_is_trusted(project: Path) -> bool:
    """Whether teammates may run commands of their own here, in the sandbox, without asking."""
    return is_trusted(project, ["sandboxed commands"], "project")


def trust_project(project: Path) -> None:
    trust(project, ["sandboxed commands"], "project")


def trust(project: Path, commands: Sequence[str], *kind: str) -> None:
    for command in commands:
        mark = _mark(project, command, *kind)
        try:
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
        except OSError as error:
            fix = "Free some space, or set PLENUM_HOME to a folder that you can write."
            raise CannotRun(f"Your trust cannot be saved in {mark.parent}: {error.strerror}. {fix}") from None


def _mark(project: Path, command: str, *kind: str) -> Path:
    pair = json.dumps([os.path.realpath(project), command, *kind])
    return data_folder() / "trust" / f"v{VERSION}" / hashlib.sha256(pair.encode("ascii")).hexdigest()
