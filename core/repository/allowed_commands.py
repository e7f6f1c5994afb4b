"""Which commands run without asking."""

import re
import shlex
from collections.abc import Iterable

_QUOTED = re.compile(r"""'[^']*'|"[^"$`\\]*"|\\[^\n]""")
_PLAIN = re.compile(r"""[^;&|<>()$`\\'"\n\r#]*""")
_REACHES_THE_USER = re.compile(r"\bgit\s+(?:(?:-[Cc]\s+\S+|-\S+)\s+)*(stash|push|worktree|config|update-ref)\b")


def allows(allowed: Iterable[str], command: str) -> bool:
    """The very same text, or one plain command that starts with the same words."""
    words = _words(command)
    for named in allowed:
        start = _words(named)
        if named.strip() == command.strip() or (words and start and words[: len(start)] == start):
            return True
    return False


def shared_git(command: str) -> str | None:
    """The git command in it that would reach past a worktree: all worktrees share one stash, config and remote."""
    found = _REACHES_THE_USER.search(command)
    return found[1] if found else None


def _words(command: str) -> list[str] | None:
    """None if the shell would do more than start one program: a list, a pipe, a redirection, a substitution."""
    command = command.strip()
    return shlex.split(command) if _PLAIN.fullmatch(_QUOTED.sub("x", command)) else None
