"""What a project may set only once the person has accepted it: their name, a higher cap, another model than theirs."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from plenum.core.frozen import frozen
from plenum.core.settings.trust import is_trusted, trust
from plenum.core.text.plain import one_line

_CLAUDE_NAME = re.compile(r"(?i)(haiku|sonnet|opus|fable)$|claude")
_SETTING = "setting"


@frozen
class Override:
    path: tuple[str, ...]
    value: str | float

    def __str__(self) -> str:
        return one_line(
            f"{'.'.join(self.path)}: {f'{self.value:.12g}' if isinstance(self.value, float) else self.value}"
        )

    def is_accepted(self, project: Path) -> bool:
        return is_trusted(project, [json.dumps([self.path, self.value])], _SETTING)

    def accept(self, project: Path) -> None:
        trust(project, [json.dumps([self.path, self.value])], _SETTING)


def overrides(
    project: dict[str, Any], user: dict[str, Any], variables: dict[str, Any], profiles: dict[str, str]
) -> Iterator[Override]:
    """The project's values that need accepting. One that a variable replaces has no effect, so it needs none.

    `profiles` holds the models that the user's own profiles and templates name, which a config would go over.
    """
    own, seats = user | variables, user.get("models", {})
    table = own.get("model") or seats.get("*")
    asked = {key: value for key, value in project.items() if key not in variables and value != own.get(key)}
    if "name" in asked:
        yield Override(("name",), asked["name"])
    for cap in ("budget", "max_tokens"):
        if cap in asked and cap in own and asked[cap] > own[cap]:
            yield Override((cap,), asked[cap])
    if "model" in asked and (table or profiles):
        yield Override(("model",), asked["model"])
    for seat, model in project.get("models", {}).items():
        if (theirs := seats.get(seat) or table or profiles.get(seat)) and model != theirs:
            yield Override(("models", seat), model)
    for alias, model in project.get("aliases", {}).items():
        # A new meaning for "haiku" would override even --model.
        if _CLAUDE_NAME.match(alias) or alias in (table, *seats.values(), *profiles.values()):
            yield Override(("aliases", alias), model)


def without(values: dict[str, Any], held: list[Override]) -> dict[str, Any]:
    paths = {each.path for each in held}
    return {
        key: {name: each for name, each in value.items() if (key, name) not in paths}
        if isinstance(value, dict)
        else value
        for key, value in values.items()
        if (key,) not in paths
    }


def announcement(held: list[Override]) -> list[str]:
    listed = "; ".join(map(str, held))
    return [f"Not used from this project until you accept it: {listed}. Accept with: plenum trust"] if held else []
