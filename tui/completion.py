"""What a half-typed line could become."""

import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from plenum.core.engine.workflow import Command

MOST_ENTRIES = 5_000


@dataclass(frozen=True)
class Completion:
    line: str
    """The whole line with it filled in. The line as typed, if this only shows the usage."""
    label: str
    help: str = ""


def completions(typed: str, commands: Sequence[Command]) -> list[Completion]:
    by_name = {command.name: command for command in commands}
    if typed.startswith("@") and "@" in by_name:
        return _arguments(by_name["@"], "@", typed[1:])
    word, space, rest = typed.partition(" ")
    if not word.startswith("/"):
        return []
    name = word[1:].casefold()
    if space:
        return _arguments(by_name[name], f"{word} ", rest) if name in by_name else []
    named = [command for command in commands if command.name != "@"]
    found = [each for each in named if each.name.startswith(name)] or [each for each in named if name in each.name]
    return [Completion(f"/{command.name} ", command.usage, command.help) for command in found]


def _arguments(command: Command, head: str, rest: str) -> list[Completion]:
    offered = [each.removeprefix("@") for each in command.arguments]
    found = [Completion(f"{head}{each} ", each) for each in offered if each.casefold().startswith(rest.casefold())]
    if "PATH" in command.usage:
        found += [Completion(f"{head}{path}", path) for path in _paths(rest)]
    return [Completion(head + rest, command.usage, command.help), *found]


def _paths(typed: str) -> list[str]:
    _, start = os.path.split(typed)
    folder = typed.removesuffix(start)
    try:
        entries = itertools.islice(Path(folder).expanduser().iterdir(), MOST_ENTRIES)
        wanted = [each for each in entries if each.name.startswith(start) and (start or each.name[0] != ".")]
        return sorted(f"{folder}{each.name}{'/' if each.is_dir() else ''}" for each in wanted)
    except (OSError, ValueError, RuntimeError):
        return []
