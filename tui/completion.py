"""What a half-typed line could become."""

import itertools
import os
from collections.abc import Sequence
from pathlib import Path

from plenum.core.engine.acts import Command
from plenum.core.frozen import frozen

MOST_ENTRIES = 5_000


@frozen
class Completion:
    line: str
    """The whole line with it filled in."""
    label: str
    help: str = ""


def command_of(typed: str, commands: Sequence[Command]) -> Command | None:
    """The command whose name is typed in full."""
    word, space, _ = typed.partition(" ")
    name = "@" if word.startswith("@") else word[1:].casefold() if space and word.startswith("/") else None
    return next((command for command in commands if command.name == name), None)


def completions(typed: str, commands: Sequence[Command]) -> list[Completion]:
    if command := command_of(typed, commands):
        rest = typed[1:] if command.name == "@" else typed.partition(" ")[2]
        head = typed[: len(typed) - len(rest)]
        offered = [each for each in command.arguments if each.casefold().startswith(rest.casefold())]
        paths = _paths(rest) if "PATH" in command.usage else []
        found = [*(Completion(f"{head}{each} ", each) for each in offered), *(Completion(head + p, p) for p in paths)]
        return [each for each in found if each.line != typed]
    if not typed.startswith("/") or " " in typed:
        return []
    name, named = typed[1:].casefold(), [command for command in commands if command.name != "@"]
    near = [each for each in named if each.name.startswith(name)] or [each for each in named if name in each.name]
    return [Completion(f"/{command.name} ", command.usage, command.help) for command in near]


def _paths(typed: str) -> list[str]:
    _, start = os.path.split(typed)
    folder = typed.removesuffix(start)
    try:
        entries = itertools.islice(Path(folder).expanduser().iterdir(), MOST_ENTRIES)
        wanted = [each for each in entries if each.name.startswith(start) and (start or each.name[0] != ".")]
        return sorted(f"{folder}{each.name}{'/' if each.is_dir() else ''}" for each in wanted)
    except (OSError, ValueError, RuntimeError):
        return []
