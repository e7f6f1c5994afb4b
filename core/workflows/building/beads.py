"""The Beads issue tracker, through its `bd` program."""

import json
import subprocess
from pathlib import Path
from typing import Any

from pydantic import Field, TypeAdapter, ValidationError

from plenum.core.errors import BadInput, CannotRun
from plenum.core.text.plain import one_line
from plenum.core.values import Frozen

SECONDS = 120


class Bead(Frozen):
    id: str = Field(min_length=1)
    title: str
    description: str = ""
    acceptance_criteria: str = ""


def ready_beads(root: Path) -> list[Bead]:
    try:
        beads = TypeAdapter(list[Bead]).validate_python(_payload(_bd(root, "ready", "--json", "--limit", "0")) or [])
    except (ValueError, ValidationError):
        raise CannotRun('"bd ready --json" did not print a list of beads. Run it yourself, or upgrade bd.') from None
    if not beads:
        raise BadInput('No bead is ready. Add one with "bd create", or see what holds them up with "bd blocked".')
    return beads


def close_bead(root: Path, id: str, reason: str) -> str | None:
    """Why it failed. Some versions of bd exit with 0 after refusing, so an empty answer with a complaint is one too."""
    try:
        done = _bd(root, "close", id, "--reason", reason, "--json")
    except CannotRun as error:
        return str(error)
    try:
        closed = _payload(done)
    except ValueError:
        closed = done.stdout.strip()
    return _said(done) if not closed and done.stderr.strip() else None


def sync_beads(root: Path) -> str | None:
    """Why it failed."""
    try:
        _bd(root, "sync")
    except CannotRun as error:
        return str(error)
    return None


def _bd(root: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    if any(argument.startswith("-") for argument in arguments[1:2] if arguments[0] == "close"):
        raise CannotRun(f'bd would read the id "{arguments[1]}" as a flag. Close that bead yourself.')
    try:
        done = subprocess.run(
            ["bd", *arguments],
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=SECONDS,
            check=False,
        )
    except OSError as error:
        raise CannotRun(f"bd, the Beads program, cannot be run: {error.strerror}. Install it, or mend PATH.") from None
    except subprocess.TimeoutExpired:
        raise CannotRun(f'"bd {arguments[0]}" gave no answer in {SECONDS} s. Check it with "bd doctor".') from None
    if done.returncode:
        raise CannotRun(f'"bd {arguments[0]}" failed: {_said(done)}')
    return done


def _payload(done: subprocess.CompletedProcess[str]) -> Any:
    value = json.loads(done.stdout)
    return value["data"] if isinstance(value, dict) and "data" in value else value


def _said(done: subprocess.CompletedProcess[str]) -> str:
    return one_line(done.stderr.strip() or done.stdout)[:400] or f"exit code {done.returncode}"
