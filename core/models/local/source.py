"""What follows `local:` in a model's name."""

import os
import re
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.frozen import frozen

REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::(.+))?", re.ASCII)


@frozen
class Repository:
    id: str
    file: str | None = None

    def __str__(self) -> str:
        return f"{self.id}:{self.file}" if self.file else self.id


def source_of(text: str) -> Path | Repository:
    """A path is made absolute, so that a run can be resumed from another folder."""
    # os.path, unlike pathlib, takes an unknown ~user or an overlong name for a path that is not there.
    path = os.path.expanduser(text)  # noqa: PTH111
    if text and os.path.exists(path):  # noqa: PTH110
        return Path(path).absolute()
    if (named := REPOSITORY.fullmatch(text)) and not named[1].lower().endswith(".gguf"):
        return Repository(named[1], named[2])
    raise BadInput(
        f'"local:{text}" is neither a file or folder that exists nor a Hugging Face repository. '
        "Write local:PATH, local:OWNER/REPO or local:OWNER/REPO:FILE.gguf."
    )
