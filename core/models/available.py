"""The models that this machine can use now. Finding them downloads nothing and tries no key."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

from plenum.core.models.coding_clis import STOCK
from plenum.core.models.credentials import claude_credentials
from plenum.core.models.known import known
from plenum.core.models.local import hub, runtime
from plenum.core.models.local.source import Repository, source_of
from plenum.core.models.program import located
from plenum.core.models.shortlist import LOCAL, SHORTLIST
from plenum.core.settings.model import Settings

SUGGESTED = (
    "openai:gpt-6.2-sol",
    "openrouter:openai/gpt-6.2-sol",
    "gemini:gemini-3.8-flash",
    "mistral:mistral-large-latest",
    "deepseek:deepseek-flash",
)
"""A model for each service whose key may be in the environment."""
OLLAMA_SECONDS = 2
OLLAMA_MODELS = 3


@dataclass(frozen=True)
class Available:
    name: str | None
    """As `--model` takes it. None if it is nearly usable, and `remark` says what it lacks."""
    label: str
    needs: str
    """What it takes to use: a key, a sign-in, a download."""
    remark: str


def available(settings: Settings) -> list[Available]:
    """The strongest first."""
    return [*_with_keys(settings), *_programs(settings), *_ollama(), *_local(settings)]


def _with_keys(settings: Settings) -> Iterator[Available]:
    if source := claude_credentials():
        yield Available("sonnet", "Claude Sonnet", source, "Strong; paid by the token")
    for full in SUGGESTED:
        variable = (known().endpoints | settings.endpoints)[full.partition(":")[0]].key_env
        if variable and os.environ.get(variable):
            yield Available(full, full, variable, "Paid by the token")


def _programs(settings: Settings) -> Iterator[Available]:
    for name, program in (STOCK | settings.programs).items():
        if located(program):
            own = name in settings.programs
            remark = "As your config has it" if own else "Strong; uses up your plan"
            yield Available(f"cmd:{name}", name, "your program" if own else "its own sign-in", remark)


def _ollama() -> Iterator[Available]:
    if not (program := shutil.which("ollama")):
        return
    try:
        listed = subprocess.run(
            [program, "list"], stdin=subprocess.DEVNULL, capture_output=True, timeout=OLLAMA_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        yield Available(None, "ollama", "not running", "Start it: ollama serve")
        return
    # Below a heading, each row starts with a model's name. One that makes embeddings cannot speak.
    rows = [row.split() for row in listed.stdout.decode(errors="replace").splitlines()[1:]]
    names = [row[0] for row in rows if row and "embed" not in row[0]]
    if not names:
        yield Available(None, "ollama", "no model yet", "Fetch one: ollama pull qwen3:4b")
    for name in names[:OLLAMA_MODELS]:
        yield Available(f"ollama:{name}", f"ollama:{name}", "installed", "Free; raise its 4k context first")


def _local(settings: Settings) -> Iterator[Available]:
    if not runtime.installed():
        yield Available(None, "Local models", "no xllamacpp", "See: plenum doctor")
        return
    if LOCAL in settings.aliases:
        yield Available(LOCAL, LOCAL, "your alias", settings.aliases[LOCAL])
    else:
        yield Available(LOCAL, "Best local model", "free, no key", "The first below that can be fetched")
    for model in SHORTLIST:
        source = source_of(model.name.removeprefix("local:"))
        here = not isinstance(source, Repository) or hub.cached(source)
        yield Available(
            model.name, f"  {model.label}", f"{model.download}{', here' if here else ' to fetch'}", model.remark
        )
