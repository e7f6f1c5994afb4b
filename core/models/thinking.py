"""Thinking that a server leaves in the text of a reply, between tags."""

import re
from collections.abc import Callable

from plenum.core.models.protocol import Delta

TAGS = {"<think>": "</think>", "<thinking>": "</thinking>", "<thought>": "</thought>", "[THINK]": "[/THINK]"}
LONE_CLOSER = re.compile(r"""(?<![`"'])</think>""")
"""Some chat templates write the opening tag themselves. A tag in quotation marks is only being spoken of."""
ANSWERS = ("{", "[{", "```", "<tool_call>", "<function=", "[TOOL_CALLS]")
"""No thought begins so, and a tag further on is part of what the reply says."""


def without_thinking(text: str) -> str:
    start = text.lstrip()
    for opener, closer in TAGS.items():
        if start.startswith(opener):
            return start.partition(closer)[2].lstrip()
    lone = None if start.startswith(ANSWERS) else LONE_CLOSER.search(text)
    return text[lone.end() :].lstrip() if lone and "<think>" not in text[: lone.start()] else text


class ThinkingFilter:
    """Shows text as it arrives, and what is between the tags as thinking.

    With `unopened`, text that does not begin like an answer counts as thinking until a closing tag comes.
    Without it, what comes before a lone closing tag may be shown as text while it streams.
    """

    def __init__(self, show: Callable[[Delta], None], unopened: bool = False) -> None:
        self._show, self._unopened = show, unopened
        self._held = ""
        self._closer: str | None = None
        self._answering = False

    def take(self, text: str) -> None:
        if self._answering:
            return self._show(Delta("text", text))
        self._held += text
        if self._closer is None:
            start = self._held.lstrip()
            if any(mark.startswith(start) and mark != start for mark in (*TAGS, *ANSWERS)):
                return None
            self._closer = next((closer for opener, closer in TAGS.items() if start.startswith(opener)), None)
            if self._closer is None and (start.startswith(ANSWERS) or not self._unopened):
                self._answering = True
                return self._show(Delta("text", start))
            self._closer, text = self._closer or "</think>", self._held
        _, closed, rest = self._held.partition(self._closer)
        self._show(Delta("thinking", text.removesuffix(rest)))
        if not closed:
            self._held = self._held[-len(self._closer) :]
            return None
        self._held, self._closer, self._unopened = "", None, False
        return self.take(rest) if rest else None

    def end(self, answer: str) -> None:
        """Shows the answer if all of it was held back or taken for thinking."""
        if answer and not self._answering:
            self._answering = True
            self._show(Delta("text", answer))
