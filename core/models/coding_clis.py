"""The coding agents that can play a seat with no config, and what each needs in order to do it."""

import json
import os
from collections.abc import Callable
from pathlib import PureWindowsPath

from plenum.core.models.claude_wire import COUNTS
from plenum.core.models.protocol import Delta, Usage
from plenum.core.settings.model import Program
from plenum.core.values import Json

FOLLOW = "Follow the instructions in the input."
STOCK = {
    "claude": Program(
        command=(
            *("claude", "--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages"),
            *("--strict-mcp-config", "--no-session-persistence", "--disable-slash-commands"),
            *("--system-prompt", FOLLOW, "--tools", ""),
        )
    ),
    "codex": Program(command=("codex", "exec", "--sandbox", "read-only", "--skip-git-repo-check", "--ephemeral", "-")),
    "gemini": Program(command=("gemini", "--skip-trust", "--prompt", FOLLOW)),
}


def stock_name(program: Program) -> str | None:
    """Which of them a program is, by its file's name, so that one in the user's config gets the same care."""
    name = PureWindowsPath(program.command[0]).stem.lower()
    return name if name in STOCK else None


def environment(program: Program) -> dict[str, str]:
    variables = dict(os.environ)
    if stock_name(program) == "claude":
        # Given a key, it bills that in place of its own sign-in, with no word.
        for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
            variables.pop(name, None)
        # It would read any file that the prompt mentions as @PATH, and the prompt holds other people's text.
        variables["CLAUDE_CODE_DISABLE_ATTACHMENTS"] = "1"
    if stock_name(program) == "gemini":
        # It starts in an empty folder, and refuses to run in one that it has not been told to trust.
        variables["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    return variables


class ClaudeEvents:
    """What `claude --output-format stream-json` prints: an event to a line, and last the result."""

    def __init__(self, show: Callable[[Delta], None]) -> None:
        self.result: Json | None = None
        self._show, self._line = show, ""

    def take(self, text: str) -> None:
        *lines, self._line = (self._line + text).split("\n")
        for line in lines:
            try:
                self._take_event(json.loads(line))
            except (ValueError, KeyError, TypeError):
                continue

    @property
    def usage(self) -> Usage | None:
        counts = (self.result or {}).get("usage") or {}
        known = {COUNTS[name]: count for name, count in counts.items() if name in COUNTS and isinstance(count, int)}
        return Usage(**known) if known else None

    def _take_event(self, event: Json) -> None:
        if event["type"] == "result":
            self.result = event
        elif event["type"] == "stream_event":
            delta = event["event"]["delta"]
            self._show(Delta("text", delta["text"]) if "text" in delta else Delta("thinking", delta["thinking"]))
