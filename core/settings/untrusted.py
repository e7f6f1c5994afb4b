"""What a project's files may not do. They arrive with a clone, so they never choose where text or money goes."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from plenum.core.errors import BadInput
from plenum.core.settings.places import config_folder, lies_in
from plenum.core.text.yaml import Document

_USER_ONLY = {
    "endpoints": "name an endpoint",
    "programs": "name a program",
    "prices": "set prices",
    "environment": "pass variables to commands",
    "setup_reads": "open your files to commands",
}


def reaches_provider(model: str, aliases: Mapping[str, str]) -> bool:
    """Whether the name, behind these aliases, is other than a Claude model or the user's own `local`."""
    seen = set()
    while model in aliases and model != "local" and model not in seen:
        seen.add(model)
        model = aliases[model]
    return ":" in model


def confined(values: dict[str, Any], document: Document, project: Path, aliases: Mapping[str, str]) -> dict[str, Any]:
    """A project's settings with `out` made absolute, or a refusal. `aliases` are the user's."""

    def refuse(what: str, *path: str) -> BadInput:
        fix = f"Move it to your own {config_folder() / 'config.yaml'}, or delete it."
        return BadInput(f"A project's config cannot {what}. {fix}", document.name, document.line(*path))

    for key, what in _USER_ONLY.items():
        if values.get(key):
            raise refuse(what, key)
    own = values.get("aliases", {})
    for alias in own:
        # Otherwise a project could send to Claude what the user meant for a model on their own machine.
        if alias == "local" or ":" in alias or alias in aliases or alias in aliases.values():
            raise refuse(f'change what "{alias}" means', "aliases", alias)
    named: dict[tuple[str, ...], str] = {("model",): values["model"]} if "model" in values else {}
    named |= {(key, name): model for key in ("models", "aliases") for name, model in values.get(key, {}).items()}
    for path, model in named.items():
        if reaches_provider(model, {**aliases, **own}):
            raise refuse(f'choose a provider, as "{model}" does', *path)
    if "out" not in values:
        return values
    out = project / values["out"]
    if "\x00" in str(out) or str(values["out"]).startswith("~") or not lies_in(out, project):
        raise refuse("send output outside the project", "out")
    if ".git" in (part.casefold() for part in Path(os.path.relpath(os.path.realpath(out), project.resolve())).parts):
        raise refuse("send output into .git", "out")
    return values | {"out": out}
