"""The errors that a person is shown. Each names its cause and its fix, and carries its exit code."""

from collections.abc import Iterable
from difflib import get_close_matches


class PlenumError(Exception):
    """Something that Plenum explains in a sentence or two, with no traceback."""

    exit_code = 1


class CannotRun(PlenumError):
    """The machine or a service is in the way: no model, a rejected key, a full disk."""


class CannotFetch(CannotRun):
    """A local model's weights are not on this machine and cannot be downloaded. Another model's may be."""


class BadInput(PlenumError):
    """What was typed or given in a file cannot be used. Nothing was spent or changed."""

    exit_code = 2

    def __init__(self, problem: str, file: str | None = None, line: int | None = None) -> None:
        self.problem, self.file, self.line = problem, file, line
        place = f"{file}:{line}" if file and line else file
        super().__init__(f"{place}: {problem}" if place else problem)


def suggestion(typed: str, known: Iterable[str]) -> str:
    """The sentence that follows "there is no such name": the nearest name, or else the choices."""
    names = {name.casefold(): name for name in known}
    if near := get_close_matches(typed.casefold()[:100], names, n=1):
        return f"Did you mean {names[near[0]]}?"
    choices = list(names.values())
    if not choices:
        return "There are none yet."
    return f"Choose from {', '.join(choices[:15])}{', …' if len(choices) > 15 else '.'}"
