"""What the person asks of a team: typed words, or a file such as a spec."""

import os
import re

from plenum.core.errors import BadInput
from plenum.core.repository.files import readable_root
from plenum.core.settings.places import project_folder
from plenum.core.text.files import read_text
from plenum.core.text.paths import typed_path
from plenum.core.text.plain import one_line
from plenum.core.text.quotes import Source

LONGEST_REQUEST = 200_000
LONGEST_TITLE = 70
TYPED = "request"
_FILE_NAME = re.compile(r"\S+\.(md|markdown|txt|rst|ya?ml)")


def read_request(typed: str) -> Source:
    """The file of that name or, if it is no file's name, the words themselves."""
    path = typed_path(typed)
    if os.path.isfile(path) or _FILE_NAME.fullmatch(typed):  # noqa: PTH113 (Path's raises for an overlong name)
        return checked(Source(name=one_line(os.path.relpath(path)), text=read_text(path)))
    return checked(Source(name=TYPED, text=typed))


def checked(request: Source) -> Source:
    file = None if request.name == TYPED else request.name
    if not any(char.isalnum() for char in request.text):
        raise BadInput('The request is empty. Say what you want, as in: plenum team "Why is checkout slow?"', file)
    if len(request.text) > LONGEST_REQUEST:
        sizes = f"{len(request.text):,} characters, and the limit is {LONGEST_REQUEST:,}"
        raise BadInput(f"The request has {sizes}. Put the bulk in the repository, and name it.", file)
    return request


def title_of(request: Source) -> str:
    first = next(line for line in request.text.split("\n") if any(char.isalnum() for char in line))
    title = one_line(first.lstrip("# "))
    return title if len(title) <= LONGEST_TITLE else f"{title[: LONGEST_TITLE - 1].rstrip()}…"


def root() -> str:
    """The project's folder, from the current one."""
    return readable_root(str(project_folder()))


def outside_a_repository() -> list[str]:
    folder = project_folder()
    if any((each / ".git").exists() for each in (folder, *folder.parents)):
        return []
    return [f"This is no git repository, so the team reads the folder {folder} as it is."]
