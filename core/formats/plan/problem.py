"""A code check that failed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    check: str
    text: str
    """The cause and the fix."""
    where: tuple[str | int, ...]
    """The keys and indexes that lead to it in the file."""
    tasks: tuple[str, ...] = ()
    fatal: bool = False
    """The graph is broken or owners overlap, so the plan can be neither inspected nor run."""
