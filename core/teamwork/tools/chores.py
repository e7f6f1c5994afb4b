"""Carries out the chores of this package, off the event loop."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from plenum.core.engine.steps import Chore
from plenum.core.repository.files import Refused, Tree
from plenum.core.repository.git import GitFailed
from plenum.core.teamwork.tools.quotes import CHECK_QUOTES, check_quotes
from plenum.core.teamwork.tools.reading import git_blame, git_log, list_files, read_file, search
from plenum.core.teamwork.tools.spec import result
from plenum.core.values import Json

WAIT = "wait"
"""A chore that lets `seconds` pass. It is how a workflow, which has no clock, hears of silence."""

_READERS: dict[str, Callable[[Tree, Json], Json]] = {
    "list_files": list_files,
    "search": search,
    "read_file": read_file,
    "git_log": git_log,
    "git_blame": git_blame,
    CHECK_QUOTES: check_quotes,
}
CHORES = frozenset({WAIT, *_READERS})


async def perform(directory: str, chore: Chore, tree: Tree | None = None) -> Json:
    """For a `Kind.perform` whose chore is in `CHORES`. A relative `root` is taken from `directory`, the run's.

    With `tree`, that is read in place of the folder.
    """
    if chore.name == WAIT:
        await asyncio.sleep(chore.arguments["seconds"])
        return {}
    return await asyncio.to_thread(_read, Path(directory, chore.arguments["root"]), chore, tree)


def _read(root: Path, chore: Chore, tree: Tree | None) -> Json:
    try:
        return _READERS[chore.name](tree or Tree(root), chore.arguments)
    except Refused as refusal:
        return result(str(refusal), error=True)
    except GitFailed as failure:
        if chore.name not in ("git_log", "git_blame"):
            raise
        return result(f"The history cannot be read: {failure.said[:300]}", error=True)
    except OSError as error:
        return result(f"That cannot be read: {error.strerror}.", error=True)
